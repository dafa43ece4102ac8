//! The files as a trial sees them.

use std::io;
use std::path::Path;

use chartwright::Loader;
use chartwright::internal::{LoaderInternals, Overlay};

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
