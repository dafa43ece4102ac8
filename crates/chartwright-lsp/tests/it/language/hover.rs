use super::{Shop, shop};

#[track_caller]
fn says(shop: Shop, parts: &[&str]) {
    let text = shop.hover();
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in {text}"));
}

#[test]
fn an_action_shows_what_it_printed_and_the_line_that_set_that() {
    let template =
        shop().template("a: {{ .Values.image.t‸ag | quote }}").chosen("image:\n  tag: '2.0'");
    let value = "`image.tag` is `\"2.0\"`, from `dev.yaml:2`.";
    let default = "The default is `\"1.0\"`, in `values.yaml:4`.";
    says(
        template,
        &[
            value,
            default,
            "The version to run.",
            "Prints `\"2.0\"`.",
            "From `image.tag` in `dev.yaml:2`.",
        ],
    );
}

#[test]
fn a_call_shows_its_definition_and_the_values_behind_its_output() {
    let parts = [
        "`templates/_helpers.tpl:2`",
        "Names an image.",
        "Prints `shop:1.0`.",
        "`image.name` in `values.yaml:2`",
    ];
    says(shop().template("a: {{ include \"shop.i‸mage\" .Values.image }}"), &parts);
    says(shop().template("a: {{ template \"shop.i‸mage\" .Values.image }}"), &parts);
}

#[test]
fn an_action_in_a_helper_shows_its_own_output_and_not_what_became_of_it() {
    let text =
        "{{ define \"x\" }}{{‸ .Values.image.name }}{{ end }}a: {{ include \"x\" . | sha256sum }}";
    says(shop().template(text), &["Prints `shop`."]);
}

#[test]
fn an_action_in_a_loop_shows_each_output() {
    says(
        shop().template("{{ range .Values.hosts }}# {{‸ .name }}\n{{ end }}"),
        &["(2 times)", "a.example", "b.example"],
    );
}

#[test]
fn faults_elsewhere_do_not_hide_an_output() {
    let text = "a: {{ .Values.no.such }}\nb: {{ nosuch 1 }}\nc: {{ .Values.\n{{ if true }}d: {{‸ .Values.image.name }}";
    let broken = shop().file("templates/z.yaml", "{{ required \"set it\" .Values.none }}");
    says(broken.template(text), &["Prints `shop`."]);
    says(shop().template("a: {{‸ .Values.no.such }}"), &["This action fails"]);
}

#[test]
fn functions_objects_and_variables_are_described() {
    says(shop().template("a: {{ tr‸unc 2 \"abc\" }}"), &["trunc COUNT TEXT", "Prints `ab`."]);
    says(shop().template("a: {{ $.Release.Name‸space }}"), &["The namespace"]);
    says(
        shop().template("{{ $port := 80 }}\na: {{ $po‸rt }}"),
        &["{{ $port := 80 }}", "Prints `80`."],
    );
}

#[test]
fn comments_in_the_styles_of_helm_docs_and_bitnami_are_read() {
    let values = "a: {}\n# b: example\n# -- Says c.\nc: 1\n## @param d.e Says e.\n## @param d.f Says f.\nd:\n  e: 1\n";
    let hover = |text| shop().file("values.yaml", values).template(text).hover();
    assert!(hover("# {{ .Values.‸c }}").contains("```text\nSays c.\n```"));
    assert!(hover("# {{ .Values.d.‸e }}").contains("```text\nSays e.\n```"));
}

#[test]
fn a_field_shows_its_type_also_in_a_branch_that_is_not_taken() {
    let text =
        "{{ if .Values.debug }}\napiVersion: v1\nkind: Pod\nspec:\n  contai‸ners: []\n{{ end }}";
    says(shop().template(text), &["`Pod.spec.containers` is a list, each item a Container."]);
}

#[test]
fn no_secret_is_shown() {
    let secret = "apiVersion: v1\nkind: Secret\ndata:\n";
    for text in [
        "a: {{ .Values.auth.pass‸word }}",
        "a: {{‸ .Values.auth.password | b64enc }}",
        "a: {{‸ .Values.auth.password | trunc 5 }}",
        "{{ $p := .Values.auth.password }}a: {{‸ $p | trunc 5 }}",
        "a: {{ toYaml .Values.au‸th | nindent 2 }}",
        "a: {{ toJson .Val‸ues }}",
        &format!("{secret}  a: {{{{‸ print \"hun\" \"ter\" }}}}"),
        &format!(
            "{{{{ define \"x\" }}}}{{{{‸ print \"hun\" \"ter\" }}}}{{{{ end }}}}\n{secret}  a: {{{{ include \"x\" . }}}}"
        ),
    ] {
        let hover = shop().template(text).hover();
        assert!(
            hover.contains('…') && !hover.contains("hunte") && !hover.contains("aHVud"),
            "{text}: {hover}"
        );
    }
    let listed = shop().template("a: {{ .Values.auth.‸").completions();
    assert!(listed.iter().any(|it| it["label"] == "password" && it["detail"] == "…"), "{listed:?}");
}

#[test]
fn a_value_is_a_secret_where_it_is_printed_as_one() {
    let template = |text| shop().chosen("image: {name: hunter2}").template(text).hover();
    for text in [
        "password: {{ .Values.image.na‸me }}",
        "{{ if false }}\nkind: Secret\napiVersion: v1\nstringData:\n  a: {{ .Values.image.na‸me }}\n{{ end }}",
        "{{ define \"x\" }}{{ .Values.image.na‸me }}{{ end }}password: {{ include \"x\" . }}",
    ] {
        let hover = template(text);
        assert!(hover.starts_with("`image.name` is `…`") && !hover.contains("hunter"), "{hover}");
    }
    let after = "a:\n{{- if true }}\n  password: x\n{{- end }}\n  b: {{ .Values.image.na‸me }}";
    assert!(template(after).contains("Prints `hunter2`."));
}

#[test]
fn positions_count_utf16_units() {
    let text = "# 😀 {{ if false }}😀{{ end }} {{ .Values.image.t‸ag }}";
    assert_eq!(shop().template(text).marked(), ["😀"]);
    assert_eq!(shop().template(text).references()[0], "templates/a.yaml:1 tag");
    assert_eq!(
        shop().template(text).accept("name"),
        "# 😀 {{ if false }}😀{{ end }} {{ .Values.image.name }}"
    );
}

#[test]
fn branches_that_are_not_taken_are_marked() {
    let text = "‸{{ if .Values.debug }}\n# é1\n  # 2\n{{ else if true }}# 3{{ else }}# 4{{ if true }}# 5{{ end }}{{ end }}\n\
                {{ range .Values.hosts }}{{ if eq .name \"a.example\" }}# 6{{ else }}# 7{{ end }}{{ end }}";
    assert_eq!(shop().template(text).marked(), ["# é1", "# 2", "# 4{{ if true }}# 5{{ end }}"]);
    assert_eq!(
        shop().template(text).chosen("debug: true").marked(),
        ["# 3{{ else }}# 4{{ if true }}# 5{{ end }}"]
    );
    says(
        shop().template("{{ if .Values.debug }}# {{‸ 1 }}{{ end }}"),
        &["do not take this branch"],
    );
    says(shop().template("{{‸ if .Values.debug }}{{ end }}"), &["this is false"]);
}
