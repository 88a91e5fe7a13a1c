//! Stands in for the network when a front end cannot block on a request, as in a browser.
//!
//! An operation runs with the responses fetched so far, and records the other URLs that it needed.
//! The front end may then fetch those URLs and run the operation again.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;
use url::Url;

use super::shown;
use crate::diagnostic::Code;
use crate::limits::Size;
use crate::{Error, ErrorKind, Result};

/// What a front end has fetched.
#[derive(Debug, Default)]
pub struct Fetched {
    answers: BTreeMap<String, Result<Vec<u8>, String>>,
    wanted: Mutex<Vec<Wanted>>,
}

/// Something that an operation would have fetched.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Wanted {
    /// The URL comes from an input file, which a stranger may have written.
    pub url: String,
    /// The most bytes that its body may have.
    pub limit: usize,
}

impl Fetched {
    /// `answers` holds each URL's body, or why there is none.
    pub fn new(answers: BTreeMap<String, Result<Vec<u8>, String>>) -> Self {
        Self { answers, wanted: Mutex::default() }
    }

    /// The URLs that an operation asked for and that have not been fetched.
    pub fn wanted(&self) -> Vec<Wanted> {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub(super) fn get(&self, url: &Url, limit: Size) -> Result<Vec<u8>> {
        let unreachable = |why: String| Error::new(ErrorKind::Unreachable, why);
        match self.answers.get(url.as_str()) {
            Some(Ok(body)) => limit.check(body.len()).map(|()| body.clone()),
            Some(Err(why)) => Err(unreachable(format!("{} could not be read: {why}", shown(url)))),
            None => {
                let wanted = Wanted { url: url.to_string(), limit: limit.bytes };
                let mut all = self.wanted.lock().unwrap_or_else(PoisonError::into_inner);
                if !all.contains(&wanted) {
                    all.push(wanted);
                }
                let message = format!("{} was not contacted", shown(url));
                Err(unreachable(message).with_code(Code::NotFetched))
            }
        }
    }
}
