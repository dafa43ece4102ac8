//! Who is to blame for a key or a value: the template that printed it, or whoever supplied it.

use std::cmp::Reverse;
use std::ops::Range;

use chartwright::SourceKind;
use chartwright::trace::{Author, HopKind, Site, Stretch};

use super::evidence::{Traced, line_from};
use super::settings::Shape;
use super::trial::Trials;
use super::{Evidence, Verdict};
use crate::code::Code;
use crate::diagnostic::Location;
use crate::finding::{Culprit, Finding, Span};

/// One of these passes for a part of nearly any name, number or quantity.
const PLACEHOLDERS: [&[u8]; 2] = [b"a", b"1"];
/// A value of more parts is a document, in which no placeholder cures anything.
const MOST_PARTS: usize = 12;

struct Case<'c, 'e> {
    finding: &'c Finding,
    span: Span,
    /// The span's bytes in the rendered file.
    range: Range<usize>,
    traced: Traced<'c>,
    evidence: &'c Evidence<'e>,
    trials: &'c Trials<'c, 'e>,
}

pub(super) fn verdict<'e>(
    finding: &Finding,
    evidence: &Evidence<'e>,
    trials: &Trials<'_, 'e>,
) -> Option<Verdict> {
    let span = finding.span?;
    let traced = evidence.traced(span)?;
    let case = Case { finding, span, range: traced.range(span), traced, evidence, trials };
    let verdict = match finding.culprit {
        Culprit::Key if finding.code == Code::DuplicateKey => case.repeated_key(),
        Culprit::Misplaced { columns } => case.misplaced(columns),
        Culprit::Key | Culprit::Misspelt | Culprit::Syntax => None,
        Culprit::Unquoted => case.unquoted(),
        Culprit::Missing | Culprit::Value if finding.body.is_some() => case.collection(),
        Culprit::Missing => case.blank(),
        Culprit::Value => case.go_notation().or_else(|| case.mishandled()).or_else(|| case.part()),
    };
    let verdict = verdict.unwrap_or_else(|| Verdict::at(case.traced.site(span)));
    Some(case.in_a_file(case.clash(verdict)))
}

/// The place of a span that explains a finding: that of the value in it, if it has one.
pub(super) fn locate(span: Span, evidence: &Evidence<'_>) -> Option<Location> {
    match evidence.traced(span) {
        Some(traced) => evidence.locate_site(supplier(&traced, span)),
        None => evidence.locate(span),
    }
}

fn supplier(traced: &Traced<'_>, span: Span) -> Site {
    match supplied(traced, traced.range(span)) {
        Some(stretch) => traced.site_of(&stretch),
        None => traced.site(span),
    }
}

/// The first of the user's stretches in a range, or else the first of the chart's values.
pub(super) fn supplied<'e>(traced: &Traced<'e>, range: Range<usize>) -> Option<Stretch<'e>> {
    let stretches = traced.stretches(range).filter(|it| traced.author(it) != Author::Template);
    stretches.min_by_key(|it| (Reverse(traced.author(it)), it.range().is_empty()))
}

impl Case<'_, '_> {
    /// The action that printed the span, or else the start of its line.
    fn printer(&self) -> Site {
        let own = self.traced.printer(self.range.start);
        own.unwrap_or_else(|| self.traced.site(self.span))
    }

    fn is_serialized(&self) -> bool {
        self.traced.byte(self.range.start).is_some_and(|it| it.is_serialized())
    }

    /// Quotes in the values are gone by the time that an action prints them.
    fn unquoted(&self) -> Option<Verdict> {
        if self.is_serialized() {
            return Some(Verdict::at(self.traced.site(self.span)).help("put it in quotes"));
        }
        Some(match self.traced.printer(self.range.start) {
            Some(action) => Verdict::at(action).help("print it with `quote`"),
            None => Verdict::at(self.traced.site(self.span)).help("put it in quotes"),
        })
    }

