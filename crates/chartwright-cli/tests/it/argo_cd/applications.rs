//! Sources, values and nesting.

use super::{OWN, application, assert_refused, faults, releases, report, repository, with_helm};

#[test]
fn values_are_laid_over_each_other_in_argo_cds_order() {
    let project = repository();
    project.write("app/values.yaml", "{a: 0, b: 0, c: 0, d: 0, e: 0, f: 0}");
    project.write("app/one.yaml", "{b: 1, c: 1, d: 1, e: 1, f: 1}");
    project.write("text", "file");
    with_helm(
        &project,
        "fileParameters: [{name: f, path: /text}], values: 'a: unused', valueFiles: [one.yaml], \
        valuesObject: {c: 2, d: 2, e: 2, f: 2}, parameters: [{name: e, value: '4', forceString: true}, \
        {name: e, value: '3'}, {name: d, value: '9'}, {name: d, value: '3'}, {name: f, value: '3'}]",
    );
    assert_eq!(releases(&project), ["shop/web {'a':0,'b':1,'c':2,'d':3,'e':'4','f':'file'}"]);
}

#[test]
fn parameters_keep_their_commas_and_expand_variables() {
    let project = repository();
    with_helm(
        &project,
        "releaseName: store, namespace: jobs, values: 'e: $ARGOCD_APP_NAME', parameters: [\
        {name: a, value: 'x,y'}, {name: b, value: '{x,y}'}, {name: 'c[0].k\\.l', value: $$1$NONE}, \
        {name: d, value: '${ARGOCD_APP_NAME}-$ARGOCD_APP_NAMESPACE'}]",
    );
    let values =
        "{'a':'x,y','b':['x','y'],'c':[{'k.l':'$1'}],'d':'web-shop','e':'$ARGOCD_APP_NAME'}";
    assert_eq!(releases(&project), [format!("jobs/store {values}")]);
}

#[test]
fn value_files_take_patterns_and_count_once() {
    let project = repository();
    for (name, text) in [("1", "{a: 1, b: 1}"), ("2", "{b: 2}"), ("deep/web", "{c: 3}")] {
        project.write(&format!("envs/{name}.yaml"), text);
    }
    let files =
        "valueFiles: ['../envs/*.yaml', /envs/1.yaml, /envs/deep/$ARGOCD_APP_NAME.yaml, no.yaml]";
    with_helm(&project, &format!("{files}, ignoreMissingValueFiles: true"));
    assert_eq!(releases(&project), ["shop/web {'a':1,'b':2,'c':3}"]);
    with_helm(&project, files);
    assert_refused(&project, "argocd/web.yaml:7", "app/no.yaml");
}

#[test]
fn a_remote_chart_takes_files_from_itself_and_from_a_named_source() {
    let project = repository();
    project.write("chartwright.yaml", "sources: {'https://charts.example.com': .}");
    project.write("app/sizes/large.yaml", "{a: 1}");
    project.write("envs/prod.yaml", "{b: 2}");
    let write = |name: &str| {
        let spec = format!(
            "source: {{{OWN}, path: superseded}}\n  sources:\n  - {{{OWN}, ref: values, path: envs}}\n  \
            - {{repoURL: 'https://charts.example.com', chart: app, targetRevision: 1.0.0, \
            helm: {{valueFiles: ['sizes/*.yaml', ${name}/envs/prod.yaml]}}}}"
        );
        project.write("argocd/web.yaml", &application("web", &spec));
    };
    write("values");
    assert_eq!(releases(&project), ["shop/web {'a':1,'b':2}"]);
    write("value");
    assert_refused(&project, "argocd/web.yaml:10", "did you mean `$values`?");
}

#[test]
fn of_an_object_in_several_sources_the_last_counts() {
    let project = repository();
    let chart = |number| format!("{{{OWN}, path: app, helm: {{valuesObject: {{a: {number}}}}}}}");
    let write = |first: &str, second: &str| {
        let spec = format!("sources: [{first}, {second}]");
        project.write("argocd/web.yaml", &application("web", &spec));
    };
    write(&chart(1), &chart(2));
    assert_eq!(releases(&project), ["shop/web {'a':2}"]);

    let config = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web, namespace: shop}\ndta: {}";
    project.write("plain/web.yaml", config);
    let plain = format!("{{{OWN}, path: plain}}");
    write(&plain, &chart(1));
    assert_eq!(faults(&project), [""; 0]);
    write(&chart(1), &plain);
    assert_eq!(faults(&project), ["unknown-field plain/web.yaml:4"]);
    assert_eq!(releases(&project), [""; 0]);
}

