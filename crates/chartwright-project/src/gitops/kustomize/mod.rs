//! Builds with the real kustomize, and traces its output back to the user's files.
//!
//! The files that a build reads are listed first, and copied to a temporary folder. So kustomize
//! sees nothing else, nothing is written into the user's tree, and the copies are the cache's key.

mod failure;
mod generators;
mod patch;
mod plan;
mod plugins;
mod program;
mod root;
mod trace;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use chartwright_yaml::{Dialect, Tree};

pub(super) use self::patch::inline_patch;
use self::plan::Plan;
pub(crate) use self::plan::missing;
pub use self::program::Kustomize;
pub(crate) use self::root::{FILE_NAMES, is_kustomization, kustomization_in};
use super::files::parse;
use super::{Artifact, Field, Files, Object};
use crate::{Gap, Problem};

/// What to build.
#[derive(Debug)]
pub struct Request<'r> {
    /// The source that has the files. No path may leave it.
    pub artifact: &'r Artifact,
    /// The folder, from the artifact's root and without `..`.
    pub folder: &'r Path,
    /// The files and folders to build if it has no kustomization file, relative to it.
    pub resources: Vec<PathBuf>,
    /// Fields of a kustomization file to add to the folder's own. Lists are extended, maps are
    /// merged, and an image replaces the one of its name.
    pub changes: Tree,
    /// What asks for the build. A fault that has no better place is reported here.
    pub asked_at: Field<'r>,
}

/// What a build gives.
#[derive(Clone, Debug, Default)]
pub struct Built {
    /// The objects.
    pub objects: Vec<Object>,
    /// Every file that was read.
    pub read: Vec<PathBuf>,
    /// Those of them that can change any object: all but the files of resources.
    pub shared: Vec<PathBuf>,
    /// What was left out because it needs the network or a plugin.
    pub gaps: Vec<Gap>,
}

impl Kustomize {
    /// Builds a folder. It can be called from several threads at once.
    pub fn build(&self, request: Request<'_>, files: &Files) -> Result<Built, Problem> {
        let (folder, asked_at) = (request.folder, request.asked_at);
        let plan = Plan::of(request, files)?;
        let (trees, mut gaps) = (self.run(&plan, folder, asked_at, files), plan.gaps.clone());
        let trees = match trees {
            // A patch may be meant for what was left out.
            Err(problem) if !gaps.is_empty() && self.is_available() => {
                let message = format!("nothing of this folder is checked: {}", problem.message);
                gaps.push(asked_at.gap(crate::Unknown::Releases, message));
                Vec::new()
            }
            trees => trees?,
        };
        let documents = plan.resources.iter().filter(|it| it.path.is_some());
        let documents = documents.filter_map(|it| files.of(it.documents.first()?.origin));
        let resources = HashSet::<_>::from_iter(documents.map(|file| file.path.clone()));
        let shared = plan.read.iter().filter(|it| !resources.contains(*it)).cloned().collect();
        let objects = trees.into_iter().map(|tree| Object { tree, files: files.clone() });
        Ok(Built { objects: objects.collect(), shared, read: plan.read, gaps })
    }

    /// Applies the `patches` and `images` of `changes` to objects that are in no file.
    pub(crate) fn transform(
        &self,
        objects: Vec<Tree>,
        changes: &Tree,
        files: &Files,
    ) -> Result<Vec<Tree>, Problem> {
        let plan = Plan::of_objects(objects, changes, files)?;
        self.run(&plan, Path::new(""), Field::new(changes, files), files)
    }

    fn run(
        &self,
        plan: &Plan,
        folder: &Path,
        asked_at: Field<'_>,
        files: &Files,
    ) -> Result<Vec<Tree>, Problem> {
        if plan.resources.is_empty() && !plan.has_plugins {
            return Ok(Vec::new());
        }
        let output = self.output(&plan.staged, folder);
        let output = output.map_err(|error| failure::explain(error, plan, asked_at, files))?;
        let mut trees = parse(&output, 0, Dialect::V2).map_err(|error| {
            asked_at.problem(format!("cannot read kustomize's output: {}", error.message()))
        })?;
        trace::to_sources(&mut trees, plan, folder, asked_at.origin());
        Ok(trees)
    }
}
