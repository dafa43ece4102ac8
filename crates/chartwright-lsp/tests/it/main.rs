//! Drives the server as an editor does.

mod editor;
mod findings;
mod fixes;
mod gitops;
mod language;
mod preview;
mod projects;
mod robustness;
mod suites;
