//! Comparing a card with the genuine persona that it carries.
//!
//! The recipe is not signed. Whatever it claims that the reader cannot confirm is a doubt, and a
//! card with a doubt does not pass, or a forger would write that claim.

use super::pixels::{Expected, doctored};
use crate::card::claims::{Claims, Credentials};
use crate::card::design::{self, Input, ShownFace};
use crate::card::moments::moments;
use crate::card::page::Placed;
use crate::card::proof::{self, Proof, Recipe};
use crate::card::{CardOptions, Design, Renderer, findings, output};
use crate::diagnostic::Code;
use crate::encode::metadata::{self, Container};
use crate::persona::face::Face;
use crate::text::shorten;
use crate::{Diagnostic, Error, Profile, Result, Tier};

pub(super) struct Inquiry<'a> {
    pub(super) profile: &'a Profile,
    renderer: &'a Renderer,
    pub(super) not_checked: Vec<Diagnostic>,
    /// The first claim of the recipe that could not be confirmed.
    pub(super) doubt: Option<Error>,
    pub(super) is_compared: bool,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(profile: &'a Profile, renderer: &'a Renderer) -> Self {
        Self { profile, renderer, not_checked: Vec::new(), doubt: None, is_compared: false }
    }

    /// An error means that the card is forged.
    pub(super) fn run(&mut self, proof: &Proof, bytes: &[u8], face: Option<&Face>) -> Result<()> {
        let Some(recipe) = proof.recipe()? else {
            let layout = proof.layout;
            let part = format!(
                "the picture: it has layout version {layout}, which this release cannot draw, so it may show anything"
            );
            self.doubt(
                Error::rejected(part).with_hint("update openagent, or ask for the persona file"),
            );
            return Ok(());
        };
        self.confirm_tier(&recipe.credentials)?;
        self.confirm_org(&recipe.credentials)?;
        let container = Container::of(bytes).ok_or_else(|| doctored("it is no picture"))?;
        let options = recipe.options(container)?;
        if let Some(part) = container.foreign_part(bytes) {
            return Err(doctored(format!("{part} was added")));
        }
        let carried = proof.portrait()?;
        let faces = match (&recipe.face, &carried, options.design) {
            (None, None, _) => self.robot(face),
            (Some(drawn), None, Design::Classic) => self.face(drawn, face)?,
            (Some(drawn), Some(carried), Design::Foil) => {
                self.confirm_portrait(carried, drawn, face, &options)?;
                vec![ShownFace::File(carried)]
            }
            _ => return Err(proof::malformed("its portrait does not go with its recipe")),
        };
        if container == Container::Mp4 && metadata::has_sound(bytes) {
            recipe.sound.as_ref().ok_or_else(|| doctored("sound was added"))?;
            self.not_checked.push(Diagnostic::new("", "the sound, which no signature covers"));
        }
        self.is_compared = self.compare(&recipe, &options, &faces, (container, bytes))?;
        Ok(())
    }

    /// Draws the card with each of `faces`, and compares the file with the result if it can.
    fn compare(
        &mut self,
        recipe: &Recipe,
        options: &CardOptions,
        faces: &[ShownFace<'_>],
        (container, bytes): (Container, &[u8]),
    ) -> Result<bool> {
        let claims = Claims::with_credentials(self.profile, recipe.credentials.clone());
        let moments = moments(claims.credentials.tier, options);
        let (mut drawings, mut hidden, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for &face in faces {
            let fonts = &self.renderer.fonts;
            let input = Input { claims: &claims, face, fonts, options, extents: None };
            let mut drawing = design::draw(input);
            findings::require_data(&*drawing)?;
            if findings::borrowed_fonts(drawing.texts()) != recipe.fonts
                || proof::foreign_extents(drawing.texts()) != recipe.extents
            {
                drawing = design::draw(Input { extents: Some(&recipe.extents), ..input });
                let foreign = drawing.texts().iter().filter(|text| text.block.is_foreign);
                (hidden, unread) =
                    foreign.map(|text| (text.area.grown(5.0), other_fonts(text))).unzip();
            }
            if let Some(cause) = drawing.face_error() {
                return Err(cause.clone());
            }
            if let (true, ShownFace::File(carried)) = (drawing.shows_filling(), face) {
                self.confirm_filling(carried);
            }
            drawings.push(drawing);
        }
        unread.into_iter().for_each(|text| self.doubt(text));
        if container == Container::Svg {
            let fresh = output::still(drawings.remove(0), &claims, options)?;
            // With other fonts no byte can be compared, and the card is in doubt already.
            let is_same =
                !hidden.is_empty() || metadata::svg::is_same(bytes, proof::KEYWORD, &fresh);
            return is_same
                .then_some(hidden.is_empty())
                .ok_or_else(|| doctored("it differs from a fresh render"));
        }
        let scenes = drawings.into_iter().map(|drawing| drawing.scene(moments.len() > 1));
        let scenes = scenes.collect::<Result<Vec<_>>>()?;
        let expected =
            Expected { scenes: &scenes, moments: &moments, fps: options.fps, hidden: &hidden };
        match container {
            Container::Png | Container::Svg => expected.compare_png(bytes)?,
            Container::Jpeg => expected.compare_jpeg(bytes)?,
            Container::Gif => expected.compare_gif(bytes)?,
            Container::Webp => expected.compare_webp(bytes)?,
            Container::Mp4 if expected.compare_mp4(bytes)? => {}
            Container::Mp4 => {
                let part = "the picture, which may show anything: a video is read by ffmpeg";
                let part = Diagnostic::new("", part).with_code(Code::VideoNotRead);
                self.not_checked.push(part.with_hint("install it"));
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn doubt(&mut self, claim: Error) {
        self.not_checked.push(claim.clone().into());
        self.doubt.get_or_insert(claim);
    }

    /// A card may show less than the reader can confirm, and never more.
    fn confirm_tier(&mut self, shown: &Credentials) -> Result<()> {
        if shown.tier != Tier::Mythical {
            let is_rolled = self.profile.did().map(Tier::rolled_by) == Some(shown.tier);
            let forged = || {
                Error::rejected(format!(
                    "the card shows {}, which this key does not roll",
                    shown.tier
                ))
            };
            return is_rolled.then_some(()).ok_or_else(forged);
        }
        let confirmed = Credentials::of(self.profile);
        let name = shorten(shown.registry.as_deref().unwrap_or("no registry"), 60);
        if confirmed.tier != Tier::Mythical {
            let claim = format!(
                "the card shows Mythical, from '{name}', and none of your registries confers it"
            );
            let claim = Error::rejected(claim).with_code(Code::RegistryNotTrusted);
            self.doubt(claim.with_hint("if you trust that registry, add it"));
        } else if confirmed.by_name_only && !shown.by_name_only {
            self.doubt(Error::rejected(
                "the card shows Mythical as bound to its key, and your registries list only its name",
            ));
        } else if shown.registry != confirmed.registry {
            let claim = format!(
                "the registry that the card names, '{name}': for you it is {}",
                self.profile.tier_reason()
            );
            self.doubt(
                Error::rejected(claim).with_hint(
                    "if the two are one registry, trust it under the card's name for it",
                ),
            );
        }
        Ok(())
    }

    fn confirm_org(&mut self, shown: &Credentials) -> Result<()> {
        let unconfirmed = |cause: &str| {
            Error::rejected(format!(
                "the card shows a verified organisation that cannot be confirmed: {cause}"
            ))
        };
        match self.profile.org() {
            _ if shown.domain.is_none() || shown.domain == self.profile.verified_domain() => {}
            Some(Err(cause)) => self.doubt(unconfirmed(cause.message())),
            _ => return Err(unconfirmed("the persona does not attest it")),
        }
        Ok(())
    }
}

fn other_fonts(text: &Placed) -> Error {
    let part = format!(
        "the text of {}, which may say anything: the card claims fonts that are not the ones here; the signed text is \"{}\"",
        text.field,
        text.block.lines.join(" ")
    );
    Error::rejected(part).with_code(Code::MissingFont).with_hint("install the fonts that drew it")
}
