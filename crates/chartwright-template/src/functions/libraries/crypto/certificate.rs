//! X.509 certificates, with the fields and extensions that Helm gives them.

use std::net::IpAddr;

use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::key::Key;
use super::{der, pem};
use crate::functions::libraries::random;
use crate::functions::libraries::time::Time;
use crate::{Context, Error, Result};

const NANOS_PER_DAY: i64 = 86_400_000_000_000;
const VERSION_3: u8 = 2;

/// 2.5.4.3
const COMMON_NAME: &[u8] = &[0x55, 4, 3];
/// 2.5.29.*
const SUBJECT_KEY_ID: &[u8] = &[0x55, 29, 14];
const KEY_USAGE: &[u8] = &[0x55, 29, 15];
const ALTERNATIVE_NAMES: &[u8] = &[0x55, 29, 17];
const BASIC_CONSTRAINTS: &[u8] = &[0x55, 29, 19];
const AUTHORITY_KEY_ID: &[u8] = &[0x55, 29, 35];
const EXTENDED_KEY_USAGE: &[u8] = &[0x55, 29, 37];
/// 1.3.6.1.5.5.7.3.*
const SERVER_AUTH: &[u8] = &[0x2b, 6, 1, 5, 5, 7, 3, 1];
const CLIENT_AUTH: &[u8] = &[0x2b, 6, 1, 5, 5, 7, 3, 2];

const DIGITAL_SIGNATURE: u8 = 0x80;
const KEY_ENCIPHERMENT: u8 = 0x20;
const CERTIFICATE_SIGNING: u8 = 0x04;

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
    name: Vec<u8>,
    key_id: Option<Vec<u8>>,
    pub public_key: Vec<u8>,
}

pub(super) struct Issuer {
    pub subject: Subject,
    pub key: Key,
}

impl Subject {
    pub fn from_pem(text: &[u8]) -> Result<Self> {
        (pem::decode(text).and_then(|(_, certificate)| Self::from_der(&certificate)))
            .ok_or_else(|| Error::new("unable to decode certificate"))
    }

    fn from_der(certificate: &[u8]) -> Option<Self> {
        let [body, _algorithm, _signature] = der::members(certificate)?[..] else {
            return None;
        };
        let mut fields = der::members(body)?;
        let has_tag = |field: &[u8], number| field.starts_with(&[der::explicit(number)]);
        fields.retain(|version| !has_tag(version, 0));
        let [_serial, _algorithm, _issuer, _validity, name, public_key, ..] = fields[..] else {
            return None;
        };
        let extensions = fields.iter().find(|field| has_tag(field, 3));
        Some(Self {
            name: name.to_vec(),
            key_id: extensions.and_then(|extensions| find_key_id(extensions)),
            public_key: public_key.to_vec(),
        })
    }
}

fn find_key_id(extensions: &[u8]) -> Option<Vec<u8>> {
    let extensions = der::members(der::content(extensions)?)?;
    extensions.into_iter().find_map(|extension| {
        let parts = der::members(extension)?;
        let value = der::content(der::content(parts.last()?)?)?;
        (der::content(parts[0])? == SUBJECT_KEY_ID).then(|| value.to_vec())
    })
}

