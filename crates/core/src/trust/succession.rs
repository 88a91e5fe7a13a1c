//! A persona's earlier keys. Both the old key and the new key sign each change of key.
//!
//! A thief can sign a change of key with a stolen key too, so a succession confers nothing.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::provenance::claimed_did;
use crate::diagnostic::Code;
use crate::document::{remove, set};
use crate::identity::canonical;
use crate::limits::SUCCESSIONS;
use crate::persona::EXTENSION;
use crate::system::clock;
use crate::{Did, Error, Persona, Result, SecretKey};

const PATH: [&str; 3] = ["ext", EXTENSION, "succession"];

/// One change of key, as the persona holds it.
#[derive(Serialize, Deserialize)]
struct Entry {
    from: String,
    to: String,
    at: String,
    from_signature: String,
    to_signature: String,
}

fn signed_text(from: &Did, to: &Did, at: &str) -> String {
    canonical(&json!({ "v": 1, "typ": "openagent/succession", "from": from, "to": to, "at": at }))
}

/// An earlier key of a persona, whose handover to the next key has been verified.
#[derive(Clone, Debug)]
pub struct EarlierKey {
    pub did: Did,
    /// When the key was replaced, according to the old and the new key.
    pub until: Timestamp,
}

fn entries(persona: &Persona) -> Option<&Value> {
    PATH.iter().try_fold(persona.value(), |value, key| value.get(key))
}

/// The keys before `current`, oldest first. One bad entry makes the whole list invalid.
pub fn earlier_keys(persona: &Persona, current: &Did) -> Result<Vec<EarlierKey>> {
    let Some(entries) = entries(persona) else { return Ok(Vec::new()) };
    let entries = Vec::<Entry>::deserialize(entries)
        .map_err(|_| Error::rejected("it is not a list of changes of key"))?;
    if entries.len() > SUCCESSIONS {
        return Err(Error::rejected(format!("too long: the limit is {SUCCESSIONS} keys")));
    }
    let (mut keys, mut to) = (Vec::<EarlierKey>::new(), current.clone());
    for entry in entries.iter().rev() {
        let from = Did::from_did(&entry.from)?;
        if entry.to != to.as_str() {
            return Err(Error::rejected("it does not lead to this persona's key"));
        }
        if from == *current || keys.iter().any(|later| later.did == from) {
            return Err(Error::rejected("it has one key twice"));
        }
        let text = signed_text(&from, &to, &entry.at);
        for (did, signature) in [(&from, &entry.from_signature), (&to, &entry.to_signature)] {
            if !did.signed_base64(&text, signature) {
                return Err(Error::rejected(format!("{did} did not sign it")));
            }
        }
        keys.push(EarlierKey { did: from.clone(), until: clock::parse(&entry.at)? });
        to = from;
    }
    keys.reverse();
    Ok(keys)
}

/// Updates the succession in `value` for a persona whose key is changing to `new`. Without the
/// `old` key the change cannot be signed, so the succession is removed.
pub(crate) fn hand_on(
    value: &mut Value,
    persona: &Persona,
    (old, new): (Option<&SecretKey>, &SecretKey),
    at: &str,
) -> Result<()> {
    let (carried, to) = (claimed_did(persona), new.did());
    let earlier = carried.and_then(|did| earlier_keys(persona, &did).ok()).unwrap_or_default();
    let mut list = entries(persona).and_then(Value::as_array).cloned().unwrap_or_default();
    match (earlier.iter().position(|key| key.did == to), old) {
        // Returning to an earlier key removes the changes of key made since that key.
        (Some(position), _) => list.truncate(position),
        (None, Some(_)) if earlier.len() == SUCCESSIONS => {
            return Err(Error::usage(format!("the limit for a succession is {SUCCESSIONS} keys"))
                .with_code(Code::SuccessionTooLong));
        }
        (None, Some(old)) => {
            let text = signed_text(&old.did(), &to, at);
            list.truncate(earlier.len());
            list.push(json!(Entry {
                from: old.did().to_string(),
                to: to.to_string(),
                at: at.to_owned(),
                from_signature: old.sign(&text),
                to_signature: new.sign(&text),
            }));
        }
        (None, None) => list.clear(),
    }
    if !list.is_empty() {
        set(value, &PATH, list.into());
    } else if remove(value, &PATH).is_some() {
        for path in [&PATH[..2], &PATH[..1]] {
            if value.pointer(&format!("/{}", path.join("/"))) == Some(&json!({})) {
                remove(value, path);
            }
        }
    }
    Ok(())
}
