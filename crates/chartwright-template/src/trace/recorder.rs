//! The tracer that writes everything down.

use std::ops::Range;

use chartwright_yaml::Origin;
use foldhash::HashMap;

use super::calls::Call;
use super::failure::{Dot, Failure};
use super::hits::{Counters, NodeCounts};
use super::pieces::{self, NO_LINK, Piece};
use super::provenance::Provenance;
use super::reads::{RawRead, Reads};
use super::record::GuardLink;
use super::{HopKind, Site, Trace, Tracer};
use crate::{Context, Data, Map, Template, Value};

const PIECES_PER_STEP: usize = 8;

/// Gives the text of a source by its number.
pub type SourceTexts<'a> = &'a dyn Fn(u32) -> Option<&'a [u8]>;

/// How much a [`Recorder`] writes down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Only the counts of the statements and branches that ran, to add to those of `AllHits`.
    /// They do not say what is in a definition.
    Hits,
    /// How often each statement and branch ran, even if never.
    AllHits,
    /// Also the origin of every byte, and the values that were read.
    Everything,
}

/// A tracer that makes a [`Trace`]. What it stores counts toward the render's memory limit.
pub struct Recorder<'a> {
    detail: Detail,
    provenance: Provenance<'a>,
    /// The pieces of the engine's output buffer.
    output: Vec<Piece>,
    counters: HashMap<u32, Counters<'a>>,
    values: Option<Map<'a>>,
    reads: Reads,
    guards: Vec<GuardLink>,
    innermost_guard: u32,
    /// For each condition being evaluated, how many reads came before it.
    open_conditions: Vec<usize>,
    failure: Failure,
}

impl<'a> Recorder<'a> {
    /// A recorder for the render that `cx` belongs to.
    pub fn new(cx: Context<'a>, sources: SourceTexts<'a>, detail: Detail) -> Self {
        Self {
            detail,
            provenance: Provenance::new(cx, sources),
            output: Vec::new(),
            counters: HashMap::default(),
            values: None,
            reads: Reads::default(),
            guards: Vec::new(),
            innermost_guard: NO_LINK,
            open_conditions: Vec::new(),
            failure: Failure::default(),
        }
    }

    /// Ends the recording, of a failed render too.
    pub fn finish(mut self) -> Trace {
        if let Some(values) = self.values.filter(|_| self.follows_bytes()) {
            self.reads.name_maps(values);
        }
        let hits = self.counters.iter().filter_map(|(&source, counters)| match self.detail {
            Detail::Hits => counters.reached(source),
            Detail::AllHits | Detail::Everything => Some(counters.all(source)),
        });
        let mut hits: Vec<_> = hits.collect();
        hits.sort_unstable_by_key(|file| file.source);
        let Provenance { made, pieces, hops, .. } = self.provenance;
        Trace {
            made,
            pieces,
            hops,
            guards: self.guards,
            reads: self.reads,
            hits,
            failure: self.failure,
            last_guard: self.innermost_guard,
        }
    }

    fn follows_bytes(&self) -> bool {
        self.detail == Detail::Everything
    }

    /// The text of a `tpl` call is no file, and has no counts.
    fn counts(&mut self, source: u32, node: u32) -> Option<&mut NodeCounts> {
        Some(self.counters.get_mut(&source)?.nodes.entry(node).or_default())
    }

    /// The position in `self.output` of the first piece at or after `start`.
    fn first_piece_from(&self, start: usize) -> usize {
        self.output.partition_point(|piece| (piece.start as usize) < start)
    }

    /// Accounts for the pieces from `first` on, which were just printed.
    fn guard_from(&mut self, first: usize) {
        self.provenance.cx.count_memory(size_of_val(&self.output[first..]));
        for piece in self.output[first..].iter_mut().filter(|piece| piece.guard == NO_LINK) {
            piece.guard = self.innermost_guard;
        }
    }

    /// The reads of `index`, `get`, `hasKey` and `dig`, which take their keys as arguments.
    fn note_reads(&mut self, call: &Call<'a, '_>) {
        let (mut map, keys) = match (call.name, call.arguments) {
            (b"index" | b"get" | b"hasKey", [map, keys @ ..]) | (b"dig", [keys @ .., _, map]) => {
                (map.as_map(), keys)
            }
            _ => return,
        };
        for key in keys {
            let (Some(outer), Some(key)) = (map, key.as_str()) else {
                return;
            };
            let found = outer.get(key);
            self.read(call.site, outer, key, found);
            map = found.and_then(|value| value.as_map());
        }
    }
}

