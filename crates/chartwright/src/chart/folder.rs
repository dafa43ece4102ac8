//! Reads a chart's folder.

use std::ffi::OsString;
use std::fs::{self, File, FileType};
use std::io;
use std::path::{Path, PathBuf};

use super::allowance::Allowance;
use super::ignore::IgnoreRules;
use super::links::{LinkPolicy, LinkRules, Refusal};
use super::loader::RawFile;
use super::overlay::Overlay;
use super::parses::Parses;
use crate::{Error, ErrorKind, Limits, Result, atomic_file};

const IGNORE_FILE: &str = ".helmignore";
/// Keeps the walk's recursion shallow. A link that loops is caught long before.
const MAX_DEPTH: usize = 256;

/// Called with each file's real path and its name in the chart.
type Visitor<'a> = &'a mut dyn FnMut(&Path, String, &mut Allowance) -> Result<()>;

struct Walk<'a> {
    /// What makes a name in the chart into a path that the user can open.
    prefix: &'a str,
    links: &'a LinkRules,
    rules: IgnoreRules,
    allowance: &'a mut Allowance,
    visitor: Visitor<'a>,
    /// The targets of the links that led to the folder being read.
    followed: Vec<PathBuf>,
    /// Links can show one folder many times over, so each is resolved only once.
    resolved: foldhash::HashMap<PathBuf, Link>,
}

#[derive(Clone)]
struct Link {
    target: PathBuf,
    kind: FileType,
    refusal: Option<Refusal>,
}

/// The files under the real folder `root` that `.helmignore` leaves, depth first and sorted by name.
pub(super) fn read(
    root: &Path,
    prefix: &str,
    links: &LinkRules,
    overlay: &Overlay,
    allowance: &mut Allowance,
    parses: &mut Parses,
) -> Result<Vec<RawFile>> {
    let mut files = Vec::new();
    let mut add = |path: &Path, name: String, allowance: &mut Allowance| {
        let shown = [prefix, &name].concat();
        let bytes = match overlay.of_real_path(path) {
            Some(text) => allowance.read(&shown, Ok(text))?,
            None => allowance.read(&shown, File::open(path))?,
        };
        let size = bytes.len();
        files.push(if name.split('/').any(|folder| folder == "templates") {
            // Parsing starts now, and goes on while the rest is read.
            let parse = parses.of(bytes, || bytes.into());
            RawFile { name, bytes: parse.text.clone(), parse: Some(parse) }
        } else {
            RawFile::new(name, bytes)
        });
        allowance.spend_bytes(&shown, size)
    };
    if !overlay.is_empty() {
        for path in overlay.new_files(root) {
            let parts = path.iter().skip(root.iter().count()).map(|it| it.to_string_lossy());
            add(path, Vec::from_iter(parts).join("/"), allowance)?;
        }
    }
    walk(root, prefix, links, overlay, allowance, &mut add)?;
    files.reverse();
    Ok(files)
}

/// Calls `visit` with the real path and the name of each file that loading `root` could read.
///
/// It stops at the first fault, which loading reports.
pub(crate) fn list_files(root: &Path, mut visit: impl FnMut(&Path, &str)) {
    let Ok(root) = &fs::canonicalize(root) else { return };
    let links = LinkRules::new(LinkPolicy::Anywhere, root.clone());
    let (overlay, mut allowance) = (Overlay::default(), Allowance::new(&Limits::default()));
    let _ = walk(root, "", &links, &overlay, &mut allowance, &mut |path, name, _| {
        visit(path, &name);
        Ok(())
    });
}

/// Visits the files last first.
fn walk(
    root: &Path,
    prefix: &str,
    links: &LinkRules,
    overlay: &Overlay,
    allowance: &mut Allowance,
    visitor: Visitor<'_>,
) -> Result<()> {
    let mut walk = Walk {
        prefix,
        links,
        rules: IgnoreRules::parse(IGNORE_FILE, b"")?,
        allowance,
        visitor,
        followed: Vec::new(),
        resolved: Default::default(),
    };
    let rules = root.join(IGNORE_FILE);
    match overlay.of_real_path(&rules) {
        Some(text) => walk.rules = IgnoreRules::parse(&walk.shown(IGNORE_FILE), text)?,
        None => walk.read_rules(&rules)?,
    }
    walk.visit_folder(root, "", 0)
}

