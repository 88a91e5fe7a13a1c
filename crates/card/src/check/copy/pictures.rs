//! Every picture that a stranger's file shows: one for a still, and one for each frame otherwise.

use std::io::Cursor;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, Frames, ImageDecoder, ImageResult, Limits};
use tiny_skia::Pixmap;

use crate::draw::mark;
use crate::draw::scene::Pixels;
use crate::encode::metadata::Container;
use crate::encode::playback::{Played, Player};
use crate::{Error, Result, decode, limits, portrait};

/// The smallest QR code has this many modules on a side.
const FEWEST_MODULES: u32 = 21;

/// Takes one picture, and returns whether it wants the next.
pub(super) type Take<'a> = &'a mut (dyn FnMut(Pixels<'_>) -> bool + Send);

pub(super) struct Pictures<'a> {
    file: &'a [u8],
    /// Upright and premultiplied.
    first: Pixmap,
    /// For a video.
    player: Option<Player<'a>>,
    is_animated: bool,
    /// What the file shows or plays besides its pictures.
    pub(super) unchecked: Option<Error>,
}

/// Whether a file starts like a video: MP4, QuickTime or WebM.
pub(in crate::check) fn is_video(file: &[u8]) -> bool {
    Container::of(file) == Some(Container::Mp4) || file.starts_with(b"\x1a\x45\xdf\xa3")
}

fn pixels_of(pixmap: &Pixmap) -> Pixels<'_> {
    Pixels { width: pixmap.width() as usize, pixels: pixmap.data().as_chunks().0 }
}

impl<'a> Pictures<'a> {
    /// `None` for a picture that is too small to hold a QR code.
    pub(super) fn open(file: &'a [u8], player: Player<'a>) -> Result<Option<Self>> {
        let still = |first| Self { file, first, player: None, is_animated: false, unchecked: None };
        #[cfg(feature = "mp4")]
        if let Some((converted, _)) = portrait::convert::to_drawable(file)? {
            return Ok(Some(still(portrait::whole(&converted, u32::MAX)?)));
        }
        if is_video(file) || Container::of(file) == Some(Container::Svg) {
            return Self::open_video(file, player).map(Some);
        }
        let mut decoder = decode::open(file)?;
        let (width, height) = decoder.dimensions();
        if width.min(height) < FEWEST_MODULES {
            return Ok(None);
        }
        // A pixel with 16-bit channels takes twice the memory, so it counts as two.
        if (u64::from(width) * u64::from(height)).max(decoder.total_bytes() / 4) > limits::QR_PIXELS
        {
            let most = limits::QR_PIXELS / 1_000_000;
            let message = format!("too large: the limit for finding a card is {most} megapixels");
            return Err(Error::syntax(message).with_hint("crop it, or scale it down"));
        }
        if frames(file).map_err(|cause| decode::damaged(&cause))?.is_none() {
            drop(decoder);
            return Ok(Some(still(portrait::whole(file, u32::MAX)?)));
        }
        let unchecked = decoder.icc_profile().ok().flatten().map(|_| {
            Error::rejected(
                "the animation's colour profile, which could make it show other colours",
            )
            .with_hint("check a screenshot of it")
        });
        let first = mark::pixmap(decode::pixels(decoder)?.into_rgba8());
        Ok(first.map(|first| Self { is_animated: true, unchecked, ..still(first) }))
    }

    fn open_video(file: &'a [u8], player: Player<'a>) -> Result<Self> {
        if is_video(file) {
            let mut first = None;
            player.each_picture(file, &mut |frame| {
                let size = tiny_skia::IntSize::from_wh(frame.width as u32, frame.height() as u32);
                first =
                    size.and_then(|it| Pixmap::from_vec(frame.pixels.as_flattened().into(), it));
                false
            })?;
            if let Some(first) = first {
                let unchecked = (!player.is_picture_alone(file)).then(|| {
                    Error::rejected("the video's sound or other tracks, which no signature covers")
                        .with_hint("check a screenshot of it, or ask for a card without sound")
                });
                return Ok(Self {
                    file,
                    first,
                    player: Some(player),
                    is_animated: true,
                    unchecked,
                });
            }
        }
        let kind = if is_video(file) { "video cannot be played here, and" } else { "SVG" };
        Err(Error::rejected(format!("this {kind} carries no proof"))
            .with_hint("verify the persona file, the original card, or a screenshot of this one"))
    }

    /// Inverts a still's colours. Returns `false` for an animation, which stays as it is.
    pub(super) fn invert(&mut self) -> bool {
        for [colours @ .., opacity] in
            self.first.data_mut().as_chunks_mut::<4>().0.iter_mut().filter(|_| !self.is_animated)
        {
            *colours = colours.map(|level| opacity.saturating_sub(level));
        }
        !self.is_animated
    }

    pub(super) fn first(&self) -> Pixels<'_> {
        pixels_of(&self.first)
    }

    /// Passes on each frame of an animation. That includes the first, since the first frame of an
    /// APNG need not be the picture that [`Self::first`] gives.
    /// Returns false if a video's last frames were not decoded.
    pub(super) fn each_frame(&self, take: Take<'_>) -> Result<bool> {
        if let Some(player) = self.player {
            return match player.each_picture(self.file, take)? {
                Played::Unreadable(why) => Err(decode::damaged(&why)),
                played => Ok(matches!(played, Played::Whole)),
            };
        } else if self.is_animated {
            let damaged = |cause| decode::damaged(&cause);
            for frame in frames(self.file).map_err(damaged)?.into_iter().flatten() {
                let frame = mark::pixmap(frame.map_err(damaged)?.into_buffer());
                if frame.is_some_and(|frame| !take(pixels_of(&frame))) {
                    break;
                }
            }
        }
        Ok(true)
    }
}

/// `None` for a still.
fn frames(file: &[u8]) -> ImageResult<Option<Frames<'_>>> {
    let reader = Cursor::new(file);
    Ok(match Container::of(file) {
        Some(Container::Gif) => {
            let mut decoder = GifDecoder::new(reader)?;
            // A frame may claim to be far larger than the picture.
            decoder.set_limits(Limits::default())?;
            Some(decoder.into_frames())
        }
        Some(Container::Png) => {
            let decoder = PngDecoder::with_limits(reader, Limits::default())?;
            if decoder.is_apng()? { Some(decoder.apng()?.into_frames()) } else { None }
        }
        Some(Container::Webp) => {
            let decoder = WebPDecoder::new(reader)?;
            decoder.has_animation().then(|| decoder.into_frames())
        }
        _ => None,
    })
}
