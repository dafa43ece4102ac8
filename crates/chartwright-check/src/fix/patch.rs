//! A file's edits as a unified diff.

use std::env;
use std::fmt::Write;
use std::ops::Range;
use std::path::{Component, Path};

use chartwright_yaml::secrets::SecretRanges;
use chartwright_yaml::terminal::escape_line;
use chartwright_yaml::utf8_form;
use similar::{Algorithm, DiffOp, DiffTag, capture_diff_slices, group_diff_ops};

use super::FixedFile;

const MOST_CONTEXT: usize = 3;

/// One side of the diff.
struct Side<'t> {
    lines: Vec<&'t [u8]>,
    /// The same, with each secret masked.
    shown: Vec<String>,
}

impl<'t> Side<'t> {
    fn new(text: &'t [u8], path: &Path) -> Side<'t> {
        let secrets = match path.components().any(|it| it.as_os_str() == "templates") {
            true => SecretRanges::in_template(text),
            false => SecretRanges::in_yaml(text),
        };
        let lines = Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n'));
        let shown = lines.iter().scan(0, |end, line| {
            *end += line.len();
            Some(secrets.mask(text, *end - line.len()..*end))
        });
        Side { shown: shown.collect(), lines }
    }

    fn is_masked(&self, line: usize) -> bool {
        self.shown[line].as_bytes() != self.lines[line]
    }

    fn write(&self, sign: char, lines: Range<usize>, diff: &mut String) {
        for line in &self.shown[lines] {
            let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(diff, "{sign}{line}{end}");
        }
    }
}

pub(super) fn of(file: &FixedFile) -> String {
    let (old, new) = (utf8_form(&file.old), utf8_form(&file.new));
    let (old, new) = (Side::new(&old, &file.path), Side::new(&new, &file.path));
    let changes = capture_diff_slices(Algorithm::Myers, &old.lines, &new.lines);
    // A masked line would keep the diff from applying, so the context stops short of one.
    let hunks = |context| group_diff_ops(changes.clone(), context);
    let is_clear = |hunks: &Vec<Vec<DiffOp>>| {
        let context = hunks.iter().flatten().filter(|it| it.tag() == DiffTag::Equal);
        !context.flat_map(DiffOp::old_range).any(|line| old.is_masked(line))
    };
    let hunks = (1..=MOST_CONTEXT).rev().map(hunks).find(is_clear).unwrap_or_else(|| hunks(0));

    let name = name(file);
    let mut diff = format!("--- a/{name}\n+++ b/{name}\n");
    for hunk in hunks {
        let Some((first, last)) = hunk.first().zip(hunk.last()) else { continue };
        let removed = header(first.old_range().start..last.old_range().end);
        let added = header(first.new_range().start..last.new_range().end);
        let _ = writeln!(diff, "@@ -{removed} +{added} @@");
        for change in hunk {
            if change.tag() == DiffTag::Equal {
                old.write(' ', change.old_range(), &mut diff);
            } else {
                old.write('-', change.old_range(), &mut diff);
                new.write('+', change.new_range(), &mut diff);
            }
        }
    }
    diff
}

fn header(lines: Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

/// From the working folder, and past any link: `git apply` follows none.
fn name(file: &FixedFile) -> String {
    let here = env::current_dir().and_then(|it| it.canonicalize()).unwrap_or_default();
    let path = file.real_path.strip_prefix(here).unwrap_or(&file.path);
    let steps =
        path.components().filter(|it| !matches!(it, Component::RootDir | Component::CurDir));
    let steps = Vec::from_iter(steps.map(|it| it.as_os_str().to_string_lossy()));
    escape_line(&steps.join("/")).into_owned()
}
