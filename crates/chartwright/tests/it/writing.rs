//! Writing releases and packages loses no file and leaves none that is out of date.

use std::fs;
use std::path::Path;

use chartwright::internal::TEMPORARY_PREFIX;
use chartwright::{Chart, Release, Values};
use tempfile::TempDir;

use crate::{chart, write_chart};

const TEMPLATES: [(&str, &str); 2] = [
    ("templates/a.yaml", "a: {{ .Values.extra }}"),
    ("templates/more/b.yaml", "{{ if .Values.extra }}b: 1{{ end }}"),
];

fn render(chart: &Chart, name: &str, extra: bool) -> Release {
    let values = Values::new().set(&format!("extra={extra}")).unwrap();
    chart.release(name).values(values).render().unwrap()
}

/// Every file and empty folder below `folder`, sorted.
fn listing(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir().then(|| listing(&entry.path())) {
            Some(inner) if !inner.is_empty() => {
                names.extend(inner.iter().map(|inner| format!("{name}/{inner}")));
            }
            _ => names.push(name),
        }
    }
    names.sort();
    names
}

#[test]
fn only_what_was_written_for_a_template_that_is_gone_is_removed() {
    let (folder, app) = (TempDir::new().unwrap(), chart(&TEMPLATES));
    let other = chart(&[("Chart.yaml", "name: other\nversion: 1.0.0"), TEMPLATES[0]]);
    let path = |name: &str| folder.path().join("app/templates").join(name);
    render(&other, "r", true).output().write_to(&folder).unwrap();
    render(&app, "r", true).output().write_to(&folder).unwrap();
    fs::copy(path("more/b.yaml"), path("copy.yaml")).unwrap();
    fs::write(path("mine.yaml"), "c: 1").unwrap();
    fs::write(path(&format!("{TEMPORARY_PREFIX}left")), "").unwrap();
    let resaved = fs::read_to_string(path("more/b.yaml")).unwrap().replace('\n', "\r\n");
    fs::write(path("more/b.yaml"), format!("\u{feff}{resaved}")).unwrap();

    render(&app, "r", false).output().write_to(&folder).unwrap();
    assert_eq!(listing(&path("")), ["a.yaml", "copy.yaml", "mine.yaml"]);
    assert_eq!(listing(&folder.path().join("other")), ["templates/a.yaml"]);
}

#[test]
fn releases_under_their_own_names_leave_each_other_and_the_shared_crds_alone() {
    let folder = TempDir::new().unwrap();
    let app = chart(&[TEMPLATES[1], ("crds/c.yaml", "c: 1")]);
    for (name, extra) in [("one", true), ("two", true), ("two", false)] {
        let release = render(&app, name, extra);
        release.output().under_release_name(true).include_crds(extra).write_to(&folder).unwrap();
    }
    assert_eq!(listing(folder.path()), ["app/crds/c.yaml", "one/app/templates/more/b.yaml", "two"]);
}

#[test]
fn a_failure_leaves_every_file_as_it_was() {
    let (folder, app) = (TempDir::new().unwrap(), chart(&TEMPLATES));
    let path = |name: &str| folder.path().join("app/templates").join(name);
    render(&app, "r", false).output().write_to(&folder).unwrap();
    let old = fs::read(path("a.yaml")).unwrap();
    let fails_without_a_trace = || {
        let before = listing(folder.path());
        render(&app, "r", true).output().write_to(&folder).unwrap_err();
        assert_eq!((listing(folder.path()), &fs::read(path("a.yaml")).unwrap()), (before, &old));
    };
    // Before any file is replaced, and after the first is.
    fs::write(path("more"), "").unwrap();
    fails_without_a_trace();
    fs::remove_file(path("more")).unwrap();
    fs::create_dir_all(path("more/b.yaml")).unwrap();
    fails_without_a_trace();
}

#[test]
fn a_release_replaces_no_template_and_no_values_file() {
    let folder = TempDir::new().unwrap();
    let root = folder.path().join("app");
    write_chart(&root, &TEMPLATES);
    let release = render(&Chart::load(&root).unwrap(), "r", true);
    for target in ["", "new/../app/..", "app/templates/new"] {
        let error = release.output().write_to(folder.path().join(target)).unwrap_err();
        assert!(error.message().contains("part of a chart"), "{error}");
    }
    // Nor those of a chart that was not loaded from there.
    render(&chart(&TEMPLATES), "r", true).output().write_to(&folder).unwrap_err();
    assert_eq!(fs::read_to_string(root.join(TEMPLATES[0].0)).unwrap(), TEMPLATES[0].1);

    let out = folder.path().join("out");
    release.output().write_to(&out).unwrap();
    let values = Values::from_file(out.join("app/templates/a.yaml")).unwrap();
    let release = chart(&TEMPLATES).release("r").values(values).render().unwrap();
    assert!(release.output().write_to(&out).unwrap_err().message().contains("a values file"));
}

#[test]
fn a_chart_may_hold_its_own_output() {
    let folder = TempDir::new().unwrap();
    write_chart(folder.path(), &TEMPLATES);
    for extra in [true, false] {
        let release = render(&Chart::load(&folder).unwrap(), "r", extra);
        release.output().write_to(folder.path().join("out")).unwrap();
    }
    assert_eq!(listing(&folder.path().join("out")), ["app/templates/a.yaml"]);
}

#[cfg(unix)]
#[test]
fn nothing_is_written_through_a_link_that_leaves_the_output_folder() {
    let (folder, elsewhere) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    std::os::unix::fs::symlink(&elsewhere, folder.path().join("app")).unwrap();
    render(&chart(&TEMPLATES), "r", true).output().write_to(&folder).unwrap_err();
    assert!(listing(elsewhere.path()).is_empty());
}

#[test]
fn a_package_holds_neither_temporary_files_nor_itself_and_replaces_no_input() {
    let folder = TempDir::new().unwrap();
    write_chart(folder.path(), &[(&format!("{TEMPORARY_PREFIX}left"), "")]);
    let pack = || Chart::load(&folder).unwrap().package().write_to(&folder).unwrap();
    pack();
    let packed = Chart::load(pack()).unwrap();
    assert_eq!(Vec::from_iter(packed.files().map(|file| file.name())), ["Chart.yaml"]);
    packed.package().write_to(&folder).unwrap_err();
    Chart::load(&folder).unwrap().package().write_to(folder.path().join("charts")).unwrap_err();
}