impl Request<'_> {
    /// The certificate for `key`, as PEM. With no issuer it is signed by `key` itself.
    pub fn issue(&self, cx: Context<'_>, key: &Key, issuer: Option<&Issuer>) -> Result<String> {
        let subject = Subject {
            name: distinguished_name(self.common_name),
            key_id: self.is_authority.then(|| key_id(cx, key)).flatten(),
            public_key: key.public.clone(),
        };
        let (issuer, signer) = issuer.map_or((&subject, key), |it| (&it.subject, &it.key));
        let now = Time::now(cx);
        let expiry = now.clone().plus_nanos(self.days.wrapping_mul(NANOS_PER_DAY));
        let body = der::sequence(&[
            der::element(der::explicit(0), &der::unsigned(&[VERSION_3])),
            der::unsigned(&random::bytes::<16>(cx)?),
            signer.algorithm.clone(),
            issuer.name.clone(),
            der::sequence(&[time(&now), time(&expiry)]),
            subject.name.clone(),
            subject.public_key.clone(),
            der::element(der::explicit(3), &self.extensions(&subject, issuer)),
        ]);
        let signature = (signer.sign)(&body).ok_or_else(|| Error::new("the key cannot sign"))?;
        let parts = [body, signer.algorithm.clone(), der::bit_string(&signature, 0)];
        Ok(pem::encode("CERTIFICATE", &der::sequence(&parts)))
    }

    fn extensions(&self, subject: &Subject, issuer: &Subject) -> Vec<u8> {
        let signing = if self.is_authority { CERTIFICATE_SIGNING } else { 0 };
        let usage = DIGITAL_SIGNATURE | KEY_ENCIPHERMENT | signing;
        let usage = der::bit_string(&[usage], usage.trailing_zeros() as u8);
        let purposes = [SERVER_AUTH, CLIENT_AUTH].map(|oid| der::element(der::OID, oid));
        let mut all = vec![
            extension(KEY_USAGE, true, &usage),
            extension(EXTENDED_KEY_USAGE, false, &der::sequence(&purposes)),
            extension(BASIC_CONSTRAINTS, true, &der::sequence(&[flag(self.is_authority)])),
        ];
        if let Some(id) = &subject.key_id {
            let id = der::element(der::OCTET_STRING, id);
            all.push(extension(SUBJECT_KEY_ID, false, &id));
        }
        if let Some(id) = issuer.key_id.as_ref().filter(|_| issuer.name != subject.name) {
            let id = der::sequence(&[der::element(der::implicit(0), id)]);
            all.push(extension(AUTHORITY_KEY_ID, false, &id));
        }
        let names = self.alternative_names();
        if !names.is_empty() {
            let are_the_only_names = self.common_name.is_empty();
            all.push(extension(ALTERNATIVE_NAMES, are_the_only_names, &der::sequence(&names)));
        }
        der::sequence(&all)
    }

    fn alternative_names(&self) -> Vec<Vec<u8>> {
        let hosts = (self.dns_names.iter()).map(|name| der::element(der::implicit(2), name));
        let addresses = (self.addresses.iter()).map(|address| match address.to_canonical() {
            IpAddr::V4(address) => der::element(der::implicit(7), &address.octets()),
            IpAddr::V6(address) => der::element(der::implicit(7), &address.octets()),
        });
        hosts.chain(addresses).collect()
    }
}

fn extension(oid: &[u8], is_critical: bool, value: &[u8]) -> Vec<u8> {
    der::sequence(&[
        der::element(der::OID, oid),
        flag(is_critical),
        der::element(der::OCTET_STRING, value),
    ])
}

/// A boolean that is left out when it is false.
fn flag(is_set: bool) -> Vec<u8> {
    if is_set { der::element(der::BOOLEAN, &[0xff]) } else { Vec::new() }
}

fn distinguished_name(common_name: &str) -> Vec<u8> {
    let is_printable = |byte: u8| byte.is_ascii_alphanumeric() || b" '()+,-./:=?".contains(&byte);
    let tag = match common_name {
        "" => return der::sequence(&[]),
        name if name.bytes().all(is_printable) => der::PRINTABLE_STRING,
        _ => der::UTF8_STRING,
    };
    let attribute = der::sequence(&[
        der::element(der::OID, COMMON_NAME),
        der::element(tag, common_name.as_bytes()),
    ]);
    der::sequence(&[der::element(der::SET, &attribute)])
}

/// The years from 1950 to 2049 are written with two digits.
fn time(time: &Time) -> Vec<u8> {
    let text = time.format("20060102150405Z");
    if (&b"1950"[..]..&b"2050"[..]).contains(&&text[..]) {
        der::element(der::UTC_TIME, &text[2..])
    } else {
        der::element(der::GENERALIZED_TIME, &text)
    }
}

/// 160 bits of a hash of the public key.
fn key_id(cx: Context<'_>, key: &Key) -> Option<Vec<u8>> {
    let (_unused_bits, public) = der::content(der::members(&key.public)?.last()?)?.split_first()?;
    Some(if cx.helm().identifies_keys_by_sha256() {
        Sha256::digest(public)[..20].to_vec()
    } else {
        Sha1::digest(public).to_vec()
    })
}
