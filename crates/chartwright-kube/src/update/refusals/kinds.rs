//! Helm looks up the kind of every object of both manifests before it changes anything.

use super::Found;
use crate::finding::Finding;
use crate::phrases::{counted, quoted};
use crate::reason::Reason;
use crate::schema::Resource;
use crate::update::findings::{REFUSED, kubectl};
use crate::update::plan::{Member, Role, Stage, with_role};
use crate::update::{Installer, Problem, UpdateFinding, Upgrade};

/// The first object of the installed release whose API the cluster has dropped since.
pub(super) fn unserved_old_objects<'a>(upgrade: &Upgrade<'a>) -> Found<'a> {
    let minor = upgrade.catalog.minor;
    let unserved = |old: Member<'a>| {
        let resource = Resource::find(old.object.api_version, old.object.kind)?;
        let last = resource.served.last().filter(|last| *last < minor)?;
        upgrade.catalog.define(old.object).err()?;
        let (kind, version) = (old.object.kind, quoted(old.object.api_version));
        let message = format!(
            "{REFUSED}: the installed release has {kind} in {version}, which Kubernetes dropped in 1.{}",
            last + 1
        );
        let finding = Finding::new(Problem::UpgradeFails, old.object.root.get("apiVersion"), message)
            .help("upgrade the release before the cluster, or mend its stored manifest with the plugin `helm mapkubeapis`");
        Some(UpdateFinding::about(old, finding))
    };
    let mut found = with_role(&upgrade.plan.old, Role::Ordinary).filter_map(unserved);
    let first = found.next().map(|first| match found.count() {
        0 => first,
        others => first.note(format!("it has {} of dropped APIs", counted(others, "more object"))),
    });
    Vec::from_iter(first)
}

/// A custom resource whose CRD, or whose version, comes only with the new chart.
pub(super) fn unserved<'a>(
    upgrade: &Upgrade<'a>,
    stage: Stage,
    sent: Member<'a>,
) -> Option<UpdateFinding<'a>> {
    let object = sent.object;
    let catalog =
        if stage == Stage::PostHooks { &upgrade.catalog } else { &upgrade.catalog_before };
    let fault = catalog.define(object).err()?;
    let is_unknown = fault.code == Reason::MissingCrd && catalog.crd_of(object).is_none();
    if fault.code != Reason::UnservedApi && !is_unknown
        || catalog.has_extra_api(object.api_version, object.kind)
    {
        return None;
    }
    let crd = *upgrade.index.new_crds.get(&(object.group(), object.kind))?;
    let mut versions = crd.object.root.at("spec.versions").items();
    versions.find(|it| it.get("name").text() == object.version() && it.get("served").is_true())?;
    // The old side has objects of this kind, so something else has installed the CRD.
    if is_unknown && upgrade.index.old_kinds.contains(&(object.group(), object.kind)) {
        return None;
    }
    let (kind, version) = (object.kind, quoted(object.api_version));
    let message = format!("{REFUSED}: the cluster does not serve {kind} in {version} yet");
    let finding = Finding::new(Problem::UpgradeFails, object.root.get("apiVersion"), message);
    Some(UpdateFinding::about(
        sent,
        if crd.role == Role::CrdsFolder && upgrade.options.installer == Installer::Flux {
            finding
                .note("its CRD is in `crds/`, which this upgrade does not apply")
                .help("set `upgrade.crds: CreateReplace`")
        } else if crd.role == Role::CrdsFolder {
            let check = kubectl("get", crd, " -o yaml");
            finding.note("its CRD is in `crds/`, which an upgrade never applies").help(format!(
            "first apply the CRD with `kubectl apply --server-side`; if that is done, pass what {check} prints with --crds"
        ))
        } else {
            finding
                .note("Helm looks up all kinds before it applies the CRD")
                .help("upgrade once without this object, or make it a `post-upgrade` hook")
        },
    ))
}
