//! Who may use the editor: only a page on its own origin that knows the token.

use axum::http::header::{HOST, ORIGIN};
use axum::http::request::Parts;

use crate::bytes::sha256_hex;
use crate::{Error, Result, system};

pub(super) struct Gate {
    pub(super) port: u16,
    /// The first segment of every path. A cookie would be sent to every port of this host.
    token: String,
}

impl Gate {
    pub(super) fn new(port: u16) -> Result<Self> {
        Ok(Self { port, token: hex::encode(&system::random_bytes()?[..16]) })
    }

    pub(super) fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    /// The path after the token, if the request may pass.
    pub(super) fn admit<'a>(&self, request: &'a Parts) -> Result<&'a str> {
        let refuse = |cause: &str| {
            Err(Error::rejected(cause)
                .with_hint("open the address that `openagent preview` printed"))
        };
        let header = |name| request.headers.get(name).map(|text| text.to_str().unwrap_or_default());
        // Any other name could be one that a site has pointed at 127.0.0.1.
        let Some(host) = header(HOST).filter(|host| self.is_own(host)) else {
            return refuse("the Host is not this editor's");
        };
        if header(ORIGIN).is_some_and(|origin| origin.strip_prefix("http://") != Some(host)) {
            return refuse("the request comes from another site");
        }
        let path = request.uri.path().strip_prefix('/').and_then(|path| path.split_once('/'));
        match path {
            // Digests are compared, so the time taken says nothing about the token.
            Some((token, rest)) if sha256_hex(token) == sha256_hex(&self.token) => Ok(rest),
            _ => refuse("the token is missing or wrong"),
        }
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port == self.port.to_string()
    }
}
