//! ResourceQuotas: what they demand of each pod, and whether the release fits.

mod usage;

use std::collections::BTreeMap;

use usage::{is_in_scope, usage};

use super::amounts::{self, Amount};
use super::contents::{Contents, Stored, is_from_server};
use super::requests::Request;
use crate::field::Field;
use crate::finding::{Finding, Span};
use crate::phrases::{listed, quoted};
use crate::quantity::Quantity;
use crate::reason::Reason;
use crate::update::data::Cursor;

/// How many of the objects that share a quota are named.
const MOST_NAMED: usize = 4;

/// One entry of a quota's `hard`, and who takes of it.
struct Account<'r, 'a> {
    quota: Stored<'a>,
    hard: Field<'a>,
    shares: Vec<Share<'r, 'a>>,
}

#[derive(Clone, Copy)]
struct Share<'r, 'a> {
    request: &'r Request<'a>,
    /// What one such object takes.
    each: Amount<'a>,
}

/// `before` are the requests that the old side of an upgrade made.
pub(super) fn faults<'a>(
    requests: &[Request<'a>],
    before: Option<&[Request<'a>]>,
    contents: &Contents<'_, 'a>,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pod in requests.iter().filter(|it| it.is_pod() && it.is_sent) {
        findings.extend(quotas_of(pod, contents).flat_map(|quota| unstated(pod, quota)));
    }
    let earlier = before.map(|before| accounts(before, contents));
    for (place, account) in accounts(requests, contents) {
        let earlier =
            earlier.as_ref().map(|it| it.get(&place).map_or(Quantity::ZERO, Account::lasting));
        findings.extend(account.fault(earlier));
    }
    findings
}

fn quotas_of<'a>(
    request: &Request<'a>,
    contents: &Contents<'_, 'a>,
) -> impl Iterator<Item = Stored<'a>> {
    let quotas = contents.in_force("ResourceQuota", request);
    // A quota does not count against itself until it is there.
    let is_other = |it: &Stored<'a>| !std::ptr::eq(it.object, request.origin);
    quotas.filter(move |it| is_other(it) && is_in_scope(request, it.object.root.get("spec")))
}

fn accounts<'r, 'a>(
    requests: &'r [Request<'a>],
    contents: &Contents<'_, 'a>,
) -> BTreeMap<Span, Account<'r, 'a>> {
    let mut accounts = BTreeMap::new();
    for request in requests {
        let mut taken = None;
        for quota in quotas_of(request, contents) {
            let taken = taken.get_or_insert_with(|| usage(request, contents));
            for (name, hard) in quota.object.root.at("spec.hard").entries() {
                if let Some(&each) = taken.get(name).filter(|it| it.total > Quantity::ZERO) {
                    let new = || Account { quota, hard, shares: Vec::new() };
                    accounts
                        .entry(hard.key_span())
                        .or_insert_with(new)
                        .shares
                        .push(Share { request, each });
                }
            }
        }
    }
    accounts
}

/// A quota on CPU or memory demands that amount of every container.
fn unstated<'a>(pod: &Request<'a>, quota: Stored<'a>) -> Vec<Finding> {
    let demands = quota.object.root.at("spec.hard").entries().filter_map(|(name, hard)| {
        let (side, resource) = name.split_once('.').unwrap_or(("requests", name));
        (matches!(resource, "cpu" | "memory") && !amounts::has_own_resources(&pod.data))
            .then_some((side, resource, hard))
    });
    let finding = |container: Cursor<'_, 'a>| {
        let resources = container.get("resources");
        let is_lacking = |&(side, resource, _): &(&'a str, &'a str, Field<'a>)| {
            !resources.get(side).get(resource).is_present()
        };
        let lacking = Vec::from_iter(demands.clone().filter(is_lacking));
        let (side, resource, hard) = *lacking.first()?;
        let mut names =
            Vec::from_iter(lacking.iter().map(|(side, resource, _)| format!("{side}.{resource}")));
        names.sort();
        names.dedup();
        let message = format!(
            "the quota {} refuses {}: container {} lacks {}",
            quoted(quota.object.name),
            pod.subject(),
            quoted(container.get("name").text()),
            listed(names.iter().map(String::as_str)),
        );
        let finding = Finding::new(
            Reason::ResourceQuota,
            resources.field.get(side).get(resource),
            message,
        )
        .help("state each under its `resources`, or give the namespace a LimitRange with defaults");
        Some(pod.refused(finding.related(hard, "the quota counts it here")))
    };
    amounts::containers(&pod.data).filter_map(finding).collect()
}

