//! The program's own help, and what it says to a typing mistake.

use crate::project::Project;

#[test]
fn the_help_of_each_command_starts_with_what_it_does() {
    let project = Project::new();
    let help = project.prints("--help");
    let commands = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    for line in commands.take_while(|line| !line.starts_with("  help")) {
        let (command, about) = line.trim().split_once(' ').unwrap();
        let own_help = project.prints(&format!("{command} -h"));
        assert!(about.trim().starts_with(own_help.lines().next().unwrap()), "{own_help}");
    }
}

#[test]
fn a_commands_own_flags_come_before_the_global_ones() {
    for command in ["template", "check", "test", "pull", "repo add"] {
        let help = Project::new().prints(&format!("{command} -h"));
        let headings =
            ["Arguments:", "Options:", "Repositories and registries:", "Global options:"];
        assert!(headings.map(|it| help.find(it).unwrap()).is_sorted(), "{help}");
    }
}

#[test]
fn a_misspelt_command_is_not_taken_for_a_name() {
    let project = Project::new();
    project.refuses("chek app", "'check'");
    project.refuses("-n dev chek r app", "'check'");
    project.refuses("tempalte", "'template'");
    project.write("tests/Chart.yaml", &project.read("app/Chart.yaml"));
    project.prints("tests");
}

#[test]
fn an_empty_variable_counts_as_unset() {
    let project = Project::new();
    let variables = [
        "RENDER_HELM_VERSION",
        "RENDER_HTTP_TIMEOUT",
        "HELM_NAMESPACE",
        "HELM_REPOSITORY_CACHE",
        "HELM_REGISTRY_CONFIG",
    ];
    let ended = project.render("template app").envs(variables.map(|it| (it, ""))).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&ended.stdout), project.prints("template app"), "{ended:?}");
}
