//! Data that an upgrade destroys, or leaves behind with nothing to use it.

use std::collections::{HashMap, HashSet};

use super::claim_sets::{ClaimSet, claim_sets};
use super::findings::kubectl;
use super::plan::{Identity, Member, Role};
use super::{Problem, UpdateFinding, Upgrade};
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::quoted;
use crate::placement::class_field;

const CLAIM: &str = "PersistentVolumeClaim";

/// A namespace, and the name of a claim or the stem of several.
type Name<'a> = (Option<&'a str>, &'a str);

pub(super) fn all<'a>(upgrade: &Upgrade<'a>) -> Vec<UpdateFinding<'a>> {
    let plan = &upgrade.plan;
    let mut found = Vec::from_iter(plan.deleted().filter_map(|old| deleted(upgrade, old)));
    let deleted = HashSet::<_>::from_iter(plan.deleted().map(|it| it.identity));
    let mounted = HashSet::<_>::from_iter(
        plan.after.values().flat_map(|it| mounts(*it)).map(|(name, _)| name),
    );
    let sets = plan.after.values().flat_map(|it| claim_sets(*it));
    let sets = HashMap::<_, _>::from_iter(
        sets.map(|it| ((it.owner.identity.namespace, it.stem.clone()), it)),
    );
    let mut stranded = HashSet::new();
    for old in plan.installed() {
        for set in claim_sets(old).filter(|set| !set.ordinals.is_empty()) {
            let successor = sets.get(&(old.identity.namespace, set.stem.clone()));
            found.extend(of_claim_set(&set, successor, deleted.contains(&old.identity), &mounted));
        }
        let is_lasting = matches!(old.object.kind, "Deployment" | "StatefulSet" | "DaemonSet");
        for ((namespace, name), field) in
            mounts(old).filter(|(name, _)| is_lasting && !mounted.contains(name))
        {
            let claim = Identity { group: "", kind: CLAIM, namespace, name };
            let stem = name.rsplit_once('-').map_or("", |(stem, _)| stem);
            let stays = plan.before.contains_key(&claim) && !deleted.contains(&claim);
            if stays && !sets.contains_key(&(namespace, stem.to_owned())) && stranded.insert(claim)
            {
                let message = format!(
                    "the claim {} will be left behind: nothing mounts it any more",
                    quoted(name)
                );
                let finding = Finding::new(Problem::DataStranded, field, message)
                    .help("mount it again, or copy its data to where the pods now look for it");
                found.push(UpdateFinding::about(old, finding));
            }
        }
    }
    found
}

/// The claims that an object names. A custom resource may have a pod's volumes anywhere.
fn mounts<'a>(member: Member<'a>) -> impl Iterator<Item = (Name<'a>, Field<'a>)> {
    let object = member.object;
    let is_custom = object.group().contains('.') && !object.group().ends_with(".k8s.io");
    let volumes =
        object.pod_template().map(|it| it.at("spec.volumes")).or(is_custom.then_some(object.root));
    let names =
        volumes.into_iter().flat_map(Field::descendants).filter(|it| it.key() == "claimName");
    names.map(move |field| ((member.identity.namespace, field.text()), field))
}

fn deleted<'a>(upgrade: &Upgrade<'a>, old: Member<'a>) -> Option<UpdateFinding<'a>> {
    let (spec, name) = (old.object.root.get("spec"), quoted(old.object.name));
    let again = upgrade.plan.after.get(&old.identity);
    let fate = if again.is_some() { "deleted and created anew" } else { "deleted" };
    let (problem, message) = match (old.identity.group, old.identity.kind) {
        ("", CLAIM) if is_retained(upgrade, old) => (
            Problem::DataStranded,
            format!("the claim {name} will be {fate}, and its volume left behind"),
        ),
        ("", CLAIM) => {
            (Problem::DataDestroyed, format!("the claim {name} will be {fate}, and its data lost"))
        }
        ("", "PersistentVolume")
            if spec.get("persistentVolumeReclaimPolicy").text_or("Retain") == "Retain" =>
        {
            (
                Problem::DataStranded,
                format!("the volume {name} will be {fate}, and its storage left behind"),
            )
        }
        ("", "PersistentVolume") => {
            (Problem::DataDestroyed, format!("the volume {name} will be {fate}, and its data lost"))
        }
        ("", "Namespace") => (
            Problem::DataDestroyed,
            format!("the namespace {name} will be {fate}, and all that is in it lost"),
        ),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => {
            let kind = spec.at("names.kind").text();
            (
                Problem::DataDestroyed,
                format!("the CRD {name} will be {fate}, and every {kind} in the cluster with it"),
            )
        }
        _ => return None,
    };
    if !upgrade.options.runs_helm() {
        let (controller, force) = match upgrade.options.is_argo() {
            true => {
                ("Argo CD", "`Force=true` deletes what it cannot update, and all that is replaced")
            }
            false => ("Flux", "`force` deletes what it cannot update"),
        };
        let found = UpdateFinding::at_name(old, problem, message);
        return Some(match again.map(|it| it.role) {
            Some(Role::Hook) => {
                found.note("Argo CD runs this hook at every sync").help("make it no hook")
            }
            Some(_) => found.note(force).help("take that option away"),
            None => {
                let keep =
                    kubectl("annotate", old, &format!(" {}", upgrade.options.annotation_to_keep()));
                found
                    .note(format!("the new side does not have it, and {controller} prunes it"))
                    .help(format!("to keep it, first run {keep}"))
            }
        });
    }
    if let Some(hook) = upgrade.index.new_hooks.get(&old.identity).copied() {
        let finding = Finding::new(
            problem,
            hook.object.root.at("metadata.annotations").get("helm.sh/hook"),
            message,
        )
        .note("Helm deletes what has a hook's name, whatever its `helm.sh/resource-policy`")
        .help("do not run this hook on upgrades");
        return Some(UpdateFinding::about(hook, finding));
    }
    let keep = kubectl("annotate", old, " helm.sh/resource-policy=keep");
    let found =
        UpdateFinding::at_name(old, problem, message).help(format!("to keep it, first run {keep}"));
    let labels = old.object.root.at("metadata.labels");
    Some(match upgrade.index.new_roles.get(&old.identity) {
        _ if !old.annotation("helm.sh/resource-policy").is_empty() || labels.entry("helm.sh/resource-policy").is_some() => {
            found.note("`helm.sh/resource-policy` counts only as an annotation, and only as `keep` in lower case")
        }
        Some(Role::Hook) => found.note("it has become a hook, so it has left the release's manifest"),
        Some(Role::CrdsFolder) => found.note("it has moved to `crds/`, so it has left the release's manifest"),
        _ => found.note("the new side does not render it"),
    })
}

