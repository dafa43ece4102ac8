//! `bcrypt`, `htpasswd` and `derivePassword`. As in Helm, bad input gives the message as the result.

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::cost;
use crate::functions::libraries::random;
use crate::{Arguments, Context, Error, Function, GoType, Parameter, Result, Str, function};

const BCRYPT_COST: u32 = 10;
const LEAST_BCRYPT_COST: u32 = 4;
const MAX_BCRYPT_LENGTH: usize = 72;
const BCRYPT_BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::BCRYPT, general_purpose::NO_PAD);

/// `derivePassword` is the Master Password algorithm, which fixes this scope and the tables below.
const SCOPE: &[u8] = b"com.lyndir.masterpassword";
const SCRYPT_MEMORY: usize = 32 << 20;

pub(crate) static FUNCTIONS: &[Function] = &[
    function!("bcrypt", bcrypt).random(),
    function!("htpasswd", htpasswd).random(),
    function!("derivePassword", derive_password),
];

fn bcrypt(cx: Context<'_>, password: Str<'_>) -> Result<String> {
    if password.len() > MAX_BCRYPT_LENGTH {
        let message = "bcrypt: password length exceeds 72 bytes";
        return Ok(format!("failed to encrypt string with bcrypt: {message}"));
    }
    let rounds = if cx.host().quick_secrets { LEAST_BCRYPT_COST } else { BCRYPT_COST };
    // Each round doubles the work.
    cx.spend(cost::BCRYPT >> (BCRYPT_COST - rounds))?;
    let (salt, ended) = (random::bytes(cx)?, [password, b"\0"].concat());
    let [hash @ .., _] = bcrypt::bcrypt(rounds, salt, &ended[..ended.len().min(MAX_BCRYPT_LENGTH)]);
    Ok(format!("$2a${rounds:02}${}{}", BCRYPT_BASE64.encode(salt), BCRYPT_BASE64.encode(hash)))
}

fn htpasswd(cx: Context<'_>, user: Str<'_>, password: Str<'_>) -> Result<Vec<u8>> {
    if user.contains(&b':') {
        return Ok([b"invalid username: ", user].concat());
    }
    Ok([user, b":", bcrypt(cx, password)?.as_bytes()].concat())
}

/// A `uint32`, which only a literal can be.
struct Counter(u32);

impl Parameter<'_, '_> for Counter {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        static UINT32: GoType = GoType::new("uint32");
        match arguments.take_integer(&UINT32)? {
            ..0 => Err(Error::new("the counter is negative")),
            counter => Ok(Self(counter as u32)),
        }
    }
}

fn derive_password(
    cx: Context<'_>,
    Counter(counter): Counter,
    kind: Str<'_>,
    password: Str<'_>,
    user: Str<'_>,
    site: Str<'_>,
) -> Result<Vec<u8>> {
    let Some(shapes) = shapes(kind) else {
        return Ok([b"cannot find password template ", kind].concat());
    };
    cx.check_room(SCRYPT_MEMORY)?;
    cx.spend(cost::SCRYPT + password.len() + user.len() + site.len())?;
    let scoped = |name: Str<'_>| [SCOPE, &(name.len() as u32).to_be_bytes(), name].concat();
    let mut key = [0; 64];
    let effort = scrypt::Params::new(15, 8, 2).map_err(failure)?;
    scrypt::scrypt(password, &scoped(user), &effort, &mut key).map_err(failure)?;
    let seed = Hmac::<Sha256>::new(&key.into())
        .chain_update(scoped(site))
        .chain_update(counter.to_be_bytes())
        .finalize()
        .into_bytes();

    let shapes: Vec<&str> = shapes.split_whitespace().collect();
    let classes = pick(&shapes, seed[0]).bytes();
    let characters = classes.zip(&seed[1..]);
    Ok((characters.map(|(class, &byte)| pick(members(class), byte))).collect())
}

fn failure(error: impl ToString) -> Error {
    Error::new(error.to_string())
}

fn pick<T: Copy>(choices: &[T], byte: u8) -> T {
    choices[usize::from(byte) % choices.len()]
}

/// The shapes that a password of some kind may have, as one class letter for each character.
fn shapes(kind: Str<'_>) -> Option<&'static str> {
    Some(match kind {
        b"maximum" => "anoxxxxxxxxxxxxxxxxx axxxxxxxxxxxxxxxxxno",
        b"long" => {
            "CvcvnoCvcvCvcv CvcvCvcvnoCvcv CvcvCvcvCvcvno
             CvccnoCvcvCvcv CvccCvcvnoCvcv CvccCvcvCvcvno
             CvcvnoCvccCvcv CvcvCvccnoCvcv CvcvCvccCvcvno
             CvcvnoCvcvCvcc CvcvCvcvnoCvcc CvcvCvcvCvccno
             CvccnoCvccCvcv CvccCvccnoCvcv CvccCvccCvcvno
             CvcvnoCvccCvcc CvcvCvccnoCvcc CvcvCvccCvccno
             CvccnoCvcvCvcc CvccCvcvnoCvcc CvccCvcvCvccno"
        }
        b"medium" => "CvcnoCvc CvcCvcno",
        b"short" => "Cvcn",
        b"basic" => "aaanaaan aannaaan aaannaaa",
        b"pin" => "nnnn",
        _ => return None,
    })
}

fn members(class: u8) -> &'static [u8] {
    match class {
        b'C' => b"BCDFGHJKLMNPQRSTVWXYZ",
        b'c' => b"bcdfghjklmnpqrstvwxyz",
        b'v' => b"aeiou",
        b'a' => b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz",
        b'n' => b"0123456789",
        b'o' => b"@&%?,=[]_:-+*$#!'^~;()/.",
        _ => b"AEIOUaeiouBCDFGHJKLMNPQRSTVWXYZbcdfghjklmnpqrstvwxyz0123456789!@#$%^&*()",
    }
}
