//! A schema and the documents that it refers to: checked, with every reference resolved.

mod references;

use std::sync::Arc;

use chartwright_template::Context;
use chartwright_template::regex::Regex;
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{JsonReader, TreeOptions};
use foldhash::{HashMap, HashSet};

use super::keywords::Draft;
use super::{SchemaLoader, uri};
use crate::internal::TreeData;
use crate::yaml_fault::Fault;
use crate::{Error, ErrorKind, HelmVersion, Location, Origin, Result, Source, Tree};

/// Where Helm puts the schema, and so what a relative `$ref` is relative to.
const BASE_URL: &str = "file:///values.schema.json";
/// Bounds the recursion over a schema. Each level of values takes two.
const MAX_DEPTH: usize = 400;

/// Enough for about two megabytes of ordinary patterns.
const MAX_PATTERN_STEPS: usize = 20_000_000;

/// A node's [`Origin`] tells it from all others: its source is its document's position here.
#[derive(Default)]
pub(super) struct Library {
    documents: Vec<Document>,
    pub resources: Vec<Resource>,
    /// The resource that starts at a schema.
    pub resource_at: HashMap<Origin, usize>,
    /// Where the value of a `$ref`, or one of its kin, leads.
    pub targets: HashMap<Origin, Target>,
    pub patterns: HashMap<String, Regex>,
    /// Whether some keyword asks what the others have looked at.
    pub tracks_evaluation: bool,
    /// The work of reading the patterns.
    pub steps: usize,
    by_url: HashMap<String, usize>,
    /// The resource that each reference is written in.
    homes: HashMap<Origin, usize>,
    checked: HashSet<Origin>,
}

struct Document {
    source: Source,
    tree: Arc<Tree>,
    draft: Draft,
}

/// A document, or a part of one that has an `$id`.
pub(super) struct Resource {
    url: String,
    pub root: Place,
    anchors: HashMap<String, Place>,
    pub dynamic_anchors: HashMap<String, Place>,
}

/// A node: the position of each entry or item on the way to it.
#[derive(Clone)]
pub(super) struct Place {
    document: usize,
    pub resource: usize,
    path: Vec<usize>,
}

pub(super) enum Target {
    Schema(Place),
    /// The value must itself be a schema.
    Metaschema(Draft),
}

/// What a render lets references reach.
#[derive(Clone, Copy)]
struct Reach<'r> {
    helm: HelmVersion,
    loader: Option<&'r SchemaLoader>,
}

impl Library {
    pub fn read(source: &Source, helm: HelmVersion, loader: Option<&SchemaLoader>) -> Result<Self> {
        let (mut library, reach) = (Self::default(), Reach { helm, loader });
        let root = library.add_document(BASE_URL, source.clone(), reach)?;
        if !library.homes.is_empty() {
            library.link(library.resources[root].root.clone(), reach)?;
        }
        Ok(library)
    }

    /// Whether `tree` would pass for a schema of that draft.
    pub fn is_schema(
        cx: Context<'_>,
        tree: &Tree,
        draft: Draft,
    ) -> chartwright_template::Result<bool> {
        let mut library = Self::default();
        let mut place = Place { document: 0, resource: 0, path: Vec::new() };
        library.add_resource(BASE_URL.into(), tree, &mut place);
        let is_schema = library.index(tree, draft, &mut place).is_ok();
        cx.spend(library.steps)?;
        Ok(is_schema)
    }

    pub fn stands_alone(&self) -> bool {
        self.documents.len() == 1
    }

    pub fn node(&self, place: &Place) -> (&Tree, Draft) {
        let Document { tree, draft, .. } = &self.documents[place.document];
        (descend(tree, &place.path), *draft)
    }

    pub fn locate(&self, origin: Origin) -> Option<Location> {
        Some(
            self.documents
                .get(origin.source as usize)?
                .source
                .locate(origin.offset as usize, usize::MAX),
        )
    }

    fn refuse(&self, origin: Origin, message: impl AsRef<str>) -> Error {
        Error::new(ErrorKind::Schema, format!("invalid schema: {:.400}", message.as_ref()))
            .at(self.locate(origin))
    }

    /// Returns the document's resource.
    fn add_document(&mut self, url: &str, source: Source, reach: Reach<'_>) -> Result<usize> {
        let document = self.documents.len();
        let tree = Arc::new(parse(&source, document as u32)?);
        self.documents.push(Document { source, tree: tree.clone(), draft: Draft::LATEST });
        let mut place = Place { document, resource: 0, path: Vec::new() };
        let resource = self.add_resource(url.to_owned(), &tree, &mut place);
        if let Some(declared) = tree.get("$schema").filter(|it| it.as_str().is_some()) {
            self.documents[document].draft = self.draft_named(declared, reach)?;
        }
        self.index(&tree, self.documents[document].draft, &mut place)
            .map_err(|(origin, message)| self.refuse(origin, message))?;
        Ok(resource)
    }

    /// A metaschema of the author's own counts as the draft that it is written in.
    fn draft_named(&mut self, declared: &Tree, reach: Reach<'_>) -> Result<Draft> {
        let url = declared.as_str().unwrap_or_default();
        if let Some(draft) = Draft::at(url) {
            return Ok(draft);
        }
        let resource = self.resource_for(&uri::resolve("", url).0, declared.origin, reach)?;
        Ok(self.node(&self.resources[resource].root).1)
    }

