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

mod coverage;
mod record;

use std::fmt;
use std::ops::Range;

use chartwright_template::trace as engine;

pub use chartwright_template::trace::{
    Guard, Hop, HopKind, Keyword, PathStep, Read, Site, Stretch,
};
pub use coverage::{BranchCoverage, Coverage, FileCoverage, LineCoverage};

#[cfg(doc)]
use crate::ReleaseBuilder;
use crate::{Location, Origin, RenderedFile, Sources};

/// The record of one render, of one that failed too.
#[derive(Clone)]
pub struct Trace {
    record: engine::Trace,
    sources: Sources,
    /// Each template's output with the origin under which the record knows it, by name.
    outputs: Vec<(RenderedFile, Origin)>,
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
        let found = self
            .outputs
            .binary_search_by_key(&file.name(), |(output, _)| output.name());
        self.record.stretches(
            found.map_or(Origin::NONE, |index| self.outputs[index].1),
            part,
        )
    }

    /// Where the byte at `offset` of a rendered file was written: in a template, a helper, a chart's
    /// file, a values file or a flag.
    pub fn origin(&self, file: &RenderedFile, offset: usize) -> Origin {
        let stretch = self
            .stretches(file, offset..offset + 1)
            .find(|stretch| !stretch.range().is_empty());
        stretch.map_or(
            Origin::new(file.source_number(), offset as u32),
            |stretch| stretch.origin(),
        )
    }

    /// The file and line of [`origin`](Self::origin).
    pub fn locate(&self, file: &RenderedFile, offset: usize) -> Option<Location> {
        self.sources.locate(self.origin(file, offset))
    }

    /// Every request of a template for an entry of a map, in the order of running.
    pub fn reads(&self) -> impl Iterator<Item = Read> {
        self.record.reads()
    }

    /// Every evaluation of an `if`, `with` or `range`, in the order of running.
    pub fn guards(&self) -> impl Iterator<Item = Guard<'_>> {
        self.record.guards()
    }

    /// How often each line and branch ran.
    pub fn coverage(&self) -> Coverage {
        Coverage::new(self.record.hits(), &self.sources)
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Trace")
            .field("sources", &self.sources)
            .finish_non_exhaustive()
    }
}
