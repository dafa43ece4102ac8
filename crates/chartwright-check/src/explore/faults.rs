//! The faults that exploration confirmed, and the one finding that each of them gets.

use std::collections::{HashMap, HashSet};

use crate::code::Severity;
use crate::diagnostic::{Diagnostic, Related};
use chartwright_kube::phrases::quoted;

pub(super) struct Fault {
    pub diagnostic: Diagnostic,
    /// Where it says that a misplaced key belongs.
    pub home: Option<String>,
}

/// What the keys that one indentation mistake misplaces have in common, in any branch.
#[derive(PartialEq, Eq, Hash)]
struct SharedMistake {
    file: String,
    object: Option<String>,
    /// The path of the map that they are in.
    map: String,
    home: String,
}

/// The findings that are not among the `known` ones, by file and line.
pub(super) fn distinct(mut faults: Vec<Fault>, known: &[Diagnostic]) -> Vec<Diagnostic> {
    let place = |it: &Diagnostic| it.location.as_ref().map(|at| (at.file.clone(), at.line));
    let errors = known.iter().filter(|it| it.code.severity() == Severity::Error);
    let mut seen: HashSet<_> = errors.map(place).collect();
    // Of several ways to one line, the shortest is reported.
    faults
        .sort_by_key(|it| (place(&it.diagnostic), it.diagnostic.reproduce.as_ref().map(Vec::len)));
    faults.retain(|it| seen.insert(place(&it.diagnostic)));

    let (mut findings, mut firsts) = (Vec::<Diagnostic>::new(), HashMap::new());
    for fault in faults {
        let first = fault
            .shared_mistake()
            .map(|shared_mistake| *firsts.entry(shared_mistake).or_insert(findings.len()));
        match first.and_then(|first| findings.get_mut(first)) {
            // The same key in another branch was written, and misplaced, once more.
            Some(first) if first.field != fault.diagnostic.field => {
                first.related.extend(fault.into_remark())
            }
            _ => findings.push(fault.diagnostic),
        }
    }
    findings
}

impl Fault {
    /// The path of the field's map, and its key.
    fn path(&self) -> (&str, &str) {
        let field = self.diagnostic.field.as_deref().unwrap_or_default();
        field.rsplit_once('.').unwrap_or(("", field))
    }

    fn shared_mistake(&self) -> Option<SharedMistake> {
        let (map, _) = self.path();
        Some(SharedMistake {
            home: self.home.clone()?,
            file: self.diagnostic.location.as_ref()?.file.clone(),
            object: self.diagnostic.object.clone(),
            map: map.to_owned(),
        })
    }

    fn into_remark(self) -> Option<Related> {
        let (_, key) = self.path();
        let note = format!("in another branch, the same goes for {} here", quoted(key));
        Some(Related { location: self.diagnostic.location?.without_excerpt(), note })
    }
}
