//! A folder in which `render` is run.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use tempfile::TempDir;

pub struct Project(TempDir);

impl Project {
    /// A folder with the chart `app`, which has one manifest and one hook.
    pub fn new() -> Self {
        let maps = "kind: ConfigMap\nmetadata: {name: {{ .Release.Name }}}\n---\n\
            kind: Pod\nmetadata: {name: probe, annotations: {helm.sh/hook: test}}";
        Self::with_chart(&[("templates/all.yaml", maps)])
    }

    /// A folder with the chart `app`, which has these files.
    pub fn with_chart(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::with_prefix("mon été [1] ").unwrap());
        project.write("app/Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0\n");
        files.iter().for_each(|(name, text)| project.write(&format!("app/{name}"), text));
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env_remove("RENDER_HELM_VERSION")
            .env_remove("HELM_NAMESPACE")
            .env("HELM_REPOSITORY_CONFIG", "repositories.yaml");
        command
    }

    /// `render` with these arguments, and all three streams piped.
    pub fn render(&self, arguments: &str) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_render"));
        command.args(arguments.split(' '));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    /// The exit status, standard output and standard error.
    pub fn run(&self, arguments: &str) -> (i32, String, String) {
        let ended = self.render(arguments).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (ended.status.code().unwrap(), text(ended.stdout), text(ended.stderr))
    }

    pub fn prints(&self, arguments: &str) -> String {
        let (status, output, errors) = self.run(arguments);
        assert_eq!(status, 0, "{arguments}: {output}{errors}");
        output
    }

    pub fn last_line(&self, arguments: &str) -> String {
        self.prints(arguments).lines().last().unwrap().to_owned()
    }

    pub fn refuses(&self, arguments: &str, words: &str) {
        let (status, output, errors) = self.run(arguments);
        assert!(
            status == 1 && output.is_empty() && errors.contains(words),
            "{arguments}: {output}{errors}"
        );
    }
}
