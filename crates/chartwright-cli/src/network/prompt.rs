//! Asking for credentials.

use std::io::{self, IsTerminal, Write};

use anyhow::{Context, bail};

/// The password from standard input, from the flag, or else from the person at the terminal.
pub fn password(flag: Option<String>, from_stdin: bool) -> anyhow::Result<String> {
    if from_stdin {
        let text = io::read_to_string(io::stdin()).context("cannot read the password")?;
        return Ok(text.trim_end_matches(['\r', '\n']).to_owned());
    }
    if let Some(password) = flag {
        return Ok(password);
    }
    let mut terminal = console::Term::stderr();
    if !io::stdin().is_terminal() || !terminal.is_term() {
        bail!("a password is needed: give it with --password-stdin");
    }
    write!(terminal, "Password: ")?;
    terminal.read_secure_line().context("cannot read the password")
}

pub fn username() -> io::Result<String> {
    write!(io::stderr(), "Username: ")?;
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    Ok(line.trim().to_owned())
}
