//! A first pass over a repository, for what its releases need of each other: CRDs, the objects
//! that links lead to, and the rules of admission.

use std::collections::{HashMap, HashSet};
use std::convert::Infallible;
use std::sync::Arc;

use chartwright::Chart;
use chartwright_kube::references::Neighbours;
use chartwright_kube::schema::CrdLibrary;
use chartwright_project::{ChartSource, Inputs, Installer, Project, ReleaseSpec, Selection};

use super::Repository;
use super::contribution::{Contribution, Member};
use crate::Checker;
use crate::parallel::{self, Charts};
use crate::surroundings::{PlainObjects, Surroundings};

/// Charts of this many bytes in all stay loaded for the checks. The others are loaded again.
const MOST_KEPT: usize = 32 << 20;
/// A chart of CRDs takes as long as dozens of others.
const AHEAD: usize = 48;

#[derive(Default)]
pub(crate) struct Survey {
    /// Nothing says which releases share a cluster with one that `helm` installs, so it gets all.
    all_crds: Arc<CrdLibrary>,
    clusters: HashMap<Arc<str>, Cluster>,
}

struct Cluster {
    crds: Arc<CrdLibrary>,
    neighbours: Arc<Neighbours>,
    plain: Arc<PlainObjects>,
}

pub(super) type Loaded<'p> = HashMap<&'p ChartSource, Chart>;

impl Survey {
    fn surround(&self, member: Member<'_>, surroundings: &mut Surroundings) {
        if let Some(cluster) = member.cluster().and_then(|name| self.clusters.get(name)) {
            surroundings.crds = cluster.crds.clone();
            surroundings.neighbours = Some((cluster.neighbours.clone(), member.id()));
            surroundings.plain = cluster.plain.clone();
        }
        if matches!(member, Member::Release(spec) if spec.installer == Installer::Helm) {
            surroundings.crds = self.all_crds.clone();
        }
    }
}

impl Repository {
    /// Reads now what the releases install for each other, for all later checks.
    ///
    /// Without it, [`check`](Self::check) and [`diff`](Self::diff) read that each time, and
    /// [`prepare`](Self::prepare) and [`check_one`](Self::check_one) take a release by itself.
    pub fn survey(&mut self, project: &Project, inputs: &dyn Inputs) {
        self.survey = Some(Arc::new(self.take_survey(project, &project.everything(), inputs).0));
    }

    /// Takes what `other` has read, which may be of an earlier state of the files.
    #[doc(hidden)]
    pub fn share_survey(&mut self, other: &Repository) {
        self.survey = other.survey.clone();
    }

    /// The same repository with a survey that serves `selection`, and charts that this has loaded.
    pub(super) fn surveyed<'p>(
        &self,
        project: &'p Project,
        selection: &Selection,
        inputs: &dyn Inputs,
    ) -> (Repository, Loaded<'p>) {
        if self.survey.is_some() {
            return (self.clone(), Loaded::new());
        }
        let (survey, loaded) = self.take_survey(project, selection, inputs);
        (Repository { survey: Some(Arc::new(survey)), ..self.clone() }, loaded)
    }

    /// Gives a checker what the others install for `member`.
    pub(super) fn surrounded(&self, mut checker: Checker, member: Member<'_>) -> Checker {
        self.survey.iter().for_each(|it| it.surround(member, &mut checker.options.surroundings));
        checker
    }

    fn take_survey<'p>(
        &self,
        project: &'p Project,
        selection: &Selection,
        inputs: &dyn Inputs,
    ) -> (Survey, Loaded<'p>) {
        let (releases, sets) = (&project.found.releases, &project.found.manifests);
        let selected = Vec::from_iter(selection.releases.iter().filter_map(|&at| releases.get(at)));
        let selected_sets = selection.manifests.iter().filter_map(|&at| sets.get(at));
        let names =
            selected.iter().map(|it| &it.cluster).chain(selected_sets.map(|it| &it.cluster));
        let names: HashSet<_> = names.flatten().collect();
        let is_wanted = |member: Member<'_>| member.cluster().is_some_and(|it| names.contains(it));
        let has_others =
            !sets.is_empty() || releases.iter().any(|it| it.chart != releases[0].chart);
        let needs_all = has_others && selected.iter().any(|it| it.installer == Installer::Helm);

        let members = releases.iter().map(Member::Release).chain(sets.iter().map(Member::Set));
        let groups = grouped(members.filter(|&it| needs_all || is_wanted(it)));
        let specs = || groups.iter().filter_map(|group| group[0].spec());
        inputs.prefetch(&Vec::from_iter(specs().map(|it| &*it.chart)));
        let charts = Charts::of(specs());
        let work = |number: usize| {
            let group = &groups[number];
            let chart = group[0].spec().and_then(|spec| charts.take(&spec.chart, inputs).ok());
            let each = |&it| Contribution::of(it, is_wanted(it), chart.as_ref(), self, inputs);
            let found = group.iter().map(each).find(|it| !it.is_empty());
            (found.unwrap_or_default(), chart)
        };

        let mut all_crds = CrdLibrary::default();
        let mut clusters = HashMap::<_, (CrdLibrary, Neighbours, PlainObjects)>::new();
        let mut to_keep: HashSet<_> = selected.iter().map(|it| &*it.chart).collect();
        let (mut loaded, mut kept) = (Loaded::new(), 0);
        let Ok(()) =
            parallel::map_ahead(AHEAD, groups.len(), self.jobs, work, |number, (found, chart)| {
                let member = groups[number][0];
                found.crds.iter().filter(|_| needs_all).for_each(|crd| all_crds.add(crd));
                if let Some(name) = member.cluster().filter(|_| is_wanted(member)) {
                    let (crds, neighbours, plain) = clusters.entry(name.clone()).or_default();
                    found.crds.iter().for_each(|crd| crds.add(crd));
                    found.objects.into_iter().for_each(|it| neighbours.add(it));
                    plain.0.extend(found.plain);
                }
                let source = member.spec().and_then(|spec| to_keep.take(&*spec.chart));
                if let Some((source, chart)) = source.zip(chart).filter(|_| kept < MOST_KEPT) {
                    kept += size(&chart);
                    loaded.insert(source, chart);
                }
                Ok::<(), Infallible>(())
            });
        let clusters = clusters.into_iter().map(|(name, (crds, neighbours, plain))| {
            (
                name,
                Cluster { crds: crds.into(), neighbours: neighbours.into(), plain: plain.into() },
            )
        });
        (Survey { all_crds: all_crds.into(), clusters: clusters.collect() }, loaded)
    }
}

/// Each by itself, but for a chart's defaults and test values: the first of those that has CRDs
/// stands for them all.
fn grouped<'p>(members: impl Iterator<Item = Member<'p>>) -> Vec<Vec<Member<'p>>> {
    let is_test = |it: &&ReleaseSpec| it.declared_at.is_none() && it.cluster.is_none();
    let (mut groups, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for member in members {
        let chart = member.spec().filter(is_test).map(|it| &it.chart);
        let at = chart.map_or(groups.len(), |it| *positions.entry(it).or_insert(groups.len()));
        match groups.get_mut(at) {
            Some(group) => group.push(member),
            None => groups.push(vec![member]),
        }
    }
    groups
}

fn size(chart: &Chart) -> usize {
    let own = chart.files().map(|file| file.bytes().len());
    own.sum::<usize>() + chart.subcharts().map(|it| size(&it)).sum::<usize>()
}
