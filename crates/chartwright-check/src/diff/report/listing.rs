//! The changes as lines, each with a mark in its first column, as in a patch.

use std::collections::BTreeMap;

use chartwright::Tree;
use chartwright::internal::TreeInternals;
use chartwright_kube::phrases::counted;
use chartwright_yaml::Dialect;
use chartwright_yaml::terminal::escape_line;
use serde_json::Value;

use super::Diff;
use crate::diff::change::{Action, Change, FieldChange, Line, Restart};
use crate::diff::masking::HIDDEN;

/// A map or a list that is added or removed whole is shown up to this many lines.
const MOST_LINES: usize = 40;
/// A file in a ConfigMap is put down to no more causes than this.
const MOST_CAUSES: usize = 5;
/// Two values that are longer than this together get a line each.
const LONGEST_PAIR: usize = 90;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Added,
    Removed,
    Changed,
    Plain,
    /// A cause, or another remark.
    Aside,
}

pub(super) struct Row {
    pub mark: Mark,
    pub is_heading: bool,
    /// The whole line, with its control characters escaped.
    pub text: String,
}

#[derive(Default)]
struct Listing(Vec<Row>);

pub(super) fn rows(diff: &Diff) -> Vec<Row> {
    let objects = diff.changes.iter().filter(|it| it.fields.iter().any(|it| it.folded.is_some()));
    rows_of_many(diff, objects.count())
}

/// The same where one change may stand for many objects, so that those must be counted beforehand.
pub(super) fn rows_of_many(diff: &Diff, with_folded_fields: usize) -> Vec<Row> {
    let mut listing = Listing::default();
    diff.changes.iter().filter(|it| has_own_paragraph(it)).for_each(|it| listing.object(it));
    listing.folded(&diff.changes, with_folded_fields);
    listing.defaults(diff);
    listing.restarts(&diff.changes);
    for remark in &diff.remarks {
        listing.0.push(Row { mark: Mark::Aside, is_heading: false, text: (*remark).to_owned() });
        listing.end_paragraph();
    }
    listing.0
}

/// Folded fields and restarts are listed for all objects together.
fn has_own_paragraph(change: &Change) -> bool {
    match change.fields.is_empty() {
        true => change.action != Action::Update || change.restart.is_none(),
        false => change.fields.iter().any(|it| it.folded.is_none()),
    }
}

impl Listing {
    fn add(&mut self, mark: Mark, depth: usize, text: &str) {
        let sign = match mark {
            Mark::Added => '+',
            Mark::Removed => '-',
            Mark::Changed => '~',
            Mark::Plain | Mark::Aside => ' ',
        };
        let text = format!("{sign} {}{}", "  ".repeat(depth), escape_line(text));
        self.0.push(Row { mark, is_heading: depth == 0, text: text.trim_end().to_owned() });
    }

    fn end_paragraph(&mut self) {
        self.0.push(Row { mark: Mark::Plain, is_heading: false, text: String::new() });
    }

    fn heading(&mut self, text: &str) {
        self.0.push(Row { mark: Mark::Plain, is_heading: true, text: text.to_owned() });
    }

    fn object(&mut self, change: &Change) {
        let (mark, remark) = match change.action {
            Action::Create if change.is_hook => (Mark::Added, ", a hook, is created"),
            Action::Create => (Mark::Added, " is created"),
            Action::Update => (Mark::Changed, ""),
            Action::Replace if change.is_hook => (Mark::Changed, ", a hook, is created anew"),
            Action::Replace => (Mark::Changed, " is created anew"),
            Action::Delete => (Mark::Removed, " is deleted"),
            Action::Keep => (Mark::Removed, " leaves the release, and stays in the cluster"),
        };
        self.add(mark, 0, &format!("{}{remark}", name(change)));
        if let Some(cause) = &change.cause {
            self.add(Mark::Aside, 1, &format!("because of {cause}"));
        }
        let mut fields = change.fields.iter().filter(|it| it.folded.is_none()).peekable();
        while let Some(field) = fields.next() {
            self.field(field);
            let is_last = fields.peek().is_none_or(|next| causes(next) != causes(field));
            for cause in causes(field).iter().filter(|_| is_last) {
                self.add(Mark::Aside, 2, &format!("because of {cause}"));
            }
        }
        self.end_paragraph();
    }

    fn field(&mut self, field: &FieldChange) {
        let path = &field.path;
        let shown = |value, is_default| match (on_one_line(value), is_default) {
            (Some(text), true) => Some(text + " (default)"),
            (text, _) => text,
        };
        match (&field.old, &field.new) {
            _ if field.is_regenerated => {
                self.add(Mark::Changed, 1, &format!("{path} is generated anew"))
            }
            (None, None) => {
                self.add(Mark::Changed, 1, &format!("{path}:"));
                self.lines(&field.lines);
            }
            (None, Some(value)) => self.whole(Mark::Added, path, value),
            (Some(value), None) => self.whole(Mark::Removed, path, value),
            (Some(old), Some(new)) if old == new => {
                self.add(Mark::Changed, 1, &format!("{path}: a secret changes"));
            }
            (Some(old), Some(new)) => {
                match shown(old, field.old_is_default).zip(shown(new, field.new_is_default)) {
                    Some((old, new)) if old.len() + new.len() <= LONGEST_PAIR => {
                        self.add(Mark::Changed, 1, &format!("{path}: {old} → {new}"));
                    }
                    _ => {
                        self.add(Mark::Changed, 1, &format!("{path}:"));
                        self.block(Mark::Removed, old);
                        self.block(Mark::Added, new);
                    }
                }
            }
        }
    }

