//! The diff of objects that a controller applies without a chart.

use chartwright_kube::update::{self, Action, Method, Problem, Pruning};
use chartwright_project::{Installer, ManifestSet};

use super::causes::{Causes, Spans};
use super::masking::Secrets;
use super::refusals;
use super::report::Diff;
use super::review::Review;
use super::sides::Side;
use crate::analysis::{Analysis, Options};
use crate::checker::Checker;
use crate::report::{ObjectCounts, Report};

impl Checker {
    /// What changes, what cannot change and what is lost when `new` is applied over `old`. Whether
    /// the objects are valid is for a check to say. `is_removal` means that the set itself is gone.
    pub(crate) fn apply(&self, old: &ManifestSet, new: &ManifestSet, is_removal: bool) -> Diff {
        let (installer, apply) = (new.installer, new.apply.clone());
        let options = Options { installer, apply, ..self.options.clone() };
        let [old, new] = [old, new].map(|set| Side::unrendered(Analysis::of_set(&options, set)));
        let mut flags = new.analysis.update_options();
        if installer == Installer::Flux {
            flags.installer = update::Installer::Kustomization;
            flags.method = Method::ServerSideApply;
        }
        if is_removal {
            flags.pruning = if options.apply.cascade { Pruning::Removal } else { Pruning::Never };
        }
        let catalog = options.catalog(new.analysis.kube_version());
        let plan = update::Upgrade::new(old.objects(), new.objects(), catalog, flags);

        let mut findings = plan.findings();
        findings.retain(|it| {
            let place = it.finding.object.as_deref().zip(it.finding.field.as_deref());
            match it.finding.code {
                Problem::ImmutableField => {
                    !place.is_some_and(|(object, field)| options.apply.ignores(object, field))
                }
                Problem::DataDestroyed | Problem::DataStranded | Problem::MayBeRefused => true,
                _ => false,
            }
        });
        let mut differences = plan.changes();
        differences.retain(|it| it.step.action != Action::Skip);
        let (secrets, causes) =
            (Secrets::of(&old, &new), Causes::new(&old, &new, Spans::default()));
        secrets.hide_old_values(&mut findings);
        let review = Review { old: &old, new: &new, causes: &causes, secrets: &secrets };
        let mut diagnostics = refusals::diagnostics(&findings, [&old, &new], plan.steps(), &causes);
        diagnostics.iter_mut().for_each(|it| secrets.mask_diagnostic(it));
        let objects = ObjectCounts::of(&new.analysis);
        let report = self.policy.apply(Report { diagnostics, objects, ..Report::default() });
        Diff { changes: review.changes(&differences), is_compared: true, ..Diff::of_report(report) }
    }
}
