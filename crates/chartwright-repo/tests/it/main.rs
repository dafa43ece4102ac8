//! The client against small servers on loopback.

mod caching;
mod charts;
mod credentials;
mod dependencies;
mod docker_config;
mod downloads;
mod faults;
mod git;
mod indexing;
mod links;
mod messages;
mod oci_layouts;
mod proxies;
mod registries;
mod removals;
mod server;
mod settings;
mod showing;
mod tls;
mod unpacking;
mod workspace;
