//! Containers and their ports.

use super::{PROTOCOLS, Pod, env, is_pod, mounts, probes, resources, security};
use crate::containers::{containers, is_sidecar, protocol};
use crate::field::Field;
use crate::rules::{Audit, Format};

pub(super) fn all(audit: &mut Audit, pod: &Pod<'_>) {
    let (ordinary, init) = (pod.spec.get("containers"), pod.spec.get("initContainers"));
    audit.required(ordinary);
    audit.unique(containers(pod.spec).map(|container| container.get("name")));
    for each in ordinary.items() {
        if audit.minor < 34 {
            audit.forbidden(each.get("restartPolicy"), "outside `initContainers`");
        }
        container(audit, pod, each);
    }
    for each in init.items() {
        init_container(audit, each);
        container(audit, pod, each);
        unique_host_ports(audit, pod, std::iter::once(each));
    }
    unique_host_ports(audit, pod, ordinary.items());
}

fn container(audit: &mut Audit, pod: &Pod<'_>, container: Field<'_>) {
    audit.required_format(container.get("name"), Format::DnsLabel);
    audit.required(container.get("image"));
    audit.one_of(container.get("imagePullPolicy"), &["Always", "IfNotPresent", "Never"]);
    audit.one_of(container.get("terminationMessagePolicy"), &["File", "FallbackToLogsOnError"]);
    ports(audit, pod, container.get("ports"));
    env::variables(audit, container);
    mounts::mounts(audit, pod, container);
    probes::probes_and_hooks(audit, pod, container);
    resources::of_container(audit, pod, container);
    security::of_container(audit, pod, container.get("securityContext"));
}

fn init_container(audit: &mut Audit, container: Field<'_>) {
    let restart_policy = container.get("restartPolicy");
    if audit.minor < 34 {
        audit.strictly_one_of(restart_policy, &["Always"]);
    }
    if !is_sidecar(container) {
        for key in ["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"] {
            audit.forbidden(
                container.get(key),
                "in an init container without `restartPolicy: Always`",
            );
        }
    }
}

fn ports(audit: &mut Audit, pod: &Pod<'_>, ports: Field<'_>) {
    for port in ports.items() {
        let (number, host_port) = (port.get("containerPort"), port.get("hostPort"));
        audit.format(port.get("name"), Format::PortName);
        audit.required(number);
        audit.port_number(number);
        audit.within(host_port, 0..=65535);
        audit.one_of(port.get("protocol"), &PROTOCOLS);
        let is_ordinary = ports.ancestors().nth(1).is_some_and(|list| list.key() == "containers");
        if pod.spec.get("hostNetwork").is_true() && host_port.is_set() && is_ordinary {
            audit.ensure(
                host_port.int() == number.int(),
                host_port,
                "equal `containerPort` with `hostNetwork`",
            );
        }
    }
    audit.unique(ports.items().map(|port| port.get("name")));
}

/// For containers that run at the same time.
fn unique_host_ports<'a>(
    audit: &mut Audit,
    pod: &Pod<'_>,
    containers: impl Iterator<Item = Field<'a>>,
) {
    // On the host's network a pod takes its container ports; since 1.28 a template does not yet.
    let takes_all = pod.spec.get("hostNetwork").is_true() && (is_pod(pod.spec) || audit.minor < 28);
    let taken =
        containers.flat_map(|container| container.get("ports").items()).filter_map(|port| {
            let host_port = port.get("hostPort");
            let number = if takes_all && !host_port.is_set() {
                port.get("containerPort")
            } else {
                host_port
            };
            number
                .is_set()
                .then(|| (number, (number.int(), protocol(port), port.get("hostIP").text())))
        });
    audit.unique_by(taken, "host port");
}
