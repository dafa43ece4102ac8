//! Places refusals and losses at the lines that cause them.

use std::collections::{BTreeMap, HashMap};

use chartwright_kube::update::{Problem, Step, UpdateFinding};
use chartwright_kube::{Field, Object};

use super::causes::Causes;
use super::change::{Cause, CauseKind};
use super::changed_values::{NEW, OLD};
use super::sides::Side;
use crate::blame;
use crate::code::{Code, Severity};
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::{Finding, SourceOfFault, Span, coded};

/// The objects that only the old side has, by their text.
type Gone<'a> = BTreeMap<Span, &'a Object<'a>>;

pub(super) fn diagnostics(
    findings: &[UpdateFinding<'_>],
    sides: [&Side; 2],
    steps: &[Step<'_>],
    causes: &Causes<'_>,
) -> Vec<Diagnostic> {
    let gone = steps.iter().filter(|it| it.new.is_none()).filter_map(|it| it.old);
    let gone = Gone::from_iter(gone.map(|it| (it.root.span(), it)));
    let mut diagnostics = Vec::new();
    // `data-loss` has two levels, and blame knows one for each code.
    for (side, is_stranded) in [(NEW, false), (OLD, false), (NEW, true), (OLD, true)] {
        let group = Vec::from_iter(findings.iter().filter(|it| {
            it.in_old == (side == OLD)
                && matches!(it.finding.code, Problem::DataStranded) == is_stranded
        }));
        if group.is_empty() {
            continue;
        }
        let objects = sides[side].analysis.objects().all().iter();
        let names = HashMap::from_iter(objects.map(|it| (name_of(it).focus(), name_of(it))));
        let coded = Vec::from_iter(group.iter().map(|it| with_code(it, &names, sides[NEW])));
        if coded.iter().any(|it| it.span.is_some()) {
            causes.rendering(side);
        }
        let keys = coded.iter().map(|it| (it.code, it.object.clone(), it.field.clone()));
        let sources = HashMap::<_, _>::from_iter(keys.zip(group).rev());
        for mut diagnostic in blame::in_analysis(&sides[side].analysis, &coded) {
            let key = (diagnostic.code, diagnostic.object.clone(), diagnostic.field.clone());
            let finding = sources.get(&key).copied();
            if let Some((_, field)) = finding.and_then(|it| it.change) {
                leave_metadata(&mut diagnostic, || causes.of_printing(field)?.location);
            }
            if let Some(cause) = finding.and_then(|it| cause(it, &gone, causes)) {
                let is_written =
                    finding.and_then(|it| it.change).is_some_and(|it| it.1.is_written());
                add_cause(&mut diagnostic, cause, is_written);
            }
            if finding.is_some_and(|it| it.finding.confidential) {
                diagnostic.location = diagnostic.location.map(Location::without_value);
            }
            if is_stranded {
                diagnostic.severity = Severity::Warning;
            }
            diagnostics.push(diagnostic);
        }
    }
    diagnostics
}

fn with_code(found: &UpdateFinding<'_>, names: &HashMap<Span, Field<'_>>, new: &Side) -> Finding {
    let finding = found.finding.clone();
    let code = match finding.code {
        Problem::Invalid(reason) => return coded(finding.with_code(reason)),
        Problem::ImmutableField => Code::ImmutableField,
        Problem::OwnershipClash => Code::OwnershipClash,
        Problem::UpgradeFails => Code::UpgradeFails,
        Problem::MayBeRefused => Code::MayBeRefused,
        Problem::IgnoredChange => Code::IgnoredChange,
        Problem::RestartByOrder => Code::RestartByOrder,
        Problem::DataDestroyed | Problem::DataStranded => Code::DataLoss,
    };
    // The text is sound in itself, so blame has no mistake to look for in it.
    let mut finding = finding.with_code(code).at_fault(SourceOfFault::Key);
    // A name is put together by helpers, and its key stands in the object's own template.
    if finding.field.as_deref() == Some("metadata.name") && found.change.is_none() {
        let name = finding.span.and_then(|span| names.get(&span));
        finding.span = name.map(|it| it.key_span()).or(finding.span);
    }
    match found.change.and_then(|(_, field)| new.regenerated(field)) {
        Some(_) => finding.label("this is generated anew at every upgrade"),
        None => finding,
    }
}

fn name_of<'a>(object: &Object<'a>) -> Field<'a> {
    object.root.at("metadata.name")
}

fn cause(found: &UpdateFinding<'_>, gone: &Gone<'_>, causes: &Causes<'_>) -> Option<Cause> {
    if let Some((old, new)) = found.change {
        return causes.of_fields(Some(old), Some(new));
    }
    let span = found.finding.span.filter(|_| found.in_old)?;
    let (whole, object) = gone.range(..=Span { end: usize::MAX, ..span }).next_back()?;
    (whole.input == span.input && span.start <= whole.end).then(|| causes.of_object(OLD, object))?
}

/// A version has to change, so the line to edit is the one that prints it.
fn leave_metadata(diagnostic: &mut Diagnostic, printer: impl FnOnce() -> Option<Location>) {
    let is_metadata =
        diagnostic.location.as_ref().is_some_and(|it| it.file.ends_with("Chart.yaml"));
    if let Some(place) = is_metadata.then(printer).flatten() {
        diagnostic.related.retain(|it| !is_same_line(&it.location, &place));
        diagnostic.location = Some(place);
    }
}

fn is_same_line(one: &Location, other: &Location) -> bool {
    (&one.file, one.line) == (&other.file, other.line)
}

/// A changed value in a file is the line to edit, and so is a changed template line if the field
/// `is_written` on the new side. Any other cause explains the finding.
fn add_cause(diagnostic: &mut Diagnostic, cause: Cause, is_written: bool) {
    let Some(place) = cause.location.clone() else { return };
    let is_there = |it: &Location| is_same_line(it, &place);
    if diagnostic.location.as_ref().is_some_and(is_there) {
        return;
    }
    diagnostic.related.retain(|it| !is_there(&it.location));
    let is_to_edit = match cause.kind {
        CauseKind::Value | CauseKind::Default => !place.is_flag,
        CauseKind::Template => is_written && !place.file.ends_with("Chart.yaml"),
        CauseKind::RemovedValue => false,
    };
    if !is_to_edit {
        return diagnostic.notes.insert(0, format!("because of {cause}"));
    }
    let former = diagnostic.location.replace(place).map(|it| it.without_excerpt());
    // What was said of the former place is about the helpers that the text went through.
    diagnostic.related.clear();
    let former = former.filter(|_| cause.kind != CauseKind::Template);
    let note = "it takes effect here".to_owned();
    diagnostic.related.extend(former.map(|location| Related { location, note }));
}
