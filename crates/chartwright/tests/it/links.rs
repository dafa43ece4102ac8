//! Which symbolic links a chart's folder may have, and how large it may be.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};

use chartwright::internal::ChartFolder;
use chartwright::{Chart, ErrorKind, Limits, Loader};
use tempfile::TempDir;

use crate::write_chart;

/// A git work tree with the chart `charts/app`, itself inside a hidden folder.
struct WorkTree(TempDir);

impl WorkTree {
    fn new() -> Self {
        let tree = Self(TempDir::with_prefix(".hidden").unwrap());
        let files = [
            ".own",
            "../../.env",
            "../../.git/config",
            "../../.private/key",
            "../../shared/file",
            "../../shared/.gitignore",
            "../../../outside",
        ];
        write_chart(&tree.chart(), &files.map(|name| (name, "content")));
        tree
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("repo").join(name)
    }

    fn chart(&self) -> PathBuf {
        self.path("charts/app")
    }

    fn link(self, name: &str, target: impl AsRef<Path>) -> Self {
        std::os::unix::fs::symlink(target, self.chart().join(name)).unwrap();
        self
    }

    fn refusal(&self) -> String {
        Chart::load(self.chart()).unwrap_err().message().to_owned()
    }
}

#[test]
fn a_link_is_followed_within_the_chart_and_the_visible_part_of_its_work_tree() {
    let tree = WorkTree::new();
    let absolute = tree.path("shared/file");
    let tree = tree.link("a", ".own").link("b", "../../shared").link("c", absolute);
    let chart = Chart::load(tree.chart()).unwrap();
    for name in ["a", "b/file", "b/.gitignore", "c"] {
        assert_eq!(chart.file(name).unwrap().bytes(), b"content", "{name}");
    }
    assert!(Loader::new().confine_links(true).follow_links(true).load(tree.chart()).is_err());
}

#[test]
fn any_other_link_is_refused_by_name_unless_links_are_followed() {
    for (target, fault) in [
        ("../../../outside", "leaves the chart and its git work tree"),
        ("../../.env", "hidden `.env`"),
        ("../../.git/config", "hidden `.git`"),
        ("../../.private", "hidden `.private`"),
        ("../../.private/../shared/file", "hidden `.private`"),
        ("../../shared/to-env", "hidden `.env`"),
        ("../../.private/to-file", "hidden `.private`"),
    ] {
        let tree = WorkTree::new()
            .link("../../shared/to-env", "../.env")
            .link("../../.private/to-file", "../shared/file")
            .link("link", target);
        let message = tree.refusal();
        assert!(
            message.contains("app/link is a symbolic") && message.ends_with(fault),
            "{message}"
        );
        assert!(Loader::new().follow_links(true).load(tree.chart()).is_ok());
    }
}

#[test]
fn without_a_work_tree_a_link_must_stay_in_the_chart() {
    let tree = WorkTree::new().link("link", "../../shared/file");
    fs::remove_dir_all(tree.path(".git")).unwrap();
    assert!(tree.refusal().contains("leaves the chart"));
}

#[test]
fn a_linked_folder_shows_no_hidden_file_of_the_work_tree() {
    let tree = WorkTree::new().link("link", "../../shared");
    fs::write(tree.path("shared/.env"), "").unwrap();
    assert!(tree.refusal().contains("app/link/.env"));
    fs::write(tree.chart().join(".helmignore"), ".env").unwrap();
    assert!(Chart::load(tree.chart()).unwrap().file("link/.env").is_none());
}

#[test]
fn no_link_leads_into_the_git_folder_of_a_chart_that_is_a_work_tree() {
    let tree = WorkTree::new().link("link", ".git/config");
    write_chart(&tree.chart(), &[(".git/config", ""), (".helmignore", ".git/")]);
    assert!(tree.refusal().ends_with("hidden `.git`"));
}

#[test]
fn an_ignored_link_is_not_judged_but_the_ignore_file_is() {
    let tree = WorkTree::new().link("link", "../../../outside");
    fs::write(tree.chart().join(".helmignore"), "link").unwrap();
    assert!(Chart::load(tree.chart()).unwrap().file("link").is_none());
    assert!(WorkTree::new().link(".helmignore", "../../.env").refusal().contains(".helmignore"));
}

#[test]
fn single_files_are_read_under_the_same_rules() {
    let tree = WorkTree::new().link("near", "../../shared").link("far", "../../..");
    let folder = ChartFolder::new(&Loader::new(), &tree.chart()).unwrap();
    let path = |name| tree.chart().join(name);
    assert_eq!(folder.read(&path("near/file")).unwrap(), b"content");
    for name in ["far/outside", "far/not-yet/there", "near/.env"] {
        assert!(folder.check_links(&path(name)).is_err(), "{name}");
    }
    assert!(folder.check_links(&path("../../../outside")).is_ok());
}

#[test]
fn a_folder_has_the_size_limit_of_an_archive() {
    let mut limits = Limits::default();
    limits.archive_size = 50_000;
    let load = |tree: &WorkTree| Loader::new().limits(limits).load(tree.chart());
    let (tree, text) = (WorkTree::new(), "x".repeat(30_000));
    write_chart(&tree.chart(), &[("a", &text)]);
    assert!(load(&tree).is_ok());
    write_chart(&tree.chart(), &[("b", &text)]);
    assert_eq!(load(&tree).unwrap_err().kind(), ErrorKind::Limit);

    // Thirty folders that each link twice to the next hold no file, but a billion entries.
    let mut tree = WorkTree::new();
    (0..=30).for_each(|level| fs::create_dir(tree.chart().join(level.to_string())).unwrap());
    for level in 0..30 {
        let next = format!("../{}", level + 1);
        tree = tree.link(&format!("{level}/a"), &next).link(&format!("{level}/b"), &next);
    }
    assert_eq!(load(&tree).unwrap_err().kind(), ErrorKind::Limit);
}
