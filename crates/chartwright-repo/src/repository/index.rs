//! What `index.yaml` says about where each version of a chart is.

use std::collections::BTreeMap;

use chartwright_yaml::{Document, Node};
use serde::Deserialize;

use crate::{Error, Result, redact, versions};

pub(crate) struct Index {
    /// Names the index in messages.
    source: String,
    charts: BTreeMap<String, Vec<Listing>>,
}

/// One version of a chart.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Listing {
    pub version: String,
    pub urls: Vec<String>,
    pub digest: Option<String>,
}

#[derive(Deserialize)]
struct JsonIndex {
    #[serde(rename = "apiVersion")]
    _api_version: String,
    entries: BTreeMap<String, Vec<Listing>>,
}

impl Index {
    pub(super) fn parse(bytes: &[u8], source: String) -> Result<Self> {
        // JSON has escapes that YAML 1.1 refuses.
        let mut charts = match serde_json::from_slice::<JsonIndex>(bytes) {
            Ok(index) => index.entries,
            Err(_) => read_yaml(bytes, &source)?,
        };
        for listings in charts.values_mut() {
            listings.retain(|listing| !listing.urls.is_empty());
        }
        Ok(Self { source, charts })
    }

    pub(super) fn chart_names(&self) -> impl Iterator<Item = &str> {
        self.charts.keys().map(String::as_str)
    }

    pub(crate) fn find(&self, chart: &str, wanted: Option<&str>) -> Result<&Listing> {
        let source = &self.source;
        let Some(listings) = self.charts.get(chart) else {
            let chart = redact(chart);
            return Err(Error::not_found(format!("chart {chart:?} not found in {source}")));
        };
        versions::choose(listings, |listing| &listing.version, wanted)?.ok_or_else(|| {
            let available = listings.iter().map(|listing| listing.version.as_str());
            versions::none_matches(&format!("chart {chart:?} in {source}"), wanted, available)
        })
    }
}

fn read_yaml(bytes: &[u8], source: &str) -> Result<BTreeMap<String, Vec<Listing>>> {
    let document = Document::parse(bytes).map_err(|error| Error::yaml(source, &error))?;
    let root = document.root();
    if root.get("apiVersion").is_none() {
        let message = format!("{source} is not a chart repository's index: it has no apiVersion");
        return Err(Error::invalid(message));
    }
    let charts = root.get("entries").into_iter().flat_map(Node::entries);
    Ok(charts
        .map(|chart| (chart.name().into_owned(), chart.value.items().map(read_listing).collect()))
        .collect())
}

fn read_listing(node: Node<'_>) -> Listing {
    let text = |node: Node<'_>| node.to_text().map(String::from);
    Listing {
        version: node.get("version").and_then(text).unwrap_or_default(),
        urls: node.get("urls").into_iter().flat_map(Node::items).filter_map(text).collect(),
        // As written: a digest may happen to read as a number.
        digest: node
            .get("digest")
            .filter(|node| !node.is_null())
            .and_then(Node::text)
            .map(String::from),
    }
}
