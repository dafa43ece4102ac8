use std::fs::File;
use std::time::SystemTime;

use chartwright::{Chart, ErrorKind, Loader};
use pretty_assertions::assert_eq;

use crate::{chart, write_chart};

const FILES: [(&str, &str); 4] = [
    ("templates/a.yaml", "a: {{ .Chart.Version }} {{ .Chart.AppVersion }}\n"),
    ("crds/a/z.yaml", "z: 1"),
    ("crds/a-b.yaml", "b: 1"),
    (".helmignore", "*.bak"),
];

fn printed(chart: &Chart) -> String {
    let release = chart.release("r").render().unwrap();
    String::from_utf8(release.output().include_crds(true).to_bytes().unwrap()).unwrap()
}

#[test]
fn the_same_files_give_the_same_bytes() {
    let (one, other) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write_chart(one.path(), &FILES);
    write_chart(other.path(), &[&FILES[..], &[("old.bak", "ignored")]].concat());
    let touched = File::options().write(true).open(other.path().join("Chart.yaml")).unwrap();
    touched.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    let pack = |chart: Chart| chart.package().to_bytes().unwrap();
    let packed = pack(Chart::load(one.path()).unwrap());
    assert_eq!(pack(Chart::load(other.path()).unwrap()), packed);
    assert_eq!(pack(chart(&FILES)), packed);
}

#[test]
fn an_archive_renders_as_its_folder_does() {
    let folder = tempfile::tempdir().unwrap();
    write_chart(&folder.path().join("app"), &FILES);
    let chart = Chart::load(folder.path().join("app")).unwrap();
    let archive = chart.package().write_to(folder.path().join("dist")).unwrap();
    assert!(archive.ends_with("dist/app-1.0.0.tgz"));
    assert_eq!(printed(&Loader::new().load(archive).unwrap()), printed(&chart));
}

#[test]
fn versions_can_be_replaced_by_valid_ones() {
    let package = chart(&FILES).package().app_version("1.10");
    let packed = package.clone().version("2.0.0").to_bytes().unwrap();
    assert!(printed(&Chart::from_archive(packed).unwrap()).ends_with("a: 2.0.0 1.10\n"));
    assert_eq!(package.version("../x").to_bytes().unwrap_err().kind(), ErrorKind::Chart);
}
