//! A pod's host name and resolver.

use crate::field::Field;
use crate::rules::{Audit, Format};

pub(super) fn dns(audit: &mut Audit, spec: Field<'_>) {
    // A StatefulSet gives its pods both names.
    if spec.object_kind() != "StatefulSet" {
        audit.format(spec.get("hostname"), Format::DnsLabel);
        audit.format(spec.get("subdomain"), Format::DnsLabel);
    }
    for alias in spec.get("hostAliases").items() {
        audit.required_format(alias.get("ip"), Format::Ip);
        audit.each_format(alias.get("hostnames"), Format::DnsName);
    }

    let (policy, config) = (spec.get("dnsPolicy"), spec.get("dnsConfig"));
    audit.one_of(policy, &["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]);
    let servers = config.get("nameservers");
    if policy.text() == "None" {
        audit.required_when(servers, "when `dnsPolicy` is `None`");
    }
    audit.at_most_items(servers, 3);
    audit.each_format(servers, Format::Ip);
    search_domains(audit, config.get("searches"));
    config.get("options").items().for_each(|option| audit.all_required(option, &["name"]));
}

fn search_domains(audit: &mut Audit, domains: Field<'_>) {
    audit.at_most_items(domains, if audit.minor >= 26 { 32 } else { 6 });
    let joined_length: usize = domains.strings().map(|domain| domain.len() + 1).sum();
    audit.ensure(joined_length <= 2049, domains, "have at most 2048 characters in all");
    for domain in domains.items() {
        let name = domain.text().strip_suffix('.').unwrap_or(domain.text());
        let is_relaxed_label = |label: &str| {
            Format::DnsName.admits(&label.strip_prefix('_').unwrap_or(label).replace('_', "-"))
        };
        let is_relaxed =
            || domain.text() == "." || name.len() <= 253 && name.split('.').all(is_relaxed_label);
        if !(Format::DnsName.admits(name) || audit.minor >= 33 && is_relaxed()) {
            audit.strict_format(domain, Format::DnsName);
        }
    }
}
