//! The page of each code: its examples, `render explain`, and the manual's list.

use std::path::Path;
use std::{env, fs};

use chartwright_check::{Code, Severity};
use serde_json::Value;

use crate::project::Project;

/// The text under a heading of a page.
fn section(code: Code, heading: &str) -> String {
    let page = code.page().replace('\r', "");
    let found = page.split("\n### ").find_map(|it| it.strip_prefix(heading)?.strip_prefix('\n'));
    found.unwrap_or_else(|| panic!("the page of {code} has no section `{heading}`")).to_owned()
}

/// Writes the files of a section, and gives the arguments of its command.
fn follow(project: &Project, section: &str) -> Option<String> {
    let mut arguments = None;
    for block in section.split("\n```").skip(1).step_by(2) {
        let (language, text) = block.split_once('\n').unwrap();
        match language {
            "sh" => arguments = Some(text.strip_prefix("render ").unwrap().to_owned()),
            _ => {
                let (title, text) = text.split_once('\n').unwrap();
                project.write(title.strip_prefix("# ").unwrap(), &format!("{text}\n"));
            }
        }
    }
    arguments
}

/// The code and the severity of each finding.
fn findings(project: &Project, arguments: &str) -> Vec<(String, String)> {
    let (_, output, errors) = project.run(&format!("{arguments} --output json"));
    let report: Value = serde_json::from_str(&output).expect(&errors);
    let text = |it: &Value| it.as_str().unwrap().to_owned();
    let diagnostics = report["diagnostics"].as_array().unwrap().iter();
    diagnostics.map(|it| (text(&it["code"]), text(&it["severity"]))).collect()
}

/// The folders `shop`, `old` and `new` have a `Chart.yaml` already.
/// The sound example is the faulty one, with the files and the command that it gives in their place.
#[test]
fn the_faulty_example_has_the_finding_and_the_sound_one_has_none() {
    let mut wrong = Vec::new();
    for &code in Code::ALL {
        let project = Project::with_chart(&[]);
        project.write("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
        for (folder, version, app) in [("old", "1.0.0", "1.4"), ("new", "2.0.0", "1.5")] {
            let metadata =
                format!("apiVersion: v2\nname: shop\nversion: {version}\nappVersion: '{app}'");
            project.write(&format!("{folder}/Chart.yaml"), &metadata);
        }
        let is_own = |it: &(String, String)| it.0 == code.name();
        let is_other_fault = |it: &(String, String)| !is_own(it) && it.1 != "note";

        let arguments = follow(&project, &section(code, "Faulty"));
        let arguments = arguments.unwrap_or_else(|| panic!("the page of {code} has no command"));
        let faulty = findings(&project, &arguments);
        let arguments = follow(&project, &section(code, "Sound")).unwrap_or(arguments);
        let sound = findings(&project, &arguments);
        if !faulty.iter().any(is_own)
            || sound.iter().any(is_own)
            || faulty.iter().chain(&sound).any(is_other_fault)
        {
            wrong.push(format!("{code}: faulty {faulty:?}, sound {sound:?}"));
        }
        assert!(
            !section(code, "Cure").trim().is_empty() && code.summary().ends_with('.'),
            "{code}"
        );
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn explain_prints_the_page() {
    let project = Project::new();
    assert!(project.prints("explain wrong-type").ends_with(Code::WrongType.page()));
    assert_eq!(project.prints("explain").lines().count(), Code::ALL.len());
    project.refuses("explain wrong-typ", "did you mean `wrong-type`?");
}

#[test]
fn the_manual_lists_every_code() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/codes.md");
    let saved = fs::read_to_string(&path).unwrap().replace('\r', "");
    let mut page = saved.split("\n## ").next().unwrap().to_owned();
    let levels =
        [(Severity::Error, "Errors"), (Severity::Warning, "Warnings"), (Severity::Note, "Notes")];
    for (severity, title) in levels {
        page += &format!("\n## {title}\n\n| Code | Meaning |\n|---|---|\n");
        let mut codes = Vec::from_iter(Code::ALL.iter().filter(|it| it.severity() == severity));
        codes.sort_by_key(|code| code.name());
        for code in codes {
            let link = format!("../crates/chartwright-check/src/rules/pages/{code}.md");
            page += &format!("| [`{code}`]({link}) | {} |\n", code.summary().replace('|', "\\|"));
        }
    }
    assert_is_saved(&path, &saved, &page);
}

#[test]
fn the_schema_of_the_settings_lists_every_code() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/chartwright.schema.json");
    let saved = fs::read_to_string(&path).unwrap().replace('\r', "");
    let start = "\"code\": {\"enum\": [";
    let (before, rest) = saved.split_once(start).unwrap();
    let mut names = Vec::from_iter(Code::ALL.iter().map(|code| format!("\n      \"{code}\"")));
    names.sort();
    let after = rest.split_once(']').unwrap().1;
    assert_is_saved(&path, &saved, &format!("{before}{start}{}\n    ]{after}", names.join(",")));
}

fn assert_is_saved(path: &Path, saved: &str, text: &str) {
    match env::var_os("UPDATE_GOLDEN") {
        Some(_) => fs::write(path, text).unwrap(),
        None => assert!(text == saved, "{path:?} is out of date: run this with UPDATE_GOLDEN=1"),
    }
}
