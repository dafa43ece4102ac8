use chartwright::{Chart, ErrorKind, HelmVersion, Limits, Loader};

use crate::{CHART_YAML, chart, write_chart};

#[test]
fn nested_archives_share_one_allowance() {
    let inner = chart(&[("filler", &"x".repeat(60_000))]).package().to_bytes().unwrap();
    let mut limits = Limits::default();
    limits.archive_size = 100_000;
    let load = |archives: &[&str]| {
        let archives = archives.iter().map(|&name| (name, &inner[..]));
        Loader::new()
            .limits(limits)
            .load_files(archives.chain([("Chart.yaml", CHART_YAML.as_bytes())]))
    };
    assert_eq!(load(&["charts/a.tgz"]).unwrap().subcharts().len(), 1);
    let error = load(&["charts/a.tgz", "charts/b.tgz"]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(error.message().contains("--max-archive-size"), "{error}");
}

#[test]
fn a_file_may_be_as_large_as_the_limit_and_no_larger() {
    let mut limits = Limits::default();
    limits.file_size = 100;
    let load = |size| {
        Loader::new()
            .limits(limits)
            .load_files([("Chart.yaml", CHART_YAML), ("a", &"x".repeat(size))])
    };
    assert!(load(100).is_ok());
    assert_eq!(load(101).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn no_file_name_leaves_the_chart() {
    for name in ["../a", "/a", "a/../../b", "c:/a", ""] {
        assert!(Chart::from_files([("Chart.yaml", CHART_YAML), (name, "")]).is_err(), "{name}");
    }
}

#[test]
fn no_output_leaves_its_folder() {
    let chart = chart(&[("Chart.yaml", "name: ..\nversion: 1.0.0"), ("templates/a.yaml", "a: 1")]);
    let release = chart.release("r").helm_version(HelmVersion::V3).render().unwrap();
    let folder = tempfile::tempdir().unwrap();
    assert!(release.output().write_to(folder.path().join("out")).is_err());
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn aliases_of_aliases_are_bounded() {
    let aliases: String =
        (0..10).map(|n| format!("- {{name: app, version: 1.0.0, alias: a{n}}}\n")).collect();
    let files = (0..9).map(|depth| {
        (
            "charts/app/".repeat(depth) + "Chart.yaml",
            format!("{CHART_YAML}dependencies:\n{aliases}"),
        )
    });
    let chart = Chart::from_files(files).unwrap();
    let render = |helm| chart.release("r").helm_version(helm).render();
    assert_eq!(render(HelmVersion::V4).unwrap_err().kind(), ErrorKind::Limit);
    // Helm 3 renames the dependencies of the first alias only, so there they do not multiply.
    assert!(render(HelmVersion::V3).is_ok());
}

#[cfg(unix)]
#[test]
fn links_that_leave_the_chart_can_be_refused() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("chart");
    write_chart(&root, &[("inside", "a"), ("../outside", "b")]);
    let confined = Loader::new().confine_links(true);
    std::os::unix::fs::symlink("inside", root.join("near")).unwrap();
    assert_eq!(confined.load(&root).unwrap().file("near").unwrap().bytes(), b"a");
    std::os::unix::fs::symlink("../outside", root.join("far")).unwrap();
    assert_eq!(
        Loader::new().follow_links(true).load(&root).unwrap().file("far").unwrap().bytes(),
        b"b"
    );
    assert!(confined.load(&root).unwrap_err().message().contains("leaves the chart"));
}

#[cfg(unix)]
#[test]
fn a_link_to_its_own_folder_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    write_chart(folder.path(), &[("templates/a.yaml", "")]);
    std::os::unix::fs::symlink("..", folder.path().join("templates/up")).unwrap();
    assert!(Chart::load(folder.path()).unwrap_err().message().contains("contains it"));
}

#[test]
fn a_render_has_the_loaders_limits_unless_it_sets_its_own() {
    let mut limits = Limits::default();
    limits.output = 10;
    let files = [("Chart.yaml", CHART_YAML), ("templates/a.yaml", "kind: ConfigMap")];
    let release = Loader::new().limits(limits).load_files(files).unwrap().release("r");
    assert_eq!(release.render().unwrap_err().kind(), ErrorKind::Limit);
    assert!(release.limits(Limits::default()).render().is_ok());
}
