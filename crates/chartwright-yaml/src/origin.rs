//! Where a value was written.

/// A byte in one of the numbered sources of a render: a chart file, a values file or a flag.
///
/// The render's `Sources` turn it into a file and a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Origin {
    /// The number of the source.
    pub source: u32,
    /// The offset into the source's text.
    pub offset: u32,
}

impl Origin {
    /// The origin of a value that nobody wrote down.
    pub const NONE: Self = Self { source: u32::MAX, offset: 0 };

    /// The byte at `offset` in `source`.
    pub const fn new(source: u32, offset: u32) -> Self {
        Self { source, offset }
    }

    /// Whether this is [`Origin::NONE`].
    pub const fn is_none(self) -> bool {
        self.source == Self::NONE.source
    }
}
