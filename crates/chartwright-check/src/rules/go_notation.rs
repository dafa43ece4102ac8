//! Go prints a map as `map[a:b]`, and a list as `[a b]`.

use chartwright_kube::Field;

use super::Findings;
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::finding::Finding;

/// A text with more of them than this is a program or a data set, and means them.
const MOST_SUSPECTS: usize = 16;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(rendering) = analysis.rendering() else { return };
    for (object, field) in analysis.rendered_fields() {
        let is_suspect = match field.str() {
            Some(text) => text.contains('['),
            None => field.is_list() && field.source().starts_with('['),
        };
        if is_suspect && let Some(finding) = collection(field, rendering) {
            findings.add_cause(finding.about(object));
        }
    }
}

fn collection(field: Field<'_>, rendering: &Rendering) -> Option<Finding> {
    let text = field.source();
    // Go's list is a YAML list too, of one item with spaces in it.
    let is_run_together =
        field.len() == 1 && text.contains(' ') && !text.contains(['"', '\'', '{']);
    let starts = text.match_indices("map[").map(|(at, _)| at).chain(is_run_together.then_some(0));
    let span = starts.take(MOST_SUSPECTS).map(|at| field.part(at..text.len())).find(|&span| {
        rendering.traced(span).is_some_and(|traced| {
            let first = traced.stretches(traced.range(span)).find(|it| !it.range().is_empty());
            first.is_some_and(|first| traced.go_notation(&first).is_some())
        })
    })?;
    let message = match field.is_list() {
        true => format!("{} is a list as Go prints it, which YAML reads as one item", field.name()),
        false => format!("{} has a map in it as Go prints it", field.name()),
    };
    let finding = Finding::new(Code::GoNotation, field, message);
    Some(Finding { span: Some(span), body: None, ..finding })
}
