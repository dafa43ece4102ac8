//! Links between the objects of a release that lead nowhere, or to the wrong place.
//!
//! `table` says which field names what. An object that is absent may be supplied separately, so
//! each [`BrokenLink`] says where its name must have come from for it to be a fault.

mod accounts;
mod addresses;
mod autoscalers;
mod hooks;
mod hosts;
mod index;
mod keys;
mod labels;
mod likeness;
mod names;
mod namespaces;
mod neighbours;
mod overlaps;
mod policies;
mod ports;
mod probes;
mod run_time;
mod selectors;
mod spares;
pub(crate) mod table;

use std::collections::HashSet;

use self::index::Index;
pub use self::namespaces::End;
pub use self::neighbours::{Neighbour, Neighbours};
use crate::field::Field;
use crate::finding::{Finding, SourceOfFault, Span};
use crate::object::Object;
use crate::object_set::ObjectSet;
use crate::placement::Cluster;
use crate::reason::Reason;

/// Explaining a link costs a pass over the objects, so each check stops at this many.
const MOST_EXPLAINED: usize = 200;

/// When a broken link is a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// Both ends are in the release.
    Always,
    /// The release has something like it, but a user may have meant another object.
    UnlessUsers,
    /// The release has something that could serve, but a value may name another object.
    UnlessValue,
    /// Only a name that the chart made up is expected to be in the release.
    IfComputed,
}

/// A reference that does not resolve.
#[derive(Debug)]
pub struct BrokenLink<'a> {
    /// What to report.
    pub finding: Finding,
    /// The object that has the reference.
    pub from: &'a Object<'a>,
    /// When it is a fault.
    pub holds: Holds,
    /// The texts that `holds` is about. One of them must meet it.
    pub names: Vec<Span>,
    /// The kind and the name, or the label's value, that the release lacks.
    pub absent: Option<(&'a str, String)>,
    /// The key of a label that nothing has. Whoever supplies it may set that label elsewhere too.
    pub label: Option<Span>,
    /// For a link across namespaces, the referring end and the other. Either may be at fault.
    pub ends: Option<Box<[End<'a>; 2]>>,
}

impl<'a> BrokenLink<'a> {
    fn new(from: &'a Object<'a>, holds: Holds, finding: Finding) -> BrokenLink<'a> {
        let names = Vec::from_iter(finding.span);
        let finding = finding.about(from);
        BrokenLink { finding, from, holds, names, absent: None, label: None, ends: None }
    }
}

/// The broken links among `objects`. `refusals` are what validation found in them: an object that
/// the server refuses may not say what its author meant, so nothing is concluded from it.
/// `stems` are the words that the release's names may be built from.
pub fn broken_links<'a>(
    objects: &'a ObjectSet,
    cluster: Option<&'a Cluster>,
    refusals: &[Finding],
    stems: Vec<&'a str>,
) -> Vec<BrokenLink<'a>> {
    let refused = refusals.iter().filter(|it| it.code.is_refusal());
    let refused: HashSet<_> = refused.filter_map(|it| it.object.as_deref()).collect();
    let existing = cluster.map(Cluster::objects).unwrap_or_default();
    let index = Index::new(objects, existing, &refused, stems);
    let checks = [
        names::check,
        keys::check,
        selectors::check,
        overlaps::check,
        ports::check,
        probes::check,
        policies::check,
        autoscalers::check,
        hosts::check,
        accounts::check,
        hooks::check,
    ];
    let links = checks.iter().flat_map(|check| check(&index));
    links.filter(|link| !index.is_refused(link.from)).collect()
}

/// A finding at the line that writes a field, and not in a helper that prints a part of it.
pub(crate) fn at_link(reason: Reason, field: Field<'_>, message: String) -> Finding {
    let holder = field.parent().filter(|_| field.is_item()).unwrap_or(field);
    let at_fault = SourceOfFault::Link { holder: holder.key_span().start };
    Finding { body: None, at_fault, ..Finding::new(reason, field, message) }
}

fn name_of<'a>(object: &Object<'a>) -> Field<'a> {
    object.root.at("metadata.name")
}
