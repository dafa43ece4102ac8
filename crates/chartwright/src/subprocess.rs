//! Runs a program as a filter, such as a post-renderer. A render itself never does.

use std::io::{self, Read, Write};
use std::process::{Command, Output, Stdio};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::Cancellation;

const POLL_INTERVAL: Duration = Duration::from_millis(1);

/// Gives `input` to a program and waits for its end, or kills it on `cancellation`.
///
/// Standard error is collected only if `command` pipes it.
pub fn pipe_through(
    command: &mut Command,
    input: &[u8],
    cancellation: &Cancellation,
) -> io::Result<Output> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    // The threads are not scoped: the children of a killed program may hold its pipes open.
    let (stdin, input) = (child.stdin.take(), input.to_vec());
    // A program may leave its input unread. Its exit status tells whether that is a fault.
    thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(&input)));
    let (stdout, stderr) = (collect(child.stdout.take()), collect(child.stderr.take()));
    while !cancellation.is_cancelled() {
        if stdout.is_finished()
            && stderr.is_finished()
            && let Some(status) = child.try_wait()?
        {
            return Ok(Output { status, stdout: collected(stdout)?, stderr: collected(stderr)? });
        }
        thread::sleep(POLL_INTERVAL);
    }
    child.kill()?;
    child.wait()?;
    Err(io::Error::new(io::ErrorKind::TimedOut, "it was cancelled, or ran past --max-time"))
}

type Collector = JoinHandle<io::Result<Vec<u8>>>;

fn collect(pipe: Option<impl Read + Send + 'static>) -> Collector {
    thread::spawn(|| {
        let mut bytes = Vec::new();
        pipe.map(|mut pipe| pipe.read_to_end(&mut bytes)).transpose()?;
        Ok(bytes)
    })
}

fn collected(collector: Collector) -> io::Result<Vec<u8>> {
    collector.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause))
}
