//! Obstacles in where other pods are: affinity, anti-affinity and spread.

use std::collections::BTreeSet;

use super::{BlockedNodes, Explanation, PREFER, requirement};
use crate::finding::Finding;
use crate::phrases::{counted, quoted};
use crate::placement::findings::prose::{domain_noun, selector};
use crate::placement::model::{HOSTNAME, PodTerm, Replicas, Spread, Workload};
use crate::reason::Reason;

impl<'a> BlockedNodes<'_, 'a> {
    pub(super) fn spread_label(&self, spread: &Spread<'_>) -> Explanation {
        Explanation {
            cause: format!(
                "they must spread by the label {}, which {}",
                quoted(spread.term.topology_key),
                self.subject("lacks", "lack")
            ),
            help:
                "label the nodes, spread by another key, or set `whenUnsatisfiable: ScheduleAnyway`"
                    .to_owned(),
        }
    }

    pub(super) fn anti_affinity(&self, term: &PodTerm<'a>) -> Explanation {
        let noun = domain_noun(term.topology_key);
        let open = self
            .hosts()
            .filter_map(|node| node.label(term.topology_key))
            .collect::<BTreeSet<_>>()
            .len();
        let is_outnumbered =
            matches!(self.workload.replicas, Replicas::Count(count) if count > open as u64);
        if !(is_outnumbered && term.pods.selects(self.workload.first_pod(), self.inventory)) {
            let cause = format!(
                "they must not share a {noun} with a pod that matches {}, and there is one near {}",
                selector(term.requirements()),
                self.names()
            );
            return Explanation {
                cause,
                help: format!("add a {noun}, narrow the selector, or {PREFER}"),
            };
        }
        let supply = match self.values_of(term.topology_key).len() {
            all if all == open => format!("the cluster has {all}"),
            all => format!("they can use only {open} of the cluster's {all}"),
        };
        let wanted = self.result.wanted;
        Explanation {
            cause: format!(
                "by this anti-affinity rule {wanted} replicas need {}, and {supply}",
                counted(wanted, &noun)
            ),
            help: format!(
                "add {}, lower the replicas to {open}, or {PREFER}",
                counted(wanted - open as u64, &noun)
            ),
        }
    }

    pub(super) fn others_anti_affinity(&self, other: &Workload<'a>, term: usize) -> Finding {
        let term = &other.pod_rules.anti_affinity[term];
        let message = format!(
            "the anti-affinity of {} keeps pods that match {} off {}",
            other.object.id(),
            selector(term.requirements()),
            self.names()
        );
        let labels =
            self.workload.spec.parent().unwrap_or(self.workload.spec).at("metadata.labels");
        let finding = Finding::new(Reason::UnschedulablePod, labels, message).help(format!(
            "add a {}, change these labels, or relax that rule",
            domain_noun(term.topology_key)
        ));
        if other.in_release { finding.related(requirement(term), "that rule") } else { finding }
    }

    pub(super) fn affinity(&self, term: &PodTerm<'a>) -> Explanation {
        if self.hosts().all(|node| node.label(term.topology_key).is_none()) {
            let cause = format!(
                "their pod affinity goes by the label {}, which {}",
                quoted(term.topology_key),
                self.subject("lacks", "lack")
            );
            return Explanation {
                cause,
                help: format!("label the nodes, go by `{HOSTNAME}`, or {PREFER}"),
            };
        }
        let wanted = self.workload.pod_rules.affinity.iter().flat_map(PodTerm::requirements);
        Explanation {
            cause: format!(
                "they must share a {} with a pod that matches {}, and there is none near {}",
                domain_noun(term.topology_key),
                selector(wanted),
                self.names()
            ),
            help: format!(
                "check the selector and its namespaces, let both run on the same nodes, or {PREFER}"
            ),
        }
    }

    pub(super) fn skew(&self, spread: &Spread<'_>) -> Explanation {
        let noun = domain_noun(spread.term.topology_key);
        let domains = self.values_of(spread.term.topology_key).len();
        let relax = "or set `whenUnsatisfiable: ScheduleAnyway`";
        if (domains as i64) < spread.min_domains {
            let cause = format!(
                "`minDomains` asks for {} and the cluster has {domains}, so each takes only {}",
                counted(spread.min_domains, &noun),
                counted(spread.max_skew, "pod")
            );
            return Explanation {
                cause,
                help: format!("add a {noun}, lower `minDomains`, {relax}"),
            };
        }
        Explanation {
            cause: format!(
                "no {noun} may be more than {} ahead of the emptiest, which cannot take any more",
                counted(spread.max_skew, "pod")
            ),
            help: format!(
                "make room there, raise `maxSkew`, leave tainted nodes out with `nodeTaintsPolicy: Honor`, {relax}"
            ),
        }
    }
}
