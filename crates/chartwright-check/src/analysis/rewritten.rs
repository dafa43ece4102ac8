//! Objects that kustomize has written anew, and the way from their text back to their authors.

use std::ops::Range;
use std::sync::Arc;

use chartwright::internal::TreeInternals;
use chartwright_kube::{Field, Text};
use chartwright_project::gitops::{File, Files, PostRendering};
use chartwright_yaml::{Dialect, Origin, Tree};

use crate::finding::Span;

const QUOTES: [char; 2] = ['"', '\''];

/// The text of objects whose every node knows its origin.
pub(crate) struct Rewritten {
    pub text: Text,
    objects: Vec<Tree>,
    files: Files,
    /// What a template wrote, and what changed it, if these objects are post-rendered.
    pub rendered: Option<(Text, Arc<PostRendering>)>,
}

/// Bytes of a manifest or a patch.
#[derive(Clone)]
pub(crate) struct InFile {
    pub file: Arc<File>,
    pub bytes: Range<usize>,
    /// Whether they are the text that was asked for, and not only its line.
    pub is_exact: bool,
}

impl Rewritten {
    pub fn new(number: usize, name: &str, objects: Vec<Tree>, files: &Files) -> Self {
        Self::of_text(Text::parse(number, name, Self::yaml_of(&objects)), objects, files)
    }

    pub fn yaml_of(objects: &[Tree]) -> String {
        Vec::from_iter(objects.iter().map(|it| it.to_yaml(Dialect::V2))).join("---\n")
    }

    /// `text` is the [`yaml_of`](Self::yaml_of) the objects.
    pub fn of_text(text: Text, objects: Vec<Tree>, files: &Files) -> Self {
        Self { text, objects, files: files.clone(), rendered: None }
    }

    /// The files in which the objects start.
    pub fn sources(&self) -> impl Iterator<Item = Arc<File>> {
        self.objects.iter().filter_map(|it| self.files.of(it.origin))
    }

