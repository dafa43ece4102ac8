//! Finds what each `$ref` leads to.

use chartwright_template::internal::RenderingDifferences;
use chartwright_yaml::internal::TreeInternals;
use foldhash::HashSet;

use super::{Document, Library, Place, Reach, Resource, Target, descend};
use crate::internal::TreeData;
use crate::schema::keywords::{Draft, Shape};
use crate::schema::uri;
use crate::{Error, ErrorKind, Origin, Result, Source, SourceKind, Tree};

/// Each level of `$schema` that leads to another document is a level of recursion.
const MAX_DOCUMENTS: usize = 200;

impl Library {
    /// Resolves those that can be reached from `root`. One in an unused definition may dangle.
    pub(super) fn link(&mut self, root: Place, reach: Reach<'_>) -> Result<()> {
        let (mut pending, mut seen) = (vec![root], HashSet::default());
        while let Some(place) = pending.pop() {
            let (tree, draft) = (self.documents[place.document].tree.clone(), self.node(&place).1);
            let mut schemas = vec![descend(&tree, &place.path)];
            while let Some(schema) = schemas.pop() {
                let entries =
                    schema.as_map().filter(|_| seen.insert(schema.origin)).into_iter().flatten();
                for (keyword, value) in
                    entries.filter(|(keyword, _)| applies(schema, keyword, draft))
                {
                    if let Some(&home) = self.homes.get(&value.origin) {
                        pending.extend(self.resolve(value, home, reach)?);
                    }
                    let shape =
                        draft.shape_of(keyword).filter(|&shape| shape != Shape::Definitions);
                    schemas.extend(
                        shape.into_iter().flat_map(|it| it.subschemas(value)).map(|(_, it)| it),
                    );
                }
                if let Some(&resource) = self.resource_at.get(&schema.origin) {
                    let anchored = self.resources[resource].dynamic_anchors.values();
                    pending.extend(
                        anchored.filter(|it| !seen.contains(&self.node(it).0.origin)).cloned(),
                    );
                }
            }
        }
        Ok(())
    }

    fn resolve(
        &mut self,
        reference: &Tree,
        home: usize,
        reach: Reach<'_>,
    ) -> Result<Option<Place>> {
        let written = reference.as_str().unwrap_or_default();
        let (url, fragment) = uri::resolve(&self.resources[home].url, written);
        if let Some(draft) =
            Draft::at(&url).filter(|_| fragment.is_empty() && !self.by_url.contains_key(&url))
        {
            self.targets.insert(reference.origin, Target::Metaschema(draft));
            return Ok(None);
        }
        let resource = self.resource_for(&url, reference.origin, reach)?;
        let mut place = self.find(resource, &fragment).ok_or_else(|| {
            self.refuse(reference.origin, format!("there is nothing at {written}"))
        })?;
        // A pointer can lead into a keyword that no draft knows.
        if !self.checked.contains(&self.node(&place).0.origin) {
            let Document { tree, draft, .. } = &self.documents[place.document];
            let (tree, draft) = (tree.clone(), *draft);
            self.index(descend(&tree, &place.path), draft, &mut place)
                .map_err(|(origin, message)| self.refuse(origin, message))?;
        }
        self.targets.insert(reference.origin, Target::Schema(place.clone()));
        Ok(Some(place))
    }

    /// The place of an anchor or a JSON pointer.
    fn find(&self, resource: usize, fragment: &str) -> Option<Place> {
        let Resource { root, anchors, .. } = &self.resources[resource];
        let Some(pointer) = fragment.strip_prefix('/') else {
            return if fragment.is_empty() { Some(root) } else { anchors.get(fragment) }.cloned();
        };
        let (mut place, mut node) = (root.clone(), self.node(root).0);
        for token in pointer.split('/') {
            let position = match &node.data {
                TreeData::Map(map) => {
                    map.get_index_of(&token.replace("~1", "/").replace("~0", "~"))?
                }
                TreeData::List(items) => token.parse().ok().filter(|&at| at < items.len())?,
                _ => return None,
            };
            place.path.push(position);
            node = descend(node, &[position]);
        }
        Some(place)
    }

    pub(super) fn resource_for(
        &mut self,
        url: &str,
        wanted_at: Origin,
        reach: Reach<'_>,
    ) -> Result<usize> {
        if let Some(&resource) = self.by_url.get(url) {
            return Ok(resource);
        }
        let refuse =
            |message: String| Error::new(ErrorKind::Schema, message).at(self.locate(wanted_at));
        let text = match reach.loader {
            _ if self.documents.len() >= MAX_DOCUMENTS => {
                return Err(refuse(format!(
                    "the schema refers to more than {MAX_DOCUMENTS} documents"
                )));
            }
            _ if url.starts_with("urn:") && reach.helm.accepts_urn_references() => b"true".to_vec(),
            Some(load) => load(url).map_err(|cause| {
                let message = format!("cannot load the schema {url:.200}: {cause}");
                let error = Error::new(ErrorKind::Caller, message).with_source(cause.into());
                error.at(self.locate(wanted_at))
            })?,
            None => {
                return Err(refuse(format!("the schema refers to {url:.200}, which is outside it")).with_help(
                    "fetch it with --allow-remote-schemas (`ReleaseBuilder::schema_loader`), or pass --skip-schema-validation",
                ));
            }
        };
        self.add_document(url, Source::new(SourceKind::Chart, url.into(), text.into()), reach)
    }
}

/// Some keywords count only beside another.
fn applies(schema: &Tree, keyword: &str, draft: Draft) -> bool {
    let may_be =
        |truth| schema.get("if").is_some_and(|it| it.as_bool().is_none_or(|it| it == truth));
    match keyword {
        _ if draft.is_only_reference(schema) => keyword == "$ref",
        "additionalItems" => schema.get("items").is_some_and(|items| items.as_list().is_some()),
        "then" => may_be(true),
        "else" => may_be(false),
        _ => keyword != "contentSchema",
    }
}
