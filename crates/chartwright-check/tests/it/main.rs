//! The checks, through the public API.

mod verdicts;
