//! The cause of an error in a running template: a `tpl` string, a value, or a caller.

use std::mem::discriminant;

use chartwright_template::{self as engine, Frame, Place};
use chartwright_yaml::value_at;

use crate::internal::TreeData;
use crate::render::with_frames;
use crate::trace::secrecy::prints_secret;
use crate::trace::{Author, Trace};
use crate::{Error, ErrorKind, Location, Origin, ReleaseBuilder};

/// What Helm puts in the `.` of a file.
const TOP_OBJECTS: [&str; 7] =
    ["Values", "Release", "Chart", "Capabilities", "Files", "Template", "Subcharts"];

pub(super) fn diagnose(
    error: Error,
    cause: &engine::Error,
    trace: &Trace,
    settings: &ReleaseBuilder,
) -> Error {
    let places: Vec<_> = cause.frames().iter().map(|it| locate(it, trace)).collect();
    let error = with_frames(error.without_notes(), cause, places.clone());
    if error.kind() == ErrorKind::Syntax {
        return error;
    }
    if let Some(object) =
        missing_object(&error, trace).or_else(|| object_without_dot(&error, trace))
    {
        return blame_caller(error, &places, &object, trace);
    }
    let Some((origin, is_at_fault)) = value_at_fault(&error, trace, settings) else {
        return error;
    };
    let is_secret = prints_secret(cause, trace.sources());
    let place = trace.sources().locate(origin).map(|it| if is_secret { it.masked() } else { it });
    if is_at_fault {
        let former = match error.kind() {
            ErrorKind::Refused => "the chart refuses it here",
            _ => "it is used here",
        };
        error.moved(place, former)
    } else {
        error.with_note("the value is set here", place)
    }
}

fn locate(frame: &Frame, trace: &Trace) -> Option<Location> {
    let span = frame.span.clone();
    let origin = match frame.place {
        Place::Source(number) => Origin::new(number, span.start as u32),
        Place::Tpl { origin, .. } => {
            let mut stretches = trace.record.stretches(origin, span.start..span.start + 1);
            stretches.find(|it| !it.range().is_empty())?.origin()
        }
    };
    Some(trace.sources().get(origin.source)?.locate(origin.offset as usize, span.len()))
}

/// The first field of the failed chain, if the `.` did not have it and it is one of Helm's objects,
/// or holds them as `.context` does in `.context.Values`.
fn missing_object(error: &Error, trace: &Trace) -> Option<String> {
    let place = error.location()?;
    let chain = place.excerpt.get(place.highlight.clone())?;
    let fields: Vec<_> = chain.trim_start_matches('$').strip_prefix('.')?.split('.').collect();
    let (failure, is_top) = (trace.record.failure(), |field| TOP_OBJECTS.contains(field));
    // The chain stops at the object itself, or at the first field of the nil in its place.
    let is_missing = match &fields[..] {
        [first] => !failure.is_nil && is_top(first),
        [first, _] if is_top(first) => failure.is_nil,
        [_, second] => failure.is_nil && is_top(second) && failure.frames_without_top() > 0,
        _ => false,
    };
    is_missing.then(|| fields[0].to_owned())
}

/// The object that the line asks for, if the definition was called without a dot. Any field is nil
/// then, so the error comes later, from the function that is given that nil.
fn object_without_dot(error: &Error, trace: &Trace) -> Option<String> {
    let (failure, line) = (trace.record.failure(), &error.location()?.excerpt);
    let is_missing = failure.is_nil && failure.lacks_dot();
    TOP_OBJECTS
        .into_iter()
        .find(|object| is_missing && line.contains(&format!(" .{object}.")))
        .map(String::from)
}

fn blame_caller(error: Error, places: &[Option<Location>], object: &str, trace: &Trace) -> Error {
    let depth = trace.record.failure().frames_without_top();
    let Some(call) = places.get(depth).filter(|_| depth > 0) else {
        return error.with_help(format!("`range` and `with` change the dot: write `$.{object}`"));
    };
    let advice = match TOP_OBJECTS.contains(&object) {
        true => "pass `$`, or `.` outside `range` and `with`".to_owned(),
        false => format!("add `\"{object}\" $` to its `dict`"),
    };
    error
        .without_notes_at(call.as_ref())
        .moved(call.clone(), format!("`.{object}` is needed here"))
        .with_help(format!("what this call passes has no `{object}`: {advice}"))
}

/// The value that the template could not use, and whether that is the value's fault.
fn value_at_fault(
    error: &Error,
    trace: &Trace,
    settings: &ReleaseBuilder,
) -> Option<(Origin, bool)> {
    let failure = trace.record.failure();
    let is_refusal = error.kind() == ErrorKind::Refused;
    let Some(origin) = failure.value else {
        let origin = match failure.is_nil {
            true => trace.omission_behind(&trace.record.reads().next_back()?),
            false if is_refusal => refused_setting(trace),
            false => None,
        };
        return Some((origin?, true));
    };
    let is_users = trace.author(origin) == Author::User;
    Some((origin, is_refusal || (is_users && !is_like_default(origin, trace, settings))))
}

/// The user's value that the condition around a `fail` read last.
fn refused_setting(trace: &Trace) -> Option<Origin> {
    let guard = trace.record.open_guards().next()?;
    Some(trace.settings_behind(&guard).pop()?.1)
}

/// A template that fails on a number or a map where its default is one would fail on that too.
fn is_like_default(origin: Origin, trace: &Trace, settings: &ReleaseBuilder) -> bool {
    let compare = || {
        let path = trace.record.reads().rfind(|it| it.found == Some(origin))?.path?;
        let defaults = settings.default_values()?;
        let merged = settings.merged_values().ok()?;
        let default = &value_at(&defaults, &path)?.data;
        let given = &value_at(&merged.values, &path)?.data;
        let is_alike = match given {
            TreeData::String(_) => false,
            TreeData::List(items) if items.is_empty() => given == default,
            _ => discriminant(default) == discriminant(given),
        };
        Some(is_alike)
    };
    compare().unwrap_or(false)
}
