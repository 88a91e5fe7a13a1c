//! Reading a PNG, JPEG, WebP or GIF as it is stored, with no colour management.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use tiny_skia::Pixmap;

use crate::draw::mark;
use crate::{Error, Result, limits};

pub(super) fn is_picture(bytes: &[u8]) -> bool {
    matches!(
        image::guess_format(bytes),
        Ok(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::WebP)
    )
}

pub(super) fn damaged(cause: &dyn std::fmt::Display) -> Error {
    Error::syntax(format!("the picture is damaged: {cause}")).with_hint("save it again")
}

/// Reads a picture's header, and checks its size. The bytes decide the format.
pub(super) fn open(bytes: &[u8]) -> Result<impl ImageDecoder> {
    if !is_picture(bytes) {
        return Err(Error::syntax("it is not a PNG, JPEG, WebP or GIF picture")
            .with_hint("convert it to one of those"));
    }
    let reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|cause| damaged(&cause))?;
    let decoder = reader.into_decoder().map_err(|cause| damaged(&cause))?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > limits::PICTURE_PIXELS {
        let message = format!(
            "it is {width}×{height}, and the limit is {} megapixels",
            limits::PICTURE_PIXELS / 1_000_000
        );
        return Err(Error::syntax(message).with_hint("scale it down"));
    }
    Ok(decoder)
}

pub(super) fn pixels(decoder: impl ImageDecoder) -> Result<DynamicImage> {
    DynamicImage::from_decoder(decoder).map_err(|cause| damaged(&cause))
}

pub fn decode_upright(bytes: &[u8]) -> Result<DynamicImage> {
    let mut decoder = open(bytes)?;
    let orientation = decoder.orientation().unwrap_or(image::metadata::Orientation::NoTransforms);
    let mut picture = pixels(decoder)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Pixmap> {
    mark::pixmap(decode_upright(bytes)?.into_rgba8())
        .ok_or_else(|| Error::syntax("the picture has no pixels"))
}

/// A smaller copy of a card, as a JPEG. That is quicker than drawing the card again.
pub fn thumbnail(card: &[u8], width: u32) -> Result<Vec<u8>> {
    let whole = mark::pixmap(pixels(open(card)?)?.into_rgba8());
    let small =
        whole.and_then(|it| mark::resized(&it, None, width, width * it.height() / it.width()));
    let small = small.ok_or_else(|| Error::io("the card could not be scaled"))?;
    // A premultiplied colour is already that colour on black.
    let colours: Vec<[u8; 3]> =
        small.data().as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    crate::encode::jpeg::from_rgb(&colours, width as usize)
}
