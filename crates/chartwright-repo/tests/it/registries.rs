//! OCI registries: tags, digests, challenges and stored logins.

use chartwright::HelmVersion;
use chartwright_repo::{Access, Archive, ChartQuery, Credentials, ErrorKind, Result};
use serde_json::{Value, json};

use crate::server::{Reply, Request, Server};
use crate::tls::Identity;
use crate::workspace::{BASIC, DB_VERSIONS, Workspace, login, package, sha256};

pub fn manifest(version: &str) -> String {
    let digest = format!("sha256:{}", sha256(package("db", version)));
    json!({"layers": [{"mediaType": "application/vnd.cncf.helm.chart.content.v1.tar+gzip", "digest": digest}]}).to_string()
}

/// Holds `charts/db`, and lists its tags on two pages.
pub fn registry(request: &Request) -> Reply {
    for version in DB_VERSIONS {
        let ends_with = |end: String| request.target.ends_with(&end);
        if ends_with(version.replace('+', "_")) || ends_with(sha256(manifest(version))) {
            return Reply::ok(manifest(version));
        }
        if ends_with(sha256(package("db", version))) {
            return Reply::ok(package("db", version));
        }
    }
    match request.target.as_str() {
        "/v2/" => Reply::ok("{}"),
        "/v2/charts/db/tags/list" => Reply::ok(r#"{"tags": ["1.0.0", "latest", "1.2.0"]}"#)
            .header("Link", r#"</v2/charts/db/tags/list?page=2>; rel="next""#),
        "/v2/charts/db/tags/list?page=2" => {
            Reply::ok(r#"{"tags": ["1.10.0_b1", "2.0.0-rc.1", "99"]}"#)
        }
        _ => Reply::status(404),
    }
}

pub fn private_registry(request: &Request) -> Reply {
    match request.authorization() {
        Some(BASIC) => registry(request),
        _ => Reply::status(401).header("WWW-Authenticate", r#"Basic realm="test""#),
    }
}

pub fn token_registry(realm: &str) -> impl Fn(&Request) -> Reply + use<> {
    let challenge = format!(r#"Bearer realm="{realm}/token",service="test""#);
    move |request| match request.authorization() {
        Some("Bearer granted") => registry(request),
        _ => Reply::status(401).header("WWW-Authenticate", &challenge),
    }
}

pub fn plain(mut access: Access) -> Access {
    access.plain_http = true;
    access
}

pub fn pull(
    workspace: &Workspace,
    server: &Server,
    suffix: &str,
    version: &str,
    access: Access,
) -> Result<Archive> {
    let query =
        ChartQuery::new(format!("oci://{}/charts/db{suffix}", server.host)).version(version);
    workspace.client().fetch_chart(&query, &access)
}

pub fn pull_anonymously(server: &Server, suffix: &str, version: &str) -> Result<Archive> {
    pull(&Workspace::new(), server, suffix, version, plain(Access::default()))
}

#[test]
fn a_chart_is_found_by_constraint_tag_or_digest() {
    let server = Server::start(registry);
    let digest = format!("@sha256:{}", sha256(manifest("1.2.0")));
    for (suffix, wanted, version) in [
        ("", "", "1.10.0+b1"),
        ("", "~1.2", "1.2.0"),
        ("", "1.10.0+b1", "1.10.0+b1"),
        (":2.0.0-rc.1", "", "2.0.0-rc.1"),
        (&digest, "", "1.2.0"),
        (&digest, "1.2.0", "1.2.0"),
    ] {
        let archive = pull_anonymously(&server, suffix, wanted).unwrap();
        assert_eq!(archive.bytes(), package("db", version), "for {suffix} {wanted}");
    }
    assert_eq!(
        pull_anonymously(&server, ":1.0.0", "1.2.0").unwrap_err().kind(),
        ErrorKind::Invalid
    );
    assert_eq!(
        pull_anonymously(&server, &digest, "1.0.0").unwrap_err().kind(),
        ErrorKind::DigestMismatch
    );
    assert_eq!(pull_anonymously(&server, "/../x", "1.0.0").unwrap_err().kind(), ErrorKind::Invalid);
}

#[test]
fn manifests_and_layers_are_verified() {
    let wrong_layer = Server::start(|request| match request.target.contains("/blobs/") {
        true => Reply::ok(package("db", "6.6.6")),
        false => registry(request),
    });
    let wrong_header = Server::start(|request| {
        registry(request).header("Docker-Content-Digest", &format!("sha256:{}", sha256("")))
    });
    let wrong_manifest = Server::start(|_| Reply::ok(manifest("1.0.0")));
    let pinned = format!("@sha256:{}", sha256(manifest("1.2.0")));
    for (server, suffix) in
        [(wrong_layer, ":1.0.0"), (wrong_header, ":1.0.0"), (wrong_manifest, &pinned)]
    {
        assert_eq!(
            pull_anonymously(&server, suffix, "").unwrap_err().kind(),
            ErrorKind::DigestMismatch
        );
    }
}

#[test]
fn an_image_is_no_chart() {
    let server = Server::start(|_| {
        Reply::ok(manifest("1.0.0").replace("cncf.helm.chart.content", "oci.image.layer"))
    });
    let error = pull_anonymously(&server, ":1.0.0", "").unwrap_err();
    assert!(error.to_string().contains("is not a Helm chart"), "{error}");
}

#[test]
fn a_token_is_fetched_once_with_the_password_or_an_identity_token() {
    let issuer = Server::start(|_| Reply::ok(r#"{"access_token": "granted"}"#));
    let server = Server::start(token_registry(&issuer.url));
    let mut identity = Access::default();
    identity.credentials = Some(Credentials::new("", "a&b"));
    for access in [Access::default(), login(), identity] {
        pull(&Workspace::new(), &server, "", "", plain(access)).unwrap();
    }
    let [anonymous, password, refresh] = &issuer.requests()[..] else {
        panic!("not one token each")
    };
    assert_eq!(anonymous.target, "/token?service=test&scope=repository%3Acharts%2Fdb%3Apull");
    assert_eq!((anonymous.authorization(), password.authorization()), (None, Some(BASIC)));
    assert!(
        refresh.method == "POST" && refresh.body.contains("&refresh_token=a%26b&"),
        "{refresh:?}"
    );
}

#[test]
fn a_secure_registry_cannot_send_the_password_to_a_plain_issuer() {
    let (issuer, identity, workspace) =
        (Server::start(registry), Identity::authority("127.0.0.1", 4000), Workspace::new());
    let server = Server::start_tls(identity.server_config(None), token_registry(&issuer.url));
    let mut access = identity.trusted(&workspace);
    access.credentials = login().credentials;
    let error = pull(&workspace, &server, "", "", access).unwrap_err();
    assert!(error.to_string().contains("unencrypted") && issuer.requests().is_empty(), "{error}");
}

#[test]
fn storage_behind_a_redirect_gets_no_credentials_even_if_it_asks() {
    for (answer, succeeds) in [(registry as fn(&Request) -> Reply, true), (private_registry, false)]
    {
        let storage = Server::start(answer);
        let elsewhere = storage.url.clone();
        let server = Server::start(move |request| match request.target.contains("/blobs/") {
            true => Reply::redirect(&format!("{elsewhere}{}", request.target)),
            false => private_registry(request),
        });
        assert_eq!(pull(&Workspace::new(), &server, "", "", plain(login())).is_ok(), succeeds);
        assert!(storage.saw_only_anonymous_requests());
    }
}

#[test]
fn plain_http_needs_its_flag_except_on_loopback_under_helm_3() {
    let (server, mut workspace) = (Server::start(registry), Workspace::new());
    let error = pull(&workspace, &server, "", "", Access::default()).unwrap_err();
    assert!(error.to_string().contains("--plain-http"), "{error}");
    workspace.settings.helm_version = HelmVersion::V3;
    pull(&workspace, &server, "", "", Access::default()).unwrap();
}

#[test]
fn a_login_is_tried_stored_used_and_forgotten_with_all_else_kept() {
    let (server, workspace) = (Server::start(private_registry), Workspace::new());
    let (client, file) = (workspace.client(), "config/registry/config.json");
    let others = json!({"auths": {"example.test": {"auth": "YTpi", "email": "a@example.test"}}, "future": [1]});
    workspace.write(file, others.to_string());
    let stored = || serde_json::from_str::<Value>(&workspace.read(file)).unwrap();

    let mut wrong = plain(Access::default());
    wrong.credentials = Some(Credentials::new("ci", "guess"));
    assert_eq!(client.login(&server.host, &wrong).unwrap_err().kind(), ErrorKind::Unauthorized);
    assert_eq!(stored(), others);

    client.login(&format!("oci://{}/charts", server.host), &plain(login())).unwrap();
    assert_eq!(stored()["auths"][&server.host], json!({"auth": "Y2k6aHVudGVyMg=="}));
    pull(&workspace, &server, "", "", plain(Access::default())).unwrap();

    client.logout(&server.host).unwrap();
    assert_eq!(stored(), others);
    let error = pull(&workspace, &server, "", "", plain(Access::default())).unwrap_err();
    assert!(error.to_string().contains("render registry login"), "{error}");
}

#[test]
fn dockers_logins_serve_where_helm_has_none() {
    let (server, mut workspace) = (Server::start(private_registry), Workspace::new());
    let config = json!({"auths": {format!("https://{}/v1/", server.host): {"username": "ci", "password": "hunter2"}}});
    workspace.settings.docker_config = Some(workspace.write("docker.json", config.to_string()));
    let archive = pull(&workspace, &server, ":1.0.0", "", plain(Access::default())).unwrap();
    assert_eq!(archive.file_name(), "db-1.0.0.tgz");
}

#[test]
fn a_missing_credential_helper_is_named() {
    let (server, workspace) = (Server::start(private_registry), Workspace::new());
    workspace.write("config/registry/config.json", r#"{"credsStore": "not-installed"}"#);
    let error = pull(&workspace, &server, "", "", plain(Access::default())).unwrap_err();
    assert!(error.to_string().contains("docker-credential-not-installed"), "{error}");
}
