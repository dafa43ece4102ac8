//! Mistakes in a template's own text: white space trimmed away, and punctuation left out.

use bstr::ByteSlice;

use super::{Edit, Likelihood, Mistake, Repair};
use crate::Origin;
use crate::trace::Site;
use crate::trace::layout::{Layout, Line, last_line, spaces};

/// A longer line is generated, so it has no typing mistake.
const LONGEST_LINE: usize = 1000;

pub(super) fn repairs(layout: &Layout<'_>, line: Line) -> Vec<Repair> {
    if line.end - line.start > LONGEST_LINE {
        return Vec::new();
    }
    // A comment before the line may have trimmed a line break.
    let number = layout.line_number(line.start);
    let from = number.checked_sub(1).map_or(layout.document.start, |it| layout.lines[it].end);
    let part = from.max(line.start.saturating_sub(LONGEST_LINE))..line.end;

    let texts = layout.stretches_in(&part).iter().filter(|it| it.is_verbatim());
    let first = layout.outputs.partition_point(|it| it.range.start < part.start);
    let actions = layout.outputs[first..]
        .iter()
        .take_while(|it| it.range.start < part.end)
        .filter(|it| it.hop.kind.is_action() && !it.range.is_empty());
    let starts = texts
        .map(|it| (it.range().start, it.origin()))
        .chain(actions.map(|it| (it.range.start, it.hop.site.origin())));
    let joins = starts.filter_map(|(offset, origin)| joined(layout, offset, origin));
    joins
        .chain(punctuation(layout, line))
        .chain(tabs(layout, line))
        .chain(dashes(layout, line))
        .collect()
}

