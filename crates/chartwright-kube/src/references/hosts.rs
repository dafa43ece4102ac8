//! Addresses in commands, variables and files that are meant to be a Service's, and are not.

use std::collections::HashSet;

use super::index::{Index, is_headless};
use super::likeness::{Likeness, likeness};
use super::ports::{has_own_ports, number_of};
use super::run_time::inputs;
use super::table::pod_template;
use super::{BrokenLink, End, Holds, MOST_EXPLAINED, at_link, name_of, namespaces};
use crate::field::Field;
use crate::finding::{Finding, SourceOfFault, Span};
use crate::object::Object;
use crate::phrases::{listed, quoted};
use crate::reason::Reason;

/// A longer text is a dashboard or a data set.
const LONGEST_TEXT: usize = 64 << 10;

/// A host name in a text.
struct Address<'a> {
    from: &'a Object<'a>,
    field: Field<'a>,
    service: &'a str,
    /// Where the Service's name is.
    span: Span,
    namespace: Option<(&'a str, Span)>,
    port: Option<i64>,
}

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    if index.services.all.is_empty() {
        return Vec::new();
    }
    let texts =
        index.objects.all().iter().flat_map(|it| texts(it).into_iter().map(move |text| (it, text)));
    let mut seen = HashSet::new();
    let addresses = texts.flat_map(|(from, field)| addresses(from, field));
    let distinct = addresses.filter(|it| {
        seen.insert((it.field.span(), it.service, it.namespace.map(|it| it.0), it.port))
    });
    let mut searches = 0..MOST_EXPLAINED;
    let broken = distinct.filter_map(|address| {
        let namespace =
            address.namespace.map_or(index.objects.namespace_of(address.from), |it| it.0);
        match index.get("Service", namespace, address.service) {
            Some(service) => closed_port(&address, service).filter(|_| !index.is_refused(service)),
            None if index.is_in_cluster("Service", namespace, address.service) => None,
            None => searches.next().and_then(|_| unknown_host(index, &address, namespace)),
        }
    });
    broken.collect()
}

fn texts<'a>(object: &Object<'a>) -> Vec<Field<'a>> {
    let entries = |key| object.root.get(key).entries().map(|(_, value)| value).collect();
    match object.kind {
        "ConfigMap" => entries("data"),
        "Secret" => entries("stringData"),
        _ => pod_template(object).into_iter().flat_map(|it| inputs(it.get("spec"))).collect(),
    }
}

/// A word is a host if it has `.svc`, follows `://` or `@`, has a port, or is all of a `HOST`.
fn addresses<'a>(from: &'a Object<'a>, field: Field<'a>) -> Vec<Address<'a>> {
    let text = Some(field.source()).filter(|it| it.len() <= LONGEST_TEXT).unwrap_or_default();
    let is_in_host = |it: char| it.is_ascii_alphanumeric() || matches!(it, '-' | '.' | '_');
    let span_of = |part: &str| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        field.part(start..start + part.len())
    };
    let is_host_variable = field.own_name().to_ascii_uppercase().contains("HOST");
    let lines = text.lines().filter(|line| !line.trim_start().starts_with(['#', ';']));
    let words = lines.flat_map(|line| line.split(|it| !is_in_host(it)));
    let found = words.filter(|it| !it.is_empty()).filter_map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        let (before, after) = (&text[..start], &text[start + word.len()..]);
        let port = after
            .strip_prefix(':')
            .and_then(|it| it.split(|it| !is_in_host(it)).next()?.parse().ok());
        let full = word.strip_suffix(".svc").or_else(|| Some(word.split_once(".svc.")?.0));
        let (service, namespace) = match full {
            Some(full) => {
                let mut labels = full.rsplit('.');
                let namespace = labels.next()?;
                (labels.next()?, Some((namespace, span_of(namespace))))
            }
            None if before.ends_with("://") || port.is_some() && !before.ends_with(['/', ':']) => {
                (word, None)
            }
            None if is_host_variable && word == field.text() => (word, None),
            None => return None,
        };
        let is_label = service.starts_with(|it: char| it.is_ascii_lowercase())
            && !service.contains(['.', '_']);
        // A shell or another program may print a part of the name.
        let is_whole = !before.ends_with(['$', '}', ')', '%', '{'])
            && !after.starts_with(['$', '{', '%'])
            || service.as_ptr() != word.as_ptr();
        (is_label && is_whole).then(|| Address {
            from,
            field,
            service,
            span: span_of(service),
            namespace,
            port,
        })
    });
    found.collect()
}

