//! Endpoints and endpoint slices.

use super::addresses::{ip_address, routable_address};
use super::names::is_domain;
use super::pod::PROTOCOLS;
use super::{Audit, Format};
use crate::field::Field;
use crate::object::Object;

pub(super) fn endpoints(audit: &mut Audit, object: &Object<'_>) {
    for subset in object.root.get("subsets").items() {
        let (ready, unready) = (subset.get("addresses"), subset.get("notReadyAddresses"));
        if unready.is_empty() {
            audit.required(ready);
        }
        for address in ready.items().chain(unready.items()) {
            if audit.required(address.get("ip")) {
                routable_address(audit, address.get("ip"));
            }
            audit.format(address.get("hostname"), Format::DnsLabel);
            audit.strict_format(address.get("nodeName"), Format::DnsName);
        }
        let ports = subset.get("ports");
        for port in ports.items() {
            if ports.len() > 1 {
                audit.required_when(port.get("name"), "when there are several ports");
            }
            audit.required(port.get("port"));
            audit.port_number(port.get("port"));
            audit.one_of(port.get("protocol"), &PROTOCOLS);
            port_names(audit, port);
        }
    }
}

pub(super) fn endpoint_slice(audit: &mut Audit, object: &Object<'_>) {
    let [family, endpoints, ports] =
        ["addressType", "endpoints", "ports"].map(|key| object.root.get(key));
    audit.required_one_of(family, &["IPv4", "IPv6", "FQDN"]);
    audit.at_most_items(endpoints, 1000);

    for endpoint in endpoints.items() {
        let addresses = endpoint.get("addresses");
        audit.required(addresses);
        audit.at_most_items(addresses, 100);
        addresses.items().for_each(|address| address_of_family(audit, address, family.text()));
        audit.strict_format(endpoint.get("hostname"), Format::DnsLabel);
        if audit.minor >= 21 {
            audit.strict_format(endpoint.get("nodeName"), Format::DnsName);
        }
        let zones = || endpoint.at("hints.forZones").items().map(|zone| zone.get("name"));
        zones().for_each(|zone| audit.format(zone, Format::LabelValue));
        audit.unique(zones());
        for node in endpoint.at("hints.forNodes").items() {
            audit.required_format(node.get("name"), Format::DnsName);
        }
    }
    for port in ports.items() {
        audit.strictly_one_of(port.get("protocol"), &PROTOCOLS);
        port_names(audit, port);
    }
    audit.unique_by(ports.items().map(|port| (port, port.get("name").text())), "name");
}

fn port_names(audit: &mut Audit, port: Field<'_>) {
    audit.format(port.get("name"), Format::DnsLabel);
    audit.strict_format(port.get("appProtocol"), Format::LabelKey);
}

fn address_of_family(audit: &mut Audit, address: Field<'_>, family: &str) {
    if family == "FQDN" {
        let name = address.text().strip_suffix('.').unwrap_or(address.text());
        return audit.ensure(is_domain(name, 2), address, "be a domain name with a dot in it");
    }
    if audit.minor >= 21 {
        routable_address(audit, address);
    } else {
        audit.strict_format(address, Format::Ip);
    }
    let is_of_family =
        ip_address(address.text()).is_none_or(|ip| ip.is_ipv4() != (family == "IPv6"));
    audit.ensure(is_of_family, address, "be of the slice's `addressType`");
}
