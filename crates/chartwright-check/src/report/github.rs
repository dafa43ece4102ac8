//! Findings as workflow commands of GitHub Actions, which become annotations on a pull request.

use std::path::Path;

use chartwright::internal::real_path;
use chartwright_yaml::terminal::escape_controls;

use super::Report;
use super::places::{Place, in_lines};
use crate::code::Severity;
use crate::diagnostic::{Diagnostic, Related};

/// One line for each finding. The runner obeys commands in other lines too, so no text of a chart's
/// may stand outside these.
pub(crate) fn annotations(report: &Report) -> String {
    // GitHub matches paths from the repository's root, wherever the step runs.
    let folder = real_path(Path::new("."));
    let root = folder.ancestors().find(|it| it.join(".git").exists()).unwrap_or(&folder);
    report.diagnostics.iter().map(|it| annotation(it, report, root)).collect()
}

fn annotation(diagnostic: &Diagnostic, report: &Report, root: &Path) -> String {
    let command = match diagnostic.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };
    let own = diagnostic.location.as_ref();
    let related = diagnostic.related.iter().map(|it| &it.location);
    let exact = own.into_iter().chain(related).filter_map(Place::exact);
    let files = report.files.iter().map(Path::new).filter(|it| it.is_file()).map(Place::top_of);
    let first = own.and_then(Place::exact).or_else(|| Place::stand_in(diagnostic, report));
    let place = first.into_iter().chain(exact).chain(files).find_map(|it| properties(it, root));
    // The log shows the message alone, so that has the place too.
    let text = in_lines(diagnostic, own, diagnostic.related.iter().map(Related::to_string));
    let (code, place) = (diagnostic.code, place.unwrap_or_default());
    format!("::{command} title={code}{place}::{}\n", escape_message(&text))
}

/// There are none for a file outside the repository, such as one in the cache.
fn properties(Place { file, line, column, end_column }: Place<'_>, root: &Path) -> Option<String> {
    let file = real_path(file);
    let steps = file.strip_prefix(root).ok()?.iter().map(|it| it.to_string_lossy());
    let file = escape_message(&Vec::from_iter(steps).join("/"));
    let file = file.replace(':', "%3A").replace(',', "%2C");
    Some(format!(",file={file},line={line},endLine={line},col={column},endColumn={end_column}"))
}

fn escape_message(text: &str) -> String {
    escape_controls(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}
