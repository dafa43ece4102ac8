//! Appending nodes to the document.

use std::ops::Range;

use super::properties::UNFINISHED;
use super::{Reader, Result};
use crate::document::{Record, Shape};
use crate::{Error, Kind, Position, Scalar, Style, stack};

/// How much had been recorded when a node began.
#[derive(Clone, Copy)]
pub(super) struct NodeStart {
    pub index: usize,
    pub offset: usize,
    anchors: usize,
    decoded: usize,
}

impl Reader<'_> {
    #[inline]
    pub(super) fn node_start(&self) -> NodeStart {
        NodeStart {
            index: self.content.records.len(),
            offset: self.at.offset,
            anchors: self.content.anchors.len(),
            decoded: self.content.decoded.len(),
        }
    }

    #[inline]
    pub(super) fn push(&mut self, span: Range<usize>, shape: Shape) {
        self.last_end = span.end as u32;
        self.content.records.push(Record {
            start: span.start as u32,
            end: self.last_end,
            tag: 0,
            shape,
        });
    }

    /// Records a scalar whose text is a slice of the source.
    #[inline]
    pub(super) fn push_verbatim(&mut self, style: Style, span: Range<usize>, text: Range<usize>) {
        let (from, to) = (text.start as u32, text.end as u32);
        self.push(span, Shape::Scalar { style, decoded: false, from, to });
    }

    /// Records a scalar whose text is what has been decoded since `from`.
    pub(super) fn push_decoded(&mut self, style: Style, span: Range<usize>, from: usize) {
        let (from, to) = (from as u32, self.content.decoded.len() as u32);
        self.push(span, Shape::Scalar { style, decoded: true, from, to });
    }

    /// Records a node that was left out, just after the last indicator or property.
    pub(super) fn push_empty(&mut self) {
        let at = self.last_end as usize;
        self.push_verbatim(Style::Plain, at..at, 0..0);
    }

    /// Passes an indicator that a node follows, unless that node is left out.
    #[inline]
    pub(super) fn skip_to_node(&mut self, key_may_follow: bool) {
        self.skip_indicator(key_may_follow);
        self.last_end = self.at.offset as u32;
    }

    /// Records a collection. `read` reads its children and counts them; a map's first key may
    /// have been read already, if it was recorded after `start`.
    #[inline]
    pub(super) fn collection(
        &mut self,
        start: NodeStart,
        kind: Kind,
        style: Style,
        read: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<()> {
        if self.depth >= self.options.max_depth {
            let position = Position::of(self.bytes(), start.offset);
            return Err(Error::too_deep(position, self.options.max_depth));
        }
        let shape =
            |children, descendants| Shape::Collection { kind, style, children, descendants };
        let record = Record { start: start.offset as u32, end: 0, tag: 0, shape: shape(0, 0) };
        self.content.records.insert(start.index, record);
        for anchor in &mut self.content.anchors[start.anchors..] {
            *anchor += u32::from(*anchor != UNFINISHED);
        }

        self.depth += 1;
        let mut children = stack::guarded_at(self.depth, || read(self))?;
        if self.depth > self.keep_depth {
            self.content.records.truncate(start.index + 1);
            self.content.decoded.truncate(start.decoded);
            children = 0;
        }
        self.depth -= 1;

        let descendants = (self.content.records.len() - start.index - 1) as u32;
        self.content.records[start.index] =
            Record { end: self.last_end, shape: shape(children, descendants), ..record };
        Ok(())
    }

    /// Notes whether the key at `index` calls for checks once the document is complete.
    #[inline]
    pub(super) fn note_key(&mut self, index: usize) {
        match self.content.records[index].shape {
            Shape::Scalar { style: Style::Plain, decoded: false, from, to } => {
                let (from, to) = (from as usize, to as usize);
                if from == to || matches!(self.byte_at(from), 0..=b'<' | b'n' | b'N' | b'~') {
                    self.note_plain_key(&self.text[from..to]);
                }
            }
            Shape::Scalar { .. } => {}
            _ => self.content.needs_validation = true,
        }
    }

    fn note_plain_key(&mut self, key: &str) {
        match Scalar::resolve(key, self.options.dialect) {
            Scalar::Null | Scalar::Uint(_) => self.content.may_not_be_json = true,
            Scalar::String("<<") => self.content.needs_validation = true,
            _ => {}
        }
    }
}
