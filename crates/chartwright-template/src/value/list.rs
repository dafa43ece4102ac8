//! Slices: views of a buffer that other slices may share.

use std::cell::Cell;
use std::ops::Range;

use crate::{Context, GoType, Limit, Result, Value, types};

/// A Go slice.
#[derive(Clone, Copy)]
pub struct List<'a> {
    buffer: &'a Buffer<'a>,
    start: u32,
    len: u32,
}

struct Buffer<'a> {
    go_type: &'static GoType,
    is_nil: bool,
    /// Whether the buffer was made by [`List::resliced`], so that all of it is within reach.
    is_resliced: bool,
    slots: &'a [Cell<Value<'a>>],
    /// No list reaches past this many slots, so the next one is free to take.
    used: Cell<usize>,
}

impl<'a> List<'a> {
    /// A `[]interface {}` of `items`.
    pub fn new<I>(cx: Context<'a>, items: I) -> Result<Self>
    where
        I: IntoIterator<Item = Value<'a>, IntoIter: ExactSizeIterator>,
    {
        Self::typed(cx, &types::LIST, items)
    }

    /// A list of any type. Its memory is charged before the first item is read.
    pub fn typed<I>(cx: Context<'a>, go_type: &'static GoType, items: I) -> Result<Self>
    where
        I: IntoIterator<Item = Value<'a>, IntoIter: ExactSizeIterator>,
    {
        let items = items.into_iter();
        if u32::try_from(items.len()).is_err() {
            return Err(cx.refuse(Limit::Memory));
        }
        cx.reserve(items.len().saturating_mul(size_of::<Value<'_>>()))?;
        Ok(Self::without_asking(cx, go_type, items))
    }

    pub(super) fn without_asking(
        cx: Context<'a>,
        go_type: &'static GoType,
        items: impl ExactSizeIterator<Item = Value<'a>>,
    ) -> Self {
        let slots = &*cx.bump().alloc_slice_fill_iter(items.map(Cell::new));
        let buffer = Buffer {
            go_type,
            is_nil: false,
            is_resliced: false,
            slots,
            used: Cell::new(slots.len()),
        };
        Self { buffer: cx.bump().alloc(buffer), start: 0, len: slots.len() as u32 }
    }

    /// A nil slice: empty, but `null` when serialised.
    pub fn nil(cx: Context<'a>, go_type: &'static GoType) -> Self {
        let buffer =
            Buffer { go_type, is_nil: true, is_resliced: false, slots: &[], used: Cell::new(0) };
        Self { buffer: cx.bump().alloc(buffer), start: 0, len: 0 }
    }

    /// The slice's type.
    pub fn go_type(self) -> &'static GoType {
        self.buffer.go_type
    }

    /// Whether this is a nil slice.
    pub fn is_nil(self) -> bool {
        self.buffer.is_nil
    }

    /// Whether there may be items past its end that [`resliced`](Self::resliced) can reach.
    pub(crate) fn is_resliced(self) -> bool {
        self.buffer.is_resliced
    }

    /// Numbers that two lists share exactly when they are the same part of the same buffer.
    pub(crate) fn id(self) -> [u64; 3] {
        [std::ptr::from_ref(self.buffer).addr() as u64, self.start.into(), self.len.into()]
    }

    /// The number of items.
    pub fn len(self) -> usize {
        self.len as usize
    }

    /// Whether there are no items.
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// The item at `index`.
    pub fn get(self, index: usize) -> Option<Value<'a>> {
        self.slots().get(index).map(Cell::get)
    }

    /// The items.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator + Clone {
        self.slots().iter().map(Cell::get)
    }

    /// The items, for changing them in place.
    pub fn slots(self) -> &'a [Cell<Value<'a>>] {
        &self.buffer.slots[self.start as usize..][..self.len as usize]
    }

    /// A view of the items in `range`, if there are that many.
    pub fn slice(self, range: Range<usize>) -> Option<Self> {
        let len = self.slots().get(range.clone())?.len() as u32;
        Some(Self { buffer: self.buffer, start: self.start + range.start as u32, len })
    }

    /// Go's `list[start:end]`, which can reach the items that an earlier one cut from the end.
    pub fn resliced(self, cx: Context<'a>, range: Range<usize>) -> Option<Self> {
        let slots = if self.buffer.is_resliced {
            &self.buffer.slots[self.start as usize..]
        } else {
            self.slots()
        };
        let buffer = cx.bump().alloc(Buffer {
            is_resliced: true,
            slots,
            used: Cell::new(slots.len()),
            ..*self.buffer
        });
        let len = slots.len() as u32;
        Self { buffer, start: 0, len }.slice(range)
    }

    /// A `[]interface {}` of these items and one more.
    ///
    /// Nothing changes such a list in place, so it can share its buffer with the shorter one. That
    /// keeps a loop of `append` linear, although the arena frees nothing.
    pub fn appended(self, cx: Context<'a>, item: Value<'a>) -> Result<Self> {
        let Buffer { go_type, slots, used, .. } = self.buffer;
        let end = self.start as usize + self.len();
        if *go_type == &types::LIST && used.get() == end && end < slots.len() {
            slots[end].set(item);
            used.set(end + 1);
            return Ok(Self { len: self.len + 1, ..self });
        }
        let capacity = self.len() + self.len() / 2 + 4;
        let roomy = Self::new(cx, (0..capacity).map(|index| self.get(index).unwrap_or(item)))?;
        roomy.buffer.used.set(self.len() + 1);
        Ok(Self { len: self.len + 1, ..roomy })
    }
}