    fn whole(&mut self, mark: Mark, path: &str, value: &Value) {
        match on_one_line(value) {
            Some(text) => self.add(mark, 1, &format!("{path}: {text}")),
            None => {
                self.add(mark, 1, &format!("{path}:"));
                self.block(mark, value);
            }
        }
    }

    fn block(&mut self, mark: Mark, value: &Value) {
        let text = value.as_str().map_or_else(|| yaml(value), str::to_owned);
        let mut lines = text.lines();
        lines.by_ref().take(MOST_LINES).for_each(|line| self.add(mark, 2, line));
        let others = lines.count();
        if others > 0 {
            self.add(Mark::Aside, 2, &format!("and {}", counted(others, "more line")));
        }
    }

    fn lines(&mut self, lines: &[Line]) {
        let mut next = None;
        for line in lines {
            if let Some(number) = line.new {
                if next.is_some_and(|next| next != number) {
                    self.add(Mark::Aside, 2, "…");
                }
                next = Some(number + 1);
            }
            let mark = match (line.old, line.new) {
                (None, _) => Mark::Added,
                (_, None) => Mark::Removed,
                _ => Mark::Plain,
            };
            self.add(mark, 2, &line.text);
        }
    }

    /// A key's values are named if they are the same everywhere.
    fn folded(&mut self, changes: &[Change], objects: usize) {
        let mut keys = BTreeMap::new();
        for field in changes.iter().flat_map(|it| &it.fields) {
            let Some(key) = &field.folded else { continue };
            let detail = match [&field.old, &field.new].map(|it| it.as_ref().map_or("", text_of)) {
                _ if field.is_regenerated => " (of generated text)".to_owned(),
                [HIDDEN, _] => String::new(),
                [old, new] => format!(" {old} → {new}"),
            };
            let known = keys.entry(key).or_insert_with(|| detail.clone());
            if *known != detail {
                known.clear();
            }
        }
        let described = keys.into_iter().map(|(key, detail)| format!("{key}{detail}"));
        let described = Vec::from_iter(described).join(", ");
        if !described.is_empty() {
            self.add(Mark::Changed, 0, &format!("in {}: {described}", counted(objects, "object")));
            self.end_paragraph();
        }
    }

    fn defaults(&mut self, diff: &Diff) {
        if diff.defaults.is_empty() {
            return;
        }
        self.heading("Changed defaults that reach this release:");
        for default in &diff.defaults {
            let [old, new] = [&default.old, &default.new]
                .map(|it| on_one_line(it).unwrap_or_else(|| "(several lines)".to_owned()));
            self.add(Mark::Plain, 1, &format!("{}: {old} → {new}", default.key));
        }
        self.end_paragraph();
    }

    fn restarts(&mut self, changes: &[Change]) {
        for (restart, heading) in [
            (Restart::Rolling, "Pods restart, a few at a time:"),
            (Restart::AllAtOnce, "Pods restart, all at once:"),
            (Restart::Deferred, "Running pods stay as they are until they are deleted:"),
        ] {
            let mut workloads = changes.iter().filter(|it| it.restart == Some(restart)).peekable();
            if workloads.peek().is_some() {
                self.heading(heading);
                workloads.for_each(|it| self.add(Mark::Plain, 1, &name(it)));
                self.end_paragraph();
            }
        }
    }
}

/// The distinct causes of a field and of its lines.
fn causes(field: &FieldChange) -> Vec<String> {
    let mut causes = Vec::new();
    for cause in field.cause.iter().chain(field.lines.iter().flat_map(|it| &it.cause)) {
        let cause = cause.to_string();
        if causes.len() < MOST_CAUSES && !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    causes
}

fn name(change: &Change) -> String {
    match &change.namespace {
        Some(namespace) => format!("{} in {namespace}", change.object),
        None => change.object.clone(),
    }
}

fn text_of(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A scalar or an empty collection as YAML, so that `"1"` and `1` can be told apart.
fn on_one_line(value: &Value) -> Option<String> {
    match value {
        Value::Array(items) if !items.is_empty() => None,
        Value::Object(entries) if !entries.is_empty() => None,
        Value::String(text) if text.trim_end().contains('\n') => None,
        _ => Some(match yaml(value).trim_end() {
            folded if folded.contains('\n') => value.to_string(),
            line => line.to_owned(),
        }),
    }
}

fn yaml(value: &Value) -> String {
    Tree::from_serialize(value).unwrap_or_default().to_yaml(Dialect::V2)
}
