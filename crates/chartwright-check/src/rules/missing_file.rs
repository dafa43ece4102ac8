//! `.Files` gives an empty text for a file that the chart does not have.

use std::path::Path;

use chartwright::internal::{glob_finds_nothing, ignoring_line, plain_files};
use chartwright::trace::Site;
use chartwright::{Chart, Origin, Sources};
use chartwright_kube::phrases::quoted;
use chartwright_kube::spelling::did_you_mean;
use chartwright_yaml::spelling::is_one_edit_apart;
use foldhash::HashSet;

use super::Findings;
use super::sites::{at_site, related};
use crate::analysis::{Analysis, FileRead};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

/// Each is compared with the names of all files.
const MOST_EXAMINED: usize = 200;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart().filter(|it| !it.usage.file_reads.is_empty()) else {
        return;
    };
    let (chart, sources, mut seen) =
        (written.chart, written.settings.sources(), HashSet::default());
    let present = HashSet::from_iter(plain_files(chart).map(|it| it.name()));
    let reads = written.usage.file_reads.iter().filter(|it| seen.insert((it.site, &it.name)));
    for read in reads.take(MOST_EXAMINED) {
        let name = read.name.as_deref().or_else(|| computed_name(read, analysis));
        let name = name.filter(|name| match read.is_glob {
            true => glob_finds_nothing(chart, name),
            false => !present.contains(name),
        });
        if let Some(diagnostic) = name.and_then(|name| describe(read, name, chart, &sources)) {
            findings.add_written(diagnostic, analysis.has_run(read.site), analysis);
        }
    }
}

/// The first name for which the render found no file there.
fn computed_name<'a>(read: &FileRead, analysis: &'a Analysis) -> Option<&'a str> {
    let rendering = analysis.rendering().filter(|_| !read.is_glob && !read.is_optional)?;
    let is_there = |call: &Site| {
        call.source == read.site.source && call.start < read.site.end && read.site.start < call.end
    };
    let absent = rendering
        .execution()
        .absent_files
        .iter()
        .filter(|(call, name)| is_there(call) && !name.is_empty());
    absent.map(|(_, name)| name.as_str()).min()
}

fn describe(read: &FileRead, name: &str, chart: &Chart, sources: &Sources) -> Option<Diagnostic> {
    let ignored = ignored_at(chart, name, read.is_glob);
    // Charts leave folders for their users to fill.
    if ignored.is_none() && (read.is_optional || read.is_glob) {
        return None;
    }
    let (cause, help) = match ignored {
        Some(_) => (
            ".helmignore leaves it out",
            "take that line out of .helmignore, or narrow it".to_owned(),
        ),
        None if name.starts_with("templates/") => (
            "`.Files` holds nothing from templates/",
            "move the file to a folder such as files/".to_owned(),
        ),
        None => (
            "the chart has no such file",
            meant(name, chart).map_or("add the file to the chart".to_owned(), did_you_mean),
        ),
    };
    let message = format!("{} is read as empty: {cause}", quoted(name));
    let mut diagnostic =
        at_site(&Finding::general(Code::MissingFile, message).help(help), read.site, sources);
    let line = ignored.map(|origin| Site::new(origin, usize::MAX));
    diagnostic.related.extend(line.and_then(|it| related(it, "it is left out here", sources)));
    Some(diagnostic)
}

/// The line of `.helmignore` that hides a file, or the folder of a pattern, that is on disk.
fn ignored_at(chart: &Chart, name: &str, is_glob: bool) -> Option<Origin> {
    let is_inside = !name.starts_with('/') && !name.contains("..");
    let line = ignoring_line(chart, name).filter(|_| is_inside)?;
    let fixed = name.split(['*', '?', '[', '{']).next().filter(|_| is_glob);
    let on_disk = fixed.map_or(name, |it| it.rsplit_once('/').unwrap_or_default().0);
    Path::new(chart.path()).join(on_disk).exists().then_some(line)
}

/// A file with nearly that name, or with that name in another folder.
fn meant<'c>(name: &str, chart: &'c Chart) -> Option<&'c str> {
    let names = || plain_files(chart).map(|it| it.name());
    let near = names().find(|it| is_one_edit_apart(it, name) || it.eq_ignore_ascii_case(name));
    near.or_else(|| names().find(|it| it.rsplit('/').next() == name.rsplit('/').next()))
}
