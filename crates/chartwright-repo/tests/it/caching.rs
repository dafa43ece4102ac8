//! Runs over many releases: what is asked of a server, and what comes from the cache.

use std::fs;

use chartwright_repo::{Access, ArtifactQuery, ChartQuery, Client, ErrorKind};
use serde_json::json;

use crate::registries::{manifest, plain, private_registry, registry};
use crate::server::{Reply, Server};
use crate::workspace::{Workspace, login, package, repository, sha256};

fn offline(workspace: &Workspace) -> Client {
    let mut settings = workspace.settings.clone();
    settings.offline = true;
    Client::new(settings)
}

fn artifact(server: &Server, set: impl FnOnce(&mut ArtifactQuery)) -> ArtifactQuery {
    let mut query = ArtifactQuery::new(format!("oci://{}/charts/db", server.host));
    set(&mut query);
    query
}

#[test]
fn one_index_serves_a_run_and_pinned_versions_need_no_request_later() {
    let (workspace, server) = (Workspace::new(), Server::start(repository));
    let query = |version| ChartQuery::new("db").in_repository(&server.url).version(version);
    let fetch = |client: Client, versions: &[&'static str]| {
        client.side_by_side(versions, |version| {
            client
                .fetch_chart_cached(&query(*version), &Access::default())
                .unwrap()
                .bytes()
                .to_vec()
        })
    };
    let cold = fetch(workspace.client(), &["1.0.0", "1.2.0", "1.0.0", "~1.2"]);
    assert_eq!(cold, ["1.0.0", "1.2.0", "1.0.0", "1.2.0"].map(|it| package("db", it)));
    assert_eq!(server.count("index.yaml"), 1);

    let asked = server.requests().len();
    assert_eq!(fetch(workspace.client(), &["1.0.0", "1.2.0"]), cold[..2]);
    assert_eq!(fetch(offline(&workspace), &["~1.2"]), cold[3..]);
    assert_eq!(server.requests().len(), asked);

    fetch(workspace.client(), &["~1.2"]);
    assert_eq!(server.count("index.yaml"), 2, "a range is resolved again");
    let missing = offline(&workspace).fetch_chart_cached(&query("2.0.0-rc.1"), &Access::default());
    assert_eq!(missing.unwrap_err().kind(), ErrorKind::Offline);
}

#[test]
fn a_damaged_archive_in_the_cache_is_fetched_again() {
    let (workspace, server) = (Workspace::new(), Server::start(repository));
    let query = ChartQuery::new("db").in_repository(&server.url).version("1.0.0");
    let fetch = || workspace.client().fetch_chart_cached(&query, &Access::default()).unwrap();
    let digest = sha256(fetch().bytes());
    workspace.write(&format!("cache/content/{}/{digest}.chart", &digest[..2]), "damaged");
    assert_eq!(fetch().bytes(), package("db", "1.0.0"));
}

#[test]
fn an_artifact_is_chosen_by_digest_then_constraint_then_tag() {
    let (workspace, server) = (Workspace::new(), Server::start(registry));
    let digest = format!("sha256:{}", sha256(manifest("1.2.0")));
    for (tag, constraint, filter, digest, version, is_pinned) in [
        ("1.10.0+b1", None, None, None, "1.10.0+b1", true),
        ("1.0.0", Some("1.x"), None, None, "1.10.0+b1", false),
        ("1.0.0", Some(">=0.0.0-0"), Some("-rc"), None, "2.0.0-rc.1", false),
        ("1.0.0", Some("1.x"), None, Some(digest), "1.2.0", true),
    ] {
        let query = artifact(&server, |query| {
            query.tag = Some(tag.into());
            query.constraint = constraint.map(str::to_owned);
            query.tag_filter = filter.map(str::to_owned);
            query.digest = digest;
        });
        let fetch = || workspace.client().fetch_artifact_chart(&query, &Access::default()).unwrap();
        assert_eq!(fetch().bytes(), package("db", version));
        let asked = server.requests().len();
        assert_eq!(fetch().bytes(), package("db", version));
        assert_eq!(server.requests().len() == asked, is_pinned, "{version}");
    }
}

#[test]
fn an_artifact_may_hold_any_chart_or_any_files() {
    let bytes = package("other", "9.9.9");
    let layers =
        json!({"layers": [{"mediaType": "x", "digest": format!("sha256:{}", sha256(&bytes))}]});
    let server = Server::start(move |request| match request.path().rsplit('/').next().unwrap() {
        "list" => Reply::ok(r#"{"tags": ["v1.1.0", "v1.0.0", "main"]}"#),
        "v1.1.0" => Reply::ok(layers.to_string()),
        blob if blob.starts_with("sha256:") => Reply::ok(&bytes),
        _ => Reply::status(404),
    });
    let (workspace, access) = (Workspace::new(), Access::default());
    let query = artifact(&server, |query| query.constraint = Some("^1".into()));
    let archive = workspace.client().fetch_artifact_chart(&query, &access).unwrap();
    assert_eq!(archive.file_name(), "other-9.9.9.tgz");
    let folder = workspace.client().fetch_artifact(&query, &access).unwrap();
    assert!(fs::read_to_string(folder.join("other/Chart.yaml")).unwrap().contains("9.9.9"));
    assert_eq!(offline(&workspace).fetch_artifact(&query, &access).unwrap(), folder);
}

#[test]
fn a_stored_login_goes_to_its_own_registry_alone() {
    let workspace = Workspace::new();
    let (own, other) = (Server::start(private_registry), Server::start(private_registry));
    workspace.client().login(&own.host, &plain(login())).unwrap();
    let fetch = |server| {
        let query = artifact(server, |query| query.tag = Some("1.0.0".into()));
        workspace.client().fetch_artifact_chart(&query, &Access::default())
    };
    assert!(fetch(&own).is_ok());
    assert_eq!(fetch(&other).unwrap_err().kind(), ErrorKind::Unauthorized);
    assert!(other.saw_only_anonymous_requests());
}
