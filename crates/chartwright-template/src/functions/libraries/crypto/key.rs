//! Private keys that can sign: RSA, ECDSA and Ed25519.

use p256::ecdsa::signature::Signer;
use rand::{CryptoRng, Rng};
use rsa::pkcs1::{DecodeRsaPrivateKey, EncodeRsaPrivateKey};
use rsa::pkcs8::{DecodePrivateKey, EncodePrivateKey, EncodePublicKey};
use sha2::{Digest, Sha256};

use super::primes::random_prime;
use super::{der, dsa, pem};
use crate::{Error, Result};

const RSA_EXPONENT: u32 = 65_537;

const RSA_LABEL: &str = "RSA PRIVATE KEY";
const EC_LABEL: &str = "EC PRIVATE KEY";
const PKCS8_LABEL: &str = "PRIVATE KEY";

/// 1.2.840.113549.1.1.11
const RSA_WITH_SHA256: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01\x01\x0b";
/// 1.2.840.10045.4.3.2, 3 and 4
const ECDSA_WITH_SHA256: &[u8] = b"\x2a\x86\x48\xce\x3d\x04\x03\x02";
const ECDSA_WITH_SHA384: &[u8] = b"\x2a\x86\x48\xce\x3d\x04\x03\x03";
const ECDSA_WITH_SHA512: &[u8] = b"\x2a\x86\x48\xce\x3d\x04\x03\x04";
/// 1.3.101.112
const ED25519: &[u8] = b"\x2b\x65\x70";

type Sign = dyn Fn(&[u8]) -> Option<Vec<u8>>;

pub(super) struct Key {
    /// In the form that Helm writes keys of its kind, whatever form it was read from.
    pub pem: String,
    /// The `SubjectPublicKeyInfo`.
    pub public: Vec<u8>,
    /// The `AlgorithmIdentifier` of its signatures.
    pub algorithm: Vec<u8>,
    /// Uses no randomness.
    pub sign: Box<Sign>,
}

/// Defines a function that makes a [`Key`] on one curve.
macro_rules! curve {
    ($curve:ident, $algorithm:expr) => {
        fn $curve(key: $curve::SecretKey) -> Option<Key> {
            Some(Key {
                pem: pem::encode(EC_LABEL, &key.to_sec1_der().ok()?),
                public: key.public_key().to_public_key_der().ok()?.into_vec(),
                algorithm: der::sequence(&[der::element(der::OID, $algorithm)]),
                sign: Box::new(move |message| {
                    let key = $curve::ecdsa::SigningKey::from(&key);
                    let signature: $curve::ecdsa::Signature = key.try_sign(message).ok()?;
                    Some(signature.to_der().as_bytes().to_vec())
                }),
            })
        }
    };
}

curve!(p256, ECDSA_WITH_SHA256);
curve!(p384, ECDSA_WITH_SHA384);
curve!(p521, ECDSA_WITH_SHA512);

fn rsa(key: rsa::PrivateKey) -> Option<Key> {
    let parameters = der::element(der::NULL, &[]);
    Some(Key {
        pem: pem::encode(RSA_LABEL, key.to_pkcs1_der().ok()?.as_bytes()),
        public: key.as_public_key().to_public_key_der().ok()?.into_vec(),
        algorithm: der::sequence(&[der::element(der::OID, RSA_WITH_SHA256), parameters]),
        sign: Box::new(move |message| {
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
        public: key.verifying_key().to_public_key_der().ok()?.into_vec(),
        algorithm: der::sequence(&[der::element(der::OID, ED25519)]),
        sign: Box::new(move |message| Some(key.try_sign(message).ok()?.to_bytes().to_vec())),
    })
}

impl Key {
    pub fn generate_rsa(random: &mut (impl Rng + CryptoRng), bits: u32) -> Result<Self> {
        // Rarely, the exponent divides `p - 1`.
        first_fit(|| {
            let [p, q] = [(); 2].map(|()| random_prime(random, bits / 2));
            rsa(rsa::PrivateKey::from_p_q(p, q, RSA_EXPONENT.into()).ok()?)
        })
    }

    pub fn generate_p256(random: &mut (impl Rng + CryptoRng)) -> Result<Self> {
        // Rarely, the number is past the order of the curve.
        first_fit(|| p256(p256::SecretKey::from_slice(&random.r#gen::<[u8; 32]>()).ok()?))
    }

    pub fn generate_ed25519(random: &mut (impl Rng + CryptoRng)) -> Result<Self> {
        first_fit(|| ed25519(random.r#gen::<[u8; 32]>().into()))
    }

    pub fn from_pem(text: &[u8]) -> Result<Self> {
        let (label, der) = pem::decode(text)
            .ok_or_else(|| Error::new("cannot read the private key: no PEM data in input"))?;
        let key = match str::from_utf8(label) {
            Ok(RSA_LABEL) => rsa::PrivateKey::from_pkcs1_der(&der).ok().and_then(rsa),
            Ok(EC_LABEL) => from_sec1(&der),
            Ok(PKCS8_LABEL) => from_pkcs8(&der),
            Ok(dsa::LABEL) => return Err(Error::new("a certificate cannot have a DSA key")),
            _ => return Err(Error::new("the first PEM block is not a plain private key")),
        };
        key.ok_or_else(|| {
            Error::new("cannot read the private key")
                .with_help("it may be RSA, Ed25519, or ECDSA on P-256, P-384 or P-521")
        })
    }
}

fn first_fit(attempt: impl FnMut() -> Option<Key>) -> Result<Key> {
    const ATTEMPTS: usize = 8;
    let mut attempts = std::iter::repeat_with(attempt).take(ATTEMPTS);
    (attempts.find_map(|key| key)).ok_or_else(|| Error::new("cannot generate a key"))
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
