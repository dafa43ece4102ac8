//! The artifacts that an ArtifactGenerator copies together.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};

use super::Unread;
use super::index::Declared;
use super::sources::Resolver;
use crate::gitops::artifact::{Entry, inside};
use crate::gitops::{Artifact, Field};
use crate::{Problem, Unknown};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

pub(super) fn generated(
    resolver: &Resolver<'_>,
    generator: &Declared,
    name: &str,
    depth: usize,
) -> Result<Artifact, Unread> {
    let mut artifact = Artifact::default();
    let outputs = generator.get("spec.artifacts").items();
    let outputs = outputs.filter(|output| output.get("name").text() == Some(name));
    for copy in outputs.flat_map(|output| output.get("copy").items()) {
        let ((alias, from), (_, to)) = (address(copy, "from")?, address(copy, "to")?);
        let strategy = copy.get("strategy");
        if strategy.text() == Some("Extract") {
            let message = format!(
                "the archives of ExternalArtifact {name} are not unpacked, so it is not checked"
            );
            return Err(strategy.gap(Unknown::Releases, message).into());
        }
        let mut sources = generator.get("spec.sources").items();
        let source = sources.find(|source| source.get("alias").text() == Some(alias));
        let source = source.ok_or_else(|| {
            copy.get("from").problem(format!("no source has the alias `{alias}`"))
        })?;
        let is_plain = |part: &&std::ffi::OsStr| !part.to_string_lossy().contains(WILDCARDS);
        let base = PathBuf::from_iter(from.iter().take_while(is_plain));
        let source = resolver.chained(generator, source, &base, depth + 1)?.artifact;

        let pairs = destinations(copy, &source, &from, &base, &to)?;
        if pairs.is_empty() {
            return Err(copy.get("from").problem("this matches no file").into());
        }
        let excluded =
            copy.get("exclude").items().map(|it| pattern(it, it.text().unwrap_or_default()));
        let excluded = excluded.collect::<Result<Vec<_>, _>>()?;
        for (path, destination) in pairs {
            let forms =
                [Some(&*path), path.strip_prefix(&base).ok(), path.file_name().map(Path::new)];
            if !excluded.iter().any(|it| forms.iter().flatten().any(|form| it.is_match(form))) {
                artifact.copy(&source, &path, destination, strategy.text() == Some("Merge"));
            }
        }
    }
    Ok(artifact)
}

/// Each file that `from` names, with its path in the artifact. `base` is `from` up to a wildcard.
fn destinations(
    copy: Field<'_>,
    source: &Artifact,
    from: &Path,
    base: &Path,
    to: &Path,
) -> Result<Vec<(PathBuf, PathBuf)>, Problem> {
    let below_to = to.join(from.file_name().unwrap_or_default());
    if let Entry::File(_) = source.entry(from) {
        let is_folder = copy.get("to").text().is_some_and(|it| it.ends_with('/'));
        return Ok(vec![(from.to_owned(), if is_folder { below_to } else { to.to_owned() })]);
    }
    let files = source.files_below(base).into_iter();
    Ok(if from == base {
        files.map(|(path, rest)| (path, below_to.join(rest))).collect()
    } else if from == base.join("**") {
        files.map(|(path, rest)| (path, to.join(rest))).collect()
    } else {
        let pattern = pattern(copy.get("from"), &from.to_string_lossy())?;
        files
            .filter(|(path, _)| pattern.is_match(path))
            .map(|(path, _)| (path.clone(), to.join(path)))
            .collect()
    })
}

/// The alias and the path of `@alias/path`.
fn address<'o>(copy: Field<'o>, key: &str) -> Result<(&'o str, PathBuf), Problem> {
    let (written, field) = (copy.required(key)?, copy.get(key));
    let parts = written.strip_prefix('@').and_then(|rest| rest.split_once('/'));
    let (alias, path) =
        parts.ok_or_else(|| field.problem(format!("`{key}` must start with `@ALIAS/`")))?;
    let path = inside(Path::new(""), path.trim_start_matches('/'));
    Ok((
        alias,
        path.ok_or_else(|| field.problem(format!("{written} leads out of the repository")))?,
    ))
}

fn pattern(field: Field<'_>, text: &str) -> Result<GlobMatcher, Problem> {
    let glob = GlobBuilder::new(text).literal_separator(true).build();
    Ok(glob.map_err(|error| field.problem(error.to_string()))?.compile_matcher())
}
