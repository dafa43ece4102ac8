//! Edits cure what they are for, change nothing else, and are refused otherwise.

mod cases;
mod files;
mod repository;

use std::fs;
use std::path::PathBuf;

use chartwright::{Loader, Values};
use chartwright_check::Checker;
use chartwright_check::fix::{Fixer, Fixes};
use tempfile::TempDir;

const CHART: &str = "apiVersion: v2\nname: shop\nversion: 1.0.0\n";
const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n";

struct Folder(TempDir);

impl Folder {
    fn new(files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Folder {
        let folder = Folder(TempDir::with_prefix("fix").unwrap());
        files.into_iter().for_each(|(name, text)| folder.write(name.as_ref(), text));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Fixes the chart in `shop`, with the values in `dev.yaml` if there are any.
    fn fix(&self, fixer: Fixer, checker: &Checker) -> Fixes {
        let (chart, given) = (self.path("shop"), self.path("dev.yaml"));
        fixer.within(&chart).within(&given).release(checker, |files| {
            let text = files.read(&given).unwrap_or_default();
            let values = Values::new().yaml(given.display().to_string(), text)?;
            let release = files.loader(Loader::new().follow_links(true)).load(&chart)?.release("r");
            Ok(release.values(values).kube_version("1.34.0".parse()?))
        })
    }
}
