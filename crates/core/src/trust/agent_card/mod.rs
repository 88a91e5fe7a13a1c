//! Signed A2A AgentCards: a detached JWS whose `kid` is a `did:key`.
//!
//! The did contains the key, so a check fetches nothing. A signature's `jku` (a URL of keys) is
//! ignored, since it could name any key.

mod coverage;
pub mod sign;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::Value;

pub(crate) use self::coverage::Coverage;
use crate::diagnostic::Code;
use crate::identity::{Signature, canonical};
use crate::limits::AGENT_CARD_SIGNATURES;
use crate::{Did, Error, Result};

/// The `uri` of the entry in `capabilities.extensions` whose `params` name the persona.
const EXTENSION_URI: &str = "urn:openagent:persona:v1";

/// Whether JSON looks like an AgentCard of any version. The test is loose, because even the
/// official samples do not follow the schema exactly.
pub fn is_agent_card(value: &Value) -> bool {
    let has_any = |keys: &[&str]| keys.iter().any(|key| value.get(key).is_some());
    has_any(&["supportedInterfaces", "defaultInputModes", "preferredTransport"])
        || value["skills"].is_array() && has_any(&["protocolVersion", "url", "capabilities"])
}

/// The result of checking a card's signatures.
pub enum Signed {
    No,
    /// Signed only by keys that are not a `did:key`, which this tool cannot check.
    ByOthers,
    Broken(Error),
    Verified(Proof),
}

pub struct Proof {
    pub did: Did,
    /// The id of the persona, as the signer states it.
    pub id: Option<String>,
    /// What the signature covers. The card's other signatures are listed as uncovered.
    pub coverage: Coverage,
}

pub fn check(card: &Value) -> Signed {
    let signatures = match &card["signatures"] {
        Value::Null => return Signed::No,
        Value::Array(signatures) if signatures.is_empty() => return Signed::No,
        Value::Array(signatures) => signatures,
        _ => return Signed::Broken(broken("its 'signatures' is not a list")),
    };
    match prove(card, signatures) {
        Ok(proof) => proof.map_or(Signed::ByOthers, Signed::Verified),
        Err(fault) => Signed::Broken(fault),
    }
}

/// Checks the signature of the persona that the card names. If the card names no persona, checks
/// the signature of the first signer that is a `did:key`.
fn prove(card: &Value, signatures: &[Value]) -> Result<Option<Proof>> {
    if signatures.len() > AGENT_CARD_SIGNATURES {
        let most = AGENT_CARD_SIGNATURES;
        return Err(broken(&format!("too many signatures: the limit for an AgentCard is {most}")));
    }
    let mut coverage = Coverage::of(card);
    let persona = named_persona(&coverage.covered)?;
    let signers: Vec<Option<Did>> = signatures.iter().map(signer).collect();
    let did = match persona {
        Some(params) => Did::from_did(params["did"].as_str().unwrap_or_default())
            .map_err(|_| broken("the persona that it names has no did:key"))?,
        None => match signers.iter().flatten().next() {
            Some(first) => first.clone(),
            None => return Ok(None),
        },
    };
    let id = persona.and_then(|params| params["id"].as_str()).map(str::to_owned);
    let own = || (0..signatures.len()).filter(|&at| signers[at].as_ref() == Some(&did));
    if own().next().is_none() {
        return Err(broken(&format!("it names {did}, and has no signature from that key")));
    }
    let payload = payload(&coverage);
    let valid = own().find(|&at| holds(&signatures[at], &did, &payload)).ok_or_else(|| {
        broken("the signature does not match: the AgentCard was changed after signing")
    })?;
    for (at, signature) in signatures.iter().enumerate() {
        let names = signature.as_object().into_iter().flat_map(|members| members.keys());
        let extra = names.filter(|name| !["protected", "signature"].contains(&name.as_str()));
        if at == valid {
            coverage.uncovered.extend(extra.map(|name| format!("signatures[{at}].{name}")));
        } else {
            coverage.uncovered.push(format!("signatures[{at}]"));
        }
    }
    Ok(Some(Proof { did, id, coverage }))
}

/// The `params` of our extension.
fn named_persona(covered: &Value) -> Result<Option<&Value>> {
    let extensions = covered["capabilities"]["extensions"].as_array().into_iter().flatten();
    let mut ours = extensions.filter(|extension| extension["uri"] == EXTENSION_URI);
    let first = ours.next().map(|extension| &extension["params"]);
    if ours.next().is_some() { Err(broken("it names several personas")) } else { Ok(first) }
}

fn header(signature: &Value) -> Option<Value> {
    serde_json::from_slice(&URL_SAFE_NO_PAD.decode(signature["protected"].as_str()?).ok()?).ok()
}

/// The did in a signature's `kid`, which may be `did:key:KEY` or `did:key:KEY#KEY`.
fn signer(signature: &Value) -> Option<Did> {
    let header = header(signature)?;
    let kid = header["kid"].as_str()?;
    let (did, key) = kid.split_once('#').map_or((kid, None), |(did, key)| (did, Some(key)));
    Did::from_did(did).ok().filter(|did| key.is_none_or(|key| key == did.multibase()))
}

fn payload(coverage: &Coverage) -> String {
    URL_SAFE_NO_PAD.encode(canonical(&coverage.covered))
}

fn holds(signature: &Value, did: &Did, payload: &str) -> bool {
    // Refuse any `crit` header: it lists extensions that a verifier must support, and we have none.
    let is_plain = header(signature).is_some_and(|header| {
        matches!(header["alg"].as_str(), Some("EdDSA" | "Ed25519")) && header.get("crit").is_none()
    });
    let text = |name: &str| signature[name].as_str().unwrap_or_default();
    let bytes = URL_SAFE_NO_PAD.decode(text("signature")).unwrap_or_default();
    is_plain
        && Signature::from_raw(&bytes)
            .is_some_and(|raw| did.signed(format!("{}.{payload}", text("protected")), &raw))
}

fn broken(cause: &str) -> Error {
    Error::rejected(cause)
        .with_code(Code::AgentCardBroken)
        .with_hint("get the card again from its owner")
}
