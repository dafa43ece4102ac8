//! Updates of Services.

use super::{Found, Update};
use crate::phrases::quoted;

pub(super) fn service<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let both = |path, value| {
        let pair = update.at(path);
        pair.old.text() == value && pair.new.text() == value
    };
    let kinds = update.at("spec.type");
    if [kinds.old, kinds.new].iter().any(|kind| kind.text() == "ExternalName") {
        return Vec::new();
    }
    let mut found = Vec::new();
    let address = update.at("spec.clusterIP");
    if address.differs() && !address.old.is_present() && address.new.text() != "None" {
        let note =
            "the Service has an address that the cluster chose, and only that one would pass";
        found.extend(update.unchangeable(address, "`clusterIP`").map(|it| it.note(note)));
    } else {
        found.extend(update.unchangeable(address, "`clusterIP`"));
    }
    let families = update.at("spec.ipFamilies");
    let primary =
        [families.old, families.new].map(|it| it.items().next().map(|first| first.text()));
    match primary {
        _ if address.new.text() == "None" || address.differs() => {}
        [Some(old), Some(new)] if old != new => {
            found.extend(update.unchangeable(families, "first IP family"));
        }
        [None, Some(new @ "IPv6")] => {
            let condition = format!("unless the cluster's first IP family is {}", quoted(new));
            found.push(update.depends(families, &condition).help(update.way_out(families)));
        }
        _ => {}
    }
    if both("spec.type", "LoadBalancer") {
        found.extend(update.changed(&["spec.loadBalancerClass"]));
        if both("spec.externalTrafficPolicy", "Local") {
            found.extend(update.changed(&["spec.healthCheckNodePort"]));
        }
    }
    found
}
