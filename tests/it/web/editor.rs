//! A running `openagent preview`, and plain HTTP to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::Value;

use crate::support::Sandbox;

pub struct Editor {
    child: Child,
    pub url: String,
    pub host: String,
    /// The token, between slashes.
    pub prefix: String,
}

pub struct Answer {
    pub status: u16,
    pub body: Vec<u8>,
}

impl Answer {
    #[track_caller]
    pub fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", String::from_utf8_lossy(&self.body));
        serde_json::from_slice(&self.body).unwrap()
    }
}

impl Editor {
    pub fn start(sandbox: &Sandbox, file: Option<&str>) -> Self {
        let arguments = ["preview", "--no-open", "--port", "0", "--json", "--no-registry"]
            .into_iter()
            .chain(file);
        let child = sandbox.command(arguments).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor = Self { child, url: "".into(), host: "".into(), prefix: "".into() };
        let mut line = String::new();
        BufReader::new(editor.child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let started: Value = serde_json::from_str(&line).unwrap();
        editor.url = started["url"].as_str().unwrap().to_owned();
        editor.host = format!("127.0.0.1:{}", started["port"]);
        editor.prefix = editor.url.strip_prefix(&format!("http://{}", editor.host)).unwrap().into();
        editor
    }

    /// Sends a request line and headers exactly as given.
    pub fn raw(&self, line: &str, headers: &[&str], body: &[u8]) -> Answer {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let head =
            format!("{line} HTTP/1.1\r\nConnection: close\r\n{}\r\n\r\n", headers.join("\r\n"));
        stream.write_all(&[head.as_bytes(), body].concat()).unwrap();
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).unwrap();
        let start = bytes.windows(4).position(|window| window == b"\r\n\r\n").unwrap() + 4;
        let status = str::from_utf8(&bytes[9..12]).unwrap().parse().unwrap();
        Answer { status, body: bytes.split_off(start) }
    }

    pub fn send(&self, method: &str, path: &str, body: &[u8]) -> Answer {
        let headers = [format!("Host: {}", self.host), format!("Content-Length: {}", body.len())];
        self.raw(&format!("{method} {}{path}", self.prefix), &[&headers[0], &headers[1]], body)
    }

    pub fn post(&self, name: &str, body: Value) -> Answer {
        self.send("POST", &format!("api/{name}"), body.to_string().as_bytes())
    }

    pub fn file(&self) -> Value {
        self.send("GET", "api/file", b"").json(200)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
