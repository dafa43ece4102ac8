//! `render check` and `render test` on a whole repository.

use std::fs;

use serde_json::Value;

use crate::project::Project;

const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: {{ .Release.Name }}\n";
const COLORED: &str = "data:\n  color: {{ .Values.color | default \"blue\" }}\n";
const WIDGET: &str = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n";

impl Project {
    /// A git work tree with the sound chart `app`.
    pub fn repository() -> Project {
        let project = Project::with_chart(&[("templates/map.yaml", &format!("{MAP}{COLORED}"))]);
        project.write(".git/HEAD", "");
        project
    }

    pub fn add_chart(&self, folder: &str, more_metadata: &str, template: &str) {
        let name = folder.rsplit('/').next().unwrap();
        let metadata = format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n{more_metadata}");
        self.write(&format!("{folder}/Chart.yaml"), &metadata);
        let is_library = more_metadata.contains("library");
        let file = if is_library { "_all.tpl" } else { "all.yaml" };
        self.write(&format!("{folder}/templates/{file}"), template);
    }

    fn report(&self, arguments: &str) -> Value {
        let (status, output, errors) = self.run(&format!("{arguments} -o json"));
        let report: Value = serde_json::from_str(&output).expect(&errors);
        let has_error =
            report["diagnostics"].as_array().unwrap().iter().any(|it| it["severity"] == "error");
        assert_eq!(status, i32::from(has_error), "{output}");
        report
    }

    fn release_ids(&self, arguments: &str) -> Vec<String> {
        let report = self.report(arguments);
        let releases = report["releases"].as_array().unwrap_or_else(|| panic!("{report}"));
        releases.iter().map(|it| it["id"].as_str().unwrap().to_owned()).collect()
    }

    /// Each as `LEVEL CODE FILE:LINE`.
    pub fn findings(&self, arguments: &str) -> Vec<String> {
        let describe = |it: &Value| {
            let text = |key: &str| it[key].as_str().unwrap_or("-").replace('\\', "/");
            format!("{} {} {}:{}", text("severity"), text("code"), text("file"), it["line"])
        };
        self.report(arguments)["diagnostics"].as_array().unwrap().iter().map(describe).collect()
    }

    pub fn says(&self, arguments: &str, words: &str) {
        let (_, output, errors) = self.run(arguments);
        assert!(output.contains(words), "{arguments}: no `{words}` in\n{output}{errors}");
    }
}

#[test]
fn every_chart_is_found_with_its_test_values() {
    let project = Project::repository();
    for name in ["ci/red-values.yaml", "ci/notes.yaml", "ci/local-values.yaml"] {
        project.write(&format!("app/{name}"), "color: red");
    }
    project.add_chart("app/charts/vendored", "", "");
    project.add_chart("lib", "type: library", "");
    project.add_chart(".helm/hidden", "", MAP);
    project.add_chart("build/ignored", "", MAP);
    project.add_chart("old/excluded", "", MAP);
    project.write(".gitignore", "build/\nlocal-*");
    project.write("chartwright.yaml", "exclude: ./old");
    let all = [".helm/hidden", "app", "app with ci/red-values.yaml"];
    assert_eq!(project.release_ids("check"), all);
    assert_eq!(project.release_ids("check ."), all);
    assert_eq!(project.release_ids("check .helm"), all[..1]);
    assert_eq!(project.report("check")["releases"][2]["values"][0], "app/ci/red-values.yaml");
    assert!(project.report("check app").get("releases").is_none());
    assert_eq!(project.release_ids("check build"), ["build/ignored"]);
    assert_eq!(project.findings("check old"), ["error bad-input -:null"]);

    project.write("chartwright.yaml", "include: [app, old]\nexclude: '*-values.yaml'");
    assert_eq!(project.release_ids("check"), ["app", "old/excluded"]);
}

#[test]
fn a_broken_release_does_not_stop_the_others() {
    let project = Project::repository();
    project.write("a/Chart.yaml", "name: [");
    project.add_chart("b", "", "{{ fail \"no\" }}");
    project.write("app/ci/bad-values.yaml", "a: b: c");
    project.add_chart("z", "", &format!("{MAP}dta: {{}}"));
    project
        .write("chartwright.yaml", "releases:\n- {name: x, chart: absent}\nbatchFiles: none.yaml");
    let expected = [
        "error bad-input chartwright.yaml:3",
        "error bad-input a/Chart.yaml:1",
        "error bad-input app/ci/bad-values.yaml:1",
        "error render-failed b/templates/all.yaml:1",
        "error unknown-field z/templates/all.yaml:5",
        "error bad-input chartwright.yaml:2",
    ];
    assert_eq!(project.findings("check"), expected);
    assert_eq!(project.findings("check -j 1"), expected);
}

