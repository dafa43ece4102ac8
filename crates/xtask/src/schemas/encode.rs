//! Writes the table in the layout that `chartwright-kube`'s `schema/table.rs` describes.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::bindings::last_segment;
use super::{Api, Scalar, Shape};

const LIST: u32 = 10;
const MAP: u32 = 11;
const LENIENT: u32 = 12;
const STRUCT: u32 = 13;

struct Encoder<'a> {
    api: &'a Api,
    numbers: BTreeMap<Shape, u32>,
    shapes: Vec<[u32; 4]>,
    members: Vec<[u32; 3]>,
    names: String,
}

pub fn table(api: &Api) -> Result<Vec<u8>> {
    let mut encoder = Encoder {
        api,
        numbers: BTreeMap::new(),
        shapes: Vec::new(),
        members: Vec::new(),
        names: String::new(),
    };
    let mut resources = Vec::new();
    for (resource, &known) in &api.resources {
        resources.push([
            encoder.name(&resource.kind),
            encoder.name(&resource.api_version),
            encoder.shape(&Shape::Struct(resource.path.clone()))?,
            u32::from(resource.namespaced),
            known,
            resource.served(known),
        ]);
    }
    let sections =
        [resources.as_flattened(), encoder.shapes.as_flattened(), encoder.members.as_flattened()];
    let sizes = sections.map(|words| size_of_val(words) as u32);
    let words = sizes.into_iter().chain(sections.concat());
    Ok(words.flat_map(u32::to_le_bytes).chain(encoder.names.bytes()).collect())
}

impl Encoder<'_> {
    fn name(&mut self, name: &str) -> u32 {
        let offset = self.names.find(name).unwrap_or_else(|| {
            self.names.push_str(name);
            self.names.len() - name.len()
        });
        (offset << 8 | name.len()) as u32
    }

    fn shape(&mut self, shape: &Shape) -> Result<u32> {
        if let Some(&number) = self.numbers.get(shape) {
            return Ok(number);
        }
        // Numbered before its parts, because a schema of a CRD holds schemas.
        let number = self.shapes.len();
        self.numbers.insert(shape.clone(), number as u32);
        self.shapes.push([0; 4]);
        self.shapes[number] = match shape {
            Shape::Scalar(scalar) => [*scalar as u32, 0, 0, 0],
            Shape::List(item) => [LIST, self.shape(item)?, 0, 0],
            Shape::Map(value) => [MAP, self.shape(value)?, 0, 0],
            Shape::Lenient(inner) => [LENIENT, self.shape(inner)?, 0, 0],
            Shape::Struct(path) if self.api.free_form.contains(path) => {
                [Scalar::Any as u32, 0, 0, 0]
            }
            Shape::Struct(path) => self.structure(path)?,
        };
        Ok(number as u32)
    }

    fn structure(&mut self, path: &str) -> Result<[u32; 4]> {
        let api = self.api;
        let mut members = Vec::new();
        for ((key, shape), &minors) in
            api.structs.get(path).with_context(|| format!("no {path}"))?
        {
            members.push([self.name(key), self.shape(shape)?, minors]);
        }
        let first = self.members.len() as u32;
        self.members.extend(members);
        Ok([STRUCT, first, self.members.len() as u32, self.name(last_segment(path))])
    }
}
