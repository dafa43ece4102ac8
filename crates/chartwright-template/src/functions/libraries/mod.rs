//! Functions that rest on a library: patterns, versions, dates, cryptography and URLs.

use crate::Function;

pub(super) static FAMILIES: &[&[Function]] = &[];
