//! Would the API server create this object? The steps are the server's: find the kind, decode
//! strictly, apply the kind's rules.

use std::collections::HashSet;

use chartwright_template::threads;

use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::object::Object;
use crate::reason::Reason;
use crate::schema::{Catalog, Type};
use crate::spelling::{did_you_mean, nearest};
use crate::{custom, decode, rules};

/// The findings for all objects, in their order.
pub fn objects<'a>(objects: &[Object<'a>], catalog: &Catalog<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut noted = HashSet::new();
    let mut custom = custom::Validator::default();
    let size = objects.iter().map(|object| object.root.span()).map(|it| it.end - it.start).sum();
    let verdicts = threads::map(objects.len(), size, |at| one_object(&objects[at], catalog));
    for (object, (mut faults, crd_schema)) in objects.iter().zip(verdicts) {
        if let Some(schema) = crd_schema {
            faults.extend(custom.faults(object.root, schema, catalog.minor));
        }
        for finding in faults {
            // What was not checked is said once for a kind.
            let is_note = matches!(finding.code, Reason::MissingCrd | Reason::UncheckedRule);
            if !is_note || noted.insert(finding.message.clone()) {
                findings.push(if object.kind.is_empty() { finding } else { finding.about(object) });
            }
        }
    }
    findings
}

/// The object's faults and, for a custom resource that decodes, the schema that it has yet to meet.
fn one_object<'a>(object: &Object<'a>, catalog: &Catalog<'a>) -> (Vec<Finding>, Option<Field<'a>>) {
    let mut repeats: Vec<_> = object.root.content().repeated_keys(object.root).collect();
    let repeats_key = |key| repeats.iter().position(|repeat| repeat.field.as_deref() == Some(key));
    if let (Some(kind), Some(_)) = (repeats_key("kind"), repeats_key("metadata")) {
        let first = repeats_key("apiVersion").unwrap_or(kind).min(kind);
        let help = "put a line with `---` between two objects";
        return (vec![repeats.swap_remove(first).help(help)], None);
    }
    let defined = match missing_type(object) {
        Some(finding) => Err(Box::new(finding)),
        None => catalog.define(object),
    };
    let definition = match defined {
        Ok(definition) => definition,
        Err(finding) => return ([*finding].into_iter().chain(repeats).collect(), None),
    };

    // Rules would only report the consequences of what does not decode.
    let faults = decode::faults(object.root, definition.root);
    if !faults.is_empty() {
        return (causes(repeats, faults), None);
    }
    let mut findings = repeats;
    findings.extend(rules::faults(object, definition, catalog.minor));
    match definition.root {
        Type::CustomResource { schema, .. } => (findings, Some(schema)),
        _ => (findings, None),
    }
}

/// A block at the wrong depth can both repeat keys and bring unknown ones. The earlier is the cause.
fn causes(mut repeats: Vec<Finding>, mut faults: Vec<Finding>) -> Vec<Finding> {
    let slips =
        faults.iter().filter(|fault| matches!(fault.at_fault, SourceOfFault::Misplaced { .. }));
    if let Some(first_slip) = slips.map(|slip| slip.span).min() {
        repeats.retain(|repeat| repeat.span < first_slip);
    }
    let repeated: HashSet<_> =
        repeats.iter().filter_map(|repeat| repeat.field.as_deref()).collect();
    faults.retain(|fault| {
        let parent = fault.field.as_deref().and_then(|path| path.rsplit_once('.'));
        fault.code != Reason::UnknownField
            || parent.is_none_or(|(parent, _)| !repeated.contains(parent))
    });
    repeats.append(&mut faults);
    repeats.sort_by_key(|finding| finding.span);
    repeats
}

fn missing_type(object: &Object<'_>) -> Option<Finding> {
    let root = object.root;
    if !root.is_map() {
        let finding = Finding::new(Reason::NotAnObject, root, "this document is not a map");
        // Nothing says what it was meant to be, so it may be part of a Secret.
        return Some(Finding { confidential: true, ..finding });
    }
    let key = ["apiVersion", "kind"].into_iter().find(|key| root.get(key).text().is_empty())?;
    let message = format!("this document has no `{key}`");
    let misspelt =
        root.entries().find(|(written, _)| *written != key && nearest(written, [key]).is_some());
    Some(match misspelt {
        Some((_, entry)) => {
            Finding::at_key(Reason::NotAnObject, entry, message).help(did_you_mean(key))
        }
        None => Finding::new(Reason::NotAnObject, root.get(key), message)
            .help("a `-}}` or `{{-` that joins its line to a comment is a common cause"),
    })
}
