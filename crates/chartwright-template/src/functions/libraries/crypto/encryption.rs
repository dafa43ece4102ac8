//! `encryptAES` and `decryptAES`: AES-256 in CBC mode, as Base64 of the IV and the blocks.

use aes::Aes256;
use base64::prelude::{BASE64_STANDARD, Engine};
use cbc::cipher::block_padding::{NoPadding, Pkcs7};
use cbc::cipher::{BlockModeDecrypt, BlockModeEncrypt, KeyIvInit};

use super::pem::decode_base64;
use crate::functions::libraries::random;
use crate::{Context, Error, Function, Result, Str, function};

pub(crate) static FUNCTIONS: &[Function] =
    &[function!("encryptAES", encrypt).random(), function!("decryptAES", decrypt)];

/// The password itself, cut or padded with zeros.
fn key(password: Str<'_>) -> [u8; 32] {
    std::array::from_fn(|index| password.get(index).copied().unwrap_or(0))
}

fn encrypt(cx: Context<'_>, password: Str<'_>, text: Str<'_>) -> Result<String> {
    if text.is_empty() {
        return Ok(String::new());
    }
    cx.check_room(text.len().saturating_mul(2))?;
    cx.spend(text.len() / 4)?;
    let iv: [u8; 16] = random::bytes(cx)?;
    let cipher = cbc::Encryptor::<Aes256>::new(&key(password).into(), &iv.into());
    let blocks = cipher.encrypt_padded_vec::<Pkcs7>(text);
    Ok(BASE64_STANDARD.encode([&iv[..], &blocks].concat()))
}

fn decrypt(cx: Context<'_>, password: Str<'_>, text: Str<'_>) -> Result<Vec<u8>> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    cx.spend(text.len() / 4)?;
    let message = decode_base64(text).ok_or_else(|| Error::new("the text is not Base64"))?;
    decrypt_message(password, &message)
        .ok_or_else(|| Error::new("the text was not made by `encryptAES` with this password"))
}

/// Like Helm, it reads the padding from the last byte alone, so a wrong password may give garbage.
fn decrypt_message(password: Str<'_>, message: &[u8]) -> Option<Vec<u8>> {
    let (&iv, blocks) = message.split_first_chunk::<16>()?;
    let cipher = cbc::Decryptor::<Aes256>::new(&key(password).into(), &iv.into());
    let mut text = cipher.decrypt_padded_vec::<NoPadding>(blocks).ok()?;
    text.truncate(text.len().checked_sub((*text.last()?).into())?);
    Some(text)
}