impl Share<'_, '_> {
    /// Whether it stays, and does not only come and go.
    fn lasts(&self) -> bool {
        let Request { origin, is_made, .. } = self.request;
        origin.hook.is_none() && !(*is_made && matches!(origin.kind, "Job" | "CronJob"))
    }

    fn total(&self) -> Quantity {
        self.each.total.times(self.request.count.0)
    }

    fn described(&self) -> String {
        match self.request.count.0 {
            1 => format!("{} takes {}", self.request.origin.id(), self.each.total),
            count => format!("{} takes {count} × {}", self.request.origin.id(), self.each.total),
        }
    }
}

impl<'r, 'a> Account<'r, 'a> {
    fn lasting(&self) -> Quantity {
        self.shares.iter().filter(|it| it.lasts()).map(Share::total).sum()
    }

    /// What the cluster's description says is taken.
    fn used(&self) -> Quantity {
        let used = self
            .quota
            .described
            .and_then(|it| it.root.at("status.used").get(self.hard.key()).quantity());
        used.unwrap_or_default()
    }

    /// `earlier` is what the old side of an upgrade takes.
    fn fault(&self, earlier: Option<Quantity>) -> Option<Finding> {
        let (hard, lasting, used) = (self.hard.quantity()?, self.lasting(), self.used());
        let greatest = |is_wanted: &dyn Fn(&Share<'r, 'a>) -> bool| {
            let shares = self.shares.iter().filter(|it| it.request.is_sent && is_wanted(it));
            shares.rev().max_by_key(|it| it.total()).copied()
        };
        let has_grown = earlier.is_none_or(|earlier| lasting > earlier);
        if let Some(share) = greatest(&|it| it.each.total > hard && (has_grown || !it.lasts())) {
            let what = if share.request.is_made { "one alone" } else { "it" };
            let fault = format!("{what} takes {}", share.each.total);
            return Some(self.finding(share, share.each.field, "refuses", &fault));
        }
        // What is used includes the old side of an upgrade. What a server counts may include the
        // release otherwise too.
        let others = match earlier {
            Some(earlier) => (used + -earlier).max(Quantity::ZERO),
            None if self.quota.described.is_some_and(is_from_server) => Quantity::ZERO,
            None => used,
        };
        if let Some(share) =
            greatest(&Share::lasts).filter(|_| has_grown && lasting + used.max(others) > hard)
        {
            let (count, replicas) = share.request.count;
            let field = if count > 1 { replicas } else { share.each.field };
            let is_certain = lasting + others > hard;
            let beside = if is_certain { others } else { used };
            let mut fault = format!("the release takes {lasting}");
            if beside > Quantity::ZERO {
                fault += &format!(" beside the {beside} in use");
            }
            let finding = |verb| self.finding(share, field, verb, &fault).note(self.breakdown());
            if is_certain {
                return Some(finding("has no room for"));
            } else if earlier.is_none() {
                let note = "it may fit if what is in use is an earlier version of the release";
                return Some(
                    finding("may have no room for").with_code(Reason::AdmissionWarning).note(note),
                );
            }
        }
        let is_beside = |it: &Share<'_, '_>| !it.lasts() && !it.request.is_before_release();
        let share = greatest(&is_beside).filter(|it| lasting + others + it.total() > hard)?;
        let fault = format!("it takes {} beside the {} that stay", share.total(), lasting + others);
        let finding = self.finding(share, share.each.field, "may have no room for", &fault);
        Some(finding.with_code(Reason::AdmissionWarning))
    }

    fn finding(&self, share: Share<'_, 'a>, field: Field<'a>, verb: &str, fault: &str) -> Finding {
        let message = format!(
            "the quota {} {verb} {}: it allows {} of {}, and {fault}",
            quoted(self.quota.object.name),
            share.request.subject(),
            self.hard.quantity().unwrap_or_default(),
            quoted(self.hard.key()),
        );
        let finding = Finding::new(Reason::ResourceQuota, field, message);
        share.request.refused(finding.related(self.hard, "the quota is set here"))
    }

    fn breakdown(&self) -> String {
        let mut shares =
            Vec::from_iter(self.shares.iter().filter(|it| it.lasts() && it.request.count.0 > 0));
        shares.sort_by_key(|it| std::cmp::Reverse(it.total()));
        let named =
            Vec::from_iter(shares.iter().take(MOST_NAMED).map(|it| it.described())).join(", ");
        match shares.len().saturating_sub(MOST_NAMED) {
            0 => named,
            more => format!("{named}, and {more} more take the rest"),
        }
    }
}
