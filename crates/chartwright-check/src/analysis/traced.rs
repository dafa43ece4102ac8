//! Questions to the source map about one manifest.

use std::ops::Range;

use chartwright::trace::{Author, HopKind, Site, Stretch, Trace};
use chartwright::{Origin, RenderedFile};

use crate::finding::Span;

/// One manifest with its source map. Offsets count from the start of its file.
#[derive(Clone)]
pub(crate) struct Traced<'e> {
    pub trace: &'e Trace,
    pub file: &'e RenderedFile,
    pub document: Range<usize>,
}

impl<'e> Traced<'e> {
    /// A span's bytes in the file.
    pub fn range(&self, span: Span) -> Range<usize> {
        self.document.start + span.start..self.document.start + span.end
    }

    pub fn text(&self, range: Range<usize>) -> &'e [u8] {
        self.file.bytes().get(range).unwrap_or_default()
    }

    /// With the empty ones, which stand for actions that printed nothing.
    pub fn stretches(&self, range: Range<usize>) -> impl Iterator<Item = Stretch<'e>> + use<'e> {
        self.trace.stretches(self.file, range)
    }

    /// The stretch that starts with the byte at `offset`, and ends with it.
    pub fn byte(&self, offset: usize) -> Option<Stretch<'e>> {
        self.stretches(offset..offset + 1).find(|it| !it.range().is_empty())
    }

    pub fn author(&self, stretch: &Stretch<'_>) -> Author {
        self.trace.author(stretch.origin())
    }

    /// Where a span starts in the sources.
    pub fn site(&self, span: Span) -> Site {
        let range = self.range(span);
        let first = self.stretches(range.clone()).find(|it| !it.range().is_empty());
        match first.or_else(|| self.byte(range.start)) {
            Some(stretch) => self.site_of(&stretch),
            None => line_from(self.trace.origin(self.file, range.start)),
        }
    }

    /// The bytes that a stretch is a copy of, the action that made it up, or else the rest of a line.
    pub fn site_of(&self, stretch: &Stretch<'_>) -> Site {
        let origin = stretch.origin();
        if stretch.is_verbatim() {
            return Site { end: origin.offset + stretch.range().len() as u32, ..line_from(origin) };
        }
        let sites = stretch.hops().map(|hop| hop.site);
        sites.filter(|site| site.holds(origin)).last().unwrap_or(line_from(origin))
    }

    /// The action that printed a stretch, if that is a map or a list in Go's notation.
    pub fn go_notation(&self, stretch: &Stretch<'_>) -> Option<Site> {
        let action = stretch.hops().filter(|hop| hop.kind.is_action()).last()?;
        let text = self.text(stretch.range());
        let text = text.strip_prefix(b"\"").unwrap_or(text);
        // `quote`, `printf` and `toString` write it too.
        let is_converted =
            !stretch.is_verbatim() && !stretch.is_serialized() && text.starts_with(b"map[");
        let is_printed = action.kind == HopKind::PrintedCollection && text != b"[]";
        (is_converted || is_printed).then_some(action.site)
    }

    /// The action that put the byte at `offset` on its line, if the line was begun without it.
    pub fn printer(&self, offset: usize) -> Option<Site> {
        let before = offset.checked_sub(1).and_then(|before| self.byte(before));
        let mut shared = before.iter().flat_map(actions).fuse();
        actions(&self.byte(offset)?).find(|site| shared.next() != Some(*site))
    }
}

/// From an origin to the end of its line.
pub(crate) fn line_from(origin: Origin) -> Site {
    Site { source: origin.source, start: origin.offset, end: u32::MAX }
}

/// The actions that a stretch went through, the outermost first.
pub(crate) fn actions<'e>(stretch: &Stretch<'e>) -> impl Iterator<Item = Site> + use<'e> {
    stretch.hops().filter(|hop| hop.kind.is_action()).map(|hop| hop.site)
}
