//! The checks, through the public API.

mod admission;
mod analysis;
mod batch;
mod batch_outputs;
mod blame;
mod blocks_upgrades;
mod comments;
mod custom_resources;
mod diff;
mod explore;
mod explore_causes;
mod explore_inputs;
mod findings;
mod fix;
mod gaps;
mod input_files;
mod install;
mod layers;
mod links;
mod lint;
mod placement;
mod releases;
mod reports;
mod templates;
mod verdicts;
mod versions;
