//! Checks the objects that a controller applies beside the releases.

use std::collections::BTreeSet;
use std::convert::Infallible;

use chartwright::KubeVersion;
use chartwright_kube::phrases::listed;
use chartwright_project::{Environment, ManifestSet, Project, Selection};

use super::contribution::Member;
use super::merge::Merged;
use super::run::add_totals;
use super::{Repository, versions};
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;
use crate::report::Report;
use crate::{Checker, parallel};

impl Repository {
    /// The findings of the selected sets, each once. Their counts are added to `total`.
    pub(super) fn check_sets(
        &self,
        project: &Project,
        selection: &Selection,
        total: &mut Report,
    ) -> Vec<Diagnostic> {
        let all = &project.found.manifests;
        let sets = Vec::from_iter(selection.manifests.iter().filter_map(|&at| all.get(at)));
        if sets.is_empty() {
            return Vec::new();
        }
        let mut merged = Merged::default();
        let check = |at: usize| self.check_set(sets[at]);
        let Ok(()) = parallel::map(sets.len(), self.jobs, check, |at, mut report| {
            merged.add(at, &[], std::mem::take(&mut report.diagnostics));
            add_totals(total, report);
            Ok::<(), Infallible>(())
        });
        let has_several_clusters = all.iter().any(|it| it.cluster != all[0].cluster);
        let with_clusters = |(mut diagnostic, numbers): (Diagnostic, Vec<usize>)| {
            let clusters =
                BTreeSet::from_iter(numbers.iter().filter_map(|&at| sets[at].cluster.as_deref()));
            if has_several_clusters && !clusters.is_empty() {
                diagnostic.notes.push(format!("applied in {}", listed(clusters)));
            }
            diagnostic
        };
        merged.findings.into_iter().map(with_clusters).collect()
    }

    fn check_set(&self, set: &ManifestSet) -> Report {
        versions::check_each(self.versions_of(self.environment_of_set(set)), |version| {
            let checker = self.checker_of_set(set, version);
            checker.policy.apply(checker.examine(&Analysis::of_set(&checker.options, set)))
        })
    }

    pub(super) fn environment_of_set(&self, set: &ManifestSet) -> Option<&Environment> {
        self.settings.environment_named(set.cluster.as_deref()?)
    }

    pub(super) fn checker_of_set(
        &self,
        set: &ManifestSet,
        version: Option<&KubeVersion>,
    ) -> Checker {
        let checker = self.checker(self.environment_of_set(set)).clone();
        let mut checker = self.surrounded(checker, Member::Set(set));
        checker.options.gaps.clone_from(&set.gaps);
        (checker.options.installer, checker.options.apply) = (set.installer, set.apply.clone());
        let checker = self.namespace.iter().fold(checker, |checker, it| checker.namespace(it));
        checker
            .kube_version(version.cloned().unwrap_or(KubeVersion::default_for(self.helm_version)))
    }
}
