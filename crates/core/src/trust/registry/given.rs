//! A registry whose index the caller fetches and whose state the caller stores. A browser does
//! this, since it has no home folder.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::index::Index;
use super::load::Reach;
use super::source::{self, Source};
use super::{Registries, Status};
use crate::system::clock::Clock;
use crate::{Did, Error, Result, limits};

/// What a reader remembers of a registry between runs, so that withholding or rolling back the
/// index cannot make a revoked key valid again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Every did that the registry has been seen to revoke.
    revoked: BTreeSet<String>,
    /// The age of the newest index seen, padded with zeros so that it sorts as text.
    newest: String,
}

impl Registries {
    /// Records where the index of a registry that the caller fetched is, and so where its personas
    /// are. Any address but an http or https one is ignored.
    pub fn set_address(&mut self, name: &str, url: Option<&str>) {
        let status = self.statuses.iter_mut().rfind(|status| status.source.name == name);
        if let Some((status, url)) = status.zip(url.and_then(crate::system::net::web_url)) {
            status.source.index = source::Location::Web(url);
        }
    }

    /// Adds a registry under the same rules as the command line. `answer` is the index and its
    /// signature, or the error from fetching them. A registry that does not verify confers nothing,
    /// and leaves every key unconfirmed.
    pub fn add_remembered(
        &mut self,
        name: &str,
        key: &Did,
        answer: Result<(&[u8], &[u8])>,
        mut memory: Memory,
    ) -> Result<Memory> {
        source::check_name(name)?;
        let outcome = answer.and_then(|(index, signature)| {
            limits::INDEX.check(index.len())?;
            let contents = Index::signed_contents(index, signature, key)?;
            memory.revoked.extend(contents.revoked().map(str::to_owned));
            let index = Index::unexpired(contents, &Clock::default())?;
            let age = format!("{:020}-{:020}", index.age().0, index.age().1);
            if age < memory.newest {
                return Err(Error::rejected(
                    "the index was rolled back: a newer one was seen before",
                ));
            }
            memory.newest = age;
            Ok(index)
        });
        let mut status = Status::new(Source::given(name, key.clone()), Reach::InMemory, outcome);
        status.revoked.0.clone_from(&memory.revoked);
        self.statuses.push(status);
        Ok(memory)
    }
}
