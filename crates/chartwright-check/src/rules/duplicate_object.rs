//! Two objects that are one to the cluster.

use std::collections::HashMap;

use super::Findings;
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let objects = analysis.objects();
    let mut first_of = HashMap::new();
    for object in objects.all() {
        let name = object.root.at("metadata.name");
        if name.text().is_empty() || object.kind.is_empty() {
            continue;
        }
        // Hooks take turns: one is deleted before the next of its name is made.
        let events = object.hook.as_ref().map_or(&[""][..], |hook| &hook.events);
        let identity = (object.group(), object.kind, objects.namespace_of(object), name.text());
        let mut earlier =
            events.iter().map(|event| *first_of.entry((identity, *event)).or_insert(name));
        if let Some(first) = earlier.find(|first| first.span() != name.span()) {
            let finding = Finding::new(
                Code::DuplicateObject,
                name,
                format!("there are two of {}", object.id()),
            )
            .related(first, "the other is named here")
            .help(
                "give each its own name: the install fails on the second, or it replaces the first",
            );
            findings.add(finding.about(object));
        }
    }
}
