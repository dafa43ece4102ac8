//! How a failure is printed, and the exit status that follows.

use std::io::{self, Write};
use std::process::ExitCode;

/// Prints a command's error. A reader that has gone away is no failure.
pub fn report(error: anyhow::Error) -> ExitCode {
    if is_closed_pipe(&error) {
        return ExitCode::SUCCESS;
    }
    // There is nowhere left to report a failure to write to standard error.
    let _ = writeln!(anstream::stderr(), "error: {error:#}");
    ExitCode::FAILURE
}

/// Prints help, the version or a usage error. Like Helm, and unlike clap, misuse exits with 1.
pub fn report_usage(usage: &clap::Error) -> ExitCode {
    let _ = usage.print();
    if usage.use_stderr() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    }
}

/// Only a bare error counts: one with context comes from a connection or a child process.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let outermost = error.chain().next();
    outermost
        .and_then(|cause| cause.downcast_ref::<io::Error>())
        .is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
