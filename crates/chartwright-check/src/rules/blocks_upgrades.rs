//! What installs well, and will have later upgrades refused.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use chartwright::internal::upgrade::{identity, with_draw};
use chartwright_kube::update::{self, Action, Side, Upgrade};
use chartwright_kube::{Field, Object, Reason, Text};

use super::Findings;
use crate::analysis::{Analysis, Rendering, is_chart_crd};
use crate::code::Code;
use crate::finding::{Finding, SourceOfFault};

/// A value that holds a chart's version, and the field that cannot change in which it stands.
struct Versioned<'a> {
    object: &'a Object<'a>,
    value: Field<'a>,
    frozen: Field<'a>,
}

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(rendering) = analysis.rendering().filter(|_| analysis.is_complete()) else { return };
    let versioned = versioned(analysis, rendering);
    // A name or a condition may depend on the revision, so only a second render can tell.
    let mut objects = analysis.objects().all().iter();
    if versioned.is_empty() && !objects.any(update::may_refuse_itself) {
        return;
    }
    let (next, looked_up) = next_revision(analysis, rendering);
    if !next.is_complete() {
        return;
    }
    let folders = [analysis, &next].map(|side| {
        let numbers = side.objects().texts().iter().map(Text::number);
        Vec::from_iter(numbers.filter(|number| is_chart_crd(*number)))
    });
    let options =
        update::Options { release: identity(&rendering.settings).0, ..analysis.update_options() };
    let old = Side { objects: analysis.objects(), crds_folder: &folders[0] };
    let new = Side { objects: next.objects(), crds_folder: &folders[1] };
    let upgrade = Upgrade::new(old, new, analysis.catalog(), options);
    // What `lookup` finds may keep an object as it is.
    let updates = upgrade.steps().iter().filter(|step| step.action == Action::Update);
    let is_kept = |it: &Object<'_>| match analysis.argo_options() {
        Some(apply) => options.of(it).recreate || apply.ignores(&it.id(), ""),
        None => looked_up.contains(it.kind),
    };
    let updated = updates.filter_map(|step| step.old).filter(|it| !is_kept(it));
    let mut updated = HashMap::<_, _>::from_iter(updated.map(|object| (object.id(), object)));
    // An object that the server cannot read is never installed. Helm itself settles a repeated key.
    let unreadable = analysis
        .validation()
        .iter()
        .filter(|it| it.code.is_undecodable() && it.code != Reason::DuplicateKey);
    for id in unreadable.filter_map(|it| it.object.as_ref()) {
        updated.remove(id);
    }

    for refusal in upgrade.refused_updates() {
        let finding = refusal.finding;
        let Some(object) = finding.object.as_ref().and_then(|id| updated.remove(id)) else {
            continue;
        };
        let same_place = |field: &Field<'_>| finding.field.as_ref() == Some(&field.path());
        let place =
            object.root.descendants().find(same_place).or(refusal.change.map(|(old, _)| old));
        let message = finding.message.replacen("the upgrade", "every upgrade", 1);
        let own = Finding::new(Code::BlocksUpgrades, place.unwrap_or(object.root), message);
        let own = Finding { help: finding.help, ..own.at_fault(SourceOfFault::Key).about(object) };
        let is_changing = refusal.change.is_some_and(|(old, new)| old.source() != new.source());
        findings.add(if is_changing {
            own.label("this differs at each upgrade").help(cure(object, analysis))
        } else {
            own
        });
    }
    for Versioned { object, value, frozen } in versioned {
        if updated.remove(&object.id()).is_some() {
            let message = format!(
                "an upgrade to another version will be refused: the version is in {}, which cannot change",
                frozen.name()
            );
            findings.add(
                Finding::at_key(Code::BlocksUpgrades, value, message)
                    .help(cure(object, analysis))
                    .about(object),
            );
        }
    }
}

fn cure(object: &Object<'_>, analysis: &Analysis) -> &'static str {
    match object.kind {
        "Job" | "Pod" if analysis.argo_options().is_some() => "make it a hook",
        "Job" | "Pod" => "make it a hook, or put `.Release.Revision` in its name",
        "ConfigMap" | "Secret" => "put a hash of its data in its name, or leave `immutable` out",
        _ => {
            "leave it out; a release that is installed needs the old value written out, or the object deleted once"
        }
    }
}

/// The first of each object, unless its name has the version too.
fn versioned<'a>(analysis: &'a Analysis, rendering: &Rendering) -> Vec<Versioned<'a>> {
    let charts = rendering.charts().iter().map(|it| it.chart.metadata());
    let versions = charts.flat_map(|it| [&it.version, &it.app_version]);
    // Labels have `_` for the `+` of a build.
    let versions = versions.filter_map(|it| it.split('+').next().filter(|it| !it.is_empty()));
    let versions = HashSet::<_>::from_iter(versions);
    let has_version = |field: Field<'_>| {
        let source = if field.is_collection() { "" } else { field.source() };
        let mut places = versions.iter().filter_map(|it| Some(source.rfind(it)? + it.len() - 1));
        places.any(|at| is_from_metadata(rendering, field, at))
    };
    let first = |object: &'a Object<'a>| {
        let mut frozen = update::frozen_fields(object).into_iter();
        let (frozen, value) =
            frozen.find_map(|it| Some((it, it.descendants().find(|it| has_version(*it))?)))?;
        let is_renamed =
            may_be_renamed(rendering, object) || has_version(object.root.at("metadata.name"));
        (!is_renamed).then_some(Versioned { object, value, frozen })
    };
    analysis.objects().all().iter().filter(|it| it.hook.is_none()).filter_map(first).collect()
}

/// Whether the name of something that is made to be replaced may hold a hash, or the version in
/// another spelling.
fn may_be_renamed(rendering: &Rendering, object: &Object<'_>) -> bool {
    let name = object.root.at("metadata.name");
    let is_computed = |at: usize| {
        let digit = name.part(at..at + 1);
        let stretch = rendering.traced(digit).and_then(|it| it.byte(it.range(digit).start));
        stretch.is_none_or(|it| !it.is_verbatim()) || is_from_metadata(rendering, name, at)
    };
    matches!(object.kind, "Job" | "Pod" | "ConfigMap" | "Secret")
        && name.source().rfind(|it: char| it.is_ascii_digit()).is_some_and(is_computed)
}

/// Whether a byte of a value comes from a `Chart.yaml`.
fn is_from_metadata(rendering: &Rendering, field: Field<'_>, at: usize) -> bool {
    rendering.locate(field.part(at..at + 1)).is_some_and(|it| it.file.ends_with("Chart.yaml"))
}

/// The same chart and values as an upgrade, and the kinds that its templates look up.
fn next_revision(analysis: &Analysis, rendering: &Rendering) -> (Analysis, HashSet<String>) {
    let kinds = Arc::new(Mutex::new(HashSet::new()));
    let asked = Arc::clone(&kinds);
    let mut settings = rendering.settings.clone();
    if analysis.argo_options().is_none() {
        settings = settings.upgrade(true).revision(2);
    }
    let settings = with_draw(settings, 1).lookup(move |query| {
        if let Ok(mut asked) = asked.lock() {
            asked.insert(query.kind.to_owned());
        }
        Ok(None)
    });
    let next = analysis.rendered_with(&settings);
    (next, kinds.lock().map(|it| it.clone()).unwrap_or_default())
}