#[test]
fn a_chart_may_ask_for_values_if_a_release_gives_them() {
    let project = Project::repository();
    project.add_chart("db", "", &format!("{MAP}data: {{a: {{{{ required \"a\" .Values.a }}}} }}"));
    assert_eq!(project.findings("check"), ["error render-failed db/templates/all.yaml:5"]);
    project.write("db/ci/a-values.yaml", "a: b");
    assert_eq!(project.findings("check"), ["note render-failed db/templates/all.yaml:5"]);
    project.write("db/ci/b-values.yaml", "");
    assert_eq!(project.findings("check"), ["error render-failed db/templates/all.yaml:5"]);
}

#[test]
fn a_chart_may_be_empty_until_a_release_turns_it_on() {
    let project = Project::repository();
    project.add_chart("db", "", &format!("{{{{ if .Values.a }}}}\n{MAP}{{{{ end }}}}"));
    project.says("check", "note[no-objects]");
    project.write("db/ci/a-values.yaml", "a: true");
    assert!(project.findings("check").is_empty());
}

#[test]
fn a_fault_of_a_local_library_comes_once_with_its_releases() {
    let project = Project::repository();
    let define = format!("{{{{ define \"map\" }}}}\n{MAP}dta: {{}}\n{{{{ end }}}}");
    let needs = |name: &str, folder: &str| {
        format!("dependencies: [{{name: {name}, version: 1.x, repository: 'file://{folder}'}}]\n")
    };
    project.add_chart("libs/base", "type: library", &define);
    project.add_chart("libs/common", &format!("{}type: library", needs("base", "../base")), "");
    for name in ["a", "b"] {
        project.add_chart(name, &needs("common", "../libs/common"), "{{ include \"map\" . }}");
    }
    project.write("chartwright.yaml", "releases: [{name: shop, namespace: prod, chart: b}]");
    assert_eq!(project.findings("check"), ["error unknown-field libs/base/templates/_all.tpl:6"]);
    project.says("check", "in 3 releases: a, b, prod/shop");
    assert!(!project.path("a/charts").exists() && !project.path("a/Chart.lock").exists());

    project.add_chart("libs/base", &format!("{}type: library", needs("common", "../common")), "");
    assert_eq!(project.findings("check"), ["error bad-input libs/base/Chart.yaml:4"]);
    project
        .write("libs/base/Chart.yaml", "apiVersion: v2\nname: base\nversion: 2.0.0\ntype: library");
    project.says("check", "libs/base is at version 2.0.0, which does not match \"1.x\"");
}

#[test]
fn shared_values_need_only_one_chart_that_reads_them() {
    let project = Project::repository();
    project.add_chart("db", "", MAP);
    project.write("prod.yaml", "color: red\ncolour: red");
    project.write("chartwright.yaml", "environments: {prod: {values: prod.yaml}}");
    assert_eq!(project.findings("check"), ["warning unread-value prod.yaml:2"]);
    project.write(
        "chartwright.yaml",
        "environments:\n  prod:\n    values:\n      color: a\n      size: 1",
    );
    assert_eq!(project.findings("check"), ["warning unread-value chartwright.yaml:5"]);
}

#[test]
fn levels_go_by_code_and_path_and_flags_win() {
    let project = Project::repository();
    for name in ["new", "old"] {
        project.add_chart(name, "", WIDGET);
    }
    let levels =
        "levels: {missing-crd: error}\noverrides: [{paths: old, levels: {missing-crd: warning}}]";
    project.write("chartwright.yaml", levels);
    let found = [
        "error missing-crd new/templates/all.yaml:2",
        "warning missing-crd old/templates/all.yaml:2",
    ];
    assert_eq!(project.findings("check"), found);
    assert_eq!(project.findings("check old"), found[1..]);
    assert!(project.findings("check --allow missing-crd").is_empty());
    project.says("check --deny-warnings", "2 errors");
    let inside = project.render("check").current_dir(project.path("old")).output().unwrap();
    assert!(inside.status.success() && inside.stdout.starts_with(b"warning[missing-crd]"));

    project.write("chartwright.yaml", &levels.replace("warning", "off"));
    assert_eq!(project.findings("check"), found[..1]);
}

