//! Obstacles in what a node is and has: its labels, taints and resources.

use super::{BlockedNodes, Explanation};
use crate::containers::containers;
use crate::field::Field;
use crate::phrases::{listed, quoted};
use crate::placement::findings::prose::selector;
use crate::placement::model::Taint;

impl<'a> BlockedNodes<'_, 'a> {
    pub(super) fn node_selector(&self) -> Explanation {
        let wanted = &self.workload.node_rules.filter.selector;
        match wanted.iter().find(|rule| !self.hosts().any(|node| rule.admits(node.label(rule.key))))
        {
            Some(rule) => Explanation {
                cause: format!("no node has the label {}", selector([rule])),
                help: format!(
                    "label a node, or correct the selector; the values that nodes have are: {}",
                    listed(self.values_of(rule.key))
                ),
            },
            None => Explanation {
                cause: format!("no node has all the labels {}", selector(wanted)),
                help: "label a node, or ask for less".to_owned(),
            },
        }
    }

    pub(super) fn taint(&self, taint: Taint<'_>) -> Explanation {
        Explanation {
            cause: format!(
                "{} the taint {}, which the pod does not tolerate",
                self.subject("has", "have"),
                quoted(&taint.to_string())
            ),
            help: format!(
                "add the toleration `{{key: {}, operator: Exists}}`, or a node without the taint",
                taint.key.escape_debug()
            ),
        }
    }

    pub(super) fn resource(&self, name: &str) -> Explanation {
        if name == "pods" {
            return Explanation {
                cause: format!("{} no room for more pods", self.subject("has", "have")),
                help: "add nodes, or run fewer pods".to_owned(),
            };
        }
        let request = self.workload.requests.amount(name);
        let largest =
            self.hosts().map(|node| node.allocatable.amount(name)).max().unwrap_or_default();
        let asks = format!("a pod requests {request} of {}", quoted(name));
        if request > largest {
            Explanation {
                cause: format!("{asks}, and {} at most {largest}", self.subject("has", "have")),
                help: "lower the request, or add a node that has enough".to_owned(),
            }
        } else {
            Explanation {
                cause: format!("{asks}, and other pods leave less than that on {}", self.names()),
                help: "lower the request, run fewer pods, or add nodes".to_owned(),
            }
        }
    }

    /// The largest amount of a resource that is written in the pod. A limit counts where no request is.
    pub(super) fn largest_request(&self, name: &'a str) -> Field<'a> {
        let spec = self.workload.spec;
        let owners = containers(spec).chain([spec]);
        let amounts = owners.filter_map(|owner| {
            let stated =
                ["requests", "limits"].map(|key| owner.get("resources").get(key).get(name));
            stated.into_iter().find(|amount| amount.is_present())
        });
        amounts.max_by_key(|amount| amount.quantity()).unwrap_or(self.workload.count_field)
    }
}
