//! From a `sourceRef` to the files of that source.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use chartwright_yaml::spelling::is_one_edit_apart;

use super::index::{Declared, Index, Key};
use super::placeholders::Placeholders;
use super::{BOOTSTRAP_NAME, Unread, copies};
use crate::gitops::artifact::{Entry, inside};
use crate::gitops::{Artifact, Field, Reader};
use crate::sources::{GitRevision, GitSource, OciSource};
use crate::{Problem, Unknown};

/// How often a source may be made of another, which also ends a cycle.
const LONGEST_CHAIN: usize = 8;

/// Looks up what the objects of one cluster refer to.
pub(super) struct Resolver<'r> {
    pub reader: &'r Reader<'r>,
    pub index: &'r Index,
    pub placeholders: &'r Placeholders,
    /// Whether all that the cluster gets is known, so that a misspelt name is certain to fail.
    pub is_complete: bool,
    artifacts: Mutex<HashMap<Key, Source>>,
}

#[derive(Clone)]
pub(super) struct Source {
    pub artifact: Arc<Artifact>,
    /// The files that declare it.
    pub files: Vec<PathBuf>,
}

impl<'r> Resolver<'r> {
    pub fn new(reader: &'r Reader<'r>, index: &'r Index, placeholders: &'r Placeholders) -> Self {
        Self { reader, index, placeholders, is_complete: false, artifacts: Mutex::default() }
    }

    /// The source that `reference` of `user` names. `wanted` is the path that is needed in it.
    pub fn source(
        &self,
        user: &Declared,
        reference: Field<'_>,
        wanted: &Path,
    ) -> Result<Source, Unread> {
        self.chained(user, reference, wanted, 0)
    }

    pub fn chained(
        &self,
        user: &Declared,
        reference: Field<'_>,
        wanted: &Path,
        depth: usize,
    ) -> Result<Source, Unread> {
        reference.required("name")?;
        if depth > LONGEST_CHAIN {
            return Err(reference
                .problem("these sources are made of each other in a cycle")
                .into());
        }
        let key = user.key_at(reference, "GitRepository");
        let cache = || self.artifacts.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(source) = cache().get(&key) {
            return Ok(source.clone());
        }
        let (artifact, files) = match (self.index.source(&key), self.index.maker(&key)) {
            (Some(source), _) => (self.declared(source, wanted, depth)?, source.files()),
            (_, Some(generator)) => {
                (copies::generated(self, generator, &key.3, depth)?, generator.files())
            }
            _ => return self.undeclared(&key, reference, wanted),
        };
        let source = Source { artifact: artifact.into(), files };
        cache().insert(key, source.clone());
        Ok(source)
    }

    fn declared(&self, source: &Declared, wanted: &Path, depth: usize) -> Result<Artifact, Unread> {
        let (Reader { sources, inputs, .. }, url) = (self.reader, source.get("spec.url"));
        let address = url.text().unwrap_or_default();
        let name = format!("{}/{}/{}", source.kind(), source.home(), source.name());
        let mapped = sources.mapped(&name).or_else(|| sources.mapped(url.text()?));
        let is_bootstrap = source.name() == BOOTSTRAP_NAME && source.home() == BOOTSTRAP_NAME;
        let tree = match (mapped, source.kind()) {
            (Some(tree), _) => Ok(tree),
            // Whatever the clone's remotes are, the cluster was set up from these files.
            _ if is_bootstrap => Ok(sources.own()),
            (_, "GitRepository") => {
                self.require_known(source.get("spec.url"))?;
                self.require_known(source.get("spec.ref"))?;
                sources
                    .adopt_if_copy(source.root().required("spec.url")?, &wanted.to_string_lossy());
                sources.git(&GitSource::new(address, revision(source.get("spec.ref"))), *inputs)
            }
            (_, "OCIRepository") => sources.artifact(&self.oci_source(source)?, *inputs),
            _ => {
                let message = format!(
                    "{} is not read; `sources` in the settings can map {name} to a folder",
                    source.object
                );
                return Err(source.root().gap(Unknown::Releases, message).into());
            }
        };
        let tree = tree.map_err(|why| url.problem(why.to_string()))?;
        let mut artifact = Artifact::folder(&tree.path);
        artifact.ignore(source.get("spec.ignore").text());
        for include in source.get("spec.include").items() {
            let repository = include.get("repository");
            let from = path_in_source(include.get("fromPath"))?;
            let to = include.get("toPath");
            let to = path_in_source(if to.is_set() { to } else { repository.get("name") })?;
            let included = self.chained(source, repository, &from, depth + 1)?.artifact;
            for (path, rest) in included.files_below(&from) {
                artifact.copy(&included, &path, to.join(rest), false);
            }
        }
        Ok(artifact)
    }

