//! Counts an agent's receipts, under its present key and its earlier keys.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::Value;

use super::provenance::Verified;
use super::receipt::{self, Checked, Signatures};
use super::registry::Registries;
use super::succession::{self, EarlierKey};
use crate::bytes::sha256_hex;
use crate::identity::canonical;
use crate::{Did, Error, Persona, Result};

/// The agent whose receipts are counted.
pub struct Agent {
    did: Did,
    id: String,
    earlier: Vec<EarlierKey>,
}

impl Agent {
    pub fn of_key(did: Did) -> Self {
        Self { did, id: String::new(), earlier: Vec::new() }
    }

    /// An agent with the persona's key and its earlier keys. An invalid succession adds no keys.
    pub fn of_persona(persona: &Persona, proof: &Verified) -> Self {
        let earlier = succession::earlier_keys(persona, proof.did()).unwrap_or_default();
        Self { did: proof.did().clone(), id: proof.id().to_owned(), earlier }
    }

    fn has_had(&self, did: &str) -> bool {
        self.did.as_str() == did || self.earlier.iter().any(|key| key.did.as_str() == did)
    }

    /// The other party of a receipt that counts, and whether an earlier key signed for the agent.
    fn counterparty(&self, receipt: &Checked, registries: &Registries) -> Result<(String, bool)> {
        let (own, other) = match receipt.parties.each_ref().map(|did| (did, self.has_had(did))) {
            [(own, true), (other, false)] | [(other, false), (own, true)] => (own, other),
            [(_, true), _] => return Err(Error::rejected("both parties are the owner")),
            _ => return Err(Error::rejected("the receipt does not name the owner")),
        };
        registries.refuse_revoked(&Did::from_did(other)?)?;
        registries.refuse_revoked(&self.did)?;
        let Some(at) = self.earlier.iter().position(|key| key.did.as_str() == own) else {
            return Ok((other.clone(), false));
        };
        if receipt.at > self.earlier[at].until {
            return Err(Error::rejected(format!("it is dated after {own} was replaced")));
        }
        // Check this key and each later one: a thief who stole any of them could have signed the
        // rest of the succession.
        let is_doubtful =
            |key: &&EarlierKey| !registries.accepts_successor(&key.did, &self.id, &self.did);
        match self.earlier[at..].iter().find(is_doubtful) {
            Some(EarlierKey { did, .. }) => Err(Error::rejected(format!(
                "{did} is revoked, by a registry that does not list the owner as its successor"
            ))),
            None => Ok((other.clone(), true)),
        }
    }
}

/// How many of a file's receipts count, and with whom.
#[derive(Default, Serialize)]
pub struct History {
    /// The records in the file.
    pub total: usize,
    /// The receipts that count.
    pub valid: usize,
    /// How many of the valid ones an earlier key signed.
    #[serde(skip_serializing_if = "is_zero")]
    pub inherited: usize,
    /// The dids of the other parties.
    pub counterparties: Vec<String>,
    /// Why each record that did not count was left out.
    pub bad: Vec<String>,
    /// For each receipt that counts for the owner, its place in the file and its other party.
    #[serde(skip)]
    pub counted: Vec<(usize, String)>,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

/// Counts each receipt once. With an `owner`, counts only the receipts that name the owner. A
/// `None` in `records` stands for a record that could not be parsed.
pub fn history(
    records: Vec<Option<Value>>,
    owner: Option<&Agent>,
    registries: &Registries,
) -> History {
    let (mut history, mut bodies, mut known) = (History::default(), HashSet::new(), HashSet::new());
    let mut count = |record: Option<Value>| -> Result<Option<(String, bool)>> {
        let receipt = record.ok_or_else(|| Error::rejected("parse"))?;
        let checked = receipt::verify(&receipt, Signatures::Both)?;
        let other = match owner {
            Some(owner) => Some(owner.counterparty(&checked, registries)?),
            None => checked.unless_revoked(registries).map(|_| None)?,
        };
        let is_new = bodies.insert(sha256_hex(canonical(&receipt["receipt"])));
        if is_new { Ok(other) } else { Err(Error::rejected("duplicate")) }
    };
    for record in records {
        history.total += 1;
        match count(record) {
            Ok(other) => {
                history.valid += 1;
                if let Some((other, is_inherited)) = other {
                    history.counted.push((history.total - 1, other.clone()));
                    history.inherited += usize::from(is_inherited);
                    history.counterparties.extend(known.insert(other.clone()).then_some(other));
                }
            }
            Err(cause) => history.bad.push(cause.message().to_owned()),
        }
    }
    history
}
