//! `charts/` and the lock.

use std::fs;

use chartwright_repo::{Access, DependencyList, ErrorKind, Installed, Refresh, Repository, Result};

use crate::faults::faulty;
use crate::registries::{plain, private_registry, registry};
use crate::server::{Reply, Server};
use crate::workspace::{Workspace, chart_yaml, login, package, repository};

pub fn declare(workspace: &Workspace, dependencies: &[(&str, &str, &str)]) {
    let entries = dependencies.iter().enumerate().map(|(number, (name, version, repository))| {
        format!(
            "{{name: {name}, version: '{version}', repository: '{repository}', alias: d{number}}}"
        )
    });
    let list = Vec::from_iter(entries).join(", ");
    workspace
        .write("app/Chart.yaml", chart_yaml("app", "1.0.0") + &format!("dependencies: [{list}]\n"));
}

fn update_with(workspace: &Workspace, access: Access) -> Result<Vec<Installed>> {
    workspace.client().update_dependencies(workspace.path("app"), &plain(access), Refresh::Always)
}

pub fn update(workspace: &Workspace) -> Result<Vec<Installed>> {
    update_with(workspace, Access::default())
}

pub fn build(workspace: &Workspace) -> Result<Vec<Installed>> {
    workspace.client().build_dependencies(
        workspace.path("app"),
        &plain(Access::default()),
        Refresh::IfMissing,
    )
}

#[test]
fn every_kind_of_source_is_fetched_and_locked() {
    let (web, oci, workspace) =
        (Server::start(repository), Server::start(registry), Workspace::new());
    workspace
        .client()
        .add_repository(&Repository::new("main", &web.url, Access::default()), false)
        .unwrap();
    workspace
        .write("lib/Chart.yaml", chart_yaml("lib", "0.3.0") + "dependencies: [{name: unbuilt}]");
    workspace.write("app/charts/own/Chart.yaml", chart_yaml("own", "5.0.0"));
    let oci_url = format!("oci://{}/charts", oci.host);
    let declared = [
        ("web", "*", "@main"),
        ("web", "*", &web.url),
        ("db", "1.x", &oci_url),
        ("lib", "~0.3", "file://../lib"),
        ("own", "5.x", ""),
    ];
    declare(&workspace, &declared);

    let versions: Vec<_> = update(&workspace).unwrap().into_iter().map(|one| one.version).collect();
    assert_eq!(versions, ["0.1.0", "0.1.0", "1.10.0+b1", "0.3.0", "5.x"]);
    assert_eq!(
        workspace.names("app/charts"),
        ["db-1.10.0+b1.tgz", "lib-0.3.0.tgz", "own", "own/Chart.yaml", "web-0.1.0.tgz"]
    );
    assert_eq!(web.count(".tgz"), 1);
    assert!(!workspace.read("app/Chart.lock").contains("@main"));

    let first = workspace.contents("app");
    update(&workspace).unwrap();
    fs::remove_file(workspace.path("app/charts/web-0.1.0.tgz")).unwrap();
    build(&workspace).unwrap();
    assert_eq!(workspace.contents("app"), first);
}

/// The digest was recorded from Helm 3.19.0 and 4.2.0.
#[test]
fn the_lock_has_helms_digest() {
    let workspace = Workspace::new();
    workspace.write("lib/Chart.yaml", chart_yaml("lib", "0.3.0"));
    let list = "dependencies:\n- {alias: l, name: lib, version: '>=0.1 <3', repository: 'file://../lib', enabled: true,\n   \
                condition: a&b, tags: [é], import-values: [x, {parent: p, child: c}]}\n";
    workspace.write("app/Chart.yaml", chart_yaml("app", "1.0.0") + list);
    update(&workspace).unwrap();
    let expected = "dependencies:\n- name: lib\n  repository: file://../lib\n  version: 0.3.0\n\
                    digest: sha256:2a08c0a0e3ae7bc53eae518e8e455814fb8b1d3d487b92504fa07db060faf3a8\ngenerated: \"";
    let lock = workspace.read("app/Chart.lock");
    assert!(lock.starts_with(expected), "{lock}");
}

