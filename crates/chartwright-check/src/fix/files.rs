//! The files as a trial sees them.

use std::error::Error;
use std::io;
use std::path::Path;

use chartwright::Loader;
use chartwright::internal::{LoaderInternals, Overlay};

use crate::edits::syntax;
use crate::{Diagnostic, Report};

/// The file system, with other texts in the place of some files. A clone is cheap.
#[derive(Clone, Debug, Default)]
pub struct Files(Overlay);

impl Files {
    /// Puts `text` in the place of the file at `path`.
    pub fn insert(&mut self, path: impl AsRef<Path>, text: impl Into<Vec<u8>>) {
        self.0.insert(path.as_ref(), text.into());
    }

    /// The content of a file.
    pub fn read(&self, path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
        self.0.read(path.as_ref())
    }

    /// The same loader, but reading these files.
    pub fn loader(&self, loader: Loader) -> Loader {
        loader.overlay(self.0.clone())
    }

    /// The report that a chart or its values do not load, with the edits for a file that is not YAML.
    pub fn report(&self, error: &(dyn Error + 'static)) -> Report {
        match error.downcast_ref() {
            Some(error) => Report::of(vec![syntax::with_fix(Diagnostic::of_error(error), &self.0)]),
            None => Report::bad_input(error.to_string()),
        }
    }

    #[doc(hidden)]
    pub fn overlay(&self) -> &Overlay {
        &self.0
    }
}

#[doc(hidden)]
impl From<Overlay> for Files {
    fn from(overlay: Overlay) -> Files {
        Files(overlay)
    }
}