#[test]
fn a_checked_batch_of_a_folder_follows_its_settings() {
    let project = Project::repository();
    project.add_chart("widgets", "", WIDGET);
    let passes = |command| project.render(command).output().unwrap().status.success();
    assert!(passes("batch . --check"));
    let denied = "{denyWarnings: true, levels: {missing-crd: warning}}";
    for settings in ["levels: {missing-crd: error}", denied] {
        project.write("chartwright.yaml", settings);
        assert!(!passes("batch . --check"), "{settings}");
        assert!(passes("batch . --check --allow missing-crd"), "{settings}");
    }
}

#[test]
fn each_version_of_kubernetes_is_checked() {
    let project = Project::repository();
    let budget = "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\n";
    project.add_chart("db", "", budget);
    project.write("plain.yaml", budget);
    project.write("chartwright.yaml", "kubeVersion: [1.20, 1.30, 1.31]");
    for command in ["check", "check db", "check --manifests plain.yaml"] {
        assert_eq!(project.findings(command).len(), 1, "{command}");
        project.says(command, "on Kubernetes 1.30, 1.31");
        assert!(project.findings(&format!("{command} --kube-version 1.24.0")).is_empty());
    }
}

#[test]
fn an_environment_gives_its_values_to_its_releases() {
    let project = Project::repository();
    project.add_chart("db", "", MAP);
    project.write("app/values-prod.yaml", "color: [red]");
    project.write("fleet.yaml", "[{name: batched, chart: app}]");
    let settings = "batchFiles: fleet.yaml\nenvironments:\n  dev: {namespace: dev}\n  \
        prod: {values: $chart/values-prod.yaml}\nreleases: [{name: shop, chart: app, environment: dev}]";
    project.write("chartwright.yaml", settings);
    let all = ["app", "db", "dev/shop in dev", "batched", "app in prod", "db in prod"];
    assert_eq!(project.release_ids("check"), all);
    assert_eq!(project.release_ids("check -e prod"), all[4..]);
    project.says("check", "in the release app in prod");
    project.says("check app -e prod", "error[wrong-type]");
    project.prints("check app");
    project.prints("check --set color=red -e prod");
    project.says("check -e prd", "did you mean `prod`?");

    project.write("chartwright.yaml", &settings.replace("values-prod", "prod-values"));
    assert_eq!(project.findings("check"), ["error bad-input chartwright.yaml:4"]);
    project.write("chartwright.yaml", "environments:\n  a: {charts: []}\n  b: {charts: ap}");
    assert_eq!(project.findings("check"), ["error bad-input chartwright.yaml:3"]);
}

#[test]
fn settings_under_another_name_are_refused() {
    let project = Project::repository();
    project.write("chartwright.yml", "denyWarnings: true");
    assert_eq!(project.findings("check"), ["error bad-input chartwright.yml:1"]);
}

#[test]
fn many_notes_take_a_line_each() {
    let project = Project::repository();
    for number in 0..11 {
        project.add_chart(&format!("w{number}"), "", WIDGET);
    }
    project.says("check", "\nnote[missing-crd]: w1/templates/all.yaml:2:7: ");
    project.says("check w1", "--> w1/templates/all.yaml:2:7");
}

/// The releases of a chart share work, and none may get another's verdict.
#[test]
fn each_release_has_the_findings_that_it_has_alone() {
    let project = Project::repository();
    let text = "data:\n  a: {{ .Values.a }}\n  b: {{ tpl .Values.b . | quote }}\n";
    project.add_chart("db", "", &format!("{MAP}{text}"));
    project.write("db/values.yaml", "a: x\nb: x\nspare: 1");
    let values = ["a: 1", "b: '{{ .Values.spare }}'", "a: x\nc: 1", "a: 1\nb: z", "spare: 2"];
    for (number, text) in values.iter().enumerate() {
        project.write(&format!("db/ci/{number}-values.yaml"), text);
    }
    let report = project.report("check -j 1");
    for number in 0..values.len() {
        let id = Value::from(format!("db with ci/{number}-values.yaml"));
        let all = report["diagnostics"].as_array().unwrap().iter();
        let own = all.filter(|it| it["releases"].as_array().unwrap().contains(&id));
        let alone = project.report(&format!("check db -f db/ci/{number}-values.yaml"));
        let alone = alone["diagnostics"].as_array().unwrap().iter();
        let code = |it: &Value| it["code"].to_string();
        assert_eq!(Vec::from_iter(own.map(code)), Vec::from_iter(alone.map(code)), "{id}");
    }
}

