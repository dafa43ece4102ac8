//! Finds where a key belongs when it is not where it stands.

use super::scalars;
use crate::field::Field;
use crate::phrases::counted;
use crate::schema::{Form, Type};

/// The indentation to propose under a key that has nothing under it yet.
const USUAL_INDENT: usize = 2;

/// The map that a key belongs in.
#[derive(Clone, Copy)]
pub(super) struct Destination<'a> {
    /// It need not be written. For an item that is in the wrong list, it is the right one.
    pub map: Field<'a>,
    pub owner: Type<'a>,
    /// How far to the right the key must move, if that alone takes it there.
    pub columns: Option<isize>,
}

impl<'a> Destination<'a> {
    fn new(map: Field<'a>, owner: Type<'a>) -> Destination<'a> {
        Destination { map, owner, columns: None }
    }

    /// The same map, reached by indenting `entry` like the map's own keys.
    fn by_indenting(self, entry: Field<'a>) -> Destination<'a> {
        let wanted = match self.map.entries().next() {
            Some((_, first)) => first.column(),
            None if self.map.is_present() => None,
            None => self.map.column().map(|column| column + USUAL_INDENT),
        };
        let columns = wanted.zip(entry.column()).map(|(to, from)| to as isize - from as isize);
        Destination { columns: columns.filter(|columns| *columns != 0), ..self }
    }

    pub fn accepts(&self, entry: Field<'a>) -> bool {
        accepts(self.owner, entry)
    }

    /// Whether `entry` is a member of `key`, which belongs here and has nothing under it.
    pub fn would_own(&self, key: Field<'a>, entry: Field<'a>) -> bool {
        let own_type = self.owner.child(key.key()).map(item_type);
        !key.is_present() && own_type.is_some_and(|own_type| accepts(own_type, entry))
    }

    pub fn description(&self) -> String {
        match self.map.path() {
            path if path.is_empty() => "it belongs at the top level".to_owned(),
            path if self.map.is_list() => format!("its item belongs in `{path}`"),
            path if path.ends_with(']') => format!("it belongs in `{path}`"),
            path => format!("it belongs under `{path}`"),
        }
    }

    pub fn advice(&self) -> String {
        match self.columns {
            None => self.description(),
            Some(columns) => format!("{}: {}", self.description(), spaces(columns)),
        }
    }
}

/// What moves a key so many columns to the right.
pub fn spaces(columns: isize) -> String {
    let verb = if columns < 0 { "remove" } else { "add" };
    format!("{verb} {}", counted(columns.unsigned_abs(), "space"))
}

/// The map that an unknown key most likely belongs in. `previous` is the known entry before it.
///
/// With `search_widely`, maps that no change of indentation reaches are considered too.
pub(super) fn likeliest<'a>(
    entry: Field<'a>,
    previous: Option<(Field<'a>, Type<'a>)>,
    root_type: Type<'a>,
    search_widely: bool,
) -> Option<Destination<'a>> {
    let below =
        previous.map(|(field, field_type)| open_maps(field, field_type)).unwrap_or_default();
    let is_struct =
        |destination: &&Destination<'_>| matches!(destination.owner.form(), Form::Struct);
    let fits = |destination: &&Destination<'a>| {
        destination.accepts(entry) && !destination.map.get(entry.key()).is_written()
    };
    let indented = |destination: &Destination<'a>| destination.by_indenting(entry);

    // A key with nothing under it most likely lost this very entry.
    let emptied = below.last().filter(|destination| !destination.map.is_present());
    let under_empty_struct = emptied.filter(is_struct).filter(fits).map(indented);
    let nearest_struct = || {
        let below = below.iter().filter(is_struct).find(fits).map(indented);
        let destinations = below.into_iter().chain(destination_above(entry, root_type));
        destinations.min_by_key(|destination| destination.columns.map_or(isize::MAX, isize::abs))
    };
    let under_empty_map = || emptied.filter(fits).map(indented);
    let in_free_map =
        || below.last().filter(fits).filter(|_| looks_like_a_label(entry)).map(indented);
    under_empty_struct
        .or_else(nearest_struct)
        .or_else(|| search_widely.then(under_empty_map).flatten())
        .or_else(|| search_widely.then(|| destination_nearby(entry, root_type)).flatten())
        .or_else(|| search_widely.then(in_free_map).flatten())
}

/// The key that `entry` belongs under, with its right map, if that key is misplaced in the free-form map
/// before `entry`, where it passes for an empty entry.
pub(super) fn lost_parent<'a>(
    entry: Field<'a>,
    (previous, previous_type): (Field<'a>, Type<'a>),
    root_type: Type<'a>,
) -> Option<(Field<'a>, Destination<'a>)> {
    let map = open_maps(previous, previous_type)
        .pop()
        .filter(|it| matches!(it.owner.form(), Form::Map(_)))?;
    let (_, key) = map.map.entries().next_back()?;
    let destination = destination_above(key, root_type)
        .filter(|destination| destination.would_own(key, entry))?;
    Some((key, destination))
}

