//! The steps of a diff, once both sides have rendered.

use std::collections::HashSet;

use chartwright_kube::Finding;
use chartwright_kube::update::{self, Action, ObjectChange, Problem, UpdateFinding};
use chartwright_yaml::secrets::{is_secret_path, mask_tree};

use super::causes::{Causes, Spans};
use super::change::{CauseKind, ChangedDefault};
use super::changed_values::{NEW, OLD};
use super::installed::Record;
use super::masking::{HIDDEN, Secrets};
use super::report::Diff;
use super::review::{Review, is_folded};
use super::sides::Side;
use super::upgrade::Upgrade;
use super::{dropped_values, passwords, refusals};
use crate::analysis::Options;
use crate::diagnostic::Location;
use crate::policy::read_comments;
use crate::report::{ObjectCounts, Report};

/// The policy is not yet applied.
pub(super) fn compare(options: &Options, upgrade: &Upgrade, old: &Side, new: &Side) -> Diff {
    let flags = upgrade.flags(options, new.analysis.helm_version());
    let catalog = || options.catalog(new.analysis.kube_version());
    let plan = update::Upgrade::new(old.objects(), new.objects(), catalog(), flags);

    let mut findings = plan.findings();
    if let Some(admission) = new.analysis.admission() {
        let sends_unchanged = flags.method == update::Method::ServerSideApply || flags.force;
        let (catalog, faults) = (new.analysis.catalog(), new.analysis.validation());
        for finding in admission.upgrade(plan.steps(), sends_unchanged, &catalog, faults) {
            let problem = Problem::Invalid(finding.code);
            let finding = finding.with_code(problem);
            findings.push(UpdateFinding { finding, in_old: false, change: None });
        }
    }
    if let Some(flag) = upgrade.helm_4_flag().filter(|_| flags.is_helm3) {
        let message = format!("the upgrade will be refused: Helm 3 has no flag {flag}");
        let finding = Finding::general(Problem::UpgradeFails, message)
            .help("leave it out: Helm 3 always patches");
        findings.push(UpdateFinding { finding, in_old: false, change: None });
    }
    let is_refusal = |it: &&UpdateFinding<'_>| it.finding.code.is_refusal();
    let refused = HashSet::<_>::from_iter(
        findings.iter().filter(is_refusal).map(|it| it.finding.object.clone()),
    );
    let search = passwords::Search { old, new, catalog: catalog(), has_lookup: !options.is_argo() };
    let lost = search.findings(&plan).into_iter();
    findings.extend(lost.filter(|it| !refused.contains(&it.finding.object)));

    findings.retain(|UpdateFinding { finding, .. }| {
        let is_of_change = matches!(
            finding.code,
            Problem::ImmutableField | Problem::DataDestroyed | Problem::DataStranded
        );
        let place = finding.object.as_deref().zip(finding.field.as_deref());
        !(is_of_change
            && place.is_some_and(|(object, field)| {
                options.apply.ignores(object, field) && field != "metadata.name"
            }))
    });

    let knows_hooks = !matches!(upgrade.old.0, Record::Manifest(_))
        || old.analysis.objects().all().iter().any(|it| it.hook.is_some());
    let mut differences = plan.changes();
    differences.retain(|ObjectChange { step, .. }| {
        step.action != Action::Skip
            && (knows_hooks || step.old.is_some() || step.object().hook.is_none())
    });
    let secrets = Secrets::of(old, new);
    secrets.hide_old_values(&mut findings);
    let causes = Causes::new(old, new, to_explain(&differences, &findings));
    let changes = Review { old, new, causes: &causes, secrets: &secrets }.changes(&differences);
    let mut diagnostics = refusals::diagnostics(&findings, [old, new], plan.steps(), &causes);
    diagnostics.extend(dropped_values::diagnostics([old, new], &differences, &causes));
    diagnostics.iter_mut().for_each(|it| secrets.mask_diagnostic(it));
    let mut report = Report {
        diagnostics,
        objects: ObjectCounts::of(&new.analysis),
        files: new.analysis.main_files(),
        ..Report::default()
    };
    read_comments(&new.analysis, &mut report);
    let has_hooks = new.analysis.objects().all().iter().any(|it| it.hook.is_some());
    let remarks = [
        (upgrade.keeps_values_unasked(), "No value is given, so Helm keeps the old ones."),
        (has_hooks && !knows_hooks, "The old manifest has no hooks, so hooks are not compared."),
    ];
    let remarks = remarks.into_iter().filter_map(|(holds, text)| holds.then_some(text)).collect();
    let defaults = changed_defaults(&causes, &secrets);
    Diff { report, changes, defaults, remarks, is_compared: true }
}

/// The objects of each side whose templates may have to be traced.
fn to_explain(differences: &[ObjectChange<'_>], findings: &[UpdateFinding<'_>]) -> Spans {
    let mut spans = Spans::default();
    for ObjectChange { step, fields, .. } in differences {
        if fields.is_empty() || !fields.iter().all(is_folded) {
            spans[OLD].extend(step.old.map(|it| it.root.span()));
            spans[NEW].extend(step.new.map(|it| it.root.span()));
        }
    }
    for UpdateFinding { finding, in_old, change } in findings {
        let related = finding.related.iter().map(|it| it.span);
        spans[if *in_old { OLD } else { NEW }].extend(finding.span.into_iter().chain(related));
        spans[OLD].extend(change.map(|(old, _)| old.span()));
        spans[NEW].extend(change.map(|(_, new)| new.span()));
    }
    spans
}

/// A default that only the new chart has is no changed one.
fn changed_defaults(causes: &Causes<'_>, secrets: &Secrets<'_>) -> Vec<ChangedDefault> {
    let changed = causes.reached().into_iter().filter_map(|path| {
        let values = causes.values()?;
        let cause = Some(values.cause(&path)).filter(|it| it.kind == CauseKind::Default)?;
        values.get(OLD, &path)?;
        let [old, new] = [OLD, NEW].map(|side| {
            let mut value = match values.get(side, &path) {
                Some(_) if is_secret_path(path.keys()) => HIDDEN.into(),
                tree => serde_json::to_value(tree.map(mask_tree)).unwrap_or_default(),
            };
            if secrets.is_in_a_secret(&value) {
                value = HIDDEN.into();
            }
            secrets.mask_value(&mut value);
            value
        });
        Some(ChangedDefault {
            key: cause.key?,
            old,
            new,
            location: cause.location.map(Location::without_excerpt),
        })
    });
    changed.collect()
}
