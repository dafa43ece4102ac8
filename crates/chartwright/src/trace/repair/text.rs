//! Slips in a template's own text: white space trimmed away, and punctuation left out.

use bstr::ByteSlice;

use super::{Edit, Repair, Slip, site_at};
use crate::Origin;
use crate::trace::layout::{Layout, Line, last_line, spaces};

/// A longer line is generated, and has no slip of the hand in it.
const LONGEST_LINE: usize = 1000;

pub(super) fn repairs(layout: &Layout<'_>, line: Line) -> Vec<Repair> {
    if line.end - line.start > LONGEST_LINE {
        return Vec::new();
    }
    // A comment before the line may have swallowed one.
    let number = layout.line_number(line.start);
    let from = number.checked_sub(1).map_or(layout.document.start, |it| layout.lines[it].end);
    let part = from.max(line.start.saturating_sub(LONGEST_LINE))..line.end;

    let texts = layout.stretches_in(&part).iter().filter(|it| it.is_verbatim());
    let first = layout.passages.partition_point(|it| it.range.start < part.start);
    let actions = layout.passages[first..]
        .iter()
        .take_while(|it| it.range.start < part.end)
        .filter(|it| it.hop.kind.is_action() && !it.range.is_empty());
    let starts = texts
        .map(|it| (it.range().start, it.origin()))
        .chain(actions.map(|it| (it.range.start, it.hop.site.origin())));
    let joins = starts.filter_map(|(offset, origin)| joined(layout, offset, origin));
    joins.chain(punctuation(layout, line)).collect()
}

/// What is written at `origin` starts its line there, and yet is printed at `offset` within one.
fn joined(layout: &Layout<'_>, offset: usize, origin: Origin) -> Option<Repair> {
    if layout.lead(offset).is_empty() || matches!(layout.text.get(offset), Some(b'\n' | b'\r')) {
        return None;
    }
    let (before, after) = layout.around(origin);
    let lead = last_line(before);
    let (indent, earlier) = (spaces(lead), &before[..before.len() - lead.len()]);
    let line = match &lead[indent..] {
        [] => after,
        actions @ [b'{', b'{', .., b'}', b'}'] => actions,
        _ => return None,
    };
    let previous = earlier.trim_ascii_end();
    let (mark, start) = if line.starts_with(b"{{-") {
        ("{{-", earlier.len() + indent)
    } else if previous.ends_with(b"-}}") && !last_line(previous).contains_str("define ") {
        ("-}}", previous.len() - 3)
    } else {
        return None;
    };
    let line_break = [&b"\n"[..], &lead[..indent]].concat();
    let texts = layout.stretches.iter().filter(|it| it.origin() == origin);
    let actions = layout.passages.iter().filter(|it| it.hop.site.origin() == origin);
    let mut offsets: Vec<_> =
        texts.map(|it| it.range().start).chain(actions.map(|it| it.range.start)).collect();
    offsets.sort_unstable();
    offsets.dedup();
    let edits = offsets.into_iter().map(|at| (at..at, line_break.clone()));
    let site = site_at(Origin::new(origin.source, start as u32), mark.len());
    let repair = Repair::new(Slip::JoinedLines, site, offset..offset, edits.collect());
    Some(repair.saying(
        format!("this `{mark}` removes a line break that is needed"),
        format!("write `{}`", mark.replace('-', "")),
    ))
}

fn punctuation(layout: &Layout<'_>, line: Line) -> Option<Repair> {
    let origin = layout.writer(line)?;
    let key = line.start + line.key_column(layout.text);
    let content = &layout.text[key..line.end];
    let (position, missing) = unclosed(content).or_else(|| missing_colon(content))?;
    let repeats = layout.lines.iter().filter(|&&it| layout.writer(it) == Some(origin));
    let edits = repeats.map(|it| -> Edit {
        let at = if position == content.len() {
            it.end
        } else {
            it.end.min(it.start + it.key_column(layout.text) + position)
        };
        (at..at, missing.into())
    });
    let site = site_at(origin, line.end - line.content);
    let repair = Repair::new(Slip::Punctuation, site, line.start..line.end, edits.collect());
    Some(match missing {
        " " => repair.saying("no space follows the `:` or `-` on this line", "add one"),
        ":" => repair.saying("this key has no `:`", "add one"),
        _ => repair.saying(
            format!("this line lacks a closing `{missing}`"),
            "add it at the end of the value",
        ),
    })
}

/// Where to add what, if the line's value opens a quote or bracket and does not close it.
fn unclosed(content: &[u8]) -> Option<(usize, &'static str)> {
    let value = content.find(": ").map_or(content, |colon| content[colon + 1..].trim_ascii());
    let count = |wanted: &str| value.find_iter(wanted).count();
    let missing = match value.first()? {
        b'"' | b'[' | b'{' if (count("\"") - count("\\\"")) % 2 == 1 => "\"",
        b'\'' if count("'") % 2 == 1 => "'",
        b'[' if count("[") > count("]") => "]",
        b'{' if count("{") > count("}") => "}",
        _ => return None,
    };
    let is_inside_brackets =
        missing == "\"" && matches!(value, [b'[', .., b']'] | [b'{', .., b'}']);
    Some((content.len() - usize::from(is_inside_brackets), missing))
}

fn missing_colon(content: &[u8]) -> Option<(usize, &'static str)> {
    if matches!(content, [b'-', next, ..] if *next != b' ') {
        return Some((1, " "));
    }
    if content.contains_str(": ") || content.ends_with(b":") {
        return None;
    }
    Some(match content.find_byteset(b": =") {
        Some(colon) if content[colon] == b':' => (colon + 1, " "),
        end => (end.unwrap_or(content.len()), ":"),
    })
}
