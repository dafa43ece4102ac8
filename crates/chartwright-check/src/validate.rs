//! Would the API server create this object? The steps are the server's: find the kind, decode
//! strictly, apply the kind's rules.

use std::collections::HashSet;

use crate::code::Code;
use crate::finding::Finding;
use crate::object::Object;
use crate::schema::{Catalog, Type};
use crate::spelling::nearest;
use crate::{custom, decode, rules};

/// The findings for all objects, in their order.
pub(crate) fn objects<'a>(objects: &[Object<'a>], catalog: &Catalog<'a>) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut noted = HashSet::new();
    let mut custom = custom::Validator::default();
    for object in objects {
        for finding in one_object(object, catalog, &mut custom) {
            // What was not checked is said once for a kind.
            let is_note = matches!(finding.code, Code::MissingCrd | Code::UncheckedRule);
            if !is_note || noted.insert(finding.message.clone()) {
                findings.push(if object.kind.is_empty() {
                    finding
                } else {
                    finding.about(object)
                });
            }
        }
    }
    findings
}

fn one_object<'a>(
    object: &Object<'a>,
    catalog: &Catalog<'a>,
    custom: &mut custom::Validator<'a>,
) -> Vec<Finding> {
    // Two objects with no `---` between them repeat every key: that is one fault.
    let mut findings: Vec<_> = object.root.content().repeated_keys(object.root).collect();
    if let Some(first) = findings
        .iter()
        .position(|it| matches!(it.field.as_deref(), Some("apiVersion" | "kind")))
        && findings
            .iter()
            .any(|finding| finding.field.as_deref() == Some("metadata"))
    {
        return vec![
            findings
                .swap_remove(first)
                .help("put a line with `---` between two objects"),
        ];
    }
    if let Some(finding) = missing_type(object) {
        findings.push(finding);
        return findings;
    }
    let definition = match catalog.define(object) {
        Ok(definition) => definition,
        Err(finding) => {
            findings.push(*finding);
            return findings;
        }
    };

    // Rules would only report the consequences of what does not decode.
    findings.extend(decode::faults(object.root, definition.root));
    if findings
        .iter()
        .all(|finding| finding.code == Code::DuplicateKey)
    {
        findings.extend(rules::faults(object, definition.namespaced, catalog.minor));
        if let Type::CustomResource { schema, .. } = definition.root {
            findings.extend(custom.faults(object.root, schema));
        }
    }
    findings
}

fn missing_type(object: &Object<'_>) -> Option<Finding> {
    let root = object.root;
    if !root.is_map() {
        let finding = Finding::new(Code::NotAnObject, root, "this document is not a map");
        // Nothing says what it was meant to be, so it may be part of a Secret.
        return Some(Finding {
            confidential: true,
            ..finding
        });
    }
    let key = ["apiVersion", "kind"]
        .into_iter()
        .find(|key| root.get(key).text().is_empty())?;
    let message = format!("this document has no `{key}`");
    let misspelt = root
        .entries()
        .find(|(written, _)| *written != key && nearest(written, [key]).is_some());
    Some(match misspelt {
        Some((_, entry)) => Finding::at_key(Code::NotAnObject, entry, message)
            .help(format!("did you mean `{key}`?")),
        None => Finding::new(Code::NotAnObject, root.get(key), message)
            .help("a `-}}` or `{{-` that joins its line to a comment is a common cause"),
    })
}
