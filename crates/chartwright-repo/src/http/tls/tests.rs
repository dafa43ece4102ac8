//! Handshakes in memory, with certificates that OpenSSL made.

use std::path::PathBuf;

use rustls::version::{TLS12, TLS13};
use rustls::{ClientConnection, Connection, ServerConfig, ServerConnection};

use super::*;

fn file(name: &str, extension: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata/tls").join(name).with_extension(extension)
}

fn trusting(name: &str) -> Tls {
    Tls { ca_file: Some(file(name, "crt")), ..Tls::default() }
}

/// The verdict on a server, which must be the same in TLS 1.2 and 1.3.
fn connect(client: &Tls, certificate: &str, key: &str) -> std::result::Result<(), rustls::Error> {
    let [old, new] = [&TLS12, &TLS13].map(|version| {
        let mut provider = provider();
        let der = PrivateKeyDer::from_pem_file(file(key, "key")).unwrap();
        let p521 = p521_keys::signing_key(&der);
        if p521.is_some() {
            provider.kx_groups = vec![&p521_keys::KeyExchange];
        }
        let key = p521.unwrap_or_else(|| provider.key_provider.load_private_key(der).unwrap());
        let own = CertifiedKey::new(certificates(&file(certificate, "crt")).unwrap(), key);
        let server = ServerConfig::builder_with_provider(provider.into())
            .with_protocol_versions(&[version])
            .unwrap()
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(own)));
        let client = client_config(client).unwrap();
        let client = ClientConnection::new(client.into(), "localhost".try_into().unwrap());
        handshake(client.unwrap().into(), ServerConnection::new(server.into()).unwrap().into())
    });
    assert_eq!(old.is_ok(), new.is_ok(), "{old:?} and {new:?}");
    new
}

fn handshake(
    mut sender: Connection,
    mut receiver: Connection,
) -> std::result::Result<(), rustls::Error> {
    while sender.is_handshaking() || receiver.is_handshaking() {
        let mut bytes = Vec::new();
        sender.write_tls(&mut bytes).unwrap();
        assert!(!bytes.is_empty(), "the handshake is stuck");
        let mut rest = bytes.as_slice();
        while !rest.is_empty() {
            receiver.read_tls(&mut rest).unwrap();
            receiver.process_new_packets()?;
        }
        std::mem::swap(&mut sender, &mut receiver);
    }
    Ok(())
}

#[test]
fn an_authority_may_use_any_curve_with_any_hash() {
    for (curve, hash) in [(521, 256), (521, 384), (521, 512), (384, 512), (256, 512)] {
        let certificate = format!("by-p{curve}-sha{hash}");
        connect(&trusting(&format!("ca-p{curve}")), &certificate, "p256").unwrap();
        // This authority has the same name and another key.
        connect(&trusting("ca-other"), &certificate, "p256").unwrap_err();
    }
}

#[test]
fn a_server_may_have_a_p521_key_but_must_own_its_certificate() {
    connect(&trusting("ca-p256"), "p521", "p521").unwrap();
    assert_eq!(
        connect(&trusting("ca-p256"), "p521", "other-p521"),
        Err(CertificateError::BadSignature.into())
    );
}

#[test]
fn trust_in_a_servers_own_certificate_covers_no_other() {
    connect(&trusting("p521"), "p521", "p521").unwrap();
    connect(&trusting("p521"), "by-p256-sha512", "p256").unwrap_err();
}

/// Such a certificate has no list of host names, so Helm too accepts it only unverified.
#[test]
fn a_version_1_server_is_accepted_only_without_verification() {
    let insecure = Tls { insecure: true, ..Tls::default() };
    connect(&insecure, "version-1", "p256").unwrap();
    connect(&insecure, "version-1", "other-p256").unwrap_err();
    connect(&trusting("ca-p256"), "version-1", "p256").unwrap_err();
}

#[test]
fn a_client_certificate_may_be_version_1_or_p521_and_needs_its_own_key() {
    let load = |name, key| identity(&file(name, "crt"), &file(key, "key"), &provider());
    load("version-1", "p256").unwrap();
    load("p521", "p521").unwrap();
    for (certificate, key) in [("version-1", "other-p256"), ("p521", "other-p521")] {
        let error = load(certificate, key).unwrap_err();
        assert!(error.to_string().contains("is not the key of"), "{error}");
    }
}
