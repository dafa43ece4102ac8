//! YAML as helm-unittest reads and writes it: go-yaml 3.

use std::borrow::Cow;
use std::path::Path;

use chartwright::internal::TreeInternals;
use chartwright_yaml::{
    Dialect, Document, Emitter, Kind, Node, ReadOptions, Scalar, Tree, TreeData, TreeOptions,
};

use crate::error::{Error, Result};
use crate::path::sorted_entries;

/// Far more than any object needs, and little enough to recurse over.
const MAX_DEPTH: usize = 200;
/// The file is parsed again for each.
const MAX_STRAY_BACKSLASHES: usize = 200;
const OPTIONS: ReadOptions = ReadOptions::new().dialect(Dialect::V3).max_depth(MAX_DEPTH);

/// The documents of `text` that are not empty.
pub(crate) fn documents(text: &[u8]) -> Result<Vec<Document<'_>>, chartwright_yaml::Error> {
    let mut documents = Document::parse_all(text, OPTIONS)?;
    documents.retain(|document| {
        let root = document.root();
        !(root.is_null() || root.kind() == Kind::Map && root.is_empty())
    });
    Ok(documents)
}

/// Like [`documents`], for a file that the user wrote.
pub(crate) fn documents_of_file<'t>(file: &Path, text: &'t [u8]) -> Result<Vec<Document<'t>>> {
    documents(text).map_err(|error| {
        let help = error.help().map_or_else(String::new, |help| format!("; {help}"));
        Error::at_line(file, error.line(), format_args!("{}{help}", error.message()))
    })
}

/// A suite's text, in which a backslash that starts no escape, as in `"a\.b"`, stands for itself.
pub(crate) fn keep_stray_backslashes(text: &[u8]) -> Cow<'_, [u8]> {
    let stray_in = |text: &[u8]| {
        let error = text.contains(&b'\\').then(|| documents(text).err())??;
        Some(error.offset()).filter(|&at| error.is_unknown_escape() && text.get(at) == Some(&b'\\'))
    };
    let mut text = Cow::Borrowed(text);
    for _ in 0..MAX_STRAY_BACKSLASHES {
        let Some(at) = stray_in(&text) else { break };
        text.to_mut().insert(at, b'\\');
    }
    text
}

/// The value of `text`, if it is YAML.
pub(crate) fn parse_value(text: &str) -> Option<Tree> {
    Some(typed(Document::parse_with(text, OPTIONS).ok()?.root()))
}

/// The node's data as assertions compare it: `1`, `1.0` and `"1"` all differ.
pub(crate) fn typed(node: Node<'_>) -> Tree {
    tree(node, TreeOptions::new().keep_integers())
}

/// The value after helm-unittest has written it as YAML and read it again, where `1.0` becomes `1`.
pub(crate) fn with_whole_floats_as_integers(mut value: Tree) -> Tree {
    /// From here on a float is written with an exponent, and stays a float.
    const FIRST_WITH_EXPONENT: f64 = 1e6;
    let mut pending = vec![&mut value.data];
    while let Some(data) = pending.pop() {
        match data {
            &mut TreeData::Float(it) if it.fract() == 0.0 && it.abs() < FIRST_WITH_EXPONENT => {
                *data = TreeData::Int(it as i64);
            }
            TreeData::List(items) => pending.extend(items.iter_mut().map(|it| &mut it.data)),
            TreeData::Map(entries) => pending.extend(entries.values_mut().map(|it| &mut it.data)),
            _ => {}
        }
    }
    value
}

pub(crate) fn tree(node: Node<'_>, options: TreeOptions) -> Tree {
    // Only the other dialect refuses anything here.
    node.to_tree(options).unwrap_or(TreeData::Null.into())
}

pub(crate) fn string(text: impl Into<Vec<u8>>) -> Tree {
    TreeData::String(text.into()).into()
}

/// A value as a message shows it. Text of several lines is not quoted, so that it diffs well.
pub(crate) fn show(value: &Tree) -> String {
    match &value.data {
        TreeData::String(text) if text.contains(&b'\n') => String::from_utf8_lossy(text).into(),
        // Written as YAML, 1.0 would look like the integer that it does not equal.
        TreeData::Float(number) => format!("{number:?}\n"),
        _ => value.to_yaml(Dialect::V3),
    }
}

/// A node in the form that snapshots hold.
pub(crate) fn snapshot_of(node: Node<'_>) -> String {
    let mut emitter = Emitter::new(Dialect::V3);
    emit(&mut emitter, node);
    emitter.finish()
}

fn emit(emitter: &mut Emitter, node: Node<'_>) {
    if let Some(time) = node.timestamp() {
        return emitter.verbatim(time);
    }
    match node.scalar() {
        Some(Scalar::Null) => emitter.null(),
        Some(Scalar::Bool(value)) => emitter.bool(value),
        Some(Scalar::Int(value)) => emitter.int(value),
        Some(Scalar::Uint(value)) => emitter.int(value),
        Some(Scalar::Float(value)) => emitter.float(value),
        Some(Scalar::String(text)) => emitter.string(text.trim_start_matches('\n').as_bytes()),
        None if node.kind() == Kind::List => {
            emitter.begin_list();
            node.items().for_each(|item| emit(emitter, item));
            emitter.end();
        }
        None => emit_map(emitter, node),
    }
}

fn emit_map(emitter: &mut Emitter, map: Node<'_>) {
    emitter.begin_map();
    for entry in sorted_entries(map) {
        match entry.key.as_str() {
            Some(name) => emitter.key(name.as_bytes()),
            None => emitter.verbatim_key(snapshot_of(entry.key).trim_end()),
        }
        emit(emitter, entry.value);
    }
    emitter.end();
}
