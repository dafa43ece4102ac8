use chartwright_test::Coverage;
use pretty_assertions::assert_eq;

use crate::scratch::{Scratch, in_repository, run};

const TEMPLATE: &str = "\
{{/* Not a line to reach. */}}
kind: Pod
{{- if .Values.refuse }}
{{- fail `no` }}
{{- else if .Values.extra }}
extra:
  {{- range .Values.extra }}
  - {{ . }}
  {{- end }}
{{- end }}
";
const SUITE: &str = "templates: [a.yaml]\ntests:
- {asserts: [isKind: {of: Pod}]}
- {set: {refuse: true}, asserts: [failedTemplate: {}]}";

fn measure(chart: &Scratch) -> Coverage {
    let report = chart.run_with(|options| options.coverage = true);
    assert!(report.passed(), "{report}");
    report.coverage()
}

#[test]
fn lcov_counts_lines_and_branches_of_failed_renders_and_unused_files_too() {
    let chart = Scratch::new(TEMPLATE, SUITE);
    chart.write("templates/b.yaml", "kind: Job\n");
    let expected = "\
TN:\nSF:templates/a.yaml
BRDA:3,0,0,1\nBRDA:3,0,1,1\nBRDA:5,0,0,0\nBRDA:5,0,1,1\nBRDA:7,0,0,-\nBRF:5\nBRH:3
DA:2,2\nDA:3,2\nDA:4,1\nDA:5,1\nDA:6,0\nDA:7,0\nDA:8,0\nLF:7\nLH:4\nend_of_record
TN:\nSF:templates/b.yaml\nBRF:0\nBRH:0\nDA:1,0\nLF:1\nLH:0\nend_of_record\n";
    assert_eq!(chart.shorten(measure(&chart).to_lcov()), expected);
}

#[test]
fn the_table_and_the_threshold_follow_the_counts() {
    let coverage = measure(&Scratch::new(TEMPLATE, SUITE));
    let table = coverage.to_string();
    let row: Vec<_> = table.lines().nth(1).unwrap().split_whitespace().skip(1).collect();
    assert_eq!(row.join(" "), "4/7 57.1% 3/5 60.0% 5?, 6-8");
    assert!(coverage.reaches(57.1) && !coverage.reaches(57.2));
}

#[test]
fn a_range_has_a_second_branch_only_with_an_else() {
    let branches = |rest: &str| {
        let template = format!("kind: Pod\n{{{{ range list 1 }}}}#{rest}{{{{ end }}}}");
        let ratio =
            measure(&Scratch::new(&template, "tests: [asserts: [isKind: {of: Pod}]]")).branches();
        (ratio.reached, ratio.total)
    };
    assert_eq!([branches(""), branches("{{ else }}#")], [(1, 1), (1, 2)]);
}

#[test]
fn cobertura_has_the_same_counts() {
    let text = measure(&Scratch::new(TEMPLATE, SUITE)).to_cobertura();
    let document = roxmltree::Document::parse(&text).unwrap();
    assert_eq!(document.root_element().attribute("branch-rate"), Some("0.6000"));
    let lines: Vec<_> = document.descendants().filter(|node| node.has_tag_name("line")).collect();
    assert_eq!(lines.len(), 7);
    assert_eq!(lines[3].attribute("condition-coverage"), Some("50% (1/2)"));
}

#[test]
fn template_text_stays_text_in_the_page() {
    let hostile = "# </code></td><script>alert(1)</script><img src=x onerror='y'> &amp; {% raw %}";
    let chart = Scratch::new(&format!("{hostile}\n{TEMPLATE}"), SUITE);
    chart.write("templates/a&b'.yaml", "kind: Job");
    let page = measure(&chart).to_html();
    let body = page[page.find("<body").unwrap()..page.find("</html>").unwrap()].to_owned();
    let body = body.replace("&times;", "×").replace("&middot;", "·");
    let document = roxmltree::Document::parse(&body).unwrap();
    let texts = |tag| {
        Vec::from_iter(
            document.descendants().filter(|it| it.has_tag_name(tag)).filter_map(|it| it.text()),
        )
    };
    assert!(texts("code").contains(&hostile));
    assert!(texts("a").iter().any(|name| name.ends_with("a&b'.yaml")));
    assert_eq!(texts("em"), ["if: never true"]);
    assert!(!page.contains("<script") && !page.contains("<img") && !page.contains("://"));
}

#[test]
fn helpers_count_and_the_text_between_them_does_not() {
    let coverage =
        run(&in_repository("testdata/suites/library"), |options| options.coverage = true)
            .coverage();
    let (lines, branches) = (coverage.lines(), coverage.branches());
    assert_eq!((lines.reached, lines.total, branches.reached, branches.total), (5, 5, 3, 3));
}

#[test]
fn jobs_that_run_no_template_cover_nothing() {
    let chart = Scratch::new(TEMPLATE, "tests: [asserts: [failedTemplate: {}]]");
    chart.write("values.schema.json", r#"{"required": ["absent"]}"#);
    let lines = measure(&chart).lines();
    assert_eq!((lines.reached, lines.total), (0, 7));
}

#[test]
fn the_suites_of_the_bundled_charts_pass_and_take_every_branch() {
    for chart in ["charts/consul", "charts/catalog"] {
        let report =
            run(&in_repository(chart), |options| (options.coverage, options.strict) = (true, true));
        assert!(report.passed(), "{report}");
        let coverage = report.coverage();
        assert!(coverage.branches().total > 40 && coverage.reaches(100.0), "{coverage}");
    }
}
