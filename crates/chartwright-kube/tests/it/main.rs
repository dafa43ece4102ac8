//! The tests of this crate's public API, in one binary.

mod admission;
mod updates;
