//! Where each byte of a release came from, and which parts of its templates ran.
//!
//! Tracing is asked for with [`ReleaseBuilder::render_traced`]. A plain render pays nothing for it.
//!
//! ```
//! use chartwright::{Chart, Values};
//!
//! let chart = Chart::from_files([
//!     ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
//!     ("templates/pod.yaml", "kind: Pod\nspec:\n  {{- toYaml .Values.pod | nindent 2 }}"),
//! ])?;
//! let values = Values::from_yaml("pod:\n  hostname: a\n  priority: 7")?;
//! let (release, trace) = chart.release("shop").values(values).render_traced();
//! let release = release?;
//!
//! let file = &release.files()[0];
//! let offset = String::from_utf8_lossy(file.bytes()).find("priority").unwrap();
//! let origin = trace.locate(file, offset).unwrap();
//! assert_eq!((origin.line, origin.excerpt.as_str()), (3, "  priority: 7"));
//! # Ok::<(), chartwright::Error>(())
//! ```

mod annotate;
mod coverage;
mod definitions;
pub(crate) mod diagnose;
pub(crate) mod layout;
mod record;
pub(crate) mod repair;
mod secrecy;
mod unread;

use std::fmt;
use std::ops::Range;

use chartwright_template::trace::{self as engine, Guard, Read};
pub use chartwright_template::trace::{Hop, HopKind, Keyword, Site, Stretch, UnreadValue};
use chartwright_yaml::{KeyPath, PathStep, value_at};
pub use coverage::{BranchCoverage, Coverage, FileCoverage, LineCoverage};
pub(crate) use repair::{Mistake, Repair};

#[cfg(doc)]
use crate::ReleaseBuilder;
use crate::{Location, Origin, RenderedFile, Source, SourceKind, Sources, Values};

/// The record of one render, of one that failed too.
#[derive(Clone)]
pub struct Trace {
    record: engine::Trace,
    sources: Sources,
    values: Values,
    /// Each template's output with the origin under which the record knows it, by name.
    outputs: Vec<(RenderedFile, Origin)>,
}

/// Who wrote the text at an origin, the one furthest from the user first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Author {
    /// It is in a template or a helper.
    Template,
    /// It is in a chart's default values, or in another of its files.
    Chart,
    /// It is in a values file or a flag that the user gave.
    User,
}

impl Trace {
    /// The texts that every origin and site in this trace point into.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// What each template wrote, if all of them ran, whether or not it is YAML.
    pub fn files(&self) -> impl Iterator<Item = &RenderedFile> {
        self.outputs.iter().map(|(file, _)| file)
    }

    /// The runs of bytes that make up `part` of a rendered file, each with its origin.
    ///
    /// An action that printed nothing leaves an empty run. A file of `crds/` has none: it is its own source.
    pub fn stretches(
        &self,
        file: &RenderedFile,
        part: Range<usize>,
    ) -> impl Iterator<Item = Stretch<'_>> + use<'_> {
        let found = self.outputs.binary_search_by_key(&file.name(), |(output, _)| output.name());
        self.record.stretches(found.map_or(Origin::NONE, |index| self.outputs[index].1), part)
    }

    /// Where the byte at `offset` of a rendered file was written: in a template, a helper, a chart's
    /// file, a values file or a flag.
    pub fn origin(&self, file: &RenderedFile, offset: usize) -> Origin {
        let stretch = self
            .stretches(file, offset..offset.saturating_add(1))
            .find(|stretch| !stretch.range().is_empty());
        stretch.map_or(Origin::new(file.source_number(), offset as u32), |stretch| stretch.origin())
    }

    /// The file and line of [`origin`](Self::origin).
    pub fn locate(&self, file: &RenderedFile, offset: usize) -> Option<Location> {
        self.sources.locate(self.origin(file, offset))
    }

    /// The file and line of a site.
    pub fn locate_site(&self, site: Site) -> Option<Location> {
        let source = self.sources.get(site.source)?;
        Some(source.locate(site.start as usize, site.end.saturating_sub(site.start) as usize))
    }

    /// Who wrote the text at an origin. Generated text counts as the template's.
    pub fn author(&self, origin: Origin) -> Author {
        let templates = self.record.hits();
        let is_template = || templates.binary_search_by_key(&origin.source, |it| it.source).is_ok();
        match self.sources.get(origin.source).map(Source::kind) {
            Some(SourceKind::Values | SourceKind::Flag) => Author::User,
            Some(SourceKind::Chart) if !is_template() => Author::Chart,
            _ => Author::Template,
        }
    }

    /// The user's values that the blocks around a stretch asked about, the innermost block's first.
    /// Each has its path, such as `a.b[0]`.
    pub fn reasons(
        &self,
        stretch: &Stretch<'_>,
    ) -> impl Iterator<Item = (String, Origin)> + use<'_> {
        self.record.guards_of(stretch).flat_map(|guard| self.settings_behind(&guard))
    }

    fn settings_behind(&self, guard: &Guard<'_>) -> Vec<(String, Origin)> {
        let given = |read: Read| {
            let origin = read.found.filter(|&it| self.author(it) == Author::User)?;
            Some((read.path?.to_string(), origin))
        };
        deciding(guard.reads()).filter_map(given).collect()
    }

    pub(crate) fn conditions(&self, stretch: &Stretch<'_>) -> Vec<KeyPath> {
        let reads = self.record.guards_of(stretch).flat_map(|guard| deciding(guard.reads()));
        reads.filter_map(|read| read.path).collect()
    }

    pub(crate) fn values_read(&self) -> Vec<(Site, KeyPath)> {
        deciding(self.record.reads()).filter_map(|read| Some((read.site, read.path?))).collect()
    }

    pub(crate) fn omission(&self, site: Site) -> Option<Origin> {
        let mut missed = self.record.reads_within(site).filter(|read| read.found.is_none());
        missed.find_map(|read| self.omission_behind(&read))
    }

    fn omission_behind(&self, read: &Read) -> Option<Origin> {
        let (PathStep::Key(first), rest) = read.path.as_ref()?.split_first()? else {
            return None;
        };
        let root = self.values.as_map().get(first)?;
        if let Some(value) = value_at(root, rest) {
            return value.is_null().then_some(value.origin);
        }
        let [list @ .., PathStep::Index(index), PathStep::Key(key)] = rest else {
            return None;
        };
        let items = value_at(root, list)?.as_list()?;
        items.iter().any(|item| item.get(key).is_some()).then_some(items.get(*index)?.origin)
    }

    /// How often each line and branch ran.
    pub fn coverage(&self) -> Coverage {
        Coverage::new(self.record.hits(), &self.sources)
    }
}

/// Leaves out the reads of maps on the way to another value, which decide nothing.
fn deciding(reads: impl Iterator<Item = Read>) -> impl Iterator<Item = Read> {
    let mut reads = reads.peekable();
    std::iter::from_fn(move || {
        let mut read = reads.next()?;
        while let Some(next) = reads.next_if(|next| next.site.origin() == read.site.origin()) {
            read = next;
        }
        Some(read)
    })
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace").field("sources", &self.sources).finish_non_exhaustive()
    }
}
