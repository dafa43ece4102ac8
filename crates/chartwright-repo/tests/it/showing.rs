//! `show`, with answers recorded from Helm.

use chartwright::{Chart, HelmVersion};
use chartwright_repo::{Result, Section};

const VALUES: &str = "# Ports\nports: [{name: web, at: 80}, {name: db, at: 5432}]\nlabels: {a.b/c: x, size: 1000000}";

fn show(section: Section, helm: HelmVersion) -> Result<String> {
    let chart = Chart::from_files([
        ("Chart.yaml", "version: 1.0.0 # first\nname: app\napiVersion: v2\nstray: key"),
        ("values.yaml", VALUES),
        ("Readme.TXT", "Hello\n"),
        ("crds/a.yaml", "kind: A"),
        ("charts/sub/Chart.yaml", "name: sub\nversion: 1.0.0"),
        ("charts/sub/crds/b.yaml", "kind: B"),
    ]);
    Ok(String::from_utf8(section.of(&chart?, helm)?).unwrap())
}

#[test]
fn all_sections_are_separated_as_each_helm_does() {
    let start = format!(
        "apiVersion: v2\nname: app\nversion: 1.0.0\n\n---\n{VALUES}\n---\nHello\n\n---\nkind: A\n"
    );
    assert_eq!(show(Section::All, HelmVersion::V4).unwrap(), format!("{start}---\nkind: B\n"));
    assert_eq!(show(Section::All, HelmVersion::V3).unwrap(), format!("{start}kind: B\n"));
}

#[test]
fn a_json_path_selects_values() {
    for (template, expected) in [
        ("{.ports[0].name}:{.ports[-1].at}", "web:5432"),
        ("{.ports[*].at}", "80 5432"),
        ("{..name}", "web db"),
        (r"{.labels.a\.b/c}", "x"),
        ("{.labels}", r#"{"a.b/c":"x","size":1000000}"#),
        (r#"{.ports[?(@.name=="db")].at}"#, "5432"),
        (r#"{range .ports[0:2]}{.name}{"\n"}{end}"#, "web\ndb\n"),
        ("{.absent.key}{.ports[7]}", ""),
    ] {
        assert_eq!(
            show(Section::ValuesAt(template.into()), HelmVersion::V4).unwrap(),
            expected,
            "{template}"
        );
    }
    for template in ["{.ports", "{.ports[x]}", "{.ports[0}", "{'é}", &"{range .a}".repeat(10_000)]
    {
        assert!(show(Section::ValuesAt(template.into()), HelmVersion::V4).is_err(), "{template}");
    }
}
