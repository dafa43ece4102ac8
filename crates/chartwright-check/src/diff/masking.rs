//! Takes secrets out of changes. A field may print a secret although nothing in its name says so.

use std::cell::OnceCell;

use chartwright::internal::ReleaseBuilderInternals;
use chartwright_kube::schema::Catalog;
use chartwright_kube::{Field, update};
use chartwright_yaml::secrets::{SecretValues, is_secret_name};
use serde_json::Value;

use super::changed_values::OLD;
use super::passwords::entries;
use super::sides::Side;
use crate::diagnostic::Diagnostic;

/// What stands in the place of a secret value.
pub(super) const HIDDEN: &str = "(hidden)";

pub(super) struct Secrets<'a> {
    sides: [&'a Side; 2],
    found: OnceCell<[SecretValues; 2]>,
}

impl<'a> Secrets<'a> {
    pub fn of(old: &'a Side, new: &'a Side) -> Secrets<'a> {
        Secrets { sides: [old, new], found: OnceCell::new() }
    }

    fn found(&self) -> &[SecretValues; 2] {
        self.found.get_or_init(|| self.sides.map(secrets_of))
    }

    pub fn mask(&self, text: &str) -> String {
        let line =
            |line: &str| self.found().iter().fold(line.to_owned(), |line, it| it.mask(&line));
        // A text is first masked whole, since a private key is known by its first line.
        let text = chartwright_yaml::secrets::mask_text(text);
        Vec::from_iter(text.split('\n').map(line)).join("\n")
    }

    /// Whether the old side may have a secret where the new one has `field`, and not be known to.
    /// A manifest comes without its values.
    pub fn may_be_in_old(&self, field: Field<'_>) -> bool {
        self.sides[OLD].settings.is_none()
            && field.is_written()
            && field.source().lines().any(|line| self.mask_known(line) != line)
    }

    /// For text that only looks like an assignment, as the path of a field does.
    pub fn mask_known(&self, text: &str) -> String {
        self.found().iter().fold(text.to_owned(), |text, secrets| {
            secrets.find_known(&text).mask(text.as_bytes(), 0..text.len())
        })
    }

    pub fn mask_value(&self, value: &mut Value) {
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            match value {
                Value::String(text) => *text = self.mask(text),
                Value::Array(items) => pending.extend(items),
                Value::Object(entries) => pending.extend(entries.values_mut()),
                Value::Number(number) if self.mask(&number.to_string()) != number.to_string() => {
                    *value = HIDDEN.into();
                }
                _ => {}
            }
        }
    }

    pub fn mask_diagnostic(&self, diagnostic: &mut Diagnostic) {
        self.found().iter().for_each(|secrets| diagnostic.hide_secrets(secrets));
    }
}

/// Those among the values, and those in Secrets, which may be all that is known of a side.
fn secrets_of(side: &Side) -> SecretValues {
    let mut secrets = side.settings.as_ref().map(|it| it.secret_values()).unwrap_or_default();
    let (major, minor) = side.analysis.kube_version();
    let catalog = Catalog::new(major, minor, &[]);
    for object in side.analysis.objects().all().iter().filter(|it| it.kind == "Secret") {
        for (_, value) in
            entries(&update::stored(object, &catalog)).iter().filter(|(key, _)| is_secret_name(key))
        {
            secrets.add(&String::from_utf8_lossy(value));
        }
    }
    secrets
}
