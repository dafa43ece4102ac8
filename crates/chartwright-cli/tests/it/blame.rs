//! `render template` names the source of each line, and of each error.

use crate::project::Project;

const CHART: [(&str, &str); 5] = [
    ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
    ("shop/values.yaml", "rollout:\n  minReadySeconds: 5\n"),
    (
        "shop/templates/_names.tpl",
        "{{- define \"name\" -}}\nname: {{ .Release.Name }}-web\n{{- end }}",
    ),
    (
        "shop/templates/web.yaml",
        "kind: Deployment\nmetadata:\n  {{- include \"name\" . | nindent 2 }}\nspec:\n  \
         replicas: {{ .Values.replicas }}\n  {{- tpl (toYaml .Values.rollout) . | nindent 2 }}\n",
    ),
    ("dev.yaml", "rollout:\n  paused: true\n"),
];
const TEMPLATE: &str = "template r shop -f dev.yaml --set replicas=2";

fn shop() -> Project {
    let project = Project::new();
    CHART.iter().for_each(|(name, text)| project.write(name, text));
    project
}

#[test]
fn the_manuals_listings_are_what_it_prints() {
    let manual = include_str!("../../../../docs/command-line.md").replace('\r', "");
    for arguments in
        [&format!("{TEMPLATE} --blame"), "values shop -f dev.yaml --set replicas=2 --origins"]
    {
        let example = format!("$ render {arguments}\n{}```", shop().prints(arguments));
        assert!(manual.contains(&example), "{example}");
    }
}

#[test]
fn errors_point_at_the_line_to_edit() {
    let schema = r#"{"properties": {"rollout": {"properties": {"paused": {"type": "string"}}}}}"#;
    let ragged = "a:\n  b: c\n  {{- toYaml .Values.rollout | nindent 4 }}";
    for ((name, text), phrases) in [
        (("shop/values.schema.json", schema), &["dev.yaml:2:3", "paused: true"][..]),
        (("dev.yaml", "rollout:\n  a: b\n  c: '{{ nope }}'"), &["dev.yaml:3:10", "web.yaml:6"]),
        (
            ("shop/templates/a.yaml", ragged),
            &["a.yaml:3:32", "`nindent 2`", "3 |     minReadySeconds: 5"],
        ),
    ] {
        let project = shop();
        project.write(name, text);
        for arguments in [TEMPLATE, &format!("{TEMPLATE} --blame")] {
            phrases.iter().for_each(|phrase| project.refuses(arguments, phrase));
        }
    }
}
