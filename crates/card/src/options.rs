//! What to render: the format, the size and the length.

use std::ops::RangeInclusive;
use std::sync::Arc;

use openagent_base::named;
use openagent_base::named::Named;

use super::sheet::Sheet;
use super::speech::Speech;
use super::{Design, moves};
use crate::encode::audio::Soundtrack;
use crate::persona::extension::is_focus;
use crate::persona::face::pixels;
use crate::portrait::{self, Backdrop};
use crate::{Error, Persona, Result, Tier, limits};

const DEFAULT_FRAMES: u32 = 60;
const DEFAULT_FPS: u32 = 20;

/// A card's file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CardFormat {
    /// A lossless still.
    Png,
    /// A small still, with black corners.
    Jpeg,
    /// A self-contained still with outlined text.
    Svg,
    /// A lossless animation.
    Apng,
    /// The animation that plays almost everywhere.
    Gif,
    /// A small animation with transparent corners.
    Webp,
    /// The smallest animation; needs ffmpeg.
    Mp4,
}

impl CardFormat {
    /// Whether the format can move.
    pub fn is_animated(self) -> bool {
        matches!(self, Self::Apng | Self::Gif | Self::Webp | Self::Mp4)
    }

    /// MP4 if this machine can make one, and otherwise APNG.
    pub fn best_animation() -> Self {
        #[cfg(feature = "mp4")]
        if crate::encode::mp4::is_available() {
            return Self::Mp4;
        }
        Self::Apng
    }

    /// The usual file extension, without its dot.
    pub fn extension(self) -> &'static str {
        self.name()
    }
}

named!(
    CardFormat,
    "a card format",
    Png = "png",
    Jpeg = "jpg" | "jpeg",
    Svg = "svg",
    Apng = "apng",
    Gif = "gif",
    Webp = "webp",
    Mp4 = "mp4"
);

/// How to render a card. Values are checked when it is rendered.
#[derive(Clone, Debug)]
#[must_use]
#[non_exhaustive]
pub struct CardOptions {
    #[doc(hidden)]
    pub design: Design,
    #[doc(hidden)]
    pub format: CardFormat,
    #[doc(hidden)]
    pub width: Option<u32>,
    #[doc(hidden)]
    pub frames: u32,
    #[doc(hidden)]
    pub fps: u32,
    pub(crate) sheet: Sheet,
    #[doc(hidden)]
    pub focus: Option<[f32; 2]>,
    #[doc(hidden)]
    pub zoom: Option<f32>,
    #[doc(hidden)]
    pub backdrop: Option<Backdrop>,
    #[doc(hidden)]
    pub tilt: Option<bool>,
    #[doc(hidden)]
    pub embeds_proof: bool,
    #[doc(hidden)]
    pub clip: Option<Arc<Soundtrack>>,
    /// For a design that talks: what the clip says. Without it, only the waveform follows the clip.
    #[doc(hidden)]
    pub speech: Option<Speech>,
}

impl CardOptions {
    /// A 900×1260 still, or a 720×1008 animation of 60 frames at 20 a second.
    pub fn new(format: CardFormat) -> Self {
        Self {
            design: Design::default(),
            format,
            width: None,
            frames: DEFAULT_FRAMES,
            fps: DEFAULT_FPS,
            sheet: Sheet::Card,
            focus: None,
            zoom: None,
            backdrop: None,
            tilt: None,
            embeds_proof: true,
            clip: None,
            speech: None,
        }
    }

    /// The design to draw.
    pub fn design(self, design: Design) -> Self {
        Self { design, ..self }
    }

    /// The width in pixels: from 160 to 3600 for a still, and to 1800 for an animation.
    pub fn width(self, pixels: u32) -> Self {
        Self { width: Some(pixels), ..self }
    }

    /// The frames in one loop, from 2 to 240.
    pub fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// Frames a second, from 1 to 60.
    pub fn fps(self, fps: u32) -> Self {
        Self { fps, ..self }
    }

    /// A 1200×630 link preview in place of the upright card.
    pub fn og(self) -> Self {
        Self { sheet: Sheet::Preview, ..self }
    }

    /// The point of the face to keep in view. `x` and `y` run from 0 to 1, from the top left.
    pub fn focus(self, x: f32, y: f32) -> Self {
        Self { focus: Some([x, y]), ..self }
    }

