//! The blame for a key, and for a map or list as a whole.

use chartwright::trace::{Author, HopKind, Stretch};

use super::Case;
use crate::analysis::{actions, line_from};
use crate::blame::Blame;
use crate::blame::edits::moves;
use crate::code::Code;
use crate::edits::in_source;
use crate::finding::Span;

impl Case<'_> {
    /// A serialiser lays keys out in its own way, so the spaces are counted where the key is written.
    pub(super) fn misplaced(&self, columns: isize) -> Option<Blame> {
        let key = self.traced.byte(self.range.start).filter(Stretch::is_serialized)?;
        let right_place = self.finding.right_place.as_deref()?;
        let column_of = |stretch: &Stretch<'_>| {
            let place = self.traced.trace.sources().locate(stretch.origin())?;
            (stretch.origin().source == key.origin().source).then_some(place.column as isize)
        };
        let sibling = self.key_above(columns).and_then(|offset| self.traced.byte(offset));
        let written = sibling.and_then(|it| Some(column_of(&it)? - column_of(&key)?));
        let (site, written) = (self.traced.site(self.span), written.filter(|&it| it != 0));
        let help = match written {
            Some(columns) => {
                format!("{right_place}: {}", chartwright_kube::decode::spaces(columns))
            }
            None => right_place.to_owned(),
        };
        let text = self.traced.trace.sources().get(site.source)?.text();
        let moves = written.map(|columns| moves(self.finding, text, site.start as usize, columns));
        let repairs = moves.into_iter().flatten().map(|changes| in_source(site.source, changes));
        Some(Blame { repairs: Some(repairs.collect()), ..Blame::at(site).help(help) })
    }

    /// The nearest key before the span that stands so many columns to its right.
    fn key_above(&self, columns: isize) -> Option<usize> {
        let before = self.traced.text(self.traced.document.start..self.range.start);
        let mut lines = before.rsplit(|&byte| byte == b'\n');
        let own_column = lines.next()?.len();
        let (wanted, mut start) =
            (own_column.checked_add_signed(columns)?, before.len() - own_column);
        lines.find_map(|line| {
            start -= line.len() + 1;
            let column = line.iter().position(|byte| !matches!(byte, b' ' | b'-'))?;
            (column == wanted).then_some(self.traced.document.start + start + column)
        })
    }

    /// A definition that serves many is less likely wrong than a line that repeats one of its keys.
    pub(super) fn repeated_key(&self) -> Option<Blame> {
        let first_span = self.finding.related.first()?.span;
        let first = self.traced.byte(self.traced.range(first_span).start)?;
        let again = self.traced.byte(self.range.start)?;
        let first_actions: Vec<_> = actions(&first).collect();
        if first.origin() == again.origin() {
            let second_call = actions(&again).find(|site| !first_actions.contains(site))?;
            return Some(Blame::at(second_call));
        }
        let is_nearer = first_actions.len() < actions(&again).count()
            && self.traced.author(&again) == Author::Template;
        is_nearer.then(|| {
            let blame = Blame::at(self.traced.site(first_span));
            blame.remark(self.traced.site(self.span), "it is written again here")
        })
    }

    /// A label that the selector adds to what the pods get from a definition.
    pub(super) fn lone_selector(&self) -> Option<Blame> {
        let is_included = |span: Span| {
            let first = self.traced.byte(self.traced.range(span).start)?;
            Some(actions(&first).next().is_some())
        };
        let selector =
            self.finding.related.first().filter(|_| self.finding.code == Code::SelectorMismatch)?;
        (is_included(self.finding.body?)? && !is_included(selector.span)?).then(|| {
            let blame = Blame::at(self.traced.site(selector.span));
            blame.remark(self.traced.site(self.span), "the pods' labels are written here")
        })
    }

    /// A string is wanted, and the template prints one that reads as a map, or a document with no `|`.
    pub(super) fn meant_as_text(&self) -> Option<Blame> {
        let body =
            self.traced.range(self.finding.body.filter(|_| self.finding.code == Code::WrongType)?);
        let (first, action) = (self.traced.byte(body.start)?, self.traced.printer(body.start));
        let key = self.traced.byte(self.range.start)?;
        let is_under_own_key =
            self.range.start < body.start && self.traced.author(&key) == Author::Template;
        let blame = match (first.is_serialized(), action) {
            (true, _) if is_under_own_key => Blame::at(self.traced.site(self.span)),
            (false, Some(action)) if self.traced.author(&first) != Author::Template => {
                let is_one_line = !self.traced.text(body.clone()).trim_ascii().contains(&b'\n');
                is_one_line.then(|| Blame::at(action).help("print it with `quote`"))?
            }
            _ => return None,
        };
        self.cures(body, b"a").then_some(blame)
    }

    /// A template has the key, and a value may be all that is under it.
    pub(super) fn collection(&self) -> Option<Blame> {
        let body = self.traced.range(self.finding.body?);
        let first = self.traced.byte(body.start)?;
        if first.hops().any(|hop| hop.kind == HopKind::PrintedCollection) {
            return Some(self.as_yaml(self.traced.printer(body.start)?));
        }
        let key = self.traced.byte(self.range.start)?;
        if self.traced.author(&key) != Author::Template || !first.is_serialized() {
            return None;
        }
        // A serialiser's output starts with an empty stretch for the value as a whole.
        let lead = self.traced.stretches(self.range.end..body.start + 1);
        let whole = lead
            .filter(|it| it.is_serialized())
            .find(|it| self.traced.author(it) != Author::Template)?;
        let last = self.traced.byte(body.end.checked_sub(1)?)?;
        let serializer =
            |it: &Stretch<'_>| it.hops().find(|hop| hop.kind.serializes()).map(|hop| hop.site);
        (serializer(&whole) == serializer(&last)).then(|| Blame::at(line_from(whole.origin())))
    }
}
