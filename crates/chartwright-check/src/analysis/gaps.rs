//! Which findings may follow only from what cannot be known without the cluster.

use chartwright_project::{Gap, Unknown};

use super::{Analysis, Options, Provenance};
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

/// Ends the name of a flag that sets a value in the place of an unknown one.
pub(crate) const STAND_IN: &str = " (stand-in)";

/// These are about a key or a kind, whatever the value is.
const OF_ANY_VALUE: [Code; 11] = [
    Code::UnknownField,
    Code::DuplicateKey,
    Code::UnservedApi,
    Code::MissingCrd,
    Code::NotAnObject,
    Code::InvalidYaml,
    Code::UnreadValue,
    Code::UndeclaredValue,
    Code::SwallowedValue,
    Code::BooleanKey,
    Code::UncheckedInput,
];

/// These judge a map or a list by the values in it.
const OF_INNER_VALUES: [Code; 5] = [
    Code::RuleFailed,
    Code::PolicyDenied,
    Code::AdmissionWarning,
    Code::InvalidValue,
    Code::InvalidBase64,
];

impl Options {
    /// Whether any value may be set that the release does not set itself.
    pub fn lacks_values(&self) -> bool {
        self.gaps.iter().any(|it| it.unknown == Unknown::Values)
    }

    /// Whether a text has one that stands for something unknown.
    pub fn has_placeholder(&self, text: &str) -> bool {
        self.gaps
            .iter()
            .any(|it| matches!(&it.unknown, Unknown::Placeholder(it) if text.contains(it)))
    }
}

impl Analysis {
    pub fn gaps(&self) -> &[Gap] {
        &self.options.gaps
    }

    pub fn lacks_values(&self) -> bool {
        self.options.lacks_values()
    }

    /// Whether the fault may be gone in the cluster, which has the missing pieces.
    pub fn may_follow_from_gap(&self, finding: &Finding) -> bool {
        if self.gaps().is_empty() || OF_ANY_VALUE.contains(&finding.code) {
            return false;
        }
        let text = finding
            .span
            .and_then(|span| self.texts().get(span.input)?.as_str().get(span.start..span.end));
        let is_judged = |it: &&str| !it.contains('\n') || OF_INNER_VALUES.contains(&finding.code);
        self.options.has_placeholder(&finding.message)
            || text.filter(is_judged).is_some_and(|it| self.options.has_placeholder(it))
            || self.lacks_values() && self.other_values_may_cure(finding)
    }

    /// A value can fill a field, or replace a default. The release's own values win over it.
    fn other_values_may_cure(&self, finding: &Finding) -> bool {
        let (Some(rendering), Some(span)) = (self.rendering(), finding.span) else { return false };
        let printed_nothing = || {
            let Some(traced) = rendering.traced(span) else { return false };
            let range = traced.range(span);
            traced
                .stretches(range.start.saturating_sub(1)..range.end + 1)
                .any(|it| it.range().is_empty())
        };
        rendering.is_rendered(span)
            && (finding.code == Code::MissingField
                || rendering.provenance(span).is_none_or(|it| it == Provenance::Default)
                || printed_nothing())
    }

    /// The same for findings that have their places. A chart's refusal that may follow from a gap
    /// stays as a note, since it says why a template was not checked.
    pub fn excuse_gaps(&self, diagnostics: &mut Vec<Diagnostic>) {
        if self.gaps().is_empty() {
            return;
        }
        let is_at_stand_in = |it: &Diagnostic| {
            it.location.as_ref().is_some_and(|it| it.is_flag && it.file.ends_with(STAND_IN))
        };
        diagnostics.retain(|it| {
            let is_of_placeholder =
                !OF_ANY_VALUE.contains(&it.code) && self.options.has_placeholder(&it.message);
            it.is_failure || !is_at_stand_in(it) && !is_of_placeholder
        });
        let Some(sources) = self.settings().map(|it| it.sources()) else { return };
        let is_users = |file: &str| {
            chartwright::internal::values_sources(&sources).any(|(_, it)| it.path() == file)
        };
        for failure in diagnostics.iter_mut().filter(|it| it.is_failure) {
            let is_own = failure.location.as_ref().is_some_and(|it| is_users(&it.file));
            if is_at_stand_in(failure) || failure.is_refusal && !is_own && self.lacks_values() {
                failure.severity = Severity::Note;
                failure.notes.push("the values that are not known here may satisfy it".to_owned());
            }
        }
    }
}
