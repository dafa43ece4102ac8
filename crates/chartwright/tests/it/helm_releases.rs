//! The differences between releases of one major version of Helm.

use chartwright::HelmVersion::{self, *};
use chartwright::internal::ReleaseBuilderInternals;
use chartwright::{Chart, Values};

use crate::{CHART_YAML, chart};

/// All documents, or `None` if the render fails.
fn rendered(chart: &Chart, set: &str, helm: HelmVersion) -> Option<String> {
    let values = Values::new().helm_version(helm).set(set).unwrap();
    let release = chart.release("r").helm_version(helm).values(values).render().ok()?;
    Some(Vec::from_iter(release.manifests().iter().map(|it| it.text())).join("|"))
}

fn value_of(action: &str, helm: HelmVersion) -> Option<String> {
    let template = format!("v: {{{{ {action} }}}}");
    let text = rendered(&chart(&[("templates/a.yaml", &template), ("empty", "")]), "", helm)?;
    Some(text["v: ".len()..].to_owned())
}

#[test]
fn a_release_is_read_as_helm_prints_it() {
    for (text, helm) in [
        ("3", V3),
        ("4", V4),
        ("3.19.0", V3),
        ("v4.2.0", V4),
        ("3.20.2", V3_20_2),
        ("v3.21.4+g8fb76d6\n", V3_21_4),
    ] {
        assert_eq!(text.parse(), Ok(helm));
    }
    for text in ["", "2", "3.20", "3.18.6", "3.22.0", "4.1.3", "4.2.5", "4.2.0-rc.1"] {
        assert!(text.parse::<HelmVersion>().is_err(), "{text}");
    }
    assert_eq!((V3_21_4.major(), V3_21_4.full_version()), (3, "v3.21.4"));
}

#[test]
fn functions_and_objects_change_with_the_release_that_changed_them() {
    let has = |api| format!(".Capabilities.APIVersions.Has {api:?}");
    let long_version = r#"(semver (print "1.0.0-" (repeat 300 "a"))).Major"#;
    for (action, before, old, first, new) in [
        (".Capabilities.KubeVersion", V3_19_5, Some("v1.34.0"), V3_20_0, Some("v1.35.0")),
        (".Capabilities.KubeVersion", V3_21_1, Some("v1.35.0"), V3_21_2, Some("v1.36.0")),
        (&has("storagemigration.k8s.io/v1beta1"), V3_19_5, Some("false"), V3_20_0, Some("true")),
        (&has("autoscaling/v2beta2"), V3_21_1, Some("true"), V3_21_2, Some("false")),
        (
            "toToml (dict `a` 1e6) | trim",
            V3_19_5,
            Some("a = 1000000.0"),
            V3_20_0,
            Some("a = 1e+06"),
        ),
        ("hasKey (fromToml `a = {b = 1,}`) `a`", V3_19_5, Some("false"), V3_20_0, Some("true")),
        ("(urlParse `http://a:1:2/`).scheme", V3_21_0, Some("http"), V3_21_1, None),
        (long_version, V3_21_0, Some("1"), V3_21_1, None),
        (".Files.Lines `empty` | len", V3_21_3, None, V3_21_4, Some("0")),
        (".Files.Lines `empty` | len", V4_2_4, None, V3_21_4, Some("0")),
        ("mustToYaml 1", V3_21_4, None, V4_2_1, Some("1")),
    ] {
        assert_eq!(value_of(action, before).as_deref(), old, "{action} in {before:?}");
        assert_eq!(value_of(action, first).as_deref(), new, "{action} in {first:?}");
    }
}

#[test]
fn helm_3_changed_twice_which_nulls_stay() {
    let own =
        [("values.yaml", "m: {a: null, b: 1}"), ("templates/a.yaml", "{{ toJson .Values.m }}")];
    let parent = format!("{CHART_YAML}dependencies: [{{name: app, version: 1.0.0}}]");
    let with_subchart = chart(&[
        ("Chart.yaml", &parent),
        ("charts/app/Chart.yaml", CHART_YAML),
        ("charts/app/values.yaml", own[0].1),
        ("charts/app/templates/a.yaml", own[1].1),
    ]);
    let (b, ab) = (r#"{"b":1}"#, r#"{"a":null,"b":1}"#);
    let abc = r#"{"a":null,"b":1,"c":null}"#;
    for (chart, set, answers) in [
        (&with_subchart, "", [b, b, b, ab]),
        (&chart(&own), "m.a=null", [b, b, b, ab]),
        (&chart(&own), "m.c=null", [abc, ab, ab, abc]),
        (&chart(&own), "m.b=null", [r#"{"a":null}"#; 4]),
    ] {
        let ours = [V3_19_4, V3_19_5, V3_20_0, V3_20_1].map(|it| rendered(chart, set, it).unwrap());
        assert_eq!(ours, answers, "--set {set}");
    }
}

#[test]
fn later_releases_of_helm_3_accept_a_urn_and_refuse_a_dot() {
    let schema = chart(&[("values.schema.json", r#"{"$ref": "urn:example:a"}"#)]);
    assert!(rendered(&schema, "", V3).is_none() && rendered(&schema, "", V3_19_1).is_some());
    let dot = chart(&[("Chart.yaml", "apiVersion: v2\nname: .\nversion: 1.0.0")]);
    assert!(rendered(&dot, "", V3_20_1).is_some() && rendered(&dot, "", V3_20_2).is_none());
    let unknown_api = chart(&[("Chart.yaml", "apiVersion: v9\nname: a\nversion: 1.0.0")]);
    assert!(rendered(&unknown_api, "", V3_21_4).is_some());
}

#[test]
fn a_separator_takes_no_whitespace_from_helm_4_2_4() {
    for (template, old, new) in [
        ("kind: A\n---\nkind: B\n", "kind: A|kind: B\n", "kind: A\n|kind: B\n"),
        ("a: |+\n  x\n\n--- \nb: 1", "a: |+\n  x|b: 1", "a: |+\n  x\n\n|b: 1"),
        ("---\n---\nkind: A\n---", "---\nkind: A", "kind: A\n"),
    ] {
        let chart = chart(&[("templates/a.yaml", template)]);
        assert_eq!([V4_2_3, V4_2_4].map(|helm| rendered(&chart, "", helm).unwrap()), [old, new]);
    }
}

#[test]
fn served_api_versions_replace_helms_list_and_keep_the_users() {
    let chart = chart(&[("templates/a.yaml", "v: {{ .Capabilities.APIVersions }}")]);
    let release = chart.release("r").api_versions(["a/v1"]).helm_version(V3_20_2);
    assert_eq!(release.effective_kube_version().minor(), 35);
    let release = release.served_api_versions(["v1".to_owned()].into()).render().unwrap();
    assert_eq!(release.manifests()[0].text(), "v: [v1 a/v1]");
}
