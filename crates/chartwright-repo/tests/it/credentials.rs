//! Credentials reach the server they belong to, and no other server or message.

use chartwright_repo::{Access, ChartQuery, ErrorKind, Repository};

use crate::server::{Reply, Server};
use crate::workspace::{BASIC, Workspace, index, login, private_repository, repository};

#[test]
fn they_may_be_given_stored_or_part_of_the_url() {
    let (server, workspace) = (Server::start(private_repository), Workspace::new());
    let (client, anonymous) = (workspace.client(), Access::default());
    assert_eq!(
        workspace.fetch_db(&server.url, &anonymous).unwrap_err().kind(),
        ErrorKind::Unauthorized
    );
    workspace.fetch_db(&server.url, &login()).unwrap();
    Workspace::new().fetch_db(&format!("http://ci:hunter%32@{}", server.host), &anonymous).unwrap();

    client
        .add_repository(&Repository::new("main", format!("{}/a", server.url), login()), false)
        .unwrap();
    client.fetch_chart(&ChartQuery::new("main/web"), &anonymous).unwrap();
    client.fetch_file(&format!("{}/a/index.yaml", server.url), &anonymous).unwrap();
    let outside = client.fetch_file(&format!("{}/ab/index.yaml", server.url), &anonymous);
    assert_eq!(outside.unwrap_err().kind(), ErrorKind::Unauthorized);
}

#[test]
fn they_follow_a_redirect_within_the_server() {
    let server = Server::start(|request| match request.path().strip_prefix("/old") {
        Some(rest) => Reply::redirect(rest),
        None => private_repository(request),
    });
    Workspace::new().fetch_db(&format!("{}/old", server.url), &login()).unwrap();
    assert_eq!(server.count(".tgz"), 2);
}

#[test]
fn they_never_follow_a_redirect_to_another_server() {
    let storage = Server::start(repository);
    let elsewhere = storage.url.clone();
    let server =
        Server::start(move |request| Reply::redirect(&format!("{elsewhere}{}", request.target)));
    let mut access = login();
    access.pass_credentials = true;
    Workspace::new().fetch_db(&server.url, &access).unwrap();
    Workspace::new()
        .fetch_db(&format!("http://ci:hunter2@{}", server.host), &Access::default())
        .unwrap();
    assert!(storage.saw_only_anonymous_requests());
}

#[test]
fn another_server_in_the_index_gets_them_only_on_request() {
    let storage = Server::start(repository);
    let index = index(&format!("{}/", storage.url));
    let server = Server::start(move |_| Reply::ok(&index));
    let mut access = login();
    Workspace::new().fetch_db(&server.url, &access).unwrap();
    assert!(storage.saw_only_anonymous_requests());

    access.pass_credentials = true;
    Workspace::new().fetch_db(&server.url, &access).unwrap();
    assert_eq!(storage.requests()[1].authorization(), Some(BASIC));
}

#[test]
fn they_stay_out_of_errors_and_debug_output() {
    let server = Server::start(|_| Reply::status(403));
    let url = format!("http://ci:hunter2@{}/?token=hunter2", server.host);
    let error = Workspace::new().fetch_db(&url, &Access::default()).unwrap_err();
    let text = format!("{error} {error:?} {:?}", login());
    assert!(text.contains("403") && !text.contains("hunter2"), "{text}");
}
