//! An HTTP server on loopback that answers with a closure and remembers what it was asked.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub target: String,
    headers: HashMap<String, String>,
    pub body: String,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).map(String::as_str)
    }

    pub fn authorization(&self) -> Option<&str> {
        self.header("authorization")
    }

    pub fn path(&self) -> &str {
        self.target.split('?').next().unwrap()
    }
}

pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    promised: usize,
}

impl Reply {
    pub fn ok(body: impl AsRef<[u8]>) -> Self {
        let body = body.as_ref().to_vec();
        Self { status: 200, headers: String::new(), promised: body.len(), body }
    }

    pub fn status(status: u16) -> Self {
        Self { status, ..Self::ok("") }
    }

    pub fn redirect(location: &str) -> Self {
        Self::status(307).header("Location", location)
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers += &format!("{name}: {value}\r\n");
        self
    }

    /// States a length, whatever the body's is.
    pub fn promising(self, promised: usize) -> Self {
        Self { promised, ..self }
    }

    pub fn cut_in_half(mut self) -> Self {
        self.body.truncate(self.promised / 2);
        self
    }
}

pub struct Server {
    pub host: String,
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

pub trait Answer: Fn(&Request) -> Reply + Send + Sync + 'static {}
impl<F: Fn(&Request) -> Reply + Send + Sync + 'static> Answer for F {}

impl Server {
    pub fn start(answer: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::listen("http", None, answer)
    }

    pub fn start_tls(
        config: rustls::ServerConfig,
        answer: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> Self {
        Self::listen("https", Some(Arc::new(config)), answer)
    }

    /// With TLS and the scheme `http`, it is a proxy whose tunnels end in itself.
    pub fn listen(
        scheme: &'static str,
        tls: Option<Arc<rustls::ServerConfig>>,
        answer: impl Answer,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = listener.local_addr().unwrap().to_string();
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = requests.clone();
        thread::spawn(move || {
            let logged = |request: &Request| {
                log.lock().unwrap().push(request.clone());
                answer(request)
            };
            for mut socket in listener.incoming().flatten() {
                let Some(config) = &tls else {
                    serve(&mut socket, &logged).ok();
                    continue;
                };
                if scheme == "http" {
                    log.lock().unwrap().extend(read_request(&mut socket));
                    socket.write_all(b"HTTP/1.1 200 OK\r\n\r\n").ok();
                }
                let session = rustls::ServerConnection::new(config.clone()).unwrap();
                serve(&mut rustls::StreamOwned::new(session, &socket), &logged).ok();
                // Closing with unread input would reset the connection and lose an alert.
                socket.shutdown(std::net::Shutdown::Write).ok();
                io::copy(&mut socket, &mut io::sink()).ok();
            }
        });
        Self { url: format!("{scheme}://{host}"), host, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn count(&self, ending: &str) -> usize {
        self.requests().iter().filter(|request| request.path().ends_with(ending)).count()
    }

    /// Whether it was asked at all, and never with credentials.
    pub fn saw_only_anonymous_requests(&self) -> bool {
        let requests = self.requests();
        !requests.is_empty() && requests.iter().all(|request| request.authorization().is_none())
    }
}

fn serve(stream: &mut (impl Read + Write), answer: &impl Fn(&Request) -> Reply) -> io::Result<()> {
    let Reply { status, headers, body, promised } = match read_request(stream) {
        Ok(request) => answer(&request),
        Err(_) => Reply::status(400),
    };
    let head = format!(
        "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {promised}\r\n{headers}\r\n"
    );
    stream.write_all(&[head.as_bytes(), &body].concat())
}

fn read_request(stream: &mut impl Read) -> io::Result<Request> {
    let mut reader = BufReader::new(stream);
    if !reader.fill_buf()?.first().is_some_and(u8::is_ascii_uppercase) {
        return Err(io::ErrorKind::InvalidData.into());
    }
    let mut lines =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next().unwrap();
    let words: Vec<_> = first.split(' ').collect();
    let headers: HashMap<_, _> = lines
        .filter_map(|line| {
            line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        })
        .collect();
    let length = headers.get("content-length").map_or(0, |length| length.parse().unwrap());
    let body = io::read_to_string(reader.take(length))?;
    Ok(Request { method: words[0].into(), target: words[1].into(), headers, body })
}
