//! The fields of Kubernetes' own kinds that cannot change.

use std::collections::HashSet;

use super::{Found, Update, claim, pods, service};
use crate::phrases::quoted;
use crate::schema::Type;
use crate::update::UpdateFinding;
use crate::update::compare::Pair;
use crate::update::findings::kubectl;

/// The fields that never change, whatever else the object says.
pub(in crate::update) fn fixed_paths(group: &str, kind: &str) -> &'static [&'static str] {
    match (group.trim_end_matches(".k8s.io"), kind) {
        ("", "Secret") => &["type"],
        ("", "PersistentVolume") => &["spec.volumeMode"],
        ("apps", "Deployment" | "DaemonSet" | "ReplicaSet") => &["spec.selector"],
        ("apps", "StatefulSet") => &[
            "spec.selector",
            "spec.serviceName",
            "spec.podManagementPolicy",
            "spec.volumeClaimTemplates",
        ],
        ("apps", "ControllerRevision") => &["data"],
        ("apiextensions", "CustomResourceDefinition") => &["spec.scope", "spec.names.kind"],
        ("discovery", "EndpointSlice") => &["addressType"],
        ("networking", "IngressClass") => &["spec.controller"],
        ("networking", "IPAddress") => &["spec.parentRef"],
        ("node", "RuntimeClass") => &["handler"],
        ("rbac.authorization", "RoleBinding" | "ClusterRoleBinding") => &["roleRef"],
        ("resource", "ResourceClaim" | "ResourceClaimTemplate") => &["spec"],
        ("resource", "ResourceSlice") => &["spec.driver", "spec.pool.name", "spec.nodeName"],
        ("scheduling", "PriorityClass") => &["value", "preemptionPolicy"],
        ("storage", "StorageClass") => {
            &["provisioner", "parameters", "reclaimPolicy", "volumeBindingMode"]
        }
        ("storage", "CSIDriver") => &["spec.attachRequired", "spec.volumeLifecycleModes"],
        ("storage", "CSIStorageCapacity") => &["nodeTopology", "storageClassName"],
        ("storage", "VolumeAttachment") => &["spec"],
        ("storage", "VolumeAttributesClass") => &["driverName", "parameters"],
        _ => &[],
    }
}

pub(super) fn fields<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let object = update.new.object;
    if !matches!(update.of, Type::Builtin(_)) {
        return Vec::new();
    }
    let mut found = update.changed(fixed_paths(object.group(), object.kind));
    found.extend(match (object.group(), object.kind) {
        ("", "ConfigMap" | "Secret") => marked_immutable(update),
        ("", "PersistentVolumeClaim") => claim::claim(update),
        ("", "PersistentVolume") => claim::volume(update),
        ("", "Pod") => pods::pod(update),
        ("", "ResourceQuota") => quota(update),
        ("", "Service") => service::service(update),
        ("batch", "Job") => pods::job(update),
        ("apiextensions.k8s.io", "CustomResourceDefinition") => definition(update),
        ("networking.k8s.io", "ServiceCIDR") => address_ranges(update),
        _ => Vec::new(),
    });
    found
}

