//! Mistakes in how an action prints its value.

use std::ops::Range;

use super::{Edit, Mistake, Repair};
use crate::trace::layout::{ActionOutput, Layout, spaces};
use crate::trace::{Author, HopKind, Site};

pub(super) fn repairs(layout: &Layout<'_>, output: &ActionOutput) -> impl Iterator<Item = Repair> {
    let mut repairs = Vec::new();
    if output.hop.kind.is_action()
        && !layout.is_placed_by_outer_action(output.range.start, output.hop.site.origin())
    {
        let action = Action { layout, output };
        repairs.extend(action.stray_line_break());
        repairs.extend(action.empty_collection());
        repairs.extend(action.block_columns().map(|column| action.indent_block(column)));
        repairs.extend(action.unquoted());
    }
    repairs.into_iter()
}

struct Action<'l, 't> {
    layout: &'l Layout<'t>,
    output: &'l ActionOutput,
}

impl Action<'_, '_> {
    fn printed(&self) -> &[u8] {
        &self.layout.text[self.output.range.clone()]
    }

    /// Whether the start of what it printed came through such a call.
    fn calls(&self, is_wanted: impl Fn(HopKind) -> bool) -> bool {
        let ActionOutput { hop: action, range } = self.output;
        let content = range.end - self.printed().trim_ascii_start().len();
        let stretch =
            self.layout.stretch_at(if content < range.end { content } else { range.start });
        let hops = stretch.iter().flat_map(|it| it.hops());
        let own = hops.skip_while(|hop| hop.site != action.site).skip(1);
        own.take_while(|hop| !hop.kind.is_action()).any(|hop| is_wanted(hop.kind))
    }

    /// The same change to all that this action printed.
    fn repair(&self, mistake: Mistake, change: impl Fn(&Range<usize>) -> Vec<u8>) -> Repair {
        let ActionOutput { hop, range } = self.output;
        let runs = self.layout.outputs.iter().filter(|it| it.hop.site == hop.site);
        let edits: Vec<Edit> = runs.map(|it| (it.range.clone(), change(&it.range))).collect();
        Repair::new(mistake, hop.site, range.clone(), edits)
    }

    /// A one-line definition that lacks a `-}}` at its start or a `{{-` at its end.
    fn stray_line_break(&self) -> Option<Repair> {
        let (printed, range) = (self.printed(), &self.output.range);
        let line_before = self.layout.line_before(range.start);
        if printed.trim_ascii().contains(&b'\n') || line_before.trim_ascii().is_empty() {
            return None;
        }
        let newline = range.start + memchr::memchr(b'\n', printed)?;
        let stretch = self.layout.stretch_at(newline)?;
        let mut origin = stretch.origin();
        if !stretch.is_verbatim() || self.layout.trace.author(origin) != Author::Template {
            return None;
        }
        origin.offset += (newline - stretch.range().start) as u32;
        let (before, after) = self.layout.around(origin);
        let advice = if self.layout.text[range.start..newline].trim_ascii().is_empty() {
            origin.offset = (before.trim_ascii_end().strip_suffix(b"}}")?.len()) as u32;
            "end the action with `-}}`"
        } else {
            origin.offset += (after.len() - after.trim_ascii_start().len()) as u32;
            "start the action with `{{-`"
        };
        let trimmed = |run: &Range<usize>| self.layout.text[run.clone()].trim_ascii().to_vec();
        let repair =
            Repair { site: Site::new(origin, 2), ..self.repair(Mistake::StrayLineBreak, trimmed) };
        Some(repair.with_explanation("a line break is printed in the middle of a value", advice))
    }

    /// `toYaml` of an empty value prints `{}`, `[]` or `null`, which is invalid among other entries.
    fn empty_collection(&self) -> Option<Repair> {
        let printed = str::from_utf8(self.printed()).ok()?.trim();
        let is_empty = matches!(printed, "{}" | "[]" | "null") && self.calls(HopKind::serializes);
        let is_on_own_line = self.printed().starts_with(b"\n")
            || self.layout.line_before(self.output.range.start).trim_ascii().is_empty();
        (is_empty && is_on_own_line).then(|| {
            self.repair(Mistake::EmptyCollection, |_| Vec::new()).with_explanation(
                format!("this prints `{printed}` on a line of its own"),
                "put `with` or `if` around it, so that an empty value prints nothing",
            )
        })
    }

