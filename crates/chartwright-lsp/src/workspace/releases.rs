//! Which releases a file belongs to, and the user's choice among them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use chartwright::internal::{ValuesInternals, real_path};
use chartwright_project::{
    ChartSource, Place, Project, ReleaseSpec, Selection, Unknown, ValuesLayer,
};

use super::{OpenProject, Workspace, layout};
use crate::documents::Document;

/// What Helm calls a release that is only rendered.
const RELEASE_NAME: &str = "release-name";

#[derive(Clone)]
pub(crate) struct Release {
    /// Tells it from the others, and stays the same while its files are edited.
    pub id: String,
    /// What people call it.
    pub name: String,
    pub spec: ReleaseSpec,
    pub project: Rc<OpenProject>,
    /// There is none for values files that the project does not list.
    index: Option<usize>,
}

/// What the user wants to see of one chart, in place of all its releases.
#[derive(Clone)]
pub(crate) enum Choice {
    Release(String),
    /// Without any, all releases count again.
    Values(Vec<PathBuf>),
}

impl Release {
    /// The place that stands for all of it.
    pub fn home(&self) -> Place {
        let file = self.spec.chart.path.join(layout::METADATA);
        self.spec.declared_at.clone().unwrap_or(Place { file, line: 1, column: 1 })
    }

    /// A project that has it, and its place there.
    pub fn selection(&self) -> (Cow<'_, Project>, Selection) {
        let (mut project, mut selection) =
            (Cow::Borrowed(&self.project.project), Selection::default());
        selection.releases.push(self.index.unwrap_or_else(|| {
            project.to_mut().found.releases.push(self.spec.clone());
            project.found.releases.len() - 1
        }));
        (project, selection)
    }

    /// The same for all releases of one chart.
    pub fn chart_key(&self) -> PathBuf {
        let source = &self.spec.chart;
        if source.path.is_absolute() {
            real_path(&source.path)
        } else {
            source.reference.clone().into()
        }
    }

    /// Whether a file has a part in declaring it, and is no values file of its chart.
    pub fn is_declared_in(&self, file: &Path) -> bool {
        let chart = &self.spec.chart.path;
        let others =
            self.spec.declared_in.iter().filter(|it| chart.is_relative() || !it.starts_with(chart));
        let own = self.spec.declared_at.iter().map(|it| &it.file);
        let mut all = own.chain(&self.project.settings().file).chain(others);
        all.any(|it| it == file || it.file_name() == file.file_name() && real_path(it) == file)
    }

    /// The values that are written inside such files: the path of each one's file, and its offset.
    pub fn inline_values(&self) -> impl Iterator<Item = (&str, usize)> {
        let values = self.spec.values.iter().flat_map(|layer| match &**layer {
            ValuesLayer::Inline(values) => values.in_files(),
            _ => Vec::new(),
        });
        let places = values.map(|(value, file)| (file.path(), value.origin.offset as usize));
        places.filter(|(file, _)| self.is_declared_in(file.as_ref()))
    }

    /// Whether it may get values that are not read here, as from a patch of kustomize.
    pub fn has_unknown_values(&self) -> bool {
        self.spec.gaps.iter().any(|it| it.unknown == Unknown::Values)
    }

    /// Whether `include` or `exclude` keep its chart out of the project.
    pub fn is_excluded(&self) -> bool {
        self.index.is_none() && !self.project.settings().includes(&self.home().file)
    }
}

impl Workspace {
    /// The releases that read a file, as far as the user has chosen them.
    pub fn releases_of(&self, file: &Path) -> Vec<Release> {
        let Some(project) = self.project_of(file) else { return Vec::new() };
        let declared = project.by_file.get(file).into_iter().flatten();
        let mut releases =
            self.in_environment(declared.map(|&at| self.listed(&project, at)).collect());
        for chart in self.charts_given(&project, file) {
            releases.push(self.with_values(&project, &chart, self.given_values(&project, &chart)));
        }
        if !releases.is_empty() {
            // The chosen one comes first.
            releases.sort_by_cached_key(|it| self.choice_of(it).is_none_or(|id| id != it.id));
            return releases;
        }
        match layout::top_chart(file) {
            Some(chart)
                if layout::is_values_file(chart, file) && !self.is_library(&project, chart) =>
            {
                vec![self.with_values(&project, chart, vec![file.to_owned()])]
            }
            _ => {
                let charts = self.charts_reading(&project, file);
                charts.iter().flat_map(|chart| self.chosen_releases(&project, chart)).collect()
            }
        }
    }

