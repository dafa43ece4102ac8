//! The faults that exploration confirmed, and the one finding that each of them gets.

use std::collections::{HashMap, HashSet};

use chartwright_kube::phrases::quoted;

use crate::code::Severity;
use crate::diagnostic::{Diagnostic, Related};

pub(super) struct Fault {
    pub diagnostic: Diagnostic,
    /// Where it says that a misplaced key belongs.
    pub right_place: Option<String>,
    /// Whether it shows only under the longest name for the release.
    pub needs_long_name: bool,
}

/// What the keys that one indentation mistake misplaces have in common, in any branch.
#[derive(PartialEq, Eq, Hash)]
struct SharedMistake {
    file: String,
    object: Option<String>,
    /// The path of the map that they are in.
    map: String,
    right_place: String,
}

/// Adds the findings that are not among the `known` ones, by file and line.
pub(super) fn add_distinct(mut faults: Vec<Fault>, known: &mut Vec<Diagnostic>) {
    let place = |it: &Diagnostic| it.location.as_ref().map(|at| (at.file.clone(), at.line));
    // An error hides other findings on its line. Any other finding hides only those of its code.
    let identity = |it: &Diagnostic| {
        (place(it), Some(it.code).filter(|code| code.severity() != Severity::Error))
    };
    let mut seen: HashSet<_> = known.iter().map(identity).collect();
    let size = |flags: &[String]| (flags.len(), flags.iter().map(String::len).sum::<usize>());
    // Of several ways to one line, the shortest is reported.
    faults.sort_by_key(|Fault { diagnostic: it, needs_long_name, .. }| {
        (*needs_long_name, place(it), it.severity, it.reproduce.as_deref().map(size))
    });
    faults.retain(|Fault { diagnostic: it, .. }| {
        !seen.contains(&(place(it), None)) && seen.insert(identity(it))
    });
    let long_names = faults.split_off(faults.partition_point(|it| !it.needs_long_name));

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
    // A warning that a line will fail gives way to the values with which it does.
    let errors = findings.iter().filter(|it| it.severity == Severity::Error);
    let failing: HashSet<_> = errors.map(place).collect();
    known.retain(|it| it.severity != Severity::Warning || !failing.contains(&place(it)));
    known.extend(findings.into_iter().chain(of_long_names(long_names)));
}

/// Moves a failure inside a subchart's definition to the call in the chart that uses it. A library
/// serves many, so it was most likely given the wrong thing.
pub(super) fn out_of_library(mut failure: Diagnostic) -> Diagnostic {
    let depth = |file: &str| file.replace('\\', "/").matches("/charts/").count();
    let Some(inner) = failure.location.clone() else { return failure };
    let calls = failure.related.iter().map(|it| &it.location.file);
    let outermost = calls.filter(|it| it.contains("templates")).map(|it| depth(it)).min();
    let call = failure.related.iter().position(|it| {
        it.location.file.contains("templates") && Some(depth(&it.location.file)) == outermost
    });
    if let Some(call) = call.filter(|_| outermost < Some(depth(&inner.file))) {
        let note = "it fails here".to_owned();
        let inner = Related { location: inner.without_excerpt(), note };
        failure.location = Some(std::mem::replace(&mut failure.related[call], inner).location);
    }
    failure
}

/// One warning for them all, because few releases have a name that long.
fn of_long_names(faults: Vec<Fault>) -> Option<Diagnostic> {
    let mut all = faults.into_iter().map(|it| it.diagnostic);
    let mut first = Diagnostic { severity: Severity::Warning, ..all.next()? };
    first.notes.push("it takes a long name for the release: Helm allows 53 characters".to_owned());
    for location in all.filter_map(|it| it.location) {
        let note = "such a name also causes a fault here".to_owned();
        first.related.push(Related { location: location.without_excerpt(), note });
    }
    Some(first)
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
            right_place: self.right_place.clone()?,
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
