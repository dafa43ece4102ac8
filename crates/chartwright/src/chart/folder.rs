//! Reads a chart's folder.

use std::fs::{self, File, FileType};
use std::io;
use std::path::{Path, PathBuf};

use super::allowance::Allowance;
use super::ignore::IgnoreRules;
use super::loader::RawFile;
use super::parses::Parses;
use crate::{Error, ErrorKind, Result};

const IGNORE_FILE: &str = ".helmignore";
/// Keeps the walk's recursion shallow. A link that loops is caught long before.
const MAX_DEPTH: usize = 256;

struct Walk<'a> {
    root: &'a Path,
    /// What makes a name in the chart into a path that the user can open.
    prefix: &'a str,
    confine_links: bool,
    rules: IgnoreRules,
    allowance: &'a mut Allowance,
    parses: &'a mut Parses,
    /// The targets of the links that led to the folder being read.
    followed: Vec<PathBuf>,
    files: Vec<RawFile>,
}

/// The files under `root` that `.helmignore` leaves, depth first and sorted by name.
pub(super) fn read(
    root: &Path,
    prefix: &str,
    confine_links: bool,
    allowance: &mut Allowance,
    parses: &mut Parses,
) -> Result<Vec<RawFile>> {
    let mut walk = Walk {
        root,
        prefix,
        confine_links,
        rules: IgnoreRules::parse(IGNORE_FILE, b"")?,
        allowance,
        parses,
        followed: Vec::new(),
        files: Vec::new(),
    };
    walk.read_rules()?;
    walk.visit_folder(root, "", 0)?;
    walk.files.reverse();
    Ok(walk.files)
}

impl Walk<'_> {
    fn read_rules(&mut self) -> Result<()> {
        let path = self.root.join(IGNORE_FILE);
        let Ok(metadata) = fs::symlink_metadata(&path) else {
            return Ok(());
        };
        let (kind, _) = self.resolve(&path, IGNORE_FILE, metadata.file_type())?;
        let file = self.read_file(&path, IGNORE_FILE.into(), kind)?;
        self.rules = IgnoreRules::parse(&self.shown(IGNORE_FILE), &file.bytes)?;
        Ok(())
    }

    fn visit_folder(&mut self, folder: &Path, name: &str, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(self.refuse(name, "is nested too deeply"));
        }
        let entries = sorted_entries(folder).map_err(|cause| self.unreadable(name, &cause))?;
        // Backwards, so that templates/ is being parsed while crds/ and charts/ are read.
        for (base, kind) in entries.into_iter().rev() {
            let name = format!("{name}{}", base.to_string_lossy());
            self.visit(&folder.join(base), name, kind, depth)?;
        }
        Ok(())
    }

    fn visit(&mut self, path: &Path, name: String, kind: FileType, depth: usize) -> Result<()> {
        let (kind, target) = self.resolve(path, &name, kind)?;
        if self.rules.ignore(&name, kind.is_dir()) {
            return Ok(());
        }
        let links_before = self.followed.len();
        if let Some(target) = target {
            if self.followed.contains(&target) {
                return Err(self.refuse(&name, "is a symbolic link to a folder that contains it"));
            }
            self.followed.push(target);
        }
        if kind.is_dir() {
            self.count_if_linked(&name, 0)?;
            self.visit_folder(path, &format!("{name}/"), depth + 1)?;
        } else {
            let file = self.read_file(path, name, kind)?;
            self.count_if_linked(&file.name, file.bytes.len())?;
            self.files.push(file);
        }
        self.followed.truncate(links_before);
        Ok(())
    }

    /// What is at `path` and, if a link leads there, where it really is.
    fn resolve(
        &self,
        path: &Path,
        name: &str,
        kind: FileType,
    ) -> Result<(FileType, Option<PathBuf>)> {
        if !kind.is_symlink() {
            return Ok((kind, None));
        }
        let unreadable = |cause| self.unreadable(name, &cause);
        let target = fs::canonicalize(path).map_err(unreadable)?;
        let kind = fs::metadata(&target).map_err(unreadable)?.file_type();
        if self.confine_links
            && !self.rules.ignore(name, kind.is_dir())
            && !target.starts_with(fs::canonicalize(self.root).map_err(unreadable)?)
        {
            return Err(self.refuse(name, "is a symbolic link that leaves the chart"));
        }
        Ok((kind, Some(target)))
    }

    fn read_file(&mut self, path: &Path, name: String, kind: FileType) -> Result<RawFile> {
        if !kind.is_file() {
            return Err(self.refuse(&name, "is not a regular file"));
        }
        let bytes = self.allowance.read(&self.shown(&name), File::open(path))?;
        if !name.split('/').any(|folder| folder == "templates") {
            return Ok(RawFile::new(name, bytes));
        }
        // A head start: the parse can go on while the rest is read.
        let parse = self.parses.of(bytes, || bytes.into());
        Ok(RawFile { name, bytes: parse.text.clone(), parse: Some(parse) })
    }

    /// Links can show one folder many times over, as an archive can.
    fn count_if_linked(&mut self, name: &str, size: usize) -> Result<()> {
        if self.followed.is_empty() {
            return Ok(());
        }
        self.allowance.spend(&self.shown(name), size)
    }

    fn shown(&self, name: &str) -> String {
        [self.prefix, name].concat()
    }

    fn unreadable(&self, name: &str, cause: &io::Error) -> Error {
        Error::io("read", self.shown(name), cause)
    }

    fn refuse(&self, name: &str, reason: &str) -> Error {
        Error::new(ErrorKind::Chart, format!("{} {reason}", self.shown(name)))
    }
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<(std::ffi::OsString, FileType)>> {
    let mut entries = fs::read_dir(folder)?
        .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))))
        .collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}
