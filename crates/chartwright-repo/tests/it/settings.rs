//! Helm's `repositories.yaml`.

use chartwright_repo::{Access, Added, ErrorKind, Repository};

use crate::server::{Reply, Server};
use crate::workspace::{Workspace, login, private_repository, repository};

const FILE: &str = "config/repositories.yaml";

#[test]
fn a_new_file_is_as_helm_writes_it() {
    let (server, workspace) = (Server::start(private_repository), Workspace::new());
    workspace
        .client()
        .add_repository(&Repository::new("yes", &server.url, login()), false)
        .unwrap();
    let expected = format!(
        r#"apiVersion: ""
generated: "0001-01-01T00:00:00Z"
repositories:
- caFile: ""
  certFile: ""
  insecure_skip_tls_verify: false
  keyFile: ""
  name: "yes"
  pass_credentials_all: false
  password: hunter2
  url: {}
  username: ci
"#,
        server.url
    );
    assert_eq!(workspace.read(FILE), expected);
    assert_eq!(workspace.read("cache/repository/yes-charts.txt"), "db\nweb\n");
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(workspace.path(FILE).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn unknown_settings_survive_every_change() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    workspace.write(FILE, "\u{feff}future: 12345678901234567\r\nrepositories:\r\n- {name: a, url: x, mirror: m}\r\n- {name: b, url: x, weight: 3}");
    let client = workspace.client();
    client.add_repository(&Repository::new("a", &server.url, Access::default()), true).unwrap();
    client.add_repository(&Repository::new("c", &server.url, Access::default()), false).unwrap();
    client.remove_repository("c").unwrap();
    let text = workspace.read(FILE);
    for kept in ["future: 12345678901234567\n", "mirror: m\n", "weight: 3\n", &server.url] {
        assert!(text.contains(kept), "{kept} is missing from {text}");
    }
    assert_eq!(client.repositories().unwrap().len(), 2);
    assert_eq!(workspace.names("cache/repository"), ["a-charts.txt", "a-index.yaml"]);
}

#[test]
fn a_name_is_taken_over_only_on_request() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    let add = |access, replace| {
        workspace.client().add_repository(&Repository::new("a", &server.url, access), replace)
    };
    assert_eq!(add(login(), false).unwrap(), Added::Stored);
    assert_eq!(add(login(), false).unwrap(), Added::Unchanged);
    assert_eq!(add(Access::default(), false).unwrap_err().kind(), ErrorKind::Invalid);
    assert_eq!(add(Access::default(), true).unwrap(), Added::Stored);
    assert!(!workspace.read(FILE).contains("hunter2"));
}

#[test]
fn a_malformed_file_is_reported_and_left_alone() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    for text in ["apiVersion: v1\nrepositories: a: b\n", "apiVersion: v1\nrepositories: none\n"] {
        workspace.write(FILE, text);
        let added =
            workspace.client().add_repository(&Repository::new("a", &server.url, login()), false);
        let error = added.unwrap_err();
        assert!(error.to_string().contains("repositories.yaml:2: "), "{error}");
        assert_eq!(workspace.read(FILE), text);
    }
}

#[test]
fn a_failed_update_keeps_the_old_index_and_lets_the_others_go_on() {
    let (broken, good, workspace) =
        (Server::start(|_| Reply::ok("{")), Server::start(repository), Workspace::new());
    workspace.write(
        FILE,
        format!(
            "repositories: [{{name: a, url: '{}'}}, {{name: b, url: '{}'}}]",
            broken.url, good.url
        ),
    );
    workspace.write("cache/repository/a-index.yaml", "old");
    let outcomes = workspace.client().update_repositories(&[]).unwrap();
    assert_eq!(Vec::from_iter(outcomes.iter().map(|(_, outcome)| outcome.is_ok())), [false, true]);
    assert_eq!(workspace.read("cache/repository/a-index.yaml"), "old");
}

#[test]
fn additions_at_the_same_time_all_arrive() {
    let (server, workspace) = (Server::start(repository), Workspace::new());
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let (client, added) =
                (workspace.client(), Repository::new(name, &server.url, Access::default()));
            scope.spawn(move || client.add_repository(&added, false).unwrap());
        }
    });
    assert_eq!(workspace.client().repositories().unwrap().len(), 4);
}
