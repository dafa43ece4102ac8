//! Finding the suites of a chart and of its subcharts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use chartwright::{Chart, Values};
use chartwright_template::threads;

use super::read::Reader;
use super::setup::values_file;
use super::{RELEASE_NAME, Scope, Suite, templated};
use crate::error::{Error, Result};
use crate::{Options, family, files};

/// Every suite in the order of the report, and the chart with those subcharts that have suites.
///
/// The chart's own suites are in `folder`.
pub(crate) fn discover(
    chart: &Chart,
    folder: &Path,
    options: &Options,
) -> Result<(Vec<Suite>, Vec<Chart>)> {
    let mut tested = vec![chart.clone()];
    let root = Scope::root(chart.name());
    let mut suites = suites_in(folder, root.clone(), options)?;
    if !options.with_subcharts {
        return Ok((suites, tested));
    }
    let values = extra_values(&root, options)?.into_iter().reduce(Values::merge);
    let release = options.release(chart, RELEASE_NAME);
    let members =
        family::members(&release.values(values.unwrap_or_default())).map_err(Error::new)?;
    let mut seen = HashSet::new();
    for (scope, subchart) in members.into_iter().skip(1) {
        let folder = PathBuf::from(subchart.path());
        if folder.is_dir() && seen.insert(folder.clone()) {
            let found = suites_in(&folder, scope, options)?;
            tested.extend((!found.is_empty()).then_some(subchart));
            suites.extend(found);
        }
    }
    Ok((suites, tested))
}

fn suites_in(folder: &Path, scope: Scope, options: &Options) -> Result<Vec<Suite>> {
    // An absolute pattern would find the root chart's suites again from every subchart.
    let applies = |pattern: &&String| scope.is_root() || Path::new(pattern).is_relative();
    let files = matching_any(folder, options.files.iter().filter(applies))?;
    let reader =
        Reader { extra_values: extra_values(&scope, options)?, scope, strict: options.strict };
    let read = |index: usize| match files::read(&files[index]) {
        Ok(text) => reader.suites(&files[index], &text, false),
        Err(error) => vec![Suite::unreadable(&files[index], error)],
    };
    let by_file = threads::map_until(threads::cores(), files.len(), read, |_| false);
    let mut suites: Vec<_> = by_file.into_iter().flatten().collect();
    let suite_chart = options.suite_chart.as_ref().map(|path| folder.join(path));
    if let Some(path) = suite_chart.filter(|path| path.exists()) {
        suites.extend(templated::suites(&path, &reader, options)?);
    }
    Ok(suites)
}

fn matching_any<'p>(
    folder: &Path,
    patterns: impl Iterator<Item = &'p String>,
) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for pattern in patterns {
        files.extend(files::matching(folder, pattern)?);
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.clone()));
    Ok(files)
}

fn extra_values(scope: &Scope, options: &Options) -> Result<Vec<Values>> {
    let mut values = Vec::new();
    for pattern in &options.values {
        let files = files::matching(Path::new(""), pattern)?;
        if files.is_empty() {
            return Err(Error::new(format!("no values file matches `{pattern}`")));
        }
        for file in files {
            values.push(values_file(&file, &files::read(&file)?, scope)?);
        }
    }
    Ok(values)
}
