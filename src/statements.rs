//! Signed statements between agents: handshakes, receipts and delegations.
//!
//! ```
//! use openagent::SecretKey;
//! use openagent::statements::{self, Delegation, Receipt};
//!
//! let (root, pilot, mate) = (SecretKey::generate()?, SecretKey::generate()?, SecretKey::generate()?);
//!
//! let nonce = statements::challenge()?;
//! statements::verify_response(&mate.did(), &nonce, &statements::respond(&mate, &nonce)?)?;
//!
//! let half = Receipt::sign(&pilot, &mate.did(), "chart the bay", "done", "2027-03-01")?;
//! assert!(half.verify().is_err());
//! let received = Receipt::parse(half.to_json())?;
//! assert!(received.check_work("chart the bay", "sunk").is_err());
//! let receipt = received.check_work("chart the bay", "done")?.cosign(&mate)?;
//! assert_eq!(receipt.verify()?, [pilot.did(), mate.did()]);
//!
//! let grant = Delegation::grant(&root, &pilot.did(), "2027-01-01", None)?;
//! assert_eq!(receipt.attribute(&[grant.clone()])?, [root.did(), mate.did()]);
//! let revoked = Delegation::revoke(&root, &pilot.did(), "2027-02-01")?;
//! assert_eq!(receipt.attribute(&[grant, revoked])?, [pilot.did(), mate.did()]);
//! # Ok::<(), openagent::Error>(())
//! ```
//!
//! A time is RFC 3339, or a plain date for its midnight in UTC. No registry is consulted here:
//! ask [`Verifier::has_revoked`](crate::Verifier::has_revoked) about each key that you rely on.
//! [`ops::statements`](crate::ops::statements) does that for you, and has handshakes that carry a persona.

use serde_json::Value;

use crate::system::encoding;
use crate::trust::delegation::{self, Ledger, Terms};
use crate::trust::handshake;
use crate::trust::receipt::{self, Signatures, Work};
use crate::trust::registry::Registries;
use crate::{Did, Result, SecretKey, limits, text};

/// A nonce for the other side to sign.
///
/// # Errors
/// When the system has no random numbers to give.
pub fn challenge() -> Result<String> {
    handshake::challenge()
}

/// The answer to a [`challenge`].
///
/// # Errors
/// When the text is no nonce, since it could then be passed off as another statement.
pub fn respond(key: &SecretKey, nonce: &str) -> Result<String> {
    handshake::respond(key, nonce, None)
}

/// Checks that the holder of a key answered this nonce.
///
/// # Errors
/// When it did not.
pub fn verify_response(did: &Did, nonce: &str, signature: &str) -> Result<()> {
    handshake::verify(&handshake::present(did, None, None), nonce, signature, None).map(drop)
}

fn read(json: &[u8]) -> Result<Value> {
    limits::STATEMENTS.check(json.len())?;
    encoding::json(json)
}

/// A record of work between two keys, with at least one valid signature.
#[derive(Clone, Debug)]
pub struct Receipt(Value);

impl Receipt {
    /// Writes a receipt and signs one side. Only the SHA-256 of `task` and of `result` is recorded.
    ///
    /// # Errors
    /// When `at` is no time, or the two parties are the same.
    pub fn sign(key: &SecretKey, to: &Did, task: &str, result: &str, at: &str) -> Result<Self> {
        receipt::sign(&Work { task, result, from: &key.did(), to, at, title: None }, key).map(Self)
    }

    /// Reads a receipt's JSON.
    ///
    /// # Errors
    /// When it is malformed, a signature is broken, or neither party has signed.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self> {
        let value = read(json.as_ref())?;
        receipt::verify(&value, Signatures::One).map(|_| Self(value))
    }

    /// Compares the receipt's digests with the work.
    ///
    /// # Errors
    /// When it is for another task, or another result.
    pub fn check_work(&self, task: &str, result: &str) -> Result<&Self> {
        receipt::check_work(&self.0, "task", task)?;
        receipt::check_work(&self.0, "result", result).map(|()| self)
    }

    /// Adds the other party's signature. Call [`Self::check_work`] first, to know what you sign.
    ///
    /// # Errors
    /// When the key is not a party's.
    pub fn cosign(&self, key: &SecretKey) -> Result<Self> {
        receipt::cosign(&self.0, key).map(Self)
    }

    /// The signers.
    ///
    /// # Errors
    /// Unless both parties have signed.
    pub fn verify(&self) -> Result<Vec<Did>> {
        Ok(receipt::verify(&self.0, Signatures::Both)?.signers)
    }

    /// For each signer, the root that it counts for, which is itself if none has delegated to it.
    ///
    /// # Errors
    /// Those of [`Self::verify`].
    pub fn attribute(&self, statements: &[Delegation]) -> Result<Vec<Did>> {
        let checked = receipt::verify(&self.0, Signatures::Both)?;
        let ledger = Ledger::new(
            &statements.iter().map(|one| one.0.clone()).collect::<Vec<_>>(),
            &Registries::default(),
        );
        Ok(checked.signers.iter().map(|signer| ledger.attribute(signer, checked.at).root).collect())
    }

    /// The receipt as other tools read it.
    pub fn to_json(&self) -> String {
        text::pretty_json(&self.0)
    }
}

/// A root key's signed grant to a working key, or its revocation.
#[derive(Clone, Debug)]
pub struct Delegation(Value);

impl Delegation {
    /// Lends the root's name to `leaf`, from `not_before` until `not_after`.
    ///
    /// # Errors
    /// When a time is unreadable, or the span is empty.
    pub fn grant(
        root: &SecretKey,
        leaf: &Did,
        not_before: &str,
        not_after: Option<&str>,
    ) -> Result<Self> {
        let (not_before, not_after) = (not_before.to_owned(), not_after.map(str::to_owned));
        delegation::sign(root, leaf, None, &Terms::Delegation { not_before, not_after }).map(Self)
    }

    /// Ends every grant to `leaf`, from a time on.
    ///
    /// # Errors
    /// When the time is unreadable.
    pub fn revoke(root: &SecretKey, leaf: &Did, at: &str) -> Result<Self> {
        delegation::sign(root, leaf, None, &Terms::Revocation { revoked_at: at.to_owned() })
            .map(Self)
    }

    /// Reads and verifies a statement's JSON.
    ///
    /// # Errors
    /// When it is malformed, or its root did not sign it.
    pub fn parse(json: impl AsRef<[u8]>) -> Result<Self> {
        let value = read(json.as_ref())?;
        delegation::verify(&value).map(|_| Self(value))
    }

    /// The statement as other tools read it.
    pub fn to_json(&self) -> String {
        text::pretty_json(&self.0)
    }
}
