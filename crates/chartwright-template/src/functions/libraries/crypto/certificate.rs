//! X.509 certificates, with the fields and extensions that Helm gives them.

use std::net::IpAddr;

use der::asn1::{Any, BitString, Ia5String, OctetString, SetOfVec, Uint};
use der::oid::AssociatedOid;
use der::oid::db::rfc4519::COMMON_NAME;
use der::oid::db::rfc5280::{ID_KP_CLIENT_AUTH, ID_KP_SERVER_AUTH};
use der::{Decode, Encode, Sequence, Tag};
use sha1::Sha1;
use sha2::{Digest, Sha256};
use x509_cert::Version;
use x509_cert::attr::AttributeTypeAndValue;
use x509_cert::ext::Extension;
use x509_cert::ext::pkix::name::GeneralName;
use x509_cert::ext::pkix::{
    AuthorityKeyIdentifier, BasicConstraints, ExtendedKeyUsage, KeyUsage, KeyUsages,
    SubjectAltName, SubjectKeyIdentifier,
};
use x509_cert::spki::{AlgorithmIdentifierOwned, SubjectPublicKeyInfoOwned};

use super::key::Key;
use super::pem;
use crate::functions::libraries::random;
use crate::functions::libraries::time::Time;
use crate::internal::RenderingDifferences;
use crate::{Context, Error, Result};

const NANOS_PER_DAY: i64 = 86_400_000_000_000;

#[derive(Sequence)]
struct Certificate {
    body: TbsCertificate,
    algorithm: AlgorithmIdentifierOwned,
    signature: BitString,
}

/// `x509-cert`'s type of this name cannot hold a date before 1970, which Helm writes when a count
/// of days overflows. Names stay encoded here, so that an issuer's is copied byte for byte.
#[derive(Sequence)]
struct TbsCertificate {
    #[asn1(context_specific = "0", optional = "true")]
    version: Option<Version>,
    serial_number: Any,
    algorithm: AlgorithmIdentifierOwned,
    issuer: Any,
    validity: Vec<Any>,
    subject: Any,
    public_key: SubjectPublicKeyInfoOwned,
    #[asn1(context_specific = "1", tag_mode = "IMPLICIT", optional = "true")]
    issuer_unique_id: Option<BitString>,
    #[asn1(context_specific = "2", tag_mode = "IMPLICIT", optional = "true")]
    subject_unique_id: Option<BitString>,
    #[asn1(context_specific = "3", optional = "true")]
    extensions: Option<Vec<Extension>>,
}

/// What a certificate is to say.
#[derive(Default)]
pub(super) struct Request<'r> {
    pub common_name: &'r str,
    pub dns_names: Vec<&'r [u8]>,
    pub addresses: Vec<IpAddr>,
    pub days: i64,
    pub is_authority: bool,
}

/// What a certificate says of its subject, as far as signing others needs it.
pub(super) struct Subject {
    name: Any,
    key_id: Option<OctetString>,
    pub public_key: SubjectPublicKeyInfoOwned,
}

pub(super) struct Issuer {
    pub subject: Subject,
    pub key: Key,
}

impl Subject {
    pub fn from_pem(text: &[u8]) -> Result<Self> {
        let Certificate { body, .. } = pem::decode(text)
            .and_then(|(_, der)| Certificate::from_der(&der).ok())
            .ok_or_else(|| Error::new("unable to decode certificate"))?;
        let key_id = (body.extensions.iter().flatten())
            .find(|extension| extension.extn_id == SubjectKeyIdentifier::OID)
            .and_then(|extension| OctetString::from_der(extension.extn_value.as_bytes()).ok());
        Ok(Self { name: body.subject, key_id, public_key: body.public_key })
    }
}

