//! The texts of one check, and the way from a span in them to a line and a column.
//!
//! Manifests are numbered from 0. CRDs are parsed before those are known, so they start further up.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use chartwright::{ReleaseBuilder, internal};
use chartwright_kube::Text;
use chartwright_project::gitops::Object;
use chartwright_yaml::secrets::SecretRanges;

use super::Memo;
use super::rewritten::{InFile, Rewritten};
use crate::diagnostic::{BYTE_ORDER_MARK, Excerpt, Location};
use crate::finding::Span;
use crate::surroundings::PlainObjects;

/// A post-rendered manifest has this number plus its own.
pub(super) const FIRST_POST_RENDERED: usize = 1 << 28;
const FIRST_CHART_CRDS: usize = 1 << 29;
pub(super) const FIRST_INSTALLED_CRDS: usize = 1 << 30;

/// A longer line is generated or minified, and is not quoted.
const LONGEST_EXCERPT: usize = 240;

#[derive(Clone)]
pub(crate) struct Texts {
    all: Rc<HashMap<usize, (Text, OnceCell<Positions>)>>,
    /// Those of them that kustomize has written.
    rewritten: Rc<HashMap<usize, Rewritten>>,
    /// The same for those that others install.
    borrowed: Rc<HashMap<usize, Rewritten>>,
    /// The manifests and patches that those were made from.
    sources: Rc<RefCell<HashMap<PathBuf, (String, Positions)>>>,
}

/// Sorted offsets, so that a file of one long line is not scanned again for each finding.
struct Positions {
    line_ends: Vec<usize>,
    lone_carriage_returns: Vec<usize>,
    /// The bytes that continue a character, and so take no column.
    continuations: Vec<usize>,
    secrets: SecretRanges,
}

impl Texts {
    pub(super) fn new(texts: Vec<Text>, plain: &PlainObjects) -> Texts {
        let borrowed = texts.iter().filter_map(|text| {
            let Object { tree, files } = plain.written_as(text)?;
            Some((text.number(), Rewritten::of_text(text.clone(), vec![tree.clone()], files)))
        });
        let borrowed = Rc::new(borrowed.collect());
        let all =
            Rc::new(texts.into_iter().map(|it| (it.number(), (it, OnceCell::new()))).collect());
        Texts { all, rewritten: Rc::default(), borrowed, sources: Rc::default() }
    }

    pub(super) fn set_rewritten(&mut self, texts: Vec<Rewritten>) {
        self.rewritten = Rc::new(texts.into_iter().map(|it| (it.text.number(), it)).collect());
    }

    pub fn get(&self, input: usize) -> Option<&Text> {
        self.all.get(&input).map(|(text, _)| text)
    }

    /// The text that holds a span, if kustomize has written it.
    pub fn rewritten(&self, span: Span) -> Option<&Rewritten> {
        self.rewritten.get(&span.input)
    }

    /// The same span, or where it stood before it was post-rendered. There is none for what a
    /// patch wrote.
    pub fn as_rendered(&self, span: Span) -> Option<Span> {
        self.rewritten(span).map_or(Some(span), |it| it.as_rendered(span))
    }

    /// The place of a span in its text itself or, if kustomize wrote that, in the user's file.
    pub fn locate(&self, span: Span) -> Option<Location> {
        if let Some(rewritten) = self.rewritten(span).or(self.borrowed.get(&span.input)) {
            return Some(self.locate_in_file(&rewritten.as_written(span)?));
        }
        let (file, positions) = self.all.get(&span.input)?;
        let positions = positions.get_or_init(|| Positions::of(file.as_str().as_bytes()));
        Some(positions.locate(file.name(), file.as_str(), span.start..span.end))
    }

