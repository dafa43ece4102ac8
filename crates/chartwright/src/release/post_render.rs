//! What a post-renderer reads under Helm 4, and what is made of its answer.
//!
//! Every object is written anew with an annotation that names its template. The answer is sorted
//! back into files by that annotation, and then read like the output of templates.

use std::collections::BTreeMap;
use std::ops::Range;

use bstr::ByteSlice;
use chartwright_yaml::{Document, ReadOptions, StyledDocument, StyledNode};

use super::{read_manifests, split};
use crate::yaml_fault::Fault;
use crate::{Error, ErrorKind, Limits, Manifest, Release, RenderedFile, Result};

const FILE_ANNOTATION: &str = "postrenderer.helm.sh/postrender-filename";
/// Kustomize's library uses these for itself, and removes them from every object.
const LIBRARY_ANNOTATIONS: [&str; 3] = [
    "config.kubernetes.io/index",
    "internal.config.kubernetes.io/index",
    "internal.config.kubernetes.io/seqindent",
];
/// How the name of a file starts that holds an object of the post-renderer's own.
pub(crate) const GENERATED_PREFIX: &str = "generated-by-postrender";

/// Every object of every template, hooks included, in the order of the files.
pub(super) fn input(release: &Release) -> Result<Vec<u8>> {
    let mut all = Vec::new();
    for file in release.files().iter().filter(|file| !file.is_notes()) {
        let name = format!("output of {}", file.name());
        for range in split::documents(file.bytes(), release.helm) {
            for mut object in objects(&name, &file.bytes()[range], &release.limits)? {
                annotate(&mut object.root, file.name());
                all.push(object);
            }
        }
    }
    to_yaml(&all, release.limits.output)
}

/// The manifests that take the place of those of `release`.
pub(super) fn manifests(release: &Release, answer: &[u8]) -> Result<Vec<Manifest>> {
    let files = files_of(answer, &release.limits)?;
    Ok(read_manifests(&files, release.helm, &release.limits)?.0)
}

/// The files that the post-renderer's objects belong to, in the order of their names.
fn files_of(answer: &[u8], limits: &Limits) -> Result<Vec<RenderedFile>> {
    let mut files = BTreeMap::<_, Vec<_>>::new();
    let objects = objects("output of the post-renderer", answer, limits)?;
    for (number, mut object) in objects.into_iter().enumerate() {
        let name = take_annotation(&mut object.root, FILE_ANNOTATION);
        let name = name.as_ref().and_then(StyledNode::text).filter(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("{GENERATED_PREFIX}-{number}.yaml"), Into::into);
        files.entry(name).or_default().push(object);
    }
    let is_partial = |name: &str| name.rsplit('/').next().is_some_and(|it| it.starts_with('_'));
    files.retain(|name, _| !is_partial(name));
    let mut bytes_left = limits.output;
    let write = |(name, objects): (String, Vec<_>)| {
        let text = to_yaml(&objects, bytes_left)?;
        bytes_left -= text.len();
        Ok(RenderedFile::new(&name, 0, text.into()))
    };
    files.into_iter().map(write).collect()
}

fn to_yaml(objects: &[StyledDocument], max_bytes: usize) -> Result<Vec<u8>> {
    StyledDocument::all_to_yaml(objects, max_bytes).map(String::into_bytes).ok_or_else(|| {
        Error::new(ErrorKind::Limit, "the objects of the post-renderer are too large")
            .with_help("raise the limit with --max-output or `Limits::output`")
    })
}

/// The objects in `text`. If it is one `List`, they are its items.
fn objects(name: &str, text: &[u8], limits: &Limits) -> Result<Vec<StyledDocument>> {
    let text = text.replace("\r\n", "\n").replace("\r", "\n");
    let refuse = |fault: Fault, start| fault.into_error(ErrorKind::Manifest, name, &text, start);
    let ranges = documents(&text).map_err(|fault| refuse(fault, 0))?;
    let mut objects = Vec::new();
    for range in &ranges {
        let read = read(&text[range.clone()], ranges.len() == 1, limits);
        objects.extend(read.map_err(|fault| refuse(fault, range.start))?);
    }
    Ok(objects)
}

fn read(text: &[u8], opens_list: bool, limits: &Limits) -> Result<Vec<StyledDocument>, Fault> {
    let document = Document::parse_with(text, ReadOptions::new().max_depth(limits.data_depth))?;
    let root = document.root();
    if root.is_null() {
        return Ok(Vec::new());
    }
    let mut styled = StyledDocument::new(&document);
    let kind = styled.root.get("kind").and_then(StyledNode::text);
    let is_list = opens_list && matches!(kind, Some("List" | "ResourceList"));
    let mut objects = match is_list.then(|| styled.root.remove("items")).flatten() {
        Some(items) => items.into_items().into_iter().map(Into::into).collect(),
        None => vec![styled],
    };
    for StyledDocument { root: object, .. } in &mut objects {
        let is_map_or_null = |node: &StyledNode| node.is_map() || node.text().is_some();
        if !object.is_map() || !object.get("metadata").is_none_or(is_map_or_null) {
            let message =
                "an object and its `metadata` must be written as maps, to be post-rendered";
            return Err(Fault::new(root, message));
        }
        for annotation in LIBRARY_ANNOTATIONS {
            take_annotation(object, annotation);
        }
    }
    Ok(objects)
}

/// Cuts at each line that starts with `---`, unless it is the first of a document.
fn documents(text: &[u8]) -> Result<Vec<Range<usize>>, Fault> {
    let (mut ranges, mut start) = (Vec::new(), 0);
    while let Some(found) = text[start..].find("\n---") {
        let marker = start + found + 1;
        let Some(length) = text[marker..].find_byte(b'\n') else {
            break;
        };
        let rest = text[marker + 3..marker + length].trim_ascii();
        if !rest.is_empty() && !rest.starts_with(b"#") {
            return Err(Fault::at(marker, "only a comment may follow `---` on its line"));
        }
        ranges.push(start..marker);
        start = marker + length + 1;
    }
    ranges.push(start..text.len());
    Ok(ranges)
}

fn annotate(object: &mut StyledNode, file: &str) {
    let metadata = object.get_or_insert("metadata", StyledNode::empty_map());
    let annotations = metadata.get_or_insert("annotations", StyledNode::empty_map());
    // Helm drops annotations that are written as an alias.
    if annotations.is_alias() {
        annotations.alias_into_merge();
    }
    if annotations.is_map() {
        annotations.remove(FILE_ANNOTATION);
        annotations.get_or_insert(FILE_ANNOTATION, StyledNode::quoted(file));
    }
}

/// Also removes `annotations`, and then `metadata`, if nothing is left in them.
fn take_annotation(object: &mut StyledNode, name: &str) -> Option<StyledNode> {
    let remove_if_empty = |map: &mut StyledNode, key| {
        if map.get(key).is_some_and(|value| value.is_empty() && !value.is_alias()) {
            map.remove(key);
        }
    };
    let metadata = object.get_mut("metadata")?;
    let value = metadata.get_mut("annotations").and_then(|annotations| annotations.remove(name));
    remove_if_empty(metadata, "annotations");
    remove_if_empty(object, "metadata");
    value
}
