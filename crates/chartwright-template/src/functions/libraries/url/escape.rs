//! Percent-encoding. Each part of a URL leaves other punctuation as it is.

use data_encoding::{HEXUPPER, HEXUPPER_PERMISSIVE};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    User,
    Host,
    /// What follows the `%` of an IPv6 address.
    HostZone,
    Path,
    Fragment,
}

impl Part {
    fn keeps(self, byte: u8) -> bool {
        let punctuation: &[u8] = match self {
            Self::User => b"",
            Self::Host | Self::HostZone => b":!'()*[]<>\"",
            Self::Path => b":/@",
            Self::Fragment => b":/@?!()*",
        };
        byte.is_ascii_alphanumeric() || b"-_.~$&+,;=".contains(&byte) || punctuation.contains(&byte)
    }

    fn may_hold_raw(self, byte: u8) -> bool {
        match self {
            Self::Host | Self::HostZone => !byte.is_ascii() || self.keeps(byte),
            Self::User => self.keeps(byte) || b":!'()*@".contains(&byte),
            Self::Path | Self::Fragment => true,
        }
    }

    fn may_hold_escaped(self, byte: u8) -> bool {
        match self {
            Self::Host => byte == b'%' || !byte.is_ascii(),
            Self::HostZone => byte == b'%' || byte == b' ' || self.keeps(byte),
            Self::User | Self::Path | Self::Fragment => true,
        }
    }
}

pub(super) fn escape(text: &[u8], part: Part) -> Vec<u8> {
    let mut escaped = Vec::with_capacity(text.len());
    for &byte in text {
        if part.keeps(byte) {
            escaped.push(byte);
        } else {
            escaped.push(b'%');
            escaped.extend(HEXUPPER.encode(&[byte]).bytes());
        }
    }
    escaped
}

pub(super) fn unescape(mut text: &[u8], part: Part) -> Result<Vec<u8>, &'static str> {
    let mut plain = Vec::with_capacity(text.len());
    while let Some(&byte) = text.split_off_first() {
        if byte == b'%' {
            let digits = text.split_off(..2);
            let decoded = digits.and_then(|digits| HEXUPPER_PERMISSIVE.decode(digits).ok());
            let allowed = decoded.filter(|decoded| part.may_hold_escaped(decoded[0]));
            plain.extend(allowed.ok_or("invalid URL escape")?);
        } else if part.may_hold_raw(byte) {
            plain.push(byte);
        } else if part == Part::User {
            return Err("invalid character in user name or password");
        } else {
            return Err("invalid character in host name");
        }
    }
    Ok(plain)
}
