//! Keeps secrets out of what a failed assertion shows.

use std::ops::Range;

use chartwright::ReleaseBuilder;
use chartwright_yaml::secrets::{MASK, SecretValues, mask_tree, mask_yaml};
use chartwright_yaml::{Kind, Node, Tree, TreeMap};

use crate::mismatch::Mismatch;
use crate::yaml;

/// The secrets among a release's values.
pub(crate) struct Secrets(SecretValues);

impl Secrets {
    pub fn of<'t>(release: &ReleaseBuilder, looked_up: impl IntoIterator<Item = &'t Tree>) -> Self {
        let mut secrets = SecretValues::default();
        if let Ok(merged) = release.clone().skip_schema_validation(true).merged_values() {
            secrets.add_tree(&merged.values);
        }
        looked_up.into_iter().for_each(|object| secrets.add_tree(object));
        Self(secrets)
    }

    /// `text` without these secrets, nor any that its own keys or shapes reveal.
    pub fn mask(&self, text: &str) -> String {
        self.mask_message(&mask_yaml(text))
    }

    /// The same for text that is not YAML.
    fn mask_message(&self, text: &str) -> String {
        // Line by line, because a long text would be cut short.
        text.split_inclusive('\n').map(|line| self.0.mask(line)).collect()
    }

    /// Masks the values of a mismatch. `root` is the document that it is about, if there is one.
    pub fn hide_in(&self, mismatch: &mut Mismatch, root: Option<Node<'_>>) {
        let secret =
            root.zip(mismatch.shown_value.clone()).and_then(|(root, at)| secret_at(root, at));
        let differed = mismatch.expected != mismatch.actual;
        for text in [&mut mismatch.expected, &mut mismatch.actual].into_iter().flatten() {
            *text = match secret.map(Node::kind) {
                _ if matches!(text.trim_end(), "" | "\"\"" | "null" | "{}" | "[]") => continue,
                Some(Kind::Scalar) => MASK.to_owned(),
                Some(_) => self.mask(&mask_all_values(text)),
                None => self.mask(text),
            };
        }
        mismatch.origin.iter_mut().for_each(|text| *text = self.mask_message(text));
        mismatch.differs_in_secrets = differed && mismatch.expected == mismatch.actual;
    }
}

/// The node at `span`, if the keys above and beside it make all of its content secret.
fn secret_at(root: Node<'_>, span: Range<usize>) -> Option<Node<'_>> {
    // The maps on the way to the node, each with the key that leads on.
    let mut way = Vec::new();
    let mut node = root;
    while !node.is_alias() && node.span() != span {
        let holds =
            |child: Node<'_>| child.span().start <= span.start && span.end <= child.span().end;
        if let Some(entry) = node.raw_entries().find(|entry| holds(entry.value)) {
            way.push((node, entry.name().into_owned()));
            node = entry.value;
        } else if let Some(item) = node.items().find(|&item| holds(item)) {
            node = item;
        } else {
            break;
        }
    }
    let probe = way.iter().rev().fold(yaml::string("probe"), |inner, (map, key)| {
        let scalars = map.entries().filter(|entry| entry.value.kind() == Kind::Scalar);
        let mut map: TreeMap =
            scalars.map(|it| (it.name().into(), yaml::typed(it.value))).collect();
        map.insert(key.clone(), inner);
        map.into()
    });
    let masked = mask_tree(&probe);
    let probe = masked.get_path(way.iter().map(|(_, key)| key.as_str()))?;
    (probe.as_str() == Some(MASK)).then_some(node)
}

/// YAML with only its keys left, as if it were the content of a Secret.
fn mask_all_values(text: &str) -> String {
    let indented: String = text.lines().map(|line| format!("  {line}\n")).collect();
    let masked = mask_yaml(&format!("stringData:\n{indented}"));
    masked
        .lines()
        .skip(1)
        .map(|line| format!("{}\n", line.strip_prefix("  ").unwrap_or(line)))
        .collect()
}