    /// Terraform and the Flux Operator make the source of the repository itself in the cluster.
    fn undeclared(&self, key: &Key, reference: Field<'_>, wanted: &Path) -> Result<Source, Unread> {
        let (_, kind, namespace, name) = key;
        let mapped = self.reader.sources.mapped(&format!("{kind}/{namespace}/{name}"));
        let artifact =
            Artifact::folder(&mapped.as_ref().unwrap_or(&self.reader.sources.own()).path);
        let has_path =
            || wanted.iter().next().is_some() && artifact.entry(wanted) != Entry::Missing;
        match self.absent(key, reference) {
            Unread::Gap(_) if mapped.is_some() || name == BOOTSTRAP_NAME || has_path() => {
                Ok(Source { artifact: artifact.into(), files: Vec::new() })
            }
            unread => Err(unread),
        }
    }

    /// That no object has this key: an error if it is a slip for one that is there, or else a note.
    pub fn absent(&self, (cluster, kind, namespace, name): &Key, reference: Field<'_>) -> Unread {
        let is_meant = |other: &&Declared| match other.name() == name {
            true => true,
            false => other.home() == namespace && is_one_edit_apart(other.name(), name),
        };
        let is_here =
            |other: &&Declared| other.cluster == *cluster && other.name() != BOOTSTRAP_NAME;
        let message = format!("{kind} {namespace}/{name} is not in the repository");
        match self.index.of_kind(kind).filter(is_here).find(is_meant) {
            Some(other) if self.is_complete => {
                let help = Some(format!("did you mean {}?", other.object));
                Problem { help, ..reference.get("name").problem(message) }.into()
            }
            _ => reference
                .gap(Unknown::Releases, message + ", so what comes from it is not checked")
                .into(),
        }
    }

    pub fn oci_source(&self, repository: &Declared) -> Result<OciSource, Unread> {
        self.require_known(repository.get("spec.url"))?;
        self.require_known(repository.get("spec.ref"))?;
        let part = |key| repository.get("spec.ref").get(key).to_text().filter(|it| !it.is_empty());
        Ok(OciSource {
            url: repository.root().required("spec.url")?.to_owned(),
            tag: part("tag"),
            semver: part("semver"),
            semver_filter: part("semverFilter"),
            digest: part("digest"),
            insecure: repository.get("spec.insecure").is_true(),
        })
    }

    /// Nothing can be fetched or read by a name that has a placeholder in it.
    pub fn require_known(&self, field: Field<'_>) -> Result<(), Unread> {
        match field.tree().and_then(|tree| self.placeholders.gaps_in(tree).pop()) {
            Some(gap) => {
                let message = format!("{}; what comes from here is not checked", gap.message);
                Err(field.gap(Unknown::Releases, message).into())
            }
            None => Ok(()),
        }
    }
}

/// A path that starts at the root of a source, with or without a slash.
pub(super) fn path_in_source(field: Field<'_>) -> Result<PathBuf, Problem> {
    let written = field.text().unwrap_or_default();
    let path = inside(Path::new(""), written.trim_start_matches('/'));
    path.ok_or_else(|| field.problem(format!("{written} leads out of the repository")))
}

/// Of the ways to name a commit, the most exact counts.
fn revision(reference: Field<'_>) -> GitRevision {
    let part = |key| reference.get(key).to_text().filter(|it| !it.is_empty());
    (part("commit").map(GitRevision::Commit))
        .or_else(|| part("name").map(GitRevision::Name))
        .or_else(|| part("semver").map(GitRevision::Semver))
        .or_else(|| part("tag").map(GitRevision::Tag))
        .or_else(|| part("branch").map(GitRevision::Branch))
        .unwrap_or_default()
}
