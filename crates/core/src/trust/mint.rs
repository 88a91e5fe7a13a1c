//! Signing a persona in place.

use serde_json::{Value, json};

use super::provenance::{self, claimed_key};
use super::succession;
use crate::diagnostic::Code;
use crate::document::{remove, set};
use crate::persona::EXTENSION;
use crate::persona::face::{FaceFile, Reference};
use crate::system::clock::Clock;
use crate::{Error, Persona, Result, SecretKey};

/// What a signing changes besides the signature.
#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// Allows a key other than the one that the persona carries.
    pub rekey: bool,
    /// The key that is being replaced, if it is to sign a succession.
    pub old_key: Option<SecretKey>,
    /// Pins the face even if it has no pin yet. An existing pin is always refreshed.
    pub add_pin: bool,
    /// The author's name.
    pub name: Option<String>,
    /// The author's site.
    pub url: Option<String>,
    /// Entries for `derived_from`. Each replaces any existing entry with the same id.
    pub parents: Vec<Value>,
    /// The digest of the portrait that was prepared from the face, to pin beside it.
    pub portrait: Option<String>,
}

impl Changes {
    pub fn minting() -> Self {
        Self { add_pin: true, ..Self::default() }
    }

    pub fn wants_face(&self, persona: &Persona) -> bool {
        self.add_pin || persona.face_pin().is_some()
    }

    /// Whether the persona is validly signed, and signing would change only the time.
    pub fn are_already_signed(&self, persona: &Persona, face: Option<&FaceFile>) -> bool {
        let mut value = persona.value().clone();
        self.apply(&mut value, persona, face);
        !self.rekey
            && value == *persona.value()
            && provenance::verify(persona, face).verified().is_some()
    }

    fn apply(&self, value: &mut Value, persona: &Persona, face: Option<&FaceFile>) {
        let [pin, portrait_pin] =
            ["face_sha256", "portrait_sha256"].map(|name| ["ext", EXTENSION, name]);
        let unpin = |value: &mut Value| [pin, portrait_pin].map(|path| remove(value, &path));
        match face.filter(|_| self.wants_face(persona)) {
            // Keep the pins if they match. A remix of a card (a new key) is the exception: it pins
            // the card's portrait in place of the picture that the portrait was made from.
            Some(face)
                if persona.pins(&face.sha256) || !self.rekey && face.is_pinned_by(persona) => {}
            Some(face) if face.require_picture().is_ok() => {
                set(value, &pin, face.sha256.as_str().into());
                remove(value, &portrait_pin);
            }
            // The face is no longer a picture, so the pinned picture is gone: remove the pins.
            Some(_) => drop(unpin(value)),
            None if matches!(Reference::of(persona), Reference::Generated) => drop(unpin(value)),
            None => {}
        }
        if let Some(digest) = &self.portrait {
            set(value, &portrait_pin, digest.as_str().into());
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
pub fn sign(
    persona: &Persona,
    key: &SecretKey,
    face: Option<&FaceFile>,
    changes: &Changes,
    clock: &Clock,
) -> Result<Persona> {
    let (did, now) = (key.did(), clock.stamp()?);
    let mut value = persona.value().clone();
    let carried = claimed_key(persona);
    if !matches!(&carried, Some(Ok(same)) if *same == did) {
        if carried.is_some() && !changes.rekey {
            return Err(Error::usage(format!("this persona belongs to another key than {did}"))
                .with_code(Code::WrongKey)
                .with_hint("sign with its own key, or give it a new identity and a new tier"));
        }
        if carried.is_some() {
            remove(&mut value, &["org", "verification"]);
        }
        succession::hand_on(&mut value, persona, (changes.old_key.as_ref(), key), &now)?;
        set(&mut value, &["provenance", "created_by"], json!({ "key": did.pem() }));
    }
    changes.apply(&mut value, persona, face);
    set(&mut value, &["provenance", "signed_at"], now.into());
    let signature = key.sign(provenance::signed_text(&value));
    set(&mut value, &["provenance", "signature"], signature.into());
    if persona.value().get("provenance").is_none() {
        // People read a file from the top and seldom need `provenance`, so that block goes last.
        let block = remove(&mut value, &["provenance"]).unwrap_or_default();
        set(&mut value, &["provenance"], block);
    }
    let signed = persona.rewritten(&value)?;
    provenance::verify(&signed, face).require()?;
    Ok(signed)
}
