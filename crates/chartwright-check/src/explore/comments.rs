//! Finds the YAML that is commented out in a `values.yaml`.
//!
//! ```yaml
//! tolerations: []
//!   # - key: gpu        an example for the empty value above
//! ## annotations:       an example for a key before or after it, or for one that is absent
//! ##   team: shop
//! ```

use chartwright::Tree;
use chartwright_yaml::{Document, KeyPath, TreeOptions};

/// Prose that reads as a key, as in `Ref: https://…`.
const PROSE: [&str; 9] =
    ["ref", "refs", "reference", "see", "note", "e.g", "e.g.", "example", "examples"];

/// A key of the file that is not commented out.
struct Key {
    indent: usize,
    path: KeyPath,
    /// What follows its colon.
    value: String,
}

/// A line of a comment.
struct Line<'t> {
    /// The column at which its text would start without the `#` and one space.
    indent: usize,
    text: &'t str,
}

/// Each example with the path that it is for, the likeliest first. Some are prose after all, and
/// have paths that no template reads.
pub(crate) fn examples(text: &str) -> Vec<(KeyPath, Tree)> {
    let (mut found, mut open, mut comment) = (Vec::new(), Vec::<Key>::new(), Vec::new());
    // The indentation of the list or the text whose lines are being passed over.
    let mut skipped = None;
    for line in text.trim_start_matches('\u{feff}').lines() {
        let content = line.trim_start_matches(' ');
        let indent = line.len() - content.len();
        let is_in_text =
            open.last().is_some_and(|it| it.value.starts_with(['|', '>']) && indent > it.indent);
        if let Some(rest) = content.strip_prefix('#').filter(|_| !is_in_text) {
            let rest = rest.trim_start_matches('#');
            let text = rest.trim_start_matches(' ');
            let inner = (rest.len() - text.len()).saturating_sub(1);
            comment.push(Line { indent: indent + inner, text: text.trim_end() });
        } else if content.trim().is_empty() {
            comment.push(Line { indent, text: "" });
        } else if skipped.is_some_and(|outer| indent > outer) {
            comment.clear();
        } else {
            let next = key_of(content).map(|(name, value)| {
                let parent = open.iter().rfind(|it| it.indent < indent);
                let path = parent.map_or(&KeyPath::default(), |it| &it.path).with_keys([name]);
                Key { indent, path, value: value.to_owned() }
            });
            read_comment(&std::mem::take(&mut comment), &open, next.as_ref(), &mut found);
            skipped = next.as_ref().is_none_or(|it| !it.value.is_empty()).then_some(indent);
            if let Some(next) = next {
                open.retain(|it| it.indent < indent);
                open.push(next);
            }
        }
    }
    read_comment(&comment, &open, None, &mut found);
    found
}

fn read_comment(
    lines: &[Line<'_>],
    open: &[Key],
    next: Option<&Key>,
    found: &mut Vec<(KeyPath, Tree)>,
) {
    let empty = open.last().filter(|it| ["", "{}", "[]", "null", "~"].contains(&&*it.value));
    let mut start = 0;
    while let Some(first) = lines.get(start) {
        let is_part = |it: &&Line<'_>| {
            it.indent > first.indent && !it.text.is_empty()
                || it.indent == first.indent && starts_yaml(it.text)
        };
        let length = match starts_yaml(first.text) {
            true => lines[start..].iter().take_while(is_part).count(),
            false => 0,
        };
        let (block, is_first) = (&lines[start..start + length], start == 0);
        start += length.max(1);
        let Some(value) = parse(block) else { continue };

        let neighbours = || next.into_iter().chain(open.iter().rev());
        let named = |name: &str| neighbours().find(|it| it.path.last_key() == name);
        let is_inside = |key: &&Key| match value.as_list() {
            Some(_) => is_first || first.indent > key.indent,
            None if value.entries().any(|(name, _)| name == key.path.last_key()) => false,
            None => {
                first.indent > key.indent
                    || is_first && key.value == "{}" && ends_block(lines, start)
            }
        };
        if let Some(key) = empty.filter(is_inside) {
            found.push((key.path.clone(), value));
            continue;
        }
        let parent = open.iter().rfind(|it| it.indent < first.indent && it.value.is_empty());
        for (name, inner) in value.entries() {
            let absent = || parent.map_or(&KeyPath::default(), |it| &it.path).with_keys([name]);
            found.push((named(name).map_or_else(absent, |it| it.path.clone()), inner.clone()));
        }
    }
}

/// Whether a blank line follows, so that the block cannot be about the next key.
fn ends_block(lines: &[Line<'_>], end: usize) -> bool {
    lines.get(end).is_some_and(|it| it.text.is_empty())
}

fn parse(block: &[Line<'_>]) -> Option<Tree> {
    let margin = block.first()?.indent;
    let lines = block.iter().map(|it| format!("{}{}\n", " ".repeat(it.indent - margin), it.text));
    let text: String = lines.collect();
    Document::parse(&text).ok()?.root().to_tree(TreeOptions::new()).ok()
}

fn starts_yaml(text: &str) -> bool {
    let is_prose = |name: &str| PROSE.iter().any(|word| name.eq_ignore_ascii_case(word));
    text.starts_with("- ") || key_of(text).is_some_and(|(name, _)| !is_prose(name))
}

/// The key that a line starts with, and what follows it up to a comment.
fn key_of(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.split_once(':')?;
    let is_key = !name.is_empty()
        && !name.contains([' ', '`', '{', '['])
        && (rest.is_empty() || rest.starts_with(char::is_whitespace));
    let value = rest.split(" #").next().unwrap_or_default().trim();
    is_key.then_some((name.trim_matches(['"', '\'']), value))
}

#[test]
fn examples_are_found_in_each_common_style() {
    let values = "\
ingress:
  # Ref: https://example.com
  hosts: []
  # - a.example.com
  labels: {}
    # team: shop
  ## Extra paths, for example:
  ## paths:
  ##   - path: /
  ##
  paths: []
  # class: nginx
script: |
  # port: 1
";
    for text in [values.to_owned(), format!("\u{feff}{}", values.replace('\n', "\r\n"))] {
        let found = examples(&text).into_iter();
        let found = found.map(|(path, value)| format!("{path}={}", super::trees::json(&value)));
        let expected = [
            r#"ingress.hosts=["a.example.com"]"#,
            r#"ingress.labels={"team":"shop"}"#,
            r#"ingress.paths=[{"path":"/"}]"#,
            r#"ingress.class="nginx""#,
        ];
        assert_eq!(Vec::from_iter(found), expected);
    }
}
