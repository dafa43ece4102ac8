//! The template functions that make keys and certificates.

use super::certificate::{Issuer, Request, Subject};
use super::key::Key;
use super::{cost, dsa, pem, placeholder};
use crate::format::quoted;
use crate::{
    Access, Arguments, Context, Data, Error, Field, Function, GoType, Int, List, Parameter, Result,
    Return, Str, Struct, Value, function,
};

pub(crate) static FUNCTIONS: &[Function] = &[
    function!("genPrivateKey", private_key).random(),
    function!("buildCustomCert", custom),
    function!("genCA", |cx, Authority(request)| issue(cx, request, None, None)).random(),
    function!("genCAWithKey", |cx, Authority(request), key| issue(cx, request, None, Some(key)))
        .random(),
    function!("genSelfSignedCert", |cx, request| issue(cx, request, None, None)).random(),
    function!("genSelfSignedCertWithKey", |cx, request, key| issue(cx, request, None, Some(key)))
        .random(),
    function!("genSignedCert", |cx, request, ca| issue(cx, request, Some(ca), None)).random(),
    function!("genSignedCertWithKey", |cx, request, ca, key| issue(
        cx,
        request,
        Some(ca),
        Some(key)
    ))
    .random(),
];

static PAIR: GoType = GoType::new("sprig.certificate");

/// A certificate and its key, as PEM.
struct Pair<'a> {
    certificate: Str<'a>,
    key: Str<'a>,
}

/// The request that a name and a number of days make.
struct Authority<'a>(Request<'a>);

fn private_key(cx: Context<'_>, kind: Str<'_>) -> Result<Vec<u8>> {
    cx.spend(cost::ELLIPTIC_KEY)?;
    let pem = match kind {
        b"" | b"rsa" => rsa_key(cx, 4096, cost::RSA_4096)?.pem,
        b"dsa" if cx.host().quick_secrets => placeholder::dsa(cx)?,
        b"dsa" => {
            cx.spend(cost::DSA)?;
            dsa::generate(cx, &mut *cx.random()?)?
        }
        b"ecdsa" => Key::generate_p256(&mut *cx.random()?)?.pem,
        b"ed25519" => Key::generate_ed25519(&mut *cx.random()?)?.pem,
        _ => return Ok([b"Unknown type ", kind].concat()),
    };
    Ok(pem.into())
}

fn rsa_key(cx: Context<'_>, bits: u32, steps: usize) -> Result<Key> {
    if cx.host().quick_secrets {
        return placeholder::rsa(cx);
    }
    cx.spend(steps)?;
    Key::generate_rsa(cx, &mut *cx.random()?, bits)
}

/// Each part must be readable, but Helm does not ask that they belong together.
fn custom<'a>(cx: Context<'a>, certificate: Str<'_>, key: Str<'_>) -> Result<Pair<'a>> {
    cx.spend(certificate.len() + key.len())?;
    let decode = |text, what| match pem::decode_base64(text) {
        Some(decoded) => Ok(cx.copy(decoded)),
        None => Err(Error::new(format!("unable to decode base64 {what}"))),
    };
    let certificate = decode(certificate, "certificate")?;
    let key = decode(key, "private key")?;
    Subject::from_pem(certificate)?;
    if pem::decode(key).is_none_or(|(label, _)| label != dsa::LABEL.as_bytes()) {
        Key::from_pem(cx, key)?;
    }
    Ok(Pair { certificate, key })
}

/// With no issuer the certificate is self-signed. With no key it gets a new one.
fn issue<'a>(
    cx: Context<'a>,
    request: Request<'_>,
    issuer: Option<Pair<'_>>,
    key: Option<Str<'_>>,
) -> Result<Pair<'a>> {
    let issuer = issuer.map(|pair| read_issuer(cx, pair)).transpose()?;
    let key = match key {
        Some(text) => Key::from_pem(cx, text)?,
        None => rsa_key(cx, 2048, cost::RSA_2048)?,
    };
    Ok(Pair {
        certificate: cx.copy(request.issue(cx, &key, issuer.as_ref())?),
        key: cx.copy(key.pem),
    })
}

fn read_issuer(cx: Context<'_>, pair: Pair<'_>) -> Result<Issuer> {
    cx.spend(pair.certificate.len())?;
    let subject = Subject::from_pem(pair.certificate)?;
    let key = Key::from_pem(cx, pair.key)?;
    if key.public != subject.public_key {
        return Err(Error::new("the CA's key does not match its certificate"));
    }
    Ok(Issuer { subject, key })
}

fn take_name<'a>(arguments: &mut Arguments<'a, '_>) -> Result<&'a str> {
    str::from_utf8(Str::take(arguments)?).map_err(|_| Error::new("the name is not valid UTF-8"))
}

/// Takes a list of strings, each of which `read` must accept as `what`.
fn take_each<'a, T>(
    arguments: &mut Arguments<'a, '_>,
    what: &str,
    read: fn(Str<'a>) -> Option<T>,
) -> Result<Vec<T>> {
    let cx = arguments.context();
    let read_item = |item: Value<'a>| {
        let text = (item.as_str()).ok_or_else(|| Error::new(format!("{what} must be a string")))?;
        cx.spend(8 + text.len())?;
        read(text).ok_or_else(|| Error::new(format!("{} is not {what}", quoted(text))))
    };
    List::take(arguments)?.iter().map(read_item).collect()
}

/// A name, IP addresses, DNS names and a number of days.
impl<'a> Parameter<'a, '_> for Request<'a> {
    const ARGUMENTS: usize = 4;

    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        Ok(Self {
            common_name: take_name(arguments)?,
            addresses: take_each(arguments, "an IP address", |text| {
                str::from_utf8(text).ok()?.parse().ok()
            })?,
            dns_names: take_each(arguments, "an ASCII DNS name", |text| {
                text.is_ascii().then_some(text)
            })?,
            days: Int::take(arguments)?.0,
            is_authority: false,
        })
    }
}

impl<'a> Parameter<'a, '_> for Authority<'a> {
    const ARGUMENTS: usize = 2;

    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        Ok(Self(Request {
            common_name: take_name(arguments)?,
            days: Int::take(arguments)?.0,
            is_authority: true,
            ..Request::default()
        }))
    }
}

impl<'a> Parameter<'a, '_> for Pair<'a> {
    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        arguments.take("sprig.certificate", |value, _| match value.data {
            Data::Struct(pair, _) if pair.go_type == &PAIR => Some(Self {
                certificate: pair.field("Cert")?.as_str()?,
                key: pair.field("Key")?.as_str()?,
            }),
            _ => None,
        })
    }
}

impl<'a> Return<'a> for Pair<'a> {
    fn into_value(self, cx: Context<'a>) -> Result<Value<'a>> {
        let fields = [Field::new("Cert", self.certificate), Field::new("Key", self.key)];
        Ok(Struct::new(cx, &PAIR, &fields).into_value(cx, Access::Copy))
    }
}
