//! Whether the portrait on a card is the one that was signed.

use super::inquiry::Inquiry;
use crate::card::CardOptions;
use crate::card::design::ShownFace;
use crate::diagnostic::Code;
use crate::draw::mark::Colour;
use crate::persona::face::{Face, Reference};
use crate::portrait::packed::Packed;
use crate::{Error, Result};

impl Inquiry<'_> {
    /// For a card that shows generated art.
    pub(super) fn robot(&mut self, at_hand: Option<&Face>) -> Vec<ShownFace<'static>> {
        let persona = self.profile.persona();
        let part = "the portrait: generated art stands in for the face that the persona names";
        if persona.face_pin().is_some()
            || at_hand.is_some_and(|face| face.require_picture().is_ok())
        {
            self.doubt(Error::rejected(part).with_hint("ask for a card that shows the face"));
        } else if !matches!(Reference::of(persona), Reference::Generated) {
            self.unchecked(Error::rejected(part).with_hint("ask for a card that shows the face"));
        }
        vec![ShownFace::Robot]
    }

    /// For a card that was drawn from the file with the digest `drawn`: that file, or two colours
    /// that bound any portrait if it is not at hand.
    pub(super) fn face<'f>(
        &mut self,
        drawn: &str,
        at_hand: Option<&'f Face>,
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

    /// For a card that carries its portrait, which it says was prepared from the file `drawn`.
    pub(super) fn confirm_portrait(
        &mut self,
        carried: &Face,
        drawn: &str,
        at_hand: Option<&Face>,
        options: &CardOptions,
    ) -> Result<()> {
        let persona = self.profile.persona();
        if carried.is_pinned_by(persona) {
            return Ok(());
        }
        let has_pin = persona.fields().extension.portrait_sha256.is_some();
        match self.matching(drawn, at_hand)? {
            Some(face) => {
                let prepared = Packed::new(&face.bytes, &options.framing(persona));
                let prepared = match prepared {
                    Err(cause) if cause.cause() == Code::NotInBuild => return Err(cause),
                    prepared => prepared.ok().map(|prepared| prepared.digest()),
                };
                if prepared != Some(Packed::read(&carried.bytes)?.digest()) {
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

    /// A pin holds whichever tiles are left out, so a forger could blur some that are in view.
    pub(super) fn confirm_filling(&mut self, carried: &Face) {
        if !self.profile.persona().pins(&carried.sha256) {
            let part = "the portrait: some of its edge is filled in, and is not the signed picture";
            self.doubt(Error::rejected(part).with_hint("ask for a card of the original picture"));
        }
    }

    /// The face at hand, if it is the one drawn. It is a forgery to draw one that was not signed.
    fn matching<'f>(&mut self, drawn: &str, at_hand: Option<&'f Face>) -> Result<Option<&'f Face>> {
        let persona = self.profile.persona();
        let is_pinned = persona.face_pin().is_some();
        let is_inline = matches!(Reference::of(persona), Reference::Generated | Reference::Data(_));
        let matching = at_hand.filter(|face| face.sha256 == drawn);
        if is_pinned && !persona.pins(drawn) || is_inline && matching.is_none() {
            return Err(Error::rejected(
                "the card shows another face than the one that was signed",
            ));
        }
        // A picture that the reader named is the reader's word. One beside the card may have come with it.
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

    fn lacks_face(&mut self, part: String, at_hand: Option<&Face>, contradicts_pin: bool) {
        let part = face_wanted(part);
        // With no pin, only the recipe says that the face at hand is the wrong one.
        if contradicts_pin || at_hand.is_some() && self.profile.persona().face_pin().is_none() {
            self.doubt(part);
        } else {
            self.unchecked(part);
        }
    }
}

fn face_wanted(part: String) -> Error {
    Error::rejected(part)
        .with_code(Code::FaceNotAtHand)
        .with_hint("get the picture from the agent's owner, and check again with it")
}
