//! A download must be whole, and hold the chart that was asked for.

use chartwright_repo::{Access, ChartQuery, ErrorKind, Result};

use crate::server::{Reply, Server};
use crate::workspace::{Workspace, package, repository, sha256};

/// Fetches `db`, which the index lists at `version`, from a server that sends `bytes`.
fn fetch(version: &str, digest: &str, bytes: Vec<u8>) -> Result<()> {
    let index = format!(
        "apiVersion: v1\nentries: {{db: [{{version: '{version}', digest: '{digest}', urls: [db.tgz]}}]}}"
    );
    let server = Server::start(move |request| match request.path() {
        "/index.yaml" => Reply::ok(&index),
        _ => Reply::ok(&bytes),
    });
    let workspace = Workspace::new();
    let [first, cached] = [(); 2].map(|()| workspace.fetch_db(&server.url, &Access::default()));
    assert_eq!(first.is_ok(), cached.is_ok());
    first.map(drop)
}

#[test]
fn an_archive_that_is_cut_anywhere_is_refused() {
    let whole = package("db", "1.0.0");
    for length in [0, 1, 12, whole.len() / 2, whole.len() - 8, whole.len() - 1] {
        let error = fetch("1.0.0", "", whole[..length].to_vec()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
    }
    fetch("1.0.0", "", [whole, vec![0; 512]].concat()).unwrap();
}

#[test]
fn another_chart_or_version_is_refused_even_with_the_stated_digest() {
    for (name, version) in
        [("web", "1.0.0+a"), ("db", "0.5.0"), ("db", "1.0.0-rc"), ("db", "1.0.0+b")]
    {
        let bytes = package(name, version);
        for digest in [String::new(), sha256(&bytes)] {
            let error = fetch("1.0.0+a", &digest, bytes.clone()).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::WrongChart);
            assert!(error.to_string().contains(&format!("holds {name} {version}")), "{error}");
        }
    }
}

#[test]
fn a_version_may_be_spelt_differently() {
    for listed in ["v1.2.0", "1.2", "1.2.0+build"] {
        fetch(listed, "", package("db", "1.2.0")).unwrap();
    }
}

#[test]
fn an_archive_named_by_url_must_meet_a_given_version() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    let fetch = |version| {
        let query = ChartQuery::new(format!("{}/db-1.2.0.tgz", server.url)).version(version);
        workspace.client().fetch_chart(&query, &Access::default())
    };
    fetch("^1").unwrap();
    assert_eq!(fetch("2.0.0").unwrap_err().kind(), ErrorKind::WrongChart);
}

#[test]
fn an_archive_is_asked_for_as_helm_does() {
    let server = Server::start(repository);
    Workspace::new().fetch_db(&server.url, &Access::default()).unwrap();
    let accept = Some("application/gzip,application/octet-stream");
    assert_eq!(server.requests()[1].header("accept"), accept);
}

#[test]
fn a_server_cannot_choose_a_hidden_or_unprintable_file_name() {
    let server = Server::start(|_| Reply::ok(package("db", "1.0.0")));
    for name in [".profile", "a%1B[2J.tgz"] {
        let query = ChartQuery::new(format!("{}/{name}", server.url));
        let archive = Workspace::new().client().fetch_chart(&query, &Access::default()).unwrap();
        assert_eq!(archive.file_name(), "db-1.0.0.tgz");
    }
}

#[test]
fn a_cached_file_is_asked_for_once_and_so_is_one_that_is_absent() {
    let server = Server::start(|request| match request.path() {
        "/there.json" => Reply::ok("{}"),
        _ => Reply::status(404),
    });
    let workspace = Workspace::new();
    let fetch = |name: &str| {
        workspace.client().fetch_cached_file(&format!("{}/{name}", server.url), &Access::default())
    };
    for _ in 0..2 {
        assert_eq!(fetch("there.json").unwrap(), b"{}");
        assert_eq!(fetch("absent.json").unwrap_err().kind(), ErrorKind::NotFound);
    }
    assert_eq!(server.requests().len(), 2);
}
