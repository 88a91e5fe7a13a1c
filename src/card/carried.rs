//! The persona that a card carries, for whoever wants the agent and not a verdict on the picture.

use super::proof::Proof;
use super::{CardFormat, CardOptions};
use crate::encode::metadata::Container;
use crate::{Error, Persona, Result};

pub(crate) const CAUTION: &str =
    "this is the persona inside the card, whose picture was not checked";

/// A damaged proof counts, so that it is reported.
pub(crate) fn has_proof(file: &[u8]) -> bool {
    Proof::find(file)
        .map_or_else(|cause| cause.kind() == crate::ErrorKind::Rejected, |proof| proof.is_some())
}

/// The card's portrait becomes the persona's face, unless the signature pins another.
pub(crate) fn persona(file: &[u8]) -> Result<Persona> {
    let proof = Proof::find(file)?.ok_or_else(|| {
        Error::rejected("the picture carries no persona")
            .with_hint("ask for the original card, or for the persona file")
    })?;
    let persona = proof.persona()?;
    let is_allowed = |face: &_| {
        persona.face_pin().is_none() || crate::persona::face::Face::is_pinned_by(face, &persona)
    };
    let portrait = proof.portrait()?.filter(is_allowed);
    Ok(persona.with_given_face(portrait))
}

/// The options for a still of the card's own design and sheet, if it has a proof that says.
pub(crate) fn still_options(file: &[u8]) -> Option<CardOptions> {
    let recipe = Proof::find(file).ok()??.recipe().ok()??;
    let drawn = recipe.options(Container::of(file)?).ok()?;
    Some(CardOptions {
        design: drawn.design,
        sheet: drawn.sheet,
        ..CardOptions::new(CardFormat::Png)
    })
}
