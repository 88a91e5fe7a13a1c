//! Whether the portrait on a card is the one that was signed.

use super::inquiry::Inquiry;
use crate::CardOptions;
use crate::design::ShownFace;
use crate::diagnostic::Code;
use crate::draw::mark::Colour;
use crate::persona::face::{FaceFile, Reference};
use crate::portrait::packed::PackedPortrait;
use crate::{Error, Result};

impl Inquiry<'_> {
    /// Checks a card that shows generated art, and notes if the persona names a real face.
    pub(super) fn robot(&mut self, at_hand: Option<&FaceFile>) -> Vec<ShownFace<'static>> {
        let persona = self.profile.persona();
        let part = "the portrait: a robot stands in for the face that the persona names";
        if persona.face_pin().is_some()
            || at_hand.is_some_and(|face| face.require_picture().is_ok())
        {
            self.doubt(Error::rejected(part).with_hint("ask for a card that shows the face"));
        } else if !matches!(Reference::of(persona), Reference::Generated) {
            self.unchecked(Error::rejected(part).with_hint("ask for a card that shows the face"));
        }
        vec![ShownFace::Robot]
    }

    /// The faces to redraw the card with, when the recipe names a face file by the digest `drawn`.
    /// Returns that file if the reader has it. Otherwise returns black and white, since the pixels
    /// of any portrait lie between those two.
    pub(super) fn face<'f>(
        &mut self,
        drawn: &str,
        at_hand: Option<&'f FaceFile>,
    ) -> Result<Vec<ShownFace<'f>>> {
        if let Some(face) = self.matching(drawn, at_hand)? {
            return Ok(vec![ShownFace::File(face)]);
        }
        let why = at_hand.map_or("the face is not at hand".to_owned(), |face| {
            format!("{} is another picture", face.origin)
        });
        self.lacks_face(
            format!("the portrait: {why}, so that window may show anything, words included"),
            at_hand,
            false,
        );
        Ok([Colour::BLACK, Colour::WHITE].map(ShownFace::Unknown).to_vec())
    }

    /// Checks the portrait in a card's proof. The recipe claims that the portrait was prepared from
    /// the face file with the digest `drawn`.
    pub(super) fn confirm_portrait(
        &mut self,
        carried: &FaceFile,
        drawn: &str,
        at_hand: Option<&FaceFile>,
        options: &CardOptions,
    ) -> Result<()> {
        let persona = self.profile.persona();
        if carried.is_pinned_by(persona) {
            return Ok(());
        }
        let has_pin = persona.fields().extension.portrait_sha256.is_some();
        match self.matching(drawn, at_hand)? {
            Some(face) => {
                let digest = PackedPortrait::read(&carried.bytes)?.digest();
                let framing = options.framing(persona).pinned(Some(&digest));
                let prepared = PackedPortrait::new(&face.bytes, &framing);
                let prepared = match prepared {
                    Err(cause) if cause.cause() == Code::NotInBuild => return Err(cause),
                    prepared => prepared.ok().map(|prepared| prepared.digest()),
                };
                if prepared != Some(digest) {
                    let part = format!(
                        "the portrait: it is not what this release makes of {}",
                        face.origin
                    );
                    self.doubt(Error::rejected(part).with_hint("ask for a new card"));
                }
            }
            None if has_pin => self.lacks_face(
                "the portrait: it is not the one that was signed".to_owned(),
                at_hand,
                true,
            ),
            None => self.lacks_face(
                "that the signer chose this portrait: the persona pins none".to_owned(),
                at_hand,
                false,
            ),
        }
        Ok(())
    }

    /// Doubts a card that shows filled-in tiles of its portrait, unless the persona pins that exact
    /// file. A portrait's pin still matches when tiles are left out, so a forger could blur visible
    /// tiles by leaving them out.
    pub(super) fn confirm_filling(&mut self, carried: &FaceFile) {
        if !self.profile.persona().pins(&carried.sha256) {
            self.doubt(filled_in());
        }
    }

    /// The reader's face file, if it has the digest `drawn`. Fails if the card was drawn from a
    /// face other than the signed face, which is a forgery.
    fn matching<'f>(
        &mut self,
        drawn: &str,
        at_hand: Option<&'f FaceFile>,
    ) -> Result<Option<&'f FaceFile>> {
        let persona = self.profile.persona();
        let is_pinned = persona.face_pin().is_some();
        let is_inline = matches!(Reference::of(persona), Reference::Generated | Reference::Data(_));
        let matching = at_hand.filter(|face| face.sha256 == drawn);
        if is_pinned && !persona.pins(drawn) || is_inline && matching.is_none() {
            return Err(Error::rejected(
                "the card shows another face than the one that was signed",
            ));
        }
        // The reader vouches for a picture that they named. A picture found beside the card may
        // have come from whoever sent the card.
        let is_vouched_for = is_pinned || is_inline || persona.given_face().is_some();
        if let Some(face) = matching.filter(|_| !is_vouched_for) {
            let part = format!(
                "that the signer chose this portrait: it is {}, and the persona pins no face",
                face.origin
            );
            self.unchecked(face_wanted(part));
        }
        Ok(matching)
    }

    fn lacks_face(&mut self, part: String, at_hand: Option<&FaceFile>, contradicts_pin: bool) {
        let part = face_wanted(part);
        // With no pin, only the unsigned recipe says that the reader's face file is the wrong file.
        if contradicts_pin || at_hand.is_some() && self.profile.persona().face_pin().is_none() {
            self.doubt(part);
        } else {
            self.unchecked(part);
        }
    }
}

pub(super) fn filled_in() -> Error {
    Error::rejected("the portrait: some of its edge is filled in, and is not the signed picture")
        .with_hint("ask for a card of the original picture")
}

pub(super) fn face_wanted(part: String) -> Error {
    Error::rejected(part)
        .with_code(Code::FaceNotAtHand)
        .with_hint("get the picture from the agent's owner, and check again with it")
}
