//! The old side of an upgrade.

use std::collections::BTreeMap;
use std::fmt;

use chartwright::ReleaseBuilder;
use chartwright::internal::upgrade::identity;
use chartwright_kube::{Object, Text};

use super::release_secret::{self, StoredRelease};

/// What an upgrade starts from: a release of a chart, or what Helm says is installed.
///
/// A [`ReleaseBuilder`] converts to one, which stands for a fresh install with those settings.
#[derive(Clone, Debug)]
pub struct Installed(pub(super) Record);

#[derive(Clone, Debug)]
pub(super) enum Record {
    Chart(Box<ReleaseBuilder>),
    Secret(Box<StoredRelease>),
    Manifest(Text),
}

/// Why a text is neither a release nor a manifest. It quotes nothing of the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InstalledError(pub(super) String);

impl Installed {
    /// Reads a release's Secret as `kubectl get -o yaml` or `-o json` prints it, or else the output
    /// of `helm get manifest`. Messages call the text `name`.
    ///
    /// Of a list of Secrets it takes the revision that Helm would upgrade. `release` picks one of
    /// several releases.
    pub fn from_yaml(
        name: &str,
        text: impl AsRef<[u8]>,
        release: Option<&str>,
    ) -> Result<Installed, InstalledError> {
        let text = Text::decode(0, name, text.as_ref());
        let refuse = |offset: usize, reason: &str| {
            let line = text.as_str().bytes().take(offset).filter(|&it| it == b'\n').count() + 1;
            InstalledError(format!("{name}:{line}: {reason}"))
        };
        if let Some(fault) = text.syntax_error() {
            return Err(refuse(fault.span.map_or(0, |it| it.start), "this is not YAML"));
        }
        let objects = text.objects();
        if objects.is_empty() {
            let message =
                format!("there is no object in {name}: did the command that wrote it fail?");
            return Err(InstalledError(message));
        }
        if let Some(other) = objects.iter().find(|it| it.kind.is_empty()) {
            let reason = "this is neither a chart, a release's Secret nor a manifest";
            return Err(refuse(other.root.span().start, reason));
        }
        Ok(Installed(match release_secret::read(name, &objects, release)? {
            Some(stored) => Record::Secret(Box::new(stored)),
            None => Record::Manifest(text.clone()),
        }))
    }

    /// The release's name. For a manifest it is a guess: what most objects have in their labels.
    pub fn name(&self) -> Option<&str> {
        self.settings().map(|settings| identity(settings).0).or_else(|| {
            self.most_common(|object| {
                let labels = object.root.at("metadata.labels");
                labels.get("app.kubernetes.io/instance").str().or(labels.get("release").str())
            })
        })
    }

    /// The release's namespace. For a manifest it is a guess: the one that most objects name.
    pub fn namespace(&self) -> Option<&str> {
        let known = self.settings().map(|settings| identity(settings).1);
        known.or_else(|| self.most_common(|object| object.namespace))
    }

    /// What at least half of a manifest's objects have.
    fn most_common<'a>(&'a self, read: fn(&Object<'a>) -> Option<&'a str>) -> Option<&'a str> {
        let Record::Manifest(text) = &self.0 else { return None };
        let (objects, mut counts) = (text.objects(), BTreeMap::<_, usize>::new());
        objects.iter().filter_map(read).for_each(|it| *counts.entry(it).or_default() += 1);
        let (word, count) = counts.into_iter().max_by_key(|(_, count)| *count)?;
        (2 * count >= objects.len()).then_some(word)
    }

    /// The chart and the values. Those of a Secret lack the subcharts, and so do not render.
    pub(super) fn settings(&self) -> Option<&ReleaseBuilder> {
        match &self.0 {
            Record::Chart(settings) => Some(settings),
            Record::Secret(stored) => Some(&stored.settings),
            Record::Manifest(_) => None,
        }
    }

    pub(super) fn was_applied_server_side(&self) -> Option<bool> {
        match &self.0 {
            Record::Secret(stored) => Some(stored.was_applied_server_side),
            _ => None,
        }
    }

    pub(super) fn next_revision(&self) -> u32 {
        match &self.0 {
            Record::Secret(stored) => stored.last_revision.saturating_add(1),
            _ => 2,
        }
    }
}

impl From<ReleaseBuilder> for Installed {
    fn from(settings: ReleaseBuilder) -> Installed {
        Installed(Record::Chart(Box::new(settings)))
    }
}

impl fmt::Display for InstalledError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InstalledError {}
