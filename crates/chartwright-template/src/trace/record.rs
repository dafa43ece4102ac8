//! What a [`Recorder`](super::Recorder) leaves behind once the render's arena is gone.

use std::fmt;
use std::iter::successors;
use std::ops::Range;

use chartwright_yaml::Origin;

use super::pieces::{self, Piece};
use super::provenance::{FIRST_MADE, HopLink};
use super::reads::Reads;
use super::{Failure, FileHits, Read, Site};

/// The record of a traced render. Every origin and site in it lies in a real source.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub(super) made: Vec<Range<usize>>,
    pub(super) pieces: Vec<Piece>,
    pub(super) hops: Vec<HopLink>,
    pub(super) guards: Vec<GuardLink>,
    pub(super) reads: Reads,
    pub(super) hits: Vec<FileHits>,
    pub(super) failure: Failure,
    pub(super) last_guard: u32,
}

/// A running block, linked to the one around it or around its caller.
#[derive(Clone, Debug)]
pub(super) struct GuardLink {
    pub reads: Range<usize>,
    pub outer: u32,
}

/// A run of bytes with one origin.
#[derive(Clone)]
pub struct Stretch<'t> {
    trace: &'t Trace,
    piece: Piece,
    end: usize,
}

/// An action or call that some bytes passed through.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hop {
    /// Where it is written.
    pub site: Site,
    /// What it did.
    pub kind: HopKind,
}

/// What a [`Hop`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HopKind {
    /// An action printed a string, number or boolean.
    Printed,
    /// An action printed a nil.
    PrintedNil,
    /// An action printed a list or map in Go's own notation.
    PrintedCollection,
    /// A `template` action ran the definition.
    Template,
    /// A function returned them. The name is empty for a method, or a function of the caller's.
    Call(&'static str),
}

impl HopKind {
    /// Whether an action wrote the bytes to its template's output.
    pub fn is_action(self) -> bool {
        !matches!(self, Self::Call(_))
    }

    /// Whether this is `indent` or `nindent`.
    pub fn indents(self) -> bool {
        matches!(self, Self::Call("indent" | "nindent"))
    }

    /// Whether this is `toYaml`, `toJson` or another serialiser.
    pub fn serializes(self) -> bool {
        matches!(self, Self::Call(name) if super::calls::is_serializer(name.as_bytes()))
    }
}

/// A block that was running when some bytes were printed.
#[derive(Clone, Debug)]
pub struct Guard<'t> {
    trace: &'t Trace,
    link: &'t GuardLink,
}

impl Trace {
    /// The stretches that make up `part` of a string that the render made, such as a file's output.
    ///
    /// An action that printed nothing leaves an empty stretch.
    pub fn stretches(
        &self,
        string: Origin,
        part: Range<usize>,
    ) -> impl Iterator<Item = Stretch<'_>> {
        let made =
            string.source.checked_sub(FIRST_MADE).and_then(|index| self.made.get(index as usize));
        let pieces = made.map_or(&[][..], |range| &self.pieces[range.clone()]);
        pieces::covering(pieces, &part).map(move |index| {
            let piece = pieces[index].advanced(part.start);
            let end =
                pieces.get(index + 1).map_or(part.end, |next| part.end.min(next.start as usize));
            Stretch { trace: self, piece, end: end.max(piece.start as usize) }
        })
    }

    /// Every request for an entry of a map, in the order of running.
    pub fn reads(&self) -> impl DoubleEndedIterator<Item = Read> {
        self.reads.list.iter().map(|read| self.reads.spell_out(read))
    }

    /// The requests that are written within `site`, in the order of running.
    pub fn reads_within(&self, site: Site) -> impl DoubleEndedIterator<Item = Read> {
        let reads = self.reads.list.iter().filter(move |read| site.holds(read.site.origin()));
        reads.map(|read| self.reads.spell_out(read))
    }

    /// The counts of every template file, by source number.
    pub fn hits(&self) -> &[FileHits] {
        &self.hits
    }

    /// What is known of the error that ended the render, if one did.
    pub fn failure(&self) -> &Failure {
        &self.failure
    }

    /// The blocks that were running when an error ended the render, the innermost first.
    pub fn open_guards(&self) -> impl Iterator<Item = Guard<'_>> {
        self.guards_from(self.last_guard)
    }

    /// The blocks that were running when a stretch was first printed, the innermost first.
    pub fn guards_of(&self, stretch: &Stretch<'_>) -> impl Iterator<Item = Guard<'_>> + use<'_> {
        self.guards_from(stretch.piece.guard)
    }

    fn guards_from(&self, innermost: u32) -> impl Iterator<Item = Guard<'_>> {
        let links = successors(self.guards.get(innermost as usize), |link| {
            self.guards.get(link.outer as usize)
        });
        links.map(|link| Guard { trace: self, link })
    }
}

impl<'t> Stretch<'t> {
    /// Where the bytes are in the rendered file.
    pub fn range(&self) -> Range<usize> {
        self.piece.start as usize..self.end
    }

    /// Where the first byte was written, or the value that the bytes were computed from.
    pub fn origin(&self) -> Origin {
        self.piece.origin
    }

    /// Whether the bytes stand at the origin as they are.
    pub fn is_verbatim(&self) -> bool {
        self.piece.verbatim
    }

    /// The actions and calls that the bytes passed through, the last one first.
    pub fn hops(&self) -> impl Iterator<Item = Hop> + use<'t> {
        let hops = &self.trace.hops;
        successors(hops.get(self.piece.hop as usize), |link| hops.get(link.earlier as usize))
            .map(|link| Hop { site: link.site, kind: link.kind })
    }

    /// Whether a serialiser such as `toYaml` laid the bytes out.
    pub fn is_serialized(&self) -> bool {
        self.hops().any(|hop| hop.kind.serializes())
    }
}

impl fmt::Debug for Stretch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stretch({:?} from {:?})", self.range(), self.origin())
    }
}

impl<'t> Guard<'t> {
    /// What the condition read, in the definitions that it called too.
    pub fn reads(&self) -> impl DoubleEndedIterator<Item = Read> + use<'t> {
        let reads = &self.trace.reads;
        reads.list[self.link.reads.clone()].iter().map(|read| reads.spell_out(read))
    }
}
