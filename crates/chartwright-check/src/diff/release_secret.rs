//! Reads the Secret, or the ConfigMap, in which Helm keeps a revision of a release.

use std::collections::BTreeSet;
use std::io::Read;

use base64::prelude::{BASE64_STANDARD, Engine};
use chartwright::internal::TreeInternals;
use chartwright::{Limits, Loader, ReleaseBuilder, Tree, Values};
use chartwright_kube::phrases::{listed, quoted};
use chartwright_kube::{Object, Text};
use chartwright_yaml::Dialect;
use flate2::read::GzDecoder;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::installed::InstalledError;

const GZIP_START: [u8; 2] = [0x1f, 0x8b];

#[derive(Clone, Debug)]
pub(super) struct StoredRelease {
    /// The chart without its subcharts, and the user's values.
    pub settings: ReleaseBuilder,
    /// The manifest, and then each hook.
    pub texts: Vec<Text>,
    /// Failed revisions count too.
    pub last_revision: u32,
    pub was_applied_server_side: bool,
}

#[derive(Deserialize)]
struct Release {
    name: String,
    namespace: Option<String>,
    chart: Chart,
    config: Option<Map<String, Value>>,
    manifest: Option<String>,
    hooks: Option<Vec<Hook>>,
    apply_method: Option<String>,
}

#[derive(Deserialize)]
struct Chart {
    metadata: Map<String, Value>,
    values: Option<Map<String, Value>>,
    templates: Option<Vec<File>>,
    files: Option<Vec<File>>,
}

#[derive(Deserialize)]
struct File {
    name: String,
    data: Option<String>,
}

#[derive(Deserialize)]
struct Hook {
    path: String,
    manifest: String,
}

/// The revision that an upgrade starts from, or `None` if the objects are no records of Helm's.
pub(super) fn read(
    file: &str,
    objects: &[Object<'_>],
    wanted: Option<&str>,
) -> Result<Option<StoredRelease>, InstalledError> {
    let refuse = |reason: String| InstalledError(format!("{file}: {reason}"));
    let mut records = Vec::from_iter(objects.iter().filter_map(Record::of));
    if records.is_empty() {
        return Ok(None);
    }
    let names = BTreeSet::from_iter(records.iter().map(|it| it.release));
    records.retain(|it| wanted.is_none_or(|name| name == it.release));
    let releases = BTreeSet::from_iter(records.iter().map(|it| (it.release, it.object.namespace)));
    let Some(last) = records.iter().max_by_key(|it| it.revision) else {
        let wanted = quoted(wanted.unwrap_or_default());
        return Err(refuse(format!("it has no release {wanted}, only {}", listed(names))));
    };
    if releases.len() > 1 {
        let names = listed(releases.iter().map(|(name, _)| *name));
        return Err(refuse(format!("it has the releases {names}: name one, of one namespace")));
    }
    let deployed = records.iter().filter(|it| it.is_deployed).max_by_key(|it| it.revision);
    let record = deployed.unwrap_or(last);
    let release = record.decode().ok_or_else(|| {
        refuse(format!("`data.release` of {} is not a release of Helm's", record.object.id()))
    })?;
    let stored = release.stored(file, last.revision);
    stored
        .map(Some)
        .map_err(|error| refuse(format!("its chart does not load: {}", error.message())))
}

struct Record<'a> {
    object: &'a Object<'a>,
    release: &'a str,
    revision: u32,
    is_deployed: bool,
}

impl<'a> Record<'a> {
    fn of(object: &'a Object<'a>) -> Option<Record<'a>> {
        let (release, revision) =
            object.name.strip_prefix("sh.helm.release.v1.")?.rsplit_once(".v")?;
        let is_deployed = object.root.at("metadata.labels.status").text() == "deployed";
        Some(Record { object, release, revision: revision.parse().ok()?, is_deployed })
    }

    fn decode(&self) -> Option<Release> {
        let mut bytes = BASE64_STANDARD.decode(self.object.root.at("data.release").text()).ok()?;
        if self.object.kind == "Secret" {
            bytes = BASE64_STANDARD.decode(bytes).ok()?;
        }
        if bytes.starts_with(&GZIP_START) {
            let mut unpacked = Vec::new();
            let most = Limits::default().archive_size as u64;
            GzDecoder::new(&bytes[..]).take(most).read_to_end(&mut unpacked).ok()?;
            bytes = unpacked;
        }
        serde_json::from_slice(&bytes).ok()
    }
}

impl Release {
    /// Its parts are named as if `file` were a folder, as those of an archive are.
    fn stored(self, file: &str, last_revision: u32) -> chartwright::Result<StoredRelease> {
        let manifest = (format!("{file}/manifest.yaml"), self.manifest.unwrap_or_default());
        let hooks = self.hooks.into_iter().flatten();
        let hooks = hooks.map(|hook| (format!("{file}/hooks/{}", hook.path), hook.manifest));
        let texts = [manifest].into_iter().chain(hooks).enumerate();
        let chart = Loader::new().label(format!("{file}/chart")).load_files(self.chart.files())?;
        let values = Values::new().yaml(format!("{file}/values.yaml"), yaml(self.config))?;
        let namespace = self.namespace.unwrap_or_else(|| "default".to_owned());
        Ok(StoredRelease {
            settings: chart.release(self.name).namespace(namespace).values(values),
            texts: texts.map(|(number, (name, text))| Text::parse(number, &name, text)).collect(),
            last_revision,
            was_applied_server_side: self.apply_method.as_deref() == Some("ssa"),
        })
    }
}

impl Chart {
    /// Helm does not store the subcharts, so whatever lists them is left out.
    fn files(mut self) -> Vec<(String, Vec<u8>)> {
        self.metadata.remove("dependencies");
        let stored = self.templates.into_iter().chain(self.files).flatten();
        let stored = stored.filter(|it| !it.name.starts_with("charts/"));
        let stored = stored.filter(|it| !it.name.starts_with("requirements."));
        let stored = stored.filter_map(|it| {
            Some((it.name, BASE64_STANDARD.decode(it.data.unwrap_or_default()).ok()?))
        });
        let own = [("Chart.yaml", Some(self.metadata)), ("values.yaml", self.values)];
        stored.chain(own.map(|(name, map)| (name.to_owned(), yaml(map).into_bytes()))).collect()
    }
}

fn yaml(map: Option<Map<String, Value>>) -> String {
    Tree::from_serialize(&map.unwrap_or_default()).unwrap_or_default().to_yaml(Dialect::V2)
}
