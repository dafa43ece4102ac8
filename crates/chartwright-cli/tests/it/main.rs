//! The `render` program, run as a user would.

mod pipelines;
