//! Naming a persona in an AgentCard, and signing the card with its key.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};

use super::coverage::{Coverage, tidied};
use super::{EXTENSION_URI, is_agent_card, payload, signer};
use crate::diagnostic::Code;
use crate::document::set;
use crate::identity::canonical;
use crate::limits::AGENT_CARD_SIGNATURES;
use crate::text::{count, shorten};
use crate::{Diagnostic, Error, Result, SecretKey};

/// The signed card, and what the signer should know of it.
pub fn sign(given: &Value, id: &str, key: &SecretKey) -> Result<(Value, Vec<Diagnostic>)> {
    if !is_agent_card(given) {
        return Err(Error::usage("not an A2A AgentCard")
            .with_hint("one has a name, supportedInterfaces and skills"));
    }
    let (did, mut card) = (key.did(), given.clone());
    refuse_old_security(given)?;
    // Refuse parts of the wrong type now, before the edits below overwrite them.
    tidied(given)?;
    upgrade(&mut card)?;
    let mut extensions = card["capabilities"]["extensions"].as_array().cloned().unwrap_or_default();
    extensions.retain(|extension| extension["uri"] != EXTENSION_URI);
    extensions.push(json!({
        "uri": EXTENSION_URI,
        "description": "The OpenAgent persona whose key signs this card",
        "params": { "did": did, "id": id },
    }));
    set(&mut card, &["capabilities", "extensions"], extensions.into());
    let before = Coverage::of(&card).uncovered;
    card = tidied(&card)?;

    let coverage = Coverage::of(&card);
    let payload = payload(&coverage);
    let protected =
        URL_SAFE_NO_PAD.encode(canonical(&json!({ "alg": "EdDSA", "kid": did, "typ": "JOSE" })));
    let signature = URL_SAFE_NO_PAD.encode(key.sign_raw(format!("{protected}.{payload}")));
    let mut signatures = given["signatures"].as_array().cloned().unwrap_or_default();
    signatures.retain(|signature| signer(signature).as_ref() != Some(&did));

    let mut warnings = Vec::new();
    if !signatures.is_empty() && super::payload(&Coverage::of(given)) != payload {
        let others = count(std::mem::take(&mut signatures).len(), "signature");
        let message = format!("left out {others} by other keys, since the card has changed");
        warnings.push(Diagnostic::new("", message).with_hint("sign the new card with them again"));
    }
    let kept: HashSet<&String> = coverage.uncovered.iter().collect();
    let left_out: Vec<String> = before.into_iter().filter(|path| !kept.contains(path)).collect();
    if !left_out.is_empty() {
        let message = format!("left out, as empty: {}", shorten(&left_out.join(", "), 400));
        warnings.push(Diagnostic::new("", message));
    }
    if !kept.is_empty() {
        let paths = shorten(&coverage.uncovered.join(", "), 800);
        warnings.push(
            Diagnostic::new("", format!("the signature does not cover {paths}"))
                .with_code(Code::NotCovered)
                .with_hint("A2A signs no empty value, and no field that version 1.0 lacks"),
        );
    }
    if signatures.len() >= AGENT_CARD_SIGNATURES {
        let message = format!("the limit for an AgentCard is {AGENT_CARD_SIGNATURES} signatures");
        return Err(Error::usage(message).with_hint("take one out of `signatures`"));
    }
    signatures.push(json!({ "protected": protected, "signature": signature }));
    card["signatures"] = signatures.into();
    Ok((card, warnings))
}

fn refuse_old_security(card: &Value) -> Result<()> {
    let skills = card["skills"].as_array().into_iter().flatten();
    let has_old_needs = |part: &Value| part["security"].as_array().is_some_and(|it| !it.is_empty());
    let mut schemes = card["securitySchemes"].as_object().into_iter().flatten();
    if skills.chain([card]).any(has_old_needs) || schemes.any(|(_, it)| it.get("type").is_some()) {
        return Err(Error::usage(
            "its security settings are in the form of A2A 0.3, which no signature covers",
        )
        .with_hint("write them as version 1.0's securitySchemes and securityRequirements"));
    }
    Ok(())
}

/// Copies the values of an A2A 0.3 card into the fields of version 1.0, since only those fields are
/// signed. The 0.3 fields stay, for old clients.
fn upgrade(card: &mut Value) -> Result<()> {
    if card["supportsAuthenticatedExtendedCard"] == true
        && card["capabilities"]["extendedAgentCard"].is_null()
    {
        set(card, &["capabilities", "extendedAgentCard"], true.into());
    }
    if card["supportedInterfaces"].as_array().is_some_and(|all| !all.is_empty()) {
        return Ok(());
    }
    if !card["url"].is_string() {
        return Err(Error::usage("the AgentCard has no endpoint")
            .with_hint("list one under supportedInterfaces"));
    }
    let version = card["protocolVersion"].as_str().unwrap_or("0.3.0");
    let interface = |url: &Value, binding: &Value| {
        let binding = binding.as_str().unwrap_or("JSONRPC");
        json!({ "url": url, "protocolBinding": binding, "protocolVersion": version })
    };
    let more = card["additionalInterfaces"].as_array().into_iter().flatten();
    let all = std::iter::once(interface(&card["url"], &card["preferredTransport"]))
        .chain(more.map(|other| interface(&other["url"], &other["transport"])));
    card["supportedInterfaces"] = all.collect();
    Ok(())
}
