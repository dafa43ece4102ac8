//! The files that are open in the editor, and the URI of any file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use chartwright::internal::{Overlay, real_path};
use lsp_types::Url;

use crate::text::Text;

#[derive(Clone)]
pub(crate) struct Document {
    /// As the editor spells it.
    pub uri: Url,
    /// With all links resolved.
    pub path: PathBuf,
    pub version: i32,
    pub text: Text,
}

#[derive(Default)]
pub(crate) struct Documents {
    open: BTreeMap<PathBuf, Document>,
    overlay: Overlay,
    /// The folders of the workspace: the real path of each, and the editor's spelling of it.
    folders: BTreeMap<PathBuf, PathBuf>,
}

/// The path of a URI, as it is spelt. An editor also opens what is no file, such as a revision.
pub(crate) fn path_of(uri: &Url) -> Option<PathBuf> {
    uri.to_file_path().ok().filter(|_| uri.scheme() == "file")
}

impl Documents {
    pub fn get(&self, uri: &Url) -> Option<&Document> {
        self.at(&path_of(uri)?)
    }

    pub fn at(&self, path: &Path) -> Option<&Document> {
        self.open.get(path).or_else(|| self.open.get(&real_path(path)))
    }

    pub fn all(&self) -> impl Iterator<Item = &Document> {
        self.open.values()
    }

    pub fn insert(&mut self, document: Document) {
        self.overlay.insert(&document.path, document.text.as_str().as_bytes());
        self.open.insert(document.path.clone(), document);
    }

    pub fn remove(&mut self, uri: &Url) -> Option<Document> {
        let document = self.open.remove(&real_path(&path_of(uri)?))?;
        self.overlay.remove(&document.path);
        Some(document)
    }

    /// The texts of all open files.
    pub fn overlay(&self) -> &Overlay {
        &self.overlay
    }

    /// The same files, which are loaded with other texts.
    pub fn with_overlay(&self, overlay: Overlay) -> Documents {
        Documents { open: self.open.clone(), overlay, folders: self.folders.clone() }
    }

    /// The real paths of the workspace's folders.
    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folders.keys().map(PathBuf::as_path)
    }

    pub fn add_folder(&mut self, uri: &Url) {
        self.folders.extend(path_of(uri).map(|path| (real_path(&path), path)));
    }

    pub fn remove_folder(&mut self, uri: &Url) {
        self.folders.retain(|_, spelt| path_of(uri).as_ref() != Some(spelt));
    }

    /// The URI and the text of a file that the editor can open, which one in an archive is not.
    pub fn file(&self, path: &Path) -> Option<(Url, Text)> {
        match self.at(path) {
            Some(document) => Some((document.uri.clone(), document.text.clone())),
            None => Some((self.uri(path)?, Text::of_file(&fs::read(path).ok()?))),
        }
    }

    /// The URI by which the editor knows a file, also if the workspace is behind a link.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        if let Some(document) = self.at(path) {
            return Some(document.uri.clone());
        }
        let real = Some(path).filter(|it| it.is_absolute() && it.is_file()).map(real_path)?;
        let respelt = |(folder, spelt): (&PathBuf, &PathBuf)| {
            Some(spelt.join(real.strip_prefix(folder).ok()?))
        };
        Url::from_file_path(self.folders.iter().find_map(respelt).unwrap_or(real.clone())).ok()
    }

    /// A path for people: from its folder of the workspace, if it has one.
    pub fn shown(&self, path: &Path) -> String {
        let inside = self.folders().find_map(|folder| path.strip_prefix(folder).ok());
        inside.filter(|it| *it != Path::new("")).unwrap_or(path).display().to_string()
    }

    /// The same for each path in a message.
    pub fn with_short_paths(&self, message: &str) -> String {
        let mut short = format!(" {message}");
        for folder in self.folders().filter(|folder| folder.parent().is_some()) {
            let (start, name) = (folder.join(""), folder.file_name().unwrap_or_default().display());
            for before in [' ', '(', '`', '\t'] {
                short = short.replace(&format!("{before}{}", start.display()), &before.to_string());
            }
            let alone = format!(" {} ", folder.display());
            short = format!("{short} ").replace(&alone, &format!(" {name} "));
            short.pop();
        }
        short.split_off(1)
    }
}
