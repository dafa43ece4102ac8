//! Each line of a release beside the place where it was written.

use std::cmp::Reverse;
use std::fmt::Write;
use std::ops::Range;

use super::{Author, Trace};
use crate::line_names::LineNames;
use crate::{Error, ErrorKind, Manifest, Origin, Output, RenderedFile, Result};

impl Trace {
    /// The chosen manifests of the release that this is the trace of, each line after the
    /// template line that printed it and the origin of the value in it.
    pub fn annotate(&self, output: &Output<'_>) -> Result<String> {
        // Refuses a pattern that matches nothing.
        output.to_bytes()?;
        let mut names = LineNames::new(self.sources());
        let mut listing = String::new();
        for manifest in output.manifests().filter(|it| output.shows(it)) {
            let file = self.file_of(manifest)?;
            let mut end = manifest.range().start;
            let row = |line: &str| {
                end += line.len();
                let origins = self.origins_of_line(file, end - line.len()..end);
                Vec::from_iter(origins.into_iter().filter_map(|it| names.of(it?))).join(" < ")
            };
            let lines = manifest.text().split_inclusive('\n');
            let places: Vec<_> = lines.clone().map(row).collect();
            let width = places.iter().map(|place| place.chars().count()).max().unwrap_or(0);
            let _ = writeln!(listing, "---\n# Source: {}", manifest.source());
            for (place, line) in places.iter().zip(lines) {
                let padding = " ".repeat(width - place.chars().count());
                let line = line.trim_end_matches(['\r', '\n']);
                let _ = writeln!(listing, "{place}{padding} | {line}");
            }
        }
        Ok(listing)
    }

    fn file_of(&self, manifest: &Manifest) -> Result<&RenderedFile> {
        let holds_it = |file: &&RenderedFile| {
            let bytes = file.bytes().get(manifest.range());
            bytes.is_some_and(|bytes| bytes.starts_with(manifest.text().as_bytes()))
        };
        let file = self.outputs.get(manifest.file_index()).map(|(file, _)| file).filter(holds_it);
        file.ok_or_else(|| Error::new(ErrorKind::Release, "the trace is of another release"))
    }

    /// The template line that printed a line, then the value in it that is nearest to the user.
    pub(crate) fn origins_of_line(
        &self,
        file: &RenderedFile,
        line: Range<usize>,
    ) -> [Option<Origin>; 2] {
        let bytes = &file.bytes()[line.clone()];
        let indent = bytes.len() - bytes.trim_ascii_start().len();
        let start = if indent == bytes.len() { line.start } else { line.start + indent };
        let stretches = || {
            let all = self.stretches(file, start..start + bytes.trim_ascii().len().max(1));
            all.filter(|it| !it.range().is_empty())
        };
        let is_template = |origin: &Origin| self.author(*origin) == Author::Template;
        let template = stretches().next().and_then(|first| {
            let actions =
                first.hops().filter(|hop| hop.kind.is_action()).map(|hop| hop.site.origin());
            actions.chain([first.origin()]).filter(is_template).last()
        });
        let values = stretches().map(|it| it.origin()).filter(|origin| !is_template(origin));
        [template, values.min_by_key(|&origin| Reverse(self.author(origin)))]
    }
}
