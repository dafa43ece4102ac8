//! A diff for a comment on a pull request. Only our own words stand outside code blocks.

use super::listing::Row;
use crate::code::{Code, Severity};
use crate::report::Report;
use crate::report::markdown::{LONGEST, code_block, collapsed, findings};

/// Changes of more lines than this are shown on request.
const MOST_OPEN_LINES: usize = 40;

pub(super) fn page(rows: Vec<Row>, report: &Report, summary: &str, is_compared: bool) -> String {
    let mut page = format!("**{}** {summary}\n", verdict(report, is_compared));
    page += &findings(report.diagnostics(), LONGEST / 2);
    let rows = rows.into_iter().map(|row| row.text);
    let is_long = rows.len() > MOST_OPEN_LINES;
    let changes = code_block("diff", rows, "line", LONGEST.saturating_sub(page.len()));
    page + &if is_long { collapsed("Changes", &changes) } else { changes }
}

fn verdict(report: &Report, is_compared: bool) -> &'static str {
    let errors = || report.diagnostics().iter().filter(|it| it.severity == Severity::Error);
    // A warning that was made an error refuses nothing.
    let is_refusal = |code: Code| code.severity() == Severity::Error && code != Code::DataLoss;
    if !is_compared || errors().any(|it| it.code == Code::BadInput) {
        "The upgrade could not be predicted:"
    } else if errors().any(|it| is_refusal(it.code)) {
        "The upgrade will fail:"
    } else if errors().any(|it| it.code == Code::DataLoss) {
        "The upgrade loses data:"
    } else {
        "Upgrade:"
    }
}