/// Whether the volume of a claim is known to outlive it.
fn is_retained<'a>(upgrade: &Upgrade<'a>, claim: Member<'a>) -> bool {
    let (root, around) = (claim.object.root, &upgrade.around);
    let name = root.at("spec.volumeName").text();
    let volume = upgrade.plan.before.get(&Identity {
        group: "",
        kind: "PersistentVolume",
        namespace: None,
        name,
    });
    let class = class_field(root).str().or(around.default_class().flatten());
    let policy = match volume {
        Some(volume) => {
            volume.object.root.at("spec.persistentVolumeReclaimPolicy").text_or("Retain")
        }
        // Only a volume that was made by hand has no class, and such volumes are retained by default.
        None if class == Some("") || !name.is_empty() => "Retain",
        None => class
            .and_then(|it| around.class(it))
            .map_or("", |it| it.root.get("reclaimPolicy").text()),
    };
    policy == "Retain"
}

fn of_claim_set<'a>(
    old: &ClaimSet<'a>,
    new: Option<&ClaimSet<'a>>,
    is_deleted: bool,
    mounted: &HashSet<Name<'_>>,
) -> Option<UpdateFinding<'a>> {
    let (owner, all) = (old.owner, old.named(&old.ordinals));
    if !is_deleted {
        return scaled_down(old, new?);
    }
    if old.is_deleted("whenDeleted") {
        let message =
            format!("{all} will be deleted with {}, and the data lost", owner.object.id());
        let policy = owner.object.root.at("spec.persistentVolumeClaimRetentionPolicy.whenDeleted");
        let finding = Finding::new(Problem::DataDestroyed, policy, message)
            .help("keep the StatefulSet's name, or set `whenDeleted: Retain` in an upgrade of its own first");
        return Some(UpdateFinding::about(owner, finding));
    }
    let first = format!("{}-{}", old.stem, old.ordinals.start);
    if new.is_some() || mounted.contains(&(owner.identity.namespace, &first)) {
        return None;
    }
    let message = format!("{all} will be left behind when {} is deleted", owner.object.id());
    let finding = Finding::new(Problem::DataStranded, old.template.at("metadata.name"), message)
        .note("a StatefulSet of another name starts with empty claims of its own")
        .help(
            "keep the StatefulSet's name, or copy the data; delete the claims once nobody needs it",
        );
    Some(UpdateFinding::about(owner, finding))
}

fn scaled_down<'a>(old: &ClaimSet<'a>, new: &ClaimSet<'a>) -> Option<UpdateFinding<'a>> {
    let (before, after) = (&old.ordinals, &new.ordinals);
    let (path, gone) = if after.start > before.start {
        ("spec.ordinals.start", before.start..after.start.min(before.end))
    } else {
        ("spec.replicas", after.end.max(before.start)..before.end)
    };
    if gone.is_empty() || !new.is_deleted("whenScaled") {
        return None;
    }
    let [was, is] = [old, new].map(|set| set.owner.object.root.at(path));
    let message =
        format!("{} will be deleted in scaling down, and the data lost", old.named(&gone));
    let finding = Finding::new(Problem::DataDestroyed, is, message)
        .help("set `persistentVolumeClaimRetentionPolicy.whenScaled` to `Retain`");
    Some(UpdateFinding { change: Some((was, is)), ..UpdateFinding::about(new.owner, finding) })
}
