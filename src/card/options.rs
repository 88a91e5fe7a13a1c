//! What to render: the format, the size and the length.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::sheet::Sheet;
use super::{Design, moves};
use crate::encode::audio::Soundtrack;
use crate::persona::extension::is_focus;
use crate::portrait::{self, Backdrop};
use crate::{Error, Persona, Result, Tier, limits};

const DEFAULT_FRAMES: u32 = 60;
const DEFAULT_FPS: u32 = 20;
/// Columns and rows. Both are odd, so that one cell faces the viewer.
pub(crate) const TILT_GRID: (u32, u32) = (5, 3);

/// A card's file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum CardFormat {
    /// A lossless still.
    Png,
    /// A small still, with black corners.
    #[cfg_attr(feature = "cli", value(name = "jpg", alias = "jpeg"))]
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

    pub(crate) fn from_extension(extension: &str) -> Result<Self> {
        let all = [Self::Png, Self::Jpeg, Self::Svg, Self::Apng, Self::Gif, Self::Webp, Self::Mp4];
        all.into_iter().find(|format| format.extension() == extension).ok_or_else(|| {
            Error::usage(format!("'{}' is not a format", crate::text::shorten(extension, 20)))
                .with_hint(format!("choose one of {}", all.map(Self::extension).join(", ")))
        })
    }

    /// The usual file extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
            Self::Svg => "svg",
            Self::Apng => "apng",
            Self::Gif => "gif",
            Self::Webp => "webp",
            Self::Mp4 => "mp4",
        }
    }
}

impl fmt::Display for CardFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.extension())
    }
}

/// How to render a card. Values are checked when it is rendered.
#[derive(Clone, Debug)]
#[must_use]
pub struct CardOptions {
    pub(crate) design: Design,
    pub(crate) format: CardFormat,
    pub(crate) width: Option<u32>,
    pub(crate) frames: u32,
    pub(crate) fps: u32,
    pub(crate) sheet: Sheet,
    pub(crate) focus: Option<[f32; 2]>,
    pub(crate) zoom: Option<f32>,
    pub(crate) backdrop: Option<Backdrop>,
    pub(crate) tilt: Option<bool>,
    /// Foil only: the card stays face on, with the light and the depth of this tilt in every
    /// frame. Each is from -1 to 1, and the still is lit from 0, 0.
    pub(crate) held: Option<[f32; 2]>,
    /// Foil only: the still is a grid of [`TILT_GRID`] cards of this width, each held at a tilt.
    pub(crate) tilt_grid: bool,
    pub(crate) embeds_proof: bool,
    pub(crate) clip: Option<Arc<Soundtrack>>,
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
            held: None,
            tilt_grid: false,
            embeds_proof: true,
            clip: None,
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

    /// The point of the face to keep in view, each from 0 to 1, from the top left.
    pub fn focus(self, x: f32, y: f32) -> Self {
        Self { focus: Some([x, y]), ..self }
    }

    /// Frames the portrait closer, above 1, or further away. Not for [`Design::Classic`].
    pub fn zoom(self, zoom: f32) -> Self {
        Self { zoom: Some(zoom), ..self }
    }

    /// What becomes of the picture's own backdrop. Not for [`Design::Classic`].
    pub fn backdrop(self, backdrop: Backdrop) -> Self {
        Self { backdrop: Some(backdrop), ..self }
    }

    /// Whether the card turns in perspective, as an MP4 does from Rare up unless told not to.
    /// [`Design::Classic`] cannot.
    pub fn tilt(self, is_tilted: bool) -> Self {
        Self { tilt: Some(is_tilted), ..self }
    }

    /// Leaves the signed persona out of the file.
    pub fn without_proof(self) -> Self {
        Self { embeds_proof: false, ..self }
    }

    pub(crate) fn is_og(&self) -> bool {
        self.sheet == Sheet::Preview
    }

    pub(crate) fn is_tilted(&self, tier: Tier) -> bool {
        let by_default = self.format == CardFormat::Mp4 && self.sheet == Sheet::Card && moves(tier);
        self.design != Design::Classic && self.tilt.unwrap_or(by_default)
    }

    /// The frames a second at which the file plays.
    pub(crate) fn played_fps(&self) -> u32 {
        if self.format == CardFormat::Gif {
            self.fps.min(crate::encode::gif::FASTEST)
        } else {
            self.fps
        }
    }

    /// Whether an animation of this tier has anything to show, sound aside.
    pub(crate) fn moves(&self, tier: Tier) -> bool {
        moves(tier) || self.is_tilted(tier)
    }

    /// How the portrait is prepared: as the options say, or else as the persona does.
    pub(crate) fn framing(&self, persona: &Persona) -> portrait::Options {
        let stated = &persona.fields().extension;
        let backdrop = || serde_json::from_value(stated.backdrop.as_deref()?.into()).ok();
        portrait::Options {
            focus: self.focus.or(stated.focus),
            zoom: self.zoom.or(stated.zoom).unwrap_or(1.0),
            backdrop: self.backdrop.or_else(backdrop).unwrap_or_default(),
        }
    }

    pub(crate) fn pixel_width(&self) -> u32 {
        self.width.unwrap_or(match self.sheet {
            Sheet::Card if self.format.is_animated() => 720,
            sheet => sheet.page().width as u32,
        })
    }

    pub(crate) fn check(&self) -> Result<()> {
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
        let beyond_classic = [
            ("tilt", self.tilt == Some(true)),
            ("zoom", self.zoom.is_some()),
            ("backdrop option", self.backdrop.is_some()),
        ];
        if self.design == Design::Classic
            && let Some((name, _)) = beyond_classic.into_iter().find(|&(_, is_asked)| is_asked)
        {
            return Err(Error::usage(format!("the classic design has no {name}"))
                .with_hint("leave it out, or choose the foil design"));
        }
        Ok(())
    }
}
