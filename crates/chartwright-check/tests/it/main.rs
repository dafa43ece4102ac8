//! The checks, through the public API.

mod custom_resources;
mod findings;
mod releases;
mod reports;
mod verdicts;
mod versions;
