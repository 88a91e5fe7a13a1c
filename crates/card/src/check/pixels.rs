//! Comparing every frame of a PNG or APNG with what it should be.

use std::io::Cursor;

use image::codecs::png::PngDecoder;
use image::{AnimationDecoder, DynamicImage, ImageDecoder, ImageResult, RgbaImage};

use crate::draw::mark::Area;
use crate::draw::scene::{Canvas, Moment, PixelRect, Scene};
use crate::encode::apng;
use crate::encode::chunks::{self, Chunk};
use crate::encode::playback::Player;
use crate::{Error, Result};

/// JPEG decoders differ by this much between processors. No eye can see it.
const TOLERANCE: u8 = 4;

/// The name of an error's fact that says: the picture has another size than its proof records.
pub(super) const RESIZED: &str = "resized";

pub(super) struct Expected<'a> {
    /// The fresh render. When the portrait is unknown there are two, with the darkest and the
    /// lightest possible portrait, and each pixel of the file must lie between them.
    pub(super) scenes: &'a [Box<dyn Scene>],
    pub(super) moments: &'a [Moment],
    pub(super) fps: u32,
    /// Where the text is.
    pub(super) text: &'a [Area],
    /// Areas that are not compared.
    pub(super) hidden: &'a [Area],
    pub(super) player: Player<'a>,
}

pub(super) fn doctored(how: impl std::fmt::Display) -> Error {
    Error::rejected(format!("the picture is not the card of the persona that it carries: {how}"))
}

/// `index` counts frames from 0.
pub(super) fn differs((x, y): (usize, usize), index: usize) -> Error {
    let frame = if index > 0 { format!(" of frame {}", index + 1) } else { String::new() };
    doctored(format!("it differs from a fresh render at {x},{y}{frame}"))
}

impl Expected<'_> {
    pub(super) fn check_size(&self, found: (u32, u32)) -> Result<()> {
        let (width, height) = self.scenes[0].size();
        (found == (width, height))
            .then_some(())
            .ok_or_else(|| doctored(format!("it is not {width}×{height}")).with_fact(RESIZED, true))
    }

    pub(super) fn hidden_at(&self, moment: Moment) -> Vec<PixelRect> {
        self.hidden.iter().map(|&area| self.scenes[0].pixels_of(area, moment)).collect()
    }

    pub(super) fn compare_png(&self, png: &[u8]) -> Result<()> {
        self.check_frames(&chunks::chunks(png)?)?;
        let open = || PngDecoder::new(Cursor::new(png)).map_err(doctored);
        let still = open()?;
        self.check_size(still.dimensions())?;
        let is_animated = still.is_apng().map_err(doctored)?;
        let mut canvases: Vec<Canvas> = self.scenes.iter().map(|scene| scene.canvas()).collect();
        // Viewers that do not animate show this picture, which need not be the first frame.
        self.compare_frame(
            &mut canvases,
            0,
            DynamicImage::from_decoder(still).map(DynamicImage::into_rgba8),
        )?;
        if is_animated {
            for (index, frame) in open()?.apng().map_err(doctored)?.into_frames().enumerate() {
                self.compare_frame(&mut canvases, index, frame.map(image::Frame::into_buffer))?;
            }
        }
        Ok(())
    }

    /// Refuses changed frame timing, and frames past the declared count, which some viewers would
    /// show.
    fn check_frames(&self, chunks: &[Chunk<'_>]) -> Result<()> {
        let of_kind = |kind: &'static [u8; 4]| {
            chunks.iter().filter(move |chunk| chunk.kind == *kind).map(|chunk| chunk.data)
        };
        let declared: Vec<_> = of_kind(b"acTL").map(|data| data.get(..4)).collect();
        let found = (of_kind(b"fcTL").count(), of_kind(b"fdAT").count());
        let is_stripped = declared.is_empty() && found == (0, 0);
        let frames = self.moments.len();
        let is_whole = declared == [Some(&(frames as u32).to_be_bytes()[..])]
            && found == (frames, frames - 1)
            && of_kind(b"fcTL")
                .enumerate()
                .all(|(index, data)| data.ends_with(&apng::timing(index, self.fps)));
        if of_kind(b"IHDR").count() == 1 && (is_stripped || is_whole) {
            Ok(())
        } else {
            Err(doctored("its frames were changed"))
        }
    }

    fn compare_frame(
        &self,
        canvases: &mut [Canvas],
        index: usize,
        found: ImageResult<RgbaImage>,
    ) -> Result<()> {
        let (found, moment) = (
            found.map_err(doctored)?,
            *self.moments.get(index).ok_or_else(|| doctored("it has extra frames"))?,
        );
        self.scenes
            .iter()
            .zip(canvases.iter_mut())
            .for_each(|(scene, canvas)| scene.draw(canvas, moment));
        let (darkest, lightest) = (canvases[0].picture(), canvases[canvases.len() - 1].picture());
        let hidden = self.hidden_at(moment);
        let bounds = darkest.pixels.iter().zip(lightest.pixels);
        for (at, (pixel, (low, high))) in found.as_chunks::<4>().0.iter().zip(bounds).enumerate() {
            let is_within = |i: usize| {
                (low[i].saturating_sub(TOLERANCE)..=high[i].saturating_add(TOLERANCE))
                    .contains(&pixel[i])
            };
            // Accept a more opaque rim on the round corners after the first frame. Some released
            // cards blend that translucent rim over itself in each frame.
            let is_thickened_rim = index > 0 && (1..255).contains(&low[3]) && pixel[3] >= low[3];
            if is_thickened_rim
                || pixel == low
                || pixel[3] == 0 && low[3] == 0
                || (0..4).all(is_within)
            {
                continue;
            }
            let (x, y) = (at % darkest.width, at / darkest.width);
            if !hidden.iter().any(|(columns, rows)| columns.contains(&x) && rows.contains(&y)) {
                return Err(differs((x, y), index));
            }
        }
        Ok(())
    }
}
