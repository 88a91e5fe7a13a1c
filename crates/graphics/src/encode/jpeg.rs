//! JPEG, with black corners.

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

use crate::draw::scene::{Pixels, on_black};
use crate::{Error, Result};

/// A portrait's pin depends on this, so it never changes.
const QUALITY: u8 = 88;

pub fn encode(picture: Pixels<'_>) -> Result<Vec<u8>> {
    let rgb: Vec<[u8; 3]> = picture.pixels.iter().copied().map(on_black).collect();
    from_rgb(&rgb, picture.width)
}

pub fn from_rgb(pixels: &[[u8; 3]], width: usize) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let (width, height) = (width as u32, (pixels.len() / width) as u32);
    JpegEncoder::new_with_quality(&mut file, QUALITY)
        .encode(pixels.as_flattened(), width, height, ExtendedColorType::Rgb8)
        .map_err(|cause| Error::io(format!("cannot encode the JPEG: {cause}")))?;
    Ok(file)
}
