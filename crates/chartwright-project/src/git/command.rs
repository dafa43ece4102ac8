//! Runs `git`.

use std::ffi::OsStr;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::Problem;

/// Git sets these for its hooks. They would override the folder that a command runs in.
const INHERITED: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];
/// No hook or monitor runs, and an index of ours is one complete file.
const SETTINGS: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=",
    "core.splitIndex=false",
    "index.sparse=false",
    "advice.objectNameWarning=false",
];

pub(super) struct Git(Command);

impl Git {
    pub fn in_folder(folder: &Path) -> Git {
        let mut command = Command::new("git");
        command.arg("-C").arg(folder).env("GIT_OPTIONAL_LOCKS", "0");
        for name in INHERITED {
            command.env_remove(name);
        }
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
        Git(command)
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Git {
        self.0.args(args);
        self
    }

    /// Uses this file in the place of the repository's index.
    pub fn index(mut self, file: &Path) -> Git {
        self.0.env("GIT_INDEX_FILE", file);
        self
    }

    /// Gives it this on standard input. Through a file, so that neither side waits for the other.
    pub fn input(mut self, bytes: &[u8]) -> Result<Git, Problem> {
        let written = tempfile::tempfile().and_then(|mut file| {
            file.write_all(bytes)?;
            file.rewind().map(|()| file)
        });
        let unwritable = |error| problem(format!("cannot write a temporary file: {error}"), None);
        self.0.stdin(written.map_err(unwritable)?);
        Ok(self)
    }

    pub fn output(mut self) -> Result<Vec<u8>, Problem> {
        let ended = self.0.output().map_err(|error| {
            problem(format!("cannot run `git`: {error}"), Some("install git, and put it in PATH"))
        })?;
        if ended.status.success() {
            return Ok(ended.stdout);
        }
        let said = String::from_utf8_lossy(&ended.stderr);
        let (first, rest) = said.trim().split_once('\n').unwrap_or((said.trim(), ""));
        let help = Some(rest.trim()).filter(|it| !it.is_empty());
        Err(problem(format!("git failed: {}", first.trim_start_matches("fatal: ")), help))
    }

    pub fn line(self) -> Result<String, Problem> {
        Ok(String::from_utf8_lossy(self.output()?.trim_ascii_end()).into_owned())
    }
}

pub(super) fn problem(message: String, help: Option<&str>) -> Problem {
    Problem { place: None, message, help: help.map(str::to_owned) }
}

#[cfg(unix)]
pub(super) fn path_of(bytes: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub(super) fn path_of(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
