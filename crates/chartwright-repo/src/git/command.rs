//! Runs `git` in a repository of its own, with no prompt and a limit on its time.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use chartwright::Cancellation;
use chartwright::internal::pipe_through;
use chartwright_yaml::secrets::mask_text;

use crate::{Error, ErrorKind, Result, files, redact};

/// A git hook that runs us has these set for the user's own repository.
const REPOSITORY_VARIABLES: [&str; 9] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_DIR",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];
/// An askpass program would prompt, or give one host's token to any.
const NO_PROMPTS: [(&str, &str); 5] = [
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GIT_ASKPASS", ""),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS", "false"),
    ("SSH_ASKPASS_REQUIRE", "force"),
];
const CONFIGURATION: [&str; 6] = [
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.sparseCheckout=false",
    "credential.interactive=false",
    "maintenance.auto=false",
    "submodule.recurse=false",
];
/// Files are written as they are stored, whatever their `.gitattributes` ask for.
const ATTRIBUTES: &str = "* -text -filter -ident -working-tree-encoding\n";

pub(super) struct Git<'a> {
    /// The remote.
    url: &'a str,
    protocols: &'a str,
    folder: PathBuf,
    timeout: Duration,
}

impl<'a> Git<'a> {
    /// Makes an empty repository in `scratch`.
    pub(super) fn init(
        scratch: &Path,
        url: &'a str,
        protocols: &'a str,
        timeout: Duration,
    ) -> Result<Self> {
        let git = Self { url, protocols, folder: scratch.join("git"), timeout };
        files::write(&git.folder.join("info").join("attributes"), ATTRIBUTES.as_bytes())?;
        git.run(&["init", "--quiet", "--bare", "--template="])?;
        Ok(git)
    }

    /// Runs a command that takes the remote and then `names`.
    pub(super) fn ask(&self, command: &[&str], names: &[&str]) -> Result<String> {
        self.run(&[command, &["--", self.url], names].concat())
    }

    /// What the command prints.
    pub(super) fn run(&self, arguments: &[&str]) -> Result<String> {
        let mut command = Command::new("git");
        for name in REPOSITORY_VARIABLES {
            command.env_remove(name);
        }
        command.envs(NO_PROMPTS).env("GIT_ALLOW_PROTOCOL", self.protocols).env("LC_ALL", "C");
        command.env("GIT_DIR", &self.folder).current_dir(&self.folder).stderr(Stdio::piped());
        command.args(CONFIGURATION.iter().flat_map(|setting| ["-c", setting])).args(arguments);

        let (cancellation, (finished, waiting)) = (Cancellation::new(), mpsc::channel::<()>());
        let (alarm, timeout) = (cancellation.clone(), self.timeout);
        thread::spawn(move || {
            if waiting.recv_timeout(timeout) == Err(RecvTimeoutError::Timeout) {
                alarm.cancel();
            }
        });
        let output = pipe_through(&mut command, b"", &cancellation);
        drop(finished);
        match output {
            Ok(output) if output.status.success() => {
                Ok(String::from_utf8_lossy(&output.stdout).into_owned())
            }
            Ok(output) => Err(self.refusal(&String::from_utf8_lossy(&output.stderr))),
            Err(error) => Err(match error.kind() {
                io::ErrorKind::TimedOut => {
                    self.failure(ErrorKind::Timeout, "git did not finish (see --http-timeout)")
                }
                io::ErrorKind::NotFound => self.failure(ErrorKind::Io, "git is not installed"),
                _ => self.failure(ErrorKind::Io, &format!("cannot run git: {error}")),
            }),
        }
    }

    fn refusal(&self, stderr: &str) -> Error {
        let signs = [
            "could not read Username",
            "unable to get password",
            "Authentication failed",
            "Permission denied (",
        ];
        if signs.iter().any(|sign| stderr.contains(sign)) {
            let reason =
                "the server wants credentials; give git a credential helper or an ssh key for it";
            return self.failure(ErrorKind::Unauthorized, reason);
        }
        let mut lines = stderr.lines().map(str::trim);
        let reason = lines.find(|line| !line.is_empty() && !line.starts_with("Warning"));
        let reason =
            reason.unwrap_or("git failed").trim_start_matches("fatal: ").trim_end_matches(':');
        self.failure(ErrorKind::Network, &mask_text(&reason.replace(self.url, &redact(self.url))))
    }

    fn failure(&self, kind: ErrorKind, reason: &str) -> Error {
        Error::new(kind, format!("cannot fetch {}: {reason}", redact(self.url)))
    }
}
