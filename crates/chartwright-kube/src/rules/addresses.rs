//! IP addresses, and ranges of them.

use std::net::{IpAddr, Ipv4Addr};

use super::{Audit, Format};
use crate::field::Field;

/// Reads an address as Kubernetes does, which lets the parts of IPv4 have leading zeros.
pub(super) fn ip_address(text: &str) -> Option<IpAddr> {
    let with_zeros = || {
        let parts =
            text.split('.').map(|part| part.parse().ok().filter(|_| !part.starts_with('+')));
        let octets: [u8; 4] = parts.collect::<Option<Vec<u8>>>()?.try_into().ok()?;
        Some(IpAddr::V4(Ipv4Addr::from(octets)))
    };
    text.parse().ok().or_else(with_zeros).map(|address: IpAddr| address.to_canonical())
}

/// A range of addresses in CIDR notation.
#[derive(Clone, Copy)]
pub(super) struct Network {
    address: IpAddr,
    prefix: u32,
}

impl Network {
    pub fn parse(text: &str) -> Option<Network> {
        let (address, prefix) = text.split_once('/')?;
        let bits = if address.contains(':') { 128 } else { 32 };
        let prefix =
            prefix.parse().ok().filter(|length| *length <= bits && !prefix.starts_with('+'))?;
        Some(Network { address: ip_address(address)?, prefix })
    }

    pub fn strictly_contains(self, other: Network) -> bool {
        let common_bits = match (self.address, other.address) {
            (IpAddr::V4(this), IpAddr::V4(that)) => {
                (this.to_bits() ^ that.to_bits()).leading_zeros()
            }
            (IpAddr::V6(this), IpAddr::V6(that)) => {
                (this.to_bits() ^ that.to_bits()).leading_zeros()
            }
            _ => return false,
        };
        other.prefix > self.prefix && common_bits >= self.prefix
    }
}

/// An address that another machine can reach.
pub(super) fn routable_address(audit: &mut Audit, address: Field<'_>) {
    audit.strict_format(address, Format::Ip);
    let is_local = match ip_address(address.text()) {
        Some(ip) if ip.is_unspecified() || ip.is_loopback() => true,
        Some(IpAddr::V4(ip)) => ip.is_link_local() || ip.octets()[..3] == [224, 0, 0],
        Some(IpAddr::V6(ip)) => ip.is_unicast_link_local() || ip.segments()[0] & 0xff0f == 0xff02,
        None => false,
    };
    audit.ensure(!is_local, address, "not be an unspecified, loopback or link-local address");
}
