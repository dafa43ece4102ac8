//! A string as a sorted list of pieces, each with one origin.

use std::ops::Range;

use chartwright_yaml::Origin;

/// Stands for "none" among the numbers of hops and guards.
pub(super) const NO_LINK: u32 = u32::MAX;

/// The bytes of a string from `start` up to the start of the next piece. It may be empty.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub start: u32,
    pub origin: Origin,
    /// Whether the bytes stand in the source as they are, so that each has an origin of its own.
    pub verbatim: bool,
    /// The last action or call that the bytes passed through.
    pub hop: u32,
    /// The innermost block that was running when the bytes were first printed.
    pub guard: u32,
}

impl Piece {
    pub fn new(start: usize, origin: Origin, verbatim: bool) -> Self {
        Self { start: start as u32, origin, verbatim, hop: NO_LINK, guard: NO_LINK }
    }

    /// A piece at `start` whose bytes were computed from this one's.
    pub fn computed(self, start: usize) -> Self {
        Self { start: start as u32, verbatim: false, ..self }
    }

    /// The rest of this piece from `offset` on.
    pub fn advanced(self, offset: usize) -> Self {
        let skipped = (offset as u32).saturating_sub(self.start);
        let origin = Origin::new(
            self.origin.source,
            self.origin.offset.saturating_add(if self.verbatim { skipped } else { 0 }),
        );
        Self { start: self.start + skipped, origin, ..self }
    }
}

/// The positions of the pieces that cover `part`, with the empty ones at its ends.
pub(super) fn covering(pieces: &[Piece], part: &Range<usize>) -> Range<usize> {
    let start_of = |index: usize| pieces.get(index).map(|piece| piece.start as usize);
    let mut first = pieces.partition_point(|piece| (piece.start as usize) < part.start);
    if start_of(first) != Some(part.start) {
        first = first.saturating_sub(1);
    }
    let mut end = pieces.partition_point(|piece| (piece.start as usize) < part.end).max(first + 1);
    while start_of(end) == Some(part.end) && start_of(end + 1) == Some(part.end) {
        end += 1;
    }
    first..end.min(pieces.len())
}

/// The piece that holds the byte at `offset`, from that byte on.
pub(super) fn piece_at(pieces: &[Piece], offset: usize) -> Option<Piece> {
    let after = pieces.partition_point(|piece| piece.start as usize <= offset);
    Some(pieces.get(after.checked_sub(1)?)?.advanced(offset))
}

/// Adds to `target` what `pieces` say about `part`, whose bytes were copied to `destination`.
pub(super) fn copy(
    target: &mut Vec<Piece>,
    destination: usize,
    pieces: &[Piece],
    part: Range<usize>,
) {
    target.extend(pieces[covering(pieces, &part)].iter().map(|piece| {
        let piece = piece.advanced(part.start);
        Piece { start: (piece.start as usize - part.start + destination) as u32, ..piece }
    }));
}
