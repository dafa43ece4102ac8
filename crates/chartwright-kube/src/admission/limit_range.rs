//! The bounds of LimitRanges, and the pods that their defaults make invalid.

use super::amounts::{self, Amount, Amounts, amounts};
use super::contents::Contents;
use super::requests::{Request, as_stored};
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::quoted;
use crate::quantity::Quantity;
use crate::reason::Reason;
use crate::rules::can_overcommit;
use crate::update::data::Cursor;

/// A container, a pod or a claim.
struct Consumer<'a> {
    /// For "the limit of …".
    name: String,
    /// Where its `requests` and `limits` are written, or would be.
    resources: Field<'a>,
    requests: Amounts<'a>,
    limits: Amounts<'a>,
}

/// A field at fault, what is wrong with it, and the field of the LimitRange that says so.
type Fault<'a> = (Field<'a>, String, Field<'a>);

pub(super) fn faults<'a>(request: &Request<'a>, contents: &Contents<'_, 'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    if !request.is_pod() && !request.is_claim() {
        return findings;
    }
    for range in contents.in_force("LimitRange", request) {
        let (data, _) = as_stored(range.object, request.namespace, contents);
        for item in data.at("spec.limits").items() {
            let consumers = consumers(request, item.get("type").text());
            let mut faults = Vec::from_iter(consumers.iter().flat_map(|it| it.faults(item)));
            if item.get("type").text() == "Container" && request.is_pod() {
                faults.extend(consumers.iter().flat_map(|it| it.clashes(item, request)));
            }
            for (field, fault, rule) in faults {
                let name = quoted(range.object.name);
                let message =
                    format!("the LimitRange {name} refuses {}: {fault}", request.subject());
                let finding = Finding::new(Reason::LimitRange, field, message);
                findings
                    .push(request.refused(finding.related(rule, "the LimitRange says so here")));
            }
        }
    }
    findings
}

fn consumers<'a>(request: &Request<'a>, kind: &str) -> Vec<Consumer<'a>> {
    let new = |name: String, resources: Cursor<'_, 'a>| Consumer {
        name,
        resources: resources.field,
        requests: amounts(resources.get("requests")),
        limits: amounts(resources.get("limits")),
    };
    let data = &request.data;
    match kind {
        "Container" if request.is_pod() => amounts::containers(data)
            .map(|it| {
                new(format!("container {}", quoted(it.get("name").text())), it.get("resources"))
            })
            .collect(),
        "Pod" if request.is_pod() => vec![Consumer {
            name: "the pod".to_owned(),
            resources: amounts::containers(data)
                .next()
                .map_or(data.field, |it| it.field.get("resources")),
            requests: amounts::of_pod(data, "requests"),
            limits: amounts::of_pod(data, "limits"),
        }],
        "PersistentVolumeClaim" if request.is_claim() => {
            let claim = new("the claim".to_owned(), data.at("spec.resources"));
            // A claim's `limits` do not count: its request is held against both bounds.
            vec![Consumer { limits: claim.requests.clone(), ..claim }]
        }
        _ => Vec::new(),
    }
}

