//! Server-side apply refuses to set a field that a controller has since given another value.

use super::Found;
use crate::field::Field;
use crate::finding::Finding;
use crate::selector::LabelSelector;
use crate::update::findings::REFUSED;
use crate::update::plan::Member;
use crate::update::{Method, Problem, UpdateFinding, Upgrade};

const INJECTED_FROM: [&str; 2] =
    ["cert-manager.io/inject-ca-from", "cert-manager.io/inject-ca-from-secret"];

pub(super) fn with_controllers<'a>(
    upgrade: &Upgrade<'a>,
    old: Member<'a>,
    new: Member<'a>,
) -> Found<'a> {
    let options = upgrade.options;
    if options.method != Method::ServerSideApply || options.force_conflicts {
        return Vec::new();
    }
    let conflict = match new.object.kind {
        "ClusterRole" => aggregated_rules(upgrade, old, new),
        "Deployment" | "StatefulSet" | "ReplicaSet" => scaled_replicas(upgrade, old, new),
        "ValidatingWebhookConfiguration" | "MutatingWebhookConfiguration" | "APIService" => {
            injected_bundle(old, new)
        }
        _ => None,
    };
    let finding = |(problem, field, reason): Conflict<'a>| {
        let finding = Finding::new(problem, field, format!("{REFUSED}{reason}"))
            .note("server-side apply does not overwrite what another manager has set")
            .help(format!("leave {} out, or upgrade with `--force-conflicts`", field.name()));
        UpdateFinding::about(new, finding)
    };
    Vec::from_iter(conflict.map(finding))
}

/// The problem, its place, and the end of the message.
type Conflict<'a> = (Problem, Field<'a>, String);

fn aggregated_rules<'a>(
    upgrade: &Upgrade<'a>,
    old: Member<'a>,
    new: Member<'a>,
) -> Option<Conflict<'a>> {
    let rules = new.object.root.get("rules");
    let selectors = old.object.root.at("aggregationRule.clusterRoleSelectors");
    if !rules.is_written() || selectors.is_empty() {
        return None;
    }
    let selectors = Vec::from_iter(selectors.items().map(LabelSelector::new));
    let is_source = |root: Field<'a>| {
        let labels = root.at("metadata.labels");
        let is_selected =
            |it: &LabelSelector<'a>| it.matches(|key| labels.entry(key).map(Field::text));
        !root.get("rules").is_empty()
            && !root.get("aggregationRule").is_present()
            && selectors.iter().any(is_selected)
    };
    let mut roles = upgrade.index.old_cluster_roles.iter();
    Some(if rules.is_empty() && roles.any(|it| is_source(it.root)) {
        (
            Problem::UpgradeFails,
            rules,
            ": Kubernetes has filled in the `rules` of this aggregated role".to_owned(),
        )
    } else {
        (
            Problem::MayBeRefused,
            rules,
            " if Kubernetes has aggregated other `rules` into this role".to_owned(),
        )
    })
}

fn scaled_replicas<'a>(
    upgrade: &Upgrade<'a>,
    old: Member<'a>,
    new: Member<'a>,
) -> Option<Conflict<'a>> {
    let replicas = new.object.root.at("spec.replicas");
    let target = new.identity;
    let (old, new) = (old.object.root.at("spec.replicas").int().unwrap_or(1), replicas.int()?);
    let scaler = upgrade.index.old_scalers.get(&(target.namespace, target.kind, target.name))?;
    let spec = scaler.root.get("spec");
    let range = spec.get("minReplicas").int().unwrap_or(1)..=spec.get("maxReplicas").int()?;
    if old == 0 || range == (new..=new) {
        None
    } else if range.contains(&old) || range.contains(&new) {
        Some((
            Problem::MayBeRefused,
            replicas,
            format!(" if {} has scaled to another number", scaler.id()),
        ))
    } else {
        Some((
            Problem::UpgradeFails,
            replicas,
            format!(": {} has scaled to another number", scaler.id()),
        ))
    }
}

fn injected_bundle<'a>(old: Member<'a>, new: Member<'a>) -> Option<Conflict<'a>> {
    INJECTED_FROM.iter().find(|key| !old.annotation(key).is_empty())?;
    let mut fields = new.object.root.descendants();
    let bundle = fields.find(|it| it.key() == "caBundle")?;
    Some((
        Problem::MayBeRefused,
        bundle,
        " if cert-manager has injected another `caBundle`".to_owned(),
    ))
}