    /// Frames the portrait closer (above 1) or further away (below 1). Not for [`Design::Classic`].
    pub fn zoom(self, zoom: f32) -> Self {
        Self { zoom: Some(zoom), ..self }
    }

    /// What becomes of the picture's own backdrop. Not for [`Design::Classic`].
    pub fn backdrop(self, backdrop: Backdrop) -> Self {
        Self { backdrop: Some(backdrop), ..self }
    }

    /// Whether the card turns in perspective. By default, only an upright MP4 of tier Rare or
    /// higher turns. [`Design::Classic`] cannot turn.
    pub fn tilt(self, is_tilted: bool) -> Self {
        Self { tilt: Some(is_tilted), ..self }
    }

    /// Leaves the signed persona out of the file.
    pub fn without_proof(self) -> Self {
        Self { embeds_proof: false, ..self }
    }

    #[doc(hidden)]
    pub fn is_og(&self) -> bool {
        self.sheet == Sheet::Preview
    }

    pub(crate) fn is_tilted(&self, tier: Tier) -> bool {
        let by_default = self.format == CardFormat::Mp4 && self.sheet == Sheet::Card && moves(tier);
        self.design.abilities().tilts && self.tilt.unwrap_or(by_default)
    }

    /// The frames a second at which the file plays.
    #[doc(hidden)]
    pub fn played_fps(&self) -> u32 {
        if self.format == CardFormat::Gif {
            self.fps.min(crate::encode::gif::FASTEST)
        } else {
            self.fps
        }
    }

    /// Whether an animation of this tier has any motion, not counting a waveform that follows
    /// sound.
    #[doc(hidden)]
    pub fn moves(&self, tier: Tier) -> bool {
        moves(tier) || self.is_tilted(tier)
    }

    /// How the portrait is prepared. Each option that is set overrides the persona's own setting.
    #[doc(hidden)]
    pub fn framing(&self, persona: &Persona) -> portrait::Options {
        let stated = pixels::framing(persona);
        portrait::Options {
            focus: self.focus.or(stated.focus),
            zoom: self.zoom.unwrap_or(stated.zoom),
            backdrop: self.backdrop.unwrap_or(stated.backdrop),
            ..stated
        }
    }

    pub(crate) fn pixel_width(&self) -> u32 {
        self.width.unwrap_or(match self.sheet {
            Sheet::Card if self.format.is_animated() => 720,
            sheet => sheet.page().width as u32,
        })
    }

    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        let within = |name: &str, value: u32, range: RangeInclusive<u32>| {
            let message =
                format!("{name} is {value}, and the limit is {} to {}", range.start(), range.end());
            if range.contains(&value) { Ok(()) } else { Err(Error::usage(message)) }
        };
        if self.format.is_animated() {
            within("the width of an animation", self.pixel_width(), limits::ANIMATION_WIDTH)?;
        }
        within("the width", self.pixel_width(), limits::STILL_WIDTH)?;
        within("the number of frames", self.frames, limits::FRAMES)?;
        within("the frame rate", self.fps, limits::FPS)?;
        if self.focus.is_some_and(|focus| !is_focus(focus)) {
            return Err(Error::usage("the focus is outside the picture")
                .with_hint("give X,Y from 0 to 1, such as 0.3,0.2"));
        }
        if let Some(zoom) = self.zoom.filter(|zoom| !limits::ZOOM.contains(zoom)) {
            let (least, most) = limits::ZOOM.into_inner();
            return Err(Error::usage(format!(
                "the zoom is {zoom}, and the limit is {least} to {most}"
            )));
        }
        let (design, can) = (self.design, self.design.abilities());
        let wishes = [
            ("tilt", self.tilt == Some(true) && !can.tilts),
            ("captions", self.speech.is_some() && !can.talks),
            ("zoom", self.zoom.is_some() && !can.frames_faces),
            ("backdrop option", self.backdrop.is_some() && !can.frames_faces),
        ];
        if let Some((name, _)) = wishes.into_iter().find(|&(_, is_unmet)| is_unmet) {
            return Err(Error::usage(format!("the {design} design has no {name}"))
                .with_hint(format!("leave it out, or choose the {} design", Design::default())));
        }
        Ok(())
    }
}
