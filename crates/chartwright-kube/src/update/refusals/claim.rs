//! Updates of claims and volumes.

use super::{Found, Update};
use crate::phrases::quoted;
use crate::placement::CLASS_ANNOTATION;
use crate::update::compare::Pair;
use crate::update::findings::REFUSED;
use crate::update::{Method, Problem, UpdateFinding};

/// The members of a volume's `spec` that are not its source.
const VOLUME_SETTINGS: [&str; 9] = [
    "accessModes",
    "capacity",
    "claimRef",
    "mountOptions",
    "nodeAffinity",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "volumeMode",
];

pub(super) fn claim<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let mut found = update.changed(&[
        "spec.accessModes",
        "spec.selector",
        "spec.volumeMode",
        "spec.resources.limits",
    ]);
    let requests = update.at("spec.resources.requests");
    let others = requests.old.keys().chain(requests.new.keys()).filter(|key| *key != "storage");
    found.extend(
        others.filter_map(|key| update.unchangeable(requests.get(key), "`requests`")).take(1),
    );
    found.extend(data_source(update));
    found.extend(class(update));
    found.extend(volume_name(update));
    found.extend(size(update));
    found
}

/// The server copies each of the two fields to the other, so dropping one is harmless.
fn data_source<'a>(update: &Update<'_, 'a>) -> Option<UpdateFinding<'a>> {
    let (first, second) = (update.at("spec.dataSource"), update.at("spec.dataSourceRef"));
    let old = if first.old.is_present() { first.old } else { second.old };
    let is_new_source = |it: Pair<'_, 'a>| it.new.is_present() && it.new.value() != old.value();
    let changed = [first, second].into_iter().find(|it| is_new_source(*it))?;
    update.unchangeable(Pair { old, ..changed }, "data source")
}

fn class<'a>(update: &Update<'_, 'a>) -> Option<UpdateFinding<'a>> {
    let class = update.at("spec.storageClassName");
    let annotation = update.at("metadata.annotations").get(CLASS_ANNOTATION);
    if !class.old.is_present() && class.new.is_present() && annotation.old.is_present() {
        // The class may move from the annotation to the field.
        let is_moved = class.new.value() == annotation.old.value();
        if is_moved && (!annotation.new.is_present() || !annotation.differs()) {
            return None;
        }
        if !is_moved {
            return update.unchangeable(Pair { old: annotation.old, ..class }, "class");
        }
    }
    if annotation.old.text() != annotation.new.text() {
        return update.unchangeable(annotation, "class");
    }
    if !class.old.is_assigned() {
        return update.unchangeable(class, "class").filter(|_| class.old.is_present());
    }
    let found = match class.new.text() {
        _ if !class.differs() => return None,
        "" => update.depends(
            class,
            "if the claim got the cluster's default class, which cannot be taken away",
        ),
        name => update.depends(
            class,
            &format!("unless the default class that the claim got is {}", quoted(name)),
        ),
    };
    Some(found.help("leave `storageClassName` out, or pass the cluster's classes with --cluster"))
}

fn volume_name<'a>(update: &Update<'_, 'a>) -> Option<UpdateFinding<'a>> {
    let name = update.at("spec.volumeName");
    let options = update.options;
    let [old, new] = [update.old, update.new].map(|it| it.object.root.at("spec.volumeName"));
    // The binder has become the field's manager, so an apply leaves it alone.
    let is_left = options.method == Method::ServerSideApply && !new.is_written() && !old.is_set();
    if !name.differs() || !name.old.is_present() || is_left {
        return None;
    }
    if name.old.is_written() || name.new.is_present() && !name.old.is_assigned() {
        return update.unchangeable(name, "`volumeName`");
    }
    if name.new.is_present() {
        let condition =
            format!("if the claim is bound to another volume than {}", quoted(name.new.text()));
        return Some(update.depends(name, &condition).help("leave `volumeName` out"));
    }
    let without_force = format!("upgrade without {}", options.force_setting());
    let help = match new.is_written() {
        _ if options.force => &without_force,
        true if !old.is_written() => "leave `volumeName` out when it is empty",
        _ => "write the name of the volume that the claim is bound to",
    };
    Some(update.immutable(name, "`volumeName` cannot be cleared once it is bound").help(help))
}

fn size<'a>(update: &Update<'_, 'a>) -> Option<UpdateFinding<'a>> {
    let size = update.at("spec.resources.requests.storage");
    let (old, new) = size.old.quantity().zip(size.new.quantity()).filter(|_| size.differs())?;
    if new < old {
        return Some(update.immutable(size, "size cannot shrink").help(update.way_out(size)));
    }
    let around = &update.upgrade.around;
    let described = around.described(update.old.object, update.old.identity.namespace);
    let annotation = update.live.at("metadata.annotations").get(CLASS_ANNOTATION);
    let class =
        if annotation.is_present() { annotation } else { update.live.at("spec.storageClassName") };
    let expands = |name| around.class(name).map(|it| it.root.get("allowVolumeExpansion").is_true());
    let reason = match class.text() {
        _ if described.is_some_and(|it| it.root.at("status.phase").text() == "Pending") => {
            "a claim that is not bound cannot grow".to_owned()
        }
        "" if !class.is_assigned() => "a claim without a class cannot grow".to_owned(),
        name => match expands(name) {
            Some(true) => return None,
            Some(false) => format!("the class {} does not let claims grow", quoted(name)),
            None => {
                let class = if name.is_empty() {
                    "its class".to_owned()
                } else {
                    format!("the class {}", quoted(name))
                };
                let condition = format!(
                    "unless the claim is bound and {class} has `allowVolumeExpansion: true`"
                );
                return Some(
                    update
                        .depends(size, &condition)
                        .help("pass the cluster's classes with --cluster"),
                );
            }
        },
    };
    let message = format!("{REFUSED}: {reason}");
    let found = UpdateFinding::at_change(update.new, size, Problem::ImmutableField, message);
    Some(if expands(class.text()) == Some(false) {
        found.help(
            "keep the size, or set `allowVolumeExpansion: true` on the class if its driver can",
        )
    } else {
        found.help(update.way_out(size))
    })
}

pub(super) fn volume<'a>(update: &Update<'_, 'a>) -> Found<'a> {
    let [mut old, mut new] =
        [&update.live, &update.updated].map(|it| it.entry("spec").unwrap_or(it).clone());
    for key in VOLUME_SETTINGS {
        old.remove(key);
        new.remove(key);
    }
    if !old.at("csi.controllerExpandSecretRef").is_present() {
        new.remove("csi.controllerExpandSecretRef");
    }
    let source = Pair { old: old.cursor(), new: new.cursor() };
    let mut found = Vec::from_iter(update.unchangeable(source, "source"));
    if update.live.at("spec.nodeAffinity").is_present() {
        found.extend(update.changed(&["spec.nodeAffinity"]));
    }
    let attributes = update.at("spec.volumeAttributesClassName");
    if attributes.old.is_present() && !attributes.new.is_present() {
        let finding = update.immutable(attributes, "`volumeAttributesClassName` cannot be removed");
        found.push(finding.help("keep it, or name another class"));
    }
    found
}
