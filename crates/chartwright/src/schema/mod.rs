//! Holds each chart's values against its `values.schema.json`.

mod complete;
mod wording;

use std::sync::{Arc, OnceLock};

use chartwright_template::{Context, Map, Value};

use self::complete::{Compiled, Violation};
use crate::chart::Unit;
use crate::{Error, ErrorKind, Result, Sources};

/// Helm's sentence, which people search for.
const HEADLINE: &str =
    "values don't meet the specifications of the schema(s) in the following chart(s)";
const MOST_NOTES: usize = 20;

pub(crate) type SchemaLoader = Arc<dyn Fn(&str) -> Result<Vec<u8>, String> + Send + Sync>;

/// A chart's name in the render, the chart, and its values.
pub(crate) type Subject<'a> = (&'a str, &'a Unit, Map<'a>);

/// A schema file, compiled when it is first needed.
pub(crate) struct Schema {
    source: u32,
    /// Only a schema that stands alone is kept: what a reference leads to depends on the render.
    compiled: OnceLock<Arc<Compiled>>,
}

impl Schema {
    pub fn new(source: u32) -> Self {
        Self {
            source,
            compiled: OnceLock::new(),
        }
    }

    fn violations<'a>(
        &self,
        cx: Context<'a>,
        values: Map<'a>,
        sources: &Sources,
        loader: Option<&SchemaLoader>,
    ) -> Result<Vec<Violation>> {
        let Some(source) = sources.get(self.source) else {
            return Ok(Vec::new());
        };
        let compiled = match self.compiled.get() {
            Some(compiled) => compiled.clone(),
            None => Arc::new(Compiled::new(source, cx.helm(), loader)?),
        };
        if compiled.stands_alone {
            self.compiled.get_or_init(|| compiled.clone());
        }
        Ok(compiled.violations(&Value::from(values).to_tree(cx)?))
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
            let violations = schema.violations(cx, values, sources, loader)?;
            failed.extend((!violations.is_empty()).then_some((name, schema, violations)));
        }
    }
    if failed.is_empty() {
        Ok(())
    } else {
        Err(refusal(&failed, sources))
    }
}

/// The first violation is the error's message, and the others are its notes.
fn refusal(failed: &[(&str, &Schema, Vec<Violation>)], sources: &Sources) -> Error {
    let mut helm_message = format!("{HEADLINE}:\n");
    let mut faults = Vec::new();
    for (name, schema, violations) in failed {
        helm_message += &format!("{name}:\n");
        for violation in violations {
            helm_message += &violation.helm_line();
            let place = sources
                .locate(violation.origin)
                .or_else(|| Some(sources.get(schema.source)?.locate(0, 0)));
            faults.extend(violation.is_leaf.then(|| (violation.describe(name), place)));
        }
    }
    let unlisted = faults.len().saturating_sub(1 + MOST_NOTES);
    let mut faults = faults.into_iter();
    let (message, place) = faults.next().unwrap_or_default();
    let error = Error::new(ErrorKind::Schema, message)
        .at(place)
        .worded_by_helm(helm_message);
    let error = faults
        .take(MOST_NOTES)
        .fold(error, |error, (message, place)| {
            error.with_note(message, place)
        });
    if unlisted > 0 {
        error.with_note(format!("and {unlisted} more"), None)
    } else {
        error
    }
}
