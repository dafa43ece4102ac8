//! The releases of a repository, of which a trial checks only those that read the edited files.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use chartwright::internal::real_path;
use chartwright_project::{Inputs, Project, ReleaseSpec, Selection, Settings};
use foldhash::HashMap;

use super::objects::Objects;
use super::subject::{Checked, SEED, Subject};
use super::{Files, LoadError};
use crate::parallel::Charts;
use crate::repository::{Repository, Survey};
use crate::{Adjustment, Report};

pub(super) type Open<'a> = &'a dyn Fn(&Files) -> Result<Opened<'a>, LoadError>;
type Opened<'a> = (Repository, Box<dyn Inputs + 'a>);

/// Hides the type of the inputs, so that all that follows is compiled once.
pub(super) fn boxed<'a>((repository, inputs): (Repository, impl Inputs + 'a)) -> Opened<'a> {
    (repository, Box::new(inputs))
}

/// The same, with one clock and one seed for all trials.
fn open_seeded<'a>(
    open: Open<'a>,
    files: &Files,
    seed: u64,
    now: SystemTime,
) -> Result<Opened<'a>, LoadError> {
    let (mut repository, inputs) = open(files)?;
    let given = repository.adjustment.clone();
    repository.adjustment = Adjustment::new(move |it| given.apply(it).seed(seed).now(now));
    repository.on_progress(|_, _| {});
    Ok((repository, inputs))
}

/// One release that is described by flags.
pub(super) struct Described<'a> {
    pub spec: &'a ReleaseSpec,
    pub open: Open<'a>,
    pub now: SystemTime,
}

impl Described<'_> {
    fn check(&self, opened: Result<Opened<'_>, LoadError>, files: &Files) -> Report {
        let check = |(repository, inputs): Opened<'_>| match inputs.chart(&self.spec.chart) {
            Ok(chart) => repository.check_one(self.spec, &chart, &*inputs),
            Err(error) => files.report(&*error),
        };
        opened.map_or_else(|error| files.report(&*error), check)
    }
}

impl Subject for Described<'_> {
    fn report(&self, files: &Files) -> Report {
        self.check((self.open)(files), files)
    }

    fn findings(&self, files: &Files, _: &[PathBuf]) -> Vec<Checked> {
        Checked::only(self.check(open_seeded(self.open, files, SEED, self.now), files))
    }

    fn objects(&self, files: &Files, _: &[PathBuf], seed: u64) -> Vec<Objects> {
        match open_seeded(self.open, files, seed, self.now) {
            Ok((repository, inputs)) => objects_of(&[self.spec], &repository, &*inputs),
            Err(_) => vec![Objects::default()],
        }
    }
}

fn objects_of(
    specs: &[&ReleaseSpec],
    repository: &Repository,
    inputs: &dyn Inputs,
) -> Vec<Objects> {
    let charts = Charts::of(specs.iter().copied());
    let objects = |spec: &&ReleaseSpec| {
        let chart = charts.take(&spec.chart, inputs).ok()?;
        let (checker, release) = repository.prepare(spec, &chart, inputs).ok()?;
        Some(Objects::of_release(&checker, release))
    };
    specs.iter().map(objects).map(Option::unwrap_or_default).collect()
}

pub(super) struct Releases<'a> {
    /// It is not asked for until there is something to fix.
    project: &'a dyn Fn() -> &'a Project,
    selection: &'a Selection,
    open: Open<'a>,
    now: SystemTime,
    readers: OnceCell<Readers>,
    /// One for all trials, since it loads every chart.
    survey: OnceCell<Option<Arc<Survey>>>,
}

/// Who reads each file, by its real path.
#[derive(Default)]
struct Readers {
    releases: HashMap<PathBuf, Vec<usize>>,
    manifests: HashMap<PathBuf, Vec<usize>>,
    /// The files that declare releases or manifests.
    declarations: BTreeSet<PathBuf>,
}

impl Readers {
    fn of(project: &Project, inputs: &dyn Inputs) -> Readers {
        let (mut readers, mut charts) = (Readers::default(), HashMap::default());
        for (at, spec) in project.found.releases.iter().enumerate() {
            let of_chart =
                charts.entry(&spec.chart).or_insert_with(|| files_of_chart(spec, inputs));
            let declarations = spec.declared_at.iter().map(|it| &it.file).chain(&spec.declared_in);
            let declarations = Vec::from_iter(declarations.map(|it| real_path(it)));
            let values = spec.values_files().map(real_path);
            for file in of_chart.iter().chain(&declarations).cloned().chain(values) {
                readers.releases.entry(file).or_default().push(at);
            }
            readers.declarations.extend(declarations);
        }
        for (at, set) in project.found.manifests.iter().enumerate() {
            for file in set.files.iter().map(|it| real_path(it)) {
                readers.manifests.entry(file.clone()).or_default().push(at);
                readers.declarations.insert(file);
            }
        }
        readers
    }
}

/// With those of its libraries and subcharts, wherever they are.
fn files_of_chart(spec: &ReleaseSpec, inputs: &dyn Inputs) -> Vec<PathBuf> {
    let chart = spec.chart.path.is_dir().then(|| inputs.chart(&spec.chart).ok()).flatten();
    let sources = chart.map(|chart| chart.release(&spec.name).sources()).unwrap_or_default();
    let paths = (0..).map_while(|number| sources.get(number)).map(|it| Path::new(it.path()));
    paths.filter_map(|path| path.canonicalize().ok()).collect()
}

