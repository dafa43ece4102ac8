//! Patterns of paths, as in `.gitignore`.

use std::path::Path;
use std::sync::Arc;

use chartwright_yaml::fields::{Field, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::paths::absolute;
use crate::yaml_file::text;

/// Patterns in the syntax of `.gitignore`, from the folder of the settings. A clone is cheap.
#[derive(Clone, Debug)]
pub struct Patterns {
    root: Arc<Path>,
    matcher: Arc<Gitignore>,
}

impl Patterns {
    pub(super) fn read(root: &Path, field: Field<'_>) -> Result<Self> {
        let mut builder = GitignoreBuilder::new(".");
        field.one_or_list(|item| {
            let written = text(item)?;
            // To git, a pattern that starts with `./` matches nothing.
            let pattern = written.strip_prefix('.').filter(|it| it.starts_with('/'));
            if written.split('/').any(|part| part == "..") {
                return Err(item.error("a pattern cannot lead out of the folder of the settings"));
            }
            let added = builder.add_line(None, pattern.unwrap_or(&written));
            added.map(drop).map_err(|error| item.error(error))
        })?;
        let matcher = builder.build().map_err(|error| field.error(error))?;
        Ok(Self { root: absolute(root).into(), matcher: matcher.into() })
    }

    /// Whether they match this file, or a folder that it is in.
    pub fn matches(&self, file: &Path) -> bool {
        self.matches_as(file, false)
    }

    pub(crate) fn matches_as(&self, path: &Path, is_folder: bool) -> bool {
        absolute(path).strip_prefix(&self.root).is_ok_and(|below| {
            self.matcher.matched_path_or_any_parents(below, is_folder).is_ignore()
        })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.matcher.is_empty()
    }

    /// Whether a pattern with `!` may take back a path below one that is matched.
    pub(crate) fn has_exceptions(&self) -> bool {
        self.matcher.num_whitelists() > 0
    }
}
