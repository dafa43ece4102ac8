//! Reports for a comment on a pull request. Only our own words stand outside code blocks, where
//! nothing is a link, a mention or markup.

use chartwright_kube::phrases::counted;

use super::Report;
use super::text::extent;
use crate::code::Severity;
use crate::diagnostic::Diagnostic;

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for the caller's.
pub(crate) const LONGEST: usize = 60_000;
/// So that one long line does not take the room of all others.
const LONGEST_LINE: usize = 1000;

pub(super) fn report(report: &Report) -> String {
    let verdict = if report.has_errors() { "The check fails:" } else { "The check passes:" };
    let mut page = format!("**{verdict}** {}\n", report.summary());
    let first_note = report.diagnostics.partition_point(|it| it.severity != Severity::Note);
    let (faults, notes) = report.diagnostics.split_at(first_note);
    page += &findings(faults, LONGEST);
    if !notes.is_empty() {
        page += &collapsed("Notes", &findings(notes, LONGEST.saturating_sub(page.len())));
    }
    format!("{page}\n{}\n", extent(report))
}

/// As many findings as fit in `room` bytes.
pub(crate) fn findings(diagnostics: &[Diagnostic], room: usize) -> String {
    let texts = diagnostics.iter().map(|it| it.to_text(false) + "\n");
    code_block("text", texts, "finding", room)
}

pub(crate) fn collapsed(title: &'static str, blocks: &str) -> String {
    format!("\n<details><summary>{title}</summary>\n{blocks}\n</details>\n")
}

/// The first `parts` that fit in `room` bytes, in a fence that none of them can close.
pub(crate) fn code_block(
    language: &str,
    parts: impl ExactSizeIterator<Item = String>,
    noun: &str,
    room: usize,
) -> String {
    let (mut text, mut longest_run, mut others) = (String::new(), 2, parts.len());
    for part in parts {
        let part = String::from_iter(part.split('\n').map(shortened));
        let run = part.split(|it| it != '`').map(str::len).fold(longest_run, usize::max);
        if text.len() + part.len() + 2 * run > room {
            break;
        }
        (longest_run, others) = (run, others - 1);
        text += &part;
    }
    let fence = "`".repeat(longest_run + 1);
    let block = match text.trim_end() {
        "" => String::new(),
        text => format!("\n{fence}{language}\n{text}\n{fence}\n"),
    };
    match others {
        0 => block,
        _ => format!("{block}\nLeft out for want of room: {}.\n", counted(others, noun)),
    }
}

fn shortened(line: &str) -> String {
    match line.len() > LONGEST_LINE {
        true => format!("{}…\n", &line[..line.floor_char_boundary(LONGEST_LINE)]),
        false => format!("{line}\n"),
    }
}
