//! A release that does not render.

use chartwright::ErrorKind;

use super::{Findings, unread_value};
use crate::analysis::{Analysis, Failure};
use crate::diagnostic::{Diagnostic, Fix};

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(settings) = analysis.settings().filter(|_| !analysis.failures().is_empty()) else {
        return;
    };
    let mut unread = unread_value::find(settings);
    for Failure { error, edits } in analysis.failures() {
        let mut failure = Diagnostic::of_error(error);
        failure.fix = Fix::in_sources(edits, &settings.sources(), true);
        // If the render failed for want of a key that the user misspelt, that is the line to edit.
        if matches!(error.kind(), ErrorKind::Template | ErrorKind::Refused | ErrorKind::Schema)
            && let Some(cause) = unread.iter().position(|it| it.explains(error))
        {
            unread.remove(cause).take_blame(&mut failure);
        }
        findings.add_placed([failure]);
    }
}
