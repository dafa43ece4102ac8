//! Services.

use std::net::IpAddr;

use super::addresses::{ip_address, routable_address};
use super::pod::{PROTOCOLS, port_or_name};
use super::{Audit, Format, metadata};
use crate::containers::protocol;
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

const TYPES: [&str; 4] = ["ClusterIP", "NodePort", "LoadBalancer", "ExternalName"];
const SOURCE_RANGES: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
const TOPOLOGY_ANNOTATIONS: [&str; 2] =
    ["service.kubernetes.io/topology-mode", "service.kubernetes.io/topology-aware-hints"];
const KUBELET_PORT: i64 = 10250;
const USUAL_NODE_PORTS: std::ops::RangeInclusive<i64> = 30000..=32767;

pub(super) fn service(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    let kind = spec.get("type").text_or("ClusterIP");
    if !audit.passes(|audit| audit.one_of(spec.get("type"), &TYPES)) {
        return;
    }
    metadata::labels(audit, spec.get("selector"));
    if kind == "ExternalName" {
        external_name(audit, spec);
    } else {
        cluster_addresses(audit, spec, kind);
        ip_families(audit, spec);
    }
    ports(audit, spec.get("ports"), kind);
    spec.get("externalIPs").items().for_each(|address| routable_address(audit, address));
    session_affinity(audit, spec);
    traffic(audit, spec, kind);
    load_balancer(audit, object.root, kind);
}

fn external_name(audit: &mut Audit, spec: Field<'_>) {
    let reason = "when `type` is `ExternalName`";
    for key in ["clusterIP", "clusterIPs", "ipFamilies"] {
        audit.unset(spec.get(key), reason);
    }
    audit.forbidden(spec.get("ipFamilyPolicy"), reason);
    let name = spec.get("externalName");
    let relative = name.text().strip_suffix('.').unwrap_or(name.text());
    if audit.required_when(name, reason) && !Format::DnsName.admits(relative) {
        audit.format(name, Format::DnsName);
    }
}

fn cluster_addresses(audit: &mut Audit, spec: Field<'_>, kind: &str) {
    let (first, all) = (spec.get("clusterIP"), spec.get("clusterIPs"));
    if first.text() == "None" {
        audit.ensure(kind == "ClusterIP", first, format_args!("be left out of a {kind} service"));
        audit.at_most_items(all, 1);
    } else {
        audit.required_when(spec.get("ports"), "unless `clusterIP` is `None`");
        audit.format(first, Format::Ip);
        audit.each_format(all, Format::Ip);
        audit.at_most_items(all, 2);
    }
    if let Some(listed) = all.items().next()
        && audit.required_when(first, "beside `clusterIPs`")
    {
        audit.ensure(listed.text() == first.text(), listed, "equal `clusterIP`");
    }
    let families = all.items().filter_map(|it| Some((it, ip_address(it.text())?.is_ipv4())));
    audit.unique_by(families, "address family");
}

fn ip_families(audit: &mut Audit, spec: Field<'_>) {
    let (families, policy) = (spec.get("ipFamilies"), spec.get("ipFamilyPolicy"));
    audit.each_one_of(families, &["IPv4", "IPv6"]);
    audit.unique(families.items());
    audit.strictly_one_of(policy, &["SingleStack", "PreferDualStack", "RequireDualStack"]);
    let selects_nothing = spec.get("clusterIP").text() == "None" && spec.get("selector").is_empty();
    let default_policy =
        if selects_nothing || audit.minor < 23 { "RequireDualStack" } else { "SingleStack" };
    if policy.text_or(default_policy) == "SingleStack" {
        audit.ensure(
            families.len() <= 1,
            families,
            "have one item unless `ipFamilyPolicy` asks for two stacks",
        );
    }
    if let Some((family, address)) =
        families.items().next().zip(ip_address(spec.get("clusterIP").text()))
    {
        let actual = if matches!(address, IpAddr::V4(_)) { "IPv4" } else { "IPv6" };
        audit.ensure(family.text() == actual, family, "be the family of `clusterIP`");
    }
}

fn ports(audit: &mut Audit, ports: Field<'_>, kind: &str) {
    for port in ports.items() {
        if ports.len() > 1 {
            audit.required_when(port.get("name"), "when there are several ports");
        }
        audit.format(port.get("name"), Format::DnsLabel);
        audit.required(port.get("port"));
        audit.port_number(port.get("port"));
        audit.one_of(port.get("protocol"), &PROTOCOLS);
        audit.strict_format(port.get("appProtocol"), Format::LabelKey);
        if port.get("targetPort").is_set() {
            port_or_name(audit, port.get("targetPort"));
        }
        match kind {
            "ClusterIP" => audit.unset(port.get("nodePort"), "when `type` is `ClusterIP`"),
            "ExternalName" => {}
            _ => node_port(audit, port.get("nodePort")),
        }
    }
    audit.unique(ports.items().map(|port| port.get("name")));
    for (key, what) in [("port", "port and protocol"), ("nodePort", "node port and protocol")] {
        let numbered = ports.items().filter(|port| port.get(key).is_set());
        let keyed = numbered.map(|port| (port.get(key), (port.get(key).int(), protocol(port))));
        audit.unique_by(keyed, what);
    }
}