    pub fn locate_in_file(&self, InFile { file, bytes, .. }: &InFile) -> Location {
        let content = file.text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&file.text);
        let mut sources = self.sources.borrow_mut();
        let (text, positions) = sources.entry(file.path.clone()).or_insert_with(|| {
            let text = String::from_utf8_lossy(content).into_owned();
            let positions = Positions::of(text.as_bytes());
            (text, positions)
        });
        let offset = |at: usize| at.saturating_sub(file.text.len() - content.len());
        positions.locate(&file.path.to_string_lossy(), text, offset(bytes.start)..offset(bytes.end))
    }
}

impl Positions {
    fn locate(&self, name: &str, text: &str, span: Range<usize>) -> Location {
        let start = text.floor_char_boundary(span.start);
        let line = self.line_ends.partition_point(|&end| end < start);
        let line_start = line.checked_sub(1).map_or(0, |above| self.line_ends[above] + 1);
        let line_text = &text[line_start..*self.line_ends.get(line).unwrap_or(&text.len())];
        let line_text = line_text.strip_suffix('\r').unwrap_or(line_text);

        let count = |offsets: &[usize], length: usize| {
            offsets.partition_point(|&at| at < line_start + length)
                - offsets.partition_point(|&at| at < line_start)
        };
        let in_line = |offset: usize| line_text.floor_char_boundary(offset - line_start);
        let column = |offset: usize| offset - count(&self.continuations, offset) + 1;
        let underline = in_line(start)..in_line(span.end.max(start));
        let is_miscounted = count(&self.lone_carriage_returns, line_text.len()) > 0;
        let excerpt = || {
            let line = line_start..line_start + line_text.len();
            let marked = line_start + underline.start..line_start + underline.end;
            let (text, underline) = self.secrets.excerpt(text.as_bytes(), line, marked);
            Excerpt { text, underline }
        };
        Location {
            file: name.to_owned(),
            line: line + 1,
            column: column(underline.start),
            end_column: column(underline.end),
            is_flag: false,
            is_miscounted,
            excerpt: (line_text.len() <= LONGEST_EXCERPT && !is_miscounted).then(excerpt),
        }
    }

    fn of(text: &[u8]) -> Positions {
        let offsets = |is_wanted: &dyn Fn(usize) -> bool| {
            (0..text.len()).filter(|&at| is_wanted(at)).collect()
        };
        Positions {
            secrets: SecretRanges::in_yaml(text),
            line_ends: offsets(&|at| text[at] == b'\n'),
            lone_carriage_returns: offsets(&|at| {
                text[at] == b'\r' && text.get(at + 1) != Some(&b'\n')
            }),
            continuations: offsets(&|at| text[at] & 0xC0 == 0x80),
        }
    }
}

/// Whether the text of this number is one of [`chart_crds`].
pub(crate) fn is_chart_crd(number: usize) -> bool {
    (FIRST_CHART_CRDS..FIRST_INSTALLED_CRDS).contains(&number)
}

/// Whether the chart or a subchart may have such files. Asking which merges the values.
pub(super) fn has_crds_folder(settings: &ReleaseBuilder) -> bool {
    let sources = settings.sources();
    (0..).map_while(|number| sources.get(number)).any(|source| source.path().contains("crds/"))
}

/// The files of `crds/`, parsed. If the values cannot be merged there are none, and the render says why.
pub(crate) fn chart_crds(settings: &ReleaseBuilder) -> Vec<Text> {
    shared_chart_crds(settings, None)
}

pub(super) fn shared_chart_crds(settings: &ReleaseBuilder, memo: Option<&Memo>) -> Vec<Text> {
    if !has_crds_folder(settings) {
        return Vec::new();
    }
    let sources = settings.sources();
    let files = internal::crd_files(settings).unwrap_or_default();
    let files = Vec::from_iter(files.iter().map(|file| {
        let path = sources.get(file.source_number()).map_or(file.name(), |source| source.path());
        (path, file.bytes())
    }));
    let parse = || Text::decode_all(FIRST_CHART_CRDS, &files);
    let paths = || Vec::from_iter(files.iter().map(|(path, _)| path));
    memo.map_or_else(parse, |memo| memo.get(paths(), parse).to_vec())
}
