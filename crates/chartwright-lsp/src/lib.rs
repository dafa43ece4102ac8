//! A language server for Helm charts. It is what `render lsp` runs.
//!
//! One thread reads the editor's messages and cancels the work that they make stale. Another owns
//! all state: it applies edits and answers requests, and checks releases while there are none.
//!
//! ```no_run
//! chartwright_lsp::serve_stdio(chartwright_lsp::Config::default())?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod client;
mod config;
mod documents;
mod findings;
mod inbox;
mod initialize;
mod language;
mod notifications;
mod requests;
mod server;
mod text;
mod workspace;

use std::{io, thread};

pub use config::Config;
use lsp_server::Connection;

/// What a program's main thread has, so that the server survives whatever `render check` does.
const STACK_SIZE: usize = 8 << 20;

/// Serves the editor on standard input and output, until it says `exit`.
pub fn serve_stdio(config: Config) -> io::Result<()> {
    let (connection, threads) = Connection::stdio();
    serve(connection, config)?;
    threads.join()
}

/// Serves the editor at the other end of `connection`, until it says `exit`. It is an error if
/// the editor leaves without asking for `shutdown` first.
pub fn serve(connection: Connection, config: Config) -> io::Result<()> {
    let builder = thread::Builder::new().name("server".into()).stack_size(STACK_SIZE);
    let server = builder.spawn(move || initialize::start(connection, config)?.run())?;
    server.join().unwrap_or_else(|_| Err(io::Error::other("the server failed")))
}