fn node_port(audit: &mut Audit, port: Field<'_>) {
    if port.int().is_some_and(|number| number != 0 && !USUAL_NODE_PORTS.contains(&number)) {
        let message = format!("{} is outside 30000 to 32767", port.stated("which"));
        let note = "a real create fails, unless the cluster has its own --service-node-port-range";
        audit.report(Finding::new(Reason::InstallFails, port, message).note(note));
    }
}

fn session_affinity(audit: &mut Audit, spec: Field<'_>) {
    audit.one_of(spec.get("sessionAffinity"), &["None", "ClientIP"]);
    if spec.get("sessionAffinity").text() == "ClientIP" {
        audit.within(spec.at("sessionAffinityConfig.clientIP.timeoutSeconds"), 1..=86400);
    }
}

fn traffic(audit: &mut Audit, spec: Field<'_>, kind: &str) {
    let external = spec.get("externalTrafficPolicy");
    let has_external_addresses =
        kind == "ClusterIP" && spec.get("externalIPs").is_set() && audit.minor >= 29;
    if matches!(kind, "NodePort" | "LoadBalancer") || has_external_addresses {
        audit.one_of(external, &["Cluster", "Local"]);
    } else {
        audit.unset(external, format_args!("when `type` is `{kind}`"));
    }
    if kind == "LoadBalancer" && external.text() == "Local" {
        audit.within(
            spec.get("healthCheckNodePort"),
            0..=if audit.minor >= 23 { 65535 } else { i64::MAX },
        );
        node_port(audit, spec.get("healthCheckNodePort"));
    } else {
        audit.unset(
            spec.get("healthCheckNodePort"),
            "except on a LoadBalancer with `externalTrafficPolicy: Local`",
        );
    }
    audit.strictly_one_of(spec.get("internalTrafficPolicy"), &["Cluster", "Local"]);
    let annotations = spec.root().at("metadata.annotations");
    let [mode, hints] = TOPOLOGY_ANNOTATIONS.map(|key| annotations.get(key));
    if mode.is_written() && hints.is_written() && audit.minor >= 27 {
        audit.ensure(mode.text() == hints.text(), mode, "equal the older `topology-aware-hints`");
    }
    let distributions = ["PreferClose", "PreferSameZone", "PreferSameNode"];
    let known = if audit.minor >= 34 { 3 } else { 1 };
    audit.strictly_one_of(spec.get("trafficDistribution"), &distributions[..known]);
}

fn load_balancer(audit: &mut Audit, service: Field<'_>, kind: &str) {
    let spec = service.get("spec");
    let ranges = spec.get("loadBalancerSourceRanges");
    let annotation = service.at("metadata.annotations").get(SOURCE_RANGES);
    if kind != "LoadBalancer" {
        let reason = "unless `type` is `LoadBalancer`";
        audit.unset(ranges, reason);
        for field in
            [annotation, spec.get("loadBalancerClass"), spec.get("allocateLoadBalancerNodePorts")]
        {
            audit.forbidden(field, reason);
        }
        return;
    }
    audit.strict_format(spec.get("loadBalancerClass"), Format::LabelKey);
    let first_protocol = spec.get("ports").items().next().map(protocol);
    for port in spec.get("ports").items() {
        if audit.minor <= 31 && port.get("port").int() == Some(KUBELET_PORT) {
            audit.invalid(port.get("port"), "not be the kubelet's port");
        }
        let is_mixed = Some(protocol(port)) != first_protocol;
        audit.ensure(
            audit.minor >= 24 || !is_mixed,
            port,
            "have the protocol of the other ports before Kubernetes 1.24",
        );
    }
    for range in ranges.items().filter(|range| !Format::Cidr.admits(range.text().trim())) {
        audit.strict_format(range, Format::Cidr);
    }
    if !ranges.is_set() && !annotation.text().trim().is_empty() {
        let is_valid = annotation.text().split(',').all(|range| Format::Cidr.admits(range.trim()));
        audit.ensure(
            is_valid,
            annotation,
            "list ranges such as `192.0.2.0/24`, with commas between",
        );
    }
}
