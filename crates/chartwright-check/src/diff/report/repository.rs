//! The diff of many releases, and its forms.

use std::collections::HashMap;

use chartwright_kube::phrases::counted;
use chartwright_yaml::terminal::{escape_json, escape_line};
use serde::{Serialize, Serializer};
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
    pub(crate) manifests: Vec<ManifestsDiff>,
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

/// The plain manifests of a Kustomization or an Application, some of which change.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ManifestsDiff {
    /// The object that applies them, and its cluster.
    pub id: String,
    #[serde(rename = "changes", serialize_with = "changes_of")]
    pub(crate) diff: Diff,
}

impl ManifestsDiff {
    /// The objects that change.
    pub fn changes(&self) -> &[Change] {
        &self.diff.changes
    }
}

fn changes_of<S: Serializer>(diff: &Diff, serializer: S) -> Result<S::Ok, S::Error> {
    diff.changes.serialize(serializer)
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
        let (releases, manifests, remarks) = Default::default();
        RepositoryDiff { report, releases, manifests, base: None, remarks }
    }

    /// The findings of all releases. One that several have comes once.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The releases whose chart or values differ.
    pub fn releases(&self) -> &[ReleaseDiff] {
        &self.releases
    }

    /// The changes to what a controller applies beside the releases.
    pub fn manifests(&self) -> &[ManifestsDiff] {
        &self.manifests
    }

    /// Whether any object changes.
    pub fn has_changes(&self) -> bool {
        !self.manifests.is_empty() || self.releases.iter().any(|it| !it.changes().is_empty())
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
            #[serde(skip_serializing_if = "<[_]>::is_empty")]
            manifests: &'a [ManifestsDiff],
        }
        let form = Form {
            report: &self.report,
            base: &self.base,
            releases: &self.releases,
            changes: self.each_once(ReleaseDiff::changes),
            defaults: self.each_once(ReleaseDiff::changed_defaults),
            manifests: &self.manifests,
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
        let mut add = |verb: &str, noun: &str, named: Vec<(&str, &Diff)>| {
            for section in fold(&Vec::from_iter(named.iter().map(|it| it.1))) {
                let names = Vec::from_iter(section.releases.iter().map(|&at| named[at].0));
                all.push(line(Mark::Plain, &heading(verb, noun, &names)));
                all.extend(rows_of_many(&section.diff, section.with_folded_fields));
            }
        };
        for (status, verb) in STATUSES {
            let releases = self.releases.iter().filter(|it| it.status == status);
            add(verb, "release", releases.map(|it| (&*it.release.id, &it.diff)).collect());
        }
        let sets = self.manifests.iter().map(|it| (&*it.id, &it.diff));
        add("changed manifests", "set", sets.collect());
        let remarks = self.remarks.iter().flat_map(|remark| [remark, ""]);
        all.extend(remarks.map(|it| line(Mark::Aside, it)));
        all
    }

    /// Such as "2 releases changed, 1 added; 1 error". It has no text of a user's.
    fn summary(&self) -> String {
        let mut parts = Vec::new();
        for (status, verb) in STATUSES {
            match self.releases.iter().filter(|it| it.status == status).count() {
                0 => {}
                count if parts.is_empty() => parts.push(counted(count, "release") + " " + verb),
                count => parts.push(format!("{count} {verb}")),
            }
        }
        if !self.manifests.is_empty() {
            parts.push(counted(self.manifests.len(), "set") + " of manifests changed");
        }
        let changes = match (&self.base, parts.is_empty()) {
            (None, _) => "nothing compared".to_owned(),
            (Some(_), true) => "no changes".to_owned(),
            (Some(_), false) => parts.join(", "),
        };
        text::with_findings(changes, &self.report)
    }
}

/// `@@` makes it a heading in a patch.
fn heading(verb: &str, noun: &str, names: &[&str]) -> String {
    let (named, count) =
        (names[..names.len().min(MOST_NAMED)].join(", "), counted(names.len(), noun));
    match names.len() {
        1 => format!("@@ {verb}: {named} @@"),
        ..=MOST_NAMED => format!("@@ {verb}, {count}: {named} @@"),
        all => format!("@@ {verb}, {count}: {named} and {} more @@", all - MOST_NAMED),
    }
}
