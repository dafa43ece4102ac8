//! What one render showed.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::Arc;

use chartwright::{Error, Release};
use chartwright_yaml::KeyPath;

use super::flags::Flags;
use super::problem::Problem;
use super::scenario::Change;
use super::target_field::TargetField;
use super::tracer::Branch;
use super::uses::Uses;
use crate::analysis::{Analysis, Rendering};

/// A template's name in the release, such as `app/charts/db/templates/pod.yaml`.
pub(super) type TemplateName = Arc<str>;

/// What a trial renders, and what it checks.
#[derive(Clone)]
pub(super) enum Scope {
    /// Some templates. Each object is checked by itself, which is cheap.
    Templates(Arc<BTreeSet<TemplateName>>),
    /// All templates, checked in the same way.
    Release,
    /// All templates, checked by every rule of the registry.
    AllRules,
}

impl Scope {
    pub fn of(template: &TemplateName) -> Scope {
        Scope::Templates(Arc::new([template.clone()].into()))
    }
}

pub(super) struct Trial {
    pub flags: Flags,
    pub outcome: Result<Analysis, Error>,
    pub problems: Vec<Problem>,
    pub taken: BTreeSet<Branch>,
    pub untaken: Vec<UntakenBranch>,
    /// The changes that may avoid the block in which the chart called `fail`.
    pub detours: Vec<Change>,
    pub uses: BTreeMap<KeyPath, Uses>,
    /// The values that the failing action was given.
    pub failed_values: Vec<FailedValue>,
    /// Where each piece of template text that was written starts.
    pub texts: HashSet<(u32, u32)>,
    pub lacking_apis: Vec<String>,
    pub target_fields: Vec<(KeyPath, Vec<TargetField>)>,
    /// What the render cost.
    pub work: u64,
}

pub(super) struct FailedValue {
    pub path: KeyPath,
    pub is_blank: bool,
}

/// A branch that was not taken, and the changes that may take it.
pub(super) struct UntakenBranch {
    /// The branch, then those that it lies in.
    pub route: Vec<Branch>,
    pub changes: Vec<Change>,
    /// The source number of the template that was running.
    pub template: u32,
}

impl Trial {
    pub fn error(&self) -> Option<&Error> {
        self.outcome.as_ref().err()
    }

    pub fn rendering(&self) -> Option<&Rendering> {
        self.outcome.as_ref().ok()?.rendering()
    }

    pub fn release(&self) -> Option<&Release> {
        self.rendering().map(|it| &it.release)
    }

    pub fn consumes(&self, path: &KeyPath) -> bool {
        self.uses.get(path).is_some_and(|uses| uses.is_consumed)
    }

    /// Whether a value that holds `marker` was meant to start a line and was joined to the line
    /// before. Such output may still be YAML, and yet the value did not work.
    pub fn has_joined_line(&self, marker: &str) -> bool {
        let manifests = self.release().into_iter().flat_map(Release::manifests);
        manifests.map(|it| it.text()).any(|text| {
            text.match_indices(marker).any(|(at, _)| {
                let before = &text[text[..at].rfind('\n').map_or(0, |newline| newline + 1)..at];
                let other_text = before.trim_end_matches([' ', '-']);
                let gap = &before[other_text.len()..];
                let is_indentation = gap.starts_with("  ") && !other_text.ends_with(':');
                !other_text.is_empty() && (is_indentation || gap.ends_with("- "))
            })
        })
    }
}
