//! The proof that a card carries: the signed persona, its portrait, and how it was drawn.
//!
//! The persona is signed, and so is a talking card's speech. The rest is a recipe for drawing the
//! card again, and a reader trusts only the parts of the recipe that the reader can confirm.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::claims::{Claims, Credentials};
use super::design::Drawing;
use super::page::{Extent, Placed};
use super::sheet::Sheet;
use super::speech::Speech;
use super::{CardFormat, CardOptions, Design, findings, output};
use crate::bytes::{from_base64, to_base64};
use crate::document::emit;
use crate::encode::audio::Soundtrack;
use crate::encode::chunks;
use crate::encode::metadata::Container;
use crate::persona::face::FaceFile;
use crate::portrait::packed::{self, PackedPortrait};
use crate::system::encoding;
use crate::{Backdrop, Error, ErrorKind, Persona, Result, limits};

pub(super) const KEYWORD: &str = "openagent:proof";

/// The version of a proof with this recipe. A release that reads only version 1 would draw these
/// cards otherwise and call them forged, so it is told to update.
fn version(recipe: &Value) -> u64 {
    if ["robot", "speech"].iter().any(|key| recipe.get(key).is_some()) { 2 } else { 1 }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Proof {
    v: u64,
    /// Which design drew the card; see [`Design::layout`].
    pub(super) layout: u64,
    /// The persona as JSON, so that the unsigned comments in the persona file stay private.
    persona: String,
    /// A [`DrawnWith`], if this release knows the layout. Other layouts may record other things.
    recipe: Value,
    /// The prepared portrait's file, in base64. Classic has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    portrait: Option<String>,
    /// Only in a proof that a site publishes: the agent's earlier versions, the newest first, and
    /// whether its team has retired it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) earlier: Vec<Proof>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) retired: bool,
    /// Only in a proof that a site publishes, and only if its team chooses: the pinned prompt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prompt: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct DrawnWith {
    /// Stored as the proof's layout.
    #[serde(skip)]
    design: Design,
    #[serde(flatten)]
    pub(super) credentials: Credentials,
    sheet: Sheet,
    width: u32,
    /// The frames and the frame rate of an animation.
    animation: Option<[u32; 2]>,
    focus: Option<[f32; 2]>,
    // Classic uses none of the next four fields. They are omitted when unset, so that the bytes of
    // a Classic proof never change.
    #[serde(skip_serializing_if = "Option::is_none")]
    zoom: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    backdrop: Option<Backdrop>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tilt: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sound: Option<Soundtrack>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) speech: Option<Speech>,
    /// The card shows the robot that the persona chooses.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) robot: bool,
    /// The SHA-256 of the face that was drawn, or none for generated art.
    pub(super) face: Option<String>,
    /// The fonts that were not bundled, and the size of each text that needed them.
    pub(super) fonts: Vec<String>,
    pub(super) extents: Vec<Extent>,
}

impl DrawnWith {
    /// The options that the card was rendered with. Fails if this recipe could not have produced a
    /// file in this container.
    pub(super) fn options(&self, container: Container) -> Result<CardOptions> {
        let format = match (container, self.animation.is_some()) {
            (Container::Png, false) => CardFormat::Png,
            (Container::Png, true) => CardFormat::Apng,
            (Container::Jpeg, false) => CardFormat::Jpeg,
            (Container::Svg, false) => CardFormat::Svg,
            (Container::Gif, true) => CardFormat::Gif,
            (Container::Webp, true) => CardFormat::Webp,
            (Container::Mp4, true) => CardFormat::Mp4,
            _ => return Err(malformed("it is another format's")),
        };
        let mut options = CardOptions {
            design: self.design,
            sheet: self.sheet,
            focus: self.focus,
            zoom: self.zoom,
            backdrop: self.backdrop,
            tilt: Some(self.tilt == Some(true)),
            clip: self.sound.clone().map(Arc::new),
            speech: self.speech.clone(),
            ..CardOptions::new(format).width(self.width)
        };
        if let Some([frames, fps]) = self.animation {
            options = options.frames(frames).fps(fps);
        }
        let has_odd_sound = self
            .sound
            .as_ref()
            .is_some_and(|sound| format != CardFormat::Mp4 || !sound.is_possible());
        let has_odd_speech =
            self.speech.as_ref().is_some_and(|it| self.sound.is_none() || !it.is_possible());
        if !is_carried_by(&options) || has_odd_sound || has_odd_speech {
            return Err(malformed("it is another format's"));
        }
        options.check().map_err(malformed)?;
        Ok(options)
    }
}

/// Whether the card gets a proof.
pub(super) fn is_carried_by(options: &CardOptions) -> bool {
    let is_png = matches!(options.format, CardFormat::Png | CardFormat::Apng);
    options.embeds_proof && (is_png || options.design.abilities().carries_portrait)
}

pub(super) fn foreign_extents(texts: &[Placed]) -> Vec<Extent> {
    texts.iter().filter(|text| text.block.needs_unbundled_font).map(|text| text.extent()).collect()
}

