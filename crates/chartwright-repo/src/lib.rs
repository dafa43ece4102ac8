//! Chart repositories, OCI registries and git sources: the only part of chartwright with a network.
//!
//! A [`Client`] shares its named repositories, registry logins and caches with Helm.
//!
//! ```no_run
//! use chartwright_repo::{Access, ChartQuery, Client, Refresh, Settings};
//!
//! let client = Client::new(Settings::from_env());
//! let query = ChartQuery::new("oci://registry.example.com/charts/web").version("^1.2");
//! let chart = client.fetch_chart(&query, &Access::default())?.load()?;
//!
//! client.build_dependencies("charts/shop", &Access::default(), Refresh::Always)?;
//! # Ok::<(), chartwright_repo::Error>(())
//! ```
//!
//! A download must be whole, hold the chart and version that were asked for, and have the digest
//! that the index or the registry states. Nothing is written until all downloads have arrived.
//! Credentials go only to the server they belong to.

mod access;
mod archive;
mod cache;
mod cached_file;
mod client;
mod contents;
mod dependencies;
mod digest;
mod error;
mod event;
mod fetch;
mod files;
mod git;
mod http;
mod oci;
mod repository;
mod settings;
mod show;
mod versions;

pub use access::{Access, Credentials, Tls};
pub use archive::Archive;
pub use client::Client;
pub use dependencies::{DependencyList, DependencyState, Installed};
pub use error::{Error, ErrorKind, Result};
pub use event::Event;
pub use fetch::ChartQuery;
pub use git::Revision;
pub use http::Proxies;
pub use http::address::redact;
pub use oci::ArtifactQuery;
pub use repository::{Added, IndexBuilder, Refresh, Repository};
pub use settings::Settings;

/// What the command needs and users do not. None of it is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::settings::data_folder;
}
pub use show::Section;
