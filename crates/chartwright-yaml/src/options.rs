//! Which YAML is meant, and how much of it is accepted.

use crate::stack::{FIXED_DATA_DEPTH, allowed_depth};

/// The Go library whose behaviour is matched.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// go-yaml 2, used by Helm's values, `toYaml` and the API server. `yes` and `on` are booleans,
    /// the last of two equal keys wins, and `<<` acts where it stands.
    #[default]
    V2,
    /// go-yaml 3, used by `toYamlPretty` and helm-unittest. `yes` and `on` are text, two equal keys
    /// are an error, and a map's own keys win over `<<`.
    V3,
}

/// How a [`Document`](crate::Document) is read.
#[derive(Clone, Copy, Debug)]
pub struct ReadOptions {
    pub(crate) dialect: Dialect,
    pub(crate) max_depth: usize,
    pub(crate) max_alias_bytes: usize,
    pub(crate) keep_depth: usize,
}

impl ReadOptions {
    /// Helm's dialect, with the default limits.
    pub const fn new() -> Self {
        Self {
            dialect: Dialect::V2,
            max_depth: allowed_depth(1000, FIXED_DATA_DEPTH),
            max_alias_bytes: 64 << 20,
            keep_depth: usize::MAX,
        }
    }

    /// Sets the dialect.
    #[must_use]
    pub const fn dialect(mut self, dialect: Dialect) -> Self {
        self.dialect = dialect;
        self
    }

    /// Sets how deep lists and maps may nest, through aliases too. The default is 1000.
    #[must_use]
    pub const fn max_depth(mut self, levels: usize) -> Self {
        self.max_depth = allowed_depth(levels, FIXED_DATA_DEPTH);
        self
    }

    /// Sets how much text all aliases together may stand for. The default is 64 MiB.
    #[must_use]
    pub const fn max_alias_bytes(mut self, bytes: usize) -> Self {
        self.max_alias_bytes = bytes;
        self
    }

    /// Lets lists and maps nested more than `levels` deep appear empty; the root is level 1.
    ///
    /// They are still checked, but not for the repeated keys that [`Dialect::V3`] refuses. This saves
    /// memory where only the head of a large document matters.
    #[must_use]
    pub const fn keep_depth(mut self, levels: usize) -> Self {
        self.keep_depth = levels;
        self
    }
}

impl Default for ReadOptions {
    fn default() -> Self {
        Self::new()
    }
}
