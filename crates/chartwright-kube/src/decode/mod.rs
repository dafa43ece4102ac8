//! Strict decoding: every key is known and every value has its field's type.

mod misplaced;
mod scalars;

use misplaced::Destination;
pub use misplaced::spaces;
pub(crate) use scalars::{base64_bytes, is_time};

use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::schema::{Form, Type, newer};
use crate::spelling::nearest;

/// A note names no further keys once it has so many bytes.
const LONGEST_NOTE: usize = 200;
/// A longer list of the fields of a struct would not be read.
const MOST_KEYS_NAMED: usize = 8;

/// What keeps the object at `root` from decoding as `root_type`.
pub fn faults<'a>(root: Field<'a>, root_type: Type<'a>) -> Vec<Finding> {
    Decoder::new(root_type).run(root, root_type)
}

/// As [`faults`], on a Kubernetes newer than the table: a field that it may have gets only a note.
pub(crate) fn faults_on_newer<'a>(root: Field<'a>, root_type: Type<'a>) -> Vec<Finding> {
    Decoder { allows_new_fields: true, ..Decoder::new(root_type) }.run(root, root_type)
}

/// As [`faults`], for a value that is not an object of its own.
pub(crate) fn faults_below<'a>(value: Field<'a>, value_type: Type<'a>) -> Vec<Finding> {
    Decoder::new(Type::Any).run(value, value_type)
}

struct Decoder<'a> {
    root_type: Type<'a>,
    allows_new_fields: bool,
    findings: Vec<Finding>,
    /// The latest misplaced key. Keys that were misplaced together with it get no finding.
    last_misplaced: Option<MisplacedKey<'a>>,
}

struct MisplacedKey<'a> {
    key: Field<'a>,
    destination: Destination<'a>,
    /// The index of its finding.
    finding: usize,
}

