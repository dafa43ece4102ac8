//! The keys that a chart tells its users of, although `values.yaml` gives them no default.

use chartwright::{Chart, Tree};
use memchr::memmem;

/// The keys of a map of `values.yaml` that are commented out.
pub(super) fn commented_keys<'c>(chart: &'c Chart, defaults: &Tree, map: &[&str]) -> Vec<&'c str> {
    let text = text_of(chart, "values.yaml");
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_code = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    // `## ` may stand before a key, beyond its indentation.
    let key_within = |line: &'c str, column: usize| {
        let rest = line.trim_start_matches(['#', ' ', '\t']);
        key_of(rest).filter(|_| !is_code(line) && line.len() - rest.len() <= column + 3)
    };
    let Some(own) = defaults.get_path(map.iter().copied()).filter(|_| !map.is_empty()) else {
        return text.lines().filter_map(|line| key_within(line, 0)).collect();
    };
    let before = text.get(..own.origin.offset as usize).unwrap_or_default();
    let start = before.rfind('\n').map_or(0, |at| at + 1);
    let mut lines = text[start..].lines();
    let depth = lines.next().map_or(0, indent);
    let inside = lines.take_while(|line| !is_code(line) || indent(line) > depth);
    let column = inside.clone().find(|line| is_code(line)).map_or(depth + 2, indent);
    let above = text[..start].lines().rev().take_while(|line| !is_code(line));
    inside.chain(above).filter_map(|line| key_within(line, column)).collect()
}

/// The keys that start the lines of `values.yaml`, also where they are commented out.
pub(super) fn written_keys(chart: &Chart) -> Vec<&str> {
    let lines = text_of(chart, "values.yaml").lines();
    let mut keys =
        Vec::from_iter(lines.filter_map(|it| key_of(it.trim_start_matches(['#', ' ', '\t']))));
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Whether a path is [documented](is_documented), or its key is anywhere in the README or a comment.
pub(super) fn is_mentioned(chart: &Chart, defaults: &Tree, path: &[&str]) -> bool {
    let key = path.last().copied().unwrap_or_default();
    let is_word = |it: char| it.is_alphanumeric();
    // What is before each occurrence of the key on its line.
    let leads = |name| {
        let text = text_of(chart, name);
        let starts = memmem::find_iter(text.as_bytes(), key.as_bytes());
        let sides =
            starts.filter_map(move |at| Some((text.get(..at)?, text.get(at + key.len()..)?)));
        let words = sides.filter(move |it| !it.0.ends_with(is_word) && !it.1.starts_with(is_word));
        words.map(|(before, _)| before.rsplit('\n').next().unwrap_or_default())
    };
    leads("values.yaml").any(|it| it.contains('#'))
        || leads("README.md").next().is_some()
        || is_documented(chart, defaults, path)
}

/// Whether a comment, the README or the schema names a path.
pub(super) fn is_documented(chart: &Chart, defaults: &Tree, path: &[&str]) -> bool {
    let Some((key, map)) = path.split_last() else {
        return true;
    };
    let dotted = path.join(".");
    let names_path = |name| {
        let text = text_of(chart, name);
        memmem::find_iter(text.as_bytes(), dotted.as_bytes()).any(|at| {
            let is_word = |it: char| it.is_alphanumeric() || it == '_';
            let (before, after) =
                text.get(..at).zip(text.get(at + dotted.len()..)).unwrap_or_default();
            let is_marked = !map.is_empty() || before.ends_with('`') || before.ends_with("@param ");
            is_marked
                && !before.ends_with(|it| is_word(it) || it == '.')
                && !after.starts_with(is_word)
        })
    };
    let has = |name, word: String| {
        memmem::find(text_of(chart, name).as_bytes(), word.as_bytes()).is_some()
    };
    names_path("values.yaml")
        || names_path("README.md")
        || has("values.schema.json", format!("\"{key}\""))
        || has("values.yaml", format!("{key}:"))
            && commented_keys(chart, defaults, map).contains(key)
}

pub(super) fn text_of<'c>(chart: &'c Chart, name: &str) -> &'c str {
    chart.file(name).and_then(|file| str::from_utf8(file.bytes()).ok()).unwrap_or_default()
}

/// Whether the values under a top key are also another chart's.
pub(super) fn is_shared(chart: &Chart, key: &str) -> bool {
    matches!(key, "global" | "tags" | "exports")
        || chart.metadata().dependencies.iter().any(|it| it.effective_name() == key)
        || chart.subcharts().any(|it| it.name() == key)
}

fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = line.split_once(':')?;
    (!key.contains(' ') && (rest.is_empty() || rest.starts_with(' '))).then_some(key)
}
