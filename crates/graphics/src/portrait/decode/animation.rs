//! Choosing the frame of an animated picture. The first is often blank.

use std::io::Cursor;
use std::time::Duration;

use image::codecs::{gif::GifDecoder, png::PngDecoder, webp::WebPDecoder};
use image::{AnimationDecoder, Frames, ImageDecoder, ImageResult, Limits, RgbaImage};

use super::{Format, damaged};
use crate::{Result, limits};

/// The frame that is shown longest, of those within the limits; nothing for a still picture.
pub(super) fn longest_frame(bytes: &[u8], format: Format) -> Result<Option<RgbaImage>> {
    let Some(frames) = frames(bytes, format).map_err(damaged)? else { return Ok(None) };
    let mut longest: Option<((Duration, u64), RgbaImage)> = None;
    let mut pixels = 0;
    for frame in frames.take(limits::FACE_FRAMES) {
        let frame = frame.map_err(damaged)?;
        let (shown, picture) = (Duration::from(frame.delay()), frame.into_buffer());
        pixels += u64::from(picture.width()) * u64::from(picture.height());
        // Break ties by detail, which avoids picking a frame in the middle of a fade.
        let rank = (shown, detail(&picture));
        if longest.as_ref().is_none_or(|(best, _)| rank > *best) {
            longest = Some((rank, picture));
        }
        if pixels >= limits::PICTURE_PIXELS {
            break;
        }
    }
    longest.map(|(_, picture)| Some(picture)).ok_or_else(|| damaged("it has no frames"))
}

fn frames(bytes: &[u8], format: Format) -> ImageResult<Option<Frames<'_>>> {
    let reader = Cursor::new(bytes);
    Ok(match format {
        Format::Gif => {
            let mut decoder = GifDecoder::new(reader)?;
            // A frame may claim to be far larger than the picture.
            decoder.set_limits(Limits::default())?;
            Some(decoder.into_frames())
        }
        Format::Png => {
            let decoder = PngDecoder::with_limits(reader, Limits::default())?;
            // `image` composes only frames of 8 bits.
            let is_8_bit =
                decoder.color_type().bytes_per_pixel() == decoder.color_type().channel_count();
            if decoder.is_apng()? && is_8_bit { Some(decoder.apng()?.into_frames()) } else { None }
        }
        Format::WebP => {
            let decoder = WebPDecoder::new(reader)?;
            decoder.has_animation().then(|| decoder.into_frames())
        }
        _ => None,
    })
}

fn detail(picture: &RgbaImage) -> u64 {
    picture
        .iter()
        .zip(&picture.as_raw()[4.min(picture.len())..])
        .map(|(a, b)| u64::from(a.abs_diff(*b)))
        .sum()
}
