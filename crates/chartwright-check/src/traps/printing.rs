//! Go prints a large number as `1e+06`, a map as `map[a:b]` and a list as `[a b]`.

use std::ops::Range;

use chartwright::trace::{HopKind, Site, Stretch};

use crate::blame::{Evidence, Traced};
use crate::code::Code;
use crate::field::Field;
use crate::finding::{Finding, Span};
use crate::phrases::quoted;

/// A text with more suspects than this is a program or a data set, and means them.
const MOST_SUSPECTS: usize = 16;

pub(super) fn fault(field: Field<'_>, evidence: &Evidence<'_>) -> Option<Finding> {
    match field.str() {
        Some(text) if text.contains(['+', '[']) => {
            exponent(field, evidence).or_else(|| collection(field, evidence))
        }
        None if field.is_list() && field.source().starts_with('[') => collection(field, evidence),
        _ => None,
    }
}

/// The action that printed a stretch, if that is a map or a list in Go's notation.
pub(crate) fn go_notation(traced: &Traced<'_>, stretch: &Stretch<'_>) -> Option<Site> {
    let action = stretch.hops().filter(|hop| hop.kind.is_action()).last()?;
    let text = traced.text(stretch.range());
    let text = text.strip_prefix(b"\"").unwrap_or(text);
    // `quote`, `printf` and `toString` write it too.
    let is_converted =
        !stretch.is_verbatim() && !stretch.is_serialized() && text.starts_with(b"map[");
    let is_printed = action.kind == HopKind::PrintedCollection && text != b"[]";
    (is_converted || is_printed).then_some(action.site)
}

fn collection(field: Field<'_>, evidence: &Evidence<'_>) -> Option<Finding> {
    let text = field.source();
    // Go's list is a YAML list too, of one item with spaces in it.
    let is_run_together =
        field.len() == 1 && text.contains(' ') && !text.contains(['"', '\'', '{']);
    let starts = text.match_indices("map[").map(|(at, _)| at).chain(is_run_together.then_some(0));
    let span = starts.take(MOST_SUSPECTS).map(|at| part(field, at..text.len())).find(|&span| {
        evidence.traced(span).is_some_and(|traced| {
            let first = traced.stretches(traced.range(span)).find(|it| !it.range().is_empty());
            first.is_some_and(|first| go_notation(&traced, &first).is_some())
        })
    })?;
    let message = match field.is_list() {
        true => format!("{} is a list as Go prints it, which YAML reads as one item", field.name()),
        false => format!("{} has a map in it as Go prints it", field.name()),
    };
    let finding = Finding::new(Code::GoNotation, field, message);
    Some(Finding { span: Some(span), body: None, ..finding })
}

/// As a number of its own, `1e+06` does no harm: the server is sent 1000000.
fn exponent(field: Field<'_>, evidence: &Evidence<'_>) -> Option<Finding> {
    let text = field.source();
    let numbers = text.match_indices("e+").filter_map(|(at, _)| number_around(text, at));
    let (span, number) = numbers.take(MOST_SUSPECTS).find_map(|number| {
        let traced = evidence.traced(field.span())?;
        let whole = traced.range(part(field, number.clone()));
        let stretch = traced.stretches(whole.clone()).filter(|it| !it.range().is_empty()).last()?;
        let start = number.start + (stretch.range().start - whole.start);
        let is_computed = !stretch.is_verbatim() && text.get(start..number.end)?.contains('e');
        is_computed.then(|| (part(field, start..number.end), &text[start..number.end]))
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
    Some(Finding { span: Some(span), ..finding })
}

/// The bytes of a number such as `1.5e+07`, whose `e` is at `at`.
fn number_around(text: &str, at: usize) -> Option<Range<usize>> {
    let mantissa =
        text[..at].bytes().rev().take_while(|it| it.is_ascii_digit() || *it == b'.').count();
    let power = text[at + 2..].bytes().take_while(u8::is_ascii_digit).count();
    (mantissa > 0 && power >= 2).then(|| at - mantissa..at + 2 + power)
}

fn part(field: Field<'_>, bytes: Range<usize>) -> Span {
    let whole = field.span();
    Span::new(whole.input, whole.start + bytes.start..whole.start + bytes.end)
}
