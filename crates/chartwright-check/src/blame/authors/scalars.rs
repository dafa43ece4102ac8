//! The blame for a string, a number or a blank.

use std::cmp::Reverse;

use chartwright::internal::TraceInternals;
use chartwright::trace::{Author, HopKind, Site, Stretch};

use super::{Case, supplied};
use crate::analysis::{Shape, actions, line_from};
use crate::blame::Blame;
use crate::code::Code;

/// One of these passes for a part of nearly any name, number or quantity.
const PLACEHOLDERS: [&[u8]; 2] = [b"a", b"1"];
/// A value of more parts is a document, in which no placeholder cures anything.
const MOST_PARTS: usize = 12;

impl Case<'_> {
    /// The action that printed the span, or else the start of its line.
    fn printer(&self) -> Site {
        let own = self.traced.printer(self.range.start);
        own.unwrap_or_else(|| self.traced.site(self.span))
    }

    fn is_serialized(&self) -> bool {
        self.traced.byte(self.range.start).is_some_and(|it| it.is_serialized())
    }

    /// Quotes in the values are gone by the time that an action prints them.
    pub(super) fn unquoted(&self) -> Option<Blame> {
        if self.is_serialized() {
            return Some(Blame::at(self.traced.site(self.span)).help("put it in quotes"));
        }
        Some(match self.traced.printer(self.range.start) {
            Some(action) => Blame::at(action).help("print it with `quote`"),
            None => Blame::at(self.traced.site(self.span)).help("put it in quotes"),
        })
    }

    /// The user's value that is printed after a key, or that the user left out there.
    pub(super) fn set_by_user(&self) -> Option<Blame> {
        let rest = self.traced.text(self.range.start..self.traced.document.end);
        let line_end = self.range.start + rest.iter().take_while(|&&byte| byte != b'\n').count();
        let emptied = self.traced.stretches(self.range.start..line_end).find_map(|stretch| {
            if self.traced.author(&stretch) == Author::User {
                return Some(self.traced.site_of(&stretch));
            }
            self.traced.trace.omission(actions(&stretch).last()?).map(line_from)
        });
        emptied.map(Blame::at)
    }

    /// The template lacks a `toYaml`, unless the user gave a map where the chart has a scalar.
    pub(super) fn go_notation(&self) -> Option<Blame> {
        let mut stretches = self.traced.stretches(self.range.clone());
        let printed = stretches.find_map(|it| Some((self.traced.go_notation(&it)?, it)));
        // The rule also knows the lists that a function has turned into text.
        let converted = || {
            let first = self.traced.byte(self.range.start)?;
            let action =
                actions(&first).last().filter(|_| self.finding.code == Code::GoNotation)?;
            Some((action, first))
        };
        let (action, value) = printed.or_else(converted)?;
        let setting = self.rendering.merged().at(value.origin());
        let default = setting.and_then(|it| self.rendering.defaults().named(&it.path));
        Some(match default.filter(|it| it.shape != Shape::Collection) {
            Some(default) if self.traced.author(&value) == Author::User => {
                let help = format!("the chart expects a single value for `{}`", default.path);
                Blame::at(line_from(value.origin())).help(help)
            }
            _ => self.as_yaml(action),
        })
    }

    /// A good value that the template spoils: it quotes it, changes it, or fails to encode it.
    pub(super) fn mishandled(&self) -> Option<Blame> {
        if self.is_serialized() {
            return None;
        }
        if self.finding.code == Code::InvalidBase64 {
            return Some(Blame::at(self.printer()));
        }
        self.trials.beside(self.finding)?;
        if let [b'"' | b'\'', inner @ .., _] = self.traced.text(self.range.clone())
            && !inner.is_empty()
            && self.cures(self.range.clone(), inner)
        {
            return Some(Blame::at(self.printer()).help("print it without quotes"));
        }
        let changed = supplied(&self.traced, self.range.clone()).filter(|it| !it.is_verbatim())?;
        let Shape::Text(original) = &self.rendering.merged().at(changed.origin())?.shape else {
            return None;
        };
        let call = changed.hops().filter(|hop| !hop.kind.is_action()).last()?;
        (!original.is_empty() && self.cures(self.range.clone(), original))
            .then(|| Blame::at(call.site).help("the value is good until this function changes it"))
    }

    /// Of the parts of a value, the one that it would pass without, and the user's before others.
    pub(super) fn part(&self) -> Option<Blame> {
        let is_quote = |it: &Stretch<'_>| matches!(self.traced.text(it.range()), b"\"" | b"'");
        let is_idle = |it: &Stretch<'_>| {
            it.range().is_empty() && it.hops().last().is_none_or(|hop| hop.kind.indents())
        };
        let parts =
            self.traced.stretches(self.range.clone()).filter(|it| !is_quote(it) && !is_idle(it));
        let mut parts: Vec<_> = parts.take(MOST_PARTS).collect();
        parts.sort_by_key(|it| (Reverse(self.traced.author(it)), it.range().is_empty()));
        let is_tried = parts.len() > 1 && self.trials.beside(self.finding).is_some();
        let is_at_fault = |part: &&Stretch<'_>| {
            let (range, text) = (part.range(), self.traced.text(part.range()));
            let opening =
                usize::from(range.start == self.range.start && matches!(text, [b'"' | b'\'', ..]));
            let closing =
                usize::from(range.end == self.range.end && matches!(text, [_, .., b'"' | b'\'']));
            let inner = range.start + opening..range.end - closing;
            PLACEHOLDERS.iter().any(|placeholder| self.cures(inner.clone(), placeholder))
        };
        let part = parts.iter().filter(|_| is_tried).find(is_at_fault).or(parts.first())?;
        // Chart.yaml has rules of its own, which a template must bridge.
        let source = self.traced.trace.sources().get(part.origin().source);
        if source.is_some_and(|it| it.path().ends_with("Chart.yaml")) {
            return Some(Blame::at(actions(part).last()?));
        }
        let nil = part.hops().filter(|hop| hop.kind == HopKind::PrintedNil).last();
        let null = nil.and_then(|hop| self.traced.trace.omission(hop.site));
        Some(Blame::at(null.map_or_else(|| self.traced.site_of(part), line_from)))
    }
}
