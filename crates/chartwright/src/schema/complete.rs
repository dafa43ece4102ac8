//! Every draft of JSON Schema, through the `boon` crate.

use std::cell::Cell;
use std::rc::Rc;

use boon::{
    CompileError, Compiler, InstanceToken, SchemaIndex, Schemas, UrlLoader, ValidationError,
};
use serde_json::Value as Json;

use super::{SchemaLoader, wording};
use crate::{Error, ErrorKind, HelmVersion, Origin, Result, Source, Tree, TreeData};

/// Where Helm puts the schema, and so what a relative `$ref` is relative to.
const BASE_URL: &str = "file:///values.schema.json";
/// The validator recurses through the values and the schema's references, in large frames.
const STACK: usize = 64 << 20;

pub(super) struct Compiled {
    schemas: Schemas,
    root: SchemaIndex,
    pub stands_alone: bool,
}

/// A value that breaks a rule.
pub(super) struct Violation {
    pub origin: Origin,
    /// Whether it is a fault of its own, rather than a heading over others such as `anyOf`.
    pub is_leaf: bool,
    depth: usize,
    pointer: String,
    path: String,
    rule: String,
    helm_words: String,
}

struct References {
    helm: HelmVersion,
    loader: Option<SchemaLoader>,
    were_followed: Rc<Cell<bool>>,
}

impl Compiled {
    pub fn new(source: &Source, helm: HelmVersion, loader: Option<&SchemaLoader>) -> Result<Self> {
        let json = parse(source)?;
        let were_followed = Rc::new(Cell::new(false));
        let mut compiler = Compiler::new();
        compiler.use_loader(Box::new(References {
            helm,
            loader: loader.cloned(),
            were_followed: were_followed.clone(),
        }));
        let mut schemas = Schemas::new();
        let root = stacker::grow(STACK, || {
            compiler.add_resource(BASE_URL, json)?;
            compiler.compile(BASE_URL, &mut schemas)
        });
        let root = root.map_err(|fault| invalid(source, &fault, loader.is_some()))?;
        Ok(Self {
            schemas,
            root,
            stands_alone: !were_followed.get(),
        })
    }

    pub fn violations(&self, values: &Tree) -> Vec<Violation> {
        let mut violations = Vec::new();
        stacker::grow(STACK, || {
            let json = serde_json::to_value(values).unwrap_or_default();
            if let Err(error) = self.schemas.validate(&json, self.root) {
                let is_heading = matches!(error.kind, boon::ErrorKind::Schema { .. });
                let faults = if is_heading {
                    &error.causes[..]
                } else {
                    std::slice::from_ref(&error)
                };
                faults
                    .iter()
                    .for_each(|fault| collect(fault, values, 0, &mut violations));
            }
        });
        violations
    }
}

impl Violation {
    pub fn helm_line(&self) -> String {
        format!(
            "{:1$}- at '{2}': {3}\n",
            "",
            2 * self.depth,
            self.pointer,
            self.helm_words
        )
    }

    pub fn describe(&self, chart: &str) -> String {
        match self.path.trim_start_matches('.') {
            "" => format!("the values break the schema of {chart}: {:.500}", self.rule),
            path => format!(
                "`{path:.200}` breaks the schema of {chart}: {:.500}",
                self.rule
            ),
        }
    }
}

fn collect(
    error: &ValidationError<'_, '_>,
    values: &Tree,
    depth: usize,
    found: &mut Vec<Violation>,
) {
    if let (boon::ErrorKind::Reference { .. }, [only]) = (&error.kind, &error.causes[..]) {
        return collect(only, values, depth, found);
    }
    let (mut path, mut value) = (String::new(), Some(values));
    for token in &error.instance_location.tokens {
        path += &match token {
            InstanceToken::Prop(key) => format!(".{key}"),
            InstanceToken::Item(index) => format!("[{index}]"),
        };
        value = value.and_then(|outer| match (token, &outer.data) {
            (InstanceToken::Prop(key), _) => outer.get(key),
            (InstanceToken::Item(index), TreeData::List(items)) => items.get(*index),
            _ => None,
        });
    }
    if let boon::ErrorKind::AdditionalProperties { got } = &error.kind {
        value = got.first().and_then(|key| value?.get(key));
    }
    found.push(Violation {
        origin: value.map_or(Origin::NONE, |value| value.origin),
        is_leaf: error.causes.is_empty(),
        depth,
        pointer: error.instance_location.to_string(),
        path,
        rule: wording::without_value(&error.kind),
        helm_words: wording::as_helm(&error.kind),
    });
    error
        .causes
        .iter()
        .for_each(|cause| collect(cause, values, depth + 1, found));
}

fn parse(source: &Source) -> Result<Json> {
    serde_json::from_slice(source.text()).map_err(|cause| {
        let lines = source.text().split_inclusive(|&byte| byte == b'\n');
        let line_start: usize = lines
            .take(cause.line().saturating_sub(1))
            .map(<[u8]>::len)
            .sum();
        Error::new(
            ErrorKind::Schema,
            format!("the schema is not JSON: {cause}"),
        )
        .at(source.locate(line_start + cause.column().saturating_sub(1), 1))
    })
}

fn invalid(source: &Source, fault: &CompileError, may_fetch: bool) -> Error {
    let error = Error::new(
        ErrorKind::Schema,
        format!(
            "{} is not a valid schema: {:.1500}",
            source.path(),
            format!("{fault:#}")
        ),
    );
    match fault {
        CompileError::LoadUrlError { url, .. } if !may_fetch => {
            let offset = memchr::memmem::find(source.text(), url.as_bytes());
            Error::new(ErrorKind::Schema, format!("{} refers to {url:.200}, which is outside it", source.path()))
                .at(offset.map(|offset| source.locate(offset, url.len())))
                .with_help("pass --allow-remote-schemas (`ReleaseBuilder::schema_loader`) to fetch it, or --skip-schema-validation")
        }
        _ => error,
    }
}

impl UrlLoader for References {
    fn load(&self, url: &str) -> Result<Json, Box<dyn std::error::Error>> {
        self.were_followed.set(true);
        if url.starts_with("urn:") && self.helm.accepts_urn_references() {
            return Ok(Json::Bool(true));
        }
        let load = self.loader.as_ref().ok_or("references are not followed")?;
        Ok(serde_json::from_slice(&load(url)?)?)
    }
}