#[test]
fn a_v1_chart_has_a_requirements_lock_which_may_be_from_helm_2() {
    let workspace = Workspace::new();
    workspace.write("lib/Chart.yaml", chart_yaml("lib", "0.3.0"));
    workspace.write("app/Chart.yaml", "name: app\nversion: 1.0.0\n");
    let requirements =
        r#"{"dependencies":[{"name":"lib","version":"0.3.0","repository":"file://../lib"}]}"#;
    workspace.write("app/requirements.yaml", requirements);
    update(&workspace).unwrap();
    assert!(
        workspace.path("app/requirements.lock").exists()
            && !workspace.path("app/Chart.lock").exists()
    );

    let digest = crate::workspace::sha256(requirements);
    workspace.write(
        "app/requirements.lock",
        requirements.replace("]}", &format!(r#"],"digest":"sha256:{digest}"}}"#)),
    );
    build(&workspace).unwrap();
}

#[test]
fn a_build_keeps_to_the_lock_and_refuses_a_stale_one() {
    let (newer, workspace) = (Server::start(repository), Workspace::new());
    workspace
        .client()
        .add_repository(&Repository::new("main", &newer.url, Access::default()), false)
        .unwrap();
    let cached = workspace.read("cache/repository/main-index.yaml");
    workspace.write(
        "cache/repository/main-index.yaml",
        cached.replace("version: 1.10.0+b1", "version: 0.9.0"),
    );
    declare(&workspace, &[("db", "1.x", "@main")]);
    assert_eq!(build(&workspace).unwrap()[0].version, "1.2.0");

    workspace.client().update_repositories(&[]).unwrap();
    assert_eq!(build(&workspace).unwrap()[0].version, "1.2.0");
    declare(&workspace, &[("db", "^1.0", "@main")]);
    assert_eq!(build(&workspace).unwrap_err().kind(), ErrorKind::StaleLock);
}

#[test]
fn only_outdated_archives_are_deleted_and_damaged_ones_are_replaced() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    workspace.write("app/charts/db-0.1.0.tgz", package("db", "0.1.0"));
    workspace.write("app/charts/db-1.0.0.tgz", "cut short");
    workspace.write("app/charts/.hidden", package("db", "0.2.0"));
    workspace.write("app/charts/notes", "");
    declare(&workspace, &[("db", "1.0.0", &server.url)]);
    update(&workspace).unwrap();
    assert_eq!(workspace.names("app/charts"), [".hidden", "db-1.0.0.tgz", "notes"]);
    assert_eq!(workspace.contents("app/charts")["db-1.0.0.tgz"], package("db", "1.0.0"));
}

#[test]
fn a_failure_changes_nothing() {
    let good = Server::start(repository);
    type Spoil = fn(Reply) -> Reply;
    let faults: [(Spoil, _); 4] = [
        (Reply::cut_in_half, ErrorKind::Network),
        (|_| Reply::ok(package("db", "6.6.6")), ErrorKind::DigestMismatch),
        (|_| Reply::status(401), ErrorKind::Unauthorized),
        (|_| Reply::status(404), ErrorKind::NotFound),
    ];
    for (fault, kind) in faults {
        let workspace = Workspace::new();
        declare(&workspace, &[("db", "1.0.0", &good.url)]);
        update(&workspace).unwrap();
        declare(
            &workspace,
            &[("web", "*", &good.url), ("db", "1.2.0", &faulty(usize::MAX, fault).url)],
        );
        let before = workspace.contents("app");
        let error = update(&workspace).unwrap_err();
        assert!(
            error.kind() == kind && error.to_string().starts_with("dependency \"db\""),
            "{error}"
        );
        assert_eq!(workspace.contents("app"), before);
    }
}

#[test]
fn a_lock_that_cannot_be_written_leaves_the_charts_alone() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    workspace.write("app/charts/db-0.1.0.tgz", package("db", "0.1.0"));
    workspace.write("app/Chart.lock/in-the-way", "");
    declare(&workspace, &[("db", "1.0.0", &server.url)]);
    let before = workspace.contents("app");
    assert_eq!(update(&workspace).unwrap_err().kind(), ErrorKind::Io);
    assert_eq!(workspace.contents("app"), before);
}

#[test]
fn given_credentials_go_to_one_host_or_to_none() {
    let (public, other, private) =
        (Server::start(repository), Server::start(repository), Server::start(private_registry));
    let workspace = Workspace::new();
    declare(
        &workspace,
        &[("web", "*", &public.url), ("db", "1.0.0", &format!("oci://{}/charts", private.host))],
    );
    update_with(&workspace, login()).unwrap();
    declare(&workspace, &[("web", "*", &public.url), ("db", "1.0.0", &other.url)]);
    let error = update_with(&workspace, login()).unwrap_err();
    assert!(error.to_string().contains("could be for any of"), "{error}");
    assert!(public.saw_only_anonymous_requests() && other.requests().is_empty());
}

#[test]
fn a_malformed_dependency_is_named() {
    let workspace = Workspace::new();
    workspace.write("lib/Chart.yaml", chart_yaml("lib", "0.3.0"));
    for (version, repository, words) in [
        ("", "file://../lib", "needs a `version`"),
        ("soon", "file://../lib", "neither a version nor a constraint"),
        ("2.x", "file://../lib", "is at version 0.3.0"),
        ("1.x", "stable", "must start with https://"),
        ("1.x", "alias:stable", "no repository is named \"stable\""),
    ] {
        declare(&workspace, &[("lib", version, repository)]);
        let error = update(&workspace).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn the_list_tells_what_is_there() {
    let workspace = Workspace::new();
    for (name, version) in
        [("a", "1.0.0"), ("b", "2.0.0"), ("c", "1.0.0"), ("c", "1.1.0"), ("stray", "1.0.0")]
    {
        workspace.write(&format!("app/charts/{name}-{version}.tgz"), package(name, version));
    }
    workspace.write("app/charts/d/Chart.yaml", chart_yaml("d", "1.0.0"));
    workspace.write("app/charts/e-1.0.0.tgz", "cut short");
    declare(&workspace, &["a", "b", "c", "d", "e"].map(|name| (name, "1.x", "")));
    let list = DependencyList::of(workspace.path("app")).unwrap();
    let states: Vec<_> = list.declared.iter().map(|(_, state)| state.to_string()).collect();
    assert_eq!(states, ["ok", "wrong version", "too many matches", "unpacked", "missing"]);
    assert_eq!(list.undeclared, [workspace.path("app/charts/stray-1.0.0.tgz")]);
    assert_eq!(list.damaged, [workspace.path("app/charts/e-1.0.0.tgz")]);
}
