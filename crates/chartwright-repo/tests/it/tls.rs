//! Server and client certificates.

use std::sync::Arc;

use chartwright_repo::{Access, ErrorKind};
use rcgen::{BasicConstraints, Certificate, CertificateParams, DnType, IsCa, Issuer, KeyPair};
use rustls::pki_types::PrivateKeyDer;
use rustls::server::WebPkiClientVerifier;
use rustls::{RootCertStore, ServerConfig};

use crate::server::Server;
use crate::workspace::{Workspace, repository};

pub struct Identity {
    parameters: CertificateParams,
    key: KeyPair,
    certificate: Certificate,
}

impl Identity {
    /// Self-signed, as `openssl req -x509` makes it.
    pub fn authority(name: &str, last_year: i32) -> Self {
        let mut parameters = CertificateParams::new([name.to_owned()]).unwrap();
        parameters.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        parameters.distinguished_name.push(DnType::CommonName, "Test authority");
        parameters.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        let key = KeyPair::generate().unwrap();
        Self { certificate: parameters.self_signed(&key).unwrap(), parameters, key }
    }

    fn issue(&self, name: &str) -> Self {
        let parameters = CertificateParams::new([name.to_owned()]).unwrap();
        let (key, issuer) =
            (KeyPair::generate().unwrap(), Issuer::from_params(&self.parameters, &self.key));
        Self { certificate: parameters.signed_by(&key, &issuer).unwrap(), parameters, key }
    }

    pub fn server_config(&self, clients_of: Option<&Self>) -> ServerConfig {
        #[allow(deprecated)]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let verifier = clients_of.map_or_else(WebPkiClientVerifier::no_client_auth, |authority| {
            let mut roots = RootCertStore::empty();
            roots.add(authority.certificate.der().clone()).unwrap();
            WebPkiClientVerifier::builder_with_provider(Arc::new(roots), provider.clone())
                .build()
                .unwrap()
        });
        let key = PrivateKeyDer::Pkcs8(self.key.serialize_der().into());
        let builder =
            ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
        let builder = builder.unwrap().with_client_cert_verifier(verifier);
        builder.with_single_cert(vec![self.certificate.der().clone()], key).unwrap()
    }

    pub fn trusted(&self, workspace: &Workspace) -> Access {
        let mut access = Access::default();
        access.tls.ca_file = Some(workspace.write("ca.pem", self.certificate.pem()));
        access
    }
}

fn fetch(server: &Identity, trusted: &Identity) -> Result<(), ErrorKind> {
    let (server, workspace) =
        (Server::start_tls(server.server_config(None), repository), Workspace::new());
    let fetched = workspace.fetch_db(&server.url, &trusted.trusted(&workspace));
    fetched.map(drop).map_err(|error| error.kind())
}

#[test]
fn a_server_needs_the_right_name_from_a_trusted_authority() {
    let [authority, other] = [(); 2].map(|()| Identity::authority("ca.example.test", 4000));
    assert_eq!(fetch(&authority.issue("127.0.0.1"), &authority), Ok(()));
    assert_eq!(fetch(&authority.issue("example.test"), &authority), Err(ErrorKind::Tls));
    assert_eq!(fetch(&other.issue("127.0.0.1"), &authority), Err(ErrorKind::Tls));
}

#[test]
fn a_self_signed_server_must_be_trusted_named_and_current() {
    let own = Identity::authority("127.0.0.1", 4000);
    assert_eq!(fetch(&own, &own), Ok(()));
    assert_eq!(fetch(&Identity::authority("127.0.0.1", 4000), &own), Err(ErrorKind::Tls));
    for faulty in
        [Identity::authority("example.test", 4000), Identity::authority("127.0.0.1", 2001)]
    {
        assert_eq!(fetch(&faulty, &faulty), Err(ErrorKind::Tls));
    }
}

#[test]
fn an_unknown_authority_is_accepted_only_on_request() {
    let server =
        Server::start_tls(Identity::authority("127.0.0.1", 4000).server_config(None), repository);
    let mut access = Access::default();
    let error = Workspace::new().fetch_db(&server.url, &access).unwrap_err();
    assert!(error.to_string().contains("--ca-file"), "{error}");
    access.tls.insecure = true;
    Workspace::new().fetch_db(&server.url, &access).unwrap();
}

#[test]
fn a_client_certificate_is_presented() {
    let (authority, workspace) = (Identity::authority("127.0.0.1", 4000), Workspace::new());
    let server = Server::start_tls(authority.server_config(Some(&authority)), repository);
    let mut access = authority.trusted(&workspace);
    let error = workspace.fetch_db(&server.url, &access).unwrap_err();
    assert!(error.to_string().contains("--cert-file"), "{error}");

    let client = authority.issue("ci.example.test");
    access.tls.cert_file = Some(workspace.write("client.pem", client.certificate.pem()));
    access.tls.key_file = Some(workspace.write("client.key", client.key.serialize_pem()));
    workspace.fetch_db(&server.url, &access).unwrap();
}
