//! Dependencies and indexes obey the loader's link policy.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::symlink;

use chartwright::Loader;
use chartwright_repo::{Access, DependencyList, IndexBuilder, Refresh};

use crate::dependencies::declare;
use crate::workspace::{Workspace, chart_yaml, package};

fn with_dependency(folder: &str, url: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write(&format!("{folder}/Chart.yaml"), chart_yaml("lib", "1.0.0"));
    declare(&workspace, &[("lib", "1.0.0", url)]);
    workspace
}

fn link(workspace: &Workspace, name: &str, target: &str) {
    fs::create_dir_all(workspace.path(name).parent().unwrap()).unwrap();
    symlink(workspace.path(target), workspace.path(name)).unwrap();
}

fn make_work_tree(workspace: &Workspace, folder: &str) {
    workspace.write(&format!("{folder}/.git/HEAD"), "ref: refs/heads/main\n");
}

/// Whether a build succeeds with confined links, by default, and with all links followed.
fn verdicts(workspace: &Workspace) -> [bool; 3] {
    [Loader::new().confine_links(true), Loader::new(), Loader::new().follow_links(true)].map(
        |loader| {
            let (client, before) = (workspace.client().with_loader(loader), workspace.contents(""));
            let built = client.build_dependencies(
                workspace.path("app"),
                &Access::default(),
                Refresh::Always,
            );
            if let Err(error) = &built {
                assert!(error.to_string().contains("-links"), "{error}");
                assert_eq!(workspace.contents(""), before);
            }
            built.is_ok()
        },
    )
}

#[test]
fn a_link_in_a_local_dependency_is_judged_as_one_in_its_chart() {
    for (target, is_in_git, expected) in [
        ("app/file", false, [true, true, true]),
        ("file", false, [false, false, true]),
        ("file", true, [false, true, true]),
        (".env", true, [false, false, true]),
    ] {
        let workspace = with_dependency("app/lib", "file://lib");
        if is_in_git {
            make_work_tree(&workspace, ".");
        }
        workspace.write(target, "content");
        link(&workspace, "app/lib/file", target);
        assert_eq!(verdicts(&workspace), expected, "for {target}");
    }
}

#[test]
fn a_local_dependency_stays_within_the_chart_or_its_work_tree() {
    for (folder, work_tree, expected) in [
        ("lib", None, [false, true, true]),
        ("lib", Some("."), [false, true, true]),
        ("lib", Some("app"), [false, false, true]),
        (".private/lib", Some("."), [false, false, true]),
    ] {
        let workspace = with_dependency(folder, &format!("file://../{folder}"));
        work_tree.inspect(|folder| make_work_tree(&workspace, folder));
        assert_eq!(verdicts(&workspace), expected, "for {folder} in {work_tree:?}");
    }
}

#[test]
fn the_way_to_a_local_dependency_may_not_be_a_link_out() {
    let workspace = with_dependency("outside/lib", "file://door/lib");
    link(&workspace, "app/door", "outside");
    assert_eq!(verdicts(&workspace), [false, false, true]);
}

#[test]
fn the_charts_own_files_may_not_be_links_out() {
    for (name, target) in [
        ("charts", "outside"),
        ("charts/own-1.0.0.tgz", "outside/own-1.0.0.tgz"),
        ("requirements.yaml", "outside/empty"),
        ("Chart.lock", "outside/absent"),
    ] {
        let workspace = with_dependency("app/lib", "file://lib");
        workspace.write("outside/own-1.0.0.tgz", package("own", "1.0.0"));
        workspace.write("outside/empty", "");
        link(&workspace, &format!("app/{name}"), target);
        assert!(DependencyList::of(workspace.path("app")).is_err(), "for {name}");
        assert_eq!(verdicts(&workspace), [false, false, true], "for {name}");
        assert!(!workspace.path("outside/absent").exists());
    }
}

#[test]
fn an_index_lists_an_archive_behind_a_link_out_only_on_request() {
    let (workspace, mut builder) = (Workspace::new(), IndexBuilder::default());
    workspace.write("db-1.0.0.tgz", package("db", "1.0.0"));
    link(&workspace, "site/db-1.0.0.tgz", "db-1.0.0.tgz");
    assert!(builder.write(workspace.path("site")).is_err());
    builder.loader = Loader::new().follow_links(true);
    builder.write(workspace.path("site")).unwrap();
    assert!(workspace.read("site/index.yaml").contains("db-1.0.0.tgz"));
}