    /// A serialiser lays keys out in its own way, so the spaces are counted where the key is written.
    fn misplaced(&self, columns: isize) -> Option<Verdict> {
        let key = self.traced.byte(self.range.start).filter(Stretch::is_serialized)?;
        let (home, _) = self.finding.help.as_deref()?.rsplit_once(": ")?;
        let column_of = |stretch: &Stretch<'_>| {
            let place = self.traced.trace.sources().locate(stretch.origin())?;
            (stretch.origin().source == key.origin().source).then_some(place.column as isize)
        };
        let sibling = self.key_above(columns).and_then(|offset| self.traced.byte(offset));
        let help = match sibling.and_then(|it| Some(column_of(&it)? - column_of(&key)?)) {
            Some(columns) if columns != 0 => format!("{home}: {}", crate::decode::spaces(columns)),
            _ => home.to_owned(),
        };
        Some(Verdict::at(self.traced.site(self.span)).help(help))
    }

    /// The nearest key before the span that stands so many columns to its right.
    fn key_above(&self, columns: isize) -> Option<usize> {
        let before = self.traced.text(self.traced.document.start..self.range.start);
        let mut lines = before.rsplit(|&byte| byte == b'\n');
        let own_column = lines.next()?.len();
        let (wanted, mut start) =
            (own_column.checked_add_signed(columns)?, before.len() - own_column);
        lines.find_map(|line| {
            start -= line.len() + 1;
            let column = line.iter().position(|byte| !matches!(byte, b' ' | b'-'))?;
            (column == wanted).then_some(self.traced.document.start + start + column)
        })
    }

    /// A definition that serves many is less likely wrong than a line that repeats one of its keys.
    fn repeated_key(&self) -> Option<Verdict> {
        let first_span = self.finding.related.first()?.span;
        let first = self.traced.byte(self.traced.range(first_span).start)?;
        let again = self.traced.byte(self.range.start)?;
        let actions = |stretch: &Stretch<'_>| -> Vec<_> {
            stretch.hops().filter(|hop| hop.kind.is_action()).map(|hop| hop.site).collect()
        };
        let (first_actions, actions) = (actions(&first), actions(&again));
        if first.origin() == again.origin() {
            let second_call = actions.into_iter().find(|site| !first_actions.contains(site))?;
            return Some(Verdict::at(second_call));
        }
        let is_nearer =
            first_actions.len() < actions.len() && self.traced.author(&again) == Author::Template;
        is_nearer.then(|| {
            let verdict = Verdict::at(self.traced.site(first_span));
            verdict.remark(self.traced.site(self.span), "it is written again here")
        })
    }

    /// Of two things that do not go together, the user's is the one that came later.
    fn clash(&self, verdict: Verdict) -> Verdict {
        let trace = self.traced.trace;
        let is_users = |site: &Site| trace.author(site.origin()) == Author::User;
        if verdict.help.is_some() || is_users(&verdict.site) {
            return verdict;
        }
        let others = self.finding.related.iter().filter(|it| it.span.input == self.span.input);
        let other = others.map(|it| supplier(&self.traced, it.span)).find(is_users);
        match other.filter(|_| self.trials.beside(self.finding).is_some()) {
            Some(other) => {
                Verdict::at(other).remark(verdict.site, "it clashes with what is written here")
            }
            None => verdict,
        }
    }

    /// A flag has no line to edit, so the template that prints its value stands in for it.
    fn in_a_file(&self, verdict: Verdict) -> Verdict {
        let sources = self.traced.trace.sources();
        let is_flag =
            |site: Site| sources.get(site.source).map(|it| it.kind()) == Some(SourceKind::Flag);
        if !is_flag(verdict.site) {
            return verdict;
        }
        let printed = self.finding.body.map_or(self.range.clone(), |body| self.traced.range(body));
        let stretches =
            self.traced.stretches(printed).filter(|it| it.origin().source == verdict.site.source);
        let hops = stretches.take(1).flat_map(|it| it.hops());
        let action = hops.filter(|hop| hop.kind.is_action() && !is_flag(hop.site)).last();
        let (flag, site) = (verdict.site, action.map_or(verdict.site, |hop| hop.site));
        Verdict { site, ..verdict }
            .remark(flag, super::context::is_set(flag.origin(), self.evidence))
    }

    /// A template has the key, and a value may be all that is under it.
    fn collection(&self) -> Option<Verdict> {
        let body = self.traced.range(self.finding.body?);
        let first = self.traced.byte(body.start)?;
        if first.hops().any(|hop| hop.kind == HopKind::PrintedCollection) {
            return Some(Verdict::at(self.traced.printer(body.start)?).help(AS_YAML));
        }
        let key = self.traced.byte(self.range.start)?;
        if self.traced.author(&key) != Author::Template || !first.is_serialized() {
            return None;
        }
        // A serialiser's output starts with an empty stretch for the value as a whole.
        let lead = self.traced.stretches(self.range.end..body.start + 1);
        let whole = lead
            .filter(|it| it.is_serialized())
            .find(|it| self.traced.author(it) != Author::Template)?;
        let last = self.traced.byte(body.end.checked_sub(1)?)?;
        let serializer =
            |it: &Stretch<'_>| it.hops().find(|hop| hop.kind.serializes()).map(|hop| hop.site);
        (serializer(&whole) == serializer(&last)).then(|| Verdict::at(line_from(whole.origin())))
    }

    /// A value that the user emptied, where the template prints nothing after a key.
    fn blank(&self) -> Option<Verdict> {
        let rest = self.traced.text(self.range.start..self.traced.document.end);
        let line_end = self.range.start + rest.iter().take_while(|&&byte| byte != b'\n').count();
        let emptied = self.traced.stretches(self.range.start..line_end).find_map(|stretch| {
            if self.traced.author(&stretch) == Author::User {
                return Some(self.traced.site_of(&stretch));
            }
            let action = stretch.hops().filter(|hop| hop.kind.is_action()).last()?;
            self.traced.trace.deleting_null(action.site).map(line_from)
        });
        emptied.map(Verdict::at)
    }

    /// The template lacks a `toYaml`, unless the user gave a map where the chart has a scalar.
    fn go_notation(&self) -> Option<Verdict> {
        let (action, value) = self.traced.stretches(self.range.clone()).find_map(|stretch| {
            Some((crate::traps::go_notation(&self.traced, &stretch)?, stretch))
        })?;
        let setting = self.evidence.merged().at(value.origin());
        let default = setting.and_then(|it| self.evidence.defaults().named(&it.path));
        Some(match default.filter(|it| it.shape != Shape::Collection) {
            Some(default) if self.traced.author(&value) == Author::User => {
                let help = format!("the chart expects a single value for `{}`", default.path);
                Verdict::at(line_from(value.origin())).help(help)
            }
            _ => Verdict::at(action).help(AS_YAML),
        })
    }

    /// A good value that the template spoils: it quotes it, changes it, or fails to encode it.
    fn mishandled(&self) -> Option<Verdict> {
        if self.is_serialized() {
            return None;
        }
        if self.finding.code == Code::InvalidBase64 {
            return Some(Verdict::at(self.printer()));
        }
        self.trials.beside(self.finding)?;
        if let [b'"' | b'\'', inner @ .., _] = self.traced.text(self.range.clone())
            && !inner.is_empty()
            && self.cures(self.range.clone(), inner)
        {
            return Some(Verdict::at(self.printer()).help("print it without quotes"));
        }
        let changed = supplied(&self.traced, self.range.clone()).filter(|it| !it.is_verbatim())?;
        let Shape::Text(original) = &self.evidence.merged().at(changed.origin())?.shape else {
            return None;
        };
        let call = changed.hops().filter(|hop| !hop.kind.is_action()).last()?;
        (!original.is_empty() && self.cures(self.range.clone(), original)).then(|| {
            Verdict::at(call.site).help("the value is good until this function changes it")
        })
    }

    /// Of the parts of a value, the one that it would pass without, and the user's before others.
    fn part(&self) -> Option<Verdict> {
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
        let nil = part.hops().filter(|hop| hop.kind == HopKind::PrintedNil).last();
        let null = nil.and_then(|hop| self.traced.trace.deleting_null(hop.site));
        Some(Verdict::at(null.map_or_else(|| self.traced.site_of(part), line_from)))
    }

    /// `bytes` count from the start of the rendered file.
    fn cures(&self, bytes: Range<usize>, replacement: &[u8]) -> bool {
        let start = self.traced.document.start;
        self.trials.cures(self.finding, bytes.start - start..bytes.end - start, replacement)
    }
}

const AS_YAML: &str = "print it with `toYaml` and `nindent`";
