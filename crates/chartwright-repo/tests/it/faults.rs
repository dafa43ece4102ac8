//! Servers that fail, stall or lie.

use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use chartwright_repo::{Access, Error, ErrorKind};

use crate::server::{Reply, Request, Server};
use crate::workspace::{Workspace, package, repository};

/// Serves the index well, and the first `times` archives as `fault` has it.
pub fn faulty(times: usize, fault: fn(Reply) -> Reply) -> Server {
    let served = AtomicUsize::new(0);
    Server::start(move |request: &Request| {
        let is_faulty =
            request.path().ends_with(".tgz") && served.fetch_add(1, Ordering::Relaxed) < times;
        if is_faulty { fault(repository(request)) } else { repository(request) }
    })
}

fn failure(server: &Server) -> Error {
    Workspace::new().fetch_db(&server.url, &Access::default()).unwrap_err()
}

#[test]
fn passing_faults_are_retried() {
    let faults: [fn(Reply) -> Reply; 3] = [
        Reply::cut_in_half,
        |_| Reply::status(503),
        |_| Reply::status(429).header("Retry-After", "0"),
    ];
    for fault in faults {
        let archive = Workspace::new().fetch_db(&faulty(3, fault).url, &Access::default()).unwrap();
        assert_eq!(archive.bytes(), package("db", "1.10.0+b1"));
    }
}

#[test]
fn retries_come_to_an_end() {
    let server = faulty(usize::MAX, Reply::cut_in_half);
    let error = failure(&server);
    assert!(error.to_string().contains("the connection was cut"), "{error}");
    assert_eq!((error.kind(), server.count(".tgz")), (ErrorKind::Network, 4));
}

#[test]
fn refusals_are_not_retried() {
    for (status, kind) in [(401, ErrorKind::Unauthorized), (404, ErrorKind::NotFound)] {
        let server = Server::start(move |_| Reply::status(status));
        let error = failure(&server);
        assert!(error.to_string().contains(&format!("index.yaml: {status}")), "{error}");
        assert_eq!((error.kind(), server.requests().len()), (kind, 1));
    }
}

#[test]
fn an_archive_with_another_digest_is_neither_returned_nor_cached() {
    let (server, workspace) = (faulty(1, |_| Reply::ok(package("db", "6.6.6"))), Workspace::new());
    let error = workspace.fetch_db(&server.url, &Access::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DigestMismatch);
    assert!(workspace.names("cache/content").is_empty());
}

#[test]
fn an_oversized_answer_is_refused_unread() {
    let error = failure(&faulty(1, |reply| reply.promising(1 << 40)));
    assert!(error.to_string().contains("limit of 100 MiB"), "{error}");
}

#[test]
fn redirects_come_to_an_end() {
    let error = failure(&Server::start(|_| Reply::redirect("/again")));
    assert!(error.to_string().contains("more than 10 redirects"), "{error}");
}

#[test]
fn a_redirect_cannot_lead_to_a_local_file() {
    let error = failure(&Server::start(|_| Reply::redirect("file:///index.yaml")));
    assert!(error.to_string().contains("only http:// and https://"), "{error}");
}

#[test]
fn a_silent_server_times_out() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut workspace = Workspace::new();
    workspace.settings.timeout = Duration::from_millis(50);
    for scheme in ["http", "https"] {
        let url = format!("{scheme}://{}", silent.local_addr().unwrap());
        let error = workspace.fetch_db(&url, &Access::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Timeout, "{error}");
    }
}
