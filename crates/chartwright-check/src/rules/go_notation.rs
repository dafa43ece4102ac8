//! Go prints a map as `map[a:b]`, and a list as `[a b]`.

use std::cell::OnceCell;
use std::collections::HashSet;

use chartwright::Tree;
use chartwright::internal::ValuesInternals;
use chartwright::trace::HopKind;
use chartwright_kube::runtime::Decoded;
use chartwright_kube::{Field, Object};
use memchr::memmem;

use super::Findings;
use super::values::descendants;
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::finding::{Finding, Span};

/// A text with more of them than this is a program or a data set, and means them.
const MOST_SUSPECTS: usize = 16;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(rendering) = analysis.rendering() else { return };
    let search = Search { rendering, lists: OnceCell::new() };
    for object in analysis.rendered_objects().filter(|it| may_have_notation(it)) {
        for finding in object.root.descendants().filter_map(|field| search.finding(field)) {
            findings.add_cause(finding.about(object));
        }
    }
}

fn may_have_notation(object: &Object<'_>) -> bool {
    let has_base64 = object.kind == "Secret" || object.root.get("binaryData").is_present();
    object.kind != "CustomResourceDefinition" && (has_base64 || object.root.source().contains('['))
}

struct Search<'r> {
    rendering: &'r Rendering,
    /// The lists among the values, as Go prints them.
    lists: OnceCell<HashSet<String>>,
}

impl Search<'_> {
    fn finding(&self, field: Field<'_>) -> Option<Finding> {
        let (span, fault) = match field.is_list() {
            true => (
                self.run_together(field)?,
                "is a list as Go prints it, which YAML reads as one item",
            ),
            false => {
                let decoded = Decoded::of(field).filter(|it| it.text().contains('['))?;
                let map = self.map_in(&decoded).map(|it| (it, "has a map in it as Go prints it"));
                map.or_else(|| Some((self.list_in(&decoded)?, "has a list in it as Go prints it")))?
            }
        };
        let finding = Finding::new(Code::GoNotation, field, format!("{} {fault}", field.name()))
            .help("print it with `toJson`, or a list's items with `join \",\"`");
        Some(Finding { span: Some(span), body: None, ..finding })
    }

    /// Go's list is a YAML list too, of one item with spaces in it.
    fn run_together(&self, list: Field<'_>) -> Option<Span> {
        let text = Some(list.source()).filter(|text| text.starts_with('['))?;
        let is_suspect = text.starts_with("[map[")
            || list.len() == 1 && text.contains(' ') && !text.contains(['"', '\'', '{']);
        Some(list.span()).filter(|&span| is_suspect && self.is_printed(span))
    }

    fn map_in(&self, decoded: &Decoded<'_>) -> Option<Span> {
        let text = decoded.text();
        // The map may be the first item of a list.
        let starts = memmem::find_iter(text.as_bytes(), "map[")
            .map(|at| text[..at].trim_end_matches('[').len());
        let mut spans = starts.take(MOST_SUSPECTS).map(|at| decoded.span_from(at));
        spans.find(|&span| self.is_printed(span))
    }

    fn list_in(&self, decoded: &Decoded<'_>) -> Option<Span> {
        let text = decoded.text();
        let suspects = brackets(text).filter_map(|(at, list)| {
            // In a file of YAML or JSON, one item in brackets is right as it is.
            let has_several = list.contains(' ');
            let may_matter =
                has_several || !text.contains('\n') && !is_number(&list[1..list.len() - 1]);
            let is_value = may_matter && self.lists().contains(list);
            let stands_alone = at == 0 || text[..at].ends_with('=') || text[..at].ends_with(": ");
            let is_words =
                has_several && !list.starts_with("[ ") && !list.contains([',', '"', '\'']);
            (is_value || stands_alone && is_words).then_some((at, list, is_value))
        });
        suspects.take(MOST_SUSPECTS).find_map(|(at, list, is_value)| {
            let (span, last) = (decoded.span_from(at), decoded.span_at(at + list.len() - 1));
            let whole = Span { end: last.end, ..span };
            let is_converted = is_value && !decoded.is_base64() && self.is_converted(whole);
            (is_converted || self.is_printed(span)).then_some(span)
        })
    }

    /// Whether an action printed a collection at the start of the span.
    fn is_printed(&self, span: Span) -> bool {
        self.rendering.traced(span).is_some_and(|traced| {
            let first = traced.stretches(traced.range(span)).find(|it| !it.range().is_empty());
            first.is_some_and(|first| traced.go_notation(&first).is_some())
        })
    }

    /// Whether a function that turns any value into a string made all of the span at once.
    fn is_converted(&self, span: Span) -> bool {
        let Some(traced) = self.rendering.traced(span) else { return false };
        let range = traced.range(span);
        let converts = |kind| {
            matches!(
                kind,
                HopKind::Call("quote" | "squote" | "printf" | "print" | "cat" | "toString")
            )
        };
        traced.stretches(range.clone()).any(|it| {
            it.range() == range
                && !it.is_verbatim()
                && it
                    .hops()
                    .filter(|hop| converts(hop.kind) || hop.kind.serializes())
                    .last()
                    .is_some_and(|hop| converts(hop.kind))
        })
    }

    fn lists(&self) -> &HashSet<String> {
        self.lists.get_or_init(|| {
            let users = self.rendering.settings.user_values().as_map();
            let values = self.rendering.default_values().chain([users]).flat_map(descendants);
            values.filter_map(|(_, value)| printed_list(value)).collect()
        })
    }
}

/// Each text in brackets that has no other bracket and no line break in it, with its offset.
fn brackets(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('[').filter_map(|(at, _)| {
        let end = at + 1 + text[at + 1..].find(['[', ']', '\n'])?;
        (end > at + 1 && text[end..].starts_with(']')).then(|| (at, &text[at..=end]))
    })
}

fn is_number(text: &str) -> bool {
    text.parse::<f64>().is_ok()
}

/// A list of strings and numbers in Go's notation.
fn printed_list(value: &Tree) -> Option<String> {
    let printed =
        |item: &Tree| item.as_str().map(str::to_owned).or_else(|| Some(item.as_f64()?.to_string()));
    let items = value.as_list()?.iter().map(printed).collect::<Option<Vec<_>>>()?;
    Some(format!("[{}]", items.join(" ")))
}
