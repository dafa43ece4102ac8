//! Addresses that are meant to be a Service's, and are not.

use std::collections::HashSet;

use super::addresses::{Address, addresses, offset_in};
use super::index::{Index, is_headless};
use super::likeness::{Likeness, likeness};
use super::ports::{has_own_ports, number_of};
use super::run_time::inputs;
use super::table::{fields_at, pod_template};
use super::{BrokenLink, End, Holds, MOST_EXPLAINED, at_link, name_of, namespaces};
use crate::field::Field;
use crate::finding::{Finding, SourceOfFault, Span};
use crate::object::Object;
use crate::phrases::{listed, quoted};
use crate::reason::Reason;
use crate::runtime::Decoded;

/// A longer text is a dashboard or a data set.
const LONGEST_TEXT: usize = 64 << 10;

/// A text that may have addresses in it.
struct Mention<'m, 'a> {
    index: &'m Index<'a>,
    from: &'a Object<'a>,
    field: Field<'a>,
    decoded: Decoded<'a>,
}

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let (mut links, mut searches) = (Vec::new(), 0..MOST_EXPLAINED);
    if index.services.all.is_empty() {
        return links;
    }
    for mention in mentions(index) {
        let Mention { from, field, .. } = mention;
        let mut seen = HashSet::new();
        for address in addresses(index, field, mention.decoded.text()) {
            let Address { service: name, namespace, port, .. } = address;
            let namespace = namespace.unwrap_or(index.objects.namespace_of(from));
            if links.len() == MOST_EXPLAINED {
                return links;
            }
            if name == "localhost" || !seen.insert((name, namespace, port)) {
                continue;
            }
            links.extend(match index.get("Service", namespace, name) {
                Some(service) if index.is_refused(service) => None,
                Some(service) => mention
                    .other_subdomain(&address)
                    .or_else(|| mention.closed_port(&address, service)),
                None if index.is_in_cluster("Service", namespace, name) => None,
                None => searches.next().and_then(|_| mention.unknown_host(&address, namespace)),
            });
        }
    }
    links
}

/// The namespace and the name of each Service that an address names and the release lacks.
pub(super) fn absent_services(index: &Index<'_>) -> HashSet<(String, String)> {
    let mut absent = HashSet::new();
    for Mention { from, field, decoded, .. } in mentions(index) {
        for Address { service, namespace, .. } in addresses(index, field, decoded.text()) {
            let namespace = namespace.unwrap_or(index.objects.namespace_of(from));
            if index.get("Service", namespace, service).is_none() {
                absent.insert((namespace.to_owned(), service.to_owned()));
            }
        }
    }
    absent
}

fn mentions<'m, 'a>(index: &'m Index<'a>) -> impl Iterator<Item = Mention<'m, 'a>> {
    let objects = index.objects.all().iter();
    let texts = objects.flat_map(|it| texts(it).into_iter().map(move |text| (it, text)));
    let texts = texts.filter(|(_, field)| field.text().len() <= LONGEST_TEXT);
    texts.filter_map(|(from, field)| {
        Some(Mention { index, from, field, decoded: Decoded::of(field)? })
    })
}

fn texts<'a>(object: &Object<'a>) -> Vec<Field<'a>> {
    let entries = |key| object.root.get(key).entries().map(|(_, value)| value);
    match object.kind {
        "ConfigMap" | "Secret" => entries("data").chain(entries("stringData")).collect(),
        "VirtualService" => fields_at(object.root, "spec.http.*.route.*.destination.host"),
        _ => pod_template(object).into_iter().flat_map(|it| inputs(it.get("spec"))).collect(),
    }
}