impl<'a> Releases<'a> {
    pub fn new(
        project: &'a dyn Fn() -> &'a Project,
        selection: &'a Selection,
        open: Open<'a>,
    ) -> Self {
        let (readers, survey) = Default::default();
        Releases { project, selection, open, now: SystemTime::now(), readers, survey }
    }

    fn open_for_trial(&self, files: &Files, seed: u64) -> Option<Opened<'a>> {
        let (mut repository, inputs) = open_seeded(self.open, files, seed, self.now).ok()?;
        let survey = self.survey.get_or_init(|| {
            repository.survey((self.project)(), &*inputs);
            repository.survey.clone()
        });
        repository.survey.clone_from(survey);
        Some((repository, inputs))
    }

    fn readers(&self, inputs: &dyn Inputs) -> &Readers {
        self.readers.get_or_init(|| Readers::of((self.project)(), inputs))
    }

    /// The project is found again if one of its declarations has another text.
    fn with_project<T>(
        &self,
        files: &Files,
        repository: &Repository,
        inputs: &dyn Inputs,
        then: impl FnOnce(&Project) -> T,
    ) -> T {
        let (project, overlay) = ((self.project)(), files.overlay());
        let mut declarations = self.readers.get().into_iter().flat_map(|it| &it.declarations);
        if !declarations.any(|file| overlay.get(file).is_some()) {
            return then(project);
        }
        let known = repository.settings();
        let settings = Settings::find_with(&project.folder, Some(&known.repository), overlay);
        then(&Project::load(&project.folder, settings.as_ref().unwrap_or(known), inputs))
    }

    /// A file that no release names comes from a flag, which is for all that are selected.
    fn affected(&self, edited: &[PathBuf], inputs: &dyn Inputs) -> Selection {
        let Readers { releases, manifests, .. } = self.readers(inputs);
        let among = |readers: &HashMap<PathBuf, Vec<usize>>| {
            BTreeSet::from_iter(edited.iter().filter_map(|it| readers.get(it)).flatten().copied())
        };
        let is_of_flag = |it| !releases.contains_key(it) && !manifests.contains_key(it);
        let all = self.selection.releases.iter().filter(|_| edited.iter().any(is_of_flag));
        let mut affected = Selection::default();
        affected.releases = Vec::from_iter(&among(releases) | &all.copied().collect());
        affected.manifests = Vec::from_iter(among(manifests));
        affected
    }
}

impl Subject for Releases<'_> {
    fn report(&self, files: &Files) -> Report {
        let check = |(repository, inputs): Opened<'_>| {
            self.with_project(files, &repository, &*inputs, |project| {
                repository.check(project, self.selection, &*inputs)
            })
        };
        (self.open)(files).map_or_else(|error| files.report(&*error), check)
    }

    /// After the releases comes one entry for the manifests and the declarations.
    fn findings(&self, files: &Files, edited: &[PathBuf]) -> Vec<Checked> {
        let Some((repository, inputs)) = self.open_for_trial(files, SEED) else {
            return Vec::new();
        };
        let affected = self.affected(edited, &*inputs);
        let report = self.with_project(files, &repository, &*inputs, |project| {
            repository.check(project, &affected, &*inputs)
        });
        let described = report.releases.iter().flatten().zip(&affected.releases);
        let mut all = Vec::from_iter(described.map(|(release, at)| Checked {
            name: Some(release.id.clone()),
            is_selected: self.selection.releases.contains(at),
            declares_releases: false,
            findings: Vec::new(),
        }));
        let positions =
            HashMap::from_iter(all.iter().zip(0..).map(|(it, at)| (it.name.clone(), at)));
        let is_selected = affected.manifests.iter().any(|at| self.selection.manifests.contains(at));
        let mut rest =
            Checked { name: None, is_selected, declares_releases: true, findings: Vec::new() };
        for mut finding in report.diagnostics {
            let names = finding.releases.take().unwrap_or_default();
            let own = Vec::<usize>::from_iter(
                names.into_iter().filter_map(|it| positions.get(&Some(it)).copied()),
            );
            own.iter().for_each(|&at| all[at].findings.push(finding.clone()));
            rest.findings.extend(own.is_empty().then_some(finding));
        }
        all.push(rest);
        all
    }

    fn objects(&self, files: &Files, edited: &[PathBuf], seed: u64) -> Vec<Objects> {
        let Some((repository, inputs)) = self.open_for_trial(files, seed) else {
            return Vec::new();
        };
        let Selection { releases, manifests, .. } = self.affected(edited, &*inputs);
        self.with_project(files, &repository, &*inputs, |Project { found, .. }| {
            let specs = Vec::from_iter(releases.iter().filter_map(|&at| found.releases.get(at)));
            let sets = manifests.iter().filter_map(|&at| found.manifests.get(at));
            let mut all = objects_of(&specs, &repository, &*inputs);
            all.push(Objects::of_sets(sets));
            all
        })
    }
}
