//! A project that has open files, with its releases by the files that they read.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use chartwright::Metadata;
use chartwright::internal::{Overlay, real_path};
use chartwright_check::Checker;
use chartwright_check::repository::Repository;
use chartwright_project::{Problem, Project, Settings};

use super::Workspace;
use super::layout::METADATA;
use super::stamps::Stamps;
use super::surveys::Survey;

pub(crate) struct OpenProject {
    pub project: Project,
    pub repository: Repository,
    /// If not, the defaults stand in for them and nothing is checked, since levels would be wrong.
    pub has_sound_settings: bool,
    /// What reports call each release.
    pub(super) names: Vec<String>,
    /// The releases of each chart's folder.
    pub(super) by_chart: HashMap<PathBuf, Vec<usize>>,
    /// The releases that each file declares or gives values to.
    pub(super) by_file: HashMap<PathBuf, Vec<usize>>,
    /// The sets of manifests that each file is in.
    pub(super) manifests_by_file: HashMap<PathBuf, Vec<usize>>,
    /// The files whose text decides which releases there are.
    pub(super) declarations: BTreeSet<PathBuf>,
    /// The charts that use each folder as a dependency, from outside their own.
    users: OnceCell<HashMap<PathBuf, Vec<PathBuf>>>,
    pub(super) stamps: Stamps,
    pub(super) survey: Rc<Survey>,
}

impl Workspace {
    pub(super) fn load_project(&self, folder: &Path) -> Option<OpenProject> {
        let (started, overlay) = (SystemTime::now(), self.documents.overlay());
        let (mut repository, problem) = match repository(folder, overlay) {
            Ok(repository) => (repository, None),
            Err(problem) => {
                let mut without = overlay.clone();
                without.insert(&folder.join(Settings::FILE), b"{}".as_slice());
                (repository(folder, &without).ok()?, Some(problem))
            }
        };
        repository.helm_version = self.config.helm_version.unwrap_or(repository.helm_version);
        repository.kube_version = self.options.kube_version.clone();
        repository.limits = self.config.limits;

        let settings = repository.settings();
        let mut project = Project::load(folder, settings, &self.inputs(settings));
        let has_sound_settings = problem.is_none();
        if let Some(problem) = problem {
            project.found.problems = vec![problem];
        }
        let mut open = OpenProject {
            names: repository.describe(&project).into_iter().map(|it| it.id).collect(),
            project,
            repository,
            has_sound_settings,
            by_chart: HashMap::new(),
            by_file: HashMap::new(),
            manifests_by_file: HashMap::new(),
            declarations: BTreeSet::new(),
            users: OnceCell::new(),
            stamps: Stamps::default(),
            survey: self.kept_survey(folder),
        };
        open.index();
        open.stamp(started);
        Some(open)
    }
}

fn repository(folder: &Path, overlay: &Overlay) -> Result<Repository, Problem> {
    Repository::new(&Settings::find_with(folder, None, overlay)?, Checker::new())
}

impl OpenProject {
    pub fn settings(&self) -> &Settings {
        self.repository.settings()
    }

    fn index(&mut self) {
        // Many releases share their files.
        let mut known = HashMap::new();
        let mut real = |path| known.entry(path).or_insert_with(|| real_path(path)).clone();
        let found = &self.project.found;
        for (index, spec) in found.releases.iter().enumerate() {
            if spec.chart.path.is_absolute() {
                self.by_chart.entry(real(&spec.chart.path)).or_default().push(index);
            }
            let declaring = spec.declared_at.iter().map(|it| &it.file).chain(&spec.declared_in);
            let settings = self.repository.settings().file.iter();
            let declaring = declaring.chain(settings.filter(|_| spec.environment.is_some()));
            let mut files = BTreeSet::from_iter(declaring.map(|it| real(it)));
            self.declarations.extend(files.iter().cloned());
            files.extend(spec.values_files().map(&mut real));
            files.into_iter().for_each(|file| self.by_file.entry(file).or_default().push(index));
        }
        for (index, set) in found.manifests.iter().enumerate() {
            for file in set.files.iter().map(|it| real(it)) {
                self.declarations.insert(file.clone());
                self.manifests_by_file.entry(file).or_default().push(index);
            }
        }
        let problems = found.problems.iter().map(|it| &it.place);
        let places = problems.chain(found.gaps.iter().map(|it| &it.place)).flatten();
        self.declarations.extend(places.map(|it| real(&it.file)));
    }

    /// The folders on the way to each file tell of new files beside them.
    fn stamp(&mut self, started: SystemTime) {
        let folder = &self.project.folder;
        let charts = self.project.charts.iter().map(|it| &it.source.path);
        let in_charts = charts.flat_map(|it| [it.join(METADATA), it.join("ci")]);
        let read = self.declarations.iter().chain(self.by_file.keys()).cloned();
        // The baseline and the cluster's description are usually beside the settings.
        let beside = folder.read_dir().into_iter().flatten().flatten().map(|it| it.path());
        let has_settings = self.settings().file.is_some();
        let named = beside.filter(|it| has_settings && it.is_file());
        for file in in_charts.chain(read).chain(named).chain([folder.join(Settings::FILE)]) {
            self.stamps.add(&file, started);
            let folders = file.ancestors().take_while(|it| it.starts_with(folder));
            folders.for_each(|it| self.stamps.add(it, started));
        }
    }

    /// This chart, and those that have it as a `file://` dependency or by a link, however deeply.
    pub(super) fn with_users<'p>(&'p self, chart: &'p Path, overlay: &Overlay) -> Vec<&'p Path> {
        let users = self.users.get_or_init(|| {
            let mut users = HashMap::<_, Vec<_>>::new();
            for user in self.project.charts.iter().map(|it| real_path(&it.source.path)) {
                for used in self.used_folders(&user, overlay) {
                    users.entry(real_path(&used)).or_default().push(user.clone());
                }
            }
            users
        });
        let (mut found, mut seen, mut next) = (vec![chart], BTreeSet::from([chart]), 0);
        while let Some(&chart) = found.get(next) {
            let direct = users.get(chart).into_iter().flatten().map(PathBuf::as_path);
            found.extend(direct.filter(|user| seen.insert(user)));
            next += 1;
        }
        found
    }

    fn used_folders(&self, chart: &Path, overlay: &Overlay) -> Vec<PathBuf> {
        let text = self.settings().read_file(&chart.join(METADATA), overlay).ok();
        let metadata = text.and_then(|text| Metadata::from_yaml(text).ok());
        let dependencies = metadata.iter().flat_map(|it| &it.dependencies);
        let local = dependencies.filter_map(|it| it.repository.strip_prefix("file://"));
        let entries = chart.join("charts").read_dir().into_iter().flatten().flatten();
        let links = entries.map(|it| it.path()).filter(|it| it.is_symlink());
        local.map(|path| chart.join(path)).chain(links).collect()
    }
}
