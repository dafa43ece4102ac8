//! The result of a check.

mod counts;
mod fixes;
pub(crate) mod github;
pub(crate) mod markdown;
mod places;
mod reach;
mod releases;
mod sarif;
mod text;

use std::collections::HashMap;

use chartwright::internal::Overlay;
use chartwright_kube::placement::Placement;
use chartwright_project::{Place, Problem};
use chartwright_yaml::line_ends::MISCOUNTED;
use chartwright_yaml::secrets::mask_text;
use chartwright_yaml::terminal::escape_json;
use serde::Serialize;

pub use self::counts::ObjectCounts;
pub use self::reach::{MissedBranch, Reach};
pub use self::releases::CheckedRelease;
use crate::code::{Code, Severity};
use crate::diagnostic::{Diagnostic, set_fingerprints};
use crate::finding::Finding;

/// What a check found. It serialises as `render check --output json` prints it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Report {
    pub(crate) diagnostics: Vec<Diagnostic>,
    pub(crate) objects: ObjectCounts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) placement: Option<Placement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) coverage: Option<Reach>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) releases: Option<Vec<CheckedRelease>>,
    /// How many findings the baseline has left out, if there is one.
    #[serde(rename = "inBaseline", skip_serializing_if = "Option::is_none")]
    pub(crate) in_baseline: Option<usize>,
    /// The files that stand for what was checked, where a finding has no file of its own.
    #[serde(skip)]
    pub(crate) files: Vec<String>,
    /// The same for the findings of each release, by its id.
    #[serde(skip)]
    pub(crate) release_places: HashMap<String, Place>,
    /// What the comments in those files allow. The policy takes them.
    #[serde(skip)]
    pub(crate) allowances: Vec<Allowance>,
}

/// A code that a comment allows on one line.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Allowance {
    pub file: String,
    pub line: usize,
    /// The name of the code.
    pub code: String,
}

impl Report {
    /// A report of one error: that something could not be read, so that nothing was checked.
    pub fn bad_input(message: impl Into<String>) -> Report {
        let message = mask_text(&message.into());
        Report::of(vec![Diagnostic::unplaced(&Finding::general(Code::BadInput, message))])
    }

    /// Names a file on which SARIF places the findings that have no file of their own, since code
    /// scanning refuses a result without one. The report of a release has its `Chart.yaml` already.
    #[must_use]
    pub fn about_file(mut self, path: impl Into<String>) -> Report {
        self.files.push(path.into());
        self
    }

    pub(crate) fn of(diagnostics: Vec<Diagnostic>) -> Report {
        Report { diagnostics, ..Report::default() }.finished()
    }

    /// Puts the findings in their order, and gives each its fingerprint.
    pub(crate) fn finished(mut self) -> Report {
        self.diagnostics.sort_by_key(|diagnostic| diagnostic.severity);
        set_fingerprints(&mut self.diagnostics);
        for diagnostic in &mut self.diagnostics {
            let is_miscounted = diagnostic.location.as_ref().is_some_and(|it| it.is_miscounted);
            if is_miscounted && !diagnostic.notes.iter().any(|note| note == MISCOUNTED) {
                diagnostic.notes.push(MISCOUNTED.to_owned());
            }
        }
        self
    }

    /// The findings: errors, then warnings, then notes, each in the order of the objects.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// How many objects were checked, and how many were not.
    pub fn objects(&self) -> &ObjectCounts {
        &self.objects
    }

    /// Which pods stay pending and what each claim binds, if the check had a cluster.
    pub fn placement(&self) -> Option<&Placement> {
        self.placement.as_ref()
    }

    /// How many branches were reached, if the check was an exploration.
    pub fn coverage(&self) -> Option<&Reach> {
        self.coverage.as_ref()
    }

    /// The releases that were checked, if the check was of a repository.
    pub fn releases(&self) -> Option<&[CheckedRelease]> {
        self.releases.as_deref()
    }

    /// How many findings are left out because the repository's baseline has them.
    pub fn in_baseline(&self) -> usize {
        self.in_baseline.unwrap_or(0)
    }

    /// Whether anything found is an error.
    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    /// The number of findings of one severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count()
    }

    /// Such as "1 error, 2 warnings".
    pub(crate) fn summary(&self) -> String {
        text::summary(self)
    }

    /// The findings as a compiler would print them, and a line that sums them up.
    ///
    /// With `styled`, the text has ANSI colours.
    pub fn to_text(&self, styled: bool) -> String {
        text::report(self, styled)
    }

    /// The report as one JSON object.
    pub fn to_json(&self) -> String {
        // Nothing in a report can fail to serialise.
        escape_json(&serde_json::to_string_pretty(self).unwrap_or_default())
    }

    /// The findings as workflow commands of GitHub Actions, and a line that sums them up.
    pub fn to_github(&self) -> String {
        github::annotations(self) + &self.summary() + "\n"
    }

    /// The report for a comment on a pull request. All text of charts and users is in code blocks,
    /// and a long report is cut to fit in a comment.
    pub fn to_markdown(&self) -> String {
        markdown::report(self)
    }

    /// The findings in SARIF 2.1.0, which code scanning services read.
    ///
    /// Each is placed in a file that exists: one inside an archive on the archive, for instance.
    pub fn to_sarif(&self) -> String {
        escape_json(&format!("{:#}", sarif::log(self)))
    }
}

/// A report of one error: that a chart or its values do not load, or do not render.
impl From<&chartwright::Error> for Report {
    fn from(error: &chartwright::Error) -> Report {
        Report::of(vec![Diagnostic::of_error(error)])
    }
}

impl Report {
    /// A report of one error: that the settings, or what they name, cannot be read.
    pub fn of_problem(problem: &Problem) -> Report {
        Report::of(vec![Diagnostic::of_problem(problem, &Overlay::default())])
    }
}