    /// The columns that a block which starts in the middle of a line may have been meant for.
    fn block_columns(&self) -> impl Iterator<Item = usize> {
        let (layout, printed) = (self.layout, self.printed());
        let line_before = layout.line_before(self.output.range.start);
        let own = spaces(printed);
        let starts_line = line_before.iter().all(|byte| matches!(byte, b' ' | b'-'));
        let is_yaml = self.output.hop.kind == HopKind::Template
            || self.calls(|kind| {
                kind.serializes()
                    || kind.indents()
                    || matches!(kind, HopKind::Call("include" | "tpl"))
            });
        let is_block = !line_before.is_empty()
            && !matches!(printed[own..], [] | [b'\n' | b'\r', ..])
            && (is_yaml || (starts_line && printed.contains(&b'\n')));
        let line = layout.lines.get(layout.line_number(self.output.range.start));
        let usual = match line {
            Some(line) if !starts_line => line.key_column(layout.text) + 2,
            _ => line_before.len(),
        };
        let columns = [
            (own > 0).then(|| own + layout.outer_indent(self.output)),
            Some(usual),
            (!starts_line).then(|| spaces(line_before)),
        ];
        columns.into_iter().flatten().filter(move |_| is_block)
    }

    fn indent_block(&self, column: usize) -> Repair {
        let outer = self.layout.outer_indent(self.output);
        let indented = |run: &Range<usize>| {
            let printed = &self.layout.text[run.clone()];
            let mut block = Vec::new();
            for (number, line) in printed.split(|&byte| byte == b'\n').enumerate() {
                let known = spaces(printed) + if number == 0 { 0 } else { outer };
                block.push(b'\n');
                block.resize(block.len() + column, b' ');
                block.extend_from_slice(&line[spaces(line).min(known)..]);
            }
            block
        };
        let column = column.saturating_sub(outer);
        let advice = match self.output.hop.kind {
            HopKind::Template => format!("write `{{{{- include … | nindent {column} }}}}`"),
            _ if self.calls(HopKind::indents) => {
                format!(
                    "start the action with `{{{{-`, and write `nindent {column}` in place of `indent`"
                )
            }
            _ => format!("start the action with `{{{{-`, and end it with `| nindent {column}`"),
        };
        let cause = match self.layout.line_before(self.output.range.start).trim_ascii() {
            [] | b"-" => "only the first line of this block gets the indentation before the action",
            _ => "this block starts in the middle of a line",
        };
        Repair { column: Some(column), ..self.repair(Mistake::Ragged, indented) }
            .with_explanation(cause, advice)
    }

    fn unquoted(&self) -> Option<Repair> {
        let (printed, range) = (self.printed(), &self.output.range);
        let is_laid_out = |kind: HopKind| {
            kind.indents() || matches!(kind, HopKind::Call("include" | "tpl" | "toYaml"))
        };
        let has_lines = printed.contains(&b'\n');
        let line_before = self.layout.line_before(range.start);
        let is_escaped = self.calls(|kind| kind == HopKind::Call("quote"))
            && matches!(line_before.last(), None | Some(b' '));
        let is_block = self.output.hop.kind == HopKind::Template || self.calls(is_laid_out);
        if is_escaped || (has_lines && is_block) {
            return None;
        }
        let quote = "put the whole value through `quote`, with no other quotes around it";
        let (mistake, cause, advice) = match self.output.hop.kind {
            _ if printed.is_empty() => {
                (Mistake::Blank, "this prints nothing", "set the value, or give it a `default`")
            }
            HopKind::PrintedCollection => (
                Mistake::Unquoted,
                "this prints a map or list in Go's notation",
                "print it with `toYaml` and `nindent`",
            ),
            _ if has_lines => (
                Mistake::Unquoted,
                "this prints several lines",
                "print it with `quote`, or with `nindent` under a `|`",
            ),
            _ => (Mistake::Unquoted, "this prints text that YAML takes for syntax", quote),
        };
        let stretches = self.layout.stretches_in(range).iter();
        let value = stretches
            .filter(|it| it.hops().any(|hop| hop.site == self.output.hop.site))
            .map(|it| it.origin())
            .find(|&origin| self.layout.trace.author(origin) != Author::Template);
        // `{{-` may have joined it to its key as well.
        let is_joined =
            self.output.hop.kind == HopKind::PrintedCollection && line_before.ends_with(b":");
        let placeholder: &[u8] = if is_joined { b" x" } else { b"x" };
        let repair = Repair { value, ..self.repair(mistake, |_| placeholder.to_vec()) };
        Some(repair.with_explanation(cause, advice))
    }
}
