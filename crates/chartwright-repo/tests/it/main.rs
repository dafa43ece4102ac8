//! The client against small servers on loopback.

mod charts;
mod credentials;
mod dependencies;
mod faults;
mod indexing;
mod proxies;
mod registries;
mod server;
mod settings;
mod showing;
mod tls;
mod unpacking;
mod workspace;
