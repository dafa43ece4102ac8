//! Finding the suites of a chart and of its subcharts.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use chartwright::{Chart, ReleaseBuilder, Values};
use chartwright_template::threads;

use super::read::ChartReader;
use super::{Inputs, RELEASE_NAME, Scope, Suite, templated};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::{Options, patterns, subcharts};

pub(crate) struct Discovered {
    /// In the order of the report.
    pub suites: Vec<Suite>,
    /// The chart, and those of its subcharts that have suites.
    pub tested: Vec<Chart>,
    /// The release whose values decide which subcharts are tested.
    pub release: ReleaseBuilder,
    /// The patterns, and the chart of templated suites, that led to no suite.
    pub unmatched: BTreeSet<String>,
}

/// Finds and reads every suite. The chart's own are in `folder`.
pub(crate) fn discover(
    chart: &Chart,
    folder: &Path,
    files: &Files,
    options: &Options,
) -> Result<Discovered> {
    let inputs = Inputs::new(files, chart);
    let reader = |scope: Scope| {
        let extra_values = extra_values(&scope, &inputs, options)?;
        Ok::<_, Error>(ChartReader { scope, options, inputs: &inputs, extra_values })
    };
    let root = reader(Scope::root(chart.name()))?;
    let values = root.extra_values.iter().cloned().reduce(Values::merge);
    let mut found = Discovered {
        suites: Vec::new(),
        tested: vec![chart.clone()],
        release: options.release(chart, RELEASE_NAME).values(values.unwrap_or_default()),
        unmatched: named(options),
    };
    found.add(folder, &root)?;
    if !options.with_subcharts {
        return Ok(found);
    }
    let mut seen = HashSet::new();
    for (scope, subchart) in subcharts::enabled(&found.release)?.into_iter().skip(1) {
        let folder = PathBuf::from(subchart.path());
        if folder.is_dir() && seen.insert(folder.clone()) {
            let before = found.suites.len();
            found.add(&folder, &reader(scope)?)?;
            found.tested.extend((found.suites.len() > before).then_some(subchart));
        }
    }
    Ok(found)
}

/// Whether the chart in `folder`, or a subchart's folder, has files where `options` look for
/// suites. If that cannot be told it is true, so that the run says why.
pub fn has_suites(folder: &Path, options: &Options) -> bool {
    let Ok(files) = Files::new(&options.loader, folder) else { return true };
    let matches = |pattern: &String| {
        !patterns::matching(folder, pattern, files.chart()).is_ok_and(|found| found.is_empty())
    };
    let subcharts = folder.join("charts");
    let is_searched = options.with_subcharts && !subcharts.is_symlink();
    let subcharts = subcharts.read_dir().into_iter().filter(|_| is_searched).flatten().flatten();
    let mut subcharts = subcharts.filter(|it| it.file_type().is_ok_and(|it| it.is_dir()));
    options.files.iter().any(matches)
        || options.suite_chart.as_ref().is_some_and(|name| folder.join(name).exists())
        || subcharts.any(|it| has_suites(&it.path(), options))
}

/// Where `options` say that there are suites. Templated ones may replace the default pattern.
fn named(options: &Options) -> BTreeSet<String> {
    let suite_chart = options.suite_chart.as_ref().map(|path| path.display().to_string());
    let is_replaced = suite_chart.is_some() && options.files == Options::default().files;
    options.files.iter().filter(|_| !is_replaced).cloned().chain(suite_chart).collect()
}

impl Discovered {
    fn add(&mut self, folder: &Path, reader: &ChartReader<'_>) -> Result<()> {
        self.add_files(folder, reader)?;
        if let Some(name) = &reader.options.suite_chart
            && folder.join(name).exists()
        {
            let suites = templated::suites(&folder.join(name), reader)?;
            if !suites.is_empty() {
                self.unmatched.remove(&name.display().to_string());
            }
            self.suites.extend(suites);
        }
        Ok(())
    }

    fn add_files(&mut self, folder: &Path, reader: &ChartReader<'_>) -> Result<()> {
        // An absolute pattern would find the root chart's suites again from every subchart.
        let applies =
            |pattern: &&String| reader.scope.is_root() || Path::new(pattern).is_relative();
        let mut files = Vec::new();
        let mut patterns_by_file = HashMap::<PathBuf, Vec<&String>>::new();
        for pattern in reader.options.files.iter().filter(applies) {
            for file in patterns::matching(folder, pattern, reader.inputs.files.chart())? {
                let patterns = patterns_by_file.entry(file.clone()).or_default();
                files.extend(patterns.is_empty().then_some(file));
                patterns.push(pattern);
            }
        }
        let read = |index: usize| match reader.inputs.files.read(&files[index]) {
            Ok(text) => reader.suites(&files[index], &text, false),
            Err(error) => vec![Suite::unreadable(&files[index], error)],
        };
        let by_file = threads::map_until(threads::cores(), files.len(), read, |_| false);
        for (file, suites) in files.iter().zip(by_file).filter(|(_, it)| !it.is_empty()) {
            for &pattern in &patterns_by_file[file] {
                self.unmatched.remove(pattern);
            }
            self.suites.extend(suites);
        }
        Ok(())
    }
}

fn extra_values(scope: &Scope, inputs: &Inputs<'_>, options: &Options) -> Result<Vec<Values>> {
    let mut values = Vec::new();
    for pattern in &options.values {
        let files = patterns::matching(Path::new(""), pattern, inputs.files.chart())?;
        if files.is_empty() {
            return Err(Error::new(format!("no values file matches `{pattern}`")));
        }
        for file in files {
            values.push(inputs.values(&file, scope)?);
        }
    }
    Ok(values)
}
