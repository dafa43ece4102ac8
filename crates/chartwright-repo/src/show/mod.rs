//! A chart's documents as `helm show` prints them.

mod json_path;
mod selection;

use chartwright::internal::{CommandDifferences, TreeInternals};
use chartwright::{Chart, HelmVersion};
use chartwright_yaml::{Dialect, Tree};

use crate::{Error, Result};

const SEPARATOR: &[u8] = b"---\n";
const README_NAMES: [&str; 3] = ["readme.md", "readme.txt", "readme"];

/// What to show of a chart.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Section {
    /// Chart.yaml, normalised.
    Chart,
    /// values.yaml, as written.
    Values,
    /// What a JSONPath template in kubectl's dialect, such as `{.image.tag}`, makes of the values.
    ValuesAt(String),
    /// The README.
    Readme,
    /// The CRDs, those of subcharts too.
    Crds,
    /// The metadata, the values, the README and the CRDs.
    All,
}

impl Section {
    /// The bytes that `helm show` prints.
    pub fn of(&self, chart: &Chart, helm: HelmVersion) -> Result<Vec<u8>> {
        let defaults = chart.default_values(helm)?;
        let values = || chart.file("values.yaml").map(|file| with_newline(file.bytes()));
        Ok(match self {
            Self::Chart => metadata(chart)?,
            Self::Values => values().unwrap_or_default(),
            Self::ValuesAt(template) => json_path::evaluate(template, defaults)?.into_bytes(),
            Self::Readme => readme(chart).unwrap_or_default(),
            Self::Crds => crds(chart, helm),
            Self::All => {
                let sections = [Some(metadata(chart)?), values(), readme(chart)];
                let mut text = Vec::from_iter(sections.into_iter().flatten()).join(SEPARATOR);
                let crds = crds(chart, helm);
                if !crds.is_empty() {
                    push_document(&mut text, &crds);
                }
                text
            }
        })
    }
}

fn metadata(chart: &Chart) -> Result<Vec<u8>> {
    let tree = Tree::from_serialize(chart.metadata())
        .map_err(|error| Error::invalid(error.to_string()))?;
    Ok(with_newline(tree.to_yaml(Dialect::V2).as_bytes()))
}

fn readme(chart: &Chart) -> Option<Vec<u8>> {
    let is_readme = |name: &str| README_NAMES.iter().any(|known| name.eq_ignore_ascii_case(known));
    let file = chart.files().find(|file| is_readme(file.name()))?;
    Some(with_newline(file.bytes()))
}

fn crds(chart: &Chart, helm: HelmVersion) -> Vec<u8> {
    let mut text = Vec::new();
    for file in chart.crds() {
        if helm.separates_shown_crds() {
            push_document(&mut text, file.bytes());
        } else {
            text.extend(file.bytes());
        }
        text.push(b'\n');
    }
    text.extend(chart.subcharts().flat_map(|subchart| crds(&subchart, helm)));
    text
}

fn push_document(text: &mut Vec<u8>, document: &[u8]) {
    if !document.starts_with(b"---") {
        text.extend(SEPARATOR);
    }
    text.extend(document);
}

fn with_newline(text: &[u8]) -> Vec<u8> {
    [text, b"\n"].concat()
}
