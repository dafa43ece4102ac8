//! Places in files, as an editor can open them.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{fs, io};

use lsp_types::Url;
use tempfile::TempDir;

use crate::language::Location;
use crate::server::Server;
use crate::text::Text;

/// Read-only copies of the files in archives that the editor was led to. They go with the server.
#[derive(Default)]
pub(crate) struct Unpacked(Option<TempDir>);

impl Unpacked {
    fn copy(&mut self, location: &Location) -> io::Result<Url> {
        let folder = match &mut self.0 {
            Some(folder) => folder,
            none => none.insert(TempDir::with_prefix("chartwright-")?),
        };
        let mut hasher = DefaultHasher::new();
        (&location.path, &location.text).hash(&mut hasher);
        // No other part of a path in an archive decides where the copy goes.
        let name = Path::new(&location.path).file_name().ok_or(io::ErrorKind::InvalidFilename)?;
        let templates = folder.path().join(format!("{:x}", hasher.finish()));
        let file = templates.join(name);
        if !file.exists() {
            fs::create_dir_all(templates)?;
            fs::write(&file, location.text.as_bytes())?;
            let mut permissions = file.metadata()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&file, permissions)?;
        }
        Url::from_file_path(file).map_err(|()| io::ErrorKind::InvalidFilename.into())
    }
}

/// Converts locations, and indexes the lines of each file once.
pub(super) struct Locations<'s> {
    server: &'s mut Server,
    files: HashMap<String, Option<(Url, Text)>>,
}

impl Locations<'_> {
    pub fn new(server: &mut Server) -> Locations<'_> {
        Locations { server, files: HashMap::new() }
    }

    pub fn convert(&mut self, location: &Location) -> Option<lsp_types::Location> {
        let file = self.files.entry(location.path.clone()).or_insert_with(|| {
            match self.server.workspace.documents.at(Path::new(&location.path)) {
                Some(document) => Some((document.uri.clone(), document.text.clone())),
                None => {
                    let uri = self.server.workspace.documents.uri(Path::new(&location.path));
                    let uri = uri.or_else(|| self.server.unpacked.copy(location).ok())?;
                    Some((uri, Text::new(&location.text)))
                }
            }
        });
        let (uri, text) = file.as_ref()?;
        Some(lsp_types::Location::new(uri.clone(), text.range(location.range.clone())))
    }

    pub fn convert_all(mut self, locations: &[Location]) -> Vec<lsp_types::Location> {
        locations.iter().filter_map(|it| self.convert(it)).collect()
    }
}
