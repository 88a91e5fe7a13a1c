//! The network rules, and the one function that applies them to every request.

use std::time::Duration;

use url::{Origin, Url};

use crate::limits::{self, Size};
use crate::{Error, ErrorKind, Result};

/// What this run may contact.
#[derive(Clone, Debug)]
pub(crate) struct Network {
    pub(super) offline: bool,
    pub(super) allow_private: bool,
    /// Origins that the user named, which may therefore be private.
    pub(super) named: Vec<Origin>,
}

pub(crate) struct Request<'a> {
    pub(crate) url: &'a Url,
    pub(crate) limit: Size,
    pub(crate) deadline: Duration,
    /// These may hold API keys, so a request that has any follows no redirect.
    pub(crate) headers: &'a [(&'static str, &'a str)],
    /// Sent with POST when present.
    pub(crate) json: Option<&'a serde_json::Value>,
}

pub(crate) struct Response {
    pub(crate) status: u16,
    pub(crate) retry_after: Option<String>,
    pub(crate) body: Vec<u8>,
}

impl Network {
    pub(crate) fn offline() -> Self {
        Self { offline: true, allow_private: false, named: Vec::new() }
    }

    pub(crate) fn from_environment(offline: bool) -> Self {
        Self {
            offline: offline || super::switch("OPENAGENT_OFFLINE"),
            allow_private: super::switch("OPENAGENT_ALLOW_PRIVATE_HOSTS"),
            named: Vec::new(),
        }
    }

    pub(crate) fn is_offline(&self) -> bool {
        self.offline
    }

    /// Records that the user named this URL's origin.
    pub(crate) fn name(&mut self, url: &Url) {
        self.named.push(url.origin());
    }

    pub(crate) fn fetch(&self, request: &Request<'_>) -> Result<Response> {
        if self.offline {
            let message = format!("{} was not contacted: offline", shown(request.url));
            return Err(Error::new(ErrorKind::Unreachable, message));
        }
        #[cfg(feature = "net")]
        return super::http::fetch(self, request);
        #[cfg(not(feature = "net"))]
        Err(Error::new(ErrorKind::Unreachable, "this build has no `net` feature"))
    }

    /// A GET, whatever status it is answered with.
    pub(crate) fn request(&self, url: &Url, limit: Size) -> Result<Response> {
        self.fetch(&Request {
            url,
            limit,
            deadline: limits::FETCH_DEADLINE,
            headers: &[],
            json: None,
        })
    }

    /// The body of a successful GET.
    pub(crate) fn get(&self, url: &Url, limit: Size) -> Result<Vec<u8>> {
        self.request(url, limit)?.success(url)
    }
}

impl Response {
    pub(crate) fn success(self, url: &Url) -> Result<Vec<u8>> {
        if self.status == 200 {
            Ok(self.body)
        } else {
            Err(Error::io(format!("{} answered HTTP {}", shown(url), self.status)))
        }
    }
}

/// The text as a URL, if it is an http or https one.
pub(crate) fn web_url(text: &str) -> Option<Url> {
    Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"))
}

/// A URL fit to print: credentials and queries may hold secrets.
pub(crate) fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}
