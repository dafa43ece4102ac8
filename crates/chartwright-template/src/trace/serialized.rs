//! Carries origins through `toYaml`, `fromYaml` and the same functions for JSON.
//!
//! The text is parsed again and walked beside the value, so the serialisers need not take part.

use chartwright_yaml::{Document, Node, Origin};

use super::align;
use super::pieces::{self, Piece};
use super::provenance::Provenance;
use crate::context::with_stack;
use crate::{Data, Value};

/// The pieces of a serialised text, as far as it has been walked.
struct Walk<'a, 'w> {
    provenance: &'w Provenance<'a>,
    text: &'w [u8],
    pieces: Vec<Piece>,
}

impl<'a> Provenance<'a> {
    /// The pieces of `text`, which is `value` serialised.
    pub fn pieces_of_serialized(&self, text: &[u8], value: Value<'a>, own: Piece) -> Vec<Piece> {
        let whole = self.principal(value).unwrap_or(own);
        let mut walk = Walk {
            provenance: self,
            text,
            // The first stays, though empty: it tells where the value as a whole was written.
            pieces: vec![whole, whole],
        };
        if let Ok(document) = Document::parse(text) {
            walk.node(document.root(), value, whole, 0);
        }
        walk.pieces
    }

    /// Gives the parts of `value`, which was just parsed from `string`, their places in that string.
    pub fn stamp_parsed(&mut self, value: Value<'a>, string: Value<'a>, own: Piece) {
        let text = string.as_str().unwrap_or_default();
        if let Ok(document) = Document::parse(text) {
            let pieces = self.pieces_of(string, own);
            stamp(document.root(), value, self.make(text, &pieces).source, 0);
        }
    }
}

impl<'a> Walk<'a, '_> {
    fn node(&mut self, node: Node<'_>, value: Value<'a>, owner: Piece, depth: usize) {
        match value.data {
            Data::Map(map) => {
                for entry in node.raw_entries() {
                    if let Some(item) = map.get(entry.name().as_bytes()) {
                        self.child(entry.key.offset(), entry.value, item, owner, depth);
                    }
                }
            }
            Data::List(list) => {
                for (node, item) in node.items().zip(list.iter()) {
                    self.child(node.offset(), node, item, owner, depth);
                }
            }
            Data::Str(string) => self.string(node, string, value, owner),
            _ => {}
        }
    }

    /// An entry or item that is written at `start`. The indentation and dashes before it are its own.
    fn child(
        &mut self,
        start: usize,
        node: Node<'_>,
        value: Value<'a>,
        owner: Piece,
        depth: usize,
    ) {
        let piece = self.provenance.resolve(value.origin).unwrap_or(owner);
        let lead =
            self.text[..start].iter().rev().take_while(|byte| matches!(byte, b' ' | b'-')).count();
        self.push(piece.computed(start - lead));
        with_stack(depth, || self.node(node, value, piece, depth + 1));
    }

    fn string(&mut self, node: Node<'_>, string: &[u8], value: Value<'a>, owner: Piece) {
        let inner = self.provenance.pieces_of(value, owner);
        let span = node.span();
        for (line, position) in align::find_lines(string, &self.text[span.clone()]) {
            let start = span.start + position;
            let indent =
                self.text[span.start..start].iter().rev().take_while(|&&byte| byte == b' ').count();
            if indent > 0 {
                self.push(
                    pieces::piece_at(&inner, line.start).unwrap_or(owner).computed(start - indent),
                );
            }
            pieces::copy(&mut self.pieces, start, &inner, line.clone());
            self.push(
                pieces::piece_at(&inner, line.end - 1)
                    .unwrap_or(owner)
                    .computed(start + line.len()),
            );
        }
    }

    /// Adds a piece, in place of the last one if that would be left empty.
    fn push(&mut self, piece: Piece) {
        match self.pieces.last_mut() {
            Some(last) if last.start >= piece.start => *last = Piece { start: last.start, ..piece },
            _ => self.pieces.push(piece),
        }
    }
}

fn stamp(node: Node<'_>, value: Value<'_>, source: u32, depth: usize) {
    let origin = |node: Node<'_>| Origin::new(source, node.offset() as u32);
    with_stack(depth, || match value.data {
        Data::Map(map) => {
            for entry in node.entries() {
                if let Some(item) = map.set_origin(entry.name().as_bytes(), origin(entry.key)) {
                    stamp(entry.value, item, source, depth + 1);
                }
            }
        }
        Data::List(list) => {
            for (node, slot) in node.items().zip(list.slots()) {
                slot.set(slot.get().with_origin(origin(node)));
                stamp(node, slot.get(), source, depth + 1);
            }
        }
        _ => {}
    });
}
