//! Connects to a server: directly or through a proxy, with or without TLS.
//!
//! ureq's own TLS takes no verifier, and it asks every proxy for a tunnel, which most refuse for
//! plain HTTP. So this module implements those two steps.

use std::io::{ErrorKind, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use rustls::pki_types::ServerName;
use rustls::{ClientConfig, ClientConnection, StreamOwned};
use ureq::unversioned::resolver::DefaultResolver;
use ureq::unversioned::transport::{
    Buffers, ConnectProxyConnector, ConnectionDetails, Connector, LazyBuffers, NextTimeout,
    TcpConnector, Transport, TransportAdapter,
};
use ureq::{Agent, Proxy, ProxyProtocol};
use url::{Position, Url};

use super::{address, tls};
use crate::{Error, Proxies, Result, Tls};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// Requests with equal routes share their connections.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Route {
    tls: Option<Tls>,
    proxy: Option<Url>,
    /// Whether the proxy is asked for the page itself, and not for a tunnel.
    forwards: bool,
}

impl Route {
    pub(super) fn to(url: &Url, tls: &Tls, proxies: &Proxies) -> Result<Self> {
        let proxy = proxies.proxy_for(url)?;
        let is_secure = |url: &Url| url.scheme() == "https";
        let needs_tls = is_secure(url) || proxy.as_ref().is_some_and(is_secure);
        Ok(Self {
            tls: needs_tls.then(|| tls.clone()),
            forwards: proxy.is_some() && !is_secure(url),
            proxy,
        })
    }

    /// Starts a request for `url`.
    pub(super) fn request(&self, url: &Url) -> ureq::http::request::Builder {
        let host = &url[Position::BeforeHost..Position::AfterPort];
        let path = &url[Position::BeforePath..Position::AfterQuery];
        let target = format!("{}://{host}{path}", url.scheme());
        let request = ureq::http::Request::builder();
        let Some(proxy) = self.proxy.as_ref().filter(|_| self.forwards) else {
            return request.uri(target);
        };
        let origin = proxy.origin().ascii_serialization();
        let request = request.uri(format!("{origin}/{target}")).header("Host", host);
        match address::embedded_credentials(proxy) {
            Some(credentials) => request.header("Proxy-Authorization", credentials.basic_header()),
            None => request,
        }
    }

    pub(super) fn agent(&self, timeout: Duration) -> Result<Agent> {
        let tunnel = self.proxy.as_ref().filter(|_| !self.forwards);
        let config = Agent::config_builder()
            .proxy(tunnel.map(tunnel_through).transpose()?)
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_global(Some(timeout))
            .user_agent(concat!("chartwright/", env!("CARGO_PKG_VERSION")))
            .build();
        let tls = self.tls.as_ref().map(tls::client_config).transpose()?;
        let last = TlsAndForwarding { tls: tls.map(Arc::new), forwards: self.forwards };
        let connector =
            ().chain(ConnectProxyConnector::default()).chain(TcpConnector::default()).chain(last);
        Ok(Agent::with_parts(config, connector, DefaultResolver::default()))
    }
}

fn tunnel_through(url: &Url) -> Result<Proxy> {
    let protocol = match url.scheme() {
        "https" => ProxyProtocol::Https,
        _ => ProxyProtocol::Http,
    };
    let mut proxy = Proxy::builder(protocol)
        .host(url.host_str().unwrap_or_default())
        .port(url.port_or_known_default().unwrap_or_default());
    if let Some(login) = address::embedded_credentials(url) {
        proxy = proxy.username(&login.username).password(&login.password);
    }
    let shown = address::redact(url.as_str());
    let proxy = proxy.build();
    proxy.map_err(|_| Error::invalid(format!("cannot use the proxy {shown}")))
}

#[derive(Debug)]
struct TlsAndForwarding {
    tls: Option<Arc<ClientConfig>>,
    forwards: bool,
}

impl<In: Transport> Connector<In> for TlsAndForwarding {
    type Out = Box<dyn Transport>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        socket: Option<In>,
    ) -> std::result::Result<Option<Self::Out>, ureq::Error> {
        let Some(mut transport) = socket.map(Transport::boxed) else {
            return Ok(None);
        };
        if let Some(config) = self.tls.as_ref().filter(|_| details.needs_tls()) {
            transport = Box::new(Encrypted::new(transport, config, details)?);
        }
        if self.forwards {
            transport = Box::new(Forwarded(transport));
        }
        Ok(Some(transport))
    }
}

type Sent = std::result::Result<(), ureq::Error>;
type Progress = std::result::Result<bool, ureq::Error>;

struct Encrypted {
    stream: StreamOwned<ClientConnection, TransportAdapter>,
    buffers: LazyBuffers,
}

impl Encrypted {
    /// The handshake happens with the first write.
    fn new(
        socket: Box<dyn Transport>,
        config: &Arc<ClientConfig>,
        details: &ConnectionDetails<'_>,
    ) -> std::result::Result<Self, ureq::Error> {
        let host = details.uri.host().unwrap_or_default();
        let name = ServerName::try_from(host.trim_matches(['[', ']']).to_owned());
        let name = name.map_err(std::io::Error::other)?;
        let session = ClientConnection::new(config.clone(), name).map_err(std::io::Error::other)?;
        let socket = TransportAdapter::new(socket, details.current_time.clone());
        let sizes = details.config;
        Ok(Self {
            stream: StreamOwned::new(session, socket),
            buffers: LazyBuffers::new(sizes.input_buffer_size(), sizes.output_buffer_size()),
        })
    }
}

impl std::fmt::Debug for Encrypted {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("Encrypted")
    }
}

impl Transport for Encrypted {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Sent {
        self.stream.sock.set_timeout(timeout);
        Ok(self.stream.write_all(&self.buffers.output()[..amount])?)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Progress {
        self.stream.sock.set_timeout(timeout);
        let count = match self.stream.read(self.buffers.input_append_buf()) {
            // Many servers close without a close_notify. HTTP notices a body that is too short.
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => 0,
            read => read?,
        };
        self.buffers.input_appended(count);
        Ok(count > 0)
    }

    fn is_open(&mut self) -> bool {
        self.stream.sock.get_mut().is_open()
    }

    fn is_tls(&self) -> bool {
        true
    }
}

/// Turns `GET /http://host/path`, which ureq can write, into `GET http://host/path`.
#[derive(Debug)]
struct Forwarded(Box<dyn Transport>);

impl Transport for Forwarded {
    fn buffers(&mut self) -> &mut dyn Buffers {
        self.0.buffers()
    }

    fn transmit_output(&mut self, mut amount: usize, timeout: NextTimeout) -> Sent {
        let output = &mut self.0.buffers().output()[..amount];
        let mut methods = [b"GET ".as_slice(), b"POST "].into_iter();
        if let Some(method) = methods.find(|method| output.starts_with(method)) {
            output.copy_within(method.len() + 1.., method.len());
            amount -= 1;
        }
        self.0.transmit_output(amount, timeout)
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Progress {
        self.0.await_input(timeout)
    }

    fn is_open(&mut self) -> bool {
        self.0.is_open()
    }

    fn is_tls(&self) -> bool {
        self.0.is_tls()
    }
}
