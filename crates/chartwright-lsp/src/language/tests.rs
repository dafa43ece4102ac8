//! No text and no offset makes a request panic, or gives a range that is not in its file.

use std::ops::Range;

use chartwright::Chart;
use chartwright_check::Checker;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::*;

const VALUES: &str = "# é\na:\n  b: '{{ .Values.c }}'\n  \"list\":\n  - k: &x {y: 1}\nc: *x\n";
const TEMPLATE: &str = "{{- define \"t\" }}\nname: {{ .k | quote }}\n{{- end }}\napiVersion: v1\nkind: Pod\nspec:\n  containers:\n\
    {{- range $i, $v := .Values.a.list }}\n  - {{- include \"t\" $v | nindent 4 }}\n{{- else }}{{/* é */}}\n{{- end }}\n  x: {{ tpl (index .Values \"a\" \"b\") $ }}\n";
const RELEASE: &str =
    "spec:\n  values:\n    a: {b: é}\n---\nhelm:\n  values: | # é\n    a:\n      b: 1\n";
const PIECES: &str = "{{|}}|{{-| -}}|{|}|\"|'|`|\\|\\\"|(|)|.|$|$v|:=|=|,|/*|*/|\n|\r\n|\r| |\t|- |: |#|---\n|é|😀|\u{feff}|\0|\u{1}|&x |*x|>|\
    {{ end }}|{{ else }}|{{ if |{{ with |{{ range |{{ define \"t\" }}|{{ block \"|{{ template |include \"t\" |.Values|.a|dict |set |merge |list |printf \"%";

/// A sound text with some of its parts replaced.
fn damaged(text: &'static str) -> impl Strategy<Value = String> {
    let pieces = select(Vec::from_iter(PIECES.split('|').chain(["|"])));
    prop::collection::vec((0..text.len(), 0..6_usize, pieces), 0..8).prop_map(|edits| {
        let mut text = text.to_owned();
        for (at, length, piece) in edits {
            text.replace_range(
                text.floor_char_boundary(at)..text.floor_char_boundary(at + length),
                piece,
            );
        }
        text
    })
}

fn ask_everything(name: &str, text: &str, cursor: usize) {
    let file = |own: &'static str, sound| (own, if own == name { text } else { sound });
    let metadata = ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0");
    let chart = Chart::from_files([
        metadata,
        file("values.yaml", VALUES),
        file("templates/a.yaml", TEMPLATE),
    ])
    .unwrap();
    let (release, checker) = (chart.release("r"), Checker::new());
    let path = chart.file(name).map_or(name, |it| it.path());
    let declarations = &BTreeMap::from([("release.yaml".to_owned(), vec![cursor])]);
    let snapshot = Snapshot {
        path,
        text,
        cursor,
        release: &release,
        checker: &checker,
        others: &[],
        declarations,
        has_unknown_values: false,
    };

    let mut ranges = Vec::<Range<usize>>::from_iter(hover(&snapshot).map(|it| it.0));
    ranges.extend(complete(&snapshot).into_iter().map(|it| it.range));
    ranges.extend(renamable(&snapshot));
    ranges.extend(untaken_branches(&snapshot));
    let mut symbols = file_symbols(text);
    while let Some(Symbol { selection, range, children, .. }) = symbols.pop() {
        assert!(range.start <= selection.start && selection.end <= range.end);
        ranges.push(range);
        symbols.extend(children);
    }
    assert!(ranges.into_iter().all(|it| text.get(it).is_some()));

    let mut places = definition(&snapshot);
    places.extend(references(&snapshot).into_iter().map(|it| it.location));
    places.extend(rename(&snapshot, "new").into_iter().flat_map(|it| it.places));
    places.extend(chart_symbols(&chart, "").into_iter().map(|it| it.2));
    assert!(places.into_iter().all(|it| it.text.get(it.range).is_some()));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_template(text in damaged(TEMPLATE), cursor in 0..TEMPLATE.len()) {
        ask_everything("templates/a.yaml", &text, text.floor_char_boundary(cursor));
    }

    #[test]
    fn any_values_file(text in damaged(VALUES), cursor in 0..VALUES.len()) {
        ask_everything("values.yaml", &text, text.floor_char_boundary(cursor));
    }

    #[test]
    fn any_declaration(text in damaged(RELEASE), cursor in 0..RELEASE.len()) {
        ask_everything("release.yaml", &text, text.floor_char_boundary(cursor));
    }
}

#[test]
fn deep_and_endless_templates_come_to_an_end() {
    let nested = "{{ with .Values.a }}".repeat(500) + "{{ .b";
    let recursive = "{{ define \"t\" }}{{ include \"t\" (dict \"a\" . \"b\" .a) }}{{ end }}{{ include \"t\" . }}{{ .b";
    let cyclic =
        "{{ $d := dict }}{{ $_ := set $d \"d\" $d }}{{ $_ := merge $d $d . }}{{ toYaml $d.d.d";
    for text in [&nested, recursive, cyclic] {
        ask_everything("templates/a.yaml", text, text.len() - 1);
    }
}
