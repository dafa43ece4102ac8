//! The `render` program, run as a user would.

mod admission;
mod argo_cd;
mod blame;
mod check;
mod custom_resources;
mod dependencies;
mod diff;
mod files;
mod fix;
mod help;
mod lsp;
mod manual;
mod neighbours;
mod pipelines;
mod project;
mod pull_requests;
mod recorded_cases;
mod repository;
mod rule_pages;
mod secrets;
mod stored;
mod suites;
mod template;
