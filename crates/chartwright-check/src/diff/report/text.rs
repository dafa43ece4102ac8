//! A diff for a terminal. The findings come last, where they are seen.

use annotate_snippets::renderer::{AnsiColor, Style};
use chartwright_kube::phrases::counted;

use super::Diff;
use super::listing::{Mark, Row};
use crate::diff::change::Action;
use crate::report::Report;

pub(super) fn page(rows: Vec<Row>, report: &Report, summary: &str, styled: bool) -> String {
    let changes = rows.into_iter().map(|row| match styled && !row.text.is_empty() {
        true => format!("{0}{1}{0:#}\n", style(&row), row.text),
        false => row.text + "\n",
    });
    let findings = report.diagnostics().iter().map(|it| it.to_text(styled) + "\n\n");
    changes.chain(findings).chain([format!("{summary}\n")]).collect()
}

fn style(row: &Row) -> Style {
    let style = match row.mark {
        Mark::Added => AnsiColor::Green.on_default(),
        Mark::Removed => AnsiColor::Red.on_default(),
        Mark::Changed => AnsiColor::Yellow.on_default(),
        Mark::Plain => Style::new(),
        Mark::Aside => Style::new().dimmed(),
    };
    if row.is_heading { style.bold() } else { style }
}

/// Such as "2 objects changed, 1 deleted; 1 error". It has no text of a chart's or a user's.
pub(super) fn summary(diff: &Diff) -> String {
    let counts = [
        (&[Action::Create][..], "created"),
        (&[Action::Update, Action::Replace], "changed"),
        (&[Action::Delete], "deleted"),
        (&[Action::Keep], "left behind"),
    ];
    let mut parts = Vec::new();
    for (actions, verb) in counts {
        match diff.changes.iter().filter(|it| actions.contains(&it.action)).count() {
            0 => {}
            count if parts.is_empty() => parts.push(format!("{} {verb}", counted(count, "object"))),
            count => parts.push(format!("{count} {verb}")),
        }
    }
    let changes = match (diff.is_compared, parts.is_empty()) {
        (false, _) => "nothing compared".to_owned(),
        (true, true) => "no changes".to_owned(),
        (true, false) => parts.join(", "),
    };
    with_findings(changes, &diff.report)
}

pub(super) fn with_findings(changes: String, report: &Report) -> String {
    match report.diagnostics().is_empty() {
        true => changes,
        false => format!("{changes}; {}", report.summary()),
    }
}
