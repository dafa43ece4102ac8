//! Strict decoding: every key is known and every value has its field's type.

mod misplaced;
mod scalars;

use misplaced::Home;

use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::schema::{Form, Type};
use crate::spelling::{did_you_mean, nearest};

pub use misplaced::spaces;
pub(crate) use scalars::{base64_bytes, is_time};

/// A note names no further keys once it has so many bytes.
const LONGEST_NOTE: usize = 200;
/// A longer list of the fields of a struct would not be read.
const MOST_KEYS_NAMED: usize = 8;

/// What keeps the object at `root` from decoding as `root_type`.
pub fn faults<'a>(root: Field<'a>, root_type: Type<'a>) -> Vec<Finding> {
    Decoder::run(root, root_type, root_type)
}

/// As [`faults`], for a value that is not an object of its own.
pub(crate) fn faults_below<'a>(value: Field<'a>, value_type: Type<'a>) -> Vec<Finding> {
    Decoder::run(value, value_type, Type::Any)
}

struct Decoder<'a> {
    root_type: Type<'a>,
    findings: Vec<Finding>,
    /// The latest misplaced key. The keys that slipped with it are the same fault.
    last_slip: Option<Slip<'a>>,
}

struct Slip<'a> {
    key: Field<'a>,
    home: Home<'a>,
    /// The index of its finding.
    finding: usize,
}

impl<'a> Decoder<'a> {
    fn run(field: Field<'a>, expected: Type<'a>, root_type: Type<'a>) -> Vec<Finding> {
        let mut decoder = Decoder { root_type, findings: Vec::new(), last_slip: None };
        decoder.value(field, expected, true);
        decoder.findings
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
            form => self.findings.push(scalars::misfit(field, form)),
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
                None => self.unknown_key(entry, struct_type, previous),
            }
        }
    }

    /// A key that slips into a free-form map is known only by its value's type.
    fn entry(&mut self, entry: Field<'a>, value_type: Type<'a>, strict: bool) {
        let form = value_type.form();
        let may_have_slipped = match form {
            Form::String | Form::Base64 if entry.is_collection() => true,
            // A field in camel case that is not even a string is hardly an entry.
            Form::String => {
                entry.is_present() && entry.str().is_none() && !misplaced::looks_like_a_label(entry)
            }
            Form::Quantity => entry.is_present() && !scalars::fits(entry, form),
            _ => false,
        };
        if may_have_slipped && self.slipped_with_last(entry) {
            return;
        }
        match may_have_slipped.then(|| misplaced::home_above(entry, self.root_type)).flatten() {
            Some(home) if matches!(form, Form::Quantity) => {
                self.slip(entry, home, "read as a resource quantity");
            }
            Some(home) => self.slip(entry, home, "read as an entry of that map"),
            None => self.value(entry, value_type, strict),
        }
    }

    fn unknown_key(
        &mut self,
        entry: Field<'a>,
        owner: Type<'a>,
        previous: Option<(Field<'a>, Type<'a>)>,
    ) {
        if self.slipped_with_last(entry) {
            return;
        }
        if let Some(finding) = other_version(entry, owner) {
            return self.findings.push(finding);
        }
        if let Some((key, home)) =
            previous.and_then(|previous| misplaced::lost_parent(entry, previous, self.root_type))
        {
            return self.slip(key, home, "read as an entry of that map");
        }
        if let Some(home) = misplaced::other_list(entry, owner, self.root_type) {
            return self.slip(entry, home, "not a field here");
        }
        let spelling = nearest(entry.key(), owner.members().into_iter().map(|(key, _)| key));
        let home = misplaced::home(entry, previous, self.root_type, spelling.is_none());
        if let Some(home) = home {
            return self.slip(entry, home, "not a field here");
        }
        let message = format!("{} has no field {}", owner_name(entry, owner), quoted(entry.key()));
        let finding = Finding::at_key(Reason::UnknownField, entry, message).label("unknown field");
        self.findings.push(match spelling {
            Some(key) => finding.at_fault(SourceOfFault::Misspelt).help(did_you_mean(key)),
            None => with_known_keys(finding, owner),
        });
    }

    fn slip(&mut self, key: Field<'a>, home: Home<'a>, label: &str) {
        let message = match key.parent().map(Field::path).filter(|path| !path.is_empty()) {
            Some(path) => format!("{} is inside `{path}`", quoted(key.key())),
            None => format!("{} is at the top level", quoted(key.key())),
        };
        let finding =
            Finding::at_key(Reason::UnknownField, key, message).label(label).help(home.advice());
        let at_fault =
            home.columns.map_or(SourceOfFault::Key, |columns| SourceOfFault::Misplaced { columns });
        self.last_slip = Some(Slip { key, home, finding: self.findings.len() });
        self.findings.push(Finding { home: Some(home.description()), at_fault, ..finding });
    }

    /// Folds `entry` into the last finding if the same slip explains it.
    fn slipped_with_last(&mut self, entry: Field<'a>) -> bool {
        let Some(slip) = &self.last_slip else {
            return false;
        };
        let are_siblings = slip.key.parent().map(Field::span) == entry.parent().map(Field::span);
        let moved_together = are_siblings && slip.home.accepts(entry);
        if moved_together {
            let notes = &mut self.findings[slip.finding].notes;
            match notes.first_mut() {
                Some(note) if note.len() > LONGEST_NOTE => {}
                Some(note) => *note += &format!(", {}", quoted(entry.key())),
                None => notes.push(format!("the same goes for {}", quoted(entry.key()))),
            }
        }
        // A key that moved alone leaves its own members beside it.
        moved_together || slip.home.would_own(slip.key, entry)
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
