//! The `render` program, run as a user would.

mod check;
mod pipelines;
mod placement_manual;
mod recorded_cases;
mod template;
