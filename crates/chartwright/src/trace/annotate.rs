//! Each line of a release beside the place where it was written.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use chartwright_yaml::LineIndex;
use foldhash::HashMap;

use super::{Author, Trace};
use crate::{Origin, Output, RenderedFile, Result, SourceKind};

impl Trace {
    /// The chosen manifests of the release that this is the trace of, each line after the
    /// template line that printed it and the origin of the value in it.
    pub fn annotate(&self, output: &Output<'_>) -> Result<String> {
        output.to_bytes()?;
        let mut names = Names { trace: self, lines: HashMap::default() };
        let mut listing = String::new();
        for manifest in output.manifests().filter(|it| output.shows(it)) {
            let Some((file, _)) = self.outputs.get(manifest.file_index()) else {
                continue;
            };
            let mut start = manifest.range().start;
            let lines = manifest.text().split_inclusive('\n').map(|line| {
                start += line.len();
                (
                    names.of_line(file, start - line.len()..start),
                    line.trim_end_matches(['\r', '\n']),
                )
            });
            let rows: Vec<_> = lines.collect();
            let width = rows.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
            let _ = writeln!(listing, "---\n# Source: {}", manifest.source());
            for (name, line) in rows {
                let padding = " ".repeat(width - name.chars().count());
                let _ = writeln!(listing, "{name}{padding} | {line}");
            }
        }
        Ok(listing)
    }
}

struct Names<'t> {
    trace: &'t Trace,
    lines: HashMap<u32, LineIndex<'t>>,
}

impl Names<'_> {
    fn of_line(&mut self, file: &RenderedFile, line: Range<usize>) -> String {
        let (trace, bytes) = (self.trace, &file.bytes()[line.clone()]);
        let indent = bytes.len() - bytes.trim_ascii_start().len();
        let start = if indent == bytes.len() { line.start } else { line.start + indent };
        let stretches = || {
            let all = trace.stretches(file, start..start + bytes.trim_ascii().len().max(1));
            all.filter(|it| !it.range().is_empty())
        };
        let is_template = |origin: &Origin| trace.author(*origin) == Author::Template;
        let template = stretches().next().and_then(|first| {
            let actions =
                first.hops().filter(|hop| hop.kind.is_action()).map(|hop| hop.site.origin());
            actions.chain([first.origin()]).filter(is_template).last()
        });
        let values = stretches().map(|it| it.origin()).filter(|origin| !is_template(origin));
        let value = values.min_by_key(|&origin| Reverse(trace.author(origin)));
        let names = template.into_iter().chain(value).filter_map(|it| self.of(it));
        names.collect::<Vec<_>>().join(" < ")
    }

    fn of(&mut self, origin: Origin) -> Option<String> {
        let source = self.trace.sources().get(origin.source)?;
        if source.kind() == SourceKind::Flag {
            return Some(source.path().to_owned());
        }
        let lines = self.lines.entry(origin.source);
        let lines = lines.or_insert_with(|| LineIndex::new(source.text()));
        let line = lines.position(origin.offset as usize).line;
        Some(format!("{}:{line}", source.path()))
    }
}
