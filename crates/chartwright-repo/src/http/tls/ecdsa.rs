//! Verifies the ECDSA signatures that ring does not: those by P-521 keys, and those over SHA-512.

use std::sync::OnceLock;

use p521::ecdsa::signature::hazmat::PrehashVerifier;
use rustls::SignatureScheme;
use rustls::crypto::WebPkiSupportedAlgorithms;
use rustls::pki_types::{
    AlgorithmIdentifier, InvalidSignature, SignatureVerificationAlgorithm, alg_id,
};
use sha2::{Digest, Sha256, Sha384, Sha512};

type Algorithms = Vec<&'static dyn SignatureVerificationAlgorithm>;

/// TLS 1.3 takes only the first algorithm of a scheme, so P-521 with SHA-512 comes first.
static ADDED: [Ecdsa; 5] = [
    Ecdsa(Curve::P521, Hash::Sha512),
    Ecdsa(Curve::P521, Hash::Sha384),
    Ecdsa(Curve::P521, Hash::Sha256),
    Ecdsa(Curve::P384, Hash::Sha512),
    Ecdsa(Curve::P256, Hash::Sha512),
];

/// ring's algorithms and ours. rustls wants the lists to be static, so they are built once.
pub(super) fn added_to(ring: WebPkiSupportedAlgorithms) -> WebPkiSupportedAlgorithms {
    static ALL: OnceLock<WebPkiSupportedAlgorithms> = OnceLock::new();
    *ALL.get_or_init(|| {
        let mut all = ring.all.to_vec();
        let mut schemes: Vec<(SignatureScheme, Algorithms)> =
            ring.mapping.iter().map(|(scheme, list)| (*scheme, list.to_vec())).collect();
        for added in &ADDED {
            all.push(added);
            match schemes.iter_mut().find(|(scheme, _)| *scheme == added.scheme()) {
                Some((_, list)) => list.push(added),
                None => schemes.push((added.scheme(), vec![added])),
            }
        }
        let mapping = schemes.into_iter().map(|(scheme, list)| (scheme, &*list.leak()));
        WebPkiSupportedAlgorithms { all: all.leak(), mapping: Vec::from_iter(mapping).leak() }
    })
}

#[derive(Debug)]
struct Ecdsa(Curve, Hash);

#[derive(Debug)]
enum Curve {
    P256,
    P384,
    P521,
}

#[derive(Debug)]
enum Hash {
    Sha256,
    Sha384,
    Sha512,
}

impl Ecdsa {
    fn scheme(&self) -> SignatureScheme {
        match self.1 {
            Hash::Sha256 => SignatureScheme::ECDSA_NISTP256_SHA256,
            Hash::Sha384 => SignatureScheme::ECDSA_NISTP384_SHA384,
            Hash::Sha512 => SignatureScheme::ECDSA_NISTP521_SHA512,
        }
    }
}

impl SignatureVerificationAlgorithm for Ecdsa {
    fn verify_signature(
        &self,
        key: &[u8],
        message: &[u8],
        signature: &[u8],
    ) -> Result<(), InvalidSignature> {
        let hash = match self.1 {
            Hash::Sha256 => Sha256::digest(message).to_vec(),
            Hash::Sha384 => Sha384::digest(message).to_vec(),
            Hash::Sha512 => Sha512::digest(message).to_vec(),
        };
        macro_rules! verify_on {
            ($curve:ident) => {
                $curve::ecdsa::VerifyingKey::from_sec1_bytes(key).and_then(|key| {
                    key.verify_prehash(&hash, &$curve::ecdsa::Signature::from_der(signature)?)
                })
            };
        }
        let verdict = match self.0 {
            Curve::P256 => verify_on!(p256),
            Curve::P384 => verify_on!(p384),
            Curve::P521 => verify_on!(p521),
        };
        verdict.map_err(|_| InvalidSignature)
    }

    fn public_key_alg_id(&self) -> AlgorithmIdentifier {
        match self.0 {
            Curve::P256 => alg_id::ECDSA_P256,
            Curve::P384 => alg_id::ECDSA_P384,
            Curve::P521 => alg_id::ECDSA_P521,
        }
    }

    fn signature_alg_id(&self) -> AlgorithmIdentifier {
        match self.1 {
            Hash::Sha256 => alg_id::ECDSA_SHA256,
            Hash::Sha384 => alg_id::ECDSA_SHA384,
            Hash::Sha512 => alg_id::ECDSA_SHA512,
        }
    }
}
