//! The functions of the language itself, and those that ask the host.

mod access;
mod compare;
mod outside;

use crate::Function;

pub(super) static FAMILIES: &[&[Function]] =
    &[access::FUNCTIONS, compare::FUNCTIONS, outside::FUNCTIONS];
