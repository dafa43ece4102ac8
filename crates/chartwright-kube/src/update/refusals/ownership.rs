//! Objects that exist when Helm means to create them.

use crate::field::Field;
use crate::object::{AFTER_SUCCESS, BEFORE_CREATION};
use crate::update::findings::{REFUSED, kubectl};
use crate::update::plan::{Identity, Member, Request, Role};
use crate::update::{Method, Problem, UpdateFinding, Upgrade};

pub(super) fn clash<'a>(
    upgrade: &Upgrade<'a>,
    request: Request<'a>,
    sent: Member<'a>,
) -> Option<UpdateFinding<'a>> {
    match sent.role {
        // Argo CD applies over whatever is there, and Flux does the same for `crds/`.
        _ if upgrade.options.is_argo() => None,
        Role::CrdsFolder => None,
        Role::Hook => hook(upgrade, request.live, sent),
        _ => ordinary(upgrade, request.live, sent),
    }
}

/// A hook of the old side that an earlier upgrade would have left behind.
fn earlier_hook<'a>(upgrade: &Upgrade<'a>, identity: Identity<'a>) -> Option<Member<'a>> {
    let hook = *upgrade.index.old_upgrade_hooks.get(&identity)?;
    (!hook.is_deleted(AFTER_SUCCESS)).then_some(hook)
}

/// Server-side apply updates a hook that is there. Otherwise Helm only creates hooks.
fn hook<'a>(
    upgrade: &Upgrade<'a>,
    live: Option<Member<'a>>,
    sent: Member<'a>,
) -> Option<UpdateFinding<'a>> {
    if upgrade.options.method == Method::ServerSideApply || sent.is_deleted(BEFORE_CREATION) {
        return None;
    }
    let (problem, message) = match live {
        Some(_) => (Problem::OwnershipClash, format!("{REFUSED}: this hook exists already")),
        None => {
            earlier_hook(upgrade, sent.identity)?;
            (
                Problem::MayBeRefused,
                format!("{REFUSED} if an earlier upgrade has left this hook behind"),
            )
        }
    };
    Some(UpdateFinding::at_name(sent, problem, message).help(match sent.object.kind {
        "CustomResourceDefinition" => {
            "Helm never deletes a CRD that is a hook: run it on `pre-install` only"
        }
        _ => "add `before-hook-creation` to its `helm.sh/hook-delete-policy`",
    }))
}

fn ordinary<'a>(
    upgrade: &Upgrade<'a>,
    live: Option<Member<'a>>,
    sent: Member<'a>,
) -> Option<UpdateFinding<'a>> {
    let identity = sent.identity;
    let before = upgrade.plan.before.get(&identity);
    if upgrade.index.old_manifest.contains(&identity) {
        return None;
    }
    if let Some(first) =
        live.filter(|it| !it.is_old && upgrade.options.is_helm3 && before.is_none())
    {
        let source = if first.role == Role::Hook {
            "a hook creates it first"
        } else {
            "the chart has it twice"
        };
        let message = format!("{REFUSED}: this object is new, and {source}");
        let found = UpdateFinding::at_name(sent, Problem::OwnershipClash, message);
        return Some(found.help("give one of the two another name, or leave it out"));
    }
    if upgrade.options.take_ownership {
        return None;
    }
    let is_owned = |root: Field<'_>| {
        let (labels, annotations) = (root.at("metadata.labels"), root.at("metadata.annotations"));
        labels.get("app.kubernetes.io/managed-by").text() == "Helm"
            && annotations.get("meta.helm.sh/release-name").text() == upgrade.options.release
            && annotations.get("meta.helm.sh/release-namespace").text() == upgrade.namespace
    };
    let described = upgrade.around.described(sent.object, identity.namespace);
    let earlier = earlier_hook(upgrade, identity);
    if described
        .or(before.copied().or(earlier).map(|it| it.object))
        .is_some_and(|it| is_owned(it.root))
    {
        return None;
    }
    let origin = match before.map(|it| it.role) {
        Some(Role::Hook) => Some("it was a hook"),
        Some(_) => Some("it came from `crds/`"),
        None if described.is_some() => Some("the cluster's description has it"),
        None => made_by_kubernetes(upgrade, identity),
    };
    let found = match origin {
        Some(origin) => {
            let message =
                format!("{REFUSED}: this object exists, and does not belong to the release");
            UpdateFinding::at_name(sent, Problem::OwnershipClash, message).note(origin)
        }
        None => {
            let message =
                format!("{REFUSED} if an earlier upgrade has left this object behind as a hook");
            let found = UpdateFinding::at_name(sent, Problem::MayBeRefused, message);
            return earlier.map(|_| {
                found.help(format!(
                    "upgrade with `--take-ownership`, or first run {}",
                    kubectl("delete", sent, "")
                ))
            });
        }
    };
    Some(found.help("upgrade with `--take-ownership`; the release then deletes the object when it is uninstalled"))
}

/// Why an object that no manifest had is there all the same.
fn made_by_kubernetes(upgrade: &Upgrade<'_>, identity: Identity<'_>) -> Option<&'static str> {
    let Identity { group, kind, namespace, name } = identity;
    let is_own = namespace == Some(upgrade.namespace);
    match (group, kind, name) {
        ("", "Namespace", _) if name == upgrade.namespace => {
            Some("it is the release's own namespace")
        }
        ("", "Namespace", "default" | "kube-system" | "kube-public" | "kube-node-lease")
        | (
            "rbac.authorization.k8s.io",
            "ClusterRole",
            "admin" | "edit" | "view" | "cluster-admin",
        )
        | ("rbac.authorization.k8s.io", "ClusterRoleBinding", "cluster-admin") => {
            Some("every cluster has it")
        }
        ("", "ServiceAccount", "default") | ("", "ConfigMap", "kube-root-ca.crt") if is_own => {
            Some("every namespace has it")
        }
        ("", "PersistentVolumeClaim", _) => {
            let (stem, ordinal) = name.rsplit_once('-')?;
            let ordinals = upgrade.index.old_claims.get(&(namespace, stem.to_owned()))?;
            ordinals.contains(&ordinal.parse().ok()?).then_some("a StatefulSet made it")
        }
        _ => None,
    }
}
