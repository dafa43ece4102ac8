//! What a pod asks for in all.

use std::collections::BTreeMap;

use crate::containers::is_sidecar;
use crate::field::Field;
use crate::quantity::Quantity;
use crate::update::data::{Cursor, Data};

/// An amount, and the field that has the greatest part in it.
#[derive(Clone, Copy)]
pub(super) struct Amount<'a> {
    pub total: Quantity,
    pub field: Field<'a>,
    greatest: Quantity,
}

/// By the name of the resource.
pub(super) type Amounts<'a> = BTreeMap<&'a str, Amount<'a>>;

impl<'a> Amount<'a> {
    pub fn new(total: Quantity, field: Field<'a>) -> Amount<'a> {
        Amount { total, field, greatest: total }
    }

    fn plus(self, other: Amount<'a>) -> Amount<'a> {
        let total = self.total + other.total;
        Amount { total, ..if other.greatest > self.greatest { other } else { self } }
    }

    fn max(self, other: Amount<'a>) -> Amount<'a> {
        if other.total > self.total { other } else { self }
    }
}

/// Reads a map of quantities. The server rounds them up to thousandths.
pub(super) fn amounts<'a>(map: Cursor<'_, 'a>) -> Amounts<'a> {
    let amount = |name| {
        let entry = map.get(name);
        Some((name, Amount::new(entry.quantity()?.rounded(), entry.field)))
    };
    map.keys().filter_map(amount).collect()
}

pub(super) fn containers<'d, 'a>(
    pod: &'d Data<'a>,
) -> impl Iterator<Item = Cursor<'d, 'a>> + Clone {
    pod.at("spec.containers").items().chain(pod.at("spec.initContainers").items())
}

/// The `requests` or the `limits` of the containers that run at one time, at their highest.
pub(super) fn of_containers<'a>(pod: &Data<'a>, side: &'static str) -> Amounts<'a> {
    let own = |container: Cursor<'_, 'a>| amounts(container.get("resources").get(side));
    let (mut running, mut starting) = (Amounts::new(), Amounts::new());
    for container in pod.at("spec.initContainers").items() {
        if is_sidecar(container.field) {
            combine(&mut running, own(container), Amount::plus);
        } else {
            let mut beside_sidecars = running.clone();
            combine(&mut beside_sidecars, own(container), Amount::plus);
            combine(&mut starting, beside_sidecars, Amount::max);
        }
    }
    for container in pod.at("spec.containers").items() {
        combine(&mut running, own(container), Amount::plus);
    }
    combine(&mut running, starting, Amount::max);
    running
}

/// The same, unless the pod states its own.
pub(super) fn of_pod<'a>(pod: &Data<'a>, side: &'static str) -> Amounts<'a> {
    let mut total = of_containers(pod, side);
    total.extend(amounts(pod.at("spec.resources").get(side)));
    total
}

/// The same, with what the pod's runtime takes. That makes no limit where there is none.
pub(super) fn with_overhead<'a>(pod: &Data<'a>, side: &'static str) -> Amounts<'a> {
    let (mut total, mut overhead) = (of_pod(pod, side), amounts(pod.at("spec.overhead")));
    overhead.retain(|name, _| side == "requests" || total.contains_key(name));
    combine(&mut total, overhead, Amount::plus);
    total
}

/// Whether the pod states a request or a limit for all its containers together.
pub(super) fn has_own_resources(pod: &Data<'_>) -> bool {
    ["spec.resources.requests", "spec.resources.limits"].iter().any(|it| pod.at(it).is_present())
}

/// `BestEffort`, `Burstable` or `Guaranteed`.
pub(super) fn quality_of_service(pod: &Data<'_>) -> &'static str {
    let owners = match has_own_resources(pod) {
        true => vec![pod.at("spec")],
        false => containers(pod).collect(),
    };
    let pairs = owners.iter().flat_map(|owner| {
        let stated = |side, name| owner.get("resources").get(side).get(name).quantity();
        ["cpu", "memory"].map(|name| {
            ["requests", "limits"].map(|side| stated(side, name).filter(|it| *it > Quantity::ZERO))
        })
    });
    match pairs.clone().all(|pair| pair == [None, None]) {
        true => "BestEffort",
        _ if pairs.clone().all(|[request, limit]| limit.is_some() && request == limit) => {
            "Guaranteed"
        }
        _ => "Burstable",
    }
}

fn combine<'a>(
    all: &mut Amounts<'a>,
    more: Amounts<'a>,
    operation: fn(Amount<'a>, Amount<'a>) -> Amount<'a>,
) {
    for (name, amount) in more {
        all.entry(name).and_modify(|it| *it = operation(*it, amount)).or_insert(amount);
    }
}
