//! Progress reports.

use std::path::Path;

/// Something that a user may want to see. Addresses come without credentials and query.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// More of a download has arrived.
    #[non_exhaustive]
    Receiving {
        /// What is being downloaded.
        url: &'a str,
        /// The bytes so far.
        received: u64,
        /// The bytes to expect, if the server said.
        total: Option<u64>,
    },
    /// A download has finished or failed.
    #[non_exhaustive]
    Received {
        /// What was being downloaded.
        url: &'a str,
    },
    /// A request failed in a way that may be temporary, and is made again.
    #[non_exhaustive]
    Retrying {
        /// Why it failed.
        reason: &'a str,
    },
    /// A chart was taken from an OCI registry.
    #[non_exhaustive]
    Pulled {
        /// The host, the path and the tag.
        reference: &'a str,
        /// The digest of its manifest.
        digest: &'a str,
    },
    /// An archive was removed from `charts/`, or overwritten there though no lock listed it.
    #[non_exhaustive]
    Removed {
        /// Where it was.
        path: &'a Path,
        /// Where a copy is kept. Every archive that the lock did not list has one.
        copy: Option<&'a Path>,
    },
}