impl Walk<'_> {
    fn read_rules(&mut self, path: &Path) -> Result<()> {
        let Ok(metadata) = fs::symlink_metadata(path) else {
            return Ok(());
        };
        let (mut kind, shown) = (metadata.file_type(), self.shown(IGNORE_FILE));
        if kind.is_symlink() {
            let link = self.resolve(path, IGNORE_FILE)?;
            if let Some(refusal) = link.refusal {
                return Err(refusal.of_link(shown));
            }
            kind = link.kind;
        }
        self.require_file(IGNORE_FILE, kind)?;
        self.rules = IgnoreRules::parse(&shown, self.allowance.read(&shown, File::open(path))?)?;
        Ok(())
    }

    fn visit_folder(&mut self, folder: &Path, name: &str, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            return Err(self.refuse(name, "is nested too deeply"));
        }
        let entries = sorted_entries(folder).map_err(|cause| self.unreadable(name, cause))?;
        // Backwards, so that templates/ is being parsed while crds/ and charts/ are read.
        for (base, kind) in entries.into_iter().rev() {
            let name = format!("{name}{}", base.to_string_lossy());
            // Also what is ignored takes time to list.
            self.allowance.spend(&self.shown(&name), name.len())?;
            if !atomic_file::is_temporary(&base) {
                self.visit(&folder.join(base), name, kind, depth)?;
            }
        }
        Ok(())
    }

    fn visit(&mut self, path: &Path, name: String, kind: FileType, depth: usize) -> Result<()> {
        let link = kind.is_symlink().then(|| self.resolve(path, &name)).transpose()?;
        let kind = link.as_ref().map_or(kind, |link| link.kind);
        if self.rules.ignore(&name, kind.is_dir())? {
            return Ok(());
        }
        if !self.followed.is_empty()
            && let Some(refusal) = self.links.refusal_of_entry(path, kind.is_file())
        {
            let subject = format!("{} is behind a symbolic link and", self.shown(&name));
            return Err(refusal.of(subject));
        }
        let Some(Link { target, refusal, .. }) = link else {
            return self.enter(path, name, kind, depth);
        };
        if let Some(refusal) = refusal {
            return Err(refusal.of_link(self.shown(&name)));
        }
        if self.followed.contains(&target) {
            return Err(self.refuse(&name, "is a symbolic link to a folder that contains it"));
        }
        self.followed.push(target.clone());
        self.enter(&target, name, kind, depth)?;
        self.followed.pop();
        Ok(())
    }

    fn enter(&mut self, path: &Path, name: String, kind: FileType, depth: usize) -> Result<()> {
        if kind.is_dir() {
            return self.visit_folder(path, &format!("{name}/"), depth + 1);
        }
        self.require_file(&name, kind)?;
        (self.visitor)(path, name, self.allowance)
    }

    fn resolve(&mut self, path: &Path, name: &str) -> Result<Link> {
        if let Some(known) = self.resolved.get(path) {
            return Ok(known.clone());
        }
        let resolve = || {
            let target = fs::canonicalize(path)?;
            let refusal =
                self.links.refusal(path.parent().unwrap_or(path), &fs::read_link(path)?)?;
            Ok(Link { kind: fs::metadata(&target)?.file_type(), target, refusal })
        };
        let link = resolve().map_err(|cause| self.unreadable(name, cause))?;
        self.resolved.insert(path.to_owned(), link.clone());
        Ok(link)
    }

    /// Opening a device or a named pipe could block for ever.
    fn require_file(&self, name: &str, kind: FileType) -> Result<()> {
        if kind.is_file() { Ok(()) } else { Err(self.refuse(name, "is not a regular file")) }
    }

    fn shown(&self, name: &str) -> String {
        [self.prefix, name].concat()
    }

    fn unreadable(&self, name: &str, cause: io::Error) -> Error {
        Error::io("read", self.shown(name), cause)
    }

    fn refuse(&self, name: &str, reason: &str) -> Error {
        Error::new(ErrorKind::Chart, format!("{} {reason}", self.shown(name)))
    }
}

fn sorted_entries(folder: &Path) -> io::Result<Vec<(OsString, FileType)>> {
    let mut entries = fs::read_dir(folder)?
        .map(|entry| entry.and_then(|entry| Ok((entry.file_name(), entry.file_type()?))))
        .collect::<io::Result<Vec<_>>>()?;
    entries.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}
