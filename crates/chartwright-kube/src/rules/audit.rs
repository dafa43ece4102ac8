//! The tests that rules are built from.
//!
//! A test accepts an absent field, so a required field is tested by `required` as well.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::names::Format;
use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::phrases::{alternatives, quoted};
use crate::quantity::Quantity;
use crate::reason::Reason;
use crate::spelling::nearest;

/// A volume has over twenty kinds of source, and a message names only the first.
const MOST_NAMED: usize = 7;

/// Collects the findings of one object, at most one for each field.
#[derive(Default)]
pub(crate) struct Audit {
    /// The minor version of Kubernetes.
    pub minor: u32,
    pub findings: Vec<Finding>,
    reported: HashSet<Option<String>>,
}

impl Audit {
    pub fn new(minor: u32) -> Audit {
        Audit { minor, ..Audit::default() }
    }

    pub fn report(&mut self, finding: Finding) {
        let is_error = finding.code.is_refusal();
        if !is_error || self.reported.insert(finding.field.clone()) {
            self.findings.push(finding);
        }
    }

    /// Runs some rules, and tells whether they found nothing.
    pub fn passes(&mut self, rules: impl FnOnce(&mut Audit)) -> bool {
        let earlier = self.findings.len();
        rules(self);
        self.findings.len() == earlier
    }

    /// Runs rules that a plain create does not apply, and gives their findings this code and note.
    pub fn with_reason(&mut self, code: Reason, note: &str, rules: impl FnOnce(&mut Audit)) {
        let mut audit = Audit::new(self.minor);
        rules(&mut audit);
        let fresh = audit.findings.into_iter().filter(|it| !self.reported.contains(&it.field));
        self.findings.extend(fresh.map(|finding| Finding { code, ..finding }.note(note)));
    }

    /// Requires more than `""`, `0` or `[]`, and tells whether it is there.
    pub fn required(&mut self, field: Field<'_>) -> bool {
        self.required_when(field, "")
    }

    /// As `required`, with a reason that is the text after "needs `key`".
    pub fn required_when(&mut self, field: Field<'_>, reason: &str) -> bool {
        if !field.is_set() {
            self.missing(field, reason);
        }
        field.is_set()
    }

    pub fn all_required<'a>(&mut self, parent: Field<'a>, keys: &[&'a str]) {
        for key in keys {
            self.required(parent.at(key));
        }
    }

    pub fn missing(&mut self, field: Field<'_>, reason: &str) {
        let message = match field.parent().filter(|parent| !parent.is_list()) {
            _ if field.int().is_some() => format!("{} must not be 0 {reason}", field.name()),
            Some(owner) if !field.is_written() => {
                format!("{} needs {} {reason}", owner.name(), field.name())
            }
            _ => format!("{} must not be empty {reason}", field.name()),
        };
        self.report(Finding::new(Reason::MissingField, field, message.trim_end()));
    }

    /// `demand` is the text after "must".
    pub fn invalid(&mut self, field: Field<'_>, demand: impl Display) {
        let message = format!("{} must {demand}", field.stated("but"));
        self.report(Finding::new(Reason::InvalidValue, field, message));
    }

    pub fn ensure(&mut self, holds: bool, field: Field<'_>, demand: impl Display) {
        if !holds {
            self.invalid(field, demand);
        }
    }

    /// Refuses a field that is there at all. `reason` is the text after "is not allowed".
    pub fn forbidden(&mut self, field: Field<'_>, reason: impl Display) {
        if field.is_present() {
            let message = format!("{} is not allowed {reason}", field.name());
            self.report(Finding::at_key(Reason::ConflictingFields, field, message));
        }
    }

    /// As `forbidden`, but lets `""`, `0`, `false` and `[]` pass.
    pub fn unset(&mut self, field: Field<'_>, reason: impl Display) {
        if field.is_set() {
            self.forbidden(field, reason);
        }
    }

    /// An enumeration in which `""` means the default.
    pub fn one_of(&mut self, field: Field<'_>, allowed: &[&str]) {
        if field.is_set() {
            self.strictly_one_of(field, allowed);
        }
    }

    pub fn required_one_of(&mut self, field: Field<'_>, allowed: &[&str]) {
        if self.required_when(field, &format!("({})", alternatives(allowed))) {
            self.one_of(field, allowed);
        }
    }

    /// An enumeration in which only absence means the default.
    pub fn strictly_one_of(&mut self, field: Field<'_>, allowed: &[&str]) {
        if !(field.is_present() || field.is_item()) || allowed.contains(&field.text()) {
            return;
        }
        let message = format!("{} must be {}", field.stated("but"), alternatives(allowed));
        let finding = Finding::new(Reason::InvalidValue, field, message);
        self.report(match nearest(field.text(), allowed.iter().copied()) {
            Some(meant) => finding.suggest(meant),
            None => finding,
        });
    }

    pub fn each_one_of(&mut self, list: Field<'_>, allowed: &[&str]) {
        list.items().for_each(|item| self.strictly_one_of(item, allowed));
    }

