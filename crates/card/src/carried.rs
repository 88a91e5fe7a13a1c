//! Reading the persona out of a card, without checking the card's picture.

use super::proof::Proof;
use super::{CardFormat, CardOptions};
use crate::encode::metadata::Container;
use crate::{Error, Persona, Result};

pub const CAUTION: &str = "this is the persona inside the card, whose picture was not checked";

/// Whether the file carries a proof. A damaged proof counts, so that the caller reports the damage.
pub fn has_proof(file: &[u8]) -> bool {
    Proof::find(file)
        .map_or_else(|cause| cause.kind() == crate::ErrorKind::Rejected, |proof| proof.is_some())
}

/// The persona in the card's proof. The card's portrait becomes the persona's face, unless the
/// signature pins a different face.
pub fn persona(file: &[u8]) -> Result<Persona> {
    let proof = Proof::find(file)?.ok_or_else(|| {
        Error::rejected("the picture carries no persona")
            .with_hint("ask for the original card, or for the persona file")
    })?;
    let persona = proof.persona()?;
    let is_allowed = |face: &_| {
        persona.face_pin().is_none() || crate::persona::face::FaceFile::is_pinned_by(face, &persona)
    };
    let portrait = proof.portrait()?.filter(is_allowed);
    Ok(persona.with_given_face(portrait))
}

/// Options for a still with the same design and sheet as this card, if its proof records them.
pub fn still_options(file: &[u8]) -> Option<CardOptions> {
    let recipe = Proof::find(file).ok()??.recipe().ok()??;
    let drawn = recipe.options(Container::of(file)?).ok()?;
    Some(CardOptions {
        design: drawn.design,
        sheet: drawn.sheet,
        ..CardOptions::new(CardFormat::Png)
    })
}
