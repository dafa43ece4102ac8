//! Each broken link in a sound chart is found at the line to edit. See `testdata/links/README.md`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::blame::{Files, MARK, USER_VALUES, check, places, read};

fn shop() -> Files {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/links/shop");
    let templates = fs::read_dir(root.join("templates")).unwrap();
    let templates = templates.map(|it| Path::new("templates").join(it.unwrap().file_name()));
    let file = |name: PathBuf| {
        (name.to_str().unwrap().replace('\\', "/"), fs::read_to_string(root.join(name)).unwrap())
    };
    templates.chain(["Chart.yaml".into(), "values.yaml".into()]).map(file).collect()
}

/// The files with their marks.
fn changed(mut files: Files, case: &str) -> Files {
    for section in case.split("\n--- ").skip(1) {
        let (path, changes) = section.split_once('\n').unwrap();
        let file = files.entry(path.to_owned()).or_default();
        let mut lines = Vec::from_iter(file.lines().map(str::to_owned));
        let mut next = lines.len();
        for (sign, text) in changes.lines().map(|it| it.split_at(2)) {
            let find = || lines.iter().position(|it| it.contains(text.trim_end_matches(MARK)));
            match sign {
                "+ " => lines.insert(next, text.to_owned()),
                _ => next = find().expect(text),
            }
            match sign {
                "- " => drop(lines.remove(next)),
                "= " if text.ends_with(MARK) => lines[next] += MARK,
                _ => {}
            }
            next += usize::from(sign != "- ");
        }
        *file = lines.join("\n") + "\n";
    }
    files
}

fn marks(files: &Files) -> Vec<String> {
    let lines =
        files.iter().flat_map(|(path, text)| text.lines().zip(1..).map(move |it| (path, it)));
    let marked = lines.filter(|(_, (line, _))| line.ends_with(MARK));
    marked.map(|(path, (_, number))| format!("{path}:{number}")).collect()
}

fn miss(case: &str) -> Option<String> {
    let title = case.lines().next().unwrap();
    let mut arguments = Vec::from_iter(title.split(' ').skip(1));
    let twin = check(&shop(), "", &arguments);
    if !places(&twin).is_empty() {
        return Some(format!("=== {title}, unchanged\n{}", twin.to_text(false)));
    }
    let mut files = changed(shop(), case);
    let mut wanted = marks(&files);
    files.values_mut().for_each(|text| *text = text.replace(MARK, ""));
    arguments.extend(["-f", USER_VALUES].iter().filter(|_| files.contains_key(USER_VALUES)));
    let report = check(&files, "", &arguments);
    let (mut found, text) = (places(&report), report.to_text(false));
    found.sort();
    wanted.sort();
    let mut phrases = case.lines().filter_map(|it| it.strip_prefix("? "));
    let is_right = found == wanted && phrases.all(|it| text.contains(it));
    (!is_right).then(|| format!("=== {title}: wanted {wanted:?}\n{text}"))
}

fn assert_found(file: &str) {
    let text = format!("\n{}", read(file));
    let cases = Vec::from_iter(text.split("\n=== ").skip(1));
    let misses = Vec::from_iter(cases.iter().filter_map(|it| miss(it)));
    assert!(cases.len() > 10);
    assert!(misses.is_empty(), "{} of {}:\n{}", misses.len(), cases.len(), misses.join("\n"));
}

#[test]
fn names_and_keys() {
    assert_found("links/names.txt");
}

#[test]
fn selectors_and_ports() {
    assert_found("links/selectors.txt");
}

#[test]
fn namespaces() {
    assert_found("links/namespaces.txt");
}
