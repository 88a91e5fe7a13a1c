//! Receipts: two agents' signatures on a piece of work done by one for the other.

use serde_json::{Value, json};

use super::envelope;
use super::registry::Registries;
use crate::bytes::sha256_hex;
use crate::diagnostic::Code;
use crate::identity::canonical;
use crate::limits::RECEIPT_SIGNATURES;
use crate::system::clock;
use crate::{Did, Error, Result, SecretKey};

pub struct Work<'a> {
    pub task: &'a str,
    pub result: &'a str,
    pub from: &'a Did,
    pub to: &'a Did,
    pub at: &'a str,
    pub title: Option<&'a str>,
}

pub fn sign(work: &Work<'_>, key: &SecretKey) -> Result<Value> {
    clock::parse(work.at)?;
    if work.from == work.to {
        return Err(
            Error::usage("a receipt needs two different parties").with_code(Code::SameParty)
        );
    }
    if ![work.from, work.to].contains(&&key.did()) {
        return Err(not_a_party(&key.did()).with_kind(crate::ErrorKind::Usage));
    }
    let (task, result) = (sha256_hex(work.task), sha256_hex(work.result));
    let mut body = json!({ "v": 1, "task": task, "result": result, "from": work.from, "to": work.to, "at": work.at });
    if let Some(title) = work.title {
        body["title"] = title.into();
    }
    Ok(json!({ "receipt": body, "sigs": [envelope::seal(&body, key)] }))
}

/// Adds a party's signature, once those already there have been checked.
pub fn cosign(receipt: &Value, key: &SecretKey) -> Result<Value> {
    let checked = verify(receipt, Signatures::One)?;
    let did = key.did();
    if !checked.parties.contains(&did.to_string()) {
        return Err(not_a_party(&did));
    }
    let mut sigs = receipt["sigs"].as_array().cloned().unwrap_or_default();
    if !checked.signers.contains(&did) {
        sigs.push(envelope::seal(&receipt["receipt"], key));
    }
    Ok(json!({ "receipt": receipt["receipt"], "sigs": sigs }))
}

/// Fails unless the receipt's `field`, which is `task` or `result`, is the digest of this text.
pub fn check_work(receipt: &Value, field: &str, text: &str) -> Result<()> {
    if receipt["receipt"][field] == sha256_hex(text) {
        return Ok(());
    }
    Err(Error::rejected(format!("the receipt is for another {field}"))
        .with_code(Code::OtherWork)
        .with_hint(format!("give the {field} exactly as it was signed, or ask for a new receipt")))
}

fn not_a_party(did: &Did) -> Error {
    Error::rejected(format!("{did} is not a party to this receipt"))
        .with_code(Code::NotAParty)
        .with_hint("sign with the key of one of the two")
}

/// How many of the two parties must have signed.
#[derive(Clone, Copy)]
pub enum Signatures {
    One = 1,
    Both = 2,
}

pub struct Checked {
    pub signers: Vec<Did>,
    pub at: jiff::Timestamp,
    pub(super) parties: [String; 2],
}

pub fn verify(receipt: &Value, needed: Signatures) -> Result<Checked> {
    let body = &receipt["receipt"];
    let field = |name: &str| {
        body[name]
            .as_str()
            .ok_or_else(|| Error::rejected(format!("not a receipt: receipt.{name} is missing")))
    };
    let parties = [field("from")?.to_owned(), field("to")?.to_owned()];
    field("task").and(field("result"))?;
    if body["v"] != 1 {
        return Err(Error::rejected("only version 1 receipts are known"));
    }
    if parties[0] == parties[1] {
        return Err(Error::rejected("the two parties are the same"));
    }
    let at = clock::parse(field("at")?).map_err(|error| Error::rejected(error.message()))?;
    let (signed_text, mut signers) = (canonical(body), Vec::new());
    let envelopes = receipt["sigs"].as_array().map_or(&[][..], Vec::as_slice);
    if envelopes.len() > RECEIPT_SIGNATURES {
        let message =
            format!("too many signatures: the limit for a receipt is {RECEIPT_SIGNATURES}");
        return Err(Error::rejected(message));
    }
    for envelope in envelopes {
        let signer = envelope::open(envelope, &signed_text)?;
        if !signers.contains(&signer) {
            signers.push(signer);
        }
    }
    let absent: Vec<&str> = parties
        .iter()
        .map(String::as_str)
        .filter(|party| signers.iter().all(|s| s.as_str() != *party))
        .collect();
    if parties.len() - absent.len() < needed as usize {
        return Err(Error::rejected(format!("not signed by {}", absent.join(" or "))));
    }
    Ok(Checked { signers, at, parties })
}

impl Checked {
    /// Refuses a receipt that involves a revoked key, whatever its date: signers can backdate.
    pub fn unless_revoked(self, registries: &Registries) -> Result<Self> {
        let parties = self.parties.iter().filter_map(|party| Did::from_did(party).ok());
        for did in parties.chain(self.signers.iter().cloned()) {
            registries.refuse_revoked(&did)?;
        }
        Ok(self)
    }
}
