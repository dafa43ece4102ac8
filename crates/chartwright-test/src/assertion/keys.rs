//! Unknown keys in an assertion: an error if they change what it checks, or else a warning.

use chartwright_yaml::fields::{Field, FieldError, Fields, Result};
use chartwright_yaml::spelling;

use super::read::{is_name, names};
use crate::suite::{Reader, SETUP_KEYS};

/// The keys that choose the documents. They stand beside the assertion's name.
pub(super) const SELECTION_KEYS: [&str; 3] = ["template", "documentIndex", "documentSelector"];

/// The keys of an assertion's parameters, or of a selector.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    /// Those that say what is expected. Of `a|b`, either will do.
    pub main: &'static [&'static str],
    pub other: &'static [&'static str],
}

impl Keys {
    pub fn all(self) -> Vec<&'static str> {
        self.main.iter().chain(self.other).flat_map(|names| names.split('|')).collect()
    }

    /// The error if `field` was probably meant as one of the keys that `fields` lacks.
    pub fn mistaken_for(self, field: Field<'_>, fields: &Fields<'_>) -> Option<FieldError> {
        let (key, owner) = (field.name, fields.map.name);
        let is_absent = |name: &&str| fields.written(name).is_none();
        let absent: Vec<_> = self.all().into_iter().filter(is_absent).collect();
        if spelling::nearest(key, absent.iter().copied()).is_some() {
            return Some(field.unknown_key(&absent));
        }
        if let Some(name) = absent.iter().find(|name| field.node.get(name).is_some()) {
            let message = format!("unknown key `{key}`; `{name}` belongs directly under `{owner}`");
            return Some(field.error(message));
        }
        let missing = self.main.iter().find(|names| names.split('|').all(|it| is_absent(&it)))?;
        let missing = missing.replace('|', "` or `");
        Some(field.error(format!("unknown key `{key}`; `{owner}` has no `{missing}`")))
    }
}

/// An item of `asserts`, and the parameters under its assertion's name.
pub(super) struct Item<'i, 'd> {
    pub fields: &'i Fields<'d>,
    pub parameters: &'i Fields<'d>,
    pub keys: Keys,
}

impl Item<'_, '_> {
    pub fn check_keys(&self, reader: &Reader<'_>) -> Result<()> {
        let name = self.parameters.map.name;
        for field in self.fields.unknown(&[&[name, "not"], SELECTION_KEYS.as_slice()].concat()) {
            let is_parameter = self.keys.all().iter().any(|it| it.eq_ignore_ascii_case(field.name));
            if is_parameter && self.parameters.written(field.name).is_none() {
                return Err(field.error(format!("indent `{}` under `{name}`", field.name)));
            }
            self.refuse_if_it_matters(field)?;
            reader.warn(field.unknown_key(&[]));
        }
        for field in self.parameters.unknown(&self.keys.all()) {
            let message = format!("`{}` belongs beside `{name}`, not under it", field.name);
            if field.name == "not" && field.flag().unwrap_or(true) {
                return Err(field.error(message));
            }
            if field.name == "not" || SELECTION_KEYS.contains(&field.name) {
                reader.warn(field.error(message));
                continue;
            }
            self.refuse_if_it_matters(field)?;
            reader.warn(field.error(format!("`{name}` has no parameter `{}`", field.name)));
        }
        Ok(())
    }

    fn refuse_if_it_matters(&self, field: Field<'_>) -> Result<()> {
        let key = field.name;
        if let Some(error) = self.keys.mistaken_for(field, self.parameters) {
            return Err(error);
        }
        if field.node.is_null() {
            return Ok(());
        }
        if is_name(key) {
            return Err(field.error(format!("`{key}` needs an item of its own, after a `-`")));
        }
        if key == "asserts" || SETUP_KEYS.contains(&key) {
            return Err(field.error(format!("`{key}` belongs in the job, not in an assertion")));
        }
        // The type of the value tells `nto: true` from `note: text`.
        let mut similar = SELECTION_KEYS.to_vec();
        similar.extend(field.flag().is_ok().then_some("not"));
        similar.retain(|name| self.fields.written(name).is_none());
        similar.extend(names().filter(|_| field.node.text().is_none()).map(|it| it.name));
        match spelling::nearest(key, similar.iter().copied()) {
            Some(_) => Err(field.unknown_key(&similar)),
            None => Ok(()),
        }
    }
}
