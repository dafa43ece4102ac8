//! From an item of `asserts` to an [`Assertion`].

use chartwright_yaml::fields::{Field, FieldError, Fields, Result};
use chartwright_yaml::spelling;

use super::keys::{Item, SELECTION_KEYS};
use super::parameters::{self, TYPES, Type};
use super::{Assertion, Selection};
use crate::suite::Reader;

/// The assertions that only say that something is there.
const PRESENCE: [&str; 4] = ["exists", "isNotNull", "isNotEmpty", "isNotNullOrEmpty"];

/// One name of an assertion.
pub(super) struct Name {
    pub name: &'static str,
    is_negative: bool,
    of: &'static Type,
}

pub(super) fn names() -> impl Iterator<Item = Name> {
    TYPES.iter().flat_map(|of @ Type(positive, negative, ..)| {
        let positive = positive.iter().map(move |name| Name { name, is_negative: false, of });
        positive.chain(negative.iter().map(move |name| Name { name, is_negative: true, of }))
    })
}

/// Whether `key` names an assertion.
pub(crate) fn is_name(key: &str) -> bool {
    names().any(|it| it.name == key)
}

impl Assertion {
    pub fn read(item: Field<'_>, reader: &Reader<'_>, job: &Selection) -> Result<Self> {
        let fields = item.fields()?;
        let named = |&field: &Field<'_>| names().find(|it| it.name == field.name);
        let mut found = fields.entries.iter().filter_map(|it| Some((it, named(it)?)));
        let Some((field, Name { name, is_negative, of: &Type(_, _, keys, read) })) = found.next()
        else {
            return Err(unknown_type(&fields));
        };
        if let Some((second, _)) = found.next() {
            let both = format!("`{name}` and `{}` need a `-` each", second.name);
            return Err(second.error(format!("an item holds one assertion: {both}")));
        }
        let parameters = field.fields()?.ignoring_case()?;
        Item { fields: &fields, parameters: &parameters, keys }.check_keys(reader)?;
        let has_not = fields.flag("not")?;
        let as_written = || {
            Ok(Self {
                name,
                offset: field.offset(),
                negated: is_negative != has_not,
                selection: Selection::of_assertion(&fields, reader, job)?,
                check: read(&parameters, reader)?,
                intended: None,
            })
        };
        let is_misplaced = SELECTION_KEYS.iter().any(|key| parameters.get(key).is_some());
        let has_value = PRESENCE.contains(&name) && !has_not && parameters.get("value").is_some();
        let mut assertion = as_written()?;
        if is_misplaced || has_value {
            let mut intended = as_written()?;
            intended.selection = Selection::of_assertion(&parameters, reader, &intended.selection)?;
            if has_value {
                (intended.check, intended.negated) = (parameters::equal(&parameters)?, false);
            }
            assertion.intended = Some(Box::new(intended));
        }
        Ok(assertion)
    }
}

fn unknown_type(item: &Fields<'_>) -> FieldError {
    let modifiers = [&["not"], SELECTION_KEYS.as_slice()].concat();
    let Some(&field) = item.unknown(&modifiers).first() else {
        return item.map.error("this item of `asserts` has no assertion");
    };
    let hint = spelling::suggestion(field.name, names().map(|it| it.name));
    field.error(format!("unknown assertion `{}`{hint}", field.name))
}
