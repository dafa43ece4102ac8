//! Makes the edits that findings carry, and keeps those that another check proves right.
//!
//! ```no_run
//! use chartwright::{Loader, Values};
//! use chartwright_check::Checker;
//! use chartwright_check::fix::Fixer;
//!
//! let fixer = Fixer::new().within("chart").within("prod.yaml");
//! let fixes = fixer.release(&Checker::new(), |files| {
//!     let values = Values::new().yaml("prod.yaml", files.read("prod.yaml")?)?;
//!     Ok(files.loader(Loader::new()).load("chart")?.release("shop").values(values))
//! });
//! print!("{}", fixes.to_diff());
//! fixes.write()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod files;
mod fixes;
mod objects;
mod patch;
mod proof;
mod releases;
mod search;
mod subject;
mod text;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use chartwright::ReleaseBuilder;
use chartwright::internal::real_path;
use chartwright_project::{Inputs, Project, ReleaseSpec, Selection, Workspace};

pub use self::files::Files;
pub use self::fixes::{FixedFile, Fixes, WriteError};
use self::releases::{Described, Releases, boxed};
use self::subject::{Manifests, OneRelease, Subject};
use crate::repository::Repository;
use crate::{Checker, Diagnostic, Report};

/// Why a release could not be loaded.
pub type LoadError = Box<dyn std::error::Error + Send + Sync>;

/// Says which findings are to be fixed, and which files may change. It writes nothing itself.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Fixer {
    allows_unsafe: bool,
    within: Vec<PathBuf>,
    except: Vec<PathBuf>,
    files: Files,
    only: Option<Diagnostic>,
    others: Option<Repository>,
}

impl Fixer {
    /// A fixer that makes only safe edits, and may change no file yet.
    pub fn new() -> Fixer {
        Fixer::default()
    }

    /// Also makes the edits that guess at what was meant.
    pub fn unsafe_fixes(mut self, allow: bool) -> Fixer {
        self.allows_unsafe = allow;
        self
    }

    /// Lets it change this file, or the files in this folder. A link that leads out is not followed.
    pub fn within(mut self, path: impl AsRef<Path>) -> Fixer {
        self.within.push(real_path(path.as_ref()));
        self
    }

    /// Keeps it out of a folder, such as a cache, whatever [`within`](Self::within) says.
    pub fn except(mut self, folder: impl AsRef<Path>) -> Fixer {
        self.except.push(real_path(folder.as_ref()));
        self
    }

    /// Starts from these texts, such as an editor's unsaved ones.
    pub fn files(mut self, files: Files) -> Fixer {
        self.files = files;
        self
    }

    /// Fixes this one finding, and what it hides if the edit cannot be proved otherwise.
    pub fn only(mut self, finding: &Diagnostic) -> Fixer {
        self.only = Some(finding.clone());
        self
    }

    /// Where one release is fixed, holds each edit against the releases of this repository too.
    /// Nothing is fetched or run to find them.
    pub fn beside(mut self, repository: Repository) -> Fixer {
        self.others = Some(repository);
        self
    }

    /// Fixes a release. `load` is called for each trial, and must read through the [`Files`] that
    /// it is given.
    pub fn release(
        &self,
        checker: &Checker,
        load: impl Fn(&Files) -> Result<ReleaseBuilder, LoadError>,
    ) -> Fixes {
        self.run_beside_others(&OneRelease { checker, load: &load, now: SystemTime::now() })
    }

    /// Fixes a release as [`Repository::check_one`] checks it. `open` is called for each trial,
    /// and what it returns must read through the [`Files`] that it is given.
    pub fn one_of<I: Inputs>(
        &self,
        spec: &ReleaseSpec,
        open: impl Fn(&Files) -> Result<(Repository, I), LoadError>,
    ) -> Fixes {
        let open = |files: &Files| open(files).map(boxed);
        self.run_beside_others(&Described { spec, open: &open, now: SystemTime::now() })
    }

    /// Fixes the selected releases, and holds each edit against all that read its file. `open` is
    /// as for [`one_of`](Self::one_of).
    pub fn repository<I: Inputs>(
        &self,
        project: &Project,
        selection: &Selection,
        open: impl Fn(&Files) -> Result<(Repository, I), LoadError>,
    ) -> Fixes {
        let open = |files: &Files| open(files).map(boxed);
        search::run(self, &Releases::new(&|| project, selection, &open))
    }

    /// Fixes plain YAML or JSON files that are installed together. Each is a path and its content,
    /// and `check` is given the same for each trial, as for [`Checker::manifests`].
    pub fn manifests(
        &self,
        files: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<u8>>)>,
        check: impl Fn(&[(&str, &[u8])]) -> Report,
    ) -> Fixes {
        let (mut fixer, mut texts) = (self.clone(), Vec::new());
        for (path, text) in files {
            let (path, text): (String, Vec<u8>) = (path.into(), text.into());
            if Path::new(&path).is_file() {
                fixer.files.insert(&path, text.clone());
            }
            texts.push((path, text));
        }
        search::run(&fixer, &Manifests { check: &check, texts })
    }

    fn run_beside_others(&self, subject: &dyn Subject) -> Fixes {
        let Some(repository) = &self.others else { return search::run(self, subject) };
        let settings = repository.settings();
        let inputs =
            |files: &Files| Workspace { overlay: files.overlay().clone(), ..Workspace::default() };
        let project =
            LazyCell::new(|| Project::load(&settings.root, settings, &inputs(&self.files)));
        let open = |files: &Files| Ok(boxed((repository.clone(), inputs(files))));
        let (project, none) = (|| &*project, Selection::default());
        search::run(self, &(subject, &Releases::new(&project, &none, &open) as &dyn Subject))
    }

    /// `file` is a real path.
    fn may_change(&self, file: &Path) -> bool {
        let is_in = |paths: &[PathBuf]| paths.iter().any(|it| file.starts_with(it));
        is_in(&self.within) && !is_in(&self.except)
    }
}
