//! Network policies.

use super::addresses::Network;
use super::pod::{PROTOCOLS, port_or_name};
use super::selectors::label_selector;
use super::{Audit, Format};
use crate::field::Field;
use crate::object::Object;

pub(super) fn network_policy(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    label_selector(audit, spec.get("podSelector"));
    audit.at_most_items(spec.get("policyTypes"), 2);
    audit.each_one_of(spec.get("policyTypes"), &["Ingress", "Egress"]);
    for (direction, peers) in [("ingress", "from"), ("egress", "to")] {
        for rule in spec.get(direction).items() {
            rule.get("ports").items().for_each(|each| port(audit, each));
            rule.get(peers).items().for_each(|each| peer(audit, each));
        }
    }
}

fn port(audit: &mut Audit, port: Field<'_>) {
    audit.strictly_one_of(port.get("protocol"), &PROTOCOLS);
    port_or_name(audit, port.get("port"));
    match port.get("port").int() {
        Some(first) => audit.within(port.get("endPort"), first..=65535),
        None => audit.forbidden(port.get("endPort"), "unless `port` is a number"),
    }
}

fn peer(audit: &mut Audit, peer: Field<'_>) {
    let selectors = [peer.get("podSelector"), peer.get("namespaceSelector")];
    let block = peer.get("ipBlock");
    if !block.is_present() {
        let has_selector = selectors.iter().any(|selector| selector.is_present());
        audit.ensure(
            has_selector,
            peer,
            "have `podSelector`, `namespaceSelector` or `ipBlock`; `{}` selects all",
        );
        return selectors.into_iter().for_each(|selector| label_selector(audit, selector));
    }
    selectors
        .into_iter()
        .for_each(|selector| audit.forbidden(selector, "in the same item as `ipBlock`"));
    audit.required_format(block.get("cidr"), Format::Cidr);
    audit.each_format(block.get("except"), Format::Cidr);
    for exception in block.get("except").items() {
        if let Some((whole, part)) =
            Network::parse(block.get("cidr").text()).zip(Network::parse(exception.text()))
        {
            audit.ensure(
                whole.strictly_contains(part),
                exception,
                "be a smaller range within `cidr`",
            );
        }
    }
}
