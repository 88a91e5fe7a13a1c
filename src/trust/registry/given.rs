//! A registry that the caller fetches and remembers, as a browser does in place of the home.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::index::Index;
use super::load::Reach;
use super::source::{self, Source};
use super::{Registries, Status};
use crate::system::clock::Clock;
use crate::{Did, Error, Result, limits};

/// What a reader keeps of a registry, so that no index that is withheld or rolled back brings a
/// revoked key back.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    /// Every did that the registry has been seen to revoke.
    revoked: BTreeSet<String>,
    /// The age of its newest index, written so that a later one sorts after it.
    newest: String,
}

impl Registries {
    /// Adds a registry by the rules of the command line. `answer` is its index and signature, or why
    /// there are none. One that does not verify confers nothing, and leaves each key unconfirmed.
    pub(crate) fn add_remembered(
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
