//! What is shown as a change, and what is not.

use chartwright_kube::update::{Options, Restart, Shown};

use super::{Files, deployment};

/// Each field that changes, as `path: old -> new`, and then its lines.
fn fields(old: &str, new: &str) -> Vec<String> {
    let (old, new) = (Files::of(old), Files::of(new));
    let shown = |value: Option<Shown>| match value {
        None => "none".to_owned(),
        Some(Shown::Hidden) => "hidden".to_owned(),
        Some(Shown::Default(value)) => format!("{value} by default"),
        Some(Shown::Value(value)) => value.to_string(),
    };
    let mut found = Vec::new();
    for field in old.to(&new, Options::default()).changes().into_iter().flat_map(|it| it.fields) {
        let path = field.path.trim_start_matches("spec.template.spec.containers[name=app].");
        if field.lines.is_empty() {
            found.push(format!("{path}: {} -> {}", shown(field.old), shown(field.new)));
        }
        let number = |number: Option<usize>| number.map_or("-".to_owned(), |it| it.to_string());
        let lines = field.lines.iter();
        found.extend(
            lines.map(|it| {
                format!("{} {} {}", number(it.old_number), number(it.new_number), it.text)
            }),
        );
    }
    found
}

fn in_container(old: &str, new: &str) -> Vec<String> {
    fields(&deployment("", old), &deployment("", new))
}

#[test]
fn other_spellings_are_no_change() {
    for (old, new) in [
        (
            "resources: {limits: {memory: 1Gi, cpu: 0.5}}",
            "resources: {limits: {cpu: 500m, memory: 1024Mi}}",
        ),
        ("", "resources: {}, env: [], args: null, workingDir: '', tty: false"),
        ("", "imagePullPolicy: IfNotPresent, terminationMessagePolicy: File"),
        (
            "ports: [{containerPort: 1}, {containerPort: 2}]",
            "ports: [{containerPort: 2, protocol: TCP}, {containerPort: 1}]",
        ),
        (
            "env: [{name: A}, {name: B, value: b}]",
            "env: [{name: B, value: 'b'}, {name: A, value: ''}]",
        ),
    ] {
        assert_eq!(in_container(old, new), [""; 0], "{new}");
    }
    let secret = |data| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{data}");
    assert_eq!(
        fields(&secret("data: {a: Yg==}"), &secret("stringData: {a: b}\ntype: Opaque")),
        [""; 0]
    );
}

#[test]
fn items_are_matched_by_their_keys_or_their_content() {
    assert_eq!(
        in_container(
            "env: [{name: A, value: a}, {name: B}]",
            "env: [{name: C}, {name: A, value: b}]"
        ),
        [
            r#"env[name=C]: none -> {"name":"C"}"#,
            r#"env[name=A].value: "a" -> "b""#,
            r#"env[name=B]: {"name":"B"} -> none"#
        ]
    );
    assert_eq!(
        in_container("args: [a, b, c]", "args: [x, a, b, d]"),
        [r#"args[0]: none -> "x""#, r#"args[3]: "c" -> "d""#]
    );
    assert_eq!(
        in_container("", "imagePullPolicy: Always"),
        [r#"imagePullPolicy: "IfNotPresent" by default -> "Always""#]
    );
}

#[test]
fn order_counts_where_it_has_an_effect() {
    assert_eq!(in_container("args: [a, b]", "args: [b, a]"), [r#"args: ["a","b"] -> ["b","a"]"#]);
    assert_eq!(
        in_container(
            "env: [{name: A}, {name: B, value: $(A)}]",
            "env: [{name: B, value: $(A)}, {name: A}]"
        ),
        [r#"env: ["name=A","name=B"] -> ["name=B","name=A"]"#]
    );
}

#[test]
fn files_change_by_line_and_keep_their_secrets() {
    let config = |lines: &str| {
        let lines = lines.replace(';', "\n    ");
        format!(
            "apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  app.yaml: |\n    {lines}\n"
        )
    };
    assert_eq!(
        fields(
            &config("a: 1;b: 2;c: 3;password: hunter2;d: 4"),
            &config("a: 1;b: 2;c: 3;password: hunter3;d: 4")
        ),
        ["2 2 b: 2", "3 3 c: 3", "4 - password: …", "- 4 password: …", "5 5 d: 4"]
    );
}

#[test]
fn secrets_are_never_shown() {
    let secret = |data| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{data}");
    assert_eq!(
        fields(&secret("stringData: {a: \"x\\ny\"}"), &secret("stringData: {a: \"x\\nz\", b: c}")),
        ["data.a: hidden -> hidden", "data.b: none -> hidden"]
    );
    assert_eq!(
        in_container("", "env: [{name: DB_PASSWORD, value: hunter2}]"),
        [r#"env: none -> [{"name":"DB_PASSWORD","value":"(hidden)"}]"#]
    );
}

#[test]
fn pods_restart_by_their_strategy() {
    for (spec, container, expected) in [
        ("", "args: [a]", Some(Restart::Rolling)),
        ("strategy: {type: Recreate}", "args: [a]", Some(Restart::AllAtOnce)),
        ("paused: true", "args: [a]", Some(Restart::Deferred)),
        ("replicas: 0", "args: [a]", None),
        ("replicas: 3", "", None),
    ] {
        let (old, new) = (Files::of(&deployment("", "")), Files::of(&deployment(spec, container)));
        assert_eq!(old.to(&new, Options::default()).changes()[0].restart, expected, "{spec}");
    }
}
