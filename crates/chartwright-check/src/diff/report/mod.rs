//! The result of a diff, and its forms.

mod fold;
mod listing;
mod markdown;
mod repository;
mod text;

use std::collections::HashSet;

use chartwright_yaml::terminal::escape_json;
use serde::Serialize;

pub use self::repository::{ManifestsDiff, ReleaseDiff, ReleaseStatus, RepositoryDiff};
use super::change::{Action, Change, ChangedDefault, FieldChange};
use super::failures::{NEW, OLD, naming_side};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::report::{Report, github};

/// What an upgrade will do. It serialises as `render diff --output json` prints it.
#[derive(Clone, Debug, Serialize)]
pub struct Diff {
    #[serde(flatten)]
    pub(super) report: Report,
    pub(super) changes: Vec<Change>,
    #[serde(rename = "changedDefaults")]
    pub(super) defaults: Vec<ChangedDefault>,
    /// What a reader might otherwise wonder at.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(super) remarks: Vec<&'static str>,
    /// Whether both sides rendered.
    #[serde(skip)]
    pub(super) is_compared: bool,
}

impl Diff {
    /// The result when the old chart or its values do not load. `report` says why.
    pub fn old_side_failed(report: Report) -> Diff {
        Diff::of_report(naming_side(report, OLD, "load"))
    }

    /// The same for the new side.
    pub fn new_side_failed(report: Report) -> Diff {
        Diff::of_report(naming_side(report, NEW, "load"))
    }

    /// The result when nothing could be compared, for a reason that lies in neither side.
    pub fn of_report(report: Report) -> Diff {
        let (changes, defaults, remarks) = Default::default();
        Diff { report, changes, defaults, remarks, is_compared: false }
    }

    /// The findings. An error with the code [`DataLoss`](crate::Code::DataLoss) means that data is
    /// destroyed, and any other that the upgrade fails.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The objects that change, in the order in which Helm gets to them.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// The chart's defaults that differ from the old chart's, and change this release.
    pub fn changed_defaults(&self) -> &[ChangedDefault] {
        &self.defaults
    }

    /// The changes, the findings, and a line that sums them up. With `styled`, it has ANSI colours.
    pub fn to_text(&self, styled: bool) -> String {
        text::page(listing::rows(self), &self.report, &text::summary(self), styled)
    }

    /// The same for a comment on a pull request. All text of charts and users is in code blocks,
    /// and a long diff is cut to fit in a comment.
    pub fn to_markdown(&self) -> String {
        markdown::page(listing::rows(self), &self.report, &text::summary(self), self.is_compared)
    }

    /// The findings as workflow commands of GitHub Actions, and a line that sums up the diff.
    pub fn to_github(&self) -> String {
        github::annotations(&self.report) + &text::summary(self) + "\n"
    }

    /// The diff as one JSON object. For SARIF, which has findings only, see [`report`](Self::report).
    pub fn to_json(&self) -> String {
        // Nothing in a diff can fail to serialise.
        escape_json(&serde_json::to_string_pretty(self).unwrap_or_default())
    }
}

/// What the diff of a repository needs.
impl Diff {
    pub(crate) fn is_compared(&self) -> bool {
        self.is_compared
    }

    pub(crate) fn findings_mut(&mut self) -> &mut Vec<Diagnostic> {
        &mut self.report.diagnostics
    }

    pub(crate) fn take_report(&mut self) -> Report {
        std::mem::take(&mut self.report)
    }

    /// Leaves out the fields that are generated anew in `other` too.
    pub(crate) fn drop_regenerated_as_in(&mut self, other: &Diff) {
        let regenerated = HashSet::<_>::from_iter(other.changes.iter().flat_map(|change| {
            let fields = change.fields.iter().filter(|it| it.is_regenerated);
            fields.map(|it| (&change.object, &it.path))
        }));
        self.changes.retain_mut(|Change { action, object, fields, restart, .. }| {
            let all = fields.len();
            fields.retain(|it| !it.is_regenerated || !regenerated.contains(&(&*object, &it.path)));
            if fields.len() == all {
                return true;
            }
            restart.take_if(|_| !fields.iter().any(FieldChange::is_in_pod_template));
            !fields.is_empty() || *action != Action::Update
        });
    }

    /// Takes back the deletion of each object that `stays`, and the loss of its data.
    pub(crate) fn keep_deleted(&mut self, stays: impl Fn(&Change) -> bool) {
        let (mut kept, mut deleted) = (HashSet::new(), HashSet::new());
        for change in self.changes.iter_mut().filter(|it| it.action == Action::Delete) {
            if stays(change) {
                change.action = Action::Keep;
                kept.insert(&change.object);
            } else {
                deleted.insert(&change.object);
            }
        }
        // A finding does not say in which namespace its object is.
        let is_kept = |object: &String| kept.contains(object) && !deleted.contains(object);
        let findings = &mut self.report.diagnostics;
        findings.retain(|it| it.code != Code::DataLoss || !it.object.as_ref().is_some_and(is_kept));
    }

    /// Gives a temporary folder another name wherever it is mentioned.
    pub(crate) fn replace_folder(&mut self, folder: &str, name: &str) {
        self.findings_mut().iter_mut().for_each(|it| it.replace_folder(folder, name));
        self.report.files.retain(|it| !it.starts_with(folder));
        let causes = self.changes.iter_mut().flat_map(|change| {
            let of_fields = change.fields.iter_mut().flat_map(|field| {
                field.lines.iter_mut().map(|it| &mut it.cause).chain([&mut field.cause])
            });
            of_fields.chain([&mut change.cause]).flatten()
        });
        let defaults = self.defaults.iter_mut().map(|it| &mut it.location);
        for place in causes.map(|it| &mut it.location).chain(defaults).flatten() {
            place.file = place.file.replace(folder, name);
        }
    }
}