#[test]
fn a_mistake_in_the_settings_is_an_error_at_its_line() {
    let project = Project::repository();
    for (text, words) in [
        ("kubeVersions: 1.30", "did you mean `kubeVersion`?"),
        ("levels: {missing-crds: error}", "did you mean `missing-crd`?"),
        ("levels: {render-failed: off}", "always an error"),
        ("releases: [{name: a, chart: app, environment: prod}]", "no environment `prod`"),
        ("cluster: minicube", "minikube"),
        ("denyWarnings: false", "written twice"),
    ] {
        project.write("chartwright.yaml", &format!("\u{feff}denyWarnings: true\r\n{text}"));
        for command in ["check", "check app"] {
            assert_eq!(project.findings(command), ["error bad-input chartwright.yaml:2"], "{text}");
            project.says(command, words);
        }
    }
}

#[cfg(unix)]
#[test]
fn the_settings_read_nothing_outside_the_repository() {
    use std::os::unix::fs::symlink;

    let (project, outside) = (Project::repository(), Project::repository());
    outside.write("app.yaml", "private-key-name: 1");
    symlink(outside.path(""), project.path("link")).unwrap();
    let folder = outside.path("");
    let up = format!("../{}", folder.file_name().unwrap().display());
    let is_refused = |case: &str| {
        let (status, output, _) = project.run("check");
        assert!(
            status == 1 && output.contains(" leads ") && !output.contains("private-key"),
            "{case}: {output}"
        );
    };
    for place in ["link", &up, folder.to_str().unwrap(), ".git"] {
        project
            .write("fleet.yaml", &format!("[{{name: a, chart: app, values: '{place}/app.yaml'}}]"));
        for text in [
            "cluster: 'PLACE/app.yaml'",
            "batchFiles: 'PLACE/app.yaml'",
            "batchFiles: fleet.yaml",
            "releases: [{name: a, chart: 'PLACE/app'}]",
            "releases: [{name: a, chart: app, values: 'PLACE/app.yaml'}]",
            "environments: {a: {values: 'PLACE/app.yaml'}}",
            "environments: {a: {values: 'PLACE/$name.yaml'}}",
        ] {
            project.write("chartwright.yaml", &text.replace("PLACE", place));
            is_refused(&format!("{text} with {place}"));
        }
    }
    project.write(
        "chartwright.yaml",
        "releases: [{name: a, chart: app, values: 'http://localhost/a'}]",
    );
    project.says("check --offline", "not at a URL");

    fs::remove_file(project.path("chartwright.yaml")).unwrap();
    project.write("app/.helmignore", "ci");
    project.write("app/ci/.keep", "");
    for name in ["app/ci/a-values.yaml", "chartwright.yaml"] {
        symlink(outside.path("app.yaml"), project.path(name)).unwrap();
        is_refused(name);
        fs::remove_file(project.path(name)).unwrap();
    }
}

#[test]
fn every_chart_is_explored() {
    let project = Project::repository();
    project.add_chart(
        "db",
        "",
        &format!("{MAP}{{{{ if .Values.on1 }}}}\ndta: {{}}\n{{{{ end }}}}"),
    );
    project.write("db/values.yaml", "on1: false");
    assert!(project.findings("check").is_empty());
    assert_eq!(
        project.findings("check --explore"),
        ["error unknown-field db/templates/all.yaml:6"]
    );
    project.says("check --explore", "--set on1=true");
}

#[test]
fn the_suites_of_every_chart_are_run() {
    let project = Project::repository();
    project.refuses("test", "has a suite");
    let suite = |kind| format!("tests: [{{it: is {kind}, asserts: [{{isKind: {{of: {kind}}}}}]}}]");
    let needs = "dependencies: [{name: lib, version: 1.x, repository: 'file://../lib'}]";
    project.add_chart(
        "lib",
        "type: library",
        &format!("{{{{ define \"map\" }}}}{MAP}{{{{ end }}}}"),
    );
    project.add_chart("db", needs, "{{ include \"map\" . }}");
    project.write("db/tests/a_test.yaml", &suite("ConfigMap"));
    project.prints("test");
    project.write("app/tests/a_test.yaml", &suite("Secret"));
    assert_eq!(project.run("test .").0, 1);
    project.says("test", "is Secret");
}
