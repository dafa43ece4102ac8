//! How a failure is printed, and the exit status that follows.

use std::io::{self, Write};
use std::process::ExitCode;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};
use chartwright::Location;
use chartwright_check::Report;
use chartwright_yaml::terminal::{escape_controls, escape_excerpt, escape_line};

use crate::terminal::safe_message;

/// Prints a command's error. A closed pipe that cut the work short fails without a message.
pub fn report(error: anyhow::Error) -> ExitCode {
    if is_closed_pipe(&error) {
        return ExitCode::FAILURE;
    }
    let text = match error.downcast_ref::<chartwright::Error>() {
        Some(cause) => {
            describe(cause, error.chain().take_while(|outer| !outer.is::<chartwright::Error>()))
        }
        None => {
            render(&[Group::with_title(Level::ERROR.primary_title(safe_message(&message(&error))))])
        }
    };
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(anstream::stderr(), "{text}");
    ExitCode::FAILURE
}

/// The error with its causes. Those of ours have said theirs already, without any secret in it.
pub fn message(error: &anyhow::Error) -> String {
    let mut parts = Vec::new();
    for cause in error.chain() {
        parts.push(cause.to_string());
        if cause.is::<chartwright::Error>() || cause.is::<chartwright_repo::Error>() {
            break;
        }
    }
    parts.join(": ")
}

/// The error as a finding, for a command whose result is a report.
pub fn as_report(error: &anyhow::Error) -> Report {
    if let Some(problem) = error.downcast_ref::<chartwright_project::Problem>() {
        return Report::of_problem(problem);
    }
    match error.downcast_ref::<chartwright::Error>() {
        Some(error) => Report::from(error),
        None => Report::bad_input(message(error)),
    }
}

/// Prints help, the version or a usage error. Like Helm, and unlike clap, misuse exits with 1.
pub fn report_usage(usage: &clap::Error) -> ExitCode {
    // This text is made from the arguments. It keeps its colours only if they are harmless.
    let plain = usage.render().to_string();
    let safe = safe_message(&plain);
    let has_controls = |it: std::ffi::OsString| it.to_string_lossy().contains(char::is_control);
    let _ = match usage.use_stderr() && (safe != plain || std::env::args_os().any(has_controls)) {
        true => write!(io::stderr(), "{safe}"),
        false => usage.print(),
    };
    if usage.use_stderr() { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

/// For text that the exit status does not depend on: a warning, or the result of finished work.
pub fn ignore_closed_pipe(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}

/// Only a bare error counts: one with context comes from a connection or a child process.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next();
    outermost
        .and_then(|cause| cause.downcast_ref::<io::Error>())
        .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

/// An error as a compiler would show it, in colours that `anstream` strips where they do not belong.
pub fn describe(
    error: &chartwright::Error,
    context: impl Iterator<Item = impl std::fmt::Display>,
) -> String {
    let mut title = safe_message(&context.map(|outer| format!("{outer}: ")).collect::<String>());
    title += &match error.location() {
        Some(_) => escape_controls(error.message()).into_owned(),
        // Without a place in a file, it may be about an argument.
        None => safe_message(error.message()),
    };
    let mut groups = vec![
        Group::with_title(Level::ERROR.primary_title(title))
            .elements(error.location().map(snippet)),
    ];
    for note in error.notes() {
        let title = Level::NOTE.primary_title(escape_controls(&note.message));
        groups.push(Group::with_title(title).elements(note.location.as_ref().map(snippet)));
    }
    let help = error.help().map(escape_controls);
    groups.extend(help.map(|help| Group::with_title(Level::HELP.primary_title(help))));
    if error.location().is_none() && error.notes().is_empty() {
        // Rendered together, they would have the margin of a snippet between them.
        return Vec::from_iter(groups.chunks(1).map(render)).join("\n");
    }
    render(&groups)
}

fn snippet(location: &Location) -> Snippet<'_, Annotation<'_>> {
    let (excerpt, highlight) = escape_excerpt(&location.excerpt, location.highlight.clone());
    Snippet::source(excerpt)
        .path(escape_line(&location.file))
        .line_start(location.line)
        .annotation(AnnotationKind::Primary.span(highlight))
}

fn render(groups: &[Group<'_>]) -> String {
    Renderer::styled().render(groups)
}
