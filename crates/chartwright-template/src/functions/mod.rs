//! The functions that templates can call.

pub mod general;
pub mod libraries;
pub mod serialization;
