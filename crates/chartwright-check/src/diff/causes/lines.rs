//! Lines of the chart as causes.

use std::collections::HashSet;

use chartwright::Sources;
use chartwright::trace::{Author, Site};

use super::{Causes, Piece};
use crate::analysis::actions;
use crate::diff::change::{Cause, CauseKind};

impl Causes<'_> {
    /// The first line behind the pieces that the other side's chart lacks. Of a call and the helper
    /// that it calls, the call counts if both are new.
    pub(super) fn edited_line(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let first = pieces.first()?;
        let others = self.sides[1 - first.side].side.settings.as_ref()?.sources();
        let mut known = self.sides[first.side].other_lines.borrow_mut();
        let trace = first.traced.trace;
        let mut edited = |site: Site| {
            let source = trace.sources().get(site.source)?;
            if trace.author(site.origin()) == Author::User || source.path().ends_with("values.yaml")
            {
                return None;
            }
            let lines =
                known.entry(site.source).or_insert_with(|| lines_of(&others, source.path()));
            let mut own = lines_around(source.text(), site);
            let (offset, _) = own.find(|(_, line)| !line.is_empty() && !lines.contains(*line))?;
            Some(Site { start: site.start.max(offset as u32), ..site })
        };
        let site = pieces.iter().find_map(|piece| {
            actions(&piece.stretch)
                .chain([piece.traced.site_of(&piece.stretch)])
                .find_map(&mut edited)
        });
        self.line(first.side, site?)
    }

    /// The template line that prints the first of the pieces.
    pub(super) fn printing_line(&self, pieces: &[Piece<'_>]) -> Option<Cause> {
        let piece = pieces.first()?;
        let site = match piece.supplied() {
            Some(_) => actions(&piece.stretch).last()?,
            None => piece.traced.site_of(&piece.stretch),
        };
        self.line(piece.side, site)
    }

    fn line(&self, side: usize, site: Site) -> Option<Cause> {
        let location = Some(self.rendering(side)?.locate_site(site)?);
        Some(Cause { kind: CauseKind::Template, key: None, location })
    }
}

/// The trimmed lines of the chart's files that have the same file name as `path`.
fn lines_of(sources: &Sources, path: &str) -> HashSet<Vec<u8>> {
    let name = path.rsplit('/').next();
    let files = (0..).map_while(|number| sources.get(number));
    let files = files.filter(|it| it.path().rsplit('/').next() == name);
    let lines = files.flat_map(|it| it.text().split(|&byte| byte == b'\n'));
    lines.map(|line| line.trim_ascii().to_vec()).collect()
}

/// The trimmed lines that a site touches, each with its offset. A site without an end has one.
fn lines_around(text: &[u8], site: Site) -> impl Iterator<Item = (usize, &[u8])> {
    let start = (site.start as usize).min(text.len());
    let end = if site.end == u32::MAX { start + 1 } else { site.end as usize };
    let first = text[..start].iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
    let lines = text[first..].split(|&byte| byte == b'\n').scan(first, |next, line| {
        let offset = std::mem::replace(next, *next + line.len() + 1);
        Some((offset, line.trim_ascii()))
    });
    lines.take_while(move |(offset, _)| *offset < end)
}
