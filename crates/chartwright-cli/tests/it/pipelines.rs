//! The commands and flags that other tools use, as far as they need no server.

use crate::project::Project;

#[test]
fn version_answers_every_clients_form() {
    let (project, ours) = (Project::new(), concat!("+chartwright.", env!("CARGO_PKG_VERSION")));
    assert_eq!(project.prints("version --short"), format!("v4.2.0{ours}\n"));
    assert_eq!(project.prints("--helm-version 3 version -c --short"), format!("v3.19.0{ours}\n"));
    assert_eq!(project.prints("version --client --template {{.Version}}"), format!("v4.2.0{ours}"));
    assert_eq!(project.prints("--helm-version 3.21.4 version --short"), format!("v3.21.4{ours}\n"));
    project.refuses("--helm-version 3.18.0 version", "from 3.19.0 to 3.21.4");
    assert!(project.prints("version").starts_with("version.BuildInfo{Version:\"v4.2.0+"));
}

#[test]
fn references_that_lead_nowhere_say_why() {
    let project = Project::new();
    project.refuses("template main/web", "\"main\" is neither a folder nor a repository");
    project.refuses("template builtin:other", "only consul and catalog");
    project.refuses("template app --verify", "helm verify");
    assert!(project.prints("show chart builtin:consul").contains("\nname: consul\n"));
}

#[test]
fn a_command_of_helms_is_not_taken_for_a_name_nor_a_value_for_a_command() {
    let project = Project::new();
    for arguments in ["install app", "--kube-context a upgrade --install r app", "push app oci://a"]
    {
        project.refuses(arguments, "needs Helm itself");
    }
    assert_eq!(project.prints("app -n test"), project.prints("template app"));
    project.refuses("--debug repo ad", "unrecognized subcommand 'ad'");
    project.refuses("--set a=b template app", "unexpected argument '--set'");
}

#[test]
fn a_missing_dependency_is_fetched_on_request() {
    let project = Project::new();
    let dependency = "dependencies: [{name: app, version: 1.x, repository: 'file://../app'}]";
    project.write(
        "top/Chart.yaml",
        &format!("apiVersion: v2\nname: top\nversion: 1.0.0\n{dependency}"),
    );
    project.refuses("template top", "found in Chart.yaml, but missing in charts/ directory");
    assert!(
        project
            .prints("template top --dependency-update")
            .starts_with("---\n# Source: top/charts/app/")
    );
    let table = "NAME\tVERSION\tREPOSITORY   \tSTATUS\napp \t1.x    \tfile://../app\tok    \n\n";
    assert_eq!(project.prints("dep ls top"), table);
}

#[cfg(unix)]
#[test]
fn a_post_renderer_runs_without_a_shell_and_sees_hooks_only_in_helm_4() {
    let project = Project::new();
    let sed = "template app --post-renderer sed --post-renderer-args -e --post-renderer-args s/kind:/$HOME;:/";
    assert_eq!(project.prints(sed).matches("$HOME;:").count(), 2);
    let helm_3 = project.prints(&format!("{sed} --helm-version 3"));
    assert!(helm_3.contains("$HOME;: ConfigMap") && helm_3.contains("kind: Pod"), "{helm_3}");

    project.refuses("template app --post-renderer false", "failed with exit status: 1");
    project.refuses("template app --post-renderer true", "printed nothing");
    project.refuses("template app --post-renderer ./absent", "cannot run the post-renderer");
    project.prints(&format!("{sed} --output-dir out"));
    assert_eq!(project.read("out/app/templates/all.yaml").matches("$HOME;:").count(), 2);
    assert_eq!(project.prints("template app --post-renderer="), project.prints("template app"));
    let endless = "template app --post-renderer sleep --post-renderer-args 600 --max-time 0.5";
    project.refuses(endless, "--max-time");
}

#[cfg(unix)]
#[test]
fn helm_4_finds_a_post_renderer_among_the_plugins() {
    let project = Project::new();
    project.write("plugins/broken/plugin.yaml", "[");
    project.write("plugins/any/rename.sed", "s/ConfigMap/Secret/");
    project.write(
        "plugins/any/plugin.yaml",
        "{apiVersion: v1, name: rename, type: postrenderer/v1, runtime: subprocess,
          runtimeConfig: {platformCommand: [
            {os: plan9, command: 'false'},
            {command: 'sed -f ${HELM_PLUGIN_DIR}/rename.sed', args: [-e]}]}}",
    );
    let run = |helm| {
        let arguments = "template app --post-renderer rename --post-renderer-args=s/Pod/Job/";
        let mut render = project.render(arguments);
        render.env("HELM_PLUGINS", project.path("plugins")).env("RENDER_HELM_VERSION", helm);
        String::from_utf8(render.output().unwrap().stdout).unwrap()
    };
    let printed = run("4.2.4");
    assert!(printed.contains("kind: Secret") && printed.contains("kind: Job"), "{printed}");
    assert_eq!(run("3.21.4"), "");
}

#[test]
fn lint_fails_on_a_warning_only_if_strict() {
    let project = Project::new();
    assert_eq!(project.prints("lint app --quiet --kube-version="), "");
    assert_eq!(project.prints("lint builtin:consul --quiet --strict"), "");
    project.write("app/templates/loud.yaml", "kind: A\nmetadata: {name: LOUD}");
    let report = project.prints("lint app");
    assert!(
        report.starts_with("==> Linting app\n")
            && report.ends_with("\n\n1 chart(s) linted, 0 chart(s) failed\n")
    );
    let (status, output, _) = project.run("lint app --strict");
    assert!(status == 1 && output.contains("[WARNING] templates/loud.yaml: "), "{output}");
}

#[test]
fn a_batch_prints_what_template_does_and_fails_if_one_release_does() {
    let project = Project::new();
    project.write("fleet.yaml", "releases:\n- {name: a, chart: absent}\n- {name: b, chart: app}");
    let (status, output, errors) = project.run("batch fleet.yaml");
    assert_eq!((status, &output), (1, &project.prints("template b app")));
    assert!(
        errors.contains("release a (fleet.yaml:2): ") && errors.contains("1 of 2 releases failed"),
        "{errors}"
    );
    assert_eq!(project.prints("batch fleet.yaml --shard 2/2"), output);
    project.refuses("batch fleet.yaml --deny-warnings", "--check");
    project.refuses("batch fleet.yaml --shard 2/2 --check --cluster kind", "has no `apiVersion`");
    project.refuses("batch fleet.yaml --username a --password b", "name no host");
}

#[test]
fn a_batch_files_its_releases_under_the_namespace_that_they_get() {
    let project = Project::new();
    project.write("fleet.yaml", "releases: [{name: a, chart: app}]");
    project.prints("batch fleet.yaml -n prod --output-dir out");
    assert!(project.read("out/prod/a/app/templates/all.yaml").contains("name: a"));
}

#[test]
fn completions_know_the_flags_of_subcommands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(
            Project::new().prints(&format!("completion {shell}")).contains("skip-refresh"),
            "{shell}"
        );
    }
}