impl<'a> Tracer<'a> for Recorder<'a> {
    fn values_merged(&mut self, values: Map<'a>) {
        self.values = Some(values);
    }

    fn added(&mut self, source: u32, template: &'a Template) {
        self.provenance.templates.insert(source);
        self.counters.entry(source).or_insert_with(|| Counters::new(template));
    }

    fn run_started(&mut self) {
        self.output.clear();
        self.open_conditions.clear();
        self.innermost_guard = NO_LINK;
    }

    fn reached(&mut self, source: u32, node: u32) {
        if let Some(counts) = self.counts(source, node) {
            counts.reached += 1;
        }
    }

    fn condition_started(&mut self) {
        self.open_conditions.push(self.reads.list.len());
    }

    fn branched(&mut self, condition: Site, node: u32, _: Value<'a>, enters: bool) {
        let first_read = self.open_conditions.pop().unwrap_or_default();
        if let Some(counts) = self.counts(condition.source, node) {
            *if enters { &mut counts.entered } else { &mut counts.skipped } += 1;
        }
        if self.follows_bytes() {
            self.provenance.cx.count_memory(size_of::<GuardLink>());
            self.guards.push(GuardLink {
                reads: first_read..self.reads.list.len(),
                outer: self.innermost_guard,
            });
            self.innermost_guard = self.guards.len() as u32 - 1;
        }
    }

    fn branch_ended(&mut self) {
        self.innermost_guard =
            self.guards.get(self.innermost_guard as usize).map_or(NO_LINK, |guard| guard.outer);
    }

    fn read(&mut self, chain: Site, map: Map<'a>, key: &'a [u8], found: Option<Value<'a>>) {
        if self.follows_bytes() {
            self.provenance.cx.count_memory(size_of::<RawRead>() + key.len());
            let origin_of = |value: Value<'a>| {
                self.provenance.principal(value).map_or(Origin::NONE, |piece| piece.origin)
            };
            self.reads.add(self.provenance.real_site(chain), map, key, found.map(origin_of));
        }
    }

    fn called(
        &mut self,
        site: Site,
        name: &'a [u8],
        arguments: &[Value<'a>],
        result: Value<'a>,
    ) -> Origin {
        if !self.follows_bytes() {
            return result.origin;
        }
        let call = Call { site, name, arguments, result };
        self.note_reads(&call);
        self.provenance.trace_call(&call)
    }

    fn called_template(&mut self, action: Site, start: usize) {
        let first = self.first_piece_from(start);
        // A recursion takes no steps of its own on its way back. Past a limit, the next step fails.
        if self.provenance.cx.spend((self.output.len() - first) / PIECES_PER_STEP).is_ok() {
            self.provenance.pass_through(&mut self.output[first..], action, HopKind::Template);
        }
    }

    fn wrote_text(&mut self, text: Site, start: usize) {
        if self.follows_bytes() {
            let first = self.output.len();
            self.provenance.copy_from_source(
                &mut self.output,
                start,
                text.origin(),
                (text.end - text.start) as usize,
            );
            self.guard_from(first);
        }
    }

    fn printed(&mut self, action: Site, value: Value<'a>, output: Range<usize>) {
        if !self.follows_bytes() {
            return;
        }
        let kind = match value.data {
            Data::NoValue | Data::Nil => HopKind::PrintedNil,
            Data::List(_) | Data::Map(_) => HopKind::PrintedCollection,
            _ => HopKind::Printed,
        };
        let first = self.output.len();
        let pieces = self.provenance.pieces_of(value, self.provenance.piece_of_site(action));
        pieces::copy(&mut self.output, output.start, &pieces, 0..output.len());
        self.provenance.pass_through(&mut self.output[first..], action, kind);
        self.guard_from(first);
    }

    fn captured(&mut self, start: usize, text: &'a [u8]) -> Origin {
        if !self.follows_bytes() {
            return Origin::NONE;
        }
        let mut pieces = self.output.split_off(self.first_piece_from(start));
        pieces.iter_mut().for_each(|piece| piece.start -= start as u32);
        self.provenance.make(text, &pieces)
    }

    fn kept(&mut self, string: Value<'a>, parts: &[Range<usize>], text: &'a [u8]) -> Origin {
        if !self.follows_bytes() {
            return Origin::NONE;
        }
        let whole = self.provenance.pieces_of(string, Piece::new(0, Origin::NONE, false));
        let mut pieces = Vec::new();
        let mut destination = 0;
        for (index, part) in parts.iter().enumerate() {
            pieces::copy(&mut pieces, destination, &whole, part.clone());
            destination += part.len();
            // What was cut stays as an empty piece: it is often the cause of what follows.
            if index + 1 < parts.len() {
                pieces.extend(
                    pieces::piece_at(&whole, part.end).map(|cut| cut.computed(destination)),
                );
            }
        }
        self.provenance.make(text, &pieces)
    }

    fn tpl_started(&mut self, call: Site, string: Value<'a>) -> (u32, Origin) {
        if !self.follows_bytes() {
            return (Origin::NONE.source, string.origin);
        }
        let pieces = self.provenance.pieces_of(string, self.provenance.piece_of_site(call));
        let origin = self.provenance.make(string.as_str().unwrap_or_default(), &pieces);
        (origin.source, origin)
    }

    fn failed_on(&mut self, suspects: &[Value<'a>]) {
        let mut pieces =
            suspects.iter().rev().filter_map(|&suspect| self.provenance.principal(suspect));
        let supplied = pieces.find(|piece| self.provenance.is_supplied(piece));
        self.failure.value = supplied.map(|piece| piece.origin);
        self.failure.is_nil = suspects.last().is_some_and(|value| value.is_nil());
    }

    fn definition_failed(&mut self, dot: Value<'a>) {
        let map = dot.as_map();
        self.failure.dots.push(Dot {
            map: map.map(|map| map.id()),
            is_top: map.is_some_and(|map| map.get("Release").is_some()),
        });
    }
}
