//! Minting and drawing for a front end that holds its own files and keys.

use serde::{Deserialize, Serialize};

use super::card::Look;
use super::signing::{self, Changes};
use super::{Context, Input, Outcome, Summary, summary};
use crate::card::carried;
#[doc(hidden)]
pub use crate::card::check::{DecodedVideo, Played};
use crate::trust::provenance;
use crate::{Card, CardFormat, CardOptions, Persona, Result, SecretKey};
#[doc(hidden)]
pub use openagent_graphics::draw::{scene::Pixels, text::fetched as large_fonts};

/// The key to sign with.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MintRequest {
    /// In PEM. Without one, a new key is made.
    pub key: Option<String>,
    /// Whether a persona that has another key may be given this one.
    pub rekey: bool,
}

/// A signed persona and its key. Neither is stored anywhere.
#[derive(Serialize)]
pub struct Minted {
    /// The persona's identity, verdict and tier.
    #[serde(flatten)]
    pub summary: Summary,
    /// The signed file.
    pub persona: String,
    /// The private key, in PEM.
    pub key: String,
}

/// Signs a persona with no keystore, and writes nothing.
pub fn mint(context: &Context, input: &Input, request: &MintRequest) -> Result<Outcome<Minted>> {
    let key = request.key.as_ref().map_or_else(SecretKey::generate, SecretKey::parse)?;
    let persona = input.persona()?;
    let found = context.face(&persona);
    let changes = Changes { rekey: request.rekey, ..Changes::minting() };
    signing::refuse_revoked(context, &key.did())?;
    let signed = openagent_core::mint::mint_with(&persona, &key, &found, &changes, &context.clock)?;
    let (warnings, text) =
        (signing::face_warnings(&found, &signed), signed.document().text().into());
    let profile = context.verifier()?.verify_with_face(signed, found);
    let (summary, key) = (Summary::new(&input.name(), &profile), key.to_pem()?.as_ref().to_owned());
    Ok(Outcome::new(Minted { summary, persona: text, key }, warnings))
}

/// Holds a picture for the drafts that will name it.
#[cfg(feature = "convert")]
pub fn take_face(drafts: &super::editor::Drafts, input: &Input) -> Result<super::editor::HeldFace> {
    drafts.take_face(&input.read(crate::limits::PICTURE)?)
}

/// Holds a picture under the `face.ref` that a draft already has.
#[cfg(feature = "convert")]
pub fn hold_face(drafts: &super::editor::Drafts, reference: String, input: &Input) -> Result<()> {
    drafts.hold_face(reference, &input.read(crate::limits::PICTURE)?)
}

/// The persona inside a card as YAML, and the portrait that the card carries.
pub fn open_card(input: &Input) -> Result<(String, Option<Vec<u8>>)> {
    let persona = carried::persona(&input.read_persona_or_card()?)?;
    let portrait = persona.given_face().map(|face| face.bytes.to_vec());
    Ok((crate::document::emit::yaml(persona.value()), portrait))
}

/// The canonical JSON that a persona's signature covers. The document need not be valid.
pub fn signed_text(input: &Input) -> Result<String> {
    Ok(provenance::signed_text(input.document()?.value()))
}

/// Draws the card of a persona, or of the persona inside a card, and writes nothing.
pub fn render(context: &Context, input: &Input, look: &Look) -> Result<Outcome<Card>> {
    draw(context, input.persona_or_card()?.0, &look.options())
}

/// What the card of a persona, or of the one inside a card, looks like as far as this reader can
/// confirm it. It is a PNG with no proof.
pub fn redraw(context: &Context, input: &Input, width: u32) -> Result<Outcome<Card>> {
    let bytes = input.read_persona_or_card()?;
    let options = carried::still_options(&bytes).unwrap_or(CardOptions::new(CardFormat::Png));
    draw(context, input.persona_in(&bytes)?.0, &options.width(width).without_proof())
}

fn draw(context: &Context, persona: Persona, options: &CardOptions) -> Result<Outcome<Card>> {
    let profile = context.verifier()?.verify(persona);
    let card = context.renderer()?.render(&profile, options)?;
    let warnings: Vec<_> =
        summary::profile_warnings(&profile).chain(card.warnings.clone()).collect();
    Ok(Outcome::new(card, warnings))
}
