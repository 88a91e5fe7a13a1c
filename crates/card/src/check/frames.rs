//! Comparing every frame of a JPEG, GIF, WebP or MP4 with what it should be.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder, RgbaImage};
use sha2::{Digest, Sha256};

use super::blocks::{Differences, Tolerance, Zones};
use super::pixels::{Expected, differs, doctored};
use crate::Result;
use crate::draw::mark::Area;
use crate::draw::scene::Pixels;
use crate::encode::Film;
use crate::encode::metadata::Container;
use crate::encode::playback::Played;
use crate::page::Placed;
use crate::sheet::Sheet;
use crate::{CardFormat, CardOptions, decode, output};

/// How far a format's frames may differ from a fresh render. `docs/specification.md` says how the limits
/// were set.
pub(super) fn tolerance(container: Container) -> Tolerance {
    let (text, art, tint) = match container {
        Container::Gif => ([24, 60], [36, 90], [16, 38]),
        Container::Webp => ([32, 64], [42, 90], [11, 26]),
        Container::Mp4 => ([34, 80], [44, 104], [14, 28]),
        _ => ([12, 16], [14, 18], [3, 5]),
    };
    let is_opaque = matches!(container, Container::Jpeg | Container::Mp4);
    Tolerance { most: Differences { text, art, tint }, is_opaque }
}

/// The narrowest card width at which one changed digit in the smallest text still exceeds the
/// tolerance clearly.
pub(super) fn least_width(options: &CardOptions) -> u32 {
    let upright = if options.format == CardFormat::Jpeg { 400.0 } else { 640.0 };
    (upright * options.sheet.page().width / Sheet::Card.page().width) as u32
}

/// The text that has the tighter limit. The name is so large that the limit for art is enough.
pub(super) fn small_text(texts: &[Placed]) -> Vec<Area> {
    texts.iter().filter(|text| text.field != "name").map(|text| text.area).collect()
}

impl Expected<'_> {
    /// Fails if any frame exceeds the tolerance, and otherwise returns the worst differences.
    /// Returns `None` for a video that was not read to its end.
    pub(super) fn compare_lossy(
        &self,
        (container, file): (Container, &[u8]),
        tolerance: Tolerance,
    ) -> Result<Option<Differences>> {
        let (scene, mut worst, mut seen) = (&self.scenes[0], Differences::default(), 0);
        let mut canvas = scene.canvas();
        let is_read = self.each_frame(container, file, |number, found| {
            let moment =
                *self.moments.get(number).ok_or_else(|| doctored("it has extra frames"))?;
            scene.draw(&mut canvas, moment);
            let text = self.text.iter().map(|&area| scene.pixels_of(area, moment)).collect();
            let zones = Zones { text, hidden: self.hidden_at(moment) };
            seen = number + 1;
            match tolerance.first_difference((canvas.picture(), found), &zones, &mut worst) {
                Some(place) => Err(differs(place, number)),
                None => Ok(()),
            }
        })?;
        if is_read && seen < self.moments.len() {
            return Err(doctored("it lacks frames"));
        }
        Ok(is_read.then_some(worst))
    }

    /// Whether the file decodes to exactly the same pixels as a freshly encoded card, so that no
    /// tolerance is needed. An honest card from another build of ffmpeg may not match.
    pub(super) fn is_as_encoded(
        &self,
        (container, file): (Container, &[u8]),
        options: &CardOptions,
    ) -> bool {
        let (scene, mut fresh) = (&*self.scenes[0], Vec::new());
        let encoded = if options.format.is_animated() {
            output::encode_film(Film::new(scene, self.moments, self.fps), options, &mut fresh)
        } else {
            let mut canvas = scene.canvas();
            scene.draw(&mut canvas, self.moments[0]);
            output::encode_still(canvas.picture(), options).map(|still| fresh = still)
        };
        let digest = |file: &[u8]| {
            let mut hasher = Sha256::new();
            let is_read = self.each_frame(container, file, |_, frame| {
                hasher.update(frame.pixels.as_flattened());
                Ok(())
            });
            is_read.is_ok_and(|is_read| is_read).then(|| hasher.finalize())
        };
        // A video that the caller decoded stands for this file alone, and not for a fresh one.
        let is_comparable = container != Container::Mp4 || self.player.0.is_none();
        is_comparable
            && encoded.is_ok()
            && digest(file).is_some_and(|found| Some(found) == digest(&fresh))
    }

    /// Passes each frame and its number to `take`. Returns false if a video was not read to its end.
    fn each_frame(
        &self,
        container: Container,
        file: &[u8],
        mut take: impl FnMut(usize, Pixels<'_>) -> Result<()> + Send,
    ) -> Result<bool> {
        fn pixels(picture: &RgbaImage) -> Pixels<'_> {
            Pixels { width: picture.width() as usize, pixels: picture.as_chunks().0 }
        }
        let frames = match container {
            Container::Mp4 => {
                return match self.player.each_frame(file, self.scenes[0].size(), &mut take)? {
                    Played::Whole => Ok(true),
                    Played::Unreadable(why) => {
                        Err(doctored(format!("it cannot be played ({why})")))
                    }
                    Played::Partly | Played::NoDecoder => Ok(false),
                };
            }
            Container::Gif => {
                let mut decoder = GifDecoder::new(Cursor::new(file)).map_err(doctored)?;
                self.check_size(decoder.dimensions())?;
                // A frame may claim to be larger than the picture.
                let mut limits = image::Limits::default();
                limits.max_alloc = Some(4 * decoder.total_bytes());
                decoder.set_limits(limits).map_err(doctored)?;
                decoder.into_frames()
            }
            Container::Webp => {
                let decoder = WebPDecoder::new(Cursor::new(file)).map_err(doctored)?;
                self.check_size(decoder.dimensions())?;
                decoder.into_frames()
            }
            _ => {
                let decoder = decode::open(file).map_err(doctored)?;
                self.check_size(decoder.dimensions())?;
                let picture = decode::pixels(decoder).map_err(doctored)?.into_rgba8();
                return take(0, pixels(&picture)).map(|()| true);
            }
        };
        for (number, frame) in frames.enumerate() {
            take(number, pixels(frame.map_err(doctored)?.buffer()))?;
        }
        Ok(true)
    }
}
