//! Where rules put what they find.

use std::collections::{BTreeMap, HashSet};

use super::sites::has_failed_at;
use crate::analysis::Analysis;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::finding::{Finding, Span};

#[derive(Default)]
pub(super) struct Findings {
    placed: Vec<Diagnostic>,
    in_output: Vec<Finding>,
    causes: Vec<Finding>,
    /// What a reading of the templates found where the render has failed.
    at_failures: Vec<Diagnostic>,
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

    /// Adds those in fields for which no rule has found a fault, of which they would be a symptom.
    pub fn add_for_sound_fields(&mut self, findings: impl Iterator<Item = Finding>) {
        let place =
            |it: &Finding| (it.span.map(|it| it.input), it.object.clone(), it.field.clone());
        let faults = self.in_output.iter().chain(&self.causes);
        let faulty: HashSet<_> =
            faults.filter(|it| it.code.severity() != Severity::Note).map(place).collect();
        self.in_output.extend(findings.filter(|it| !faulty.contains(&place(it))));
    }

    /// Adds findings that have their source lines already, such as those in values.
    pub fn add_placed(&mut self, diagnostics: impl IntoIterator<Item = Diagnostic>) {
        self.placed.extend(diagnostics);
    }

    /// Adds what a reading of the templates found, unless the render has failed there already.
    pub fn add_written(&mut self, found: Diagnostic, affects_release: bool, analysis: &Analysis) {
        match has_failed_at(&found, analysis) {
            true => self.at_failures.push(found),
            false => self.placed.push(found.in_templates(affects_release)),
        }
    }

    pub fn finish(mut self) -> (Vec<Diagnostic>, Vec<Finding>) {
        self.explain_errors();
        // What is on the line of a failure to render is that failure.
        let (mut placed, mut others): (Vec<_>, Vec<_>) =
            self.placed.into_iter().partition(|it| it.is_failure);
        for failure in &mut placed {
            for other in self.at_failures.iter().chain(&others) {
                if other.is_on_line_of(failure) {
                    failure.borrow_fix(other);
                }
            }
        }
        others.retain(|other| !placed.iter().any(|failure| failure.is_on_line_of(other)));
        placed.append(&mut others);
        (placed, self.in_output)
    }

    fn explain_errors(&mut self) {
        let is_error = |it: &Finding| {
            it.code.severity() == Severity::Error
                && !it.code.is_placement()
                && !it.code.is_admission()
                && !matches!(it.code, Code::Custom(_))
        };
        let errors = self.in_output.iter().enumerate().filter(|(_, it)| is_error(it));
        // An error about a list as a whole is at its key.
        let lists: BTreeMap<_, _> =
            errors.clone().filter_map(|(at, it)| Some((it.body?, at))).collect();
        let errors: BTreeMap<_, _> = errors.filter_map(|(at, it)| Some((it.span?, at))).collect();
        self.causes.sort_by_key(|cause| cause.span);
        for cause in self.causes.drain(..) {
            let span = cause.span.unwrap_or_default();
            let last = errors.range(..Span { start: span.end, end: 0, ..span }).next_back();
            let list = lists.get_key_value(&span).filter(|_| cause.code == Code::GoNotation);
            let last =
                last.filter(|(error, _)| error.input == span.input && error.end > span.start);
            match last.or(list) {
                // Blame has its own advice for these, if it is pointed at the printed text.
                Some((_, &at)) if cause.code == Code::GoNotation => {
                    let error = &mut self.in_output[at];
                    (error.span, error.body, error.at_fault) = (cause.span, None, cause.at_fault);
                }
                // Such text is wrong in any field, so the error is only a symptom.
                Some((_, &at))
                    if matches!(cause.code, Code::FormatError | Code::UnexpandedTemplate) =>
                {
                    let error = &mut self.in_output[at];
                    (error.span, error.body) = (cause.span, None);
                    (error.at_fault, error.help, error.cure) = (cause.at_fault, cause.help, None);
                    error.notes.push(cause.message);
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
