//! Requests to one registry, which answer its challenges.

use serde::Deserialize;
use ureq::http::StatusCode;
use url::{Url, form_urlencoded};

use super::challenge::Challenge;
use super::logins;
use crate::http::{MIB, Request, Response, address};
use crate::{Access, Client, Credentials, Error, ErrorKind, Result};

pub(super) struct Session<'a> {
    client: &'a Client,
    access: &'a Access,
    host: &'a str,
    base: Url,
    /// What to ask a token for if the challenge does not say.
    scope: Option<String>,
    authorization: Option<String>,
}

#[derive(Deserialize)]
struct TokenAnswer {
    token: Option<String>,
    access_token: Option<String>,
}

impl<'a> Session<'a> {
    pub(super) fn new(client: &'a Client, host: &'a str, access: &'a Access) -> Result<Self> {
        let scheme = if access.plain_http { "http" } else { "https" };
        let server = match host {
            "docker.io" => "registry-1.docker.io",
            other => other,
        };
        Ok(Self {
            client,
            access,
            host,
            base: address::parse(&format!("{scheme}://{server}/v2/"))?,
            scope: None,
            authorization: None,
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
        let helm = self.client.settings.helm_version;
        helm.tries_plain_http_on_loopback()
            && address::is_loopback(&self.base)
            && self.base.set_scheme("http").is_ok()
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
        let credentials = match &self.access.credentials {
            Some(given) => Some(given.clone()),
            None => logins::find(&self.client.settings, self.host)?,
        };
        let Challenge::Bearer { realm, service, scope } = challenge else {
            return Ok(credentials.as_ref().map(Credentials::basic_header));
        };
        let mut parameters = Vec::from_iter(service.as_deref().map(|name| ("service", name)));
        let scope = scope.or_else(|| self.scope.clone());
        let scopes = scope.iter().flat_map(|scopes| scopes.split(' '));
        parameters.extend(scopes.map(|scope| ("scope", scope)));
        let token = self.fetch_token(address::parse(&realm)?, &parameters, credentials.as_ref())?;
        Ok(Some(format!("Bearer {token}")))
    }

    fn fetch_token(
        &self,
        realm: Url,
        parameters: &[(&str, &str)],
        credentials: Option<&Credentials>,
    ) -> Result<String> {
        let shown = address::redact(realm.as_str());
        if credentials.is_some() && self.base.scheme() == "https" && realm.scheme() != "https" {
            let message = format!("{} wants credentials sent unencrypted to {shown}", self.host);
            return Err(Error::new(ErrorKind::Tls, message));
        }
        let mut request = Request::get(realm, &self.access.tls, MIB);
        match credentials {
            Some(token) if token.username.is_empty() => {
                request.form = Some(refresh_form(&token.password, parameters));
            }
            login => {
                request.url.query_pairs_mut().extend_pairs(parameters);
                request = request.with_login(login);
            }
        }
        let answer = serde_json::from_slice::<TokenAnswer>(&self.client.get(&request)?).ok();
        let tokens = answer.into_iter().flat_map(|answer| [answer.token, answer.access_token]);
        let token = tokens.flatten().find(|token| !token.is_empty());
        token.ok_or_else(|| Error::new(ErrorKind::Unauthorized, format!("{shown} gave no token")))
    }
}

/// The OAuth 2 request that trades an identity token for an access token.
fn refresh_form(identity_token: &str, parameters: &[(&str, &str)]) -> String {
    form_urlencoded::Serializer::new(String::new())
        .append_pair("grant_type", "refresh_token")
        .append_pair("refresh_token", identity_token)
        .append_pair("client_id", "chartwright")
        .extend_pairs(parameters)
        .finish()
}
