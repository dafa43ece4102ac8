//! The cases of `testdata/fixes/`, whose README gives their form.

use chartwright_check::fix::Fixer;
use chartwright_check::{Checker, Severity};

use super::Folder;
use crate::blame::{Files, USER_VALUES, read};

#[derive(Default)]
struct Case {
    title: String,
    before: Files,
    after: Files,
    phrase: Option<String>,
}

fn cases(file: &str) -> Vec<Case> {
    let (mut cases, mut path) = (Vec::<Case>::new(), String::new());
    for line in read(file).lines() {
        if let Some(title) = line.strip_prefix("=== ") {
            cases.push(Case { title: title.into(), ..Case::default() });
            continue;
        }
        let case = cases.last_mut().unwrap();
        if let Some(phrase) = line.strip_prefix("? ") {
            case.phrase = Some(phrase.into());
        } else if let Some(name) = line.strip_prefix("--- ") {
            path = if name == USER_VALUES { name.into() } else { format!("shop/{name}") };
        } else {
            for (files, other) in [(&mut case.before, '▶'), (&mut case.after, '◀')] {
                if !line.starts_with(other) {
                    let text = files.entry(path.clone()).or_default();
                    *text += &format!("{}\n", line.trim_start_matches(['◀', '▶']));
                }
            }
        }
    }
    cases
}

/// What is amiss when a case is fixed with its files `saved` in some way.
fn miss(case: &Case, base: &Files, saved: fn(&str) -> String) -> Option<String> {
    let files = base.iter().chain(&case.before);
    let folder = Folder::new(files.map(|(name, text)| (name, saved(text))));
    let fix = |allows_unsafe| folder.fix(Fixer::new().unsafe_fixes(allows_unsafe), &Checker::new());
    let is_unsafe = case.title.ends_with(" unsafe");
    if is_unsafe && !fix(false).files().is_empty() {
        return Some("it is fixed without being asked to guess".into());
    }
    let fixes = fix(is_unsafe);
    fixes.write().unwrap();
    let (report, text) = (fixes.after(), fixes.after().to_text(false));
    let is_reported = match &case.phrase {
        Some(phrase) => text.contains(phrase),
        None => report.count(Severity::Error) + report.count(Severity::Warning) == 0,
    };
    let is_right = case.after.iter().all(|(name, text)| folder.read(name) == saved(text));
    if !is_right || !is_reported {
        return Some(fixes.to_diff() + &text);
    }
    let again = fix(is_unsafe || case.before == case.after).to_diff();
    (!again.is_empty()).then(|| format!("a second run changes more:\n{again}"))
}

fn assert_fixed(file: &str) {
    let (base, cases) = (cases("blame/base.txt").remove(0).before, cases(file));
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let misses = cases.iter().filter_map(|case| {
        let miss = miss(case, &base, str::to_owned).or_else(|| miss(case, &base, on_windows))?;
        Some(format!("=== {}\n{miss}", case.title))
    });
    let misses = Vec::from_iter(misses);
    assert!(cases.len() > 5 && misses.is_empty(), "{}", misses.join("\n"));
}

#[test]
fn layout() {
    assert_fixed("fixes/layout.txt");
}

#[test]
fn values_that_are_not_yaml() {
    assert_fixed("fixes/syntax.txt");
}

#[test]
fn quotes_and_conversions() {
    assert_fixed("fixes/values.txt");
}

#[test]
fn names() {
    assert_fixed("fixes/names.txt");
}

#[test]
fn an_edit_that_does_more_than_cure_is_refused() {
    assert_fixed("fixes/proof.txt");
}
