//! What renders and installs without a word, and does not do what was meant.
//!
//! Each trap is first looked for in what is at hand. Only a suspicion pays for a source map.

mod boolean_keys;
mod definitions;
mod identities;
mod nulls;
mod printing;
mod unread;
mod values;
mod versions;

use std::collections::BTreeMap;

use chartwright::{Error, ErrorKind, ReleaseBuilder};

pub(crate) use printing::go_notation;
use versions::Versions;

use crate::blame::Evidence;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::field::Field;
use crate::finding::{Finding, Span};
use crate::object::Object;

/// Adds the traps that show in objects. Those in how values are printed need a release's `evidence`.
pub(crate) fn in_objects<'a>(
    objects: &[Object<'a>],
    namespace: &'a str,
    evidence: Option<&Evidence<'_>>,
    findings: &mut Vec<Finding>,
) {
    let mut traps = identities::repeated(objects, namespace);
    let versions = evidence.map(Versions::new);
    for object in objects {
        let evidence = evidence.filter(|it| it.is_rendered(object.root.span()));
        let found = descendants(object.root).filter_map(|field| {
            boolean_keys::in_manifest(field).or_else(|| {
                printing::fault(field, evidence?).or_else(|| versions.as_ref()?.fault(field))
            })
        });
        traps.extend(found.map(|finding| finding.about(object)));
    }
    merge(traps, findings);
}

/// A trap that the server refuses is the cause of that error, and no second fault.
fn merge(traps: Vec<Finding>, findings: &mut Vec<Finding>) {
    let places = findings.iter().enumerate().filter(|_| !traps.is_empty());
    let errors: BTreeMap<_, _> = places.filter_map(|(index, it)| Some((it.span?, index))).collect();
    for trap in traps {
        let Some(span) = trap.span else { continue };
        let last = errors.range(..Span { start: span.end, end: 0, ..span }).next_back();
        match last.filter(|(error, _)| error.input == span.input && error.end > span.start) {
            Some((_, &index)) if trap.code == Code::GoNotation => {
                findings[index].span = trap.span;
                findings[index].body = None;
                findings[index].culprit = trap.culprit;
            }
            Some((_, &index)) if trap.code != Code::DuplicateObject => {
                findings[index].notes.push(trap.message);
                findings[index].help = trap.help;
            }
            _ => findings.push(trap),
        }
    }
}

/// The traps in the values and definitions that went into a release.
pub(crate) fn in_sources(evidence: &Evidence<'_>) -> Vec<Diagnostic> {
    let mut diagnostics = in_user_values(evidence.settings, unread::values(evidence.settings));
    diagnostics.extend(boolean_keys::in_defaults(evidence));
    diagnostics.extend(nulls::ignored(evidence));
    diagnostics.extend(definitions::colliding(evidence));
    diagnostics
}

/// The traps in the user's values of a release that does not render. If a misspelt key is why, the
/// `failure` is moved there.
pub(crate) fn behind_failure(
    failure: &mut Diagnostic,
    error: &Error,
    settings: &ReleaseBuilder,
) -> Vec<Diagnostic> {
    if !matches!(error.kind(), ErrorKind::Template | ErrorKind::Refused | ErrorKind::Schema) {
        return Vec::new();
    }
    let mut unread = unread::values(settings);
    if let Some(cause) = unread.iter().position(|it| it.explains(error)) {
        unread.remove(cause).take_blame(failure);
    }
    let mut traps = in_user_values(settings, unread);
    traps.retain(|trap| !trap.is_on_line_of(failure));
    traps
}

/// A key that became a boolean is unread for that reason.
fn in_user_values(settings: &ReleaseBuilder, unread: Vec<unread::Unread>) -> Vec<Diagnostic> {
    let mut keys = boolean_keys::in_values(settings.user_values().as_map(), &settings.sources());
    let unread = unread.into_iter().map(|it| it.diagnostic);
    let others: Vec<_> =
        unread.filter(|it| keys.iter().all(|key| key.location != it.location)).collect();
    keys.extend(others);
    keys
}

/// A field and all that are under it, in the order written.
fn descendants(root: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let field = pending.pop()?;
        pending.extend(field.items().chain(field.entries().map(|(_, entry)| entry)).rev());
        Some(field)
    })
}
