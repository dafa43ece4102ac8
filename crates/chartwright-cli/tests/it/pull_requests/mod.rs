//! `render` as the gate of a git repository.

mod argo;
mod base;
mod baseline;
mod changed;
mod controllers;

use serde_json::Value;

use crate::project::Project;

/// A ConfigMap with this name, and these further lines.
fn config(name: &str, lines: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\n{lines}\n")
}

impl Project {
    /// A git repository with a chart of one ConfigMap for each name, and no commit.
    fn under_git(charts: &[&str]) -> Project {
        let project = Project::new();
        std::fs::remove_dir_all(project.path("app")).unwrap();
        project.git("init -q -b main");
        for name in charts {
            project.chart(name, "");
            let data = config(name, "data: {a: {{ .Values.a | quote }}}");
            project.write(&format!("{name}/templates/config.yaml"), &data);
            project.write(&format!("{name}/values.yaml"), "a: one\n");
        }
        project
    }

    fn chart(&self, name: &str, more: &str) {
        let metadata = format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n{more}");
        self.write(&format!("{name}/Chart.yaml"), &metadata);
    }

    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "{text}");
        self.write(name, &text.replace(old, new));
    }

    fn git(&self, arguments: &str) -> String {
        let mut git = self.command("git");
        git.env("GIT_CONFIG_GLOBAL", "/dev/null")
            .env_remove("GIT_DIR")
            .env_remove("GIT_INDEX_FILE");
        git.args(["-c", "user.name=ci", "-c", "user.email=ci@example.com"]);
        let ended = git.args(arguments.split(' ')).output().unwrap();
        assert!(ended.status.success(), "{arguments}: {ended:?}");
        String::from_utf8(ended.stdout).unwrap()
    }

    fn commit(&self) {
        self.git("add -A");
        self.git("commit -q --allow-empty -m change");
    }

    fn gate_report(&self, arguments: &str) -> Value {
        let (_, output, errors) = self.run(&format!("{arguments} -o json"));
        serde_json::from_str(&output).expect(&errors)
    }

    /// These keys of each item of a list in the report.
    fn list(&self, arguments: &str, list: &str, keys: &[&str]) -> Vec<String> {
        let report = self.gate_report(arguments);
        let text = |it: &Value| it.as_str().map_or_else(|| it.to_string(), str::to_owned);
        let line = |item: &Value| Vec::from_iter(keys.iter().map(|key| text(&item[key]))).join(" ");
        report[list].as_array().unwrap_or_else(|| panic!("{report}")).iter().map(line).collect()
    }

    fn codes(&self, arguments: &str) -> Vec<String> {
        self.list(arguments, "diagnostics", &["severity", "code"])
    }

    fn ids(&self, arguments: &str) -> Vec<String> {
        self.list(arguments, "releases", &["id"])
    }
}

const NONE: [&str; 0] = [];

#[test]
fn annotations_are_escaped_and_name_files_from_the_root() {
    let project = Project::under_git(&["a"]);
    project.write("a/templates/50%,b.yaml", &config("b", "data: {\"x%0A\\n::stop\": y}"));
    let ended =
        project.render("check . -o github").current_dir(project.path("a")).output().unwrap();
    let printed = String::from_utf8(ended.stdout).unwrap();
    let [annotation, "1 error"] = Vec::from_iter(printed.lines())[..] else { panic!("{printed}") };
    let (properties, message) = annotation[2..].split_once("::").unwrap();
    assert!(properties.starts_with("error title="), "{printed}");
    assert!(properties.contains(",file=a/templates/50%25%2Cb.yaml,line=4,endLine=4,col="));
    assert!(message.contains("%0Aat ") && message.contains("50%25,b.yaml:4%0A"), "{printed}");
}

#[test]
fn a_finding_with_no_file_is_annotated_on_its_own_release() {
    let project = Project::under_git(&["a"]);
    project.write(
        "chartwright.yaml",
        "releases:\n- {name: x, chart: a}\n- {name: z, chart: a, set: b=1}",
    );
    let printed = project.prints("check -o github");
    assert!(
        printed.starts_with("::warning title=unread-value,file=chartwright.yaml,line=3,"),
        "{printed}"
    );
}

#[test]
fn a_finding_in_a_packed_chart_is_allowed_where_its_release_is_declared() {
    let project = Project::under_git(&["a"]);
    project.write("a/templates/b.yaml", &config("b", "dta: {}"));
    project.prints("package a");
    let release = |name| format!("- {{name: {name}, chart: a-1.0.0.tgz}}");
    let (x, z, comment) = (release("x"), release("z"), "# chartwright: allow unknown-field");
    project.write("chartwright.yaml", &format!("exclude: a\nreleases:\n{comment}\n{x}\n{z}"));
    assert_eq!(project.list("check", "diagnostics", &["releases"]), [r#"["z"]"#]);
}
