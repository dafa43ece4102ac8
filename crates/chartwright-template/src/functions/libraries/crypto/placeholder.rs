//! Keys for renders whose output is examined and never used: see [`Host::quick_secrets`].
//!
//! They are valid keys of the kind asked for, but small, predictable and made once per process.
//!
//! [`Host::quick_secrets`]: crate::Host::quick_secrets

use std::sync::OnceLock;

use rand::SeedableRng;
use rand_chacha::ChaCha20Rng;

use super::dsa;
use super::key::Key;
use crate::{Context, Result};

/// The least that `rsa` accepts.
const RSA_BITS: u32 = 1024;
/// A render gets this many different RSA keys before they repeat.
const RSA_KEYS: usize = 64;
const SETS: usize = 4;

pub(super) fn rsa(cx: Context<'_>) -> Result<Key> {
    static KEYS: [OnceLock<Key>; RSA_KEYS] = [const { OnceLock::new() }; RSA_KEYS];
    let index = (set(cx) * RSA_KEYS / SETS + cx.next_placeholder_key()) % RSA_KEYS;
    let random = &mut ChaCha20Rng::seed_from_u64(index as u64);
    cached(&KEYS[index], || Key::generate_rsa(cx, random, RSA_BITS))
}

pub(super) fn dsa(cx: Context<'_>) -> Result<String> {
    static KEYS: [OnceLock<String>; SETS] = [const { OnceLock::new() }; SETS];
    cx.next_placeholder_key();
    cached(&KEYS[set(cx)], || dsa::generate(cx, &mut ChaCha20Rng::seed_from_u64(set(cx) as u64)))
}

fn set(cx: Context<'_>) -> usize {
    usize::from(cx.host().placeholder_set) % SETS
}

/// A cancelled render leaves `cell` empty.
fn cached<T: Clone>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<T> {
    let value = cell.get().cloned().map_or_else(make, Ok)?;
    Ok(cell.get_or_init(|| value).clone())
}
