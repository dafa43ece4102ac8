//! Where each byte of a release came from.

use chartwright::trace::{Author, Trace};
use chartwright::{ErrorKind, Limits, ReleaseBuilder, Values};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::chart;

const DEFAULTS: &str = "\
word: alpha
block: |
  first: {{ .Release.Name }}
  second: bravo
map:
  kept: charlie
  list:
    - delta
    - {inner: echo}
db:
  user: foxtrot
";
const HELPERS: &str = "\
{{- define \"outer\" -}}
golf: {{ .Values.word | quote }}
nested:
  {{- include \"inner\" . | nindent 2 }}
{{- end }}
{{- define \"inner\" -}}
hotel: india
{{- end }}
";

fn release(template: &str) -> ReleaseBuilder {
    let chart = chart(&[
        ("values.yaml", DEFAULTS),
        ("files/a.conf", "one\njuliet {{ .Values.word }}\n"),
        ("templates/_helpers.tpl", HELPERS),
        ("templates/a.yaml", template),
        ("charts/db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 1.0.0"),
        ("charts/db/templates/b.yaml", "a: {{ .Values.user }}\nb: {{ .Values.global.zone }}"),
    ]);
    let values =
        Values::new().yaml("dev.yaml", "map:\n  added: kilo\nglobal: {zone: lima}").unwrap();
    chart.release("r").values(values.set("flag=mike").unwrap())
}

/// The file and line of the first `word` in the output.
fn place(trace: &Trace, word: &str) -> String {
    let located = trace
        .files()
        .find_map(|file| trace.locate(file, String::from_utf8_lossy(file.bytes()).find(word)?));
    located.map(|it| format!("{}:{}", it.file, it.line)).unwrap()
}

#[test]
fn an_origin_survives_each_way_of_printing() {
    for (template, word, wanted) in [
        ("a: b\nliteral: c", "literal", "app/templates/a.yaml:2"),
        ("{{ .Values.word | default \"x\" | trunc 5 | quote }}", "alpha", "app/values.yaml:1"),
        ("{{ printf \"%s-%s\" .Values.word .Values.flag }}", "mike", "--set:1"),
        ("{{ include \"outer\" . | nindent 4 }}", "india", "app/templates/_helpers.tpl:7"),
        ("{{ template \"outer\" . }}", "alpha", "app/values.yaml:1"),
        ("{{ tpl .Values.block . | indent 2 }}", "bravo", "app/values.yaml:4"),
        ("{{ toYaml .Values.map | nindent 2 }}", "echo", "app/values.yaml:9"),
        ("{{ toYaml .Values.map | nindent 2 }}", "added", "dev.yaml:2"),
        ("{{ tpl (toYaml .Values) . }}", "bravo", "app/values.yaml:4"),
        ("{{ toYaml .Values.map | fromYaml | toJson }}", "delta", "app/values.yaml:8"),
        ("{{ range $key, $_ := .Values.map }}{{ $key }} {{ end }}", "kept", "app/values.yaml:6"),
        ("{{ tpl (.Files.Get \"files/a.conf\") . }}", "juliet", "app/files/a.conf:2"),
        ("{{ .Chart.Version }}", "1.0.0", "app/Chart.yaml:3"),
        ("", "foxtrot", "app/values.yaml:11"),
        ("", "lima", "dev.yaml:3"),
    ] {
        assert_eq!(place(&release(template).render_files_traced().1, word), wanted, "{template}");
    }
}

#[test]
fn a_stretch_knows_its_calls_and_the_values_that_opened_its_branch() {
    let template = "{{ if and .Values.word .Values.flag }}{{ include \"outer\" . }}{{ end }}";
    let (_, trace) = release(template).render_files_traced();
    let file = trace.files().last().unwrap();
    let stretch =
        trace.stretches(file, 0..file.bytes().len()).filter(|it| it.is_verbatim()).last().unwrap();
    let actions = stretch.hops().filter(|hop| hop.kind.is_action());
    let lines: Vec<_> = actions.map(|hop| trace.locate_site(hop.site).unwrap().line).collect();
    assert_eq!((lines, trace.author(stretch.origin())), (vec![1, 4], Author::Template));
    assert_eq!(Vec::from_iter(trace.reasons(&stretch).map(|(path, _)| path)), ["flag"]);
}

#[test]
fn a_second_render_has_the_same_clock_and_random_results() {
    let release = release("{{ randAlphaNum 20 }} {{ uuidv4 }} {{ now.UnixNano }}");
    let last = |files: Vec<chartwright::RenderedFile>| files.last().unwrap().bytes().to_vec();
    let fixed = release.clone().repeatable().unwrap();
    let plain = last(fixed.render_files().unwrap());
    assert_eq!(plain, last(fixed.render_files_traced().0.unwrap()));
    assert_ne!(plain, last(release.render_files().unwrap()));
}

#[test]
fn a_trace_counts_toward_the_memory_limit() {
    let mut limits = Limits::default();
    limits.memory = 2 << 20;
    let template = "{{ range 90000 }}{{ if $.Values.none }}{{ end }}{{ end }}a: b: c";
    let release = release(template).limits(limits);
    assert_eq!(release.render_files_traced().0.unwrap_err().kind(), ErrorKind::Limit);
    // The fault in the output is still the error, though it cannot be traced.
    assert_eq!(release.render().unwrap_err().kind(), ErrorKind::Manifest);
}

#[test]
fn the_trace_of_a_recursion_grows_with_its_depth_and_no_faster() {
    let mut limits = Limits::default();
    limits.memory = 16 << 20;
    let template = r#"{{ define "down" }}{{ if . }}x{{ template "down" (sub . 1) }}{{ end }}{{ end }}
        {{- template "down" 2000 }}{{ range 9000 }}{{ end }}"#;
    let (files, trace) = release(template).limits(limits).render_files_traced();
    assert_eq!(trace.locate(files.unwrap().last().unwrap(), 1999).unwrap().column, 30);
}

#[test]
fn a_trace_annotates_only_its_own_release() {
    let (short, trace) = release("a: b").render_traced();
    let listing = trace.annotate(&short.unwrap().output()).unwrap();
    assert!(listing.contains("app/templates/a.yaml:1 | a: b\n"), "{listing}");
    let long = release("a: b\nc: d").render().unwrap();
    assert_eq!(trace.annotate(&long.output()).unwrap_err().kind(), ErrorKind::Release);
}

/// Templates of text, blocks and pipelines, many of which fail or give no YAML.
fn templates() -> impl Strategy<Value = String> {
    const TEXTS: &[&str] =
        &["a: ", "\n", "  ", "- ", "é\r\n", "b:\n", "\"", "---\n", "\t", "# ", "c: |\n"];
    const SOURCES: &[&str] = &[
        "$.Values.word",
        "$.Values.block",
        "$.Values.map",
        "$.Values.map.list",
        "$.Values.none",
        "$.Values.flag",
        "\"\"",
        "7",
        "randAlpha 3",
        "include \"outer\" $",
        "tpl $.Values.block $",
        "$.Files.Get \"files/a.conf\"",
        "dict \"k\" $.Values.block",
        "printf \"%5v|%q\" 1 $.Values.word",
    ];
    const FILTERS: &[&str] = &[
        "toYaml",
        "toJson",
        "toString",
        "fromYaml",
        "quote",
        "squote",
        "nindent 2",
        "indent 3",
        "trim",
        "trunc 7",
        "upper",
        "b64enc",
        "default \"d\"",
        "replace \"a\" \"\\n\"",
        "join \",\"",
        "cat \"x\"",
        "list",
        "splitList \"\\n\"",
    ];
    use prop::sample::select;
    let filters = prop::collection::vec(select(FILTERS), 0..4);
    let action = (select(&["{{", "{{-"][..]), select(SOURCES), filters).prop_map(
        |(open, source, filters)| {
            format!("{open} {} }}}}", [vec![source], filters].concat().join(" | "))
        },
    );
    let leaf = prop_oneof![select(TEXTS).prop_map(String::from), action];
    leaf.prop_recursive(3, 24, 8, |inner| {
        let blocks = &["", "if $.Values.flag", "range $.Values.map", "with $.Values.word -"][..];
        (select(blocks), prop::collection::vec(inner, 1..8)).prop_map(
            |(block, parts)| match block {
                "" => parts.concat(),
                _ => format!("{{{{ {block}}}}}{}{{{{ end }}}}", parts.concat()),
            },
        )
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::with_cases(256) })]

    #[test]
    fn tracing_changes_nothing_and_maps_every_byte(template in templates()) {
        let release = release(&template).seed(1);
        let (traced, trace) = release.render_traced();
        let shown = |result: chartwright::Result<chartwright::Release>| match result {
            Ok(release) => release.to_string(),
            Err(error) => error.to_string(),
        };
        prop_assert_eq!(shown(traced), shown(release.render()));

        let plain = release.render_files().unwrap_or_default();
        prop_assert_eq!(trace.files().count(), plain.len());
        for (file, plain) in trace.files().zip(&plain) {
            prop_assert_eq!(file.bytes(), plain.bytes());
            let mut covered = 0;
            for stretch in trace.stretches(file, 0..file.bytes().len()) {
                let (range, origin) = (stretch.range(), stretch.origin());
                prop_assert_eq!(std::mem::replace(&mut covered, range.end), range.start);
                let source = &trace.sources().get(origin.source).unwrap().text()[origin.offset as usize..];
                prop_assert!(!stretch.is_verbatim() || source.starts_with(&file.bytes()[range]));
            }
            prop_assert_eq!(covered, file.bytes().len());
        }
    }
}
