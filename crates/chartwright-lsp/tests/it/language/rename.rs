use super::{Shop, shop};

#[track_caller]
fn refuses(shop: Shop, new: &str, reason: &str) {
    let refusal = shop.rename(new).unwrap_err();
    assert!(refusal.contains(reason), "{refusal}");
}

#[test]
fn a_value_is_renamed_wherever_it_is_written() {
    let shop = shop()
        .file("values.schema.json", r#"{"properties": {"image": {"required": ["tag"], "properties": {"tag": {}}}}}"#)
        .file("ci/a-values.yaml", "image: {'tag': ci}\nother: {tag: 1}")
        .file("files/a.conf", "{{ .Values.image.tag }}")
        .chosen("note: \"{{ index .Values \\\"image\\\" \\\"tag\\\" }}\"")
        .template("é: {{ include \"shop.image\" .Values.image }}{{ if false }}{{ $.Values.image.t‸ag }}{{ end }}\nb: {{ tpl (.Values.note | default \"\") . }}");
    assert_eq!(
        shop.rename("version").unwrap(),
        [
            "ci/a-values.yaml: image: {'version': ci}",
            "dev.yaml: note: \"{{ index .Values \\\"image\\\" \\\"version\\\" }}\"",
            "files/a.conf: {{ .Values.image.version }}",
            "templates/_helpers.tpl: {{- define \"shop.image\" }}{{ .name }}:{{ .version }}{{ end }}",
            "templates/a.yaml: é: {{ include \"shop.image\" .Values.image }}{{ if false }}{{ $.Values.image.version }}{{ end }}",
            r#"values.schema.json: {"properties": {"image": {"required": ["version"], "properties": {"version": {}}}}}"#,
            "values.yaml: version: \"1.0\"",
        ]
    );
}

#[test]
fn a_value_of_a_subchart_is_renamed_under_each_alias_and_in_conditions() {
    let renamed = shop().chosen("main: {p‸ort: 1}\nspare: {port: 2}").rename("number").unwrap();
    let helper =
        "charts/db/templates/db.yaml: {{ define \"db.port\" }}{{ .Values.number }}{{ end }}";
    assert_eq!(
        renamed,
        [
            helper,
            "charts/db/values.yaml: number: 5432",
            "dev.yaml: main: {number: 1}",
            "dev.yaml: spare: {number: 2}"
        ]
    );
    let renamed = shop().chosen("spare: {en‸abled: false}").rename("wanted").unwrap();
    assert!(
        renamed[0].starts_with("Chart.yaml:") && renamed[0].contains("condition: spare.wanted"),
        "{renamed:?}"
    );
}

#[test]
fn a_key_of_the_items_is_renamed_in_all_of_them() {
    let renamed = shop()
        .template("{{ range .Values.hosts }}# {{ .na‸me }}\n{{ end }}")
        .rename("host")
        .unwrap();
    assert_eq!(renamed.iter().filter(|it| it.starts_with("values.yaml: - {host:")).count(), 2);
    assert_eq!(renamed.len(), 3);
}

#[test]
fn templates_and_variables_are_renamed() {
    let renamed = shop()
        .template("# {{ include \"db.p‸ort\" .Subcharts.main }}")
        .rename("db.number")
        .unwrap();
    assert!(
        renamed.len() == 3 && renamed.iter().all(|it| it.contains("\"db.number\"")),
        "{renamed:?}"
    );
    let text = "{{ $a := 1 }}{{ if 1 }}{{ $a := $a }}{{ end }}{{ $b := 2 }}# {{ $‸a }}";
    let renamed =
        "templates/a.yaml: {{ $c := 1 }}{{ if 1 }}{{ $a := $c }}{{ end }}{{ $b := 2 }}# {{ $c }}";
    assert_eq!(shop().template(text).rename("c").unwrap(), [renamed]);
    refuses(shop().template(text), "b", "in use already");
}

#[test]
fn what_would_change_the_output_is_refused_even_in_a_branch_that_is_not_taken() {
    for (hidden, reason) in [
        (
            "{{ toYaml .Values.image }}",
            "`image` is printed or passed on whole, at templates/a.yaml:1",
        ),
        ("{{ toJson $ }}", "`.Values` is printed"),
        ("{{ range $k, $_ := .Values.image }}{{ $k }}{{ end }}", "looped over"),
        ("{{ index .Values.image .Release.Name }}", "a computed key"),
        ("{{ $k := \"tag\" }}{{ get .Values.image $k }}", "made from a string"),
        ("{{ (default .Values.auth .Values.image).tag }}", "also stands for `auth.tag`"),
        ("{{ (default (dict \"tag\" 1) .Values.image).tag }}", "no part of the values"),
        ("{{ tpl \"{{ .Values.image.tag }}\" . }}", "inside a string"),
        ("{{ .Values. }}", "cannot be read to its end"),
    ] {
        let text = format!("{{{{ if false }}}}{hidden}{{{{ end }}}}# {{{{ .Values.image.t‸ag }}}}");
        refuses(shop().template(&text), "version", reason);
    }
    let computed = "{{ if false }}{{ include (print .Chart.Name \".image\") . }}{{ end }}# {{ include \"shop.im‸age\" . }}";
    refuses(shop().template(computed), "shop.picture", "is computed at templates/a.yaml:1");
}

#[test]
fn archives_clashes_and_bad_names_are_refused() {
    let tag = || shop().template("# {{ .Values.image.t‸ag }}");
    refuses(tag(), "name", "`image.name` is in use already, at values.yaml:2");
    refuses(tag(), "my-tag", "cannot follow a dot");
    refuses(tag(), "yes", "plain key");
    refuses(shop().template("# {{ .Values.cache.si‸ze }}"), "a", "in an archive");
    refuses(shop().template("# {{ .Values.global.zo‸ne }}"), "a", "in an archive");
    refuses(shop().template("# {{ .Values.ma‸in }}"), "a", "name of a subchart");
    refuses(shop().template("# {{ .Values.deb‸ug }}"), "global", "a meaning of its own");
    refuses(shop().template("# {{ include \"shop.im‸age\" . }}"), "db.port", "in use already");
    refuses(shop().template("a‸b: 1"), "a", "only a value");
}

#[test]
fn a_render_catches_what_the_index_does_not() {
    // The text is printed, and not given to `tpl`.
    let shop = shop()
        .chosen("note: '{{ .Values.debug }}'")
        .template("# {{ .Values.note }}{{ .Values.deb‸ug }}");
    refuses(shop, "verbose", "the output of shop/templates/a.yaml would change");
}
