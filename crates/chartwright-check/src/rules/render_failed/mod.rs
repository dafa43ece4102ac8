//! A release that does not render.

mod edits;

use chartwright::ErrorKind;

use super::{Findings, unread_value};
use crate::analysis::{Analysis, Failure};
use crate::diagnostic::{Diagnostic, Fix};

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let refused = analysis.post_render_failure().zip(analysis.post_rendering());
    findings.add_placed(
        refused.map(|(problem, it)| Diagnostic::of_problem(problem, it.files().overlay())),
    );
    let Some(settings) = analysis.settings().filter(|_| !analysis.failures().is_empty()) else {
        return;
    };
    let (mut unread, sources) = (unread_value::find(settings), settings.sources());
    for Failure { error, repairs } in analysis.failures() {
        let mut failure = Diagnostic::of_error(error);
        failure.fix =
            Fix::of_repairs(repairs, &sources).or_else(|| edits::of(error, settings, &sources));
        // If the render failed for want of a key that the user misspelt, that is the line to edit.
        if matches!(error.kind(), ErrorKind::Template | ErrorKind::Refused | ErrorKind::Schema)
            && let Some(cause) = unread.iter().position(|it| it.explains(error))
        {
            unread.remove(cause).take_blame(&mut failure);
        }
        findings.add_placed([failure]);
    }
}