    fn add_resource(&mut self, url: String, root: &Tree, place: &mut Place) -> usize {
        place.resource = self.resources.len();
        self.by_url.insert(url.clone(), place.resource);
        self.resource_at.insert(root.origin, place.resource);
        let (anchors, dynamic_anchors) = Default::default();
        self.resources.push(Resource { url, root: place.clone(), anchors, dynamic_anchors });
        place.resource
    }

    /// Checks a schema and all in it, and notes their names, patterns and references.
    fn index(
        &mut self,
        schema: &Tree,
        draft: Draft,
        place: &mut Place,
    ) -> Result<(), (Origin, String)> {
        let map = match &schema.data {
            TreeData::Map(map) => map,
            TreeData::Bool(_) if draft > Draft::V4 => return Ok(()),
            _ => {
                return Err((
                    schema.origin,
                    format!("a schema must be an object, not {}", schema.describe()),
                ));
            }
        };
        let (outer_resource, depth) = (place.resource, place.path.len());
        self.checked.insert(schema.origin);
        self.note_id(schema, draft, place).map_err(|message| (schema.origin, message))?;
        for (position, (keyword, value)) in map.iter().enumerate() {
            let Some(shape) = draft.shape_of(keyword) else {
                continue;
            };
            let invalid = |message| (value.origin, message);
            shape
                .check(value, draft)
                .map_err(|wanted| invalid(format!("`{keyword}` must be {wanted}")))?;
            self.note_keyword(keyword, value, place).map_err(invalid)?;
            if let Some(bound) = lacking_bound(schema, keyword, draft) {
                return Err(invalid(format!("`{keyword}` needs `{bound}` beside it")));
            }
            for (inner, subschema) in shape.subschemas(value) {
                place.path.extend([position].into_iter().chain(inner));
                chartwright_yaml::guarded_at(depth, || self.index(subschema, draft, place))?;
                place.path.truncate(depth);
            }
        }
        place.resource = outer_resource;
        Ok(())
    }

    fn note_id(&mut self, schema: &Tree, draft: Draft, place: &mut Place) -> Result<(), String> {
        let id = schema.get(draft.id_keyword()).and_then(Tree::as_str);
        let Some(id) = id.filter(|_| !draft.is_only_reference(schema)) else {
            return Ok(());
        };
        let (url, anchor) = uri::resolve(&self.resources[place.resource].url, id);
        if !id.is_empty() && !id.starts_with('#') {
            let namesake = self.by_url.get(&url).map(|&other| &self.resources[other].root);
            match namesake {
                Some(other) if other.document == place.document && other.path != place.path => {
                    return Err(format!("two schemas have the id {url}"));
                }
                _ => self.add_resource(url, schema, place),
            };
        }
        self.note_anchor(&anchor, place)
    }

    fn note_anchor(&mut self, name: &str, place: &Place) -> Result<(), String> {
        if name.is_empty() || name.starts_with('/') {
            return Ok(());
        }
        match self.resources[place.resource].anchors.insert(name.into(), place.clone()) {
            Some(other) if other.path != place.path => {
                Err(format!("two schemas have the anchor {name}"))
            }
            _ => Ok(()),
        }
    }

    fn note_keyword(&mut self, keyword: &str, value: &Tree, place: &Place) -> Result<(), String> {
        let text = || value.as_str().unwrap_or_default();
        match keyword {
            "$ref" | "$dynamicRef" | "$recursiveRef" if value.as_str().is_some() => {
                self.homes.insert(value.origin, place.resource);
            }
            "$anchor" => self.note_anchor(text(), place)?,
            "$dynamicAnchor" => {
                self.note_anchor(text(), place)?;
                self.resources[place.resource].dynamic_anchors.insert(text().into(), place.clone());
            }
            "unevaluatedProperties" | "unevaluatedItems" => self.tracks_evaluation = true,
            "pattern" => self.compile(text())?,
            "patternProperties" => {
                value
                    .as_map()
                    .into_iter()
                    .flat_map(|map| map.keys())
                    .try_for_each(|pattern| self.compile(pattern))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn compile(&mut self, pattern: &str) -> Result<(), String> {
        if !self.patterns.contains_key(pattern) {
            self.steps = self.steps.saturating_add(Regex::steps_to_read(pattern));
            if self.steps > MAX_PATTERN_STEPS {
                return Err("its patterns, taken together, are too large".into());
            }
            self.patterns
                .insert(pattern.into(), Regex::new(pattern).map_err(|cause| cause.to_string())?);
        }
        Ok(())
    }
}

fn parse(source: &Source, number: u32) -> Result<Tree> {
    let mut reader =
        JsonReader::new(source.text(), TreeOptions::new().source(number)).max_depth(MAX_DEPTH);
    let tree = reader.value().and_then(|tree| reader.end().map(|()| tree));
    tree.map_err(|cause| {
        Fault::from(cause).into_error(ErrorKind::Schema, source.path(), source.text(), 0)
    })
}

/// In draft 4, `exclusiveMinimum` only says how to read `minimum`.
fn lacking_bound(schema: &Tree, keyword: &str, draft: Draft) -> Option<&'static str> {
    let bound = match (draft, keyword) {
        (Draft::V4, "exclusiveMinimum") => "minimum",
        (Draft::V4, "exclusiveMaximum") => "maximum",
        _ => return None,
    };
    schema.get(bound).is_none().then_some(bound)
}

fn descend<'t>(tree: &'t Tree, path: &[usize]) -> &'t Tree {
    path.iter().fold(tree, |node, &position| match &node.data {
        TreeData::Map(map) => &map[position],
        TreeData::List(items) => &items[position],
        _ => node,
    })
}
