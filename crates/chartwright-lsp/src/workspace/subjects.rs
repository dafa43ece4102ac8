//! What is checked for an open file, and how.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use chartwright::{Cancellation, ErrorKind};
use chartwright_check::fix::{Fixer, Fixes};
use chartwright_check::{Diagnostic, Report};
use chartwright_project::{ChartSource, Inputs, Place, Project, Selection};
use chartwright_test::internal::{SuiteFault, suite_faults};

use super::{OpenProject, Release, Workspace, layout};

/// Something that is checked in one go.
#[derive(Clone)]
pub(crate) enum Subject {
    Release(Box<Release>),
    /// The settings and what declares releases, with the plain manifests of one file.
    Declarations(Rc<OpenProject>, PathBuf),
    /// The syntax of a library chart, which has no release of its own.
    Library(Rc<OpenProject>, PathBuf),
    Suite(Rc<OpenProject>, PathBuf),
}

/// After an edit, errors are shown first, since the other rules take longer than all the rest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Pass {
    Errors,
    Full,
}

pub(crate) enum Checked {
    Report(Box<Report>),
    Suite(Vec<SuiteFault>),
}

impl Subject {
    /// Tells it from the others, and stays the same while its files are edited.
    pub fn id(&self) -> String {
        match self {
            Self::Release(release) => release.id.clone(),
            Self::Declarations(_, path) | Self::Library(_, path) | Self::Suite(_, path) => {
                path.display().to_string()
            }
        }
    }

    fn project(&self) -> &OpenProject {
        match self {
            Self::Release(release) => &release.project,
            Self::Declarations(open, _) | Self::Library(open, _) | Self::Suite(open, _) => open,
        }
    }

    /// What `check` is to take for it.
    fn selection(&self) -> (Cow<'_, Project>, Selection) {
        let mut selection = Selection::default();
        match self {
            Self::Release(release) => return release.selection(),
            Self::Declarations(open, file) if open.has_sound_settings => {
                selection.manifests.extend(open.manifests_by_file.get(file).into_iter().flatten());
            }
            _ => {}
        }
        (Cow::Borrowed(&self.project().project), selection)
    }

    /// The place that stands for all of it.
    pub fn home(&self) -> Place {
        let file = match self {
            Self::Release(release) => return release.home(),
            Self::Library(_, chart) => chart.join(layout::METADATA),
            Self::Declarations(_, file) | Self::Suite(_, file) => file.clone(),
        };
        Place { file, line: 1, column: 1 }
    }
}

impl Workspace {
    /// What has to be checked again when a file is edited, the most relevant first.
    pub fn subjects_of(&self, file: &Path) -> Vec<Subject> {
        let Some(project) = self.project_of(file) else { return Vec::new() };
        let mut subjects = Vec::new();
        if project.has_sound_settings && !layout::is_suite(file) {
            let releases = self.releases_of(file).into_iter().filter(|it| !it.is_excluded());
            subjects.extend(releases.map(|it| Subject::Release(it.into())));
        }
        if !project.has_sound_settings || project.declarations.contains(file) {
            subjects.push(Subject::Declarations(project.clone(), file.to_owned()));
        }
        let charts = self.charts_reading(&project, file);
        let libraries = charts.iter().take(1).filter(|it| self.is_library(&project, it));
        subjects.extend(libraries.map(|it| Subject::Library(project.clone(), it.clone())));
        let is_of_them = |suite: &Path| {
            layout::top_chart(suite).is_some_and(|it| charts.iter().any(|chart| chart == it))
        };
        let open = self.documents.all().map(|it| &it.path);
        let suites = open.filter(|it| layout::is_suite(it) && is_of_them(it));
        subjects.extend(suites.map(|it| Subject::Suite(project.clone(), it.clone())));
        subjects
    }

    pub fn check(&self, subject: &Subject, pass: Pass, cancellation: &Cancellation) -> Checked {
        let report = match subject {
            Subject::Release(_) | Subject::Declarations(..) => {
                let (open, (project, selection)) = (subject.project(), subject.selection());
                let mut repository = self.surveyed(open, cancellation);
                repository.errors_only = pass == Pass::Errors;
                repository.check(&project, &selection, &self.inputs(open.settings()))
            }
            Subject::Library(open, folder) => self.check_syntax(open, folder),
            Subject::Suite(open, file) => {
                return Checked::Suite(
                    self.run_suite(open, file, cancellation).unwrap_or_default(),
                );
            }
        };
        Checked::Report(report.into())
    }

    /// The edits for one finding, if they are proved as those of `check --fix` are.
    pub fn fix(
        &self,
        subject: &Subject,
        finding: &Diagnostic,
        cancellation: &Cancellation,
    ) -> Fixes {
        let (open, (project, selection)) = (subject.project(), subject.selection());
        let (repository, files) =
            (self.surveyed(open, cancellation), self.documents.overlay().clone());
        let fixer = Fixer::new().only(finding).unsafe_fixes(true).files(files.into());
        let places = self.documents.folders().chain([&*project.folder]);
        places.fold(fixer, Fixer::within).repository(&project, &selection, |files| {
            let inputs = self.inputs_with(open.settings(), files.overlay());
            Ok((repository.clone(), inputs.cancelled_by(cancellation)))
        })
    }

    fn check_syntax(&self, open: &OpenProject, folder: &Path) -> Report {
        let chart = self.inputs(open.settings()).chart(&ChartSource::folder(folder));
        let rendered =
            chart.map(|it| it.release("library").only_templates(|_| false).render_files());
        let error = match &rendered {
            Ok(files) => files.as_ref().err().filter(|it| it.kind() == ErrorKind::Syntax),
            Err(failure) => failure.downcast_ref::<chartwright::Error>(),
        };
        error.map(Report::from).unwrap_or_default()
    }

    /// A chart that does not load is no fault of its suites.
    fn run_suite(
        &self,
        open: &OpenProject,
        file: &Path,
        cancellation: &Cancellation,
    ) -> Option<Vec<SuiteFault>> {
        let source = ChartSource::folder(layout::top_chart(file)?);
        let chart = self.inputs(open.settings()).chart(&source).ok()?;
        let mut options = chartwright_test::Options::default();
        let name = layout::name_in_chart(file)?.to_str()?;
        // Brackets make a wildcard stand for itself.
        let escaped = |it: char| if "*?[".contains(it) { format!("[{it}]") } else { it.into() };
        options.files = vec![name.chars().map(escaped).collect()];
        options.helm_version = self.config.helm_version.unwrap_or(options.helm_version);
        options.loader = self.config.loader.clone();
        options.cancellation = cancellation.clone();
        suite_faults(&chart, file, self.documents.overlay(), &options).ok()
    }
}
