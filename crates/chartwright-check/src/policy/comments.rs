//! Comments that allow a code on one line:
//!
//! ```text
//! replicaCount: 3  # chartwright: allow unread-value
//! {{- /* chartwright: allow wrong-type, invalid-name -- the reason */}}
//! ```
//!
//! One that has its line to itself is about the next line that is not empty or a comment.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::Path;

use chartwright::SourceKind;
use chartwright::internal::{Overlay, ValuesInternals};
use chartwright_yaml::utf8_form;
use foldhash::{HashMap, HashSet};
use memchr::{memchr, memmem, memrchr};

use crate::analysis::{Analysis, family};
use crate::code::{Code, checked_name};
use crate::diagnostic::{Diagnostic, Excerpt, Location};
use crate::finding::{Finding, Span};
use crate::report::{Allowance, Report};
use crate::rules::descendants;

const MARKER: &str = "chartwright:";
const FORM: &str = "write `chartwright: allow CODE`, with commas between several codes";

/// Adds the comments of all that was analysed to its report, and a finding for each faulty one.
pub(crate) fn read_comments(analysis: &Analysis, report: &mut Report) {
    let Some(settings) = analysis.settings() else {
        let (texts, mut seen) = (analysis.texts(), HashSet::default());
        for text in analysis.objects().texts() {
            let Some(rewritten) = texts.rewritten(Span::new(text.number(), 0..0)) else {
                read_file(text.name(), text.as_str().as_bytes(), report);
                continue;
            };
            for file in rewritten.sources().filter(|it| seen.insert(it.number)) {
                read_file(&file.path.to_string_lossy(), &file.text, report);
            }
        }
        return;
    };
    let charts = family(settings.chart());
    let has_marker = |text: &[u8]| memmem::find(text, MARKER.as_bytes()).is_some();
    let in_chart = || charts.iter().flat_map(|it| it.files()).any(|it| has_marker(it.bytes()));
    let charts = if *analysis.once_per_chart(MARKER, in_chart) { &charts[..] } else { &[] };
    let files = charts.iter().flat_map(|chart| chart.files());
    let can_be_blamed = |name: &str| {
        name.starts_with("templates/") || name.ends_with(".yaml") || name.ends_with(".yml")
    };
    let files = files.filter(|it| can_be_blamed(it.name())).map(|it| (it.path(), it.bytes()));
    let sources = settings.sources();
    let given = descendants(settings.user_values().as_map()).map(|(_, it)| it.origin.source);
    let values = BTreeSet::from_iter(given).into_iter().filter_map(|it| sources.get(it));
    let values = values.filter(|it| it.kind() == SourceKind::Values);
    let values = values.map(|it| (it.path(), it.text()));
    let mut seen = HashSet::default();
    for (path, text) in files.chain(values).filter(|(path, _)| seen.insert(*path)) {
        read_file(path, text, report);
    }
}

/// Applies the comments in the files that no render reads, such as a kustomize patch. A finding
/// that is in no file of the user's, as in a remote chart, is allowed where its release is declared.
pub(crate) fn heed_comments_on_disk(report: &mut Report, overlay: &Overlay) {
    let mut by_file = HashMap::default();
    let mut is_allowed = |file: &str, line: usize, code: Code| {
        let comments = by_file.entry(file.to_owned()).or_insert_with(|| on_disk(file, overlay));
        comments.contains(&Allowance { file: file.to_owned(), line, code: code.to_string() })
    };
    let Report { diagnostics, release_places, .. } = report;
    diagnostics.retain_mut(|Diagnostic { code, location, releases, is_failure, .. }| {
        let own = location.as_ref().filter(|it| !it.is_flag && Path::new(&it.file).is_file());
        match (own, releases) {
            _ if *is_failure => true,
            (Some(place), _) => !is_allowed(&place.file, place.line, *code),
            (None, Some(ids)) if !ids.is_empty() => {
                ids.retain(|id| {
                    let place = release_places.get(id);
                    !place.is_some_and(|it| is_allowed(&it.file.to_string_lossy(), it.line, *code))
                });
                !ids.is_empty()
            }
            _ => true,
        }
    });
}

fn on_disk(file: &str, overlay: &Overlay) -> HashSet<Allowance> {
    let text = Path::new(file).is_file().then(|| overlay.read(file.as_ref()).ok()).flatten();
    let mut read = Report::default();
    read_file(file, &utf8_form(&text.unwrap_or_default()), &mut read);
    HashSet::from_iter(read.allowances)
}