    /// Where a span stood in the template's output, unless a patch wrote it.
    pub fn as_rendered(&self, span: Span) -> Option<Span> {
        let (field, tree) = self.way_to(span).pop()?;
        let (objects, origin) = (self.rendered.as_ref()?.0.objects(), tree.origin);
        if origin.source < PostRendering::FIRST_DOCUMENT {
            return None;
        }
        // An item and its first key start at one offset.
        let is_same = |other: &Field<'_>| {
            let starts_there = other.key_span().start == origin.offset as usize;
            starts_there
                && other.is_item() == field.is_item()
                && other.parent().is_some() == field.parent().is_some()
        };
        let same = objects.iter().flat_map(|it| it.root.descendants()).find(is_same);
        let same = same.or_else(|| Some(objects.first()?.root))?;
        let (key, value) = (field.key_span(), field.span());
        Some(match span {
            _ if span == value => same.span(),
            _ if span.end <= key.end && !field.is_item() => same.key_span(),
            _ if span.start < value.start => Span { end: same.span().end, ..same.key_span() },
            _ if same.source() == field.source() => {
                same.part(span.start - value.start..span.end - value.start)
            }
            _ => {
                let part = self.text.as_str().get(span.start..span.end)?;
                same.source().find(part).map_or(same.span(), |at| same.part(at..at + part.len()))
            }
        })
    }

    /// Where a span is written in a manifest or a patch, unless a template wrote it.
    pub fn as_written(&self, span: Span) -> Option<InFile> {
        let (field, tree) = self.way_to(span).pop()?;
        let (emitted, value) = (self.text.as_str(), field.span());
        let mut origin = tree.origin;
        let is_in_block = field.source().starts_with('|') && span.start > value.start;
        if is_in_block {
            let lines_before = emitted.get(value.start..span.start)?.matches('\n').count();
            // The first of them has the `|`.
            let above = field.text().split_inclusive('\n').take(lines_before.saturating_sub(1));
            origin = self.files.locator(origin, field.text().as_bytes())(above.map(str::len).sum());
        }
        let file = self.files.of(origin)?;
        let line = rest_of_line(&file.text, origin.offset as usize);
        let written = str::from_utf8(&file.text[line.clone()]).unwrap_or_default();
        // The origin of a map's entry is that of its key.
        let is_value = span.start >= value.start && !field.is_item() && !is_in_block;
        let has_key = is_value && written.trim_start_matches(QUOTES).starts_with(field.key());
        let from = written.find(": ").filter(|_| has_key).map_or(0, |at| at + 2);
        let printed = emitted.get(span.start..span.end)?.lines().next().unwrap_or_default();
        let found = find_word(&written[from..], printed);
        let (word, start) = (found.clone().unwrap_or(0..written.len() - from), line.start + from);
        Some(InFile {
            file,
            bytes: start + word.start..start + word.end,
            is_exact: found.is_some(),
        })
    }

    /// Where a post-renderer removes the field at this path, or one above it.
    pub fn removal_of(&self, path: &str) -> Option<InFile> {
        let (_, post_rendering) = self.rendered.as_ref()?;
        self.line_at(path.rsplit('.').find_map(|key| post_rendering.removal_of(key))?)
    }

    /// What a patch wrote closest to a span: in it, or else in the smallest part around it.
    pub fn nearest_patch(&self, span: Span) -> Option<InFile> {
        self.line_at(self.way_to(span).iter().rev().find_map(|(_, tree)| first_patched(tree))?)
    }

    fn line_at(&self, origin: Origin) -> Option<InFile> {
        let file = self.files.of(origin)?;
        Some(InFile {
            bytes: rest_of_line(&file.text, origin.offset as usize),
            file,
            is_exact: false,
        })
    }

    /// The object, and each smaller part of it that holds the span.
    fn way_to(&self, span: Span) -> Vec<(Field<'_>, &Tree)> {
        let holds = |(field, _): &(Field<'_>, &Tree)| {
            let (key, value) = (field.key_span(), field.span());
            key.start.min(value.start) <= span.start && span.end <= key.end.max(value.end)
        };
        let mut objects = self.text.objects().into_iter().map(|it| it.root).zip(&self.objects);
        let way = std::iter::successors(objects.find(holds), |&(field, tree)| {
            if span == field.span() || field.is_item() && span == field.key_span() {
                return None;
            }
            let entries = field.entries().filter_map(|(key, it)| Some((it, tree.get(key)?)));
            entries.chain(field.items().zip(tree.as_list().unwrap_or_default())).find(holds)
        });
        way.collect()
    }
}

/// Where `line` has a word that kustomize may have printed with other quotes, with its own.
fn find_word(line: &str, printed: &str) -> Option<Range<usize>> {
    let bare = Some(printed.trim_matches(QUOTES)).filter(|it| !it.is_empty())?;
    let (start, end) = line.find(bare).map(|start| (start, start + bare.len()))?;
    let is_quoted =
        QUOTES.iter().any(|&it| line[..start].ends_with(it) && line[end..].starts_with(it));
    Some(if is_quoted { start - 1..end + 1 } else { start..end })
}

fn first_patched(tree: &Tree) -> Option<Origin> {
    let mut pending = vec![tree];
    while let Some(node) = pending.pop() {
        if node.origin.source < PostRendering::FIRST_DOCUMENT {
            return Some(node.origin);
        }
        pending.extend(node.entries().map(|it| it.1).chain(node.as_list().unwrap_or_default()));
    }
    None
}

/// Without its comment.
fn rest_of_line(text: &[u8], offset: usize) -> Range<usize> {
    let start = offset.min(text.len());
    let line = text[start..].split(|&byte| byte == b'\n').next().unwrap_or_default();
    let code = &line[..memchr::memmem::find(line, b" # ").unwrap_or(line.len())];
    start..start + code.trim_ascii_end().len()
}