/// The earlier list that takes the whole item of `entry`, if its own list refuses several of its
/// keys. A key that comes between two items cuts the second off from its list.
pub(super) fn other_list<'a>(
    entry: Field<'a>,
    own_type: Type<'a>,
    root_type: Type<'a>,
) -> Option<Destination<'a>> {
    let item = entry.parent().filter(|parent| parent.is_item())?;
    item.entries().filter(|(key, _)| own_type.member(key).is_none()).nth(1)?;
    let owner = item.ancestors().nth(1)?;
    let members = root_type.at(owner)?.members().into_iter();
    let lists =
        members.map(|(key, list_type)| Destination::new(owner.get(key), item_type(list_type)));
    lists
        .filter(|destination| destination.map.is_list() && destination.map.span() < item.span())
        .filter(|destination| item.entries().all(|(_, entry)| destination.accepts(entry)))
        .max_by_key(|destination| destination.map.span())
}

/// The nearest enclosing struct that lacks this key and has a member for it.
pub(super) fn destination_above<'a>(
    entry: Field<'a>,
    root_type: Type<'a>,
) -> Option<Destination<'a>> {
    let mut destinations =
        enclosing_structs(entry, root_type).skip_while(|destination| holds(destination.map, entry));
    let destination = destinations.find(|destination| {
        destination.accepts(entry) && !destination.map.get(entry.key()).is_written()
    })?;
    Some(destination.by_indenting(entry))
}

/// A member of an enclosing struct, written or not, that has a member for this key.
fn destination_nearby<'a>(entry: Field<'a>, root_type: Type<'a>) -> Option<Destination<'a>> {
    let parent_key = entry.parent()?.key();
    enclosing_structs(entry, root_type).find_map(|around| {
        let members = around.owner.members().into_iter();
        // Further out, only a member of the same name is likely: the pod's `securityContext` for a container's.
        let mut destinations = members
            .filter(|(key, _)| *key != "status" && (holds(around.map, entry) || *key == parent_key))
            .map(|(key, member_type)| Destination::new(around.map.get(key), member_type))
            .filter(|destination| {
                matches!(destination.owner.form(), Form::Struct)
                    || destination.map.key() == "matchLabels"
            })
            .filter(|destination| destination.accepts(entry));
        destinations.next().filter(|_| destinations.next().is_none())
    })
}

fn holds(map: Field<'_>, entry: Field<'_>) -> bool {
    entry.parent().is_some_and(|parent| parent.span() == map.span())
}

fn enclosing_structs<'a>(
    entry: Field<'a>,
    root_type: Type<'a>,
) -> impl Iterator<Item = Destination<'a>> {
    let typed =
        entry.ancestors().filter_map(move |map| Some(Destination::new(map, root_type.at(map)?)));
    typed.filter(|destination| matches!(destination.owner.form(), Form::Struct))
}

/// The maps that the line after `field` could join by being indented further, outermost first.
fn open_maps<'a>(mut field: Field<'a>, mut field_type: Type<'a>) -> Vec<Destination<'a>> {
    let mut destinations = Vec::new();
    loop {
        let last = match field_type.form() {
            Form::List(_) => field.items().next_back(),
            Form::Struct | Form::Map(_) => {
                destinations.push(Destination::new(field, field_type));
                field.entries().next_back().map(|(_, entry)| entry)
            }
            _ => None,
        };
        match last.and_then(|last| Some((last, field_type.child(last.key())?))) {
            Some(inner) => (field, field_type) = inner,
            None => return destinations,
        }
    }
}

/// Whether a map or struct could hold `entry`, by its key and the outline of its value.
fn accepts<'a>(owner: Type<'a>, entry: Field<'a>) -> bool {
    let is_keyed = matches!(owner.form(), Form::Struct | Form::Map(_));
    let value_type = owner.child(entry.key()).filter(|_| is_keyed);
    value_type.is_some_and(|value_type| match value_type.form() {
        _ if !entry.is_present() => true,
        Form::Struct | Form::Map(_) | Form::Lenient(_) => entry.is_map(),
        Form::List(_) => entry.is_list(),
        Form::String => !entry.is_collection(),
        form => scalars::fits(entry, form),
    })
}

/// The type of a list's items, or else the type itself.
fn item_type(list: Type<'_>) -> Type<'_> {
    if let Form::List(item) = list.form() { item } else { list }
}

/// Fields are in camel case, so such a key was meant for a free-form map.
pub(super) fn looks_like_a_label(entry: Field<'_>) -> bool {
    !entry.key().contains(char::is_uppercase) || entry.key().contains(['.', '/', '-', '_'])
}
