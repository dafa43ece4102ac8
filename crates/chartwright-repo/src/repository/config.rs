//! Helm's `repositories.yaml`, edited so that keys we do not know survive.

use std::path::{Path, PathBuf};

use chartwright::internal::TreeInternals;
use chartwright_yaml::{Dialect, Document, Position, Tree, TreeData, TreeMap};

use crate::{Access, Credentials, Error, Repository, Result, Tls, files};

pub(super) struct Config {
    entries: Vec<Tree>,
    /// The file without `repositories`.
    rest: TreeMap,
}

impl Config {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let bytes = files::read_optional(path)?.unwrap_or_default();
        let options = chartwright_yaml::TreeOptions::new().source(0).keep_integers();
        let tree = Document::parse(&bytes).and_then(|document| document.root().to_tree(options));
        let malformed = |offset: u32, reason: &str| {
            let line = Position::of(&bytes, offset as usize).line;
            Error::invalid(format!("{}:{line}: {reason}", path.display()))
        };
        // The parser's message may quote a password, such as one that starts with `*`.
        let tree = tree.map_err(|error| {
            let (path, line) = (path.display(), error.line());
            Error::invalid(format!(
                "{path}:{line}: this is not valid YAML; check its indentation and quotes"
            ))
        })?;
        let mut rest = match tree.data {
            TreeData::Map(map) => *map,
            TreeData::Null => TreeMap::from_iter([
                ("apiVersion".to_owned(), "".into()),
                ("generated".to_owned(), "0001-01-01T00:00:00Z".into()),
            ]),
            _ => return Err(malformed(0, "the file must be a map")),
        };
        let list = rest.shift_remove("repositories");
        let entries = match list.map(|list| (list.data, list.origin)) {
            None | Some((TreeData::Null, _)) => Vec::new(),
            Some((TreeData::List(entries), _)) => entries,
            Some((_, origin)) => {
                return Err(malformed(origin.offset, "`repositories` must be a list"));
            }
        };
        Ok(Self { entries, rest })
    }

    pub(super) fn repositories(&self) -> Vec<Repository> {
        let maps = self.entries.iter().filter(|entry| entry.is_map());
        maps.map(read_entry).collect()
    }

    pub(super) fn put(&mut self, repository: &Repository) {
        let mut fields = write_entry(repository);
        let entries = self.entries.iter_mut();
        let mut same_name = entries.filter(|entry| text(entry, "name") == repository.name);
        match same_name.find_map(Tree::as_map_mut) {
            Some(known) => known.append(&mut fields),
            None => self.entries.push(TreeData::Map(Box::new(fields)).into()),
        }
    }

    /// Whether there was such a repository.
    pub(super) fn remove(&mut self, name: &str) -> bool {
        let before = self.entries.len();
        self.entries.retain(|entry| text(entry, "name") != name);
        self.entries.len() < before
    }

    pub(super) fn to_yaml(&self) -> String {
        let mut file = self.rest.clone();
        file.insert("repositories".into(), TreeData::List(self.entries.clone()).into());
        Tree::from(TreeData::Map(Box::new(file))).to_yaml(Dialect::V2)
    }
}

/// A password written by hand may well look like a number.
fn text(entry: &Tree, key: &str) -> String {
    match entry.get(key).map(|value| &value.data) {
        Some(TreeData::String(bytes)) => String::from_utf8_lossy(bytes).into_owned(),
        Some(TreeData::Int(number)) => number.to_string(),
        Some(TreeData::Float(number)) => number.to_string(),
        Some(TreeData::Bool(truth)) => truth.to_string(),
        _ => String::new(),
    }
}

fn read_entry(entry: &Tree) -> Repository {
    let flag = |key| entry.get(key).and_then(Tree::as_bool).unwrap_or(false);
    let file = |key| Some(text(entry, key)).filter(|path| !path.is_empty()).map(PathBuf::from);
    let access = Access {
        credentials: Credentials::unless_empty(&text(entry, "username"), &text(entry, "password")),
        pass_credentials: flag("pass_credentials_all"),
        tls: Tls {
            ca_file: file("caFile"),
            cert_file: file("certFile"),
            key_file: file("keyFile"),
            insecure: flag("insecure_skip_tls_verify"),
        },
        ..Access::default()
    };
    Repository::new(text(entry, "name"), text(entry, "url"), access)
}

fn write_entry(Repository { name, url, access }: &Repository) -> TreeMap {
    let login = access.credentials.clone().unwrap_or(Credentials::new("", ""));
    let file =
        |path: &Option<PathBuf>| Tree::from(&*path.clone().unwrap_or_default().to_string_lossy());
    let fields = [
        ("name", name.as_str().into()),
        ("url", url.as_str().into()),
        ("username", login.username.as_str().into()),
        ("password", login.password.as_str().into()),
        ("caFile", file(&access.tls.ca_file)),
        ("certFile", file(&access.tls.cert_file)),
        ("keyFile", file(&access.tls.key_file)),
        ("insecure_skip_tls_verify", access.tls.insecure.into()),
        ("pass_credentials_all", access.pass_credentials.into()),
    ];
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}
