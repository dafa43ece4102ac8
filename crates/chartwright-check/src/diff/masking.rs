//! Takes secrets out of changes. A field may print a secret although nothing in its name says so.

use std::cell::OnceCell;

use chartwright::internal::ReleaseBuilderInternals;
use chartwright_kube::schema::Catalog;
use chartwright_kube::{Field, update};
use chartwright_yaml::secrets::{SecretValues, is_secret_name, mask_text};
use serde_json::Value;

use super::change::{Cause, Change};
use super::passwords::entries;
use super::sides::Side;
use crate::diagnostic::{Diagnostic, Location};

/// What stands in the place of a secret value.
pub(super) const HIDDEN: &str = "(hidden)";
/// Shorter text is part of a Secret's content by chance.
const SHORTEST_PART: usize = 6;

pub(super) struct Secrets<'a> {
    old: &'a Side,
    new: &'a Side,
    found: OnceCell<Found>,
}

struct Found {
    /// Those of both sides, so that one which starts like another is still masked whole.
    values: SecretValues,
    /// All that the Secrets of both sides hold.
    contents: Vec<String>,
}

impl<'a> Secrets<'a> {
    pub fn of(old: &'a Side, new: &'a Side) -> Secrets<'a> {
        Secrets { old, new, found: OnceCell::new() }
    }

    fn found(&self) -> &Found {
        self.found.get_or_init(|| {
            let mut values =
                self.new.settings.as_ref().map(|it| it.secret_values()).unwrap_or_default();
            let old_values = self.old.settings.as_ref().and_then(|it| it.merged_values().ok());
            old_values.iter().for_each(|it| values.add_tree(&it.values));
            let (major, minor) = self.new.analysis.kube_version();
            let catalog = Catalog::new(major, minor, &[]);
            let objects =
                [self.old, self.new].into_iter().flat_map(|it| it.analysis.objects().all());
            let mut contents = Vec::new();
            for secret in objects.filter(|it| it.kind == "Secret") {
                for (key, value) in entries(&update::stored(secret, &catalog)) {
                    let value = String::from_utf8_lossy(&value).into_owned();
                    if is_secret_name(&key) {
                        values.add(&value);
                    }
                    contents.push(value);
                }
            }
            Found { values, contents }
        })
    }

    /// The label of a finding about a change quotes the old value.
    pub fn hide_old_values(&self, findings: &mut [update::UpdateFinding<'_>]) {
        for found in findings {
            if found.change.is_some_and(|(_, field)| self.may_be_in_old(field)) {
                found.finding.label = Some("a secret in this changes".to_owned());
            }
        }
    }

    pub fn mask(&self, text: &str) -> String {
        // A text is first masked whole, since a private key is known by its first line.
        let text = mask_text(text);
        Vec::from_iter(text.split('\n').map(|line| self.found().values.mask(line))).join("\n")
    }

    /// For text that only looks like an assignment, as the path of a field does.
    fn mask_known(&self, text: &str) -> String {
        self.found().values.find_known(text).mask(text.as_bytes(), 0..text.len())
    }

    /// Whether the old side may have a secret where the new one has `field`, and not be known to.
    /// A manifest comes without its values.
    pub fn may_be_in_old(&self, field: Field<'_>) -> bool {
        self.old.settings.is_none()
            && field.is_written()
            && field.source().lines().any(|line| self.mask_known(line) != line)
    }

    /// Whether a Secret holds this value.
    pub fn is_in_a_secret(&self, value: &Value) -> bool {
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let holds = |it: &String| *it == text || text.len() >= SHORTEST_PART && it.contains(&text);
        !text.is_empty() && self.found().contents.iter().any(holds)
    }

    pub fn mask_value(&self, value: &mut Value) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) => *text = self.mask(text),
                Value::Array(items) => pending.extend(items),
                Value::Object(entries) => {
                    let own = std::mem::take(entries).into_iter();
                    *entries = own.map(|(key, entry)| (self.mask_known(&key), entry)).collect();
                    pending.extend(entries.values_mut());
                }
                Value::Number(number) if self.mask(&number.to_string()) != number.to_string() => {
                    *value = HIDDEN.into();
                }
                _ => {}
            }
        }
    }

    /// Masks the names in a change whose values are masked already, and drops its excerpts.
    pub fn mask_names(&self, change: &mut Change) {
        let mask_cause = |cause: &mut Cause| {
            cause.key = cause.key.as_deref().map(|it| self.mask_known(it));
            cause.location = cause.location.take().map(Location::without_excerpt);
        };
        change.cause.iter_mut().for_each(mask_cause);
        let mut is_listed = change.fields.is_empty();
        for field in change.fields.iter_mut().filter(|it| it.folded.is_none()) {
            is_listed = true;
            field.path = self.mask_known(&field.path);
            let of_lines = field.lines.iter_mut().flat_map(|it| &mut it.cause);
            of_lines.chain(&mut field.cause).for_each(mask_cause);
        }
        // The secrets are not searched for where nothing but versions changes.
        if is_listed {
            change.object = self.mask_known(&change.object);
        }
    }

    pub fn mask_diagnostic(&self, diagnostic: &mut Diagnostic) {
        diagnostic.hide_secrets(&self.found().values);
    }
}