impl<'a> Decoder<'a> {
    fn new(root_type: Type<'a>) -> Decoder<'a> {
        Decoder { root_type, allows_new_fields: false, findings: Vec::new(), last_misplaced: None }
    }

    fn run(mut self, field: Field<'a>, expected: Type<'a>) -> Vec<Finding> {
        self.value(field, expected, true);
        self.findings
    }

    fn value(&mut self, field: Field<'a>, expected: Type<'a>, strict: bool) {
        match expected.form() {
            _ if !field.is_present() => {}
            Form::Lenient(inner) if field.is_map() => self.value(field, inner, false),
            Form::Struct if field.is_map() => self.structure(field, expected, strict),
            Form::List(item_type) if field.is_list() => {
                field.items().for_each(|item| self.value(item, item_type, strict));
            }
            Form::Map(value_type) if field.is_map() => {
                field.entries().for_each(|(_, entry)| self.entry(entry, value_type, strict));
            }
            form if scalars::fits(field, form) => {}
            form => self.findings.push(scalars::wrong_type(field, form)),
        }
    }

    fn structure(&mut self, map: Field<'a>, struct_type: Type<'a>, strict: bool) {
        // The last known entry, under which an unknown one may belong.
        let mut previous = None;
        for (key, entry) in map.entries() {
            match struct_type.member(key) {
                Some(member_type) => {
                    self.value(entry, member_type, strict);
                    previous = Some((entry, member_type));
                }
                None if !strict || struct_type.is_open() => {}
                None if self.may_be_new(struct_type, key) => {
                    let subject =
                        format!("the field {} of {}", quoted(key), owner_name(entry, struct_type));
                    let finding =
                        unknown_field(entry, struct_type, closest_key(entry, struct_type));
                    self.findings.push(newer::not_checked(finding, &subject));
                }
                None => self.unknown_key(entry, struct_type, previous),
            }
        }
    }

    fn may_be_new(&self, owner: Type<'a>, key: &str) -> bool {
        self.allows_new_fields
            && matches!(owner, Type::Builtin(shape) if newer::may_be_new_field(shape, key))
    }

    /// A key that is misplaced in a free-form map shows only by its value's type.
    fn entry(&mut self, entry: Field<'a>, value_type: Type<'a>, strict: bool) {
        let form = value_type.form();
        let may_be_misplaced = match form {
            Form::String | Form::Base64 if entry.is_collection() => true,
            // A field in camel case that is not even a string is unlikely to be an entry.
            Form::String => {
                entry.is_present() && entry.str().is_none() && !misplaced::looks_like_a_label(entry)
            }
            Form::Quantity => entry.is_present() && !scalars::fits(entry, form),
            _ => false,
        };
        if may_be_misplaced && self.moved_with_last(entry) {
            return;
        }
        match may_be_misplaced
            .then(|| misplaced::destination_above(entry, self.root_type))
            .flatten()
        {
            Some(destination) if matches!(form, Form::Quantity) => {
                self.report_misplaced(entry, destination, "read as a resource quantity");
            }
            Some(destination) => {
                self.report_misplaced(entry, destination, "read as an entry of that map")
            }
            None => self.value(entry, value_type, strict),
        }
    }

    fn unknown_key(
        &mut self,
        entry: Field<'a>,
        owner: Type<'a>,
        previous: Option<(Field<'a>, Type<'a>)>,
    ) {
        if self.moved_with_last(entry) {
            return;
        }
        if let Some(finding) = other_version(entry, owner) {
            return self.findings.push(finding);
        }
        if let Some((key, destination)) =
            previous.and_then(|previous| misplaced::lost_parent(entry, previous, self.root_type))
        {
            return self.report_misplaced(key, destination, "read as an entry of that map");
        }
        if let Some(destination) = misplaced::other_list(entry, owner, self.root_type) {
            return self.report_misplaced(entry, destination, "not a field here");
        }
        let spelling = closest_key(entry, owner);
        let destination = misplaced::likeliest(entry, previous, self.root_type, spelling.is_none());
        if let Some(destination) = destination {
            return self.report_misplaced(entry, destination, "not a field here");
        }
        self.findings.push(unknown_field(entry, owner, spelling));
    }

    fn report_misplaced(&mut self, key: Field<'a>, destination: Destination<'a>, label: &str) {
        let message = match key.parent().map(Field::path).filter(|path| !path.is_empty()) {
            Some(path) => format!("{} is inside `{path}`", quoted(key.key())),
            None => format!("{} is at the top level", quoted(key.key())),
        };
        let finding = Finding::at_key(Reason::UnknownField, key, message)
            .label(label)
            .help(destination.advice());
        let at_fault = destination
            .columns
            .map_or(SourceOfFault::Key, |columns| SourceOfFault::Misplaced { columns });
        self.last_misplaced = Some(MisplacedKey { key, destination, finding: self.findings.len() });
        self.findings.push(Finding {
            right_place: Some(destination.description()),
            at_fault,
            ..finding
        });
    }

    /// Folds `entry` into the last finding if the same wrong indentation explains it.
    fn moved_with_last(&mut self, entry: Field<'a>) -> bool {
        let Some(misplaced) = &self.last_misplaced else {
            return false;
        };
        let are_siblings =
            misplaced.key.parent().map(Field::span) == entry.parent().map(Field::span);
        let moved_together = are_siblings && misplaced.destination.accepts(entry);
        if moved_together {
            let notes = &mut self.findings[misplaced.finding].notes;
            match notes.first_mut() {
                Some(note) if note.len() > LONGEST_NOTE => {}
                Some(note) => *note += &format!(", {}", quoted(entry.key())),
                None => notes.push(format!("the same goes for {}", quoted(entry.key()))),
            }
        }
        // A key that moved alone leaves its own members beside it.
        moved_together || misplaced.destination.would_own(misplaced.key, entry)
    }
}

fn closest_key<'a>(entry: Field<'a>, owner: Type<'a>) -> Option<&'a str> {
    nearest(entry.key(), owner.members().into_iter().map(|(key, _)| key))
}

fn unknown_field(entry: Field<'_>, owner: Type<'_>, closest_key: Option<&str>) -> Finding {
    let message = format!("{} has no field {}", owner_name(entry, owner), quoted(entry.key()));
    let finding = Finding::at_key(Reason::UnknownField, entry, message).label("unknown field");
    match closest_key {
        Some(key) => finding.at_fault(SourceOfFault::Misspelt).suggest(key),
        None => with_known_keys(finding, owner),
    }
}

/// The finding for a key that other versions of Kubernetes have.
fn other_version(entry: Field<'_>, owner: Type<'_>) -> Option<Finding> {
    let Type::Builtin(shape) = owner else {
        return None;
    };
    let versions = shape.versions_with(entry.key());
    let history = match (versions.first()?, versions.last()?) {
        (first, _) if first > shape.minor => format!("it arrives in 1.{first}"),
        (_, last) => format!("it was last in 1.{last}"),
    };
    let (owner, key) = (shape.name(), entry.key());
    let message =
        format!("{owner} has no field `{key}` in Kubernetes 1.{}: {history}", shape.minor);
    let help = "leave it out for this version, or check against another with --kube-version";
    Some(Finding::at_key(Reason::UnknownField, entry, message).help(help))
}

fn owner_name(entry: Field<'_>, owner: Type<'_>) -> String {
    match owner {
        Type::Builtin(shape) => shape.name().to_owned(),
        _ => entry.parent().map(Field::name).unwrap_or_default(),
    }
}

fn with_known_keys(finding: Finding, owner: Type<'_>) -> Finding {
    let keys: Vec<_> = owner.members().into_iter().map(|(key, _)| format!("`{key}`")).collect();
    match keys.len() {
        1..=MOST_KEYS_NAMED => finding.help(format!("its fields are {}", keys.join(", "))),
        _ => finding,
    }
}