    /// The release that hovers and previews show for a place in a file.
    pub fn release_at(&self, document: &Document, offset: usize) -> Option<Release> {
        let mut releases = self.releases_of(&document.path);
        if releases.is_empty() {
            // A file declares nothing while it does not parse.
            releases = self.last_declared.get(&document.path).cloned().unwrap_or_default();
        }
        let text = document.text.as_str();
        let offset = text.floor_char_boundary(offset);
        let start = text[..offset].rfind("\n---").unwrap_or(0);
        let cursor_line = document.text.position(offset).line;
        let is_this = |file: &Path| file == document.path;
        // In one document, the last that is written above the cursor, or else the first below it.
        let distance = |release: &Release| {
            let declared =
                release.spec.declared_at.iter().filter(|it| is_this(&real_path(&it.file)));
            let values = release.inline_values().filter(|(file, _)| is_this(file.as_ref()));
            let places =
                declared.map(|it| document.text.line(it.line).start).chain(values.map(|it| it.1));
            let lines = places.filter(|&at| at >= start).map(|at| document.text.position(at).line);
            lines.map(|line| (line > cursor_line, line.abs_diff(cursor_line))).min()
        };
        releases.into_iter().min_by_key(|it| distance(it).unwrap_or((true, u32::MAX)))
    }

    /// All releases of the same chart, chosen or not, and one for each other values file in it.
    pub fn all_releases_of_chart(&self, release: &Release) -> Vec<Release> {
        let (project, source) = (&release.project, &release.spec.chart);
        if source.path.is_absolute() {
            return self.all_releases(project, &real_path(&source.path));
        }
        let all = project.project.found.releases.iter().enumerate();
        all.filter(|(_, it)| it.chart == *source).map(|(at, _)| self.listed(project, at)).collect()
    }

    fn all_releases(&self, project: &Rc<OpenProject>, chart: &Path) -> Vec<Release> {
        let mut releases = self.listed_releases(project, chart);
        let unlisted = layout::values_files(chart).into_iter().map(|file| vec![file]);
        let unlisted = unlisted.filter(|files| !project.by_file.contains_key(&files[0]));
        for files in unlisted.chain([self.given_values(project, chart)]).filter(|it| !it.is_empty())
        {
            let release = self.with_values(project, chart, files);
            releases.extend(releases.iter().all(|it| it.id != release.id).then_some(release));
        }
        releases
    }

    pub fn choose(&mut self, chart_of: &Release, choice: Choice) {
        self.choices.insert(chart_of.chart_key(), choice);
    }

    /// The id of the one release that is chosen for the same chart.
    pub fn choice_of(&self, release: &Release) -> Option<String> {
        let (project, chart) = (&release.project, release.chart_key());
        if let Some(Choice::Release(id)) = self.choices.get(&chart) {
            return Some(id.clone());
        }
        let files = Some(self.given_values(project, &chart)).filter(|it| !it.is_empty())?;
        Some(self.with_values(project, &chart, files).id)
    }

    fn chosen_releases(&self, project: &Rc<OpenProject>, chart: &Path) -> Vec<Release> {
        if self.is_library(project, chart) {
            return Vec::new();
        }
        if let Some(Choice::Release(id)) = self.choices.get(chart)
            && let Some(release) =
                self.all_releases(project, chart).into_iter().find(|it| it.id == *id)
        {
            return vec![release];
        }
        match self.given_values(project, chart) {
            files if files.is_empty() => self.in_environment(self.listed_releases(project, chart)),
            files => vec![self.with_values(project, chart, files)],
        }
    }

    /// A chart that git ignores is in no project, and still has its defaults.
    fn listed_releases(&self, project: &Rc<OpenProject>, chart: &Path) -> Vec<Release> {
        match project.by_chart.get(chart) {
            Some(indexes) => indexes.iter().map(|&at| self.listed(project, at)).collect(),
            None => vec![self.with_values(project, chart, Vec::new())],
        }
    }

    /// Those of the environment in the options, if it has any of them.
    fn in_environment(&self, mut releases: Vec<Release>) -> Vec<Release> {
        let is_in_it = |release: &Release| {
            let environment = release.project.settings().environment_of(&release.spec);
            environment.is_some_and(|it| Some(&*it.name) == self.options.environment.as_deref())
        };
        if releases.iter().any(is_in_it) {
            releases.retain(is_in_it);
        }
        releases
    }

    fn listed(&self, project: &Rc<OpenProject>, index: usize) -> Release {
        let spec = project.project.found.releases[index].clone();
        self.release(project, spec, &project.names[index], Some(index))
    }

    fn with_values(&self, project: &Rc<OpenProject>, chart: &Path, files: Vec<PathBuf>) -> Release {
        let shown =
            files.iter().map(|it| it.strip_prefix(chart).unwrap_or(it).display().to_string());
        let name = match Vec::from_iter(shown).join(", ") {
            none if none.is_empty() => chart.display().to_string(),
            files => format!("{} with {files}", chart.display()),
        };
        let mut spec = ReleaseSpec::new(RELEASE_NAME, ChartSource::folder(chart));
        spec.values = files.into_iter().map(|file| ValuesLayer::File(file).into()).collect();
        self.release(project, spec, &name, None)
    }

    fn release(
        &self,
        project: &Rc<OpenProject>,
        spec: ReleaseSpec,
        name: &str,
        index: Option<usize>,
    ) -> Release {
        let id = format!("{name} of {}", project.project.folder.display());
        let name = self.documents.with_short_paths(name);
        Release { id, name, spec, project: project.clone(), index }
    }
}