impl<'a> Address<'a> {
    /// A finding at a part of the text.
    fn finding(&self, reason: Reason, span: Span, message: String) -> Finding {
        let before = self.field.content().text().get(..span.start).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default().trim_start();
        let at_fault = SourceOfFault::Link { holder: span.start - line.len() };
        Finding { span: Some(span), at_fault, ..at_link(reason, self.field, message) }
    }
}

fn closed_port<'a>(address: &Address<'a>, service: &Object<'a>) -> Option<BrokenLink<'a>> {
    let port = address.port.filter(|_| has_own_ports(service) && !is_headless(service))?;
    let ports = service.root.at("spec.ports");
    if ports.items().any(|it| number_of(it).int() == Some(port)) {
        return None;
    }
    let message =
        format!("{} has no port {port}, so connections to this address fail", service.id());
    let finding = address
        .finding(Reason::UnknownPort, address.span, message)
        .related(ports, "its ports are here")
        .help(format!(
            "use the Service's own port: it has {}",
            listed(ports.items().map(|it| number_of(it).source()))
        ));
    Some(BrokenLink::new(address.from, Holds::UnlessSupplied, finding))
}

fn unknown_host<'a>(
    index: &Index<'a>,
    address: &Address<'a>,
    namespace: &str,
) -> Option<BrokenLink<'a>> {
    let (name, services) = (address.service, &index.services.all);
    if let Some(twin) = services.iter().find(|it| it.object.name == name) {
        return elsewhere(index, address, twin.object);
    }
    let near = services.iter().filter(|it| it.namespace == namespace).map(|it| it.object);
    let alike = near.filter_map(|it| {
        let lacks_twin = name.strip_suffix("-headless") == Some(it.name);
        Some((likeness(name, it.name).or(lacks_twin.then_some(Likeness::Shortened))?, it))
    });
    let (likeness, meant) = alike.min_by_key(|(likeness, it)| (*likeness, it.name.len()))?;
    if index.run_time.is_operated(name) {
        return None;
    }
    let message =
        format!("the release has no Service {}, so this address does not resolve", quoted(name));
    let finding = address
        .finding(Reason::UnknownHost, address.span, message)
        .related(name_of(meant), format!("{} is named here", meant.id()))
        .help(format!("did you mean {}? Write both names in the same way", quoted(meant.name)));
    let is_telling = likeness != Likeness::Shortened && address.namespace.is_some();
    let holds = if is_telling { Holds::UnlessSupplied } else { Holds::IfComputed };
    Some(BrokenLink {
        absent: Some(("Service", name)),
        ..BrokenLink::new(address.from, holds, finding)
    })
}

fn elsewhere<'a>(
    index: &Index<'a>,
    address: &Address<'a>,
    service: &'a Object<'a>,
) -> Option<BrokenLink<'a>> {
    let from = address.from;
    let near = match address.namespace {
        Some((namespace, span)) => {
            let finding = address.finding(Reason::WrongNamespace, span, String::new());
            End { written: Some(span), is_own: false, ..End::new(index, from, namespace, finding) }
        }
        // A file's short names are resolved where it is mounted.
        None => {
            pod_template(from).map(|_| End::at(index, from, from.root.at("metadata.namespace")))?
        }
    };
    Some(BrokenLink { names: vec![address.span], ..namespaces::crossing(index, near, service) })
}
