//! Ingresses and their classes.

use super::addresses::ip_address;
use super::pod::port_or_name;
use super::{Audit, Format};
use crate::field::Field;
use crate::object::Object;

const CLASS_ANNOTATION: &str = "kubernetes.io/ingress.class";

pub(super) fn ingress(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    let is_beta = object.version() == "v1beta1";
    let default_backend = spec.get(if is_beta { "backend" } else { "defaultBackend" });
    if default_backend.is_present() {
        backend(audit, default_backend, is_beta);
    } else {
        audit.required_when(spec.get("rules"), "without a default backend");
    }
    spec.get("rules").items().for_each(|each| rule(audit, each, is_beta));
    for tls in spec.get("tls").items() {
        audit.each_format(tls.get("hosts"), Format::WildcardName);
        if !is_beta {
            audit.format(tls.get("secretName"), Format::DnsName);
        }
    }

    let class = spec.get("ingressClassName");
    audit.strict_format(class, Format::DnsName);
    let annotation = object.root.at("metadata.annotations").get(CLASS_ANNOTATION);
    if class.is_present() && annotation.is_written() {
        if audit.minor < 27 {
            audit.forbidden(annotation, "together with `ingressClassName`");
        }
        audit.ensure(
            annotation.text() == class.text(),
            annotation,
            "equal `ingressClassName`, or be left out",
        );
    }
}

fn rule(audit: &mut Audit, rule: Field<'_>, is_beta: bool) {
    let host = rule.get("host");
    audit.ensure(ip_address(host.text()).is_none(), host, "be a host name, and not an address");
    audit.format(host, Format::WildcardName);
    if !rule.get("http").is_present() {
        return;
    }
    let routes = rule.at("http.paths");
    audit.required(routes);
    for route in routes.items() {
        let kind = route.get("pathType");
        if kind.is_present() || !is_beta {
            audit.required_one_of(kind, &["Prefix", "Exact", "ImplementationSpecific"]);
        }
        path(audit, route.get("path"), matches!(kind.text(), "Prefix" | "Exact"));
        backend(audit, route.get("backend"), is_beta);
    }
}

fn path(audit: &mut Audit, path: Field<'_>, is_literal: bool) {
    let text = path.text();
    if is_literal || path.is_set() {
        audit.ensure(text.starts_with('/'), path, "start with `/`");
    }
    if is_literal {
        let inner =
            ["//", "/./", "/../", "%2f", "%2F"].into_iter().find(|part| text.contains(part));
        if let Some(part) = inner.or(["/..", "/."].into_iter().find(|part| text.ends_with(part))) {
            audit.invalid(path, format_args!("not have `{part}` in it"));
        }
    }
}

fn backend(audit: &mut Audit, backend: Field<'_>, is_beta: bool) {
    let name_format = if audit.minor >= 36 { Format::DnsLabel } else { Format::LetterLabel };
    let Some(target) =
        audit.exactly_one(backend, &[if is_beta { "serviceName" } else { "service" }, "resource"])
    else {
        return;
    };
    match target.key() {
        "resource" => typed_reference(audit, target),
        "serviceName" => {
            audit.required_format(target, name_format);
            audit.required(backend.get("servicePort"));
            port_or_name(audit, backend.get("servicePort"));
        }
        _ => {
            audit.required_format(target.get("name"), name_format);
            let (name, number) = (target.at("port.name"), target.at("port.number"));
            if name.is_set() {
                audit.unset(number, "together with `name`");
                audit.format(name, Format::PortName);
            } else if audit.required_when(number, "without a `name`") {
                audit.port_number(number);
            }
        }
    }
}

fn typed_reference(audit: &mut Audit, reference: Field<'_>) {
    audit.strict_format(reference.get("apiGroup"), Format::DnsName);
    audit.required_format(reference.get("kind"), Format::PathSegment);
    audit.required_format(reference.get("name"), Format::PathSegment);
}

pub(super) fn ingress_class(audit: &mut Audit, object: &Object<'_>) {
    let controller = object.root.at("spec.controller");
    audit.required_format(controller, Format::PrefixedPath);
    audit.at_most_bytes(controller, 250);

    let parameters = object.root.at("spec.parameters");
    if parameters.is_present() {
        typed_reference(audit, parameters);
        audit.strictly_one_of(parameters.get("scope"), &["Cluster", "Namespace"]);
        if parameters.get("scope").text() == "Namespace" {
            audit.required_format(parameters.get("namespace"), Format::DnsLabel);
        } else {
            audit.forbidden(parameters.get("namespace"), "unless `scope` is `Namespace`");
        }
    }
}
