//! The `render` program, run as a user would.

mod blame;
mod check;
mod manual;
mod pipelines;
mod placement_manual;
mod project;
mod recorded_cases;
mod suites;
mod template;
