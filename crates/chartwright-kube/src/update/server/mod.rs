//! What the API server makes of the objects that Helm sends.

mod assigned;
mod decoding;
mod defaults;
mod merge;
mod repeated_keys;

pub(super) use assigned::{assign, carry_over};
pub(crate) use decoding::{UnknownFields, decoded, type_of};
pub(super) use merge::{PatchError, merged};
