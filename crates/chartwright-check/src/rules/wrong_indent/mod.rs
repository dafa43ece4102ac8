//! Output that starts at the wrong column, in any branch.

mod lines;
mod walk;

use chartwright::Sources;
use chartwright::trace::Site;
use memchr::memmem;

use self::walk::Fault;
use super::Findings;
use super::sites::{at_site, related, replace, replace_all, text};
use crate::analysis::{Analysis, DefaultKind, PathId, Templates, Usage};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Fix};
use crate::edits::{in_source, yaml};
use crate::finding::Finding;

/// Each costs a pass over all reads.
const MOST_EXAMINED: usize = 500;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart() else {
        return;
    };
    let walk = || Templates::of(written.family).map(|it| walk::faults(&it)).unwrap_or_default();
    let faults = analysis.once_per_chart("wrong-indent", walk);
    let sources = written.settings.sources();
    for (site, fault) in faults.iter().take(MOST_EXAMINED) {
        // Where it does harm, the render or the API server says so.
        if is_real(fault, || printed_kind(*site, written.usage)) {
            findings.add_written(describe(*site, fault, &sources), false, analysis);
        }
    }
}

/// A scalar has one line, and a list may be level with its key.
fn is_real(fault: &Fault, kind: impl Fn() -> Option<DefaultKind>) -> bool {
    use DefaultKind::{Bool, List, Map, Number, Text};
    match *fault {
        Fault::FirstLine { follows_key: false, .. } => {
            !matches!(kind(), Some(Bool | Number | Text))
        }
        Fault::FirstLine { .. } | Fault::NoIndent => matches!(kind(), Some(List | Map)),
        Fault::Shallow { column, key, is_text } => is_text || column < key.0 || kind() == Some(Map),
        Fault::Deep { .. } | Fault::EndsText => true,
    }
}

/// The kind of the default of the value that an action prints.
fn printed_kind(action: Site, usage: &Usage) -> Option<DefaultKind> {
    let mut inside = usage.reads.iter().filter(|it| {
        it.site.source == action.source && (action.start..action.end).contains(&it.site.start)
    });
    let read = inside.find(|it| it.path != PathId::ROOT)?;
    Some(usage.paths[read.path].default).filter(|_| usage.paths[read.path].is_used_whole)
}

fn describe(site: Site, fault: &Fault, sources: &Sources) -> Diagnostic {
    let new = |message: &str, help: String| {
        at_site(&Finding::general(Code::WrongIndent, message).help(help), site, sources)
    };
    let at = |offset| Site { start: offset, end: offset, ..site };
    let moved = |message, other: Site, note, from, to: usize| {
        let number = number_in(site, from, sources);
        let help = match number {
            Some(_) => format!("indent it by {to}"),
            None => format!("start it at column {}", to + 1),
        };
        let mut diagnostic = new(message, help);
        diagnostic.fix = match number {
            Some(number) => replace(number, &to.to_string(), sources).map(|it| it.safe(true)),
            None => move_line(site, to as isize - from as isize, sources),
        };
        diagnostic.related.extend(related(other, note, sources));
        diagnostic
    };
    match *fault {
        Fault::FirstLine { indent, .. } => {
            let message = "the first line of this block is deeper than the others";
            let help = "start the action with `{{-`, and write `nindent` for `indent`".to_owned();
            let is_trimmed = text(site, sources).starts_with(b"{{- ");
            let edits = [(at(site.start + 2), "-"), (at(indent.start), "n")];
            let fix = replace_all(&edits[usize::from(is_trimmed)..], sources);
            let is_spaced = is_trimmed || text(site, sources).starts_with(b"{{ ");
            Diagnostic {
                fix: fix.filter(|_| is_spaced).map(|it| it.safe(true)),
                ..new(message, help)
            }
        }
        Fault::NoIndent => new(
            "only the first line of this block is indented",
            "end the action with `| nindent N`, or print it on one line with `toJson`".to_owned(),
        ),
        Fault::Shallow { column, key, .. } => {
            let message = "this block is not indented under its key";
            moved(message, key.1, "the key is here", column, key.0 + 2)
        }
        Fault::Deep { column, entry } => {
            let message = "this is indented under an entry that has its value already";
            moved(message, entry.1, "that entry is here", column, entry.0)
        }
        Fault::EndsText => new(
            "this line is not indented enough to be part of the text before it",
            "indent it like the other lines of that text".to_owned(),
        ),
    }
}

/// The spaces before an action say nothing of where its `indent` puts a block.
fn move_line(line: Site, columns: isize, sources: &Sources) -> Option<Fix> {
    let source = sources.get(line.source).filter(|_| !text(line, sources).starts_with(b"{{"))?;
    let ways = yaml::shifts(source.text(), line.start as usize, columns);
    Fix::in_sources(&in_source(line.source, ways.into_iter().flatten().next()?), sources, true)
}

/// Where an action has the argument of its `indent`.
fn number_in(action: Site, number: usize, sources: &Sources) -> Option<Site> {
    let (written, call) = (text(action, sources), format!("indent {number}"));
    let at = memmem::rfind(written, call.as_bytes()).filter(|_| written.starts_with(b"{{"))?;
    let start = action.start + (at + "indent ".len()) as u32;
    Some(Site { start, end: action.start + (at + call.len()) as u32, ..action })
}
