//! Text that a template wrote, and the lines of the user's that its parts came from.

use std::collections::HashMap;
use std::ops::Range;

use chartwright_yaml::{Dialect, Origin, Tree, TreeData};

use crate::Problem;
use crate::gitops::Files;
use crate::gitops::files::parse;
use crate::gitops::trees::each_node;

/// The output of an ApplicationSet's template or of a chart.
#[derive(Default)]
pub(super) struct Written {
    pub text: Vec<u8>,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub origin: Origin,
    /// Whether each byte lies as far from `origin` as from the piece's start.
    pub is_verbatim: bool,
    /// Whether it is a parameter or a value, and no part of the template.
    pub is_supplied: bool,
    pub start: usize,
}

/// What the origins of a generated Application cannot tell.
#[derive(Clone, Default)]
pub(super) struct Provenance {
    /// For a key of Helm's values that stands in a template, where its value was given. It is
    /// `None` if a loop wrote that key with several values.
    pub supplied: HashMap<Origin, Option<Origin>>,
    /// Each string of `helm.values` as YAML. Its lines need not be those of its template.
    pub values: HashMap<Vec<u8>, Tree>,
}

impl Written {
    /// Adds `bytes`, whatever the start of `piece` is.
    pub fn push(&mut self, bytes: &[u8], piece: Piece) {
        if !bytes.is_empty() {
            self.pieces.push(Piece { start: self.text.len(), ..piece });
            self.text.extend_from_slice(bytes);
        }
    }

    /// Adds a part of a string, of which `locate` knows where each byte is written.
    pub fn push_lines(
        &mut self,
        string: &[u8],
        part: Range<usize>,
        locate: &impl Fn(usize) -> Origin,
        is_supplied: bool,
    ) {
        let mut start = part.start;
        for line in string.get(part).unwrap_or_default().split_inclusive(|&byte| byte == b'\n') {
            let origin = locate(start);
            self.push(
                line,
                Piece { origin, is_verbatim: origin != locate(start + 1), is_supplied, start },
            );
            start += line.len();
        }
    }

    /// Where the text was given, if all of it is one parameter.
    pub fn sole_supplier(&self) -> Option<Origin> {
        self.pieces.iter().all(|it| it.is_supplied).then(|| Some(self.pieces.first()?.origin))?
    }

    /// Where the last parameter in the text was given.
    pub fn last_supplier(&self) -> Option<Origin> {
        self.supplier(0..self.text.len()).map(|(origin, _)| origin)
    }

    /// Reads the text as Helm's values, and notes them in `provenance`. What is no YAML is left for
    /// the Application to report.
    pub fn read_values(&self, provenance: &mut Provenance) {
        if let Some(mut values) = parse(&self.text, 0, Dialect::V2).into_iter().flatten().next() {
            self.retrace(&mut values, true, provenance);
            provenance.values.insert(self.text.clone(), values);
        }
    }

    /// Reads the text as one Application, or as a part of one.
    pub fn read_object(&self, files: &Files, provenance: &mut Provenance) -> Result<Tree, Problem> {
        let documents = parse(&self.text, 0, Dialect::V2).map_err(|error| Problem {
            place: files.place(self.origin(error.offset())),
            ..Problem::general(format!("the template's output is no YAML: {}", error.message()))
        })?;
        let mut object = documents.into_iter().next().unwrap_or_else(Tree::empty_map);
        let mut values_objects = Vec::new();
        each_helm(&mut object, |helm| {
            if let Some(values) = helm.get("values") {
                self.read_block(values, provenance);
            }
            values_objects.extend(helm.get_mut("valuesObject").map(std::mem::take));
        });
        self.retrace(&mut object, false, provenance);
        let mut values_objects = values_objects.into_iter();
        each_helm(&mut object, |helm| {
            if let Some(slot) = helm.get_mut("valuesObject") {
                *slot = values_objects.next().unwrap_or_default();
                self.retrace(slot, true, provenance);
            }
        });
        Ok(object)
    }

    /// The same as [`read_values`](Self::read_values) for a string in the text.
    fn read_block(&self, string: &Tree, provenance: &mut Provenance) {
        let Some(content) = string.as_bytes() else { return };
        let Some(mut values) = parse(content, 0, Dialect::V2).into_iter().flatten().next() else {
            return;
        };
        let locate = Files::locator_in(&self.text, string.origin, content);
        each_node(&mut values, |node| node.origin = locate(node.origin.offset as usize));
        self.retrace(&mut values, true, provenance);
        provenance.values.insert(content.to_owned(), values);
    }

    /// Turns offsets into the text into origins in the user's files.
    ///
    /// The keys of an object are Argo CD's, so a value that was supplied points at its supplier.
    /// Among Helm's values the key may be at fault too, so both places are kept.
    fn retrace(&self, tree: &mut Tree, is_values: bool, provenance: &mut Provenance) {
        let mut starts = Vec::new();
        each_node(tree, |node| starts.push(node.origin.offset as usize));
        starts.sort_unstable();
        each_node(tree, |node| {
            let start = node.origin.offset as usize;
            node.origin = self.origin(start);
            let length = match &node.data {
                TreeData::List(_) | TreeData::Map(_) => return,
                TreeData::String(text) => text.len(),
                _ => 0,
            };
            let line = self.text.get(start..).unwrap_or_default().split(|&it| it == b'\n').next();
            let next = starts.get(starts.partition_point(|&it| it <= start)).copied();
            let end = (start + line.unwrap_or_default().len()).min(next.unwrap_or(usize::MAX));
            match self.supplier(start..end).filter(|(origin, _)| *origin != node.origin) {
                Some((supplier, _)) if is_values => provenance.supply(node.origin, supplier),
                Some((supplier, supplied)) if supplied >= length => node.origin = supplier,
                _ => {}
            }
        });
    }

    fn origin(&self, offset: usize) -> Origin {
        let Some(piece) = self.pieces_from(offset).first() else { return Origin::NONE };
        let distance = if piece.is_verbatim { offset.saturating_sub(piece.start) } else { 0 };
        Origin::new(piece.origin.source, piece.origin.offset.saturating_add(distance as u32))
    }

    /// The origin and the length of the last supplied piece in a part of the text.
    fn supplier(&self, part: Range<usize>) -> Option<(Origin, usize)> {
        let pieces = self.pieces_from(part.start);
        let count = pieces.partition_point(|piece| piece.start < part.end);
        let at = pieces[..count].iter().rposition(|piece| piece.is_supplied)?;
        let end = pieces.get(at + 1).map_or(self.text.len(), |next| next.start);
        Some((self.origin(pieces[at].start.max(part.start)), end - pieces[at].start))
    }

    fn pieces_from(&self, offset: usize) -> &[Piece] {
        let after = self.pieces.partition_point(|piece| piece.start <= offset);
        &self.pieces[after.saturating_sub(1)..]
    }
}

impl Provenance {
    pub fn supply(&mut self, key: Origin, value: Origin) {
        let known = self.supplied.entry(key).or_insert(Some(value));
        *known = known.filter(|known| *known == value);
    }
}

/// Visits the `helm` of each source of an Application.
fn each_helm(application: &mut Tree, mut visit: impl FnMut(&mut Tree)) {
    let Some(spec) = application.get_mut("spec") else { return };
    spec.get_mut("source").and_then(|source| source.get_mut("helm")).map(&mut visit);
    if let Some(TreeData::List(sources)) = spec.get_mut("sources").map(|it| &mut it.data) {
        sources.iter_mut().filter_map(|source| source.get_mut("helm")).for_each(visit);
    }
}
