//! Two items of a list that YAML reads as one string.

use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::reason::Reason;

pub(super) fn joined(item: Field<'_>) -> Option<Finding> {
    item.str().filter(|text| text.contains("- ") && item.is_item())?;
    let source = Some(item.source()).filter(|it| !it.starts_with(['"', '\'', '|', '>']))?;
    let (at, at_fault, help) = match indented_item(item, source) {
        Some((at, columns)) => {
            (at, SourceOfFault::Misplaced { columns }, "indent it as far as the item before it")
        }
        None => (glued_flag(item, source)?, SourceOfFault::Value, "start it on a line of its own"),
    };
    let message = format!("this item is read as more text of {}, the one before it", item.name());
    let finding = Finding::new(Reason::JoinedItems, item, message).at_fault(at_fault).help(help);
    Some(Finding { span: Some(item.part(at..at + 1)), ..finding })
}

/// The offset of a dash that starts the string's second line, and how far it must move.
fn indented_item(item: Field<'_>, source: &str) -> Option<(usize, isize)> {
    let (first, rest) = source.split_once('\n')?;
    let next = rest.trim_start();
    // A long sentence may be folded before a dash.
    next.strip_prefix("- ").filter(|it| it.starts_with("--") || !first.trim_end().contains(' '))?;
    let at = source.len() - next.len();
    let column = |before: &str| before.rfind('\n').map(|end| (before.len() - end) as isize);
    let before_dash = item.content().text()[..item.span().start].trim_end().strip_suffix('-')?;
    Some((at, column(before_dash)? - column(&source[..at])?))
}

/// The offset of the second dash in `- --port=80- --quiet`.
fn glued_flag(item: Field<'_>, source: &str) -> Option<usize> {
    let is_flag = matches!(item.parent()?.key(), "args" | "command") && source.starts_with('-');
    let at = source.find("- --").filter(|_| is_flag)?;
    let first = source[..at].trim_end();
    (first.contains(char::is_alphanumeric) && !first.contains(' ')).then_some(at)
}
