//! A loopback HTTP or HTTPS server that can misbehave on request.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// With the query.
    pub path: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Request {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.as_str())
    }
}

#[derive(Clone)]
pub enum Reply {
    /// A status, extra header lines each ending in CRLF, and a body.
    Whole(u16, String, Vec<u8>),
    /// Promises a body, sends part of it, and waits for the client to give up.
    Stall,
    Endless,
    /// Opens a WebSocket, and answers its first message with the messages that this gives.
    Socket(Arc<Conversation>),
    /// Closes the connection without a word.
    HangUp,
}

impl Reply {
    pub fn status(status: u16, body: impl Into<Vec<u8>>) -> Self {
        Self::Whole(status, String::new(), body.into())
    }

    pub fn ok(body: impl Into<Vec<u8>>) -> Self {
        Self::status(200, body)
    }

    pub fn redirect(to: &str) -> Self {
        Self::Whole(302, format!("Location: {to}\r\n"), Vec::new())
    }

    /// The file that a request names under `root`, as a static host would serve it.
    pub fn file(root: &std::path::Path, request: &Request) -> Self {
        let page = if request.path.ends_with('/') { "index.html" } else { "" };
        let path = format!("{}{page}", &request.path[1..]);
        let kind = match path.rsplit('.').next() {
            Some("html") => "text/html",
            Some("css") => "text/css",
            Some("js") => "text/javascript",
            Some("svg") => "image/svg+xml",
            Some("wasm") => "application/wasm",
            _ => "application/octet-stream",
        };
        let headers = format!(
            "Content-Type: {kind}\r\nAccess-Control-Allow-Origin: *\r\nCache-Control: max-age=600\r\n"
        );
        std::fs::read(root.join(path))
            .map_or(Self::status(404, "not found"), |body| Self::Whole(200, headers, body))
    }
}

pub struct Server {
    /// The origin, with no final slash.
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    pub fn new(reply: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::start(None, reply)
    }

    pub fn serving(root: PathBuf) -> Self {
        Self::new(move |request| Reply::file(&root, request))
    }

    /// With `tls`, the origin is `https://localhost:PORT`.
    pub fn start(
        tls: Option<Arc<rustls::ServerConfig>>,
        reply: impl Fn(&Request) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = if tls.is_some() { "https://localhost" } else { "http://127.0.0.1" };
        let url = format!("{host}:{}", listener.local_addr().unwrap().port());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&requests);
        let answer = Arc::new(move |request: Request| {
            log.lock().unwrap().push(request.clone());
            reply(&request)
        });
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, tls) = (Arc::clone(&answer), tls.clone());
                std::thread::spawn(move || match tls {
                    Some(tls) => converse(
                        rustls::StreamOwned::new(
                            rustls::ServerConnection::new(tls).unwrap(),
                            stream,
                        ),
                        &*answer,
                    ),
                    None => converse(stream, &*answer),
                });
            }
        });
        Self { url, requests }
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }
}

fn converse(stream: impl Read + Write, answer: &impl Fn(Request) -> Reply) -> io::Result<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<String> =
        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let [method, path, _] =
        head.first().map_or("", String::as_str).split(' ').collect::<Vec<_>>()[..]
    else {
        return Ok(());
    };
    let headers = head
        .iter()
        .filter_map(|line| line.split_once(": "))
        .map(|(k, v)| (k.to_owned(), v.to_owned()));
    let mut request = Request {
        method: method.to_owned(),
        path: path.to_owned(),
        headers: headers.collect(),
        body: Vec::new(),
    };
    request.body =
        vec![0; request.header("content-length").map_or(0, |length| length.parse().unwrap())];
    reader.read_exact(&mut request.body)?;
    let stream = reader.get_mut();
    let key = request.header("sec-websocket-key").unwrap_or_default().to_owned();
    match answer(request) {
        Reply::Whole(status, headers, body) => {
            write!(
                stream,
                "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n{headers}\r\n",
                body.len()
            )?;
            stream.write_all(&body)?;
        }
        Reply::Stall => {
            stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 999\r\n\r\n{\"slugs\"")?;
            io::copy(stream, &mut io::sink())?;
        }
        Reply::Endless => {
            stream.write_all(b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n")?;
            io::copy(&mut io::repeat(b' '), stream)?;
        }
        Reply::Socket(reply) => {
            let accept = tungstenite::handshake::derive_accept_key(key.as_bytes());
            write!(
                stream,
                "HTTP/1.1 101 X\r\nConnection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: {accept}\r\n\r\n"
            )?;
            let mut socket = tungstenite::WebSocket::from_raw_socket(
                &mut *stream,
                tungstenite::protocol::Role::Server,
                None,
            );
            for message in reply(socket.read().unwrap().to_text().unwrap()) {
                socket.send(message.into()).map_err(io::Error::other)?;
            }
        }
        Reply::HangUp => {}
    }
    stream.flush()
}

/// The messages that answer each message on a WebSocket.
type Conversation = dyn Fn(&str) -> Vec<String> + Send + Sync;
