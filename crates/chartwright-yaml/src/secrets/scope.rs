//! How secrecy passes from a key to the values below and beside it.

use super::names::{Meaning, is_secret_name, meaning};

/// Whether the values at some place of a document are secrets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Public,
    /// Below a key that is named like a secret. A key such as `name` is public again.
    Named,
    /// The content of a Secret, whatever its keys.
    SecretData,
}

/// What one entry of a map says about the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MapKind {
    Plain,
    /// `name: db-password`, which may also be a volume or a container.
    NamedLikeSecret,
    /// `name: DB_PASSWORD`.
    SecretVariable,
    /// `kind: Secret`.
    SecretObject,
}

impl MapKind {
    pub fn of_entry(key: &str, value: &str) -> Self {
        match key {
            "kind" if value.split(|it: char| !it.is_alphanumeric()).any(|it| it == "Secret") => {
                Self::SecretObject
            }
            "name" | "key" if is_secret_name(value) => match value.contains(char::is_lowercase) {
                true => Self::NamedLikeSecret,
                false => Self::SecretVariable,
            },
            _ => Self::Plain,
        }
    }
}

impl Scope {
    /// The scope of the value of `key`, in a map that has this scope and is the value of `parent`.
    pub fn enter(self, parent: &str, map: MapKind, key: &str) -> Self {
        let is_header = matches!(key, "apiVersion" | "kind" | "metadata" | "type" | "immutable");
        match map {
            _ if self == Self::SecretData || key == "stringData" => Self::SecretData,
            MapKind::SecretObject if is_header => Self::Public,
            MapKind::SecretObject => Self::SecretData,
            MapKind::SecretVariable if !matches!(key, "name" | "key" | "valueFrom") => Self::Named,
            MapKind::NamedLikeSecret if is_value_key(key) => Self::Named,
            _ => match meaning(parent, key) {
                Meaning::Secret => Self::Named,
                Meaning::Description => Self::Public,
                Meaning::Nothing => self,
            },
        }
    }
}

/// `value`, also when it is misspelt.
pub(super) fn is_value_key(key: &str) -> bool {
    key.len() <= "values".len() && key.starts_with(['v', 'V'])
}

/// Whether the value at the end of these keys is a secret, as at `auth.password`, `tls.key` and
/// `secrets.db`, and not at `secret.name`. Leave out the indexes of lists.
pub fn is_secret_path<'k>(keys: impl IntoIterator<Item = &'k str>) -> bool {
    let step = |(scope, parent): (Scope, _), key| (scope.enter(parent, MapKind::Plain, key), key);
    keys.into_iter().fold((Scope::Public, ""), step).0 != Scope::Public
}

/// Whether the value of `key` is a secret because its map has this `name`, as a variable's is.
pub fn is_secret_variable(name: &str, key: &str) -> bool {
    Scope::Public.enter("", MapKind::of_entry("name", name), key) != Scope::Public
}

/// Whether a value says anything: a blank, a switch or the header of a block scalar does not.
pub(super) fn can_be_secret(value: &str) -> bool {
    !matches!(value, "" | "true" | "false" | "null" | "~") && !is_block_header(value)
}

pub(super) fn is_block_header(value: &str) -> bool {
    value.len() <= 3
        && value.starts_with(['|', '>'])
        && value.bytes().skip(1).all(|byte| matches!(byte, b'+' | b'-' | b'1'..=b'9'))
}
