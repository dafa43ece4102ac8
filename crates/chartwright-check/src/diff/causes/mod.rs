//! Finds the value or the template line behind a change. A side is traced only when asked about.

mod lines;
mod values;

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use chartwright::Origin;
use chartwright::trace::{Author, Site, Stretch};
use chartwright_kube::{Field, Object};
use chartwright_yaml::KeyPath;

use super::change::{Cause, CauseKind};
use super::changed_values::{ChangedValues, NEW, OLD};
use super::sides::Side;
use crate::analysis::{Rendering, Traced};
use crate::finding::Span;

/// Text of the old and of the new side.
pub(super) type Spans = [Vec<Span>; 2];

pub(super) struct Causes<'a> {
    sides: [TracedSide<'a>; 2],
    values: OnceCell<Option<ChangedValues>>,
    /// The changed values that have reached a change.
    reached: RefCell<BTreeSet<KeyPath>>,
}

struct TracedSide<'a> {
    side: &'a Side,
    /// The only text that will be asked about.
    wanted: Vec<Span>,
    narrowed: OnceCell<()>,
    /// The places that read a changed value, or a map that holds one, with the path that they read.
    reads: OnceCell<Vec<(Site, KeyPath)>>,
    /// For each source, the lines of the other side's files of the same name.
    other_lines: RefCell<HashMap<u32, HashSet<Vec<u8>>>>,
}

/// A stretch of one side's output.
struct Piece<'c> {
    side: usize,
    traced: Traced<'c>,
    stretch: Stretch<'c>,
}

/// The text that differs on one side.
#[derive(Clone, Copy)]
pub(super) struct Difference {
    pub span: Span,
    /// The key above it, which both sides have. The blocks around that key explain nothing.
    pub shared: Span,
}

