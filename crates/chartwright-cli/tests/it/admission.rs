//! The cluster's own rules, as the settings of a repository give them.

use crate::project::Project;

const POD: &str = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec:\n  \
                   containers: [{name: web, image: web}]\n  hostPID: true\n";

fn repository(settings: &str) -> Project {
    let project = Project::repository();
    project.add_chart("web", "", POD);
    project.write("chartwright.yaml", settings);
    project
}

#[test]
fn the_settings_name_a_level_and_the_flag_wins() {
    let project = repository("podSecurity: baseline");
    assert_eq!(project.findings("check"), ["error pod-security web/templates/all.yaml:6"]);
    assert_eq!(project.findings("check --pod-security privileged"), [""; 0]);
}

#[test]
fn a_misspelt_level_is_an_error_at_its_line() {
    let findings = repository("\npodSecurity: basline").findings("check");
    assert_eq!(findings, ["error bad-input chartwright.yaml:2"]);
}

#[test]
fn a_finding_names_the_cluster_file_of_the_settings() {
    let project = repository("cluster: prod.yaml");
    let quota = "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a}\nspec: {hard: {pods: 0}}";
    project.write("prod.yaml", quota);
    let (status, output, _) = project.run("check");
    assert!(status == 1 && output.contains("the quota is set at prod.yaml:4"), "{output}");
}
