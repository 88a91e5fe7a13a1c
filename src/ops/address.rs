//! The ways to write an identity, read from a persona, a public key, a did or a URI.

use std::path::Path;

use serde::Serialize;

use super::{Code, Input, Outcome, input};
use crate::document::Document;
use crate::trust::provenance::{self, claimed_key};
use crate::{Diagnostic, Did, Error, ErrorKind, Persona, Result};

/// The ways to write one key.
#[derive(Serialize)]
pub struct Address {
    /// The file, did or URI that was given.
    pub file: String,
    /// What kind of thing it was read from.
    pub source: &'static str,
    /// The key's did.
    pub did: Did,
    /// A shortened did, for display.
    pub short: String,
    /// The `openagent:` URI.
    pub uri: String,
}

/// A handle together with its key's fingerprint.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FriendlyId {
    /// The handle.
    pub id: String,
    /// The key's did.
    pub did: Did,
    /// The six characters that tell this key from others at a glance.
    pub fingerprint: String,
    /// Such as `pilot·dtwq7s`.
    pub display: String,
    /// Such as `pilot-dtwq7s`.
    pub url_safe: String,
}

/// Whether a friendly id belongs to a key.
#[derive(Serialize)]
pub struct ClaimCheck {
    /// Whether the claim holds.
    pub ok: bool,
    /// The friendly id that was claimed.
    pub claimed: String,
    /// The handle that it was compared with.
    pub handle: Option<String>,
    /// The key's did.
    pub did: Did,
    /// The six characters that tell this key from others at a glance.
    pub fingerprint: String,
    /// The result, in words.
    pub reason: String,
}

/// Reads the key in a persona, a card, a public key file, a did or a URI.
pub fn address(subject: &str) -> Result<Outcome<Address>> {
    let found = Subject::read(subject)?;
    let fields = found.persona.as_ref().map(Persona::fields);
    let name = fields.and_then(|fields| fields.name.as_deref());
    let report = Address {
        file: subject.to_owned(),
        source: found.source,
        short: found.did.short(),
        uri: found.did.uri(name, fields.and_then(|fields| fields.link("profile"))),
        did: found.did.clone(),
    };
    Ok(Outcome::new(report, found.unproven()))
}

/// The friendly id of a persona, or of a bare key and a `handle`.
pub fn friendly_id(subject: &str, handle: Option<&str>) -> Result<Outcome<FriendlyId>> {
    let found = Subject::read(subject)?;
    let no_handle = || Error::usage("a key alone has no id").with_code(Code::NoHandle);
    let (handle, fingerprint) =
        (found.handle(handle).ok_or_else(no_handle)?, found.did.fingerprint());
    let report = FriendlyId {
        id: handle.to_owned(),
        did: found.did.clone(),
        display: found.did.friendly_id(handle),
        url_safe: format!("{handle}-{fingerprint}"),
        fingerprint,
    };
    Ok(Outcome::new(report, found.unproven()))
}

/// Whether a claimed friendly id is the subject's.
pub fn check_claim(subject: &str, handle: Option<&str>, claim: &str) -> Result<ClaimCheck> {
    let found = Subject::read(subject)?;
    let (did, handle) = (found.did.clone(), found.handle(handle));
    let (ok, reason) = match (did.matches_claim(claim, handle), found.unproven()) {
        (true, None) => (true, "the claim matches this key".to_owned()),
        (true, Some(unproven)) => (false, unproven.message),
        (false, _) => {
            (false, format!("this key is {}", did.friendly_id(handle.unwrap_or_default())))
        }
    };
    let (claimed, handle) = (claim.to_owned(), handle.map(str::to_owned));
    Ok(ClaimCheck { ok, claimed, handle, fingerprint: did.fingerprint(), did, reason })
}

struct Subject {
    did: Did,
    source: &'static str,
    persona: Option<Persona>,
}

impl Subject {
    fn read(text: &str) -> Result<Self> {
        let bare = |did, source| Ok(Self { did, source, persona: None });
        let as_verdict = |error: Error| error.with_kind(ErrorKind::Rejected);
        if text.starts_with("did:") {
            return bare(Did::parse(text)?, "did");
        }
        if Did::from_qr(text).is_some() {
            return bare(Did::parse(text)?, "uri");
        }
        let input = Input::new(Path::new(text));
        let bytes = input.read_persona_or_card()?;
        let document =
            (!input::may_be_card(&bytes)).then(|| Document::parse(&bytes)).transpose()?;
        if let Some(document) = document.filter(|document| !document.value().is_object()) {
            let did = Did::parse(document.text()).map_err(|error| as_verdict(error.about(text)))?;
            return bare(did, "public key");
        }
        let (persona, _) = input.persona_in(&bytes)?;
        let no_key = || {
            let error = Error::rejected(format!("{text} has no key yet")).with_hint("mint it");
            error.with_code(Code::Unsigned).with_fact("file", text)
        };
        let did = claimed_key(&persona).ok_or_else(no_key)?.map_err(as_verdict)?;
        Ok(Self { did, source: "persona created_by.key", persona: Some(persona) })
    }

    fn handle<'a>(&'a self, given: Option<&'a str>) -> Option<&'a str> {
        given.or(self.persona.as_ref().map(Persona::id))
    }

    fn unproven(&self) -> Option<Diagnostic> {
        let is_proven = provenance::verify(self.persona.as_ref()?, None).verified().is_some();
        let message = "the persona names this key, and has no valid signature from it";
        (!is_proven).then(|| Diagnostic::new("", message))
    }
}
