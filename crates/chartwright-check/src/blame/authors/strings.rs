//! The blame for a fault inside a string: an image, a file, or what Go printed by mistake.

use chartwright::internal::TraceInternals;
use chartwright::trace::{Author, Hop, HopKind, Stretch};

use super::Case;
use crate::analysis::{actions, line_from};
use crate::blame::{Blame, context};

/// In an image reference, something is missing between the two characters of each.
const GAPS: [&[u8; 2]; 4] = [b"//", b"/:", b":@", b"/@"];

impl Case<'_> {
    /// The innermost of some hops that is not in a subchart. A library's definition serves many,
    /// so the call that gives it the wrong thing is at fault.
    fn own_site(&self, hops: &[Hop]) -> Option<Blame> {
        let depth = |source: u32| {
            let source = self.traced.trace.sources().get(source);
            source.map_or(0, |it| it.path().matches("/charts/").count())
        };
        let own_depth = depth(self.traced.file.source_number());
        let innermost = hops.last()?.site;
        let own = hops.iter().rev().map(|hop| hop.site).find(|it| depth(it.source) <= own_depth);
        Some(Blame::at(own.unwrap_or(innermost)).remark(innermost, "it is printed here"))
    }

    /// The `printf` that went wrong, or the action that printed a nil.
    pub(super) fn misformatted(&self) -> Option<Blame> {
        let mut hops = Vec::from_iter(self.traced.byte(self.range.start)?.hops());
        let printf = hops.iter().rposition(|hop| hop.kind == HopKind::Call("printf"));
        hops.truncate(printf.map_or(hops.len(), |at| at + 1));
        let null = hops.last().and_then(|hop| self.traced.trace.omission(hop.site));
        let blame = self.own_site(&hops)?;
        Some(blame.remark(null.map(line_from), "the value is left out here"))
    }

    /// A chart whose own value is a template lacks a `tpl`. A user cannot add one.
    pub(super) fn unexpanded(&self) -> Option<Blame> {
        let text = self.traced.byte(self.range.start)?;
        let action =
            actions(&text).last().filter(|_| self.traced.author(&text) == Author::Chart)?;
        let help = "pass the text through `tpl`, as in `tpl (toYaml .Values.name) $`";
        let blame = Blame::at(action).remark(self.traced.site_of(&text), "the template is here");
        Some(if text.is_serialized() {
            blame.help(help)
        } else {
            blame.help("pass the text through `tpl`, as in `tpl .Values.name $`")
        })
    }

    /// The part that an image lacks: the user's if they emptied it, or else where it is printed.
    pub(super) fn empty_part(&self) -> Option<Blame> {
        let written = self.traced.text(self.range.clone());
        let quote = usize::from(matches!(written, [b'"' | b'\'', _, ..]));
        let image = &written[quote..written.len() - quote];
        let gap = match image {
            [b'/' | b':' | b'@', ..] => 0,
            [.., b'/' | b':' | b'@'] => image.len(),
            _ => 1 + image.windows(2).position(|pair| GAPS.iter().any(|gap| pair == *gap))?,
        };
        let gap = self.range.start + quote + gap;
        // `printf` puts an empty argument before the text that leads up to it.
        let near = self.traced.stretches(gap.saturating_sub(1).max(self.range.start)..gap);
        let blanks = near.filter(|it| it.range().is_empty() && it.hops().next().is_some());
        let blanks = blanks.filter(|it| it.hops().last().is_some_and(|hop| !hop.kind.indents()));
        let part = blanks.max_by_key(|it| self.traced.author(it))?;
        if self.traced.author(&part) == Author::User {
            return Some(Blame::at(self.traced.site_of(&part)));
        }
        let hops = Vec::from_iter(part.hops());
        if let Some(null) = self.traced.trace.omission(hops.last()?.site) {
            return Some(Blame::at(line_from(null)));
        }
        Some(self.with_value(self.own_site(&hops)?, &part))
    }

    /// In a file, a value that a template prints bare needs quotes. Other text is wrong where it
    /// is written.
    pub(super) fn in_file(&self) -> Option<Blame> {
        let text = self.traced.byte(self.range.start)?;
        let before = self.traced.text(self.traced.document.start..self.range.start);
        let line_start = self.range.start - before.rsplit(|&byte| byte == b'\n').next()?.len();
        let action = actions(&text).last()?;
        let is_own = |it: &Stretch<'_>| actions(it).any(|site| site == action);
        let start = self.traced.stretches(line_start..self.range.end).find(is_own)?.range().start;
        // What starts its line, or follows the file's name, is a whole part of the file.
        let lead = self.traced.text(line_start..start).trim_ascii();
        let name = self.finding.field.as_deref()?.rsplit('[').next()?.trim_end_matches(']');
        let is_bare_value = !lead.is_empty()
            && lead.strip_suffix(b":").is_none_or(|key| !key.ends_with(name.as_bytes()))
            && self.traced.author(&text) != Author::Template
            && !text.is_serialized();
        let blame = Blame::at(action).help("print the whole value with `toJson`, which quotes it");
        is_bare_value.then(|| self.with_value(blame, &text))
    }

    fn with_value(&self, blame: Blame, value: &Stretch<'_>) -> Blame {
        match self.traced.author(value) {
            Author::Template => blame,
            _ => blame
                .remark(line_from(value.origin()), context::is_set(value.origin(), self.rendering)),
        }
    }
}
