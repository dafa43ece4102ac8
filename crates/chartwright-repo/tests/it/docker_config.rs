//! The credential fields of Docker's `config.json`, and the scope of a token.

use chartwright_repo::{Access, Archive, Result};
use serde_json::{Value, json};

use crate::registries::{plain, private_registry, pull, registry, token_registry};
use crate::server::{Reply, Server};
use crate::workspace::{BASIC, Workspace};

fn pull_with(server: &Server, entry: Value) -> Result<Archive> {
    let workspace = Workspace::new();
    let config = json!({"auths": {&server.host: entry}});
    workspace.write("config/registry/config.json", config.to_string());
    pull(&workspace, server, ":1.0.0", "", plain(Access::default()))
}

fn issuer() -> Server {
    Server::start(|_| Reply::ok(r#"{"token": "granted"}"#))
}

#[test]
fn a_password_is_found_in_any_of_its_fields() {
    let (server, auth) = (Server::start(private_registry), &BASIC["Basic ".len()..]);
    for entry in [
        json!({"Username": "ci", "Password": "hunter2", "auth": ""}),
        json!({"auth": auth, "username": "ci", "password": "old"}),
        json!({"auth": auth, "identitytoken": "unused", "registrytoken": "unused"}),
        json!({"auth": format!("{}\n{}\n", &auth[..8], &auth[8..])}),
    ] {
        pull_with(&server, entry).unwrap();
    }
    let error = pull_with(&server, json!({"auth": "ci:hunter2"})).unwrap_err().to_string();
    assert!(error.contains("config.json: the `auth` of") && !error.contains("hunter2"), "{error}");
}

#[test]
fn a_registry_token_is_sent_as_it_is_and_an_identity_token_is_traded() {
    let issuer = issuer();
    let server = Server::start(token_registry(&issuer.url));
    pull_with(&server, json!({"registrytoken": "granted", "auth": "YTpi"})).unwrap();
    assert!(issuer.requests().is_empty());
    pull_with(&server, json!({"identitytoken": "lasting", "auth": "YTo="})).unwrap();
    assert!(issuer.requests()[0].body.contains("refresh_token=lasting"));
}

#[test]
fn a_token_is_always_asked_for_the_charts_repository() {
    let own = "scope=repository%3Acharts%2Fdb%3Apull";
    for (scope, expected) in [
        ("", own.to_owned()),
        ("repository:charts/db:pull", own.into()),
        ("x", format!("{own}&scope=x")),
    ] {
        let issuer = issuer();
        let challenge = format!(r#"Bearer realm="{}/token",scope="{scope}""#, issuer.url);
        let server = Server::start(move |request| match request.authorization() {
            Some(_) => registry(request),
            None => Reply::status(401).header("WWW-Authenticate", &challenge),
        });
        pull_with(&server, json!({})).unwrap();
        assert_eq!(issuer.requests()[0].target, format!("/token?{expected}"));
    }
}