impl Request<'_> {
    /// The certificate for `key`, as PEM. With no issuer it is signed by `key` itself.
    pub fn issue(&self, cx: Context<'_>, key: &Key, issuer: Option<&Issuer>) -> Result<String> {
        let subject = Subject {
            name: distinguished_name(self.common_name)?,
            key_id: self.is_authority.then(|| key_id(cx, key)).transpose()?,
            public_key: key.public.clone(),
        };
        let (issuer, signer) = issuer.map_or((&subject, key), |it| (&it.subject, &it.key));
        let now = Time::now(cx);
        let expiry = now.clone().plus_nanos(self.days.wrapping_mul(NANOS_PER_DAY));
        let body = TbsCertificate {
            version: Some(Version::V3),
            serial_number: Any::encode_from(&Uint::new(&random::bytes::<16>(cx)?)?)?,
            algorithm: signer.algorithm.clone(),
            issuer: issuer.name.clone(),
            validity: vec![time(&now)?, time(&expiry)?],
            extensions: Some(self.extensions(&subject, issuer)?),
            subject: subject.name,
            public_key: subject.public_key,
            issuer_unique_id: None,
            subject_unique_id: None,
        };
        let signature = BitString::from_bytes(&signer.sign(cx, &body.to_der()?)?)?;
        let certificate = Certificate { body, algorithm: signer.algorithm.clone(), signature };
        Ok(pem::encode("CERTIFICATE", &certificate.to_der()?))
    }

    fn extensions(&self, subject: &Subject, issuer: &Subject) -> der::Result<Vec<Extension>> {
        let mut usage = KeyUsages::DigitalSignature | KeyUsages::KeyEncipherment;
        if self.is_authority {
            usage |= KeyUsages::KeyCertSign;
        }
        let constraints = BasicConstraints { ca: self.is_authority, path_len_constraint: None };
        let mut all = vec![
            extension(&KeyUsage(usage), true)?,
            extension(&ExtendedKeyUsage(vec![ID_KP_SERVER_AUTH, ID_KP_CLIENT_AUTH]), false)?,
            extension(&constraints, true)?,
        ];
        if let Some(id) = &subject.key_id {
            all.push(extension(&SubjectKeyIdentifier(id.clone()), false)?);
        }
        if issuer.key_id.is_some() && issuer.name != subject.name {
            let key_identifier = issuer.key_id.clone();
            let id = AuthorityKeyIdentifier { key_identifier, ..Default::default() };
            all.push(extension(&id, false)?);
        }
        let names = self.alternative_names()?;
        if !names.is_empty() {
            let are_the_only_names = self.common_name.is_empty();
            all.push(extension(&SubjectAltName(names), are_the_only_names)?);
        }
        Ok(all)
    }

    fn alternative_names(&self) -> der::Result<Vec<GeneralName>> {
        let hosts = self.dns_names.iter().map(|it| Ia5String::new(it).map(GeneralName::DnsName));
        let addresses = self.addresses.iter().map(|address| Ok(address.to_canonical().into()));
        hosts.chain(addresses).collect()
    }
}

fn extension<T: AssociatedOid + Encode>(value: &T, critical: bool) -> der::Result<Extension> {
    Ok(Extension { extn_id: T::OID, critical, extn_value: OctetString::new(value.to_der()?)? })
}

fn distinguished_name(common_name: &str) -> der::Result<Any> {
    let is_printable = |byte: u8| byte.is_ascii_alphanumeric() || b" '()+,-./:=?".contains(&byte);
    let tag = match common_name {
        "" => return Any::new(Tag::Sequence, []),
        name if name.bytes().all(is_printable) => Tag::PrintableString,
        _ => Tag::Utf8String,
    };
    let value = Any::new(tag, common_name.as_bytes())?;
    Any::encode_from(&[SetOfVec::try_from([AttributeTypeAndValue { oid: COMMON_NAME, value }])?])
}

/// The years from 1950 to 2049 are written with two digits.
fn time(time: &Time) -> der::Result<Any> {
    let text = time.format("20060102150405Z");
    if (&b"1950"[..]..&b"2050"[..]).contains(&&text[..]) {
        Any::new(Tag::UtcTime, &text[2..])
    } else {
        Any::new(Tag::GeneralizedTime, text)
    }
}

/// 160 bits of a hash of the public key.
fn key_id(cx: Context<'_>, key: &Key) -> der::Result<OctetString> {
    let public = key.public.subject_public_key.raw_bytes();
    if cx.helm().identifies_keys_by_sha256() {
        OctetString::new(&Sha256::digest(public)[..20])
    } else {
        OctetString::new(&Sha1::digest(public)[..])
    }
}

impl From<der::Error> for Error {
    fn from(error: der::Error) -> Self {
        Self::new(format!("cannot encode the key or certificate: {error}"))
    }
}
