//! Private keys that can sign: RSA, ECDSA and Ed25519.

use std::sync::Arc;

use der::asn1::{Any, ObjectIdentifier};
use der::oid::db::rfc5912::{
    ECDSA_WITH_SHA_256, ECDSA_WITH_SHA_384, ECDSA_WITH_SHA_512, SHA_256_WITH_RSA_ENCRYPTION,
};
use der::oid::db::rfc8410::ID_ED_25519;
use p256::ecdsa::signature::Signer;
use rand::Rng;
use rand_chacha::ChaCha20Rng;
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::{DecodePrivateKey, EncodePrivateKey, EncodePublicKey};
use rsa::traits::PrivateKeyParts;
use sha2::{Digest, Sha256};
use x509_cert::spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned};

use super::primes::random_prime;
use super::{cost, dsa, pem};
use crate::{Context, Error, Result};

const RSA_EXPONENT: u32 = 65_537;

const RSA_LABEL: &str = "RSA PRIVATE KEY";
const EC_LABEL: &str = "EC PRIVATE KEY";
const PKCS8_LABEL: &str = "PRIVATE KEY";

type Sign = dyn Fn(&[u8]) -> Option<Vec<u8>> + Send + Sync;

#[derive(Clone)]
pub(super) struct Key {
    /// In the form that Helm writes keys of its kind, whatever form it was read from.
    pub pem: String,
    pub public: SubjectPublicKeyInfoOwned,
    /// The algorithm of its signatures.
    pub algorithm: AlgorithmIdentifierOwned,
    /// Uses no randomness.
    sign: Arc<Sign>,
    steps_per_signature: usize,
}

/// Defines a function that makes a [`Key`] on one curve.
macro_rules! curve {
    ($curve:ident, $algorithm:expr) => {
        fn $curve(key: $curve::SecretKey) -> Option<Key> {
            Some(Key {
                pem: pem::encode(EC_LABEL, &key.to_sec1_der().ok()?),
                public: public_info(&key.public_key())?,
                algorithm: without_parameters($algorithm),
                steps_per_signature: cost::SIGNATURE,
                sign: Arc::new(move |message| {
                    let key = $curve::ecdsa::SigningKey::from(&key);
                    let signature: $curve::ecdsa::Signature = key.try_sign(message).ok()?;
                    Some(signature.to_der().as_bytes().to_vec())
                }),
            })
        }
    };
}

curve!(p256, ECDSA_WITH_SHA_256);
curve!(p384, ECDSA_WITH_SHA_384);
curve!(p521, ECDSA_WITH_SHA_512);

fn rsa(key: rsa::PrivateKey) -> Option<Key> {
    // The work grows with the cube of the length of the larger prime.
    let scale = f64::from(key.primes().iter().map(|prime| prime.bit_width()).max()?) / 1024.0;
    Some(Key {
        pem: pem::encode(RSA_LABEL, key.to_pkcs1_der().ok()?.as_bytes()),
        public: public_info(key.as_public_key())?,
        algorithm: AlgorithmIdentifierOwned {
            oid: SHA_256_WITH_RSA_ENCRYPTION,
            parameters: Some(Any::null()),
        },
        steps_per_signature: (cost::SIGNATURE as f64 * scale.powi(3)) as usize,
        sign: Arc::new(move |message| {
            let padding = rsa::Pkcs1v15Sign::new::<Sha256>();
            key.sign(padding, &Sha256::digest(message)).ok()
        }),
    })
}

fn ed25519(key: ed25519_dalek::SigningKey) -> Option<Key> {
    let without_public_key =
        ed25519_dalek::pkcs8::KeypairBytes { secret_key: key.to_bytes(), public_key: None };
    let pkcs8 = without_public_key.to_pkcs8_der().ok()?;
    Some(Key {
        pem: pem::encode(PKCS8_LABEL, pkcs8.as_bytes()),
        public: public_info(&key.verifying_key())?,
        algorithm: without_parameters(ID_ED_25519),
        steps_per_signature: cost::SIGNATURE,
        sign: Arc::new(move |message| Some(key.try_sign(message).ok()?.to_bytes().to_vec())),
    })
}

