//! Probes and lifecycle hooks.

use super::Pod;
use crate::field::Field;
use crate::rules::{Audit, Format};

const DEFAULT_GRACE_SECONDS: i64 = 30;

pub(super) fn probes_and_hooks(audit: &mut Audit, pod: &Pod<'_>, container: Field<'_>) {
    for key in ["livenessProbe", "readinessProbe", "startupProbe"] {
        if container.get(key).is_present() {
            probe(audit, container.get(key));
        }
    }
    for key in ["postStart", "preStop"] {
        let hook = container.get("lifecycle").get(key);
        if hook.is_present() {
            handler(audit, hook, &["exec", "httpGet", "tcpSocket", "sleep"]);
            sleep(audit, pod, hook.get("sleep"));
        }
    }
}

fn probe(audit: &mut Audit, probe: Field<'_>) {
    handler(audit, probe, &["exec", "httpGet", "tcpSocket", "grpc"]);
    let timings = [
        "initialDelaySeconds",
        "timeoutSeconds",
        "periodSeconds",
        "successThreshold",
        "failureThreshold",
    ];
    audit.none_negative(probe, &timings);
    let grace = probe.get("terminationGracePeriodSeconds");
    if probe.key() == "readinessProbe" {
        audit.forbidden(grace, "in a readiness probe");
    } else {
        let successes = probe.get("successThreshold");
        audit.ensure(
            successes.int().is_none_or(|count| count <= 1),
            successes,
            "be 1 in this kind of probe",
        );
        audit.at_least(grace, 1);
    }
}

fn handler(audit: &mut Audit, owner: Field<'_>, kinds: &[&str]) {
    let arrival = |kind: &str| match kind {
        "grpc" => 24,
        "sleep" => 30,
        _ => 0,
    };
    let (known, coming): (Vec<&str>, Vec<&str>) =
        kinds.iter().partition(|kind| audit.minor >= arrival(kind));
    if known.iter().all(|kind| !owner.get(kind).is_present())
        && let Some(kind) = coming.into_iter().find(|kind| owner.get(kind).is_present())
    {
        return audit
            .forbidden(owner.get(kind), format_args!("before Kubernetes 1.{}", arrival(kind)));
    }
    let Some(action) = audit.exactly_one(owner, &known) else {
        return;
    };
    match action.key() {
        "exec" => audit.all_required(action, &["command"]),
        "sleep" => {}
        _ => {
            audit.required(action.get("port"));
            port_or_name(audit, action.get("port"));
            audit.one_of(action.get("scheme"), &["HTTP", "HTTPS"]);
            for header in action.get("httpHeaders").items() {
                audit.required_format(header.get("name"), Format::HeaderName);
            }
        }
    }
}

fn sleep(audit: &mut Audit, pod: &Pod<'_>, sleep: Field<'_>) {
    let grace = match pod.spec.get("terminationGracePeriodSeconds").int() {
        Some(negative) if negative < 0 => 1,
        seconds => seconds.unwrap_or(DEFAULT_GRACE_SECONDS),
    };
    let seconds = sleep.get("seconds");
    if sleep.is_present() && audit.minor < 33 {
        audit.required(seconds);
    }
    audit.at_least(seconds, 0);
    let demand =
        format_args!("not exceed the pod's `terminationGracePeriodSeconds`, which is {grace}");
    audit.ensure(seconds.int().is_none_or(|seconds| seconds <= grace), seconds, demand);
}

pub(in crate::rules) fn port_or_name(audit: &mut Audit, port: Field<'_>) {
    match port.str() {
        Some(_) => audit.strict_format(port, Format::PortName),
        None => audit.port_number(port),
    }
}
