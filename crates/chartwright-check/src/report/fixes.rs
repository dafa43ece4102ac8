//! What a report says of the findings that `--fix` can cure.

use std::path::Path;

use super::Report;
use crate::diagnostic::{Diagnostic, Fix};

/// A finding's edits, if they are in a file that exists, which one in an archive does not.
pub(super) fn on_disk(diagnostic: &Diagnostic) -> Option<&Fix> {
    diagnostic.fix.as_ref().filter(|fix| Path::new(fix.file()).is_file())
}

fn flags(fix: &Fix) -> &'static str {
    if fix.is_safe { "`--fix`" } else { "`--fix --unsafe-fixes`" }
}

/// The line under a finding.
pub(super) fn hint(diagnostic: &Diagnostic) -> Option<String> {
    Some(format!("fixable with {}", flags(on_disk(diagnostic)?)))
}

/// The end of a report's summary.
pub(super) fn summary(report: &Report) -> Option<String> {
    let fixes = report.diagnostics.iter().filter_map(on_disk);
    let (safe, guesses): (Vec<_>, Vec<_>) = fixes.partition(|fix| fix.is_safe);
    let count = |fixes: Vec<&Fix>| Some(format!("{} with {}", fixes.len(), flags(fixes.first()?)));
    let counts = Vec::from_iter([safe, guesses].into_iter().filter_map(count));
    (!counts.is_empty()).then(|| format!("fixable: {}", counts.join(", ")))
}
