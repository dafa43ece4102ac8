//! Helm's own rules for a chart, with the verdicts of `helm lint`.
//!
//! They are about the chart's form. What the cluster will make of it is for [`Checker`](crate::Checker).
//!
//! ```no_run
//! use chartwright_check::lint::Linter;
//!
//! let outcome = Linter::default().lint("charts/web");
//! for message in &outcome.messages {
//!     println!("{message}");
//! }
//! assert!(outcome.passes(false));
//! ```

mod addresses;
mod deprecations;
mod documents;
mod metadata;
mod objects;
mod templates;

use std::fmt;
use std::path::{Path, PathBuf};

use chartwright::internal::{ChartFolder, CommandDifferences, ReleaseBuilderInternals};
use chartwright::{Chart, HelmVersion, KubeVersion, Loader, ReleaseBuilder, Values};
use chartwright_yaml::secrets::mask_text;
use chartwright_yaml::terminal::{escape_controls, escape_line};

use crate::Adjustment;

/// The settings of a lint.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Linter {
    /// The Helm whose rules apply.
    pub helm_version: HelmVersion,
    /// The user's values.
    pub values: Values,
    /// The version of Kubernetes for capabilities and deprecations, if not that Helm's default.
    pub kube_version: Option<KubeVersion>,
    /// Render without the values schemas.
    pub skip_schema_validation: bool,
    /// How charts are loaded.
    pub loader: Loader,
    /// Any further settings of the render.
    pub adjustment: Adjustment,
}

/// What was found in one chart.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// In the order of the rules.
    pub messages: Vec<Message>,
}

/// One finding. It displays as `helm lint` prints its own.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Message {
    /// How much it matters.
    pub level: Level,
    /// The file or folder within the chart.
    pub path: String,
    /// What is wrong.
    pub text: String,
}

/// How much a [`Message`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Level {
    /// Advice.
    Info,
    /// Fails a strict lint.
    Warning,
    /// Fails any lint.
    Error,
}

impl Linter {
    /// Examines a chart's folder or archive. A chart that cannot be read is one more finding.
    pub fn lint(&self, path: impl AsRef<Path>) -> Outcome {
        let path = path.as_ref();
        let error = match self.loader.load(path) {
            Ok(chart) => return self.lint_chart(&chart),
            Err(error) => error,
        };
        let mut outcome = Outcome::default();
        let folder = ChartFolder::new(&self.loader, path);
        if let Ok(text) = folder.and_then(|folder| folder.read(&path.join("Chart.yaml"))) {
            metadata::lint(&text, self.helm_version, &mut outcome);
        }
        // A second word on a fault in Chart.yaml would not help.
        if outcome.passes(false) {
            outcome.error(path.display(), error);
        }
        outcome
    }

    /// Examines a chart that is loaded already.
    pub fn lint_chart(&self, chart: &Chart) -> Outcome {
        let mut outcome = Outcome::default();
        if let Some(file) = chart.file("Chart.yaml") {
            metadata::lint(file.bytes(), self.helm_version, &mut outcome);
        }
        self.lint_contents(chart, &mut outcome);
        outcome
    }

    /// The folders and archives of the charts below a chart's folder, at any depth.
    pub fn subcharts(&self, chart: impl AsRef<Path>) -> Vec<PathBuf> {
        let mut found = Vec::new();
        if let Ok(chart) = self.loader.load(chart) {
            collect_subcharts(&chart, &mut found);
        }
        found
    }

    fn lint_contents(&self, chart: &Chart, outcome: &mut Outcome) {
        if let Err(error) = read_all_values(chart, self.helm_version) {
            return outcome.error("values.yaml", error);
        }
        self.lint_values(chart, outcome);
        templates::lint(self, chart, outcome);
        lint_dependencies(chart, outcome);
        if self.helm_version.lints_crds() {
            objects::lint_crds(chart, outcome);
        }
    }

    fn lint_values(&self, chart: &Chart, outcome: &mut Outcome) {
        if chart.file("values.yaml").is_none() {
            return outcome.advise("values.yaml", "file does not exist");
        }
        let has_schema =
            chart.file("values.schema.json").is_some_and(|file| !file.bytes().is_empty());
        let is_wanted =
            !self.skip_schema_validation || self.helm_version.always_lints_values_schema();
        if has_schema
            && is_wanted
            && let Err(error) = self.release(chart).check_own_schema()
        {
            outcome.error("values.yaml", error);
        }
    }

    /// The release that Helm lints: neither an installation nor an upgrade.
    fn release(&self, chart: &Chart) -> ReleaseBuilder {
        let release = chart
            .release("test-release")
            .helm_version(self.helm_version)
            .kube_version(self.kube_version())
            .values(self.values.clone())
            .skip_schema_validation(self.skip_schema_validation)
            .revision(0)
            .quick_secrets()
            .ignore_failures(true);
        self.adjustment.apply(release)
    }

    fn kube_version(&self) -> KubeVersion {
        let given = self.kube_version.clone();
        given.unwrap_or_else(|| KubeVersion::default_for(self.helm_version))
    }
}

fn collect_subcharts(chart: &Chart, found: &mut Vec<PathBuf>) {
    for subchart in chart.subcharts() {
        let path = Path::new(subchart.path());
        // What lies inside an archive has no path of its own.
        if path.exists() {
            found.push(path.to_owned());
            collect_subcharts(&subchart, found);
        }
    }
}

fn read_all_values(chart: &Chart, helm: HelmVersion) -> chartwright::Result<()> {
    chart.default_values(helm)?;
    chart.subcharts().try_for_each(|subchart| read_all_values(&subchart, helm))
}

fn lint_dependencies(chart: &Chart, outcome: &mut Outcome) {
    let listed =
        Vec::from_iter(chart.metadata().dependencies.iter().map(|listed| listed.name.clone()));
    let present = Vec::from_iter(chart.subcharts().map(|subchart| subchart.name().to_owned()));
    for (level, place, has, lacks) in [
        (Level::Error, "metadata", &present, &listed),
        (Level::Warning, "directory", &listed, &present),
    ] {
        let missing = Vec::from_iter(has.iter().filter(|name| !lacks.contains(name)).cloned());
        if !missing.is_empty() {
            let text =
                format!("chart {place} is missing these dependencies: {}", missing.join(","));
            outcome.add(level, chart.path(), text);
        }
    }
}

impl Outcome {
    /// The level of the worst message.
    pub fn worst(&self) -> Option<Level> {
        self.messages.iter().map(|message| message.level).max()
    }

    /// Whether there is no error and, if `strict`, no warning.
    pub fn passes(&self, strict: bool) -> bool {
        self.worst() < Some(if strict { Level::Warning } else { Level::Error })
    }

    fn error(&mut self, path: impl ToString, text: impl ToString) {
        self.add(Level::Error, path, text);
    }

    fn warn(&mut self, path: impl ToString, text: impl ToString) {
        self.add(Level::Warning, path, text);
    }

    fn advise(&mut self, path: impl ToString, text: impl ToString) {
        self.add(Level::Info, path, text);
    }

    fn add(&mut self, level: Level, path: impl ToString, text: impl ToString) {
        let (path, text) = (mask_text(&path.to_string()), mask_text(&text.to_string()));
        if self.messages.last().is_none_or(|last| last.text != text || last.path != path) {
            self.messages.push(Message { level, path, text });
        }
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.level {
            Level::Info => "INFO",
            Level::Warning => "WARNING",
            Level::Error => "ERROR",
        };
        write!(f, "[{level}] {}: {}", escape_line(&self.path), escape_controls(&self.text))
    }
}
