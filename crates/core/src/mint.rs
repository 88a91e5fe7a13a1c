//! Minting from the library, with a key that the caller holds and no keystore.

use crate::persona::face::pixels;
use crate::persona::face::{self, FaceFile};
use crate::resolver::Resolver;
use crate::system::clock::Clock;
use crate::system::net::Network;
use crate::trust::mint::{self, Changes};
use crate::trust::provenance::claimed_did;
use crate::{Persona, Result, SecretKey};

impl Persona {
    /// Signs the persona, and pins its face if that is a picture in a file, a data URI or
    /// [`Self::with_face`].
    ///
    /// Only the blocks concerned change in [`Self::to_bytes`]; nothing is written to disk.
    ///
    /// # Errors
    /// When the persona already carries a different key: an identity never changes silently. Also
    /// when its face lies outside its folder: give such a picture with [`Self::with_face`].
    pub fn mint(&self, key: &SecretKey) -> Result<Self> {
        let face = Resolver::default().face(self, &Network::offline());
        mint_with(self, key, &face, &Changes::minting(), &Clock::default())
    }
}

/// Mints with a key that the caller holds, and no keystore. Returns the persona unchanged if this
/// key has already signed it and only the time would change.
pub fn mint_with(
    persona: &Persona,
    key: &SecretKey,
    face: &Result<Option<FaceFile>>,
    changes: &Changes,
    clock: &Clock,
) -> Result<Persona> {
    let face = usable_face(persona, face, changes)?;
    let changes = with_portrait(changes, persona, face);
    if claimed_did(persona) == Some(key.did()) && changes.are_already_signed(persona, face) {
        return Ok(persona.clone());
    }
    mint::sign(persona, key, face, &changes, clock)
}

/// The face to pin, if there is one. Fails if a picture forbids signing: a data URI has camera
/// tags, or the face is outside the allowed folders or contradicts its pin.
pub fn usable_face<'a>(
    persona: &Persona,
    face: &'a Result<Option<FaceFile>>,
    changes: &Changes,
) -> Result<Option<&'a FaceFile>> {
    pixels::refuse_camera_data(persona)?;
    if changes.wants_face(persona) {
        face::require_allowed(face)?;
    }
    match face {
        Err(cause) if face::contradicts_pin(cause, persona) => Err(cause.clone()),
        _ => Ok(face::found(face)),
    }
}

/// Adds the portrait's digest to `changes`, if they add pins or the portrait is already pinned.
pub fn with_portrait(changes: &Changes, persona: &Persona, face: Option<&FaceFile>) -> Changes {
    let is_wanted = changes.add_pin || persona.fields().extension.portrait_sha256.is_some();
    let portrait =
        face.filter(|_| is_wanted).and_then(|face| pixels::portrait_digest(persona, face));
    Changes { portrait, ..changes.clone() }
}
