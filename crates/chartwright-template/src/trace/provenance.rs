//! The pieces of every string that a render has made.

use std::ops::Range;

use chartwright_yaml::Origin;
use foldhash::HashSet;

use super::pieces::{self, NO_LINK, Piece};
use super::{HopKind, Site, SourceTexts, align};
use crate::{Context, Data, Value};

/// The source number of the first string that the render makes. The caller's sources lie below it.
pub(super) const FIRST_MADE: u32 = 3 << 30;

/// Bytes that pass through more hops keep only the last, or a recursion would cost its depth squared.
const LONGEST_CHAIN: u8 = 128;

/// An action or call, linked to the one that the bytes passed through before.
#[derive(Clone, Debug)]
pub(super) struct HopLink {
    pub site: Site,
    pub kind: HopKind,
    pub earlier: u32,
    /// How many came before it, up to [`LONGEST_CHAIN`].
    depth: u8,
}

pub(super) struct Provenance<'a> {
    pub cx: Context<'a>,
    sources: SourceTexts<'a>,
    /// The sources that are templates. The others supply values.
    pub templates: HashSet<u32>,
    made_texts: Vec<&'a [u8]>,
    pub made: Vec<Range<usize>>,
    pub pieces: Vec<Piece>,
    pub hops: Vec<HopLink>,
}

impl<'a> Provenance<'a> {
    pub fn new(cx: Context<'a>, sources: SourceTexts<'a>) -> Self {
        Self {
            cx,
            sources,
            templates: HashSet::default(),
            made_texts: vec![],
            made: vec![],
            pieces: vec![],
            hops: vec![],
        }
    }

    /// Records a new string, and gives its origin.
    pub fn make(&mut self, text: &'a [u8], pieces: &[Piece]) -> Origin {
        self.cx.count_memory(size_of_val(pieces) + size_of::<Range<usize>>() * 2);
        self.made_texts.push(text);
        self.made.push(self.pieces.len()..self.pieces.len() + pieces.len());
        self.pieces.extend_from_slice(pieces);
        Origin::new(FIRST_MADE + self.made.len() as u32 - 1, 0)
    }

    fn made_string(&self, source: u32) -> Option<(&'a [u8], &[Piece])> {
        let index = source.checked_sub(FIRST_MADE)? as usize;
        Some((*self.made_texts.get(index)?, &self.pieces[self.made[index].clone()]))
    }

    /// The piece of a real source that `origin` leads to.
    pub fn resolve(&self, origin: Origin) -> Option<Piece> {
        match self.made_string(origin.source) {
            Some((_, pieces)) => {
                pieces::piece_at(pieces, origin.offset as usize).map(|piece| piece.computed(0))
            }
            None => (!origin.is_none()).then(|| Piece::new(0, origin, false)),
        }
    }

    /// The same bytes in a real source. They differ for a site in a string that was given to `tpl`.
    pub fn real_site(&self, site: Site) -> Site {
        let origin = self.resolve(site.origin()).map_or(site.origin(), |piece| piece.origin);
        Site::new(origin, (site.end - site.start) as usize)
    }

    /// A piece for bytes that come from the action or call at `site` itself.
    pub fn piece_of_site(&self, site: Site) -> Piece {
        Piece::new(0, self.real_site(site).origin(), false)
    }

    /// Whether a piece comes from values, a flag or a chart file rather than from a template.
    pub fn is_supplied(&self, piece: &Piece) -> bool {
        !self.templates.contains(&piece.origin.source)
    }

    /// The one piece that says most about a value: a supplied one if there is any.
    pub fn principal(&self, value: Value<'a>) -> Option<Piece> {
        /// Enough for any scalar, and a bound on the work for a whole document.
        const MOST_PIECES: usize = 16;
        let supplied = match self.made_string(value.origin.source) {
            Some((_, pieces)) if value.origin.offset == 0 => {
                pieces.iter().take(MOST_PIECES).find(|piece| self.is_supplied(piece))
            }
            _ => None,
        };
        supplied.map(|piece| piece.computed(0)).or_else(|| self.resolve(value.origin))
    }

    /// The pieces of a value as it prints. What has no origin belongs to `fallback`.
    pub fn pieces_of(&self, value: Value<'a>, fallback: Piece) -> Vec<Piece> {
        let whole = vec![self.resolve(value.origin).unwrap_or(fallback.computed(0))];
        let (Data::Str(string) | Data::Bytes(string)) = value.data else {
            return whole;
        };
        let made = self.made_string(value.origin.source);
        if let Some((text, pieces)) = made
            && std::ptr::eq(text, string)
            && !pieces.is_empty()
        {
            return pieces.to_vec();
        }
        let text = made.map(|(text, _)| text).or_else(|| (self.sources)(value.origin.source));
        match text.and_then(|text| text.get(value.origin.offset as usize..)) {
            Some(rest) if !string.is_empty() => self.locate(string, value.origin, rest, whole[0]),
            _ => whole,
        }
    }

    /// Looks for a string in `rest`, the text at its origin, so that each line points at its own.
    fn locate(&self, string: &[u8], origin: Origin, rest: &[u8], mut latest: Piece) -> Vec<Piece> {
        let mut found = Vec::new();
        if rest.starts_with(string) {
            self.copy_from_source(&mut found, 0, origin, string.len());
            return found;
        }
        let key = align::key_length(rest);
        let mut covered = 0;
        for (line, position) in align::find_lines(string, &rest[key..]) {
            // One byte between two lines is the line break, which stays with the first.
            if line.start > covered + usize::from(covered > 0) {
                found.push(latest.computed(covered));
            }
            let line_origin = Origin::new(origin.source, origin.offset + (key + position) as u32);
            self.copy_from_source(&mut found, line.start, line_origin, line.len());
            latest = found.last().copied().unwrap_or(latest);
            covered = line.end;
        }
        if covered < string.trim_ascii_end().len() || found.is_empty() {
            found.push(latest.computed(covered));
        }
        found
    }

    /// Adds the pieces for `length` bytes that were copied from `origin` to `destination`.
    pub fn copy_from_source(
        &self,
        target: &mut Vec<Piece>,
        destination: usize,
        origin: Origin,
        length: usize,
    ) {
        let start = origin.offset as usize;
        match self.made_string(origin.source) {
            Some((_, pieces)) => pieces::copy(target, destination, pieces, start..start + length),
            None => target.push(Piece::new(destination, origin, true)),
        }
    }

    /// Notes that `pieces` have passed through the action or call at `site`.
    pub fn pass_through(&mut self, pieces: &mut [Piece], site: Site, kind: HopKind) {
        let site = self.real_site(site);
        let mut hop = NO_LINK;
        for piece in pieces {
            let before = self.hops.get(piece.hop as usize);
            let depth = before.map_or(0, |link| LONGEST_CHAIN.min(link.depth + 1));
            let earlier = if depth < LONGEST_CHAIN { piece.hop } else { NO_LINK };
            let is_shared = |link: &HopLink| (link.earlier, link.depth) == (earlier, depth);
            if !self.hops.get(hop as usize).is_some_and(is_shared) {
                hop = self.hops.len() as u32;
                self.cx.count_memory(size_of::<HopLink>());
                self.hops.push(HopLink { site, kind, earlier, depth });
            }
            piece.hop = hop;
        }
    }
}