#[test]
fn files_in_the_folder_patch_the_source() {
    let project = repository();
    with_helm(&project, "valuesObject: {a: 1, b: 1, c: 1}");
    project.write("app/.argocd-source.yaml", "helm: {valuesObject: {a: 2, b: 2}}");
    project.write("app/.argocd-source-web.yaml", "helm: {valuesObject: {b: 3, c: null}}");
    project.write("app/.argocd-source-other.yaml", "helm: {releaseName: other}");
    assert_eq!(releases(&project), ["shop/web {'a':2,'b':3}"]);
}

#[test]
fn a_folder_of_applications_is_read_as_its_parent_says() {
    let project = repository();
    for name in ["top", "sub/deep", "sub/off"] {
        let child =
            application(name.trim_start_matches("sub/"), &format!("source: {{{OWN}, path: app}}"));
        project.write(&format!("argocd/apps/{name}.yaml"), &child);
    }
    let root = |directory: &str| {
        let source = format!("source: {{{OWN}, path: argocd/apps, directory: {{{directory}}}}}");
        project.write("argocd/root.yaml", &application("root", &source));
        releases(&project)
    };
    assert_eq!(root(""), ["shop/top {}"]);
    assert_eq!(root("recurse: true, exclude: '{*/off.yaml,x}'"), ["shop/deep {}", "shop/top {}"]);
}

#[test]
fn an_application_may_apply_itself_but_two_may_not_apply_each_other() {
    let project = repository();
    let pointing = |name, path| application(name, &format!("source: {{{OWN}, path: {path}}}"));
    with_helm(&project, "");
    project.write("argocd/root.yaml", &pointing("root", "argocd"));
    assert_eq!(releases(&project), ["shop/web {}"]);
    project.write("argocd/root.yaml", &pointing("one", "other"));
    project.write("other/two.yaml", &pointing("two", "argocd"));
    assert_refused(&project, "other/two.yaml:7", "cycle: one → two → one");
}

#[test]
fn no_path_leaves_the_repository() {
    let project = repository();
    for helm in [
        "valueFiles: [../../x.yaml], ignoreMissingValueFiles: true",
        "fileParameters: [{name: a, path: /.git/config}]",
    ] {
        with_helm(&project, helm);
        assert_refused(&project, "argocd/web.yaml:7", "leaves the repository");
    }
    project
        .write("argocd/web.yaml", &application("web", &format!("source: {{{OWN}, path: ../x}}")));
    assert_refused(&project, "argocd/web.yaml:7", "leaves the repository");
}

#[test]
fn a_slip_in_a_source_is_an_error() {
    let project = repository();
    for (fields, words) in [
        ("helm: {valuesFiles: []}", "did you mean `valueFiles`?"),
        ("valueFiles: []", "move it into `helm`"),
        ("helm: {values: {a: 1}}", "rename it to `valuesObject`"),
        ("helm: {parameters: [{name: a, value: 1}]}", "put it in quotes"),
        ("targetRevision: 1.10", "put it in quotes"),
        ("helm: {skipCrds: true}, directory: {recurse: true}", "both `helm` and `directory`"),
    ] {
        let source = format!("source: {{{OWN}, path: app, {fields}}}");
        project.write("argocd/web.yaml", &application("web", &source));
        assert_refused(&project, "argocd/web.yaml:7", words);
    }
}

#[test]
fn values_at_a_url_are_one_note_and_the_rest_is_rendered() {
    let project = repository();
    with_helm(&project, "valueFiles: ['secrets://keys.yaml'], valuesObject: {a: 1}");
    assert_eq!(releases(&project), ["shop/web {'a':1}"]);
    assert_eq!(project.run("batch argocd").2.matches("secrets://keys.yaml").count(), 1);
}

#[test]
fn folders_that_declare_the_same_application_are_clusters_of_their_own() {
    let project = repository();
    for folder in ["dev", "prod"] {
        let source = format!("source: {{{OWN}, path: app, helm: {{values: 'a: {folder}'}}}}");
        project.write(&format!("argocd/{folder}/web.yaml"), &application("web", &source));
    }
    let report = report(&project);
    let ids = report["releases"].as_array().unwrap().iter().map(|it| &it["id"]);
    assert_eq!(Vec::from_iter(ids), ["shop/web in dev", "shop/web in prod"]);
}
