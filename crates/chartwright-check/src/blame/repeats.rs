//! One line of a helper or of the values can spoil many objects, and is still one fault.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::code::Severity;
use crate::diagnostic::{Diagnostic, Location};
use crate::finding::{Finding, SourceOfFault};

/// How many of the other objects are named.
const MOST_NAMED: usize = 5;

#[derive(Default)]
pub(super) struct Distinct {
    /// Each fault's first finding, and the other objects that have it.
    faults: Vec<(Diagnostic, Vec<String>)>,
    seen: HashMap<Key, usize>,
    /// For each finding that was added, its place among the `faults`.
    places: Vec<usize>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    file: String,
    line: usize,
    column: usize,
    severity: Severity,
    /// What tells two faults at one place apart.
    detail: String,
}

impl Distinct {
    /// How many findings were added, which is the number of the next.
    pub fn added(&self) -> usize {
        self.places.len()
    }

    pub fn add_consequence(&mut self, cause: usize, consequence: Diagnostic) {
        self.faults[self.places[cause]].0.absorb(consequence);
    }

    pub fn add(&mut self, finding: &Finding, diagnostic: Diagnostic) {
        let Some(place) = diagnostic.location.as_ref().filter(|it| !it.is_flag) else {
            self.places.push(self.faults.len());
            return self.faults.push((diagnostic, Vec::new()));
        };
        let is_about_text = finding.body.is_none()
            && matches!(
                finding.at_fault,
                SourceOfFault::Value
                    | SourceOfFault::Unquoted
                    | SourceOfFault::Misformatted
                    | SourceOfFault::Unexpanded
            );
        let is_moved = finding.help != diagnostic.help;
        let detail = match &finding.object {
            // The pods of each workload are a matter of their own.
            Some(object) if finding.code.is_placement() => format!("{object} {}", finding.message),
            // One value may break several of the cluster's rules.
            _ if finding.code.is_admission() => finding.message.clone(),
            _ if is_moved => diagnostic.help.iter().flat_map(|it| it.rsplit(": ").next()).collect(),
            _ if is_about_text => String::new(),
            _ => finding.message.clone(),
        };
        let Location { file, line, column, .. } = place.clone();
        let key = Key { file, line, column, severity: diagnostic.severity, detail };
        match self.seen.entry(key) {
            Entry::Vacant(new) => {
                self.places.push(*new.insert(self.faults.len()));
                self.faults.push((diagnostic, Vec::new()));
            }
            Entry::Occupied(known) => {
                let (first, others) = &mut self.faults[*known.get()];
                let is_new =
                    |it: &String| first.object.as_ref() != Some(it) && others.last() != Some(it);
                others.extend(diagnostic.object.clone().filter(is_new));
                first.absorb(diagnostic);
                self.places.push(*known.get());
            }
        }
    }

    pub fn finish(self) -> Vec<Diagnostic> {
        let noted = |(mut diagnostic, others): (Diagnostic, Vec<String>)| {
            let named = others[..others.len().min(MOST_NAMED)].join(", ");
            match others.len() {
                0 => {}
                1..=MOST_NAMED => diagnostic.notes.push(format!("also in {named}")),
                all => {
                    diagnostic.notes.push(format!("also in {named} and {} more", all - MOST_NAMED))
                }
            }
            Diagnostic { other_objects: others, ..diagnostic }
        };
        self.faults.into_iter().map(noted).collect()
    }
}
