//! Whom a connection trusts, and how it identifies itself.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore};

use crate::{Error, Result, Tls};

pub(super) fn client_config(tls: &Tls) -> Result<ClientConfig> {
    // rustls prefers AWS-LC for its post-quantum key exchange. That library runs code whenever the
    // process starts, which a render of a local chart would pay for.
    #[allow(deprecated)]
    let provider = Arc::new(crypto::ring::default_provider());
    let verifier = Verifier::new(tls, provider.signature_verification_algorithms)?;
    let builder = ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(|error| Error::invalid(error.to_string()))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    match (&tls.cert_file, &tls.key_file) {
        (None, None) => Ok(builder.with_no_client_auth()),
        (Some(cert_file), Some(key_file)) => {
            let key = PrivateKeyDer::from_pem_file(key_file);
            let key = key.map_err(|error| unusable(key_file, error))?;
            let config = builder.with_client_auth_cert(certificates(cert_file)?, key);
            config.map_err(|error| unusable(key_file, error))
        }
        _ => Err(Error::invalid("a client certificate needs both --cert-file and --key-file")),
    }
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let read = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
    let certificates: Vec<_> = read.map_err(|error| unusable(path, error))?;
    if certificates.is_empty() {
        return Err(unusable(path, "it holds no PEM certificate"));
    }
    Ok(certificates)
}

fn unusable(path: &Path, reason: impl Display) -> Error {
    Error::invalid(format!("cannot use {}: {reason}", path.display()))
}

/// The usual verification, except that a server may present a trusted authority's certificate as
/// its own. `openssl req -x509` makes such certificates, and Helm accepts them.
#[derive(Debug)]
struct Verifier {
    insecure: bool,
    trusted: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Verifier {
    fn new(tls: &Tls, algorithms: WebPkiSupportedAlgorithms) -> Result<Self> {
        let own = tls.ca_file.as_deref().map(certificates).transpose()?;
        let mut trusted = own.unwrap_or_default();
        if !tls.insecure {
            // A private server may well redirect to public storage.
            trusted.extend(rustls_native_certs::load_native_certs().certs);
        }
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(trusted.iter().cloned());
        Ok(Self { insecure: tls.insecure, trusted, roots, algorithms })
    }
}

/// This fault is reported only for a certificate whose dates have passed their check.
fn is_authority_as_server(error: &rustls::Error) -> bool {
    let rustls::Error::InvalidCertificate(CertificateError::Other(cause)) = error else {
        return false;
    };
    cause.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity)
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> std::result::Result<ServerCertVerified, rustls::Error> {
        if self.insecure {
            return Ok(ServerCertVerified::assertion());
        }
        let parsed = ParsedCertificate::try_from(presented)?;
        let (roots, algorithms) = (&self.roots, self.algorithms.all);
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            roots,
            intermediates,
            now,
            algorithms,
        ) {
            Err(error) if is_authority_as_server(&error) => {
                if !self.trusted.contains(presented) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
            }
            verdict => verdict?,
        }
        verify_server_name(&parsed, name)?;
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> std::result::Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> std::result::Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<rustls::SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
