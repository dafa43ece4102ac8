//! Sends requests to one registry, and authenticates when it asks.

use std::collections::BTreeSet;

use chartwright::internal::CommandDifferences;
use serde::Deserialize;
use ureq::http::StatusCode;
use url::{Url, form_urlencoded};

use super::challenge::Challenge;
use super::logins::{self, Login};
use crate::http::{MIB, Request, Response, address};
use crate::{Access, Client, Credentials, Error, ErrorKind, Result};

pub(super) struct Session<'a> {
    client: &'a Client,
    access: &'a Access,
    host: &'a str,
    base: Url,
    /// What a token is asked for, besides what the challenge names.
    scope: Option<String>,
    authorization: Option<String>,
    /// Whether a registry on loopback that speaks no TLS is asked again over HTTP.
    pub tries_http: bool,
}

#[derive(Deserialize)]
struct TokenAnswer {
    token: Option<String>,
    access_token: Option<String>,
}

pub(super) fn api_url(host: &str, access: &Access) -> Result<Url> {
    let scheme = if access.plain_http { "http" } else { "https" };
    let server = match host {
        "docker.io" => "registry-1.docker.io",
        other => other,
    };
    address::parse(&format!("{scheme}://{server}/v2/"))
}

impl<'a> Session<'a> {
    pub(super) fn new(client: &'a Client, host: &'a str, access: &'a Access) -> Result<Self> {
        Ok(Self {
            client,
            access,
            host,
            base: api_url(host, access)?,
            scope: None,
            authorization: None,
            tries_http: client.settings.helm_version.tries_plain_http_on_loopback(),
        })
    }

    pub(super) fn for_pulling(mut self, path: &str) -> Self {
        self.scope = Some(format!("repository:{path}:pull"));
        self
    }

    /// Fetches `link`, which is relative to `/v2/`.
    pub(super) fn get(&mut self, link: &str, accept: &str, limit: u64) -> Result<Response> {
        let mut response = match self.send(link, accept, limit) {
            Err(error) if error.kind() == ErrorKind::Tls && self.fall_back_to_http() => {
                let retried = self.send(link, accept, limit).ok();
                let understood = retried.filter(|answer| answer.status != StatusCode::BAD_REQUEST);
                understood.ok_or(error)?
            }
            sent => sent?,
        };
        if let Some(challenge) = self.challenge_in(&response) {
            self.authorization = self.answer(challenge)?;
            response = self.send(link, accept, limit)?;
        }
        response.successful()
    }

    fn send(&self, link: &str, accept: &str, limit: u64) -> Result<Response> {
        let url = crate::http::join(&self.base, link)?;
        let is_registry = address::is_same_server(&self.base, &url);
        self.client.send(&Request {
            authorization: self.authorization.clone().filter(|_| is_registry),
            accept,
            ..Request::get(url, &self.access.tls, limit)
        })
    }

    fn fall_back_to_http(&mut self) -> bool {
        self.tries_http && address::is_loopback(&self.base) && self.base.set_scheme("http").is_ok()
    }

    /// Only the registry may ask for credentials, not a server that it redirects to.
    fn challenge_in(&self, response: &Response) -> Option<Challenge> {
        let is_registry = address::is_same_server(&self.base, &response.url);
        if response.status != StatusCode::UNAUTHORIZED || !is_registry {
            return None;
        }
        let headers = response.headers.get_all("WWW-Authenticate");
        headers.iter().find_map(|header| Challenge::parse(header.to_str().ok()?))
    }

    fn answer(&self, challenge: Challenge) -> Result<Option<String>> {
        let login = match &self.access.credentials {
            Some(given) => Login::from(given.clone()),
            None if self.access.withhold_logins => Login::default(),
            None => logins::find(&self.client.settings, self.host)?,
        };
        let Challenge::Bearer { realm, service, scope } = challenge else {
            let nameless = || Credentials::unless_empty("", &login.identity_token);
            return Ok(login.password.clone().or_else(nameless).map(|it| it.basic_header()));
        };
        if !login.registry_token.is_empty() {
            return Ok(Some(format!("Bearer {}", login.registry_token)));
        }
        let scopes = self.scope.iter().chain(&scope).flat_map(|list| list.split_whitespace());
        let scopes = Vec::from_iter(BTreeSet::from_iter(scopes));
        let service = service.as_deref().filter(|name| !name.is_empty());
        let token = self.fetch_token(address::parse(&realm)?, service, &scopes, &login)?;
        Ok(Some(format!("Bearer {token}")))
    }

    fn fetch_token(
        &self,
        realm: Url,
        service: Option<&str>,
        scopes: &[&str],
        login: &Login,
    ) -> Result<String> {
        let shown = address::redact(realm.as_str());
        if !login.is_empty() && self.base.scheme() == "https" && realm.scheme() != "https" {
            let message = format!("{} wants credentials sent unencrypted to {shown}", self.host);
            return Err(Error::new(ErrorKind::Tls, message));
        }
        let mut request = Request::get(realm, &self.access.tls, MIB);
        if login.identity_token.is_empty() {
            let service = service.map(|name| ("service", name));
            let scopes = scopes.iter().map(|scope| ("scope", scope));
            request.url.query_pairs_mut().extend_pairs(service).extend_pairs(scopes);
            request = request.with_login(login.password.as_ref());
        } else {
            request.form = Some(refresh_form(&login.identity_token, service, scopes));
        }
        let answer = serde_json::from_slice::<TokenAnswer>(&self.client.get(&request)?).ok();
        let tokens = answer.into_iter().flat_map(|answer| [answer.token, answer.access_token]);
        let token = tokens.flatten().find(|token| !token.is_empty());
        token.ok_or_else(|| Error::new(ErrorKind::Unauthorized, format!("{shown} gave no token")))
    }
}

/// The OAuth 2 request that trades an identity token for an access token.
fn refresh_form(identity_token: &str, service: Option<&str>, scopes: &[&str]) -> String {
    let scope = (!scopes.is_empty()).then(|| ("scope", scopes.join(" ")));
    form_urlencoded::Serializer::new(String::new())
        .append_pair("grant_type", "refresh_token")
        .append_pair("refresh_token", identity_token)
        .append_pair("client_id", "chartwright")
        .extend_pairs(service.map(|name| ("service", name)))
        .extend_pairs(scope)
        .finish()
}
