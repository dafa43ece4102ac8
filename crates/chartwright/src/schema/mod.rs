//! Holds each chart's values against its `values.schema.json`, in drafts 4 to 2020-12.
//!
//! The schema is read as it stands, with nothing compiled but its patterns and references. General
//! validators spend longer preparing their metaschemas than a whole render takes, and differ from
//! Helm on patterns (RE2) and on `multipleOf` (decimal).

mod collections;
mod formats;
mod keywords;
mod library;
mod scalars;
mod uri;
mod validate;
mod violation;

use std::sync::{Arc, OnceLock};

use chartwright_template::{CallerError, Context, Map};

use self::library::Library;
pub use self::violation::SchemaViolation;
use crate::chart::Unit;
use crate::{Result, Sources};

pub(crate) type SchemaLoader = Arc<dyn Fn(&str) -> Result<Vec<u8>, CallerError> + Send + Sync>;

/// A chart's name in the render, the chart, and its values.
pub(crate) type Subject<'a> = (&'a str, &'a Unit, Map<'a>);

/// A schema file, which is read when it is first needed.
#[derive(Clone)]
pub(crate) struct Schema {
    source: u32,
    /// Only a schema that stands alone is kept: what a reference leads to depends on the render.
    library: OnceLock<Arc<Library>>,
}

impl Schema {
    pub fn new(source: u32) -> Self {
        Self { source, library: OnceLock::new() }
    }

    fn library(
        &self,
        cx: Context<'_>,
        sources: &Sources,
        loader: Option<&SchemaLoader>,
    ) -> Result<Arc<Library>> {
        if let Some(library) = self.library.get() {
            return Ok(library.clone());
        }
        let source = sources.get(self.source).expect("a chart's schema is among its sources");
        let library = Arc::new(Library::read(source, cx.helm(), loader)?);
        cx.spend(library.steps)?;
        if library.stands_alone() {
            self.library.get_or_init(|| library.clone());
        }
        Ok(library)
    }
}

pub(crate) fn check<'a>(
    cx: Context<'a>,
    subjects: impl IntoIterator<Item = Subject<'a>>,
    sources: &Sources,
    loader: Option<&SchemaLoader>,
) -> Result<()> {
    let mut failed = Vec::new();
    for (name, unit, values) in subjects {
        if let Some(schema) = &unit.schema {
            let library = schema.library(cx, sources, loader)?;
            let violations = validate::violations(cx, &library, values)?;
            failed.extend((!violations.is_empty()).then_some((name, library, violations)));
        }
    }
    if failed.is_empty() { Ok(()) } else { Err(violation::refusal(&failed, sources)) }
}
