//! Which findings are reported, and at what level. It is applied once, after all rules.

use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::report::Report;

#[derive(Clone, Debug, Default)]
pub(crate) struct Policy {
    pub allowed: Vec<Code>,
    pub deny_warnings: bool,
}

impl Policy {
    pub fn apply(&self, report: Report) -> Report {
        let kept = report.diagnostics.into_iter().filter_map(|it| self.reported(it));
        Report { diagnostics: kept.collect(), ..report }.finished()
    }

    /// Allowing one code must not hide a finding of another that it stood for.
    fn reported(&self, mut diagnostic: Diagnostic) -> Option<Diagnostic> {
        let consequences = std::mem::take(&mut diagnostic.consequences);
        let mut candidates = [diagnostic].into_iter().chain(consequences);
        let mut reported =
            candidates.find(|it| it.is_failure || !self.allowed.contains(&it.code))?;
        if self.deny_warnings && reported.severity == Severity::Warning {
            reported.severity = Severity::Error;
        }
        Some(reported)
    }
}