impl<'a> Consumer<'a> {
    fn side(&self, side: &str) -> &Amounts<'a> {
        if side == "requests" { &self.requests } else { &self.limits }
    }

    /// Such as "the `cpu` limit of the pod is 2".
    fn stated(&self, side: &str, resource: &str, amount: &Amount<'a>) -> String {
        let noun = if amount.field.parent().is_some_and(|it| it.key() == "requests") {
            "request"
        } else {
            side.trim_end_matches('s')
        };
        let verb = if amount.field.is_present() { "is" } else { "defaults to" };
        format!("the {} {noun} of {} {verb} {}", quoted(resource), self.name, amount.total)
    }

    fn lacks(&self, side: &'static str, resource: &'a str, rule: &Amount<'a>) -> Fault<'a> {
        let noun = side.trim_end_matches('s');
        let fault = format!("{} has no {} {noun}", self.name, quoted(resource));
        (self.resources.get(side).get(resource), fault, rule.field)
    }

    fn faults(&self, item: Cursor<'_, 'a>) -> Vec<Fault<'a>> {
        let mut faults = Vec::new();
        for (key, sides) in [("min", ["requests", "limits"]), ("max", ["limits", "requests"])] {
            for (resource, bound) in amounts(item.get(key)) {
                let is_outside = |it: &&Amount<'a>| match key {
                    "min" => it.total < bound.total,
                    _ => it.total > bound.total,
                };
                let outside =
                    |side| Some((side, self.side(side).get(resource).filter(is_outside)?));
                if !self.side(sides[0]).contains_key(resource) {
                    faults.push(self.lacks(sides[0], resource, &bound));
                } else if let Some((side, amount)) = sides.into_iter().find_map(outside) {
                    let relation =
                        if key == "min" { "below the minimum" } else { "above the maximum" };
                    let stated = self.stated(side, resource, amount);
                    faults.push((
                        amount.field,
                        format!("{stated}, {relation} of {}", bound.total),
                        bound.field,
                    ));
                }
            }
        }
        for (resource, ratio) in amounts(item.get("maxLimitRequestRatio")) {
            let positive =
                |side| self.side(side).get(resource).filter(|it| it.total > Quantity::ZERO);
            faults.extend(match (positive("requests"), positive("limits")) {
                (None, _) => Some(self.lacks("requests", resource, &ratio)),
                (_, None) => Some(self.lacks("limits", resource, &ratio)),
                (Some(request), Some(limit)) => {
                    let times = limit.total.millis() as f64 / request.total.millis() as f64;
                    let (stated, most) =
                        (self.stated("limits", resource, limit), ratio.total.approximately());
                    let fault = format!(
                        "{stated}, more than {most} times the request of {}",
                        request.total
                    );
                    let field = if limit.field.is_present() { limit.field } else { request.field };
                    (times * 1000.0 > ratio.total.millis() as f64).then_some((
                        field,
                        fault,
                        ratio.field,
                    ))
                }
            });
        }
        faults
    }

    /// Where a default of `item` does not go with what the container or its pod states.
    fn clashes(&self, item: Cursor<'_, 'a>, pod: &Request<'a>) -> Vec<Fault<'a>> {
        let defaults = |key, side| {
            let is_used = move |(resource, default): &(&str, Amount<'a>)| {
                let used = self.side(side).get(resource);
                used.is_some_and(|it| !it.field.is_present() && it.total == default.total)
            };
            amounts(item.get(key)).into_iter().filter(is_used)
        };
        let pods_own = |side| amounts(pod.data.at("spec.resources").get(side));
        let mut faults = Vec::new();
        for (resource, limit) in defaults("default", "limits") {
            let clashes = |it: &&Amount<'a>| {
                it.total > limit.total || it.total < limit.total && !can_overcommit(resource)
            };
            if let Some(request) = self.requests.get(resource).filter(clashes) {
                let stated = self.stated("requests", resource, request);
                let fault = format!("{stated}, and its limit defaults to {}", limit.total);
                faults.push((request.field, fault, limit.field));
            } else if let Some(own) =
                pods_own("limits").get(resource).filter(|it| it.total < limit.total)
            {
                let stated = self.stated("limits", resource, &self.limits[resource]);
                faults.push((own.field, format!("{stated}, above the pod's own"), limit.field));
            }
        }
        for (resource, request) in defaults("defaultRequest", "requests") {
            let Some(own) = pods_own("requests").get(resource).copied() else { continue };
            if amounts::of_containers(&pod.data, "requests")
                .get(resource)
                .is_some_and(|all| all.total > own.total)
            {
                let fault = format!(
                    "with their default {} requests, the containers ask for more than the pod's {}",
                    quoted(resource),
                    own.total
                );
                faults.push((own.field, fault, request.field));
            }
        }
        faults
    }
}
