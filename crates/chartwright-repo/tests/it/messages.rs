//! No credential and no control character gets into a message, `Debug` output or a lock.

use std::fs;

use chartwright_repo::{Access, ChartQuery, Credentials, DependencyList, IndexBuilder, Repository};

use crate::dependencies::{build, declare, update};
use crate::server::{Reply, Server};
use crate::workspace::{Workspace, login, private_repository};

#[track_caller]
fn assert_clean(shown: impl std::fmt::Debug) {
    let text = format!("{shown:?}");
    assert!(!text.contains("hunter2"), "{text}");
}

#[test]
fn debug_output_has_no_credentials() {
    let (url, mut workspace) = ("https://ci:hunter2@example.test/a?sig=hunter2", Workspace::new());
    assert_clean(ChartQuery::new(url).in_repository(url));
    assert_clean(Repository::new("main", url, login()));
    assert_clean(Credentials::new("hunter2", ""));
    let mut builder = IndexBuilder::default();
    builder.url = Some(url.into());
    assert_clean(builder);
    declare(&workspace, &[("db", "1.x", url)]);
    assert_clean(DependencyList::of(workspace.path("app")).unwrap());
    workspace.settings.proxies.http = Some("hunter2@example.test:3128".into());
    assert_clean(workspace.client());
}

#[test]
fn errors_and_events_have_no_credentials() {
    let failing = Server::start(|_| Reply::status(503));
    let host = failing.host.clone();
    let location = format!("http://ci:hunter2@{host}/a?sig=hunter2");
    let redirecting = Server::start(move |_| Reply::redirect(&location));
    let workspace = Workspace::new();
    let client = workspace.client().observed_by(|event| assert_clean(event));
    for url in [
        redirecting.url.clone(),
        format!("http://ci:hunter2@{host}/a?sig=hunter2"),
        format!("http://ci:hunter2/x@{host}/a"),
        format!("oci://ci:hunter2@{host}/a"),
        format!("oci://ci:hunter2/x@{host}/a"),
        format!("ftp://hunter2@{host}/a"),
        format!("ci:hunter2@{host}/a"),
        format!("ci:hunter2@{host}"),
    ] {
        let access = Access::default();
        for query in [ChartQuery::new(&url), ChartQuery::new("db").in_repository(&url)] {
            assert_clean(client.fetch_chart(&query, &access).unwrap_err());
        }
        assert_clean(client.login(&url, &login()).unwrap_err());
        assert_clean(client.remove_repository(&url).unwrap_err());
        assert_clean(
            client.add_repository(&Repository::new(&url, "main", access), false).unwrap_err(),
        );
        declare(&workspace, &[("db", "1.x", &url)]);
        assert_clean(update(&workspace).unwrap_err());
    }
}

#[test]
fn settings_that_do_not_parse_are_not_quoted() {
    let workspace = Workspace::new();
    for password in ["*hunter2", "!!int hunter2", "\"hunter2", "{hunter2"] {
        let text = format!("repositories:\n- name: a\n  password: {password}\n");
        workspace.write("config/repositories.yaml", text);
        assert_clean(workspace.client().repositories().unwrap_err());
    }
    workspace.write("config/registry/config.json", r#"{"auths": {"a": {"auth": hunter2}}}"#);
    assert_clean(workspace.client().logout("a").unwrap_err());
}

#[test]
fn a_lock_does_not_get_the_password_in_a_named_repositorys_url() {
    let (server, workspace) = (Server::start(private_repository), Workspace::new());
    let url = format!("http://ci:hunter2@{}", server.host);
    let repository = Repository::new("main", &url, Access::default());
    workspace.client().add_repository(&repository, false).unwrap();
    declare(&workspace, &[("db", "1.0.0", "@main")]);
    update(&workspace).unwrap();
    assert_clean(workspace.read("app/Chart.lock"));
    fs::remove_dir_all(workspace.path("cache")).unwrap();
    build(&workspace).unwrap();

    // Helm's lock for the name is the same as ours for the URL.
    declare(&workspace, &[("db", "1.0.0", &url)]);
    update(&workspace).unwrap();
    declare(&workspace, &[("db", "1.0.0", "@main")]);
    assert_clean(build(&workspace).unwrap());
}

#[test]
fn control_characters_from_an_index_are_escaped() {
    let index =
        r#"{"apiVersion": "v1", "entries": {"db": [{"version": "\u001b[2J\n", "urls": ["a"]}]}}"#;
    let server = Server::start(move |_| Reply::ok(index));
    let error = Workspace::new().fetch_db(&server.url, &Access::default()).unwrap_err();
    assert!(error.to_string().contains(r"\u{1b}[2J\n"), "{error}");
}