fn read_file(path: &str, text: &[u8], report: &mut Report) {
    let (mut line, mut counted, mut end) = (1, 0, 0);
    // The comments of a run are all about one line, which is looked for once.
    let mut target = 0;
    for at in memmem::find_iter(text, MARKER) {
        if at < end {
            continue;
        }
        let start = memrchr(b'\n', &text[..at]).map_or(0, |it| it + 1);
        end = memchr(b'\n', &text[at..]).map_or(text.len(), |it| at + it);
        line += memchr::memchr_iter(b'\n', &text[counted..start]).count();
        counted = start;
        let written = String::from_utf8_lossy(&text[start..end]);
        // Lines that end in a lone CR count as one, and a comment must not be about them all.
        if written.trim_end().contains('\r') {
            continue;
        }
        let Some(comment) = Comment::in_line(written.trim_start_matches('\u{feff}')) else {
            continue;
        };
        if target <= line {
            let skipped = || text[start..].split(|&it| it == b'\n').skip(1).take_while(is_no_code);
            target = if comment.is_alone { line + 1 + skipped().count() } else { line };
        }
        for word in comment.words() {
            match word {
                Ok(code) => {
                    report.allowances.push(Allowance { file: path.to_owned(), line: target, code });
                }
                // Nobody can edit a file inside an archive.
                Err(_) if path.contains(".tgz/") => {}
                Err((range, message)) => report.diagnostics.push(Diagnostic {
                    location: Some(comment.locate(path, line, range)),
                    ..Diagnostic::unplaced(&Finding::general(Code::BadComment, message).help(FORM))
                }),
            }
        }
    }
}

/// Whether one of the comments is about this finding. None can hide that nothing was checked.
pub(super) fn allow(comments: &HashSet<Allowance>, diagnostic: &Diagnostic) -> bool {
    let place =
        diagnostic.location.as_ref().filter(|_| !comments.is_empty() && !diagnostic.is_failure);
    place.is_some_and(|Location { file, line, .. }| {
        comments.contains(&Allowance {
            file: file.clone(),
            line: *line,
            code: diagnostic.code.to_string(),
        })
    })
}

fn is_no_code(line: &&[u8]) -> bool {
    let line = String::from_utf8_lossy(line);
    let line = line.trim();
    let is_template_comment =
        line.split_once("/*").is_some_and(|(before, after)| is_whole_action(before, after));
    line.is_empty() || line.starts_with('#') || is_template_comment
}

/// Whether a line holds one comment of a template, given the text around its `/*`.
fn is_whole_action(before: &str, after: &str) -> bool {
    let rest = after.split_once("*/").map_or("", |(_, rest)| rest.trim());
    matches!(before.trim(), "{{" | "{{-") && matches!(rest, "}}" | "-}}")
}

struct Comment<'a> {
    line: &'a str,
    /// From the marker to the end of the comment.
    body: Range<usize>,
    is_alone: bool,
}

/// The word at fault, and what is wrong with it.
type Fault = (Range<usize>, String);

impl<'a> Comment<'a> {
    fn in_line(line: &'a str) -> Option<Comment<'a>> {
        let at = line.find(MARKER)?;
        let (before, after) = (line[..at].trim_end(), &line[at..]);
        if let Some(code) = before.strip_suffix("/*").filter(|it| it.contains("{{")) {
            let body = at..at + after.find("*/").unwrap_or(after.len());
            return Some(Comment { line, body, is_alone: is_whole_action(code, after) });
        }
        let code = before.strip_suffix('#')?.trim_end_matches('#');
        let is_comment = code.is_empty() || code.ends_with([' ', '\t', '}']);
        is_comment.then(|| Comment { line, body: at..line.len(), is_alone: code.trim().is_empty() })
    }

    /// The codes. The first that has no comma after it is the last, and the rest is for people.
    fn words(&self) -> Vec<Result<String, Fault>> {
        let fault = |range, message: &str| Err((range, message.to_owned()));
        let verb = self.word_from(self.body.start + MARKER.len());
        let mut word = self.word_from(verb.end);
        if &self.line[verb.clone()] != "allow" {
            // A comment may be about chartwright in other ways, or hold a key of that name.
            let verbs = ["allow", "ignore", "disable", "skip"];
            let is_meant = chartwright_kube::spelling::nearest(&self.line[verb.clone()], verbs)
                .is_some()
                || [&verb, &word].iter().any(|it| self.line[(*it).clone()].parse::<Code>().is_ok());
            let message = "this comment allows nothing: the word `allow` is missing";
            return Vec::from_iter(is_meant.then(|| fault(verb, message)));
        }
        if word.is_empty() {
            return vec![fault(verb, "this comment allows nothing: it names no code")];
        }
        let mut codes = Vec::new();
        while !word.is_empty() {
            let unknown = |it| (word.clone(), format!("{it}"));
            codes.push(checked_name(&self.line[word.clone()]).map_err(unknown));
            let rest = self.line[word.end..self.body.end].trim_start();
            let Some(rest) = rest.strip_prefix(',') else { break };
            word = self.word_from(self.body.end - rest.len());
        }
        codes
    }

    fn word_from(&self, offset: usize) -> Range<usize> {
        let rest = self.line[offset..self.body.end].trim_start();
        let is_in_word = |it: char| it.is_alphanumeric() || matches!(it, '-' | '_' | '/');
        let start = self.body.end - rest.len();
        let length = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len());
        start..start + if rest.starts_with('-') { 0 } else { length }
    }

    /// What stands before the comment may be a secret, and is not quoted.
    fn locate(&self, path: &str, line: usize, range: Range<usize>) -> Location {
        let column = |offset: usize| self.line[..offset].chars().count() + 1;
        let text = || self.line[..range.end].to_owned();
        Location {
            file: path.to_owned(),
            line,
            column: column(range.start),
            end_column: column(range.end),
            excerpt: self.is_alone.then(|| Excerpt { text: text(), underline: range.clone() }),
            is_flag: false,
            is_miscounted: false,
        }
    }
}
