//! The examples in the manual.

use std::fs;
use std::path::Path;

use crate::project::Project;

const README: &str = include_str!("../../../../README.md");
const ARGO_CD: &str = include_str!("../../../../docs/argo-cd.md");
const LIMITS: &str = include_str!("../../../../docs/limits.md");
const FIXING: &str = include_str!("../../../../docs/fixes.md");
const TESTING: &str = include_str!("../../../../docs/testing.md");
const EXPLORING: &str = include_str!("../../../../docs/exploring.md");
const PLACEMENT: &str = include_str!("../../../../docs/placement.md");
const ADMISSION: &str = include_str!("../../../../docs/admission.md");
const UPGRADES: &str = include_str!("../../../../docs/upgrades.md");
const PIPELINES: &str = include_str!("../../../../docs/pipelines.md");
const PROJECTS: &str = include_str!("../../../../docs/projects.md");
const REPOSITORIES: &str = include_str!("../../../../docs/repositories.md");

/// Writes each YAML block that starts with a file's name, and runs each command, in the page's order.
fn follow(page: &str) -> Project {
    let project = Project::new();
    for (folder, name) in [("shop", "shop"), ("charts/web", "web")] {
        let metadata = format!("apiVersion: v2\nname: {name}\nversion: 1.0.0");
        project.write(&format!("{folder}/Chart.yaml"), &metadata);
    }
    for file in ["common.yaml", "shop.yaml"] {
        project.write(file, "");
    }
    let mut commands = 0;
    for block in page.replace('\r', "").split("\n```") {
        let (language, text) = block.split_once('\n').unwrap_or_default();
        let title = text.lines().next().and_then(|line| line.strip_prefix("# "));
        match (language, title) {
            ("yaml", Some(name)) if !name.contains(' ') => project.write(name, text),
            ("console", _) => {
                for example in text.split("$ render ").skip(1) {
                    assert_prints(&project, example);
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    assert!(commands > 0);
    project
}

/// The lines after the command are printed in that order, however they are spaced.
fn assert_prints(project: &Project, example: &str) {
    let (arguments, shown) = example.split_once('\n').unwrap();
    // A page may name example files of this repository.
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    for name in arguments.split(' ').filter(|name| repository.join(name).is_file()) {
        project.write(name, &fs::read_to_string(repository.join(name)).unwrap());
    }
    let (status, output, errors) = project.run(arguments);
    let printed = output + &errors;
    let mut rest = printed.lines();
    for line in shown.lines().filter(|line| line.trim() != "…") {
        let is_line = |it: &str| it.split_whitespace().eq(line.split_whitespace());
        assert!(rest.any(is_line), "{arguments}: no `{line}` in\n{printed}");
    }
    if arguments.starts_with("check ") || arguments.starts_with("diff ") {
        let shows_error = shown.lines().any(|line| line.starts_with("error["));
        assert_eq!(status, i32::from(shows_error), "{arguments}:\n{printed}");
    }
}

#[test]
fn commands_print_what_is_shown() {
    follow(README);
    follow(ARGO_CD);
    follow(LIMITS);
    follow(FIXING);
    follow(TESTING);
    follow(EXPLORING);
    follow(PLACEMENT);
    follow(ADMISSION);
    follow(UPGRADES);
    follow(PROJECTS);
    follow(REPOSITORIES);
    follow(PIPELINES).prints("check --manifests job.yaml --deny-warnings");
}

#[test]
fn commands_that_need_a_server_have_real_flags() {
    let project = Project::new();
    let lines = PIPELINES.lines().chain(REPOSITORIES.lines()).chain(UPGRADES.lines());
    for arguments in lines.filter_map(|line| line.strip_prefix("    render ")) {
        project.prints(&format!("{arguments} --help"));
    }
}

#[cfg(unix)]
#[test]
fn the_plugin_for_argo_cd_renders_with_and_without_its_settings() {
    let block = PIPELINES.split("```yaml").nth(1).unwrap().split("```").next().unwrap();
    let plugin = chartwright::Values::from_yaml(block).unwrap();
    let script =
        |list| plugin.get(list).unwrap().as_list().unwrap().last().unwrap().as_str().unwrap();
    let script =
        format!("cd app && {} && {}", script("spec.init.command"), script("spec.generate.args"));
    let folder = Path::new(env!("CARGO_BIN_EXE_render")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), std::env::var("PATH").unwrap());
    let project = Project::new();
    project.write("app/a.yaml", "");
    project.write("shared.yaml", "");
    let run = |settings: &[(&str, &str)]| {
        let mut shell = project.command("sh");
        shell.args(["-c", &script]).env("PATH", &path).env("ARGOCD_APP_NAME", "app");
        shell.env("ARGOCD_APP_SOURCE_PATH", "app").envs(settings.iter().copied()).output().unwrap()
    };
    let outside = Project::new();
    outside.write("secret.yaml", "a: 1");
    project.write("app/.helmignore", "link.yaml");
    std::os::unix::fs::symlink(outside.path("secret.yaml"), project.path("app/link.yaml")).unwrap();
    for file in ["link.yaml", outside.path("secret.yaml").to_str().unwrap()] {
        let ended = run(&[("ARGOCD_ENV_VALUES", file)]);
        assert!(!ended.status.success() && ended.stdout.is_empty(), "{ended:?}");
    }
    for (settings, name) in [
        (&[][..], "app"),
        (&[("ARGOCD_APP_NAME", "team-a_shop")], "shop"),
        (&[("ARGOCD_ENV_RELEASE", "r"), ("ARGOCD_ENV_VALUES", "a.yaml,../shared.yaml")], "r"),
    ] {
        let ended = run(settings);
        let expected = project.prints(&format!("template {name} app"));
        assert_eq!(String::from_utf8_lossy(&ended.stdout), expected, "{ended:?}");
    }
}
