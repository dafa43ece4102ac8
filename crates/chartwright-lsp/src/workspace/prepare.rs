//! Loads a release with the editor's texts.

use std::num::NonZero;
use std::path::Path;

use chartwright::internal::Overlay;
use chartwright::{Cancellation, Chart, ReleaseBuilder, Values};
use chartwright_check::repository::Repository;
use chartwright_check::{Adjustment, Checker};
use chartwright_project::{ChartSource, Failure, Inputs, Settings};

use super::inputs::EditorInputs;
use super::{OpenProject, Release, Workspace};

impl OpenProject {
    /// Its settings, for work on this thread that can be stopped.
    pub fn cancelled_by(&self, cancellation: &Cancellation) -> Repository {
        let mut repository = self.repository.clone();
        self.survey.lend_to(&mut repository);
        stop_with(&mut repository, cancellation);
        repository
    }
}

pub(super) fn stop_with(repository: &mut Repository, cancellation: &Cancellation) {
    let cancellation = cancellation.clone();
    repository.adjustment = Adjustment::new(move |it| it.cancellation(cancellation.clone()));
    repository.jobs = NonZero::new(1);
}

impl Workspace {
    pub(super) fn inputs<'w>(&'w self, settings: &'w Settings) -> EditorInputs<'w> {
        let overlay = self.documents.overlay();
        EditorInputs { loaded: Some(&self.charts), ..self.inputs_with(settings, overlay) }
    }

    /// With other texts than the editor's. Each chart is loaded anew.
    pub fn inputs_with<'w>(
        &'w self,
        settings: &'w Settings,
        overlay: &Overlay,
    ) -> EditorInputs<'w> {
        let (overlay, cancellation) = (overlay.clone(), Cancellation::new());
        EditorInputs { config: &self.config, settings, overlay, loaded: None, cancellation }
    }

    /// A release with the editor's texts, and the checker for it.
    pub fn prepare_exactly(
        &self,
        release: &Release,
        cancellation: &Cancellation,
    ) -> Result<(Checker, ReleaseBuilder), Failure> {
        prepare(release, &self.inputs(release.project.settings()), cancellation)
    }

    /// The same, but a values file that cannot be read counts as it is saved, or else not at all,
    /// and the chart may lack dependencies.
    pub fn prepare(
        &self,
        release: &Release,
        cancellation: &Cancellation,
    ) -> Result<(Checker, ReleaseBuilder), Failure> {
        self.prepare_exactly(release, cancellation).or_else(|_| {
            let mut inputs = self.inputs(release.project.settings());
            // The chart is kept, so it must be loaded before any text is taken away.
            let chart = inputs.chart_even_if_incomplete(&release.spec.chart)?;
            let reads = |file: &_, overlay: &Overlay| {
                overlay.read(file).is_ok_and(|text| Values::from_yaml(text).is_ok())
            };
            for file in release.spec.values_files() {
                if !reads(file, &inputs.overlay) {
                    inputs.overlay.remove(file);
                }
                if !reads(file, &inputs.overlay) {
                    inputs.overlay.insert(file, b"".as_slice());
                }
            }
            release.project.cancelled_by(cancellation).prepare(&release.spec, &chart, &inputs)
        })
    }

    /// The chart around a file that no release reads, as in a library that nothing uses.
    pub fn chart_around(&self, file: &Path) -> Option<Chart> {
        let (open, folder) = (self.project_of(file)?, super::layout::top_chart(file)?);
        self.inputs(open.settings()).chart_even_if_incomplete(&ChartSource::folder(folder)).ok()
    }

    /// The workspace as it would be with other texts than the editor's.
    pub fn with_overlay(&self, overlay: Overlay) -> Workspace {
        Workspace {
            documents: self.documents.with_overlay(overlay),
            options: self.options.clone(),
            choices: self.choices.clone(),
            ..Workspace::new(self.config.clone())
        }
    }

    /// The charts of the workspace's folders that load.
    pub fn local_charts(&self) -> Vec<Chart> {
        let mut charts = Vec::new();
        for folder in self.documents.folders() {
            let Some(open) = self.project_of(&folder.join(super::layout::METADATA)) else {
                continue;
            };
            let inputs = self.inputs(open.settings());
            let inside = open.project.charts.iter().filter(|it| it.source.path.starts_with(folder));
            charts.extend(inside.filter_map(|it| inputs.chart(&it.source).ok()));
        }
        charts
    }
}

fn prepare(
    release: &Release,
    inputs: &EditorInputs<'_>,
    cancellation: &Cancellation,
) -> Result<(Checker, ReleaseBuilder), Failure> {
    let chart = inputs.chart(&release.spec.chart)?;
    release.project.cancelled_by(cancellation).prepare(&release.spec, &chart, inputs)
}
