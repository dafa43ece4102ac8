//! HTTP with retries, size limits, and redirects that drop credentials.

pub(crate) mod address;
mod fault;
mod proxy;
mod route;
mod tls;

use std::collections::HashMap;
use std::io::Read;
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use ureq::http::{self, HeaderMap, StatusCode};
use url::Url;

use self::fault::Fault;
pub use self::proxy::Proxies;
use self::route::Route;
use crate::{Client, Credentials, Error, ErrorKind, Event, Result, Tls};

const RETRIES: u32 = 3;
const MAX_REDIRECTS: usize = 10;
/// A server's `Retry-After` is obeyed up to this.
const MAX_WAIT: Duration = Duration::from_secs(10);
pub(crate) const MIB: u64 = 1 << 20;

pub(crate) struct Request<'a> {
    pub url: Url,
    pub tls: &'a Tls,
    /// The most bytes to take.
    pub limit: u64,
    /// Goes to the server of `url` and to no other.
    pub authorization: Option<String>,
    pub accept: &'a str,
    /// Makes the request a POST.
    pub form: Option<String>,
}

impl<'a> Request<'a> {
    pub(crate) fn get(url: Url, tls: &'a Tls, limit: u64) -> Self {
        Self {
            authorization: address::embedded_credentials(&url).map(|login| login.basic_header()),
            url,
            tls,
            limit,
            accept: "*/*",
            form: None,
        }
    }

    pub(crate) fn with_login(mut self, credentials: Option<&Credentials>) -> Self {
        let header = credentials.map(Credentials::basic_header);
        self.authorization = header.or(self.authorization);
        self
    }
}

pub(crate) struct Response {
    /// Where the answer came from, after redirects.
    pub url: Url,
    pub status: StatusCode,
    pub headers: HeaderMap,
    /// Empty unless the request succeeded.
    pub body: Vec<u8>,
}

impl Response {
    pub(crate) fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub(crate) fn successful(self) -> Result<Self> {
        if self.status.is_success() {
            return Ok(self);
        }
        Err(self.failure())
    }

    fn failure(&self) -> Error {
        let kind = match self.status.as_u16() {
            401 | 403 => ErrorKind::Unauthorized,
            404 | 410 => ErrorKind::NotFound,
            _ => ErrorKind::Network,
        };
        let url = address::redact(self.url.as_str());
        Error::new(kind, format!("cannot fetch {url}: {}", self.status))
    }

    fn is_temporary_failure(&self) -> bool {
        matches!(self.status.as_u16(), 408 | 429 | 500 | 502..=504)
    }

    fn retry_after(&self) -> Option<Duration> {
        let seconds = self.header("Retry-After")?.parse().ok()?;
        Some(Duration::from_secs(seconds).min(MAX_WAIT))
    }

    fn redirection(&self) -> Result<Option<Url>> {
        let is_redirect = matches!(self.status.as_u16(), 301..=303 | 307 | 308);
        let location = self.header("Location").filter(|_| is_redirect);
        location.map(|location| join(&self.url, location)).transpose()
    }
}

/// Resolves a link that a server sent.
pub(crate) fn join(base: &Url, link: &str) -> Result<Url> {
    address::parse(base.join(link).as_ref().map_or(link, Url::as_str))
}

/// Open connections, made on first use.
#[derive(Default)]
pub(crate) struct Connections(Mutex<HashMap<Route, ureq::Agent>>);

impl Connections {
    fn agent(&self, route: &Route, timeout: Duration) -> Result<ureq::Agent> {
        let mut agents = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !agents.contains_key(route) {
            agents.insert(route.clone(), route.agent(timeout)?);
        }
        Ok(agents[route].clone())
    }
}

impl Client {
    /// The body of a successful answer.
    pub(crate) fn get(&self, request: &Request<'_>) -> Result<Vec<u8>> {
        Ok(self.send(request)?.successful()?.body)
    }

    /// The answer of any status, after any retries.
    pub(crate) fn send(&self, request: &Request<'_>) -> Result<Response> {
        if self.settings.offline {
            return Err(Error::offline(address::redact(request.url.as_str())));
        }
        let mut retries = 0;
        loop {
            let (error, asked_wait) = match self.follow_redirects(request) {
                Ok(response) if response.is_temporary_failure() => {
                    (response.failure(), response.retry_after())
                }
                Ok(response) => return Ok(response),
                Err(Fault::Temporary(error)) => (error, None),
                Err(Fault::Permanent(error)) => return Err(error),
            };
            if retries == RETRIES {
                return Err(error);
            }
            let reason = &error.to_string();
            self.notify(Event::Retrying { reason });
            thread::sleep(asked_wait.unwrap_or(self.settings.retry_delay * (1 << retries)));
            retries += 1;
        }
    }

    fn follow_redirects(&self, request: &Request<'_>) -> std::result::Result<Response, Fault> {
        let mut url = request.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.exchange(request, url)?;
            match response.redirection()? {
                Some(next) => url = next,
                None => return Ok(response),
            }
        }
        let url = address::redact(request.url.as_str());
        let message = format!("cannot fetch {url}: more than {MAX_REDIRECTS} redirects");
        Err(Error::new(ErrorKind::Network, message).into())
    }

    fn exchange(&self, request: &Request<'_>, url: Url) -> std::result::Result<Response, Fault> {
        let shown = address::redact(url.as_str());
        let route = Route::to(&url, request.tls, &self.settings.proxies)?;
        let agent = self.connections.agent(&route, self.settings.timeout)?;
        let answer = transmit(&agent, route.request(&url), request, &url);
        let (head, body) = answer.map_err(|cause| Fault::of(&cause, &shown))?.into_parts();
        let mut response =
            Response { url, status: head.status, headers: head.headers, body: Vec::new() };
        if response.status.is_success() {
            let received = self.receive(body, request.limit, &shown);
            self.notify(Event::Received { url: &shown });
            response.body = received?;
        }
        Ok(response)
    }

    fn receive(
        &self,
        body: ureq::Body,
        limit: u64,
        url: &str,
    ) -> std::result::Result<Vec<u8>, Fault> {
        let total = body.content_length();
        let mut reader = body.into_reader();
        let mut bytes = Vec::new();
        loop {
            let received = bytes.len() as u64;
            if received.max(total.unwrap_or(0)) > limit {
                let message = format!("{url} is larger than the limit of {} MiB", limit / MIB);
                return Err(Error::invalid(message).into());
            }
            self.notify(Event::Receiving { url, received, total });
            let count = reader.by_ref().take(MIB / 16).read_to_end(&mut bytes);
            if count.map_err(|cause| Fault::of(&cause.into(), url))? == 0 {
                return Ok(bytes);
            }
        }
    }
}

/// Sends one hop of a request, with its secrets only if `url` is on the server they are meant for.
fn transmit(
    agent: &ureq::Agent,
    mut head: http::request::Builder,
    request: &Request<'_>,
    url: &Url,
) -> std::result::Result<http::Response<ureq::Body>, ureq::Error> {
    head = head.header("Accept", request.accept);
    if !address::is_same_server(&request.url, url) {
        return agent.run(head.body(())?);
    }
    if let Some(authorization) = &request.authorization {
        head = head.header("Authorization", authorization);
    }
    let Some(form) = &request.form else {
        return agent.run(head.body(())?);
    };
    let head = head.header("Content-Type", "application/x-www-form-urlencoded");
    agent.run(head.method("POST").body(form.as_str())?)
}