impl Proof {
    pub(super) fn new(
        claims: &Claims<'_>,
        face: Option<&FaceFile>,
        drawing: &dyn Drawing,
        options: &CardOptions,
    ) -> Self {
        let texts = drawing.texts();
        let recipe = DrawnWith {
            design: options.design,
            credentials: claims.credentials.clone(),
            sheet: options.sheet,
            width: options.pixel_width(),
            animation: options.format.is_animated().then_some([options.frames, options.fps]),
            focus: options.focus,
            zoom: options.zoom,
            backdrop: options.backdrop,
            tilt: options.is_tilted(claims.credentials.tier).then_some(true),
            sound: options.clip.as_deref().cloned(),
            speech: options.speech.clone(),
            robot: claims.has_chosen_robot && face.is_none(),
            face: face.map(|face| face.sha256.clone()),
            fonts: findings::borrowed_fonts(texts),
            extents: foreign_extents(texts),
        };
        let recipe = serde_json::json!(recipe);
        Self {
            v: version(&recipe),
            layout: options.design.layout(),
            persona: emit::inline(claims.persona.value()),
            recipe,
            portrait: None,
            earlier: Vec::new(),
            retired: false,
            prompt: None,
        }
    }

    /// With the speech as it was signed.
    pub(super) fn saying(mut self, speech: &Speech) -> Self {
        self.recipe["speech"] = serde_json::json!(speech);
        self
    }

    /// Fails if the proof is too large for a reader, or if the persona embeds a picture with camera
    /// data.
    pub(super) fn into_json(mut self, portrait: Option<&PackedPortrait>) -> Result<String> {
        self.portrait = portrait.map(PackedPortrait::to_file).transpose()?.map(to_base64);
        crate::persona::face::pixels::refuse_camera_data(&Persona::parse(&self.persona)?)?;
        let json = serde_json::json!(self).to_string();
        limits::PROOF.check(json.len()).map(|()| json)
    }

    /// Encodes the proof and its portrait as metadata for the card's file.
    pub(super) fn wrap(
        self,
        portrait: Option<&PackedPortrait>,
        options: &CardOptions,
    ) -> Result<Vec<u8>> {
        let json = self.into_json(portrait)?;
        Ok(match options.design.abilities().carries_portrait {
            false => chunks::chunk(b"iTXt", &chunks::international_text(KEYWORD, &json)),
            true => output::container(options.format).wrap(KEYWORD, json.as_bytes()),
        })
    }

    /// The proof in a card, or the proof that is a file of its own.
    pub(super) fn find(file: &[u8]) -> Result<Option<Self>> {
        let Some(container) = Container::of(file) else {
            let is_small = file.len() <= limits::PUBLISHED_PROOF.bytes;
            let is_proof = is_small && encoding::json::<Self>(file).is_ok();
            return is_proof.then(|| Self::parse(file)).transpose();
        };
        if container == Container::Png {
            // Check the chunks first, so that a damaged file is not reported as a malformed proof.
            chunks::chunks(file)?;
        }
        let found =
            container.find(file, KEYWORD, limits::PROOF).map_err(|cause| match cause.kind() {
                ErrorKind::Rejected => cause,
                _ => malformed(cause.message()),
            });
        found?.as_deref().map(Self::parse).transpose()
    }

    fn parse(text: &[u8]) -> Result<Self> {
        let value: Value = encoding::json(text).map_err(|cause| malformed(cause.message()))?;
        if value["v"] != version(&value["recipe"]) {
            return Err(Error::rejected(
                "the card's proof is of a version that this release cannot read",
            )
            .with_hint("update openagent"));
        }
        serde_json::from_value(value).map_err(malformed)
    }

    pub(super) fn holds(&self, persona: &Persona) -> bool {
        self.persona == emit::inline(persona.value())
    }

    pub(super) fn persona(&self) -> Result<Persona> {
        Persona::parse(&self.persona)
            .map_err(|cause| Error::rejected(format!("the card's persona is not valid: {cause}")))
    }

    pub(super) fn portrait(&self) -> Result<Option<FaceFile>> {
        let read = |text: &String| {
            let file = from_base64(text).filter(|file| packed::is_packed(file));
            Ok(FaceFile::new(
                file.ok_or_else(|| malformed("its portrait is not one"))?,
                "the card's portrait",
            ))
        };
        self.portrait.as_ref().map(read).transpose()
    }

    /// `None` for a layout that this release cannot draw.
    pub(super) fn recipe(&self) -> Result<Option<DrawnWith>> {
        if self.layout == 0 {
            return Err(malformed("there is no layout 0"));
        }
        let Some(design) = Design::from_layout(self.layout) else { return Ok(None) };
        Ok(Some(DrawnWith { design, ..DrawnWith::deserialize(&self.recipe).map_err(malformed)? }))
    }
}

pub(super) fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::rejected(format!(
        "the card's proof is malformed: {}",
        crate::text::shorten(&cause.to_string(), 120)
    ))
}
