//! The diff of many releases, and its forms.

use std::collections::HashMap;

use chartwright_kube::phrases::counted;
use chartwright_yaml::terminal::{escape_json, escape_line};
use serde::Serialize;
use serde_json::{Value, json};

use super::fold::fold;
use super::listing::{Mark, Row, rows_of_many};
use super::{Diff, markdown, text};
use crate::diff::change::{Change, ChangedDefault};
use crate::report::{CheckedRelease, Report, github};

/// A heading names no more releases than this.
const MOST_NAMED: usize = 12;

/// What a change to a repository does to its releases.
#[derive(Clone, Debug)]
pub struct RepositoryDiff {
    pub(crate) report: Report,
    pub(crate) releases: Vec<ReleaseDiff>,
    /// The commit that was compared with, if it came to that.
    pub(crate) base: Option<String>,
    pub(crate) remarks: Vec<String>,
}

/// A release whose chart or values differ from those at the base.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ReleaseDiff {
    /// Which it is.
    #[serde(flatten)]
    pub release: CheckedRelease,
    /// What becomes of it.
    pub status: ReleaseStatus,
    /// Its findings have moved to the report of all.
    #[serde(skip)]
    pub(crate) diff: Diff,
}

/// What becomes of a release.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReleaseStatus {
    /// Some of its objects change.
    Changed,
    /// The base does not have it.
    Added,
    /// Only the base has it.
    Removed,
    /// It renders to the same objects.
    Unchanged,
    /// One side does not load or render.
    NotCompared,
}

const STATUSES: [(ReleaseStatus, &str); 5] = [
    (ReleaseStatus::Changed, "changed"),
    (ReleaseStatus::Added, "added"),
    (ReleaseStatus::Removed, "removed"),
    (ReleaseStatus::Unchanged, "with the same objects"),
    (ReleaseStatus::NotCompared, "not compared"),
];

impl ReleaseStatus {
    pub(crate) fn of_upgrade(diff: &Diff) -> ReleaseStatus {
        match (diff.is_compared, diff.changes.is_empty()) {
            (false, _) => ReleaseStatus::NotCompared,
            (true, true) => ReleaseStatus::Unchanged,
            (true, false) => ReleaseStatus::Changed,
        }
    }
}

impl ReleaseDiff {
    /// The objects that change. Those of a release that is added or removed have no fields.
    pub fn changes(&self) -> &[Change] {
        &self.diff.changes
    }

    /// The chart's defaults that differ from the old chart's, and change this release.
    pub fn changed_defaults(&self) -> &[ChangedDefault] {
        &self.diff.defaults
    }
}

impl RepositoryDiff {
    /// The result when nothing could be compared. `report` says why.
    pub fn of_report(report: Report) -> RepositoryDiff {
        RepositoryDiff { report, releases: Vec::new(), base: None, remarks: Vec::new() }
    }

    /// The findings of all releases. One that several have comes once.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The releases whose chart or values differ.
    pub fn releases(&self) -> &[ReleaseDiff] {
        &self.releases
    }

    /// Whether any object changes.
    pub fn has_changes(&self) -> bool {
        self.releases.iter().any(|it| !it.changes().is_empty())
    }

    /// The changes under the releases that share them, the findings, and a line that sums them up.
    /// With `styled`, it has ANSI colours.
    pub fn to_text(&self, styled: bool) -> String {
        text::page(self.rows(), &self.report, &self.summary(), styled)
    }

    /// The same for a comment on a pull request, as [`Diff::to_markdown`].
    pub fn to_markdown(&self) -> String {
        markdown::page(self.rows(), &self.report, &self.summary(), self.base.is_some())
    }

    /// The findings as workflow commands of GitHub Actions, and a line that sums up the diff.
    pub fn to_github(&self) -> String {
        github::annotations(&self.report) + &self.summary() + "\n"
    }

    /// One JSON object. Each change and each finding names its `releases`.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Form<'a> {
            #[serde(flatten)]
            report: &'a Report,
            base: &'a Option<String>,
            releases: &'a [ReleaseDiff],
            changes: Vec<Value>,
            #[serde(rename = "changedDefaults")]
            defaults: Vec<Value>,
        }
        let form = Form {
            report: &self.report,
            base: &self.base,
            releases: &self.releases,
            changes: self.each_once(ReleaseDiff::changes),
            defaults: self.each_once(ReleaseDiff::changed_defaults),
        };
        // Nothing in a diff can fail to serialise.
        escape_json(&serde_json::to_string_pretty(&form).unwrap_or_default())
    }

    fn each_once<T: Serialize>(&self, items: fn(&ReleaseDiff) -> &[T]) -> Vec<Value> {
        let (mut all, mut known) = (Vec::new(), HashMap::new());
        for release in &self.releases {
            for item in items(release).iter().map(|it| json!(it)) {
                let at = *known.entry(item.to_string()).or_insert(all.len());
                if at == all.len() {
                    all.push((item, Vec::new()));
                }
                all[at].1.push(&release.release.id);
            }
        }
        let named = |(mut item, releases): (Value, _)| {
            item["releases"] = json!(releases);
            item
        };
        all.into_iter().map(named).collect()
    }

    fn rows(&self) -> Vec<Row> {
        let line = |mark, text: &str| Row {
            mark,
            is_heading: mark == Mark::Plain,
            text: escape_line(text).into_owned(),
        };
        let mut all = Vec::new();
        for (status, verb) in STATUSES {
            let releases = self.releases.iter().enumerate().filter(|(_, it)| it.status == status);
            for section in fold(&Vec::from_iter(releases.map(|(at, it)| (at, &it.diff)))) {
                all.push(line(Mark::Plain, &self.heading(&section.releases, verb)));
                all.extend(rows_of_many(&section.diff, section.with_folded_fields));
            }
        }
        let remarks = self.remarks.iter().flat_map(|remark| [remark, ""]);
        all.extend(remarks.map(|it| line(Mark::Aside, it)));
        all
    }

    /// `@@` makes it a heading in a patch.
    fn heading(&self, releases: &[usize], verb: &str) -> String {
        let names = releases.iter().take(MOST_NAMED).map(|&at| &*self.releases[at].release.id);
        let names = Vec::from_iter(names).join(", ");
        match releases.len() {
            1 => format!("@@ {verb}: {names} @@"),
            count @ ..=MOST_NAMED => format!("@@ {verb}, {count} releases: {names} @@"),
            count => {
                format!("@@ {verb}, {count} releases: {names} and {} more @@", count - MOST_NAMED)
            }
        }
    }

    /// Such as "2 releases changed, 1 added since 1a2b3c4d; 1 error". It has no text of a user's.
    fn summary(&self) -> String {
        let mut parts = Vec::new();
        for (status, verb) in STATUSES {
            match self.releases.iter().filter(|it| it.status == status).count() {
                0 => {}
                count if parts.is_empty() => parts.push(counted(count, "release") + " " + verb),
                count => parts.push(format!("{count} {verb}")),
            }
        }
        let changes = match (&self.base, parts.is_empty()) {
            (None, _) => "nothing compared".to_owned(),
            (Some(_), true) => "no changes".to_owned(),
            (Some(_), false) => parts.join(", "),
        };
        text::with_findings(changes, &self.report)
    }
}
