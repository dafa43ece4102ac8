//! Describes why a request failed, and decides whether to retry it.

use std::io;

use chartwright_yaml::secrets::mask_text;

use super::tls::webpki_cause;
use crate::{Error, ErrorKind};

pub(super) enum Fault {
    /// A retry may succeed.
    Temporary(Error),
    Permanent(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Permanent(error)
    }
}

impl Fault {
    pub(super) fn of(cause: &ureq::Error, shown_url: &str) -> Self {
        let error =
            |kind, reason: &str| Error::new(kind, format!("cannot fetch {shown_url}: {reason}"));
        match cause {
            ureq::Error::Timeout(_) => Self::Permanent(error(ErrorKind::Timeout, "timed out")),
            ureq::Error::Io(cause) => match tls_cause(cause) {
                Some(cause) => Self::Permanent(error(ErrorKind::Tls, &describe_tls(cause))),
                None => Self::Temporary(error(ErrorKind::Network, &describe_io(cause))),
            },
            ureq::Error::ConnectionFailed | ureq::Error::HostNotFound => {
                Self::Temporary(error(ErrorKind::Network, &cause.to_string()))
            }
            // This error quotes the URL with its query.
            ureq::Error::BadUri(_) => Self::Permanent(error(ErrorKind::Invalid, "malformed URL")),
            _ => Self::Permanent(error(ErrorKind::Network, &mask_text(&cause.to_string()))),
        }
    }
}

fn tls_cause(error: &io::Error) -> Option<&rustls::Error> {
    error.get_ref()?.downcast_ref()
}

fn describe_tls(error: &rustls::Error) -> String {
    use rustls::AlertDescription::{BadCertificate, CertificateRequired};
    match error {
        rustls::Error::InvalidMessage(_) => {
            "the server does not speak TLS; use http://, or --plain-http for a registry".to_owned()
        }
        rustls::Error::InvalidCertificate(rustls::CertificateError::UnknownIssuer) => {
            "the server's certificate is signed by an unknown authority; name it with --ca-file"
                .to_owned()
        }
        _ if webpki_cause(error) == Some(&webpki::Error::CaUsedAsEndEntity) => {
            "the server presents an unknown authority's certificate as its own; name that certificate with --ca-file"
                .to_owned()
        }
        _ if webpki_cause(error) == Some(&webpki::Error::UnsupportedCertVersion) =>
        {
            "the server's certificate is X.509 version 1, which has no list of host names to verify; issue it again with a subjectAltName"
                .to_owned()
        }
        rustls::Error::AlertReceived(BadCertificate | CertificateRequired) => {
            "the server wants a client certificate; see --cert-file and --key-file".to_owned()
        }
        _ => error.to_string(),
    }
}

fn describe_io(error: &io::Error) -> String {
    use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    match error.kind() {
        BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof => {
            "the connection was cut before the whole answer had arrived".to_owned()
        }
        _ => error.to_string(),
    }
}
