//! Go prints a number of a million or more as `1e+06`.

use std::ops::Range;

use chartwright_kube::phrases::quoted;
use chartwright_kube::{Cure, Field};

use super::Findings;
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::finding::Finding;

/// A text with more of them than this is a program or a data set, and means them.
const MOST_SUSPECTS: usize = 16;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(rendering) = analysis.rendering() else { return };
    for object in analysis.rendered_objects().filter(|it| it.root.source().contains("e+")) {
        for field in object.root.descendants().filter(|field| field.text().contains('+')) {
            if let Some(finding) = exponent(field, rendering) {
                findings.add_cause(finding.about(object));
            }
        }
    }
}

/// As a number of its own, `1e+06` does no harm: the server is sent 1000000.
fn exponent(field: Field<'_>, rendering: &Rendering) -> Option<Finding> {
    let text = field.source();
    let numbers = text.match_indices("e+").filter_map(|(at, _)| number_around(text, at));
    let (span, number) = numbers.take(MOST_SUSPECTS).find_map(|number| {
        let traced = rendering.traced(field.span())?;
        let whole = traced.range(field.part(number.clone()));
        let stretch = traced.stretches(whole.clone()).filter(|it| !it.range().is_empty()).last()?;
        let start = number.start + (stretch.range().start - whole.start);
        let is_computed = !stretch.is_verbatim() && text.get(start..number.end)?.contains('e');
        is_computed.then(|| (field.part(start..number.end), &text[start..number.end]))
    })?;
    let shown = if field.is_confidential() {
        "with an exponent".into()
    } else {
        format!("as {}", quoted(number))
    };
    let message = format!("a number is printed {shown} in {}", field.name());
    let finding = Finding::new(Code::ExponentNumber, field, message).help(
        "put the value in quotes, or print it with `int64`: Helm reads every number as a float",
    );
    Some(Finding { span: Some(span), ..finding.cure(Cure::Quote) })
}

/// The bytes of a number such as `1.5e+07`, whose `e` is at `at`.
fn number_around(text: &str, at: usize) -> Option<Range<usize>> {
    let mantissa =
        text[..at].bytes().rev().take_while(|it| it.is_ascii_digit() || *it == b'.').count();
    let power = text[at + 2..].bytes().take_while(u8::is_ascii_digit).count();
    (mantissa > 0 && power >= 2).then(|| at - mantissa..at + 2 + power)
}
