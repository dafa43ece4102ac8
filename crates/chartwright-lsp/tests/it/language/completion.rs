use super::{Shop, shop};

const IMAGE: [&str; 2] = ["name", "tag"];
const DEPLOYMENT: &str = "apiVersion: apps/v1\nkind: Deployment\nspec:\n  template:\n    spec:\n      containers:\n        - name: a\n";

#[track_caller]
fn offers(shop: Shop, wanted: &[&str], unwanted: &[&str]) {
    let labels = shop.labels();
    let has = |label: &&str| labels.iter().any(|it| it == label);
    assert!(wanted.iter().all(has) && !unwanted.iter().any(has), "{labels:?}");
}

#[test]
fn keys_follow_the_dot() {
    for text in [
        "a: {{ .Values.image.‸",
        "a: \"{{ .Values.image.t‸\"\nb: {c: {d: 1}}",
        "a: {{ quote (default 1 $.Values.image.‸ }}",
        "{{ with .Values.image }}\na: {{ .‸\n",
        "{{ with .Values.auth }}{{ else with .Values.image }}{{ .‸ }}{{ end }}",
        "{{ $i := .Values.image }}{{ range .Values.hosts }}{{ $i.‸",
        "{{ $i := .Values.image | default dict }}{{ if $i.‸",
        "{{ (mergeOverwrite (dict) .Values.image).‸",
        "{{ (.Values.image | toYaml | fromYaml).‸",
        "{{ index .Values \"image\" \"‸",
        "{{ define \"x\" }}{{ .i.‸\n{{ end }}{{ include \"x\" (dict \"i\" .Values.image) }}",
        "{{ define \"x\" }}{{ (index . 1).‸ }}{{ end }}{{ template \"x\" (list $ .Values.image) }}",
        "{{ define \"unused\" }}{{ .context.Values.image.‸",
        "{{ end }}{{ ) }}{{ $nosuch }}\r\n{{ .Values.image.‸\r\n",
    ] {
        assert_eq!(shop().template(text).labels(), IMAGE, "{text}");
    }
    assert_eq!(
        shop().template("{{ range $_, $h := .Values.hosts }}{{ $h.‸").labels(),
        ["name", "port"]
    );
}

#[test]
fn subcharts_have_their_keys_under_each_alias_and_globals_are_shared() {
    offers(
        shop().template("{{ .Values.‸"),
        &["image", "main", "spare", "cache", "global"],
        &["db"],
    );
    offers(shop().template("{{ .Values.spare.‸"), &["port", "global"], &["image"]);
    offers(shop().template("{{ .Values.cache.‸"), &["size"], &["port"]);
    offers(shop().template("{{ .Subcharts.cache.Values.‸"), &["size"], &["port"]);
    offers(shop().file("charts/db/templates/b.yaml", "{{ .Values.‸"), &["port"], &["image"]);
    offers(
        shop().file("charts/db/templates/b.yaml", "{{ .Values.global.‸"),
        &["domain", "zone"],
        &[],
    );
}

#[test]
fn schemas_and_commented_examples_add_keys() {
    let schema = r##"{"properties": {"image": {"$ref": "#/$defs/i"}}, "$defs": {"i": {"properties": {"policy": {"enum": ["Always"]}}}}}"##;
    offers(
        shop().file("values.schema.json", schema).template("{{ .Values.image.‸"),
        &["tag", "policy"],
        &[],
    );
    assert_eq!(
        shop().file("values.schema.json", schema).chosen("image:\n  policy: ‸").labels(),
        ["Always"]
    );
    let values = "mounts: []\n  # - path: /data\n";
    assert_eq!(
        shop().file("values.yaml", values).template("{{ range .Values.mounts }}{{ .‸").labels(),
        ["path"]
    );
}

#[test]
fn a_key_that_cannot_follow_a_dot_is_written_with_index() {
    let shop = shop().chosen("image:\n  pull-policy: x").template("a: {{ $.Values.image.pu‸ }}");
    assert_eq!(shop.accept("pull-policy"), "a: {{ (index $.Values.image \"pull-policy\") }}");
}

#[test]
fn objects_variables_functions_and_templates_are_offered() {
    offers(shop().template("{{ .‸"), &["Values", "Release", "Files"], &["image"]);
    offers(shop().template("{{ .Capabilities.KubeVersion.‸"), &["Minor"], &["Name"]);
    let text = "{{ $a := 1 }}{{ if 1 }}{{ $gone := 1 }}{{ end }}{{ range $k, $v := . }}{{ $‸ }}{{ $later := 1 }}";
    assert_eq!(shop().template(text).labels(), ["$v", "$k", "$a", "$"]);
    offers(shop().template("{{ .a | nin‸"), &["nindent"], &["range"]);
    offers(shop().template("{{- ‸ }}"), &["range", "include"], &[]);
    offers(shop().template("{{ include \"‸"), &["shop.image", "db.port", "cache.size"], &[]);
    assert_eq!(
        shop().template("é: {{ include \"shop.i‸x\" . }}").accept("shop.image"),
        "é: {{ include \"shop.image\" . }}"
    );
    assert!(shop().template("{{/* .Values.‸ */}}").labels().is_empty());
}

