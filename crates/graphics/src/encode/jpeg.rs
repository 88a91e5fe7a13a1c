//! JPEG, with black corners.

use image::ExtendedColorType;
use image::codecs::jpeg::JpegEncoder;

use crate::draw::scene::{Pixels, on_black};
use crate::{Error, Result};

const QUALITY: u8 = 88;

pub fn encode(picture: Pixels<'_>) -> Result<Vec<u8>> {
    let rgb: Vec<[u8; 3]> = picture.pixels.iter().copied().map(on_black).collect();
    let mut file = Vec::new();
    JpegEncoder::new_with_quality(&mut file, QUALITY)
        .encode(
            rgb.as_flattened(),
            picture.width as u32,
            picture.height() as u32,
            ExtendedColorType::Rgb8,
        )
        .map_err(|cause| Error::io(format!("cannot encode the JPEG: {cause}")))?;
    Ok(file)
}
