//! Reads structs and resources out of `k8s-openapi`'s generated source, which is very regular.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::{Api, Minors, Resource, Scalar, Shape};

/// Adds the module in `folder`, and those below it, to `api`.
pub fn read(folder: &Path, module: &str, minor: Minors, api: &mut Api) -> Result<()> {
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            let inner = format!("{module}::{}", entry.file_name().to_string_lossy());
            read(&entry.path(), &inner, minor, api)?;
        } else {
            read_struct(&fs::read_to_string(entry.path())?, module, minor, api);
        }
    }
    Ok(())
}

fn read_struct(source: &str, module: &str, minor: Minors, api: &mut Api) {
    let mut lines = source.lines();
    let Some(declaration) = lines.find_map(|line| line.strip_prefix("pub struct ")) else {
        return;
    };
    let Some(name) = declaration.strip_suffix(" {") else {
        if let Some(name) = declaration.strip_suffix("(pub crate::serde_json::Value);") {
            api.free_form.insert(format!("{module}::{name}"));
        }
        return;
    };
    let keys = json_keys(source);
    let mut members = Vec::new();
    for line in lines.take_while(|line| *line != "}") {
        if let Some((field, rust_type)) =
            between(line, "pub ", ",").and_then(|f| f.split_once(": "))
            && let Some(key) = keys.get(field)
        {
            members.push((*key, shape(rust_type)));
        }
    }
    // These two are constants of a resource in the bindings, and not fields.
    if source.contains("impl crate::Resource for") {
        members.extend(["apiVersion", "kind"].map(|key| (key, Shape::Scalar(Scalar::String))));
    }

    let path = format!("{module}::{name}");
    let known = api.structs.entry(path.clone()).or_default();
    for (key, shape) in members {
        *known.entry((key.to_owned(), shape)).or_default() |= minor;
    }
    if let Some(resource) = resource(source, path) {
        *api.resources.entry(resource).or_default() |= minor;
    }
}

/// Each Rust field's key in JSON, from lines such as `"mountPath" => Field::Key_mount_path,`.
fn json_keys(source: &str) -> BTreeMap<&str, &str> {
    let arms = source.lines().filter_map(|line| between(line, "\"", ","));
    let pairs = arms.filter_map(|arm| arm.split_once("\" => Field::Key_"));
    pairs.map(|(key, field)| (field, key)).collect()
}

fn resource(source: &str, path: String) -> Option<Resource> {
    let find =
        |prefix: &str, suffix: &str| source.lines().find_map(|line| between(line, prefix, suffix));
    let namespaced = match find("type Scope = crate::", "Scope;")? {
        "NamespaceResource" => true,
        "ClusterResource" => false,
        _ => return None,
    };
    // The rest are the answers of discovery, and errors.
    find("pub metadata: ", "ObjectMeta,")?;
    Some(Resource {
        kind: find("const KIND: &'static str = \"", "\";")?.to_owned(),
        api_version: find("const API_VERSION: &'static str = \"", "\";")?.to_owned(),
        path,
        namespaced,
    })
}

fn shape(rust_type: &str) -> Shape {
    if let Some((wrapper, inner)) = rust_type.strip_suffix('>').and_then(|t| t.split_once('<')) {
        return match (last_segment(wrapper), inner.split_once(", ")) {
            ("Vec", _) => Shape::List(Box::new(shape(inner))),
            ("BTreeMap", Some((_, value))) => Shape::Map(Box::new(shape(value))),
            _ => shape(inner),
        };
    }
    Shape::Scalar(match last_segment(rust_type) {
        "bool" => Scalar::Bool,
        "i32" => Scalar::Int32,
        "i64" => Scalar::Int64,
        "f64" => Scalar::Number,
        "String" => Scalar::String,
        "ByteString" => Scalar::Base64,
        "Time" | "MicroTime" => Scalar::Time,
        "Quantity" => Scalar::Quantity,
        "IntOrString" => Scalar::IntOrString,
        name => match name.strip_prefix("JSONSchemaProps").filter(|or| !or.is_empty()) {
            Some(or) => return Shape::Lenient(Box::new(shape(rust_type.trim_end_matches(or)))),
            None => return Shape::Struct(rust_type.to_owned()),
        },
    })
}

pub fn last_segment(path: &str) -> &str {
    path.rsplit("::").next().unwrap_or(path)
}

fn between<'a>(line: &'a str, prefix: &str, suffix: &str) -> Option<&'a str> {
    line.trim_start().strip_prefix(prefix)?.strip_suffix(suffix)
}
