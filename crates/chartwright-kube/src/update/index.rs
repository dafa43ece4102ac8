//! What the rules look up in the two sides.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::claim_sets::claim_sets;
use super::plan::{Identity, Member, Plan, Role, with_role};
use crate::object::Object;

/// A group and a kind.
type Kind<'a> = (&'a str, &'a str);

#[derive(Default)]
pub(super) struct Index<'a> {
    /// The old side's ordinary objects.
    pub old_manifest: HashSet<Identity<'a>>,
    pub old_kinds: HashSet<Kind<'a>>,
    /// The old side's hooks that run on upgrades.
    pub old_upgrade_hooks: HashMap<Identity<'a>, Member<'a>>,
    /// The ordinals of the claims that StatefulSets have made, by namespace and stem.
    pub old_claims: HashMap<(Option<&'a str>, String), Range<i64>>,
    /// The autoscalers, by the namespace, kind and name of their target.
    pub old_scalers: HashMap<(Option<&'a str>, &'a str, &'a str), &'a Object<'a>>,
    pub old_cluster_roles: Vec<&'a Object<'a>>,
    pub new_roles: HashMap<Identity<'a>, Role>,
    /// The CRDs, by what they define.
    pub new_crds: HashMap<Kind<'a>, Member<'a>>,
    /// The hooks that this upgrade runs.
    pub new_hooks: HashMap<Identity<'a>, Member<'a>>,
}

impl<'a> Index<'a> {
    pub fn new(plan: &Plan<'a>) -> Index<'a> {
        let mut index = Index::default();
        index.old_manifest.extend(with_role(&plan.old, Role::Ordinary).map(|it| it.identity));
        let hooks =
            plan.old.iter().filter(|it| it.runs_at("pre-upgrade") || it.runs_at("post-upgrade"));
        index.old_upgrade_hooks.extend(hooks.map(|it| (it.identity, *it)));
        for old in plan.installed() {
            let Identity { group, kind, namespace, .. } = old.identity;
            index.old_kinds.insert((group, kind));
            index.old_claims.extend(claim_sets(old).map(|it| ((namespace, it.stem), it.ordinals)));
            if kind == "HorizontalPodAutoscaler" {
                let [kind, name] = ["spec.scaleTargetRef.kind", "spec.scaleTargetRef.name"]
                    .map(|it| old.object.root.at(it).text());
                index.old_scalers.insert((namespace, kind, name), old.object);
            } else if kind == "ClusterRole" {
                index.old_cluster_roles.push(old.object);
            }
        }
        for new in &plan.new {
            index.new_roles.insert(new.identity, new.role);
            if new.identity.kind == "CustomResourceDefinition" {
                let [group, kind] =
                    ["spec.group", "spec.names.kind"].map(|it| new.object.root.at(it).text());
                index.new_crds.insert((group, kind), *new);
            }
        }
        let hooks = plan.sent().map(|(_, sent)| sent).filter(|it| it.role == Role::Hook);
        index.new_hooks.extend(hooks.map(|it| (it.identity, it)));
        index
    }
}
