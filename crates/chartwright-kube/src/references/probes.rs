//! Probes and lifecycle hooks that call a port which their container does not have.

use super::index::Index;
use super::labels::Labelled;
use super::ports::{declared, is_auxiliary, is_port, is_told, probed, unknown_port};
use super::{BrokenLink, Holds, MOST_EXPLAINED};
use crate::containers::containers;
use crate::field::Field;

/// Words in the name of a port that serves a program's pages.
const WEB_PORTS: [&str; 5] = ["http", "web", "api", "app", "ui"];

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let all =
        index.pods.all.iter().flat_map(|pods| containers(pods.spec).map(move |it| (pods, it)));
    let links = all.flat_map(|(pods, container)| {
        let handlers = container.get("lifecycle").entries().map(|(_, it)| it.at("httpGet.port"));
        let calls = probed(container).map(|port| (port, "its probe"));
        let calls =
            calls.chain(handlers.filter(|it| it.non_empty().is_some()).map(|it| (it, "this call")));
        calls.filter(move |(port, _)| is_wrong(index, pods, container, *port)).map(
            move |(port, what)| {
                let (name, known) =
                    (container.get("name"), Vec::from_iter(container.get("ports").items()));
                let message =
                    format!("the container {name} declares no port {port}, so {what} fails");
                BrokenLink::new(
                    pods.object,
                    Holds::Always,
                    unknown_port(port, message, &known, name),
                )
            },
        )
    });
    links.take(MOST_EXPLAINED).collect()
}

/// Programs often answer probes on a port that they do not declare, so a number needs more signs.
fn is_wrong<'a>(
    index: &Index<'a>,
    pods: &Labelled<'a>,
    container: Field<'a>,
    port: Field<'a>,
) -> bool {
    let mut known = container.get("ports").items();
    if known.clone().any(|it| is_port(port, it)) {
        return false;
    }
    let (Some(number), Some(handler)) = (port.int(), port.parent()) else { return true };
    let is_meant = |only: Field<'a>| {
        let name = only.get("name").text();
        let speaks_alike = handler.key() != "httpGet"
            || name.is_empty()
            || WEB_PORTS.iter().any(|it| name.contains(it));
        // Spring's actuator has a port of its own.
        speaks_alike && !is_auxiliary(only) && !handler.get("path").text().contains("actuator")
    };
    let is_services = || index.service_ports(pods).iter().any(|it| is_port(port, *it));
    known.next().is_some_and(|first| known.len() == 0 && is_meant(first) || is_services())
        && !declared(pods.spec).any(|it| is_port(port, it))
        && !handler.get("host").is_set()
        && !is_told(pods, number)
        && !index.run_time.is_configured(number)
}
