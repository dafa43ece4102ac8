//! The charts and releases that the open files belong to.

mod charts;
mod options;
mod stamps;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::internal::{LoaderInternals, Overlay};
use chartwright::{Cancellation, Chart, ReleaseBuilder, Values};
use chartwright_check::{Checker, Report};
use chartwright_project::{ChartSource, Failure, Place, ReleaseSpec, ValuesLayer};
use lsp_types::Url;

use self::charts::Charts;
pub(crate) use self::options::Options;
use crate::Config;
use crate::documents::{Document, Documents};

pub(crate) struct Workspace {
    pub documents: Documents,
    config: Config,
    options: Options,
    charts: Charts,
}

#[derive(Clone)]
pub(crate) struct Release {
    /// Tells it from the others, and stays the same while its files are edited.
    pub id: String,
    pub spec: ReleaseSpec,
}

impl Release {
    /// The place that stands for all of it.
    pub fn home(&self) -> Place {
        let metadata =
            || Place { file: self.spec.chart.path.join("Chart.yaml"), line: 1, column: 1 };
        self.spec.declared_at.clone().unwrap_or_else(metadata)
    }
}

/// What changes it.
impl Workspace {
    pub fn new(config: Config) -> Workspace {
        let (documents, options, charts) = Default::default();
        Workspace { documents, config, options, charts }
    }

    pub fn set_options(&mut self, options: Options) {
        self.options = options;
    }

    /// Takes a file that was opened or edited.
    pub fn update(&mut self, document: Document) {
        self.documents.insert(document.clone());
        self.charts.update(&document.path, document.text.as_str().as_bytes());
    }

    pub fn close(&mut self, uri: &Url) {
        self.documents.remove(uri);
        self.forget_all();
    }

    /// Says whether there were any.
    pub fn forget_changed_files(&mut self) -> bool {
        self.charts.forget_changed()
    }

    pub fn forget_all(&mut self) {
        self.charts = Charts::default();
    }
}

/// What is asked of it.
impl Workspace {
    /// The releases that read a file. The first is the one that hovers and previews show.
    pub fn releases_of(&self, file: &Path) -> Vec<Release> {
        let folder = self.documents.folders().next().unwrap_or(Path::new(""));
        let values = Vec::from_iter(self.options.values.iter().map(|it| folder.join(it)));
        let outermost = file.ancestors().filter(|it| it.join("Chart.yaml").is_file()).last();
        let release = |folder: PathBuf| {
            let mut chart = ChartSource::default();
            (chart.reference, chart.path) = (self.documents.shown(&folder), folder);
            let mut spec = ReleaseSpec::new("release-name", chart);
            spec.kube_version = self.options.kube_version.clone();
            spec.values = values.iter().map(|it| ValuesLayer::File(it.clone()).into()).collect();
            Release { id: spec.chart.path.display().to_string(), spec }
        };
        let releases = outermost.map(Path::to_owned).into_iter().map(release);
        releases
            .filter(|it| {
                file.starts_with(&it.spec.chart.path) || self.charts.reads(&it.spec.chart, file)
            })
            .collect()
    }

    /// A release with the editor's texts, and the checker for it.
    pub fn prepare(
        &self,
        release: &Release,
        cancellation: &Cancellation,
    ) -> Result<(Checker, ReleaseBuilder), Failure> {
        let (source, overlay) = (&release.spec.chart, self.documents.overlay());
        let chart = self.charts.get(source, || self.load(source, overlay))?;
        let helm = self.config.helm_version.unwrap_or_default();
        let mut values = Values::new().helm_version(helm).limits(self.config.limits);
        for layer in &release.spec.values {
            if let ValuesLayer::File(path) = &**layer {
                let text = overlay.read(path).map_err(|it| Arc::new(it) as Failure)?;
                let read = values.yaml(path.display().to_string(), text);
                values = read.map_err(|it| Arc::new(it) as Failure)?;
            }
        }
        let builder = chart.release(&release.spec.name).helm_version(helm).values(values);
        Ok((Checker::new(), release.spec.configure(builder).cancellation(cancellation.clone())))
    }

    fn load(&self, source: &ChartSource, overlay: &Overlay) -> Result<Chart, Failure> {
        let loader = self.config.loader.clone().overlay(overlay.clone());
        loader.load(&source.path).map_err(|error| Arc::new(error) as Failure)
    }

    pub fn check(&self, release: &Release, cancellation: &Cancellation) -> Report {
        match self.prepare(release, cancellation) {
            Ok((checker, builder)) => checker.release(&builder),
            Err(failure) => match failure.downcast_ref::<chartwright::Error>() {
                Some(error) => Report::from(error),
                None => Report::bad_input(failure.to_string()),
            },
        }
    }
}
