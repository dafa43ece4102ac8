//! The `render` program, run as a user would.

mod check;
mod pipelines;
mod recorded_cases;
mod template;