impl<'a> Update<'_, 'a> {
    /// A finding for each of these fields that changes.
    pub(super) fn changed(&self, paths: &[&'a str]) -> Found<'a> {
        let finding = |path: &&'a str| {
            let key = path.rsplit('.').next().unwrap_or(path);
            self.unchangeable(self.at(path), &format!("`{key}`"))
        };
        paths.iter().filter_map(finding).collect()
    }

    /// A finding if the pair differs. `name` is such as "`selector`".
    pub(super) fn unchangeable(&self, pair: Pair<'_, 'a>, name: &str) -> Option<UpdateFinding<'a>> {
        let what = || format!("{name} cannot change");
        pair.differs().then(|| self.immutable(pair, &what()).help(self.way_out(pair)))
    }

    pub(super) fn way_out(&self, changed: Pair<'_, 'a>) -> String {
        let delete = kubectl("delete", self.new, "");
        let key = changed.new.field.key();
        let other = match self.new.object.kind {
            _ if self.new.object.hook.is_some() => {
                "add `before-hook-creation` to its `helm.sh/hook-delete-policy`".to_owned()
            }
            "StatefulSet" if key != "selector" => {
                let orphan = kubectl("delete", self.new, " --cascade=orphan");
                let claims = if key == "volumeClaimTemplates" {
                    "; the claims that exist do not follow the template, so edit each of them too"
                } else {
                    ""
                };
                format!("first run {orphan}, which leaves its pods running{claims}")
            }
            "StatefulSet"
                if self.live.at("spec.persistentVolumeClaimRetentionPolicy.whenDeleted").text()
                    == "Delete" =>
            {
                let orphan = kubectl("delete", self.new, " --cascade=orphan");
                format!("first run {orphan}, which keeps its claims, and delete its pods")
            }
            "Deployment" | "DaemonSet" | "ReplicaSet" | "StatefulSet" => {
                format!("first run {delete}, which stops its pods until the upgrade")
            }
            "Job" | "Pod" if self.options.is_argo() => {
                "annotate it with `argocd.argoproj.io/sync-options: Force=true,Replace=true`"
                    .to_owned()
            }
            "Job" | "Pod" if !self.options.runs_helm() => {
                "annotate it with `kustomize.toolkit.fluxcd.io/force: enabled`".to_owned()
            }
            "Job" | "Pod" => format!(
                "first run {delete}; a hook, or a name with `.Release.Revision` in it, is made anew each time"
            ),
            "PersistentVolumeClaim" | "PersistentVolume" => {
                "add one of another name and copy the data to it".to_owned()
            }
            "CustomResourceDefinition" => {
                format!("save its objects and first run {delete}, which deletes them all")
            }
            "Service" => format!("first run {delete}, which gives up its addresses"),
            _ if !self.options.runs_helm() => {
                format!("first run {delete}, and the sync creates it anew")
            }
            _ => format!("first run {delete}, and Helm creates it anew"),
        };
        format!("keep it as it was, or {other}")
    }
}

fn marked_immutable<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    if !update.live.at("immutable").is_true() {
        return Vec::new();
    }
    let found = update.changed(&["immutable", "data", "binaryData"]);
    found.into_iter().map(|it| it.note("the one in the cluster has `immutable: true`")).collect()
}

fn quota<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let scopes = update.at("spec.scopes");
    let [old, new] = [scopes.old, scopes.new].map(|it| HashSet::<_>::from_iter(it.list()));
    if old == new { Vec::new() } else { update.changed(&["spec.scopes"]) }
}

/// A second range may be added.
fn address_ranges<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let ranges = update.at("spec.cidrs");
    let is_extended = ranges.new.list().starts_with(ranges.old.list());
    if is_extended { Vec::new() } else { update.changed(&["spec.cidrs"]) }
}

/// A version must stay for as long as it is in `status.storedVersions`.
fn definition<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let versions = update.at("spec.versions");
    let staying = HashSet::<_>::from_iter(versions.new.items().map(|it| it.get("name").text()));
    let described = update.upgrade.around.described(update.old.object, None);
    let stored = described.map(|it| it.root.at("status.storedVersions")).filter(|it| it.is_list());
    let mut found = Vec::new();
    for version in versions.old.items().filter(|it| !staying.contains(it.get("name").text())) {
        let name = version.get("name").text();
        let pair = Pair { old: version.get("name"), new: versions.new.emptied() };
        let is_stored = stored.map(|stored| stored.strings().any(|it| it == name));
        let finding = match is_stored.or(version.get("storage").is_true().then_some(true)) {
            Some(true) => update
                .immutable(pair, &format!("stored version {} cannot be removed", quoted(name))),
            Some(false) => continue,
            None => update
                .depends(pair, &format!("if {} was ever this CRD's storage version", quoted(name))),
        };
        found.push(finding.help("keep the version with `served: false`, until its objects are migrated and it is taken out of `status.storedVersions`"));
    }
    found
}
