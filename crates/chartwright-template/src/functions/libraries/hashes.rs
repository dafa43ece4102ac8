//! Checksums.

use data_encoding::HEXLOWER;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use crate::{Context, Function, Result, Str, function};

/// Hashing is slower than the reading that every string argument pays for.
const BYTES_PER_STEP: usize = 16;

pub(super) static FUNCTIONS: &[Function] = &[
    function!("sha1sum", hex_digest::<Sha1>),
    function!("sha256sum", hex_digest::<Sha256>),
    function!("sha512sum", hex_digest::<Sha512>),
    function!("adler32sum", adler32),
];

fn hex_digest<Hash: Digest>(cx: Context<'_>, text: Str<'_>) -> Result<String> {
    cx.spend(text.len() / BYTES_PER_STEP)?;
    Ok(HEXLOWER.encode(&Hash::digest(text)))
}

fn adler32(text: Str<'_>) -> String {
    adler2::adler32_slice(text).to_string()
}
