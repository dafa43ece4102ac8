//! What a repository declares: releases, plain manifests, and what could not be read.

use std::collections::HashSet;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use crate::gitops::Object;
use crate::{ApplyOptions, Installer, ReleaseSpec};

/// What one way of finding releases has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// The releases of charts.
    pub releases: Vec<ReleaseSpec>,
    /// The objects that are applied beside them.
    pub manifests: Vec<ManifestSet>,
    /// What is wrong with the declarations. None of it stops the other releases.
    pub problems: Vec<Problem>,
    /// What cannot be known without a cluster, and concerns no one release.
    pub gaps: Vec<Gap>,
}

/// Objects that are applied together and come from no chart, such as a Kustomization's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ManifestSet {
    /// The name of the object that applies them.
    pub name: String,
    /// The namespace of those that name none.
    pub namespace: Option<String>,
    /// As [`ReleaseSpec::cluster`].
    pub cluster: Option<Arc<str>>,
    /// As [`ReleaseSpec::declared_at`].
    pub declared_at: Option<Place>,
    /// The controller that applies them.
    pub installer: Installer,
    /// How it does that.
    pub apply: ApplyOptions,
    /// Every file that they are made from.
    pub files: Vec<PathBuf>,
    /// The objects, as they are applied.
    pub objects: Vec<Object>,
    /// The placeholders in them.
    pub gaps: Vec<Gap>,
}

/// A place in a file of the repository.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    /// The path, as the user would open it from the working folder.
    pub file: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
}

/// A fault in what declares releases. It is an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    /// Where it is.
    pub place: Option<Place>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
}

/// Something that only a cluster knows, such as an encrypted Secret. It is a note.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Gap {
    /// Where it is asked for.
    pub place: Option<Place>,
    /// What is not known.
    pub message: String,
    /// What that leaves open.
    pub unknown: Unknown,
}

/// The part of a release or a cluster that a [`Gap`] leaves open.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unknown {
    /// Any value may be set.
    Values,
    /// This text stands in values or objects for one that is not known.
    Placeholder(String),
    /// There may be further releases and objects.
    Releases,
    /// The files at hand stand for those of another revision.
    Revision,
}

impl ManifestSet {
    /// A set that is applied as this one is, of other objects and with no list of files.
    #[must_use]
    pub fn with_objects(&self, objects: Vec<Object>) -> Self {
        Self {
            name: self.name.clone(),
            namespace: self.namespace.clone(),
            cluster: self.cluster.clone(),
            declared_at: self.declared_at.clone(),
            installer: self.installer,
            apply: self.apply.clone(),
            files: Vec::new(),
            objects,
            gaps: self.gaps.clone(),
        }
    }
}

impl Problem {
    /// A fault at a place.
    pub fn at(place: Place, message: impl Into<String>) -> Self {
        Self { place: Some(place), ..Self::general(message) }
    }

    /// A fault that has no line.
    pub fn general(message: impl Into<String>) -> Self {
        Self { place: None, message: message.into(), help: None }
    }
}

/// `FILE:LINE: MESSAGE; HELP`.
impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "; {help}"))
    }
}

impl std::error::Error for Problem {}

impl Found {
    /// Adds a release, or the reason why there is none.
    pub fn add(&mut self, release: Result<ReleaseSpec, Problem>) {
        match release {
            Ok(release) => self.releases.push(release),
            Err(problem) => self.problems.push(problem),
        }
    }

    /// Keeps one of the problems and gaps that are the same, as those of a shared file are.
    pub(crate) fn drop_repeats(&mut self) {
        let (mut problems, mut gaps) = (HashSet::new(), HashSet::new());
        self.problems.retain(|it| problems.insert(it.clone()));
        self.gaps.retain(|it| gaps.insert(it.clone()));
    }

    /// Adds what another way has found.
    pub fn extend(&mut self, other: Found) {
        self.releases.extend(other.releases);
        self.manifests.extend(other.manifests);
        self.problems.extend(other.problems);
        self.gaps.extend(other.gaps);
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file.display(), self.line)
    }
}
