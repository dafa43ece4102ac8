//! Finding a chart in a repository.

use std::fs;

use chartwright_repo::{Access, ChartQuery, ErrorKind, Repository};

use crate::server::{Reply, Server};
use crate::workspace::{Workspace, package, repository, sha256};

#[test]
fn the_newest_allowed_version_is_chosen() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    for (wanted, file) in [
        ("", "db-1.10.0+b1.tgz"),
        ("1.0.0", "db-1.0.0.tgz"),
        ("1.10.0", "db-1.10.0+b1.tgz"),
        ("<1.10", "db-1.2.0.tgz"),
        (">0.0.0-0", "db-2.0.0-rc.1.tgz"),
    ] {
        let query = ChartQuery::new("db").version(wanted).in_repository(&server.url);
        let archive = workspace.client().fetch_chart(&query, &Access::default()).unwrap();
        assert_eq!(archive.file_name(), file, "for {wanted:?}");
    }
}

#[test]
fn what_is_not_there_is_named() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    for (query, words) in [
        (
            ChartQuery::new("db").version("9.x").in_repository(&server.url),
            "its newest is 2.0.0-rc.1",
        ),
        (ChartQuery::new("cache").in_repository(&server.url), "chart \"cache\" not found"),
        (ChartQuery::new("other/db"), "no repository is named \"other\""),
        (ChartQuery::new("db"), "--repo"),
    ] {
        let error = workspace.client().fetch_chart(&query, &Access::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn links_resolve_below_the_repository_and_keep_its_query() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    workspace.fetch_db(&format!("{}/stable?token=a", server.url), &Access::default()).unwrap();
    let targets: Vec<_> = server.requests().into_iter().map(|request| request.target).collect();
    assert_eq!(targets, ["/stable/index.yaml?token=a", "/stable/db-1.10.0+b1.tgz?token=a"]);
}

#[test]
fn an_index_may_be_json_with_escapes_that_yaml_lacks() {
    let index = r#"{"apiVersion": "v1", "entries": {"db": [
        {"version": "1.0.0", "description": "\ud83d\ude00", "urls": ["a\/db-1.0.0.tgz"]}]}}"#;
    let server = Server::start(move |request| match request.path() {
        "/index.yaml" => Reply::ok(index),
        _ => repository(request),
    });
    let archive = Workspace::new().fetch_db(&server.url, &Access::default()).unwrap();
    assert_eq!(archive.bytes(), package("db", "1.0.0"));
}

#[test]
fn a_web_page_is_no_index() {
    let server = Server::start(|_| Reply::ok("<html>Welcome</html>"));
    let error = Workspace::new().fetch_db(&server.url, &Access::default()).unwrap_err();
    assert!(error.to_string().contains("is not a chart repository's index"), "{error}");
}

#[test]
fn a_named_repository_is_served_from_the_cache_until_that_is_damaged() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    let (client, access) = (workspace.client(), Access::default());
    client.add_repository(&Repository::new("main", &server.url, access.clone()), false).unwrap();
    let fetch = || client.fetch_chart(&ChartQuery::new("main/web"), &access).unwrap();
    fetch();
    fetch();
    assert_eq!((server.count("index.yaml"), server.count(".tgz")), (1, 1));

    let digest = sha256(package("web", "0.1.0"));
    fs::write(workspace.path(&format!("cache/content/{}/{digest}.chart", &digest[..2])), "junk")
        .unwrap();
    assert_eq!(fetch().bytes(), package("web", "0.1.0"));
}

#[test]
fn a_cache_that_cannot_be_written_is_done_without() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    workspace.write("cache", "a file where the folder should be");
    let archive = workspace.fetch_db(&server.url, &Access::default()).unwrap();
    assert_eq!(archive.load().unwrap().name(), "db");
}

#[test]
fn provenance_is_saved_beside_the_archive() {
    let server = Server::start(|request| match request.path() {
        "/db-1.0.0.tgz.prov" => Reply::ok("signed"),
        _ => repository(request),
    });
    let workspace = Workspace::new();
    for file in ["db-1.0.0.tgz", "web-0.1.0.tgz"] {
        let query = ChartQuery::new(format!("{}/{file}", server.url)).with_provenance(true);
        let archive = workspace.client().fetch_chart(&query, &Access::default()).unwrap();
        archive.save_in(workspace.path("out")).unwrap();
    }
    assert_eq!(workspace.names("out"), ["db-1.0.0.tgz", "db-1.0.0.tgz.prov", "web-0.1.0.tgz"]);
}
