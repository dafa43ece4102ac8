//! Texts that stand for what only the cluster knows.

use std::collections::BTreeMap;

use chartwright_yaml::Tree;

use crate::gitops::trees::each_text;
use crate::{Gap, Place, Unknown};

const START: &str = "unknown-";
const END: &str = "-value";

/// The placeholders of one cluster, each with the note of its first use.
#[derive(Default)]
pub(super) struct Placeholders(BTreeMap<String, Gap>);

impl Placeholders {
    /// Gives the placeholder for a name.
    pub fn add(
        &mut self,
        name: &str,
        message: String,
        place: impl FnOnce() -> Option<Place>,
    ) -> String {
        let text = text_for(name);
        let gap = || Gap { place: place(), message, unknown: Unknown::Placeholder(text.clone()) };
        self.0.entry(text.clone()).or_insert_with(gap);
        text
    }

    /// The notes of those that are in a tree.
    pub fn gaps_in(&self, tree: &Tree) -> Vec<Gap> {
        let mut found = BTreeMap::new();
        each_text(tree, |text, _| {
            if text.contains(START) {
                found.extend(self.0.iter().filter(|(placeholder, _)| text.contains(*placeholder)));
            }
        });
        found.into_values().cloned().collect()
    }
}

/// A placeholder is valid as a name, a label, a host and an image.
pub(super) fn text_for(name: &str) -> String {
    let words = name.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    format!("{START}{}{END}", Vec::from_iter(words).join("-").to_ascii_lowercase())
}
