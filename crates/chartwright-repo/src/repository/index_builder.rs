//! Writing the `index.yaml` of a folder of packaged charts.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use chartwright::Loader;
use chartwright::internal::semver::Version;
use chartwright::internal::{ChartFolder, TreeInternals};
use chartwright_yaml::{Dialect, Document, Tree};
use jiff::Timestamp;
use serde_json::{Map, Value, json};

use crate::digest::Digest;
use crate::http::address::redact;
use crate::{Error, Result, files};

/// Makes a folder of packaged charts into a repository, as `helm repo index` does.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct IndexBuilder {
    /// Where the folder will be served. Without it, the index has relative links.
    pub url: Option<String>,
    /// An earlier index, whose entries are kept unless the folder has the same version.
    pub merge: Option<PathBuf>,
    /// Write JSON, which is quicker to read.
    pub json: bool,
    /// The limits for each archive, and the policy for symbolic links in the folder.
    pub loader: Loader,
}

impl fmt::Debug for IndexBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("IndexBuilder")
            .field("url", &self.url.as_deref().map(redact))
            .field("merge", &self.merge)
            .field("json", &self.json)
            .field("loader", &self.loader)
            .finish()
    }
}

impl IndexBuilder {
    /// Indexes the archives in `folder` and in the folders directly below it.
    /// Returns why each archive that is no chart was left out.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<Vec<Error>> {
        let folder = folder.as_ref();
        fs::metadata(folder).map_err(|error| Error::io("read", folder, error))?;
        let mut index = self.earlier_index()?;
        let mut charts = match index.remove("entries") {
            Some(Value::Object(charts)) => charts,
            _ => Map::new(),
        };
        let now = Timestamp::now().to_string();
        let mut skipped = Vec::new();
        let mut found = BTreeMap::<String, Versions>::new();
        let links = ChartFolder::new(&self.loader, folder)?;
        for path in archives_in(folder)? {
            links.check_links(&path)?;
            let bytes = fs::read(&path).map_err(|error| Error::io("read", &path, error))?;
            match self.loader.load_archive(&bytes) {
                Ok(chart) => {
                    let mut entry = json!(chart.metadata());
                    entry["urls"] = json!([self.link(path.strip_prefix(folder).unwrap_or(&path))]);
                    entry["digest"] = json!(Digest::of(&bytes).hex());
                    entry["created"] = json!(now);
                    let versions = found.entry(chart.name().to_owned()).or_default();
                    versions.insert(chart.metadata().version.clone(), entry);
                }
                Err(error) => skipped.push(Error::from(error).within(path.display())),
            }
        }
        for (name, versions) in found {
            let merged = merge(charts.remove(&name), versions);
            charts.insert(name, merged.into());
        }
        index.insert("apiVersion".into(), json!("v1"));
        index.insert("generated".into(), json!(now));
        index.insert("entries".into(), charts.into());
        files::write(&folder.join("index.yaml"), self.format(index.into())?.as_bytes())?;
        Ok(skipped)
    }

    fn earlier_index(&self) -> Result<Map<String, Value>> {
        let Some(path) = &self.merge else {
            return Ok(Map::new());
        };
        let Some(bytes) = files::read_optional(path)? else {
            return Ok(Map::new());
        };
        let index = serde_json::from_slice(&bytes).or_else(|_| {
            let options = chartwright_yaml::TreeOptions::new().keep_integers();
            let tree =
                Document::parse(&bytes).and_then(|document| document.root().to_tree(options));
            tree.map(|tree| json!(tree)).map_err(|error| Error::yaml(path.display(), &error))
        })?;
        match index {
            Value::Object(index) if index.contains_key("apiVersion") => Ok(index),
            _ => {
                Err(Error::invalid(format!("{} is not a chart repository's index", path.display())))
            }
        }
    }

    fn link(&self, relative: &Path) -> String {
        let base = self.url.iter().filter(|url| !url.is_empty());
        let base = base.map(|url| url.trim_end_matches('/').into());
        let segments = relative.iter().map(|segment| segment.to_string_lossy());
        Vec::from_iter(base.chain(segments)).join("/")
    }

    fn format(&self, index: Value) -> Result<String> {
        if self.json {
            return Ok(format!("{index:#}"));
        }
        let tree =
            Tree::from_serialize(&index).map_err(|error| Error::invalid(error.to_string()))?;
        Ok(tree.to_yaml(Dialect::V2))
    }
}

fn archives_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = files::list(folder)?;
    for subfolder in paths.clone().iter().filter(|path| path.is_dir()) {
        paths.extend(files::list(subfolder)?);
    }
    paths.retain(|path| {
        path.is_file() && path.extension().is_some_and(|extension| extension == "tgz")
    });
    Ok(paths)
}

/// A chart's entries by their version.
type Versions = BTreeMap<String, Value>;

/// A chart's entries, newest first. Those that were found replace earlier ones of the same version.
fn merge(earlier: Option<Value>, found: Versions) -> Vec<Value> {
    let mut entries = match earlier {
        Some(Value::Array(entries)) => entries,
        _ => Vec::new(),
    };
    entries.retain(|entry| !found.contains_key(version_of(entry)));
    entries.extend(found.into_values());
    entries.sort_by_cached_key(|entry| Reverse(Version::parse(version_of(entry)).ok()));
    entries
}

fn version_of(entry: &Value) -> &str {
    entry["version"].as_str().unwrap_or_default()
}
