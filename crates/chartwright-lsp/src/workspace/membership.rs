//! Which project and which charts a file belongs to.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use chartwright::Metadata;
use chartwright::internal::real_path;
use chartwright_project::Settings;

use super::{Choice, OpenProject, Workspace, layout};

impl Workspace {
    /// It is loaded on first need.
    pub fn project_of(&self, file: &Path) -> Option<Rc<OpenProject>> {
        self.project_in(self.project_folder(file)?)
    }

    pub(super) fn project_in(&self, folder: &Path) -> Option<Rc<OpenProject>> {
        let mut projects = self.projects.borrow_mut();
        if !projects.contains_key(folder) {
            projects.insert(folder.to_owned(), self.load_project(folder)?.into());
        }
        projects.get(folder).cloned()
    }

    /// The folder of the settings. Without any, that of the workspace or of the chart, whichever
    /// holds the other.
    pub(super) fn project_folder<'f>(&self, file: &'f Path) -> Option<&'f Path> {
        let mut work_tree = None;
        for folder in file.ancestors().skip(1) {
            let settings = folder.join(Settings::FILE);
            if settings.is_file() || settings == file {
                return Some(folder);
            }
            if folder.join(".git").exists() {
                work_tree = Some(folder);
                break;
            }
        }
        let is_open = |folder: &&Path| self.documents.folders().any(|it| it == *folder);
        let around = file.ancestors().find(is_open).into_iter().chain(layout::top_chart(file));
        // The folder of the workspace may hold many repositories, as a home folder does.
        around.min().map(|it| work_tree.filter(|tree| tree.starts_with(it)).unwrap_or(it))
    }

    /// The charts that a file is part of: its own, and those that use it.
    pub(super) fn charts_reading(&self, project: &OpenProject, file: &Path) -> Vec<PathBuf> {
        // A link in a chart may lead to a file outside any.
        let spelt = self.documents.at(file).and_then(|it| it.uri.to_file_path().ok());
        let own =
            [Some(file), spelt.as_deref()].into_iter().filter_map(|it| layout::top_chart(it?));
        let own = Vec::from_iter(own.map(real_path));
        let users = own.iter().flat_map(|it| project.with_users(it, self.documents.overlay()));
        let mut charts = Vec::from_iter(users.map(Path::to_owned));
        let linking = project.by_chart.keys().filter(|_| own.is_empty());
        charts.extend(linking.filter(|chart| self.charts.has_source(chart, file)).cloned());
        let mut seen = std::collections::HashSet::new();
        charts.retain(|chart| seen.insert(chart.clone()));
        charts
    }

    pub(super) fn is_library(&self, project: &OpenProject, chart: &Path) -> bool {
        match project.project.charts.iter().find(|it| it.source.path == chart) {
            Some(listed) => listed.is_library,
            None => {
                let text = self.documents.overlay().read(&chart.join(layout::METADATA));
                text.is_ok_and(|text| Metadata::from_yaml(text).is_ok_and(|it| it.is_library()))
            }
        }
    }

    /// The values files that the user has chosen for a chart, or else those of the options. One of
    /// the options that lies in a chart is for that chart alone.
    pub(super) fn given_values(&self, project: &OpenProject, chart: &Path) -> Vec<PathBuf> {
        match self.choices.get(chart) {
            Some(Choice::Values(files)) => files.clone(),
            Some(Choice::Release(_)) => Vec::new(),
            None => {
                let holding = self.documents.folders().find(|it| chart.starts_with(it));
                let folder = holding.unwrap_or(&project.project.folder);
                let files = self.options.values.iter().map(|file| real_path(&folder.join(file)));
                files.filter(|file| layout::top_chart(file).is_none_or(|it| it == chart)).collect()
            }
        }
    }

    /// The charts that this is among the [given values](Self::given_values) of. If it is for all,
    /// those with an open file.
    pub(super) fn charts_given(&self, project: &OpenProject, file: &Path) -> Vec<PathBuf> {
        let name = file.file_name();
        let chosen = self.choices.values().flat_map(|choice| match choice {
            Choice::Values(files) => files.as_slice(),
            Choice::Release(_) => &[],
        });
        if chosen.chain(&self.options.values).all(|it| it.file_name() != name) {
            return Vec::new();
        }
        let is_given = |chart: &PathBuf| {
            !self.is_library(project, chart)
                && self.given_values(project, chart).iter().any(|it| it == file)
        };
        let open = self.documents.all().filter_map(|it| layout::top_chart(&it.path));
        let mut charts = Vec::from_iter(open.map(Path::to_owned).filter(is_given));
        if charts.is_empty() {
            let all = project.project.charts.iter().map(|it| real_path(&it.source.path));
            charts.extend(all.filter(is_given));
        }
        charts.sort();
        charts.dedup();
        charts
    }
}
