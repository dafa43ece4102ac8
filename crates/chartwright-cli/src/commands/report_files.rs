//! Keeps the reports of `render test` from replacing its inputs or each other.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use chartwright::internal::{ProtectedPaths, real_path};

/// One of these is near the start of every report, in any format.
const REPORT_MARKS: [&str; 7] = [
    "<assemblies",
    "<coverage",
    "<test-results",
    "<testExecutions",
    "<testsuites",
    "<title>Coverage: ",
    "TN:\nSF:",
];
/// Suites, values and snapshots, which are kept even if this run did not read them.
const INPUT_EXTENSIONS: [&str; 4] = ["json", "snap", "yaml", "yml"];

/// Fails unless every report can be written without loss. Each comes with the flag that names it.
pub fn check<'i>(
    reports: &[(&str, &Option<PathBuf>)],
    charts: &[String],
    inputs: impl Iterator<Item = &'i Path>,
) -> chartwright::Result<()> {
    let named = Vec::from_iter(reports.iter().filter_map(|(flag, it)| Some((flag, it.as_ref()?))));
    if named.is_empty() {
        return Ok(());
    }
    let mut protected = ProtectedPaths::default();
    charts.iter().for_each(|chart| protected.add_chart(Path::new(chart)));
    inputs.for_each(|file| protected.add_input(file, "an input of the suites"));
    for (flag, file) in named {
        protected.add_output(file, &format!("the file of {flag} too"))?;
        let real = real_path(file);
        let extension = real.extension().and_then(OsStr::to_str).unwrap_or_default();
        if INPUT_EXTENSIONS.contains(&extension)
            && real.is_file()
            && !fs::read(&real).is_ok_and(|content| is_report(&content))
        {
            protected.add_input(file, "a suite, a snapshot or a values file, by its name");
        }
        protected.check(file, file, is_report)?;
    }
    Ok(())
}

fn is_report(content: &[u8]) -> bool {
    let text = String::from_utf8_lossy(content);
    let text = text.trim_start();
    let is_marked = || REPORT_MARKS.iter().any(|mark| text.contains(mark));
    text.is_empty() || text.starts_with(['<', 'T']) && is_marked()
}
