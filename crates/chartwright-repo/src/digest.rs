//! Content digests, and the cache that is addressed by them.

use std::fmt::{self, Display};
use std::fs;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use sha2::{Digest as _, Sha256, Sha512};

use crate::{Error, ErrorKind, Result, files};

/// A digest as an index or a registry states it. Bare hexadecimal is SHA-256.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Digest {
    algorithm: Algorithm,
    hex: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Algorithm {
    Sha256,
    Sha512,
}

impl Algorithm {
    fn digest(self, bytes: &[u8]) -> Digest {
        let hex = match self {
            Self::Sha256 => HEXLOWER.encode(&Sha256::digest(bytes)),
            Self::Sha512 => HEXLOWER.encode(&Sha512::digest(bytes)),
        };
        Digest { algorithm: self, hex }
    }
}

impl Digest {
    pub(crate) fn of(bytes: &[u8]) -> Self {
        Algorithm::Sha256.digest(bytes)
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let malformed = || Error::invalid(format!("{text:?} is not a SHA-256 or SHA-512 digest"));
        let (algorithm, hex) = match text.split_once(':').unwrap_or(("sha256", text)) {
            ("sha256", hex) if hex.len() == 64 => (Algorithm::Sha256, hex),
            ("sha512", hex) if hex.len() == 128 => (Algorithm::Sha512, hex),
            _ => return Err(malformed()),
        };
        if !hex.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(malformed());
        }
        let hex = hex.to_ascii_lowercase();
        Ok(Self { algorithm, hex })
    }

    pub(crate) fn hex(&self) -> &str {
        &self.hex
    }

    pub(crate) fn verify(&self, bytes: &[u8], what: &str) -> Result<()> {
        let actual = self.algorithm.digest(bytes);
        if actual == *self {
            return Ok(());
        }
        let message = format!("digest mismatch for {what}: expected {self}, but got {actual}");
        Err(Error::new(ErrorKind::DigestMismatch, message))
    }

    pub(crate) fn cached(&self, cache: &Path) -> Option<Vec<u8>> {
        fs::read(self.path_in(cache)).ok().filter(|bytes| self.algorithm.digest(bytes) == *self)
    }

    /// The bytes with this digest: from the cache, or else downloaded, verified and kept there.
    pub(crate) fn cached_or(
        &self,
        cache: &Path,
        what: &str,
        download: impl FnOnce() -> Result<Vec<u8>>,
    ) -> Result<Vec<u8>> {
        if let Some(bytes) = self.cached(cache) {
            return Ok(bytes);
        }
        let bytes = download()?;
        self.verify(&bytes, what)?;
        // A read-only cache, as in many containers, only costs the next download.
        files::write(&self.path_in(cache), &bytes).ok();
        Ok(bytes)
    }

    /// The layout of Helm 4's content cache.
    fn path_in(&self, cache: &Path) -> PathBuf {
        let name = format!("{}.chart", self.hex);
        cache.join(&self.hex[..2]).join(name)
    }
}

impl Display for Digest {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let algorithm = match self.algorithm {
            Algorithm::Sha256 => "sha256",
            Algorithm::Sha512 => "sha512",
        };
        write!(formatter, "{algorithm}:{}", self.hex)
    }
}
