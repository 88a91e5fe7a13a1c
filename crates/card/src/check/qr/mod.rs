//! Finding a card's QR code in a stranger's picture, with a bounded amount of work.
//!
//! `rqrr` decodes the modules, but we find the code ourselves: a small picture full of corner
//! patterns keeps the search in `rqrr` busy for minutes.

mod corners;
mod grid;
mod shades;

use image::ImageDecoder;

use self::shades::Shades;
use crate::decode;
use crate::{Did, Error, Result, limits};

/// The shade below which a pixel counts as dark: for a clean picture, a dim one and a pale one.
const THRESHOLDS: [f32; 3] = [136.0, 88.0, 176.0];
/// The smallest code has this many modules on a side.
const FEWEST_MODULES: u32 = 21;

/// The key in the first OpenAgent QR code that can be read from a picture file.
pub(super) fn read(bytes: &[u8]) -> Result<Option<Did>> {
    let decoder = decode::open(bytes)?;
    let (width, height) = decoder.dimensions();
    if width.min(height) < FEWEST_MODULES {
        return Ok(None);
    }
    // A pixel with 16-bit channels takes twice the memory, so it counts as two.
    if (u64::from(width) * u64::from(height)).max(decoder.total_bytes() / 4) > limits::QR_PIXELS {
        let most = limits::QR_PIXELS / 1_000_000;
        let message = format!("too large: the limit for finding a QR code is {most} megapixels");
        return Err(Error::syntax(message).with_hint("crop it, or scale it down"));
    }
    // A code reads the same turned or mirrored, so the picture need not be set upright.
    let shades = Shades::of(&decode::pixels(decoder)?);
    Ok(THRESHOLDS.into_iter().find_map(|threshold| search(&shades, threshold)))
}

fn search(shades: &Shades, threshold: f32) -> Option<Did> {
    let corners = corners::find(shades, threshold);
    corners::triples(&corners)
        .take(limits::QR_ATTEMPTS)
        .filter_map(|triple| grid::decode(shades, threshold, triple))
        .find_map(|text| Did::from_qr(&text)?.ok())
}
