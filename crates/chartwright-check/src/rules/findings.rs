//! Where rules put what they find.

use std::collections::BTreeMap;

use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::finding::{Finding, Span};

#[derive(Default)]
pub(super) struct Findings {
    placed: Vec<Diagnostic>,
    in_output: Vec<Finding>,
    causes: Vec<Finding>,
}

impl Findings {
    /// Adds a finding in an object. It is traced to its source line later.
    pub fn add(&mut self, finding: Finding) {
        self.in_output.push(finding);
    }

    /// As [`add`](Self::add), but if the same text has an error, this only explains that error.
    pub fn add_cause(&mut self, finding: Finding) {
        self.causes.push(finding);
    }

    /// Adds findings that have their source lines already, such as those in values.
    pub fn add_placed(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.placed.extend(diagnostics);
    }

    pub fn finish(mut self) -> (Vec<Diagnostic>, Vec<Finding>) {
        self.explain_errors();
        // What is on the line of a failure to render is that failure.
        let (mut placed, mut others): (Vec<_>, Vec<_>) =
            self.placed.into_iter().partition(|it| it.is_failure);
        others.retain(|other| !placed.iter().any(|failure| failure.is_on_line_of(other)));
        placed.append(&mut others);
        (placed, self.in_output)
    }

    fn explain_errors(&mut self) {
        let is_error =
            |it: &Finding| it.code.severity() == Severity::Error && !it.code.is_placement();
        let errors = self.in_output.iter().enumerate().filter(|(_, it)| is_error(it));
        let errors: BTreeMap<_, _> = errors.filter_map(|(at, it)| Some((it.span?, at))).collect();
        self.causes.sort_by_key(|cause| cause.span);
        for cause in self.causes.drain(..) {
            let span = cause.span.unwrap_or_default();
            let last = errors.range(..Span { start: span.end, end: 0, ..span }).next_back();
            match last.filter(|(error, _)| error.input == span.input && error.end > span.start) {
                // Blame has its own advice for these, if it is pointed at the printed text.
                Some((_, &at)) if cause.code == Code::GoNotation => {
                    let error = &mut self.in_output[at];
                    (error.span, error.body, error.at_fault) = (cause.span, None, cause.at_fault);
                }
                Some((_, &at)) => {
                    self.in_output[at].notes.push(cause.message);
                    self.in_output[at].help = cause.help;
                    self.in_output[at].cure =
                        cause.cure.filter(|_| cause.span == self.in_output[at].span);
                }
                None => self.in_output.push(cause),
            }
        }
    }
}
