//! Proxies that answer for a host which does not exist.

use std::sync::Arc;

use chartwright_repo::Access;

use crate::server::Server;
use crate::tls::Identity;
use crate::workspace::{BASIC, Workspace, repository};

#[test]
fn plain_http_is_asked_of_the_proxy() {
    let (proxy, mut workspace) = (Server::start(repository), Workspace::new());
    workspace.settings.proxies.http = Some(format!("ci:hunter2@{}", proxy.host));
    workspace.fetch_db("http://charts.example.test", &Access::default()).unwrap();
    let request = &proxy.requests()[0];
    assert_eq!(request.target, "http://charts.example.test/index.yaml");
    assert_eq!(request.header("host"), Some("charts.example.test"));
    assert_eq!(
        (request.header("proxy-authorization"), request.authorization()),
        (Some(BASIC), None)
    );
}

#[test]
fn https_goes_through_a_tunnel_without_the_proxy_login() {
    let (site, mut workspace) =
        (Identity::authority("charts.example.test", 4000), Workspace::new());
    let proxy = Server::listen("http", Some(Arc::new(site.server_config(None))), repository);
    workspace.settings.proxies.https = Some(format!("http://ci:hunter2@{}", proxy.host));
    workspace.fetch_db("https://charts.example.test", &site.trusted(&workspace)).unwrap();
    let [tunnel, inner, ..] = &proxy.requests()[..] else { panic!("no tunnel") };
    assert_eq!((&*tunnel.method, &*tunnel.target), ("CONNECT", "charts.example.test:443"));
    assert_eq!(tunnel.header("proxy-authorization"), Some(BASIC));
    assert_eq!((&*inner.target, inner.header("proxy-authorization")), ("/index.yaml", None));
}

#[test]
fn loopback_needs_no_proxy() {
    let (proxy, server, mut workspace) =
        (Server::start(repository), Server::start(repository), Workspace::new());
    workspace.settings.proxies.http = Some(proxy.url.clone());
    workspace.fetch_db(&server.url, &Access::default()).unwrap();
    assert!(proxy.requests().is_empty());
}
