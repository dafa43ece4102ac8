//! Which files are written, and how.

use std::cell::Cell;
use std::fs;

use chartwright_check::fix::{Files, Fixer, WriteError};
use chartwright_check::{Checker, Code};
use serde_json::{Value, json};

use super::{CHART, Folder, MAP};

const TEMPLATE: &str = "shop/templates/map.yaml";

/// A chart with a ConfigMap that has these lines for its data.
fn chart(data: &str) -> Folder {
    Folder::new([("shop/Chart.yaml", CHART), (TEMPLATE, &format!("{MAP}{data}"))])
}

#[test]
fn nothing_is_written_if_one_file_has_changed_meanwhile() {
    let folder = chart("  a: 1\n  {{- toYaml .Values | nindent 2 }}");
    folder.write("dev.yaml", "b: 2");
    let fixes = folder.fix(Fixer::new(), &Checker::new());
    assert_eq!(fixes.files().len(), 2);

    let edited = folder.read(TEMPLATE) + "\n";
    folder.write(TEMPLATE, &edited);
    assert!(matches!(fixes.write(), Err(WriteError::Changed(path)) if path.ends_with(TEMPLATE)));
    assert_eq!((folder.read(TEMPLATE), folder.read("dev.yaml")), (edited, "b: 2".into()));
}

#[test]
fn values_in_utf_16_stay_in_it() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let saved = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(unit));
        let folder = chart("  {{- toYaml .Values | nindent 2 }}");
        folder.write("dev.yaml", saved("\u{feff}# 😀\r\na: 1"));
        folder.fix(Fixer::new(), &Checker::new()).write().unwrap();
        assert_eq!(fs::read(folder.path("dev.yaml")).unwrap(), saved("\u{feff}# 😀\r\na: \"1\""));
    }
}

#[cfg(unix)]
#[test]
fn links_and_permissions_stay_and_no_link_leads_the_edit_outside() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = chart("  {{- toYaml .Values | nindent 2 }}");
    let outside = MAP.replace("name: a", "name: b") + "  b: 2";
    folder.write("shared/map.yaml", &outside);
    folder.write("shared/dev.yaml", "a: 1");
    fs::set_permissions(folder.path("shared/dev.yaml"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("shared/dev.yaml", folder.path("dev.yaml")).unwrap();
    symlink("../../shared/map.yaml", folder.path("shop/templates/linked.yaml")).unwrap();

    let fixes = folder.fix(Fixer::new(), &Checker::new());
    fixes.write().unwrap();
    assert!(folder.path("dev.yaml").is_symlink());
    assert_eq!(folder.read("shared/dev.yaml"), "a: \"1\"");
    assert_eq!(fs::metadata(folder.path("dev.yaml")).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(folder.read("shared/map.yaml"), outside);
    assert!(fixes.after().to_text(false).contains("outside what was named"));
}

#[test]
fn archives_and_caches_are_left_alone() {
    let packed = chart("  a: 1");
    let archive =
        chartwright::Chart::load(packed.path("shop")).unwrap().package().to_bytes().unwrap();
    let folder = Folder::new([("shop/Chart.yaml", CHART.replace("shop", "outer"))]);
    folder.write("shop/charts/shop-1.0.0.tgz", archive);
    let fixes = folder.fix(Fixer::new(), &Checker::new());
    assert!(fixes.files().is_empty() && fixes.after().has_errors());
    assert!(!fixes.before().to_text(false).contains("fixable"));

    let fixes = packed.fix(Fixer::new().except(packed.path("shop/templates")), &Checker::new());
    assert!(fixes.files().is_empty() && fixes.after().has_errors());
}

#[test]
fn allowed_findings_are_left_alone() {
    let folder = chart("  a: 1");
    assert!(folder.fix(Fixer::new(), &Checker::new().allow(Code::WrongType)).files().is_empty());
}

#[test]
fn one_finding_of_an_unsaved_text_can_be_fixed() {
    let (folder, mut unsaved) = (chart(""), Files::default());
    unsaved.insert(folder.path(TEMPLATE), format!("{MAP}  a: 1\n  b: 2\n  c: 3"));
    let fixer = Fixer::new().files(unsaved);
    let all = folder.fix(fixer.clone(), &Checker::new());
    let fixes = folder.fix(fixer.only(&all.before().diagnostics()[1]), &Checker::new());
    assert_eq!(fixes.files()[0].new_text(), format!("{MAP}  a: 1\n  b: \"2\"\n  c: 3"));
}

#[test]
fn many_faults_of_a_manifest_take_few_checks() {
    let text = |quote: &str| {
        let maps = (0..200)
            .map(|n| MAP.replace(": a", &format!(": a{n}")) + &format!("  a: {quote}1{quote}\n"));
        Vec::from_iter(maps).join("---\n")
    };
    let (folder, checks) = (Folder::new([("all.yaml", text(""))]), Cell::new(0));
    let path = folder.path("all.yaml").display().to_string();
    let fixes = Fixer::new().within(&path).manifests([(&path, text(""))], |files| {
        checks.set(checks.get() + 1);
        Checker::new().manifests(files.iter().copied())
    });
    assert_eq!(fixes.files()[0].new_text(), text("\""));
    assert!(checks.get() < 10, "{checks:?}");
}

#[test]
fn a_diff_shows_no_secret() {
    let folder = chart("  {{- toYaml .Values | nindent 2 }}");
    let diff = |values: &str| {
        folder.write("dev.yaml", values);
        let diff = folder.fix(Fixer::new(), &Checker::new()).to_diff();
        diff[diff.find("@@").unwrap()..].to_owned()
    };
    let beside = diff("password: hunter2\nb: c\na: 1\n");
    assert_eq!(beside, "@@ -2,2 +2,2 @@\n b: c\n-a: 1\n+a: \"1\"\n");
    assert!(!diff("password: 47114711").contains("4711"));
}

#[test]
fn reports_say_what_can_be_fixed() {
    let folder = chart("  a: 1\nimutable: true");
    let fixes = folder.fix(Fixer::new(), &Checker::new());
    let text = fixes.before().to_text(false);
    assert!(text.contains("= note: fixable with `--fix`\n"), "{text}");
    assert!(text.contains("fixable: 1 with `--fix`, 1 with `--fix --unsafe-fixes`"), "{text}");

    let sarif: Value = serde_json::from_str(&fixes.before().to_sarif()).unwrap();
    let results = sarif["runs"][0]["results"].as_array().unwrap();
    let result = results.iter().find(|it| it["ruleId"] == "unknown-field").unwrap();
    let change = &result["fixes"][0]["artifactChanges"][0];
    assert_eq!(
        change["artifactLocation"],
        result["locations"][0]["physicalLocation"]["artifactLocation"]
    );
    let region = json!({"startLine": 7, "startColumn": 1, "endLine": 7, "endColumn": 9});
    let replacement = json!({"deletedRegion": region, "insertedContent": {"text": "immutable"}});
    assert_eq!(change["replacements"], json!([replacement]));
}