/// The repair for text that starts a line in the source, at `origin`, but not in the output.
fn joined(layout: &Layout<'_>, offset: usize, origin: Origin) -> Option<Repair> {
    if layout.line_before(offset).is_empty()
        || matches!(layout.text.get(offset), Some(b'\n' | b'\r'))
    {
        return None;
    }
    if layout.is_placed_by_outer_action(offset, origin) {
        return None;
    }
    let (before, after) = layout.around(origin);
    let line_before = last_line(before);
    let (indent, earlier) = (spaces(line_before), &before[..before.len() - line_before.len()]);
    let line = match &line_before[indent..] {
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
    let line_break = [&b"\n"[..], &line_before[..indent]].concat();
    let texts = layout.stretches.iter().filter(|it| it.origin() == origin);
    let actions = layout.outputs.iter().filter(|it| it.hop.site.origin() == origin);
    let mut offsets: Vec<_> =
        texts.map(|it| it.range().start).chain(actions.map(|it| it.range.start)).collect();
    offsets.sort_unstable();
    offsets.dedup();
    let edits = offsets.into_iter().map(|at| (at..at, line_break.clone()));
    let site = Site::new(Origin::new(origin.source, start as u32), mark.len());
    let repair = Repair::new(Mistake::JoinedLines, site, offset..offset, edits.collect());
    Some(repair.with_explanation(
        format!("this `{mark}` removes a line break that is needed"),
        format!("write `{}`", mark.replace('-', "")),
    ))
}

/// The same edit of a line, and of all others that the same line of source wrote.
fn on_line(
    layout: &Layout<'_>,
    line: Line,
    mistake: Mistake,
    edit: impl Fn(&Line) -> Edit,
) -> Option<Repair> {
    let origin = layout.writer(line)?;
    let repeats = layout.lines.iter().filter(|&&it| layout.writer(it) == Some(origin));
    let site = Site::new(origin, line.end - line.content);
    Some(Repair::new(mistake, site, line.start..line.end, repeats.map(edit).collect()))
}

fn tabs(layout: &Layout<'_>, line: Line) -> impl Iterator<Item = Repair> {
    let blank = |line: &Line| {
        let text = &layout.text[line.start..line.end];
        line.start..line.end - text.trim_ascii_start().len()
    };
    let tabs = layout.text[blank(&line)].find_iter("\t").count();
    [2, 4, 8].into_iter().filter(move |_| tabs > 0).filter_map(move |width| {
        let spaces =
            |it: &Line| (blank(it), layout.text[blank(it)].replace("\t", " ".repeat(width)));
        let repair = on_line(layout, line, Mistake::Indentation, spaces)?;
        Some(
            Repair { likelihood: Likelihood::Likely, ..repair }
                .with_explanation("this line is indented with a tab", "use spaces"),
        )
    })
}

/// Takes a line's dash away, or gives it one: in its indentation, or after it.
fn dashes(layout: &Layout<'_>, line: Line) -> Vec<Repair> {
    if layout.stretch_at(line.content).is_none_or(|it| it.is_serialized()) {
        return Vec::new();
    }
    let replacing = |before: usize, after: usize, text: &str| {
        on_line(layout, line, Mistake::Dash, |it| {
            (
                it.content.saturating_sub(before).max(it.start)..it.end.min(it.content + after),
                text.into(),
            )
        })
    };
    if layout.text[line.content..line.end].starts_with(b"- ") {
        let repairs = [replacing(0, 2, "  "), replacing(0, 2, "")].into_iter().flatten();
        return repairs
            .map(|it| it.with_explanation("this line starts a list item", "remove the `-`"))
            .collect();
    }
    let in_indentation = (line.indent() >= 2).then(|| replacing(2, 0, "- ")).flatten();
    let repairs = [in_indentation, replacing(0, 0, "- ")].into_iter().flatten();
    repairs
        .map(|it| it.with_explanation("this line does not start a list item", "put `- ` before it"))
        .collect()
}

fn punctuation(layout: &Layout<'_>, line: Line) -> Option<Repair> {
    let key = line.start + line.key_column(layout.text);
    let content = &layout.text[key..line.end];
    let (position, missing) = unclosed(content).or_else(|| missing_colon(content))?;
    let mut repair = on_line(layout, line, Mistake::Punctuation, |it| {
        let at = if position == content.len() {
            it.end
        } else {
            it.end.min(it.start + it.key_column(layout.text) + position)
        };
        (at..at, missing.into())
    })?;
    // A line of a script that fell out of its block would pass for a key, with the rest for its value.
    let next = layout.lines.get(layout.line_number(line.start) + 1);
    let next =
        next.filter(|it| it.indent() > line.indent()).map(|it| &layout.text[it.content..it.end]);
    if missing == ":" && next.is_some_and(|next| !next.contains(&b':') && !next.starts_with(b"- "))
    {
        repair.likelihood = Likelihood::Unlikely;
    }
    if let Some(site) = trim_marker_at(layout, key + position).filter(|_| missing == " ") {
        let cause = "this `{{-` removes a space that is needed";
        return Some(Repair { site, ..repair }.with_explanation(cause, "write `{{`"));
    }
    Some(match missing {
        " " => repair.with_explanation("no space follows the `:` or `-` on this line", "add one"),
        ":" => repair.with_explanation("this key has no `:`", "add one"),
        _ => repair.with_explanation(
            format!("this line lacks a closing `{missing}`"),
            "add it at the end of the value",
        ),
    })
}

/// The `{{-` that has removed spaces at an offset of the output.
fn trim_marker_at(layout: &Layout<'_>, offset: usize) -> Option<Site> {
    let text = layout.stretch_at(offset.checked_sub(1)?)?;
    let mut origin = text.origin();
    origin.offset += text.range().len() as u32;
    let after = layout.around(origin).1;
    let gap = spaces(after);
    origin.offset += gap as u32;
    let is_trimmed = gap > 0 && after[gap..].starts_with(b"{{- ");
    (text.is_verbatim() && text.range().end == offset && is_trimmed).then(|| Site::new(origin, 3))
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
