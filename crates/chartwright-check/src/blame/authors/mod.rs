//! Who is to blame for a key or a value: the template that printed it, or whoever supplied it.

mod keys;
mod links;
mod scalars;
mod strings;

use std::cmp::Reverse;
use std::ops::Range;

use chartwright::SourceKind;
use chartwright::internal::SourceEdit;
use chartwright::trace::{Author, HopKind, Site, Stretch};

use super::Blame;
use super::trial::Trials;
use crate::analysis::{Rendering, Traced, actions};
use crate::code::Code;
use crate::diagnostic::Location;
use crate::finding::{Finding, SourceOfFault, Span};

struct Case<'c> {
    finding: &'c Finding,
    span: Span,
    /// The span's bytes in the rendered file.
    range: Range<usize>,
    traced: Traced<'c>,
    rendering: &'c Rendering,
    trials: &'c Trials<'c>,
}

pub(super) fn blame(
    finding: &Finding,
    rendering: &Rendering,
    trials: &Trials<'_>,
) -> Option<Blame> {
    let span = finding.span?;
    let traced = rendering.traced(span)?;
    let case = Case { finding, span, range: traced.range(span), traced, rendering, trials };
    let blame = match finding.at_fault {
        SourceOfFault::Key if finding.code == Code::DuplicateKey => case.repeated_key(),
        SourceOfFault::Key if finding.code == Code::ConflictingFields => case.set_by_user(),
        SourceOfFault::Misplaced { columns } => case.misplaced(columns),
        SourceOfFault::Misformatted => case.misformatted(),
        SourceOfFault::Unexpanded => case.unexpanded(),
        SourceOfFault::Syntax if finding.code == Code::InvalidFile => case.in_file(),
        SourceOfFault::Value if finding.code == Code::InvalidImage => {
            case.empty_part().or_else(|| case.part())
        }
        SourceOfFault::Key | SourceOfFault::Misspelt | SourceOfFault::Syntax => None,
        SourceOfFault::Link { holder } => return Some(case.in_a_file(case.link(holder))),
        SourceOfFault::Unquoted => case.unquoted(),
        SourceOfFault::Missing | SourceOfFault::Value if finding.body.is_some() => {
            case.lone_selector().or_else(|| case.meant_as_text()).or_else(|| case.collection())
        }
        SourceOfFault::Missing => case.set_by_user(),
        SourceOfFault::Value => {
            let printed = case.unprinted_volumes().or_else(|| case.go_notation());
            printed.or_else(|| case.mishandled()).or_else(|| case.part())
        }
    };
    let blame = blame.unwrap_or_else(|| Blame::at(case.traced.site(span)));
    Some(case.in_a_file(case.clash(blame)))
}

/// The place of a span that explains a finding: that of the value in it, if it has one.
pub(super) fn locate(finding: &Finding, span: Span, rendering: &Rendering) -> Option<Location> {
    let span = rendering.texts.as_rendered(span).unwrap_or(span);
    match rendering.traced(span) {
        // The other end of a link is shown in its own template too.
        Some(traced) if matches!(finding.at_fault, SourceOfFault::Link { .. }) => {
            rendering.locate_site(traced.site_on_line(span))
        }
        Some(traced) => rendering.locate_site(supplier(&traced, span)),
        None => rendering.locate(span),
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

impl Case<'_> {
    /// Of two things that do not go together, the user's is the one that came later.
    fn clash(&self, blame: Blame) -> Blame {
        let trace = self.traced.trace;
        let is_users = |site: &Site| trace.author(site.origin()) == Author::User;
        if blame.help.is_some() || is_users(&blame.site) {
            return blame;
        }
        let others = self.finding.related.iter().filter(|it| it.span.input == self.span.input);
        let other = others.map(|it| supplier(&self.traced, it.span)).find(is_users);
        match other.filter(|_| self.trials.beside(self.finding).is_some()) {
            Some(other) => {
                Blame::at(other).remark(blame.site, "it clashes with what is written here")
            }
            None => blame,
        }
    }

    /// A flag has no line to edit, so the template that prints its value stands in for it.
    fn in_a_file(&self, blame: Blame) -> Blame {
        let sources = self.traced.trace.sources();
        let is_flag =
            |site: Site| sources.get(site.source).map(|it| it.kind()) == Some(SourceKind::Flag);
        if !is_flag(blame.site) {
            return blame;
        }
        let printed = self.finding.body.map_or(self.range.clone(), |body| self.traced.range(body));
        let stretches =
            self.traced.stretches(printed).filter(|it| it.origin().source == blame.site.source);
        let action =
            stretches.take(1).flat_map(|it| actions(&it)).filter(|&it| !is_flag(it)).last();
        let (flag, site) = (blame.site, action.unwrap_or(blame.site));
        Blame { site, ..blame }.remark(flag, super::context::is_set(flag.origin(), self.rendering))
    }

    /// For an action that prints a map or a list in Go's notation.
    fn as_yaml(&self, action: Site) -> Blame {
        let printed = self.finding.body.map_or(self.range.clone(), |body| self.traced.range(body));
        let before = self.traced.text(self.traced.document.start..printed.start);
        let starts_line =
            before.rsplit(|&it| it == b'\n').take(1).all(|it| it.trim_ascii().is_empty());
        let follows_key = before.ends_with(b": ");
        let is_whole_value = follows_key || starts_line;
        let is_string_wanted = is_whole_value && self.is_string_wanted(printed.clone());
        let sources = self.traced.trace.sources();
        let edits = match is_string_wanted {
            true => SourceEdit::pipe(sources, action, "toJson | quote").map(|edit| vec![edit]),
            false => SourceEdit::serialize(sources, action),
        };
        let help = match (is_whole_value, is_string_wanted) {
            (true, false) => "print it with `toYaml` and `nindent`",
            (true, true) => "print it with `toJson | quote`, or a list with `join \",\" | quote`",
            (false, _) => "print it with `toJson`, or a list's items with `join \",\"`",
        };
        let blame = Blame::at(action).help(help);
        let is_bare = self.traced.byte(printed.start).is_some_and(|it| {
            it.hops().any(|hop| hop.site == action && hop.kind == HopKind::PrintedCollection)
        });
        Blame {
            repairs: Some(Vec::from_iter(edits.filter(|_| is_whole_value && is_bare))),
            ..blame
        }
    }

    /// Whether the field that is printed there takes a string, and neither a map nor a list.
    fn is_string_wanted(&self, printed: Range<usize>) -> bool {
        let passes = |text: &[u8]| self.cures(printed.clone(), text);
        !passes(b"{}") && !passes(b"[]") && passes(b"a")
    }

    /// `bytes` count from the start of the rendered file.
    fn cures(&self, bytes: Range<usize>, replacement: &[u8]) -> bool {
        let start = self.traced.document.start;
        self.trials.cures(self.finding, bytes.start - start..bytes.end - start, replacement)
    }
}
