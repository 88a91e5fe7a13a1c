//! Comparing every frame of a JPEG, GIF, WebP or MP4 with what it should be.

use std::io::Cursor;

use image::codecs::gif::GifDecoder;
use image::codecs::webp::WebPDecoder;
use image::{AnimationDecoder, ImageDecoder};

use super::blocks::Tolerance;
use super::pixels::{Expected, differs, doctored};
use crate::Result;
use crate::card::decode;
use crate::draw::scene::{Canvas, Pixels};

// Each is at least a third more than the worst block of any honest card that was measured.
const JPEG: Tolerance = Tolerance { brightness: [10, 3], colour: [16, 5], is_opaque: true };
const GIF: Tolerance = Tolerance { brightness: [32, 16], colour: [90, 38], is_opaque: false };
const WEBP: Tolerance = Tolerance { brightness: [40, 11], colour: [76, 26], is_opaque: false };
#[cfg(feature = "mp4")]
const MP4: Tolerance = Tolerance { brightness: [44, 14], colour: [96, 28], is_opaque: true };

/// Takes a file's frames one by one.
struct Comparison<'a> {
    expected: &'a Expected<'a>,
    tolerance: Tolerance,
    canvas: Canvas,
    seen: usize,
}

impl Comparison<'_> {
    fn next(&mut self, width: u32, rgba: &[u8]) -> Result<()> {
        let (scene, index) = (&self.expected.scenes[0], self.seen);
        let moment =
            *self.expected.moments.get(index).ok_or_else(|| doctored("it has extra frames"))?;
        scene.draw(&mut self.canvas, moment);
        self.seen += 1;
        let found = Pixels { width: width as usize, pixels: rgba.as_chunks().0 };
        let hidden = self.expected.hidden_at(moment);
        match self.tolerance.first_difference(self.canvas.picture(), found, &hidden) {
            Some(place) => Err(differs(place, index)),
            None => Ok(()),
        }
    }

    fn finish(self) -> Result<()> {
        let is_whole = self.seen == self.expected.moments.len();
        is_whole.then_some(()).ok_or_else(|| doctored("it lacks frames"))
    }
}

impl Expected<'_> {
    fn comparison(&self, tolerance: Tolerance) -> Comparison<'_> {
        Comparison { expected: self, tolerance, canvas: self.scenes[0].canvas(), seen: 0 }
    }

    pub(super) fn compare_jpeg(&self, jpeg: &[u8]) -> Result<()> {
        let decoder = decode::open(jpeg).map_err(doctored)?;
        self.check_size(decoder.dimensions())?;
        let (picture, mut comparison) =
            (decode::pixels(decoder).map_err(doctored)?.into_rgba8(), self.comparison(JPEG));
        comparison.next(picture.width(), &picture)?;
        comparison.finish()
    }

    pub(super) fn compare_gif(&self, gif: &[u8]) -> Result<()> {
        let mut decoder = GifDecoder::new(Cursor::new(gif)).map_err(doctored)?;
        // A frame may claim to be larger than the picture.
        let mut limits = image::Limits::default();
        limits.max_alloc = Some(4 * decoder.total_bytes());
        decoder.set_limits(limits).map_err(doctored)?;
        self.compare_animation(decoder, GIF)
    }

    pub(super) fn compare_webp(&self, webp: &[u8]) -> Result<()> {
        self.compare_animation(WebPDecoder::new(Cursor::new(webp)).map_err(doctored)?, WEBP)
    }

    fn compare_animation<'d>(
        &self,
        decoder: impl ImageDecoder + AnimationDecoder<'d>,
        tolerance: Tolerance,
    ) -> Result<()> {
        self.check_size(decoder.dimensions())?;
        let mut comparison = self.comparison(tolerance);
        for frame in decoder.into_frames() {
            let frame = frame.map_err(doctored)?.into_buffer();
            comparison.next(frame.width(), &frame)?;
        }
        comparison.finish()
    }

    /// Says whether there was an ffmpeg to read it with.
    #[cfg(feature = "mp4")]
    pub(super) fn compare_mp4(&self, mp4: &[u8]) -> Result<bool> {
        use crate::encode::{mp4 as encoder, playback};
        let (size, mut comparison) = (encoder::size(self.scenes[0].size()), self.comparison(MP4));
        match playback::each_frame(mp4, size, |rgba| comparison.next(size.0, rgba))? {
            playback::Played::Whole => comparison.finish().map(|()| true),
            playback::Played::Unreadable(why) => {
                Err(doctored(format!("ffmpeg cannot read it ({why})")))
            }
            playback::Played::NoFfmpeg => Ok(false),
        }
    }

    #[cfg(not(feature = "mp4"))]
    pub(super) fn compare_mp4(&self, _: &[u8]) -> Result<bool> {
        Ok(false)
    }
}
