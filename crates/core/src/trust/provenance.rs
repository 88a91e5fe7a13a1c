//! Whether a persona's signature holds.

use serde_json::Value;

use crate::diagnostic::Code;
use crate::identity::{self, Did, Signature};
use crate::persona::face::{self, FaceFile};
use crate::{Error, Persona, Result, document};

/// Proof that a persona is as its key's holder signed it. Only [`verify`] makes one.
#[derive(Clone, Debug)]
pub struct Verified {
    did: Did,
    id: String,
}

impl Verified {
    pub fn did(&self) -> &Did {
        &self.did
    }

    pub fn id(&self) -> &str {
        &self.id
    }
}

#[derive(Clone, Debug)]
pub enum Provenance {
    Unsigned,
    Broken(Error),
    Verified(Verified),
}

impl Provenance {
    pub fn verified(&self) -> Option<&Verified> {
        if let Self::Verified(proof) = self { Some(proof) } else { None }
    }

    /// The proof, or why there is none.
    pub fn require(&self) -> Result<&Verified> {
        match self {
            Self::Verified(proof) => Ok(proof),
            Self::Broken(cause) => Err(cause.clone()),
            Self::Unsigned => Err(Error::rejected("the persona is not signed")
                .with_code(Code::Unsigned)
                .with_hint("mint it")),
        }
    }
}

/// The text that a persona's signature covers.
pub fn signed_text(persona: &Value) -> String {
    let mut unsigned = persona.clone();
    document::remove(&mut unsigned, &["provenance", "signature"]);
    identity::canonical(&unsigned)
}

/// The key that a persona names. It proves nothing: anyone can paste a public key.
pub fn claimed_key(persona: &Persona) -> Option<Result<Did>> {
    let key = persona.fields().provenance.created_by.key.as_ref()?;
    Some(Did::from_public_key(key).map_err(|error| error.about("provenance.created_by.key")))
}

/// Like `claimed_key`, but an unreadable key gives `None`.
pub fn claimed_did(persona: &Persona) -> Option<Did> {
    claimed_key(persona)?.ok()
}

/// Checks the signature and, when the face is at hand, its pin.
pub fn verify(persona: &Persona, face: Option<&FaceFile>) -> Provenance {
    match &persona.fields().provenance.signature {
        None => Provenance::Unsigned,
        Some(signature) => match check(persona, signature, face) {
            Ok(did) => Provenance::Verified(Verified { did, id: persona.id().to_owned() }),
            Err(cause) => Provenance::Broken(
                cause.with_kind(crate::ErrorKind::Rejected).with_code(Code::SignatureBroken),
            ),
        },
    }
}

/// Like [`verify`], for a face that may have failed to load. If the face's file exists and cannot
/// be the pinned picture, the signature counts as broken, even though the file was not used.
pub fn verify_with(persona: &Persona, face: &Result<Option<FaceFile>>) -> Provenance {
    match (verify(persona, face::found(face)), face) {
        (Provenance::Verified(_), Err(cause)) if face::contradicts_pin(cause, persona) => {
            let cause = cause.clone().about("the face is not the picture that was signed");
            Provenance::Broken(Error::rejected(cause.message()).with_code(Code::SignatureBroken))
        }
        (provenance, _) => provenance,
    }
}

/// Whether this key signed the persona as it is now. The face is not compared with its pin.
pub fn is_signed_by(persona: &Persona, key: &Did) -> bool {
    // Comparing the keys first is far quicker, when a whole cast is searched for one.
    claimed_did(persona).as_ref() == Some(key) && verify(persona, None).verified().is_some()
}

/// Why a persona with no signature is not believed.
pub fn unsigned(persona: &Persona) -> Error {
    let message = match claimed_key(persona) {
        Some(_) => "it names a key and has no signature, so anyone may have written or changed it",
        None => "a valid persona with no signature; anyone may have written it",
    };
    Error::rejected(message)
        .with_code(Code::Unsigned)
        .with_hint("ask its author for a signed copy, or if it is yours, sign it")
}

fn check(persona: &Persona, signature: &str, face: Option<&FaceFile>) -> Result<Did> {
    let did = claimed_key(persona).unwrap_or_else(|| {
        Err(Error::rejected("there is a signature, and no provenance.created_by.key"))
    })?;
    let signature = Signature::from_base64(signature)
        .ok_or_else(|| Error::rejected("provenance.signature is not 64 bytes of base64"))?;
    if !did.signed(signed_text(persona.value()), &signature) {
        return Err(Error::rejected(
            "the signature does not match: the persona was changed after signing",
        ));
    }
    match face {
        Some(face) if persona.face_pin().is_some() && !face.is_pinned_by(persona) => Err(
            Error::rejected(format!("the face {} is not the picture that was signed", face.origin)),
        ),
        _ => Ok(did),
    }
}
