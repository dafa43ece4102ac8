//! The TLS settings of a connection: algorithms, trusted certificates and the client's certificate.

mod ecdsa;
mod p521_keys;
mod verifier;

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, SubjectPublicKeyInfoDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{CertificateError, ClientConfig};

use self::verifier::Verifier;
use crate::{Error, Result, Tls, files};

pub(super) fn client_config(tls: &Tls) -> Result<ClientConfig> {
    let provider = Arc::new(provider());
    let trusted = tls.ca_file.as_deref().map(certificates).transpose()?.unwrap_or_default();
    let verifier = Verifier::new(trusted, tls.insecure, provider.signature_verification_algorithms);
    let builder = ClientConfig::builder_with_provider(provider.clone())
        .with_safe_default_protocol_versions()
        .map_err(|error| Error::invalid(error.to_string()))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    match (&tls.cert_file, &tls.key_file) {
        (None, None) => Ok(builder.with_no_client_auth()),
        (Some(cert_file), Some(key_file)) => {
            let identity = identity(cert_file, key_file, &provider)?;
            Ok(builder.with_client_cert_resolver(Arc::new(identity)))
        }
        _ => Err(Error::invalid("a client certificate needs both --cert-file and --key-file")),
    }
}

/// ring's algorithms, and those that Helm has besides.
fn provider() -> CryptoProvider {
    // rustls prefers AWS-LC for its post-quantum key exchange. That library runs code whenever the
    // process starts, which would slow down every render of a local chart.
    #[allow(deprecated)]
    let mut provider = rustls::crypto::ring::default_provider();
    provider.signature_verification_algorithms =
        ecdsa::added_to(provider.signature_verification_algorithms);
    provider.kx_groups.push(&p521_keys::KeyExchange);
    provider
}

/// Built here because rustls's own constructor refuses an X.509 version 1 certificate.
fn identity(
    cert_file: &Path,
    key_file: &Path,
    provider: &CryptoProvider,
) -> Result<SingleCertAndKey> {
    let chain = certificates(cert_file)?;
    let certified = public_key(&chain[0]).map_err(|error| unusable(cert_file, error))?;
    let der = read_pem::<PrivateKeyDer<'_>>(key_file, "unencrypted private key")?.swap_remove(0);
    let key = match p521_keys::signing_key(&der) {
        Some(key) => key,
        None => provider.key_provider.load_private_key(der).map_err(|it| unusable(key_file, it))?,
    };
    if key.public_key().is_some_and(|own| own != certified) {
        return Err(unusable(
            key_file,
            format_args!("it is not the key of {}", cert_file.display()),
        ));
    }
    Ok(CertifiedKey::new(chain, key).into())
}

/// Verifies nothing. webpki reads version 1 certificates only with its parser for trust anchors.
fn public_key(
    certificate: &CertificateDer<'_>,
) -> std::result::Result<SubjectPublicKeyInfoDer<'static>, webpki::Error> {
    Ok(webpki::spki_for_anchor(&webpki::anchor_from_trusted_cert(certificate)?))
}

/// The reason for refusing a certificate, where rustls has no name of its own for it.
pub(super) fn webpki_cause(error: &rustls::Error) -> Option<&webpki::Error> {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::Other(cause)) => cause.0.downcast_ref(),
        _ => None,
    }
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    read_pem(path, "certificate")
}

/// The items of one kind in a file: at least one.
fn read_pem<T: PemObject>(path: &Path, kind: &str) -> Result<Vec<T>> {
    let text =
        files::read_optional(path)?.ok_or_else(|| unusable(path, "there is no such file"))?;
    // The parser's own messages quote the file, which may hold a key.
    let items = T::pem_slice_iter(&text)
        .map(|item| item.map_err(|_| unusable(path, "it is not valid PEM")));
    let items = items.collect::<Result<Vec<_>>>()?;
    if items.is_empty() {
        return Err(unusable(path, format_args!("it holds no PEM {kind}")));
    }
    Ok(items)
}

fn unusable(path: &Path, reason: impl Display) -> Error {
    Error::invalid(format!("cannot use {}: {reason}", path.display()))
}

#[cfg(test)]
mod tests;