    /// A string of some format, or `""`.
    pub fn format(&mut self, field: Field<'_>, format: Format) {
        if field.is_set() {
            self.strict_format(field, format);
        }
    }

    pub fn required_format(&mut self, field: Field<'_>, format: Format) {
        if self.required(field) {
            self.strict_format(field, format);
        }
    }

    /// As `format`, but `""` is held to the format too.
    pub fn strict_format(&mut self, field: Field<'_>, format: Format) {
        if (field.is_present() || field.is_item()) && !format.admits(field.text()) {
            let message = format!("{} is not {}", field.stated("which"), format.noun());
            self.report(
                Finding::new(format.code(), field, message).help(format.advice(field.text())),
            );
        }
    }

    pub fn each_format(&mut self, list: Field<'_>, format: Format) {
        list.items().for_each(|item| self.strict_format(item, format));
    }

    pub fn key_format(&mut self, entry: Field<'_>, format: Format) {
        if !format.admits(entry.key()) {
            let message = format!("the key {} is not {}", quoted(entry.key()), format.noun());
            self.report(
                Finding::at_key(format.code(), entry, message).help(format.advice(entry.key())),
            );
        }
    }

    pub fn within(&mut self, field: Field<'_>, range: RangeInclusive<i64>) {
        if field.int().is_some_and(|number| !range.contains(&number)) {
            self.invalid(field, format_args!("be from {} to {}", range.start(), range.end()));
        }
    }

    pub fn port_number(&mut self, field: Field<'_>) {
        self.within(field, 1..=65535);
    }

    pub fn at_least(&mut self, field: Field<'_>, least: i64) {
        if field.int().is_some_and(|number| number < least) {
            self.invalid(field, format_args!("be at least {least}"));
        }
    }

    pub fn none_negative<'a>(&mut self, parent: Field<'a>, keys: &[&'a str]) {
        keys.iter().for_each(|key| self.at_least(parent.get(key), 0));
    }

    pub fn not_negative_quantity(&mut self, field: Field<'_>) {
        self.ensure(
            field.quantity().is_none_or(|amount| amount >= Quantity::ZERO),
            field,
            "not be negative",
        );
    }

    pub fn positive_quantity(&mut self, field: Field<'_>) {
        self.ensure(
            field.quantity().is_none_or(|amount| amount > Quantity::ZERO),
            field,
            "be above 0",
        );
    }

    pub fn at_most_items(&mut self, list: Field<'_>, most: usize) {
        self.ensure(list.len() <= most, list, format_args!("have no more items than {most}"));
    }

    pub fn at_most_bytes(&mut self, field: Field<'_>, most: usize) {
        self.ensure(field.text().len() <= most, field, format_args!("have at most {most} bytes"));
    }

    /// Requires that no two strings are equal, the empty ones apart.
    pub fn unique<'a>(&mut self, fields: impl Iterator<Item = Field<'a>>) {
        self.unique_by(
            fields.filter(|field| field.is_set()).map(|field| (field, field.text())),
            "",
        );
    }

    /// Requires that no two keys are equal. `what` names the key, unless it is the field's value.
    pub fn unique_by<'a, K: Eq + Hash>(
        &mut self,
        keyed: impl Iterator<Item = (Field<'a>, K)>,
        what: &str,
    ) {
        let mut seen = HashMap::new();
        for (field, key) in keyed {
            if let Some(first) = seen.insert(key, field) {
                let message = match what {
                    "" => format!("{} is already in use", field.stated("which")),
                    _ => format!("{} repeats the {what} of an earlier item", field.name()),
                };
                self.report(
                    Finding::new(Reason::DuplicateValue, field, message)
                        .related(first, "first used here"),
                );
            }
        }
    }

    /// The first of some alternative members that is there. A second is refused.
    pub fn at_most_one<'a>(&mut self, parent: Field<'a>, keys: &[&str]) -> Option<Field<'a>> {
        let mut given =
            parent.entries().filter(|(key, entry)| entry.is_present() && keys.contains(key));
        let (first_key, first) = given.next()?;
        if let Some((key, second)) = given.next() {
            let message = format!("{} has both `{first_key}` and `{key}`", parent.name());
            let finding = Finding::at_key(Reason::ConflictingFields, second, message);
            let help = "keep one; values are merged, so set the one from the defaults to null";
            self.report(finding.related(first, "the other one").help(help));
        }
        Some(first)
    }

    pub fn exactly_one<'a>(&mut self, parent: Field<'a>, keys: &[&str]) -> Option<Field<'a>> {
        let chosen = self.at_most_one(parent, keys);
        if chosen.is_none() {
            let message = format!(
                "{} needs {}",
                parent.name(),
                alternatives(&keys[..keys.len().min(MOST_NAMED)])
            );
            self.report(
                Finding::new(Reason::MissingField, parent, message)
                    .at_fault(SourceOfFault::Missing),
            );
        }
        chosen
    }
}