impl<'a> Causes<'a> {
    pub fn new(old: &'a Side, new: &'a Side, [old_spans, new_spans]: Spans) -> Causes<'a> {
        let sides = [(old, old_spans), (new, new_spans)].map(|(side, wanted)| {
            let (narrowed, reads, other_lines) = Default::default();
            TracedSide { side, wanted, narrowed, reads, other_lines }
        });
        Causes { sides, values: OnceCell::new(), reached: RefCell::default() }
    }

    pub fn values(&self) -> Option<&ChangedValues> {
        let compare = || ChangedValues::between(self.sides[OLD].side, self.sides[NEW].side);
        self.values.get_or_init(compare).as_ref().filter(|it| !it.is_empty())
    }

    /// The changed values behind the changes that were asked about so far.
    pub fn reached(&self) -> BTreeSet<KeyPath> {
        self.reached.borrow().clone()
    }

    /// A side's render, of which only the templates with changes are traced.
    pub fn rendering(&self, side: usize) -> Option<&'a Rendering> {
        let TracedSide { side, wanted, narrowed, .. } = &self.sides[side];
        let rendering = side.analysis.rendering()?;
        narrowed.get_or_init(|| rendering.narrow_to(wanted.iter().copied()));
        Some(rendering)
    }

    /// Why an object is on one side only.
    pub fn of_object(&self, side: usize, object: &Object<'_>) -> Option<Cause> {
        let pieces = |path| self.pieces(side, object.root.at(path).span());
        let (kind, name) = (pieces("kind"), pieces("metadata.name"));
        (self.subchart_switch(side, object))
            .or_else(|| self.condition(&kind, &[]))
            .or_else(|| self.printed_value(&name))
            .or_else(|| self.condition(&name, &kind))
            .or_else(|| self.edited_line(&kind))
            .or_else(|| self.edited_line(&name))
            .or_else(|| self.printing_line(&kind))
    }

    /// Why a field differs. A side that lacks it has `None`, or a field that is not written.
    pub fn of_fields(&self, old: Option<Field<'_>>, new: Option<Field<'_>>) -> Option<Cause> {
        let fields = [old, new].map(|it| it.filter(|field| field.is_written()));
        let is_one_sided = fields.iter().any(Option::is_none);
        let difference = |field: Field<'_>| {
            let (key, value) = (field.key_span(), field.span());
            // A block that prints a field on one side only has its key in it.
            let start = if is_one_sided { key.start.min(value.start) } else { value.start };
            let above = field.parent().filter(|it| it.parent().is_some());
            let shared = above.unwrap_or(field.root().get("kind")).key_span();
            Difference { span: Span { start, ..value }, shared }
        };
        self.of_text(fields.map(|field| field.map(difference)))
    }

    /// Why text differs, or is on one side only. What is certain to have changed it comes first:
    /// a value or a line that is printed. A condition may have changed and still hold.
    pub fn of_text(&self, sides: [Option<Difference>; 2]) -> Option<Cause> {
        if let Some(cause) = self.written_line(sides) {
            return Some(cause);
        }
        let pieces = [OLD, NEW].map(|_| OnceCell::new());
        let pieces = |side: usize| -> &[Piece<'_>] {
            pieces[side].get_or_init(|| sides[side].map_or(vec![], |it| self.pieces(side, it.span)))
        };
        let condition = |side: usize, most: usize| {
            let (own, shared) = (pieces(side), self.pieces(side, sides[side]?.shared));
            self.condition(&own[..own.len().min(most)], &shared)
        };
        let switch = match sides {
            [None, _] => condition(NEW, 1),
            [_, None] => condition(OLD, 1),
            _ => None,
        };
        let indirect = |side| self.read_value(pieces(side)).or_else(|| condition(side, usize::MAX));
        (switch.or(self.printed_value(pieces(NEW))))
            .or_else(|| self.values().and_then(|_| self.printed_value(pieces(OLD))))
            .or_else(|| self.edited_line(pieces(NEW)))
            .or_else(|| indirect(NEW).or_else(|| indirect(OLD)))
            .or_else(|| self.edited_line(pieces(OLD)))
            // The key above may be printed by another branch on each side.
            .or_else(|| [NEW, OLD].into_iter().find_map(|side| self.condition(pieces(side), &[])))
            .or_else(|| self.given_value(pieces(NEW)))
            .or_else(|| self.printing_line(pieces(NEW)))
            .or_else(|| self.printing_line(pieces(OLD)))
    }

    /// The line of a manifest or a patch that has the text, if no template has printed it.
    fn written_line(&self, sides: [Option<Difference>; 2]) -> Option<Cause> {
        let (side, text) = [NEW, OLD].into_iter().find_map(|side| Some((side, sides[side]?)))?;
        let texts = self.sides[side].side.analysis.texts();
        let location = texts.locate_in_file(&texts.rewritten(text.span)?.as_written(text.span)?);
        Some(Cause {
            kind: CauseKind::Template,
            key: None,
            location: Some(location.without_excerpt()),
        })
    }

    /// The template line that prints a field of the new side.
    pub fn of_printing(&self, field: Field<'_>) -> Option<Cause> {
        let mut pieces = self.pieces(NEW, field.span());
        // The text around a value may be on another line.
        pieces.sort_by_key(|it| it.supplied().is_none());
        self.printing_line(&pieces)
    }

    fn pieces(&self, side: usize, span: Span) -> Vec<Piece<'a>> {
        let span = self.rendering(side).and_then(|it| it.texts.as_rendered(span)).unwrap_or(span);
        let Some(traced) = self.rendering(side).and_then(|it| it.traced(span)) else {
            return Vec::new();
        };
        let stretches = traced
            .stretches(traced.range(span))
            .filter(|it| it.range().is_empty() || !traced.text(it.range()).trim_ascii().is_empty());
        stretches.map(|stretch| Piece { side, traced: traced.clone(), stretch }).collect()
    }
}

impl Piece<'_> {
    /// Where it was written, unless that is in a template.
    fn supplied(&self) -> Option<Origin> {
        (self.traced.author(&self.stretch) != Author::Template).then(|| self.stretch.origin())
    }
}
