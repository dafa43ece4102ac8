//! YAML, JSON and TOML.

use crate::Function;

pub(super) static FAMILIES: &[&[Function]] = &[];
