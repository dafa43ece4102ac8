//! Charts behind an image index, behind a repository's index, and under another's tag.

use chartwright::HelmVersion;
use chartwright_repo::{Access, Archive, ChartQuery, ErrorKind, Result};
use serde_json::json;

use crate::dependencies::{declare, update};
use crate::registries::{manifest, plain, private_registry, pull, pull_anonymously, registry};
use crate::server::{Reply, Server};
use crate::workspace::{Workspace, login, package, sha256};

const IMAGE: &str = r#"{"layers": []}"#;

fn image_index(children: &[&str]) -> String {
    let child = |text: &&str| json!({"digest": format!("sha256:{}", sha256(text))});
    json!({"manifests": Vec::from_iter(children.iter().map(child))}).to_string()
}

/// Every tag names the first document. The others are found by their digests.
fn registry_with(documents: Vec<String>) -> Server {
    Server::start(move |request| {
        let by_digest = documents.iter().find(|text| request.target.ends_with(&sha256(text)));
        let is_tag = request.target.contains("/manifests/") && !request.target.contains("sha256:");
        match by_digest.or(is_tag.then(|| &documents[0])) {
            Some(_) if !request.header("accept").unwrap().contains("index") => Reply::status(404),
            Some(document) => Reply::ok(document),
            None => registry(request),
        }
    })
}

#[test]
fn the_right_chart_is_found_in_nested_image_indexes() {
    let inner = image_index(&[IMAGE, &manifest("1.0.0"), &manifest("1.2.0")]);
    let server = registry_with(vec![image_index(&[&inner]), inner, IMAGE.into()]);
    assert_eq!(pull_anonymously(&server, "", "1.2.0").unwrap().bytes(), package("db", "1.2.0"));
}

#[test]
fn helm_3_pulls_from_an_image_index_since_3_20_1() {
    let server = registry_with(vec![image_index(&[&manifest("1.2.0")])]);
    for (helm, pulls) in [(HelmVersion::V3_20_0, false), (HelmVersion::V3_20_1, true)] {
        let mut workspace = Workspace::new();
        workspace.settings.helm_version = helm;
        assert_eq!(pull(&workspace, &server, "", "1.2.0", plain(Access::default())).is_ok(), pulls);
    }
}

#[test]
fn an_image_index_without_a_chart_is_searched_only_so_far() {
    let server = registry_with(vec![image_index(&[IMAGE; 500]), IMAGE.into()]);
    let error = pull_anonymously(&server, ":1.0.0", "").unwrap_err();
    assert!(error.to_string().contains("is not a Helm chart"), "{error}");
    assert!(server.requests().len() < 100);
}

#[test]
fn a_manifest_in_an_image_index_is_verified() {
    let server = Server::start(|request| match request.target.contains("sha256:") {
        true => Reply::ok(manifest("1.0.0")),
        false => Reply::ok(image_index(&[IMAGE])),
    });
    let error = pull_anonymously(&server, ":1.0.0", "").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DigestMismatch);
}

#[test]
fn a_tag_that_is_a_full_version_must_hold_that_version() {
    let server = registry_with(vec![manifest("1.2.0")]);
    for tag in [":latest", ":1.2", ":1", ":v1.2.0"] {
        pull_anonymously(&server, tag, "").unwrap();
    }
    assert_eq!(pull_anonymously(&server, ":1.0.0", "").unwrap_err().kind(), ErrorKind::WrongChart);
    pull_anonymously(&server, "", "1.2").unwrap();
    assert_eq!(pull_anonymously(&server, "", "1.1").unwrap_err().kind(), ErrorKind::WrongChart);
    let other_name = pull_anonymously(&server, "2:1.2.0", "").unwrap_err();
    let advised = other_name.to_string().split("/charts/db").last().unwrap().to_owned();
    pull_anonymously(&server, &advised, "").unwrap();
}

fn repository_pointing_to(registry: &Server, suffix: &str, digest: &str) -> Server {
    let url = format!("oci://{}/charts/db{suffix}", registry.host);
    let entry = json!({"version": "1.2.0", "urls": [url], "digest": digest});
    let index = json!({"apiVersion": "v1", "entries": {"db": [entry]}}).to_string();
    Server::start(move |_| Reply::ok(&index))
}

fn fetch(repository: &Server, access: Access) -> Result<Archive> {
    let query = ChartQuery::new("db").version("^1").in_repository(&repository.url);
    Workspace::new().client().fetch_chart(&query, &plain(access))
}

#[test]
fn a_repositorys_index_may_point_to_a_registry() {
    let (server, chart) = (Server::start(registry), package("db", "1.2.0"));
    let by_digest = format!("@sha256:{}", sha256(manifest("1.2.0")));
    for suffix in [":1.2.0", "", &by_digest] {
        for digest in [String::new(), sha256(&chart), sha256(manifest("1.2.0"))] {
            let archive =
                fetch(&repository_pointing_to(&server, suffix, &digest), login()).unwrap();
            assert_eq!((archive.file_name(), archive.bytes()), ("db-1.2.0.tgz", &chart[..]));
        }
    }
    let failure = |suffix, digest| {
        fetch(&repository_pointing_to(&server, suffix, digest), login()).unwrap_err().kind()
    };
    let other_digest = sha256("other");
    assert_eq!(failure(":1.0.0", ""), ErrorKind::WrongChart);
    assert_eq!(failure(":1.2.0", &other_digest), ErrorKind::DigestMismatch);
}

#[test]
fn that_registry_gets_the_repositorys_credentials_only_on_request() {
    let server = Server::start(private_registry);
    let (repository, mut access) = (repository_pointing_to(&server, "", ""), login());
    assert_eq!(fetch(&repository, login()).unwrap_err().kind(), ErrorKind::Unauthorized);
    assert!(server.saw_only_anonymous_requests());
    access.pass_credentials = true;
    fetch(&repository, access).unwrap();
}

#[test]
fn a_dependency_from_there_is_pulled_once_and_then_cached() {
    let (server, workspace) = (Server::start(registry), Workspace::new());
    let repository = repository_pointing_to(&server, ":1.2.0", &sha256(package("db", "1.2.0")));
    declare(&workspace, &[("db", "1.x", &repository.url)]);
    update(&workspace).unwrap();
    update(&workspace).unwrap();
    assert_eq!(workspace.names("app/charts"), ["db-1.2.0.tgz"]);
    assert_eq!(server.count("/manifests/1.2.0"), 1);
}
