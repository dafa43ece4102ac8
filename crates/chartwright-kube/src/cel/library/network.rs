//! Kubernetes' libraries of IP addresses and their ranges.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Answer, parsed};
use crate::cel::CelValue::{self, Bool, Int, Ip, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cidr {
    address: IpAddr,
    prefix: u8,
}

/// Unlike fields, the library takes no leading zeros and no IPv4 address inside an IPv6 one.
fn address(text: &str) -> Option<IpAddr> {
    text.parse().ok().filter(|address: &IpAddr| address.to_canonical() == *address)
}

impl Cidr {
    fn parse(text: &str) -> Option<Cidr> {
        let (start, length) = text.split_once('/')?;
        let (address, prefix) = (address(start)?, length.parse::<u8>().ok()?);
        let bits = if address.is_ipv4() { 32 } else { 128 };
        (prefix <= bits && prefix.to_string() == length).then_some(Cidr { address, prefix })
    }

    fn masked(self) -> Cidr {
        let mask = !u128::MAX.checked_shr(self.prefix.into()).unwrap_or(0);
        let address = match self.address {
            IpAddr::V4(it) => Ipv4Addr::from_bits(it.to_bits() & (mask >> 96) as u32).into(),
            IpAddr::V6(it) => Ipv6Addr::from_bits(it.to_bits() & mask).into(),
        };
        Cidr { address, ..self }
    }

    fn has_address(self, address: IpAddr) -> CelValue {
        Bool(Cidr { address, ..self }.masked() == self.masked())
    }

    fn has_range(self, other: Cidr) -> CelValue {
        if other.prefix < self.prefix { Bool(false) } else { self.has_address(other.address) }
    }
}

impl fmt::Display for Cidr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.address, self.prefix)
    }
}

pub(super) fn call(function: &str, arguments: &[CelValue]) -> Answer {
    const ADDRESS: &str = "an IP address";
    const RANGE: &str = "a range in CIDR notation";
    Some(Ok(match (function, arguments) {
        ("ip", [Text(text)]) => return parsed(address(text).map(Ip), ADDRESS),
        ("isIP", [Text(text)]) => Bool(address(text).is_some()),
        ("ip.isCanonical", [Text(text)]) => {
            return parsed(address(text).map(|it| Bool(it.to_string() == **text)), ADDRESS);
        }
        ("cidr", [Text(text)]) => return parsed(Cidr::parse(text).map(CelValue::Cidr), RANGE),
        ("isCIDR", [Text(text)]) => Bool(Cidr::parse(text).is_some()),
        ("family", [Ip(address)]) => Int(if address.is_ipv4() { 4 } else { 6 }),
        (_, [Ip(address)]) => Bool(has_property(*address, function)?),
        (_, [CelValue::Cidr(range), others @ ..]) => match (function, others) {
            ("ip", []) => Ip(range.address),
            ("masked", []) => CelValue::Cidr(range.masked()),
            ("prefixLength", []) => Int(range.prefix.into()),
            ("containsIP", [Ip(address)]) => range.has_address(*address),
            ("containsIP", [Text(text)]) => {
                return parsed(address(text).map(|it| range.has_address(it)), ADDRESS);
            }
            ("containsCIDR", [CelValue::Cidr(other)]) => range.has_range(*other),
            ("containsCIDR", [Text(text)]) => {
                return parsed(Cidr::parse(text).map(|it| range.has_range(it)), RANGE);
            }
            _ => return None,
        },
        _ => return None,
    }))
}

fn has_property(address: IpAddr, property: &str) -> Option<bool> {
    let (is_link_local, is_link_multicast) = match address {
        IpAddr::V4(it) => (it.is_link_local(), it.octets().starts_with(&[224, 0, 0])),
        IpAddr::V6(it) => (it.is_unicast_link_local(), it.segments()[0] & 0xff0f == 0xff02),
    };
    let is_for_many = address.is_multicast() || address == Ipv4Addr::BROADCAST;
    Some(match property {
        "isUnspecified" => address.is_unspecified(),
        "isLoopback" => address.is_loopback(),
        "isLinkLocalUnicast" => is_link_local,
        "isLinkLocalMulticast" => is_link_multicast,
        "isGlobalUnicast" => {
            !(address.is_unspecified() || address.is_loopback() || is_link_local || is_for_many)
        }
        _ => return None,
    })
}
