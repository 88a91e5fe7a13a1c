//! Comparing a card with the genuine persona that it carries.
//!
//! The recipe is not signed. Any claim in the recipe that the reader cannot confirm is recorded as
//! a doubt. A card with a doubt does not pass, because a forger could write the same claim.

use super::frames::{least_width, small_text, tolerance};
use super::pixels::{Expected, doctored};
use crate::claims::{Claims, Credentials};
use crate::design::{self, Input, ShownFace};
use crate::diagnostic::Code;
use crate::draw::text::is_large_font;
use crate::encode::metadata::{self, Container};
use crate::encode::playback::Player;
use crate::moments::moments;
use crate::page::Placed;
use crate::persona::face::FaceFile;
use crate::profile::verdict::{Finding, Findings};
use crate::proof::{self, DrawnWith, Proof};
use crate::text::shorten;
use crate::{CardOptions, Renderer, findings, output};
use crate::{Error, Profile, Result, Tier};

pub(super) struct Inquiry<'a> {
    pub(super) profile: &'a Profile,
    renderer: &'a Renderer,
    player: Player<'a>,
    pub(super) findings: Findings,
    pub(super) is_compared: bool,
    /// What a talking card says, once its signature has been checked.
    pub(super) words: Option<String>,
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(profile: &'a Profile, renderer: &'a Renderer, player: Player<'a>) -> Self {
        Self {
            player,
            profile,
            renderer,
            findings: profile.findings.clone(),
            is_compared: false,
            words: None,
        }
    }

    /// An error means that the card is forged.
    pub(super) fn run(
        &mut self,
        proof: &Proof,
        bytes: &[u8],
        face: Option<&FaceFile>,
    ) -> Result<()> {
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
        if let Some(part) = container.unexpected_part(bytes) {
            return Err(doctored(format!("{part} was added")));
        }
        if container.has_camera_data(bytes) {
            let part = Error::rejected("the EXIF or XMP tags that were added, which are not shown");
            self.findings.add(Finding::UnshownUnchecked, part.with_hint("ask for the original"));
        }
        let carried = proof.portrait()?;
        let faces = match (&recipe.face, &carried, options.design.abilities().carries_portrait) {
            (None, None, _) => self.robot(face),
            (Some(drawn), None, false) => self.face(drawn, face)?,
            (Some(drawn), Some(carried), true) => {
                self.confirm_portrait(carried, drawn, face, &options)?;
                vec![ShownFace::File(carried)]
            }
            _ => return Err(proof::malformed("its portrait does not go with its recipe")),
        };
        let has_sound = container == Container::Mp4 && metadata::has_sound(bytes);
        if has_sound || recipe.speech.is_some() {
            self.confirm_speech(&recipe, bytes)?;
        }
        if recipe.face.is_none() && !recipe.robot && Claims::of(self.profile).has_chosen_robot {
            let part =
                "the chosen robot: an earlier release drew this card, with the key's own robot";
            self.findings.add(
                Finding::UnshownUnchecked,
                Error::rejected(part).with_hint("ask for a new card"),
            );
        }
        self.is_compared = self.compare(&recipe, &options, &faces, (container, bytes))?;
        Ok(())
    }

    fn confirm_speech(&mut self, recipe: &DrawnWith, mp4: &[u8]) -> Result<()> {
        recipe.sound.as_ref().ok_or_else(|| doctored("sound was added"))?;
        let signed = recipe.speech.as_ref().zip(self.profile.did());
        match signed.and_then(|(speech, did)| Some((speech, speech.is_signed_by(did, mp4)?))) {
            Some((speech, true)) => self.words = Some(speech.words.clone()),
            Some((_, false)) => {
                return Err(Error::rejected(
                    "the agent's key did not sign this video: its sound, its words or its pictures are others",
                ));
            }
            None => {
                let part = Error::rejected("the sound and any captions, which no signature covers");
                self.unchecked(
                    part.with_hint("ask the holder of the agent's key for the talking card"),
                );
            }
        }
        Ok(())
    }

    /// Redraws the card with each of `faces` and compares the file with the results. Returns false
    /// if the file could not be compared.
    fn compare(
        &mut self,
        recipe: &DrawnWith,
        options: &CardOptions,
        faces: &[ShownFace<'_>],
        (container, bytes): (Container, &[u8]),
    ) -> Result<bool> {
        let claims = Claims::with_credentials(self.profile, recipe.credentials.clone());
        let claims = Claims { has_chosen_robot: recipe.robot, ..claims };
        let moments = moments(claims.credentials.tier, options);
        // A card that names none of the large fonts was drawn without them.
        let fonts = &self.renderer.fonts;
        let uses_large =
            recipe.extents.is_empty() || recipe.fonts.iter().any(|it| is_large_font(it));
        let without_large = (!uses_large).then(|| fonts.without_large());
        let fonts = without_large.as_ref().unwrap_or(fonts);
        let (mut drawings, mut hidden, mut unread) = (Vec::new(), Vec::new(), Vec::new());
        for &face in faces {
            let input = Input { claims: &claims, face, fonts, options, extents: None };
            let mut drawing = design::draw(input);
            findings::require_data(&*drawing)?;
            if findings::borrowed_fonts(drawing.texts()) != recipe.fonts
                || proof::foreign_extents(drawing.texts()) != recipe.extents
            {
                drawing = design::draw(Input { extents: Some(&recipe.extents), ..input });
                let foreign = drawing.texts().iter().filter(|text| text.block.needs_unbundled_font);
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
            // If the card's fonts are missing here, the bytes cannot be compared. The missing fonts
            // were already recorded as a doubt.
            let is_same =
                !hidden.is_empty() || metadata::svg::is_same(bytes, proof::KEYWORD, &fresh);
            return is_same
                .then_some(hidden.is_empty())
                .ok_or_else(|| doctored("it differs from a fresh render"));
        }
        let text = small_text(drawings[0].texts());
        let scenes = drawings.into_iter().map(|drawing| drawing.scene(moments.len() > 1));
        let scenes = scenes.collect::<Result<Vec<_>>>()?;
        let (scenes, moments, fps) = (&scenes[..], &moments[..], options.fps);
        let expected =
            Expected { scenes, moments, fps, text: &text, hidden: &hidden, player: self.player };
        if container == Container::Png {
            return expected.compare_png(bytes).map(|()| true);
        }
        if expected.compare_lossy((container, bytes), tolerance(container))?.is_none() {
            let part = "the picture, which may show anything: a video is read by ffmpeg";
            let part = Error::rejected(part).with_code(Code::VideoNotRead);
            self.unchecked(part.with_hint("install ffmpeg, or ask for a PNG"));
            return Ok(false);
        }
        let least = least_width(options);
        if options.pixel_width() < least && !expected.is_as_encoded((container, bytes), options) {
            let part = format!(
                "the text: at {} px wide, the card is too small to show one changed digit",
                options.pixel_width()
            );
            let part = Error::rejected(part).with_code(Code::TooSmallToCheck);
            self.unchecked(part.with_hint(format!("ask for a PNG, or a card {least} px wide")));
        }
        Ok(true)
    }

    pub(super) fn doubt(&mut self, claim: Error) {
        self.findings.add(Finding::Unconfirmed, claim);
    }

    /// Notes a part that the card shows or plays, and that could not be checked.
    pub(super) fn unchecked(&mut self, part: Error) {
        self.findings.add(Finding::ShownUnchecked, part);
    }

    /// Checks the tier on the card. A card may claim less than the reader can confirm, but never
    /// more.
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
            let claim = "the card shows Mythical as bound to its key, and your registries list only its name";
            self.doubt(Error::rejected(claim).with_hint("trust the registry that lists its key"));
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
        match self.profile.org() {
            _ if shown.domain.is_none() || shown.domain == self.profile.verified_domain() => {}
            Some(Err(cause)) => self.doubt(org_not_reached(cause)),
            _ => return Err(unconfirmed_org("the persona does not attest it")),
        }
        Ok(())
    }
}

fn unconfirmed_org(cause: &str) -> Error {
    Error::rejected(format!(
        "the card shows a verified organisation that cannot be confirmed: {cause}"
    ))
}

pub(super) fn org_not_reached(cause: &Error) -> Error {
    unconfirmed_org(cause.message())
        .with_hint("check again when the organisation's site can be reached")
}

pub(super) fn other_fonts(text: &Placed) -> Error {
    let characters: Vec<String> = text.block.unbundled.iter().map(char::to_string).collect();
    let part = format!(
        "the text of {} has {}, which may have been drawn with a font that is not here, so the text was not compared; the signed text is \"{}\"",
        text.field,
        shorten(&characters.join(" "), 40),
        text.block.lines.join(" ")
    );
    Error::rejected(part)
        .with_code(Code::MissingFont)
        .with_hint("install the font that drew the card")
}
