//! The clock and the secure random numbers of the system. WebAssembly by itself has neither.

use std::time::{Instant, SystemTime};

use crate::{Error, Result};

pub(crate) const HAS_CLOCK: bool = !cfg!(all(target_family = "wasm", target_os = "unknown"));

pub(crate) fn time() -> Option<SystemTime> {
    HAS_CLOCK.then(SystemTime::now)
}

pub(crate) fn instant() -> Option<Instant> {
    HAS_CLOCK.then(Instant::now)
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub(crate) fn random_key() -> Result<[u8; 32]> {
    let mut key = [0; 32];
    getrandom::fill(&mut key)
        .map_err(|error| Error::new(format!("the system gives no random numbers: {error}")))?;
    Ok(key)
}

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) fn random_key() -> Result<[u8; 32]> {
    Err(Error::new("this system gives no random numbers").with_help("set a `secret_key`"))
}
