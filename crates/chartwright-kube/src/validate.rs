//! Would the API server create this object? The steps are the server's: find the kind, decode
//! strictly, apply the kind's rules.

use std::collections::HashSet;

use chartwright_template::threads;

use crate::content::joined_objects;
use crate::field::Field;
use crate::finding::{Finding, SourceOfFault};
use crate::object::Object;
use crate::reason::Reason;
use crate::schema::{Catalog, Type};
use crate::spelling::nearest;
use crate::{custom, decode, rules};

/// The findings for all objects, in their order.
pub fn objects<'a>(objects: &[Object<'a>], catalog: &Catalog<'a>) -> Vec<Finding> {
    objects_except(objects, catalog, |_| false)
}

/// The same, for a caller who knows that the objects at some positions have none.
pub fn objects_except<'a>(
    objects: &[Object<'a>],
    catalog: &Catalog<'a>,
    is_known_sound: impl Fn(usize) -> bool,
) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut noted = HashSet::new();
    let size = |object: &Object<'_>| object.root.span().end - object.root.span().start;
    let mut custom = custom::Validator::for_objects(objects.iter().map(size).sum());
    let unknown = objects.iter().enumerate().filter(|(at, _)| !is_known_sound(*at));
    let objects = Vec::from_iter(unknown.map(|(_, object)| object));
    let size = objects.iter().copied().map(size).sum();
    let verdicts = threads::map(objects.len(), size, |at| one_object(objects[at], catalog));
    for (object, (mut faults, crd_schema)) in objects.iter().zip(verdicts) {
        if let Some(schema) = crd_schema {
            faults.extend(custom.faults(object.root, schema, catalog.minor));
        }
        for finding in faults {
            // A note on what was not checked is given once, not for each object.
            let is_note = matches!(
                finding.code,
                Reason::MissingCrd | Reason::UncheckedRule | Reason::NearestVersion
            );
            if !is_note || noted.insert(finding.message.clone()) {
                findings.push(if object.kind.is_empty() { finding } else { finding.about(object) });
            }
        }
    }
    findings
}

/// The object's faults and, for a custom resource that decodes, the schema that it has yet to meet.
fn one_object<'a>(object: &Object<'a>, catalog: &Catalog<'a>) -> (Vec<Finding>, Option<Field<'a>>) {
    let repeats: Vec<_> = object.root.content().repeated_keys(object.root).collect();
    if let Some(finding) = joined_objects(object, &repeats) {
        return (vec![finding], None);
    }
    let defined = match missing_type(object) {
        Some(finding) => Err(Box::new(finding)),
        None => catalog.define(object),
    };
    let definition = match defined {
        Ok(definition) => definition,
        Err(finding) => {
            // No CRD can change what `metadata` holds.
            let metadata = catalog.metadata().filter(|_| finding.code == Reason::MissingCrd);
            let decode = |it| decode::faults_below(object.root.get("metadata"), Type::Builtin(it));
            let faults = metadata.map(decode).unwrap_or_default();
            return ([vec![*finding], causes(repeats, faults)].concat(), None);
        }
    };

    let decode = if catalog.is_newer { decode::faults_on_newer } else { decode::faults };
    let (new_fields, faults): (Vec<_>, Vec<_>) = decode(object.root, definition.root)
        .into_iter()
        .partition(|finding| finding.code == Reason::NearestVersion);
    // Rules would only report the consequences of what does not decode.
    if !faults.is_empty() {
        return ([causes(repeats, faults), new_fields].concat(), None);
    }
    let mut broken = rules::faults(object, definition, catalog.minor);
    // A map that needs one of several keys may have a new one.
    let extended: HashSet<_> = new_fields.iter().filter_map(parent_path).collect();
    broken.retain(|it| {
        it.code != Reason::MissingField || !extended.contains(it.field.as_deref().unwrap_or(""))
    });
    let findings = [repeats, broken, new_fields].concat();
    match definition.root {
        Type::CustomResource { schema, .. } => (findings, Some(schema)),
        _ => (findings, None),
    }
}

fn parent_path(finding: &Finding) -> Option<&str> {
    Some(finding.field.as_deref()?.rsplit_once('.')?.0)
}

/// A block at the wrong depth can both repeat keys and bring unknown ones. The earlier is the cause.
fn causes(mut repeats: Vec<Finding>, mut faults: Vec<Finding>) -> Vec<Finding> {
    let misplaced =
        faults.iter().filter(|fault| matches!(fault.at_fault, SourceOfFault::Misplaced { .. }));
    if let Some(first_misplaced) = misplaced.map(|fault| fault.span).min() {
        repeats.retain(|repeat| repeat.span < first_misplaced);
    }
    let repeated: HashSet<_> =
        repeats.iter().filter_map(|repeat| repeat.field.as_deref()).collect();
    faults.retain(|fault| {
        fault.code != Reason::UnknownField
            || parent_path(fault).is_none_or(|parent| !repeated.contains(parent))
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
        Some((_, entry)) => Finding::at_key(Reason::NotAnObject, entry, message).suggest(key),
        None => Finding::new(Reason::NotAnObject, root.get(key), message)
            .help("a `-}}` or `{{-` that joins its line to a comment is a common cause"),
    })
}
