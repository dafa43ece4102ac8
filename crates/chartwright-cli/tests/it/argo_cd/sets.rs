//! Generators and templates.

use super::{HEADER, OWN, assert_refused, releases, repository};
use crate::project::Project;

/// `generators` is on line 5, `name` on line 7, and `more` on line 11.
fn set(project: &Project, generators: &str, name: &str, values: &str, more: &str) {
    let text = format!(
        "{HEADER}\nkind: ApplicationSet\nmetadata: {{name: all}}\nspec:\n  generators: [{generators}]\n  \
        template:\n    metadata: {{name: '{name}'}}\n    spec:\n      \
        destination: {{name: in-cluster, namespace: shop}}\n      \
        source: {{{OWN}, path: app, helm: {{valuesObject: {{{values}}}}}}}\n  {more}\n"
    );
    project.write("argocd/set.yaml", &text);
}

const GO: &str = "goTemplate: true";

#[test]
fn plain_tags_give_text_in_keys_and_values_and_unknown_ones_stay() {
    let project = repository();
    let list = "{list: {elements: [{id: a, values: {size: '1'}}], elementsYaml: '[{id: b, values.size: x}]'}}";
    set(&project, list, "{{id}}", "'{{id}}': '{{ values.size }}', z: '{{other}}'", "");
    let expected = ["shop/a {'a':'1','z':'{{other}}'}", "shop/b {'b':'x','z':'{{other}}'}"];
    assert_eq!(releases(&project), expected);
}

#[test]
fn go_templates_have_sprig_and_argo_cds_functions() {
    let project = repository();
    let list = "{list: {elements: [{id: My_App, deep: {list: [1, 2]}}]}}";
    let values = "a: '{{ .id | upper | slugify }}', b: '{{ toYaml .deep.list }}', \
        c: '{{ (fromYaml \"k: v\").k }}', d: '{{ .no.such | default 7 }}'";
    set(&project, list, "{{ normalize .id }}", values, GO);
    assert_eq!(releases(&project), [r"shop/my-app {'a':'my-app','b':'- 1\n- 2','c':'v','d':'7'}"]);
    set(
        &project,
        list,
        "{{ .idd }}",
        "",
        &format!("{GO}\n  goTemplateOptions: [missingkey=error]"),
    );
    assert_refused(&project, "argocd/set.yaml:7", "no parameter `idd`");
    set(&project, list, "{{ .id }}", "", "");
    assert_refused(&project, "argocd/set.yaml:5", "set `goTemplate: true`");
}

#[test]
fn folders_are_matched_by_segment_and_exclusion_wins() {
    let project = repository();
    for folder in ["One_1/below", "two", ".hidden"] {
        project.write(&format!("teams/{folder}/file"), "");
    }
    let git = format!(
        "{{git: {{{OWN}, directories: [{{path: teams/two, exclude: true}}, {{path: 'teams/*'}}]}}}}"
    );
    let expected = ["shop/one-1 {'a':'teams/One_1 One_1 teams'}"];
    set(
        &project,
        &git,
        "{{path.basenameNormalized}}",
        "a: '{{path}} {{path.basename}} {{path[0]}}'",
        "",
    );
    assert_eq!(releases(&project), expected);
    let values = "a: '{{.path.path}} {{.path.basename}} {{index .path.segments 0}}'";
    set(&project, &git, "{{.path.basenameNormalized}}", values, GO);
    assert_eq!(releases(&project), expected);
}

#[test]
fn files_give_a_row_for_each_object_at_any_depth() {
    let project = repository();
    project.write("envs/a/config.json", r#"{"app": {"id": "a", "size": 2000000}}"#);
    project.write("envs/b/c/config.yaml", "[{app: {id: b, size: 1}}, {app: {id: c, size: true}}]");
    let git = format!("{{git: {{{OWN}, files: [{{path: 'envs/*/config.*'}}]}}}}");
    set(&project, &git, "{{app.id}}", "a: '{{app.size}} {{path}} {{path.filename}}'", "");
    let expected = [
        "shop/a {'a':'2e+06 envs/a config.json'}",
        "shop/b {'a':'1 envs/b/c config.yaml'}",
        "shop/c {'a':'true envs/b/c config.yaml'}",
    ];
    assert_eq!(releases(&project), expected);
}

#[test]
fn the_second_generator_of_a_matrix_sees_the_first() {
    let project = repository();
    project.write("envs/dev/a.yaml", "{id: a, env: other}");
    project.write("envs/prod/b.yaml", "{id: b}");
    let matrix = |tag: &str| {
        format!(
            "{{matrix: {{generators: [{{list: {{elements: [{{env: dev}}, {{env: prod}}]}}}}, \
            {{git: {{{OWN}, files: [{{path: 'envs/{tag}/*.yaml'}}]}}}}]}}}}"
        )
    };
    set(&project, &matrix("{{.env}}"), "{{.id}}-{{.env}}", "", GO);
    assert_eq!(releases(&project), ["shop/a-dev {}", "shop/b-prod {}"]);
    set(&project, &matrix("{{env}}"), "{{id}}-{{env}}", "", "");
    assert_refused(&project, "argocd/set.yaml:5", "both generators of the matrix give `env`");
}

#[test]
fn a_merge_overrides_rows_and_a_patch_gives_any_type() {
    let project = repository();
    let merge = "{merge: {mergeKeys: [id], generators: [\
        {list: {elements: [{id: a, size: 1}, {id: b, size: 1}]}}, \
        {list: {elements: [{id: b, size: 2}, {id: c, size: 3}]}}]}}";
    let patch = "templatePatch: |\n    spec: {source: {helm: {valuesObject: {b: {{ .size }} }}}}";
    set(&project, merge, "{{.id}}", "a: '{{.size}}'", &format!("{GO}\n  {patch}"));
    assert_eq!(releases(&project), ["shop/a {'a':'1','b':1}", "shop/b {'a':'2','b':2}"]);
}

#[test]
fn clusters_come_from_the_settings_and_are_a_note_without() {
    let project = repository();
    let generators = "{clusters: {selector: {matchLabels: {tier: live}}, values: {zone: '{{name}}-1'}}}, \
        {list: {elements: [{name: fixed, values: {zone: none}}]}}";
    set(&project, generators, "{{name}}", "a: '{{values.zone}}'", "");
    assert_eq!(releases(&project), ["shop/fixed {'a':'none'}"]);
    assert!(
        project
            .run("batch argocd")
            .2
            .contains("argocd/set.yaml:5: the Applications of the `clusters`")
    );
    project.write("chartwright.yaml", "clusters: [{name: eu, labels: {tier: live}}, {name: lab}]");
    assert_eq!(releases(&project), ["shop/eu {'a':'eu-1'}", "shop/fixed {'a':'none'}"]);
}

#[test]
fn a_name_that_is_given_twice_is_an_error() {
    let project = repository();
    set(&project, "{list: {elements: [{id: a}, {id: b}]}}", "same", "", "");
    assert_refused(&project, "argocd/set.yaml:7", "twice");
}

#[test]
fn a_set_that_is_no_yaml_is_an_error() {
    let project = repository();
    set(&project, "{list: {elements: [{id: a}]}}", "{{id}}", "", "goTemplate: a: b");
    assert_refused(&project, "argocd/set.yaml:11", "error[");
}
