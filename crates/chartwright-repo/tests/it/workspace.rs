//! A scratch folder with its own settings, and charts to serve.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use chartwright::Chart;
use chartwright_repo::{Access, Archive, ChartQuery, Client, Credentials, Result, Settings};
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use crate::server::{Reply, Request};

/// The header for [`login`].
pub const BASIC: &str = "Basic Y2k6aHVudGVyMg==";

pub fn login() -> Access {
    let mut access = Access::default();
    access.credentials = Some(Credentials::new("ci", "hunter2"));
    access
}

pub struct Workspace {
    folder: TempDir,
    pub settings: Settings,
}

impl Workspace {
    pub fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let mut settings =
            Settings::in_folders(folder.path().join("config"), folder.path().join("cache"));
        settings.retry_delay = Duration::ZERO;
        Self { folder, settings }
    }

    pub fn client(&self) -> Client {
        Client::new(self.settings.clone())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Everything below a folder, hidden files and empty folders too.
    pub fn contents(&self, name: &str) -> BTreeMap<String, Vec<u8>> {
        let root = self.path(name);
        let (mut found, mut pending) = (BTreeMap::new(), vec![root.clone()]);
        while let Some(folder) = pending.pop() {
            for path in
                fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path())
            {
                let relative = path.strip_prefix(&root).unwrap().to_str().unwrap().to_owned();
                found.insert(relative, fs::read(&path).unwrap_or_default());
                pending.push(path);
            }
        }
        found
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        self.contents(folder).into_keys().collect()
    }

    /// Fetches `db` from the repository at `url`.
    pub fn fetch_db(&self, url: &str, access: &Access) -> Result<Archive> {
        self.client().fetch_chart(&ChartQuery::new("db").in_repository(url), access)
    }
}

pub fn chart_yaml(name: &str, version: &str) -> String {
    format!("apiVersion: v2\nname: {name}\nversion: {version}\n")
}

pub fn package(name: &str, version: &str) -> Vec<u8> {
    let chart = Chart::from_files([("Chart.yaml", chart_yaml(name, version))]).unwrap();
    chart.package().to_bytes().unwrap()
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    data_encoding::HEXLOWER.encode(&Sha256::digest(bytes))
}

pub const DB_VERSIONS: [&str; 4] = ["1.0.0", "1.10.0+b1", "1.2.0", "2.0.0-rc.1"];

/// An index of `db` and `web`, whose links start with `prefix`.
pub fn index(prefix: &str) -> String {
    let mut text = "apiVersion: v1\nentries:\n".to_owned();
    for (name, versions) in [("db", &DB_VERSIONS[..]), ("web", &["0.1.0"])] {
        text += &format!("  {name}:\n");
        for version in versions {
            let digest = sha256(package(name, version));
            text += &format!(
                "  - {{version: {version}, digest: {digest}, urls: ['{prefix}{name}-{version}.tgz']}}\n"
            );
        }
    }
    text
}

/// Serves [`index`] and its charts, in any folder.
pub fn repository(request: &Request) -> Reply {
    let file = Path::new(request.path()).file_name().unwrap().to_str().unwrap();
    match file.strip_suffix(".tgz").and_then(|stem| stem.split_once('-')) {
        Some((name, version)) => Reply::ok(package(name, version)),
        None if file == "index.yaml" => Reply::ok(index("")),
        None => Reply::status(404),
    }
}

/// The same, for [`login`] alone.
pub fn private_repository(request: &Request) -> Reply {
    match request.authorization() {
        Some(BASIC) => repository(request),
        _ => Reply::status(401),
    }
}
