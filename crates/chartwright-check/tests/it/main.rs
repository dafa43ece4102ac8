//! The checks, through the public API.

mod batch;
mod blame;
mod custom_resources;
mod explore;
mod findings;
mod lint;
mod placement;
mod releases;
mod reports;
mod verdicts;
mod versions;