impl<'a> Mention<'_, 'a> {
    /// Where a slice of the text is written.
    fn span_of(&self, part: &str) -> Span {
        let start = offset_in(self.decoded.text(), part);
        let last = self.decoded.span_at(start + part.len().saturating_sub(1));
        Span { end: last.end, ..self.decoded.span_at(start) }
    }

    fn finding(&self, reason: Reason, part: &str, message: String) -> Finding {
        let span = self.span_of(part);
        let before = self.field.content().text().get(..span.start).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let at_fault = SourceOfFault::Link { holder: span.start - line.len() };
        Finding { span: Some(span), at_fault, ..at_link(reason, self.field, message) }
    }

    /// A part of what may be a secret is not quoted.
    fn shown(&self, part: &str) -> String {
        if self.field.is_confidential() { "like the one named here".into() } else { quoted(part) }
    }

    fn closed_port(
        &self,
        address: &Address<'_, 'a>,
        service: &Object<'a>,
    ) -> Option<BrokenLink<'a>> {
        let port = address.port.filter(|_| has_own_ports(service) && !is_headless(service))?;
        let ports = service.root.at("spec.ports");
        if ports.items().any(|it| number_of(it).int() == Some(port)) {
            return None;
        }
        let (id, port) = (service.id(), self.shown(&port.to_string()));
        let message = format!("{id} has no port {port}, so connections to this address fail");
        let known = listed(ports.items().map(|it| number_of(it).source()));
        let finding = self
            .finding(Reason::UnknownPort, address.service, message)
            .related(ports, "its ports are here")
            .help(format!("use the Service's own port: it has {known}"));
        Some(BrokenLink::new(self.from, Holds::UnlessUsers, finding))
    }

    /// The pods of a StatefulSet have DNS names only under its `serviceName`.
    fn other_subdomain(&self, address: &Address<'_, 'a>) -> Option<BrokenLink<'a>> {
        let set = address.set?;
        let subdomain = set.root.at("spec.serviceName");
        subdomain.non_empty().filter(|it| *it != address.service)?;
        let message = format!(
            "the pods of {} have names only under {subdomain}, so this address does not resolve",
            set.id()
        );
        let finding = self
            .finding(Reason::UnknownHost, address.service, message)
            .related(subdomain, "its `serviceName` is here")
            .help("name one headless Service in both places");
        Some(BrokenLink::new(self.from, Holds::UnlessUsers, finding))
    }

    fn unknown_host(&self, address: &Address<'_, 'a>, namespace: &str) -> Option<BrokenLink<'a>> {
        let (index, name) = (self.index, address.service);
        if let Some(twin) = index.services.all.iter().find(|it| it.object.name == name) {
            return self.elsewhere(address, twin.object);
        }
        if let Some(link) = self.other_subdomain(address) {
            return Some(link);
        }
        let near = index.services.all.iter().filter(|it| it.namespace == namespace);
        let alike = near.filter_map(|it| {
            let lacks_twin = name.strip_suffix("-headless") == Some(it.object.name);
            let likeness = likeness(name, it.object.name);
            Some((likeness.or(lacks_twin.then_some(Likeness::Shortened))?, it.object))
        });
        let alike = alike.min_by_key(|(likeness, it)| (*likeness, it.name.len()));
        let holds = match alike {
            Some((Likeness::Misspelt | Likeness::OtherPrefix, _)) => Holds::UnlessUsers,
            _ if index.may_be_computed(name) && index.has_namespace(namespace) => Holds::IfComputed,
            _ => return None,
        };
        // nginx has names of its own for groups of servers.
        if index.run_time.is_operated(name) || index.run_time.is_upstream(name) {
            return None;
        }
        let message = format!(
            "the release has no Service {}, so this address does not resolve",
            self.shown(name)
        );
        let finding = self.finding(Reason::UnknownHost, name, message);
        let finding = match alike {
            Some((_, meant)) => finding
                .related(name_of(meant), format!("{} is named here", meant.id()))
                .help(format!(
                    "did you mean {}? Write both names in the same way",
                    quoted(meant.name)
                )),
            None => finding.help(format!(
                "name one of its Services: it has {}",
                listed(index.services.all.iter().map(|it| it.object.name))
            )),
        };
        let absent = Some(("Service", name.to_owned()));
        Some(BrokenLink { absent, ..BrokenLink::new(self.from, holds, finding) })
    }

    fn elsewhere(
        &self,
        address: &Address<'_, 'a>,
        service: &'a Object<'a>,
    ) -> Option<BrokenLink<'a>> {
        let (index, from) = (self.index, self.from);
        let near = match address.namespace {
            Some(namespace) => {
                let finding = self.finding(Reason::WrongNamespace, namespace, String::new());
                End {
                    written: finding.span,
                    is_own: false,
                    ..End::new(index, from, namespace, finding)
                }
            }
            // A file's short names are resolved where it is mounted.
            None => pod_template(from)
                .map(|_| End::at(index, from, from.root.at("metadata.namespace")))?,
        };
        let names = vec![self.span_of(address.service)];
        Some(BrokenLink { names, ..namespaces::crossing(index, near, service) })
    }
}
