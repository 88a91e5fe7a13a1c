//! Reads TIFF with the `tiff` crate as well, because `image` drops CMYK inks, and any colour
//! profile that is large compared with the pixels.

use std::io::Cursor;

use image::{DynamicImage, ExtendedColorType, ImageDecoder, RgbaImage};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::{Stored, damaged, open, orientation};
use crate::Result;

pub(super) fn read(bytes: &[u8]) -> Result<Stored> {
    let mut decoder = open(bytes)?;
    let mut raw = Decoder::new(Cursor::new(bytes)).map_err(damaged)?;
    let (profile, orientation) =
        (raw.get_tag_u8_vec(Tag::IccProfile).ok(), orientation(&mut decoder));
    let is_cmyk = decoder.original_color_type() == ExtendedColorType::Cmyk8;
    let pixels = if is_cmyk {
        let (width, height) = decoder.dimensions();
        let mut inks = RgbaImage::new(width, height);
        raw.read_image_bytes(&mut inks).map_err(damaged)?;
        inks
    } else {
        DynamicImage::from_decoder(decoder).map_err(damaged)?.into_rgba8()
    };
    Ok(Stored { pixels, is_cmyk, profile, orientation })
}
