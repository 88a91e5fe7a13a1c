//! Signing a persona in place.

use serde_json::{Value, json};

use super::provenance::{self, claimed_key, face_pin};
use crate::document::{remove, set};
use crate::persona::EXTENSION;
use crate::persona::face::{Face, Reference};
use crate::system::clock;
use crate::system::net::Network;
use crate::{Error, Persona, Result, SecretKey};

/// What a signing changes besides the signature.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    /// Allows a key other than the one that the persona carries.
    pub(crate) rekey: bool,
    /// Pins the face even if it has no pin yet. A pin that is there is always refreshed.
    pub(crate) add_pin: bool,
    pub(crate) name: Option<String>,
    pub(crate) url: Option<String>,
    /// Entries for `derived_from`; each replaces an earlier one with its id.
    pub(crate) parents: Vec<Value>,
}

impl Changes {
    pub(crate) fn minting() -> Self {
        Self { add_pin: true, ..Self::default() }
    }

    /// Whether the persona is validly signed, and signing would change only the time.
    pub(crate) fn are_settled(&self, persona: &Persona, face: Option<&Face>) -> bool {
        let mut value = persona.value().clone();
        self.apply(&mut value, persona, face);
        !self.rekey
            && value == *persona.value()
            && provenance::verify(persona, face).verified().is_some()
    }

    fn apply(&self, value: &mut Value, persona: &Persona, face: Option<&Face>) {
        if let Some(face) = face.filter(|_| self.add_pin || face_pin(persona).is_some()) {
            set(value, &["ext", EXTENSION, "face_sha256"], face.sha256.as_str().into());
        } else if matches!(Reference::of(persona), Reference::Generated) {
            remove(value, &["ext", EXTENSION, "face_sha256"]);
        }
        for (field, text) in [("name", &self.name), ("url", &self.url)] {
            if let Some(text) = text {
                set(value, &["provenance", "created_by", field], text.as_str().into());
            }
        }
        for parent in &self.parents {
            let mut lineage =
                value["provenance"]["derived_from"].as_array().cloned().unwrap_or_default();
            match lineage.iter_mut().find(|known| known["id"] == parent["id"]) {
                Some(known) => *known = parent.clone(),
                None => lineage.push(parent.clone()),
            }
            set(value, &["provenance", "derived_from"], lineage.into());
        }
    }
}

/// The persona's file, signed. It has been parsed and verified again, and is not yet on disk.
pub(crate) fn sign(
    persona: &Persona,
    key: &SecretKey,
    face: Option<&Face>,
    changes: &Changes,
) -> Result<Persona> {
    let did = key.did();
    let mut value = persona.value().clone();
    let carried = claimed_key(persona);
    if !matches!(&carried, Some(Ok(same)) if *same == did) {
        if carried.is_some() && !changes.rekey {
            return Err(Error::usage(format!("this persona belongs to another key than {did}"))
                .with_hint("sign with its own key, or pass --rekey to give it a new identity and a new tier"));
        }
        if carried.is_some() {
            remove(&mut value, &["org", "verification"]);
        }
        set(&mut value, &["provenance", "created_by"], json!({ "key": did.pem() }));
    }
    changes.apply(&mut value, persona, face);
    set(&mut value, &["provenance", "signed_at"], clock::stamp()?.into());
    let signature = key.sign(provenance::signed_text(&value));
    set(&mut value, &["provenance", "signature"], signature.into());
    if persona.value().get("provenance").is_none() {
        // People read a file from the top, so the block that no one reads goes last.
        let block = remove(&mut value, &["provenance"]).unwrap_or_default();
        set(&mut value, &["provenance"], block);
    }
    let signed = persona.rewritten(&value)?;
    provenance::verify(&signed, face).require()?;
    Ok(signed)
}

impl Persona {
    /// Signs the persona, and pins its face if that is a readable file or a data URI.
    ///
    /// Only the blocks concerned change in [`Self::to_bytes`]; nothing is written to disk.
    ///
    /// # Errors
    /// When the persona already carries a different key: an identity never changes silently.
    pub fn mint(&self, key: &SecretKey) -> Result<Self> {
        let face = Face::load(self, &Network::offline()).ok().flatten();
        let changes = Changes::minting();
        let is_own = claimed_key(self).is_some_and(|did| did.is_ok_and(|did| did == key.did()));
        if is_own && changes.are_settled(self, face.as_ref()) {
            return Ok(self.clone());
        }
        sign(self, key, face.as_ref(), &changes)
    }
}
