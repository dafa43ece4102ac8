//! What only one object in a cluster can have. Helm deletes last, so a renamed object meets itself.

use std::collections::HashMap;

use super::Found;
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::update::findings::{REFUSED, kubectl};
use crate::update::plan::{Identity, Member};
use crate::update::{Problem, UpdateFinding, Upgrade};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Exclusive<'a> {
    NodePort(i64),
    Address(&'a str),
    DefaultPriority,
    /// A host and a path, of which ingress-nginx's webhook allows one.
    Route(&'a str, &'a str),
}

fn exclusives<'a>(object: &Object<'a>) -> Vec<(Exclusive<'a>, Field<'a>)> {
    let (root, spec) = (object.root, object.root.get("spec"));
    let mut held = Vec::new();
    match (object.group(), object.kind) {
        ("", "Service") => {
            let kind = spec.get("type").text();
            let ports = spec.get("ports").items().map(|port| port.get("nodePort"));
            let ports = ports.chain([spec.get("healthCheckNodePort")]);
            for port in
                ports.filter(|it| it.is_set() && matches!(kind, "NodePort" | "LoadBalancer"))
            {
                held.extend(port.int().map(|number| (Exclusive::NodePort(number), port)));
            }
            let address = spec.get("clusterIP");
            if !matches!(address.text(), "" | "None") && kind != "ExternalName" {
                held.push((Exclusive::Address(address.text()), address));
            }
        }
        ("scheduling.k8s.io", "PriorityClass") if root.get("globalDefault").is_true() => {
            held.push((Exclusive::DefaultPriority, root.get("globalDefault")));
        }
        ("networking.k8s.io", "Ingress") if spec.get("ingressClassName").text() == "nginx" => {
            let canary = root.at("metadata.annotations").get("nginx.ingress.kubernetes.io/canary");
            for rule in spec.get("rules").items().filter(|_| canary.text() != "true") {
                let host = rule.get("host");
                let paths = rule.at("http.paths").items().map(|it| it.get("path").text_or("/"));
                held.extend(paths.map(|path| (Exclusive::Route(host.text(), path), host)));
            }
        }
        _ => {}
    }
    held
}

/// Who has each of them, as the upgrade goes on.
pub(super) struct Holders<'a>(HashMap<Exclusive<'a>, Member<'a>>);

impl<'a> Holders<'a> {
    pub fn new(upgrade: &Upgrade<'a>) -> Holders<'a> {
        let held = |member: Member<'a>| {
            exclusives(member.object).into_iter().map(move |(it, _)| (it, member))
        };
        Holders(upgrade.plan.installed().flat_map(held).collect())
    }

    pub fn release(&mut self, member: Member<'a>) {
        for (exclusive, _) in exclusives(member.object) {
            if self.holder(exclusive) == Some(member.identity) {
                self.0.remove(&exclusive);
            }
        }
    }

    fn holder(&self, exclusive: Exclusive<'a>) -> Option<Identity<'a>> {
        self.0.get(&exclusive).map(|holder| holder.identity)
    }

    /// `sent` takes the place of `live`.
    pub fn take(
        &mut self,
        upgrade: &Upgrade<'a>,
        live: Option<Member<'a>>,
        sent: Member<'a>,
    ) -> Found<'a> {
        live.into_iter().for_each(|live| self.release(live));
        let mut found = Vec::new();
        for (exclusive, field) in exclusives(sent.object) {
            let holder = *self.0.entry(exclusive).or_insert(sent);
            let leaves = !upgrade.plan.after.contains_key(&holder.identity);
            let message = match exclusive {
                _ if holder.identity == sent.identity || !found.is_empty() => continue,
                Exclusive::NodePort(_) => {
                    format!("{REFUSED}: {} has this node port", holder.object.id())
                }
                Exclusive::Address(_) => {
                    format!("{REFUSED}: {} has this address", holder.object.id())
                }
                Exclusive::DefaultPriority => {
                    format!("{REFUSED}: {} is the default", holder.object.id())
                }
                Exclusive::Route(..) if !leaves => continue,
                Exclusive::Route(..) => format!(
                    "{REFUSED} if ingress-nginx's webhook is on: {} has this host and path",
                    holder.object.id()
                ),
            };
            let is_certain = !matches!(exclusive, Exclusive::Route(..));
            let problem = if is_certain { Problem::UpgradeFails } else { Problem::MayBeRefused };
            let finding = UpdateFinding::about(sent, Finding::new(problem, field, message));
            found.push(if leaves {
                finding
                    .note(
                        "Helm deletes that object only after it has created and updated the others",
                    )
                    .help(format!(
                        "keep the old name, or first run {}",
                        kubectl("delete", holder, "")
                    ))
            } else {
                finding.help("take another, or free this one in an upgrade of its own")
            });
        }
        found
    }
}