#[test]
fn fields_are_those_of_the_place_in_the_output() {
    let in_container = |rest: &str| shop().template(&format!("{DEPLOYMENT}{rest}"));
    offers(
        in_container("          ‸\n          image: a"),
        &["ports"],
        &["name", "image", "volumes"],
    );
    offers(in_container("      vol‸"), &["volumes"], &["ports"]);
    offers(
        in_container("{{- if .Values.debug }}\n          ports:\n          - ‸\n{{- end }}"),
        &["containerPort"],
        &[],
    );
    assert_eq!(in_container("          stdin: ‸").labels(), ["true", "false"]);
    assert!(in_container("          ima‸").accept("image").ends_with("          image: "));
    assert!(in_container("          args:\n          - |\n            ‸").labels().is_empty());
    assert_eq!(shop().template("kind: Deployment\napiVersion: ‸").labels(), ["apps/v1"]);
    offers(
        shop().template(
            "apiVersion: v1\nkind: List\nitems:\n- apiVersion: v1\n  kind: Service\n  spec:\n    ‸",
        ),
        &["clusterIP"],
        &[],
    );
}

#[test]
fn a_computed_kind_is_the_one_that_the_values_give() {
    let text = "apiVersion: {{ print \"apps/v1\" }}\nkind: {{ .Values.kind }}\nspec:\n  ‸";
    offers(shop().chosen("kind: StatefulSet").template(text), &["serviceName"], &["strategy"]);
}

#[test]
fn a_helper_has_the_fields_of_the_place_where_it_is_included() {
    let helpers = "{{- define \"probe\" -}}\nhttpGet:\n  ‸\n{{- end }}\n\
                   {{- define \"probes\" -}}\nlivenessProbe: {{- include \"probe\" . | nindent 2 }}\n{{- end }}";
    let caller = format!(
        "{DEPLOYMENT}{{{{- if .Values.debug }}}}{{{{ include \"probes\" . | nindent 10 }}}}{{{{ end }}}}"
    );
    offers(
        shop().template(&caller).file("templates/_probes.tpl", helpers),
        &["path", "httpHeaders"],
        &["image"],
    );
}

#[test]
fn a_custom_resource_has_the_fields_of_its_crd() {
    let crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: cakes.example.com}\n\
               spec:\n  group: example.com\n  names: {kind: Cake, plural: cakes}\n  scope: Namespaced\n  versions:\n  - name: v1\n    served: true\n    \
               schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {taste: {type: string, enum: [sweet]}}}}}}";
    let cake = "apiVersion: example.com/v1\nkind: Cake\nspec:\n  ";
    for place in ["crds/cake.yaml", "templates/crd.yaml"] {
        assert_eq!(shop().file(place, crd).template(&format!("{cake}‸")).labels(), ["taste"]);
        assert_eq!(
            shop().file(place, crd).template(&format!("{cake}taste: ‸")).labels(),
            ["sweet"]
        );
    }
    assert!(shop().template(&format!("{cake}‸")).labels().is_empty());
}

#[test]
fn a_values_file_has_the_keys_of_the_chart() {
    assert_eq!(shop().chosen("image:\n  name: a\n  ‸\ndebug: true").labels(), ["tag"]);
    assert_eq!(shop().chosen("hosts:\n- ‸").labels(), ["name", "port"]);
    assert_eq!(shop().chosen("debug: ‸").labels(), ["true", "false"]);
    offers(shop().chosen("image: {}\nca‸\ndebug: true"), &["cache", "hosts"], &["image", "debug"]);
    offers(shop().chosen("main:\n  global:\n    ‸"), &["domain"], &[]);
    assert_eq!(shop().chosen("note: \"{{ .Values.image.‸ }}\"").labels(), IMAGE);
    let reader = shop().template("# {{ .Values.image.digest }}");
    offers(reader.file("values.yaml", "image:\n  di‸\n  tag: a"), &["digest"], &["tag"]);
}

#[test]
fn a_value_that_is_printed_whole_has_the_fields_of_its_place() {
    let text = format!(
        "{DEPLOYMENT}          {{{{- with .Values.probe }}}}\n          livenessProbe: {{{{- toYaml . | nindent 12 }}}}\n{{{{- end }}}}\n      \
         tolerations:\n{{{{ toYaml .Values.tolerations | indent 6 }}}}"
    );
    offers(shop().template(&text).chosen("probe:\n  httpGet:\n    ‸"), &["path"], &["httpGet"]);
    offers(shop().template(&text).chosen("tolerations:\n  - ‸"), &["effect"], &[]);
}