impl Key {
    pub fn generate_rsa(cx: Context<'_>, random: &mut ChaCha20Rng, bits: u32) -> Result<Self> {
        // Rarely, the exponent divides `p - 1`.
        first_valid(|| {
            let (p, q) = (random_prime(cx, random, bits / 2)?, random_prime(cx, random, bits / 2)?);
            Ok(rsa::PrivateKey::from_p_q(p, q, RSA_EXPONENT.into()).ok().and_then(rsa))
        })
    }

    pub fn generate_p256(random: &mut ChaCha20Rng) -> Result<Self> {
        // Rarely, the number is past the order of the curve.
        first_valid(|| {
            Ok(p256::SecretKey::from_slice(&random.r#gen::<[u8; 32]>()).ok().and_then(p256))
        })
    }

    pub fn generate_ed25519(random: &mut ChaCha20Rng) -> Result<Self> {
        first_valid(|| Ok(ed25519(random.r#gen::<[u8; 32]>().into())))
    }

    pub fn sign(&self, cx: Context<'_>, message: &[u8]) -> Result<Vec<u8>> {
        cx.spend(self.steps_per_signature + message.len())?;
        (self.sign)(message).ok_or_else(|| Error::new("the key cannot sign"))
    }

    pub fn from_pem(cx: Context<'_>, text: &[u8]) -> Result<Self> {
        cx.spend(text.len())?;
        let (label, der) = pem::decode(text)
            .ok_or_else(|| Error::new("cannot read the private key: no PEM data in input"))?;
        let key = match str::from_utf8(label) {
            Ok(RSA_LABEL) => rsa::PrivateKey::from_pkcs1_der(&der).ok().and_then(rsa),
            Ok(EC_LABEL) => from_sec1(&der),
            Ok(PKCS8_LABEL) => from_pkcs8(&der),
            Ok(dsa::LABEL) => return Err(Error::new("a certificate cannot have a DSA key")),
            _ => return Err(Error::new("the first PEM block is not a plain private key")),
        };
        cx.spend(key.as_ref().map_or(0, |key| key.steps_per_signature))?;
        key.ok_or_else(|| {
            Error::new("cannot read the private key")
                .with_help("it may be RSA, Ed25519, or ECDSA on P-256, P-384 or P-521")
        })
    }
}

fn first_valid(attempt: impl FnMut() -> Result<Option<Key>>) -> Result<Key> {
    const ATTEMPTS: usize = 8;
    let mut attempts = std::iter::repeat_with(attempt).take(ATTEMPTS);
    attempts.find_map(Result::transpose).unwrap_or_else(|| Err(Error::new("cannot generate a key")))
}

fn public_info(key: &impl EncodePublicKey) -> Option<SubjectPublicKeyInfoOwned> {
    key.to_public_key_der().ok()?.decode_msg().ok()
}

fn without_parameters(oid: ObjectIdentifier) -> AlgorithmIdentifierOwned {
    AlgorithmIdentifierOwned { oid, parameters: None }
}

fn from_sec1(der: &[u8]) -> Option<Key> {
    (p256::SecretKey::from_sec1_der(der).ok().and_then(p256))
        .or_else(|| p384(p384::SecretKey::from_sec1_der(der).ok()?))
        .or_else(|| p521(p521::SecretKey::from_sec1_der(der).ok()?))
}

fn from_pkcs8(der: &[u8]) -> Option<Key> {
    fn read<K: DecodePrivateKey>(der: &[u8], into_key: fn(K) -> Option<Key>) -> Option<Key> {
        into_key(K::from_pkcs8_der(der).ok()?)
    }
    read(der, rsa)
        .or_else(|| read(der, p256))
        .or_else(|| read(der, p384))
        .or_else(|| read(der, p521))
        .or_else(|| read(der, ed25519))
}
