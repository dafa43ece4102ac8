//! A diff for a comment on a pull request. Only our own words stand outside code blocks.

use chartwright_kube::phrases::counted;

use super::Diff;
use super::listing::rows;
use super::text::summary;
use crate::code::{Code, Severity};

/// GitHub refuses a comment of more than 65,536 characters. This leaves room for the caller's.
const LONGEST: usize = 60_000;
/// Changes of more lines than this are shown on request.
const MOST_OPEN_LINES: usize = 40;

pub(super) fn diff(diff: &Diff) -> String {
    let mut page = format!("**{}** {}\n", verdict(diff), summary(diff));
    let findings = Vec::from_iter(diff.report.diagnostics().iter().map(|it| it.to_text(false)));
    page += &code_block("text", &findings.join("\n\n"), LONGEST / 2);
    let rows = Vec::from_iter(rows(diff).into_iter().map(|row| row.text));
    let changes =
        code_block("diff", rows.join("\n").trim_end(), LONGEST.saturating_sub(page.len()));
    match rows.len() > MOST_OPEN_LINES {
        true => format!("{page}\n<details><summary>Changes</summary>\n{changes}\n</details>\n"),
        false => page + &changes,
    }
}

fn verdict(diff: &Diff) -> &'static str {
    let errors = || diff.report.diagnostics().iter().filter(|it| it.severity == Severity::Error);
    // A warning that was made an error refuses nothing.
    let is_refusal = |code: Code| code.severity() == Severity::Error && code != Code::DataLoss;
    if !diff.is_compared {
        "The upgrade could not be predicted:"
    } else if errors().any(|it| is_refusal(it.code)) {
        "The upgrade will fail:"
    } else if errors().any(|it| it.code == Code::DataLoss) {
        "The upgrade loses data:"
    } else {
        "Upgrade:"
    }
}

/// The lines of a text that fit in `room` bytes, in a fence that none of them can close.
fn code_block(language: &str, text: &str, room: usize) -> String {
    if text.is_empty() {
        return String::new();
    }
    let (mut shown, mut longest_run, mut size) = (Vec::new(), 2, 0);
    for line in text.lines() {
        let run = line.split(|it| it != '`').map(str::len).fold(longest_run, usize::max);
        size += line.len() + 1;
        if size + 2 * run > room {
            break;
        }
        longest_run = run;
        shown.push(line);
    }
    let fence = "`".repeat(longest_run + 1);
    let block = format!("\n{fence}{language}\n{}\n{fence}\n", shown.join("\n"));
    match text.lines().count() - shown.len() {
        0 => block,
        others => format!("{block}\nLeft out for want of room: {}.\n", counted(others, "line")),
    }
}
