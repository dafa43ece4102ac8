//! `postRenderer`: a program that rewrites the output before it is asserted on.

use std::process::{Command, Stdio};

use chartwright::internal::pipe_through;
use chartwright_yaml::fields::{FieldError, Fields};

use crate::Options;
use crate::error::{Error, Result};
use crate::output::Texts;

/// The comment that tells the files apart in the one stream that the program sees.
const MARKER: &str = "#### file:";

/// The name of the whole output, if no marker is left in it.
pub(crate) const MERGED: &str = "manifest.yaml";

#[derive(Clone)]
pub(crate) struct PostRenderer {
    program: String,
    arguments: Vec<String>,
}

impl PostRenderer {
    pub fn read(fields: &Fields<'_>) -> Result<Option<Self>, FieldError> {
        let arguments = fields.texts("args")?;
        Ok(fields.text("cmd")?.map(|program| Self { program, arguments }))
    }

    /// Fails unless the user allows suites to run programs.
    pub fn check_allowed(&self, options: &Options) -> Result<()> {
        if options.allow_post_renderer {
            return Ok(());
        }
        Err(Error::new(format!(
            "the suite's `postRenderer` would run `{}`; if you trust the suite, allow this with \
             --allow-post-renderer or `Options::allow_post_renderer`",
            self.program
        )))
    }

    pub fn apply(&self, files: &Texts, options: &Options) -> Result<Texts> {
        self.check_allowed(options)?;
        let failure = |why| Error::new(format!("the post-renderer `{}` {why}", self.program));
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stderr(Stdio::piped());
        let output = pipe_through(&mut command, &join(files), &options.cancellation)
            .map_err(|cause| failure(format!("cannot be run: {cause}")))?;
        if !output.status.success() {
            let complaint = String::from_utf8_lossy(&output.stderr);
            return Err(failure(format!("failed ({}): {}", output.status, complaint.trim())));
        }
        Ok(split(output.stdout))
    }
}

fn join(files: &Texts) -> Vec<u8> {
    let mut stream = Vec::new();
    for (name, text) in files {
        stream.extend(format!("---\n{MARKER} {name}\n").bytes());
        stream.extend(text);
        if !stream.ends_with(b"\n") {
            stream.push(b'\n');
        }
    }
    stream
}

fn split(stream: Vec<u8>) -> Texts {
    let mut files = Texts::new();
    let mut current: Option<&mut Vec<u8>> = None;
    for line in stream.split_inclusive(|&byte| byte == b'\n') {
        if let Some(name) = line.strip_prefix(MARKER.as_bytes()) {
            if let Some(previous) = current.filter(|text| text.ends_with(b"---\n")) {
                previous.truncate(previous.len() - "---\n".len());
            }
            let name = String::from_utf8_lossy(name).trim().to_owned();
            current = Some(files.entry(name).or_default());
        } else if let Some(text) = &mut current {
            text.extend(line);
        }
    }
    if files.is_empty() {
        files.insert(MERGED.to_owned(), stream);
    }
    files
}
