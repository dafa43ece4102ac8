//! `cargo xtask install`: installs and uses the last commit as a newcomer would, outside the checkout.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::succeed;

const CHART_YAML: &str = "apiVersion: v2\nname: hello\nversion: 0.1.0\n";
const CONFIG_MAP: &str = "\
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  port: {{ .Values.port }}
";

struct Trial<'a> {
    repository: &'a Path,
    scratch: tempfile::TempDir,
}

pub fn run(repository: &Path) -> Result<()> {
    let distributed = repository.join("target/dist/render");
    ensure!(distributed.is_file(), "run `cargo xtask dist` first");
    let mut routes = Command::new(repository.join(".ci/checks/install"));
    succeed(routes.env("RENDER", distributed).current_dir(repository))?;

    let trial = Trial { repository, scratch: tempfile::tempdir()? };
    trial.write("my café/Chart.yaml", CHART_YAML)?;
    trial.write("my café/templates/config.yaml", CONFIG_MAP)?;
    trial.try_out(&trial.install_from_git()?)?;
    trial.try_out(&trial.install_from_archives()?)?;
    trial.try_out(&trial.install_without_links()?)?;
    trial.run_readme_example()?;
    println!("Installed in every way, and ran the README's example.");
    Ok(())
}

impl Trial<'_> {
    fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().context("a file has a folder")?)?;
        Ok(fs::write(path, text)?)
    }

    fn git_url(&self) -> String {
        format!("file://{}", self.repository.display())
    }

    /// All builds are unoptimised and share a folder: what is on trial is the packaging.
    fn cargo(&self, arguments: &[&str]) -> Command {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(arguments).current_dir(&self.scratch);
        cargo.env("CARGO_TARGET_DIR", self.path("target")).env("CARGO_PROFILE_DEV_DEBUG", "false");
        cargo
    }

    fn install_from_git(&self) -> Result<PathBuf> {
        let mut install = self.cargo(&["install", "--debug", "--locked", "--root", "from-git"]);
        succeed(install.args(["--git", &self.git_url(), "chartwright-cli"]))?;
        Ok(self.path("from-git/bin/render"))
    }

    /// Git on Windows checks a symbolic link out as a file with its target's name in it.
    fn install_without_links(&self) -> Result<PathBuf> {
        let mut git = Command::new("git");
        git.args(["clone", "--quiet", "--config", "core.symlinks=false", &self.git_url(), "clone"]);
        succeed(git.current_dir(&self.scratch))?;
        let mut install = self.cargo(&["install", "--debug", "--locked", "--root", "from-clone"]);
        succeed(install.args(["--path", "clone/crates/chartwright-cli"]))?;
        Ok(self.path("from-clone/bin/render"))
    }

    /// The unpacked archives stand in for the registry.
    fn install_from_archives(&self) -> Result<PathBuf> {
        let mut package = self.cargo(&["package", "--workspace", "--locked", "--no-verify"]);
        succeed(package.current_dir(self.repository))?;
        let mut install = self.cargo(&["install", "--debug", "--root", "from-archives"]);
        let suffix = concat!("-", env!("CARGO_PKG_VERSION"));
        for entry in fs::read_dir(self.path("target/package"))? {
            let file_name = entry?.file_name().to_string_lossy().into_owned();
            let Some(folder) = file_name.strip_suffix(".crate") else { continue };
            let archive = File::open(self.path("target/package").join(&file_name))?;
            tar::Archive::new(flate2::read::GzDecoder::new(archive)).unpack(&self.scratch)?;
            let (name, path) = (folder.trim_end_matches(suffix), self.path(folder));
            match name {
                "chartwright-cli" => install.arg("--path").arg(path),
                "xtask" | "chartwright-benches" | "chartwright-embed" => continue,
                _ => install.arg(format!("--config=patch.crates-io.{name}.path={path:?}")),
            };
        }
        succeed(&mut install)?;
        Ok(self.path("from-archives/bin/render"))
    }

    fn try_out(&self, render: &Path) -> Result<()> {
        let expect = |arguments: &[&str], status: i32, words: &str| {
            let output =
                Command::new(render).args(arguments).current_dir(&self.scratch).output()?;
            let printed = String::from_utf8([output.stdout, output.stderr].concat())?;
            let is_right = output.status.code() == Some(status) && printed.contains(words);
            ensure!(is_right, "render {arguments:?} ended with {}:\n{printed}", output.status);
            Ok(())
        };
        expect(&["template", "kv", "builtin:consul"], 0, "kind: StatefulSet")?;
        expect(&["check", "kv", "builtin:consul"], 0, "")?;
        expect(&["template", "web", "my café", "--set", "port=http"], 0, "port: http")?;
        expect(&["check", "web", "my café", "--set", "port=http"], 0, "")?;
        expect(&["check", "web", "my café", "--set", "port=80"], 1, "templates/config.yaml:6")
    }

    fn run_readme_example(&self) -> Result<()> {
        let readme = fs::read_to_string(self.repository.join("README.md"))?;
        let example = readme.split("```rust\n").nth(1).and_then(|rest| rest.split("```").next());
        let manifest = format!(
            "[package]\nname = 'newcomer'\nedition = '2024'\n[dependencies]\nchartwright.git = {:?}",
            self.git_url()
        );
        self.write("newcomer/Cargo.toml", &manifest)?;
        self.write("newcomer/src/main.rs", example.context("the README has no Rust example")?)?;
        // The example loads a chart of this repository.
        let mut run = self.cargo(&["run", "--manifest-path"]);
        succeed(run.arg(self.path("newcomer/Cargo.toml")).current_dir(self.repository))
    }
}
