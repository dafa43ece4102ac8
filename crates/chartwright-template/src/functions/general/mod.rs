//! Functions on strings, lists, maps and numbers.

use crate::Function;

pub(super) static FAMILIES: &[&[Function]] = &[];
