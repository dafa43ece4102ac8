//! The client for repositories and registries.

mod flags;
mod progress;
pub mod prompt;
mod sources;

use std::fmt::Display;
use std::io::{self, Write};

use chartwright_repo::{Client, Event, Settings};
use chartwright_yaml::terminal::escape_line;

pub use self::flags::{
    AccessFlags, ConnectionFlags, HEADING, QueryFlags, TIMEOUT_VARIABLE, Timeout,
};
use self::progress::Progress;
pub use self::sources::{Fetcher, chart_query};
use crate::failure::ignore_closed_pipe;
use crate::flags::GlobalFlags;

/// Prints one line about work that is done. The rest of the work goes on if nobody reads it.
pub fn print_line(mut stream: impl Write, line: impl Display) -> io::Result<()> {
    ignore_closed_pipe(writeln!(stream, "{}", escape_line(&line.to_string())))
}

/// A client with Helm's settings that reports on standard error.
pub fn client(global: &GlobalFlags, timeout: Option<Timeout>) -> Client {
    reporting(settings(global, timeout), true)
}

/// A run over many releases does not announce each pull.
fn reporting(settings: Settings, announces_pulls: bool) -> Client {
    let progress = Progress::new(settings.helm_version);
    Client::new(settings).observed_by(move |event| {
        if announces_pulls || !matches!(event, Event::Pulled { .. }) {
            progress.show(event);
        }
    })
}

/// Helm's settings, with the flags over them.
pub fn settings(global: &GlobalFlags, timeout: Option<Timeout>) -> Settings {
    let mut settings = Settings::from_env();
    for (setting, flag) in [
        (&mut settings.repository_config, &global.folders.repository_config),
        (&mut settings.repository_cache, &global.folders.repository_cache),
        (&mut settings.content_cache, &global.folders.content_cache),
        (&mut settings.registry_config, &global.folders.registry_config),
    ] {
        if let Some(path) = flag {
            setting.clone_from(path);
        }
    }
    settings.helm_version = global.helm_version();
    settings.timeout = timeout.and_then(|it| it.0).unwrap_or(settings.timeout);
    settings
}
