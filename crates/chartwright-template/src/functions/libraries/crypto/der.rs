//! As much of ASN.1's DER as a certificate needs.

use rsa::pkcs8::der::{AnyRef, Decode, Reader, SliceReader};

pub(super) const BOOLEAN: u8 = 0x01;
const INTEGER: u8 = 0x02;
const BIT_STRING: u8 = 0x03;
pub(super) const OCTET_STRING: u8 = 0x04;
pub(super) const NULL: u8 = 0x05;
pub(super) const OID: u8 = 0x06;
pub(super) const UTF8_STRING: u8 = 0x0c;
pub(super) const PRINTABLE_STRING: u8 = 0x13;
pub(super) const UTC_TIME: u8 = 0x17;
pub(super) const GENERALIZED_TIME: u8 = 0x18;
const SEQUENCE: u8 = 0x30;
pub(super) const SET: u8 = 0x31;

/// The tag `[number]` in place of a value's own.
pub(super) const fn implicit(number: u8) -> u8 {
    0x80 | number
}

/// The tag `[number]` around a value.
pub(super) const fn explicit(number: u8) -> u8 {
    0xa0 | number
}

pub(super) fn element(tag: u8, content: &[u8]) -> Vec<u8> {
    if let Ok(short @ ..0x80) = u8::try_from(content.len()) {
        return [&[tag, short], content].concat();
    }
    let length = content.len().to_be_bytes();
    let length = without_leading_zeros(&length);
    [&[tag, 0x80 | length.len() as u8], length, content].concat()
}

pub(super) fn sequence(members: &[Vec<u8>]) -> Vec<u8> {
    element(SEQUENCE, &members.concat())
}

/// From big-endian bytes.
pub(super) fn unsigned(bytes: &[u8]) -> Vec<u8> {
    match without_leading_zeros(bytes) {
        digits @ [0..0x80, ..] => element(INTEGER, digits),
        digits => element(INTEGER, &[&[0], digits].concat()),
    }
}

pub(super) fn bit_string(bytes: &[u8], unused_bits: u8) -> Vec<u8> {
    element(BIT_STRING, &[&[unused_bits], bytes].concat())
}

fn without_leading_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..]
}

/// What is inside an element.
pub(super) fn content(element: &[u8]) -> Option<&[u8]> {
    Some(AnyRef::from_der(element).ok()?.value())
}

/// The whole elements that are inside an element.
pub(super) fn members(element: &[u8]) -> Option<Vec<&[u8]>> {
    let mut reader = SliceReader::new(content(element)?).ok()?;
    let mut members = Vec::new();
    while !reader.is_finished() {
        members.push(reader.tlv_bytes().ok()?);
    }
    Some(members)
}
