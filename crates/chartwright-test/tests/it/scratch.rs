//! A chart in a temporary folder.

use std::fs;
use std::path::{Path, PathBuf};

use chartwright::Chart;
use chartwright_test::{Options, Report, run_suites};
use tempfile::TempDir;

pub const SUITE: &str = "tests/a_test.yaml";

pub struct Scratch(TempDir);

impl Scratch {
    /// A chart named `app` with one template, `a.yaml`, and one suite.
    pub fn new(template: &str, suite: &str) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        scratch.write("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n");
        scratch.write("templates/a.yaml", template);
        scratch.write(SUITE, suite);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn run(&self) -> Report {
        self.run_with(|_| {})
    }

    pub fn run_with(&self, change: impl FnOnce(&mut Options)) -> Report {
        run(self.0.path(), change)
    }

    /// `text` without the temporary folder in its paths.
    pub fn shorten(&self, text: impl ToString) -> String {
        let folder = self.0.path().display().to_string();
        text.to_string().replace(&format!("{folder}/"), "").replace(&folder, ".")
    }
}

pub fn run(folder: &Path, change: impl FnOnce(&mut Options)) -> Report {
    let mut options = Options::default();
    change(&mut options);
    run_suites(&Chart::load(folder).unwrap(), &options).into()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}
