//! From a file's bytes to upright sRGB pixels.

mod animation;
mod colour;
mod jpeg;
#[cfg(feature = "portraits")]
mod svg;
#[cfg(feature = "portraits")]
mod tiff;

use std::io::Cursor;

use image::metadata::Orientation;
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};
use tiny_skia::Pixmap;

use super::{Format, subject};
use crate::draw::mark;
use crate::{Error, Result, limits};

/// A picture as its file has it.
struct Stored {
    /// Red, green, blue and alpha; or amounts of cyan, magenta, yellow and black.
    pixels: RgbaImage,
    is_cmyk: bool,
    profile: Option<Vec<u8>>,
    orientation: Orientation,
}

pub(super) fn decode(bytes: &[u8]) -> Result<(Format, Pixmap)> {
    limits::PICTURE.check(bytes.len())?;
    let format = Format::of(bytes)?;
    let pixels = match format {
        #[cfg(feature = "portraits")]
        Format::Svg => svg::draw(bytes)?,
        #[cfg(feature = "portraits")]
        Format::Tiff => upright(tiff::read(bytes)?)?,
        #[cfg(not(feature = "portraits"))]
        Format::Svg | Format::Tiff | Format::Bmp => {
            return Err(Error::not_in_build("read an SVG, TIFF or BMP picture", "portraits"));
        }
        Format::Jpeg => upright(jpeg::read(bytes)?)?,
        _ => upright(read(bytes, format)?)?,
    };
    if !pixels.data().as_chunks().0.iter().any(subject::is_shown) {
        return Err(Error::syntax("the picture is wholly transparent").with_hint("choose another"));
    }
    Ok((format, pixels))
}

fn upright(mut stored: Stored) -> Result<Pixmap> {
    colour::to_srgb(stored.pixels.as_chunks_mut().0, stored.is_cmyk, stored.profile.as_deref());
    let mut picture = DynamicImage::from(stored.pixels);
    picture.apply_orientation(stored.orientation);
    mark::pixmap(picture.into_rgba8()).ok_or_else(|| damaged("it has no pixels"))
}

fn open(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().map_err(damaged)?;
    let decoder = reader.into_decoder().map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    Ok(decoder)
}

fn orientation(decoder: &mut impl ImageDecoder) -> Orientation {
    decoder.orientation().unwrap_or(Orientation::NoTransforms)
}

fn read(bytes: &[u8], format: Format) -> Result<Stored> {
    let mut decoder = open(bytes)?;
    let (profile, orientation) = (decoder.icc_profile().ok().flatten(), orientation(&mut decoder));
    let pixels = match animation::longest_frame(bytes, format)? {
        Some(frame) => frame,
        None => DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8(),
    };
    Ok(Stored { pixels, is_cmyk: false, profile, orientation })
}

fn check_size(width: u32, height: u32) -> Result<()> {
    let limit = if u64::from(width) * u64::from(height) > limits::PICTURE_PIXELS {
        format!("{} megapixels", limits::PICTURE_PIXELS / 1_000_000)
    } else if width.max(height) > limits::PICTURE_SIDE {
        format!("{} pixels on a side", limits::PICTURE_SIDE)
    } else {
        return Ok(());
    };
    Err(Error::syntax(format!("it is {width}×{height}, and the limit is {limit}"))
        .with_hint("scale it down"))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    let cause = cause.to_string();
    Error::syntax(format!("the picture is damaged: {}", crate::text::shorten(cause.trim(), 200)))
        .with_hint("save it again")
}
