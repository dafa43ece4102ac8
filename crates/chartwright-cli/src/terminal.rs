//! What may be shown of text that came from the user, a chart or a server.

use std::env;
use std::io::{self, IsTerminal, Write};

use chartwright_yaml::secrets::{SecretValues, is_secret_name, is_secret_path};
use chartwright_yaml::terminal::escape_controls;

use crate::failure::ignore_closed_pipe;

/// Writes a part of a command's result: byte for byte to a file or a pipe, and to a terminal with
/// its control characters escaped.
pub fn write_result(bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout();
    match stdout.is_terminal() {
        true => stdout.write_all(escape_controls(&String::from_utf8_lossy(bytes)).as_bytes()),
        false => stdout.write_all(bytes),
    }
}

/// The same for the result of finished work, which stands even if nobody reads it.
pub fn print_result(bytes: &[u8]) -> io::Result<()> {
    ignore_closed_pipe(write_result(bytes))
}

/// A message without control characters, and without the secrets of the command line, which a
/// stray space turns into the name of a release, a chart or a command.
pub fn safe_message(message: &str) -> String {
    let arguments = Vec::from_iter(env::args_os().map(|it| it.to_string_lossy().into_owned()));
    let mut secrets = SecretValues::default();
    for (index, argument) in arguments.iter().enumerate() {
        if awaits_secret(&arguments[..index]) && !argument.starts_with("--") {
            secrets.add(argument);
        }
        // `--username` and `--password-stdin` stay readable where the password is such a word.
        if argument.starts_with("--") {
            secrets.allow(argument.split('=').next().unwrap_or_default());
        }
    }
    escape_controls(&secrets.mask(message)).into_owned()
}

/// Whether the arguments end in `--password`, or in a `--set` that lacks the value of a secret.
fn awaits_secret(arguments: &[String]) -> bool {
    match arguments {
        [.., flag, key] if flag.starts_with("--set") && !key.starts_with('-') => {
            let key = key.strip_suffix('=').unwrap_or(key);
            !key.contains('=') && is_secret_path(key.split('.'))
        }
        [.., flag] => {
            let is_switch = |ending| flag.ends_with(ending);
            flag.starts_with("--")
                && !flag.contains('=')
                && is_secret_name(flag)
                && !["-stdin", "-credentials", "-secret"].into_iter().any(is_switch)
        }
        [] => false,
    }
}
