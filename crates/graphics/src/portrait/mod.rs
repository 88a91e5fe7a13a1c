//! Preparing a portrait: a picture's bytes in; an upright, sRGB, framed square and its matte out.
//!
//! The result depends only on the bytes and the [`Options`], and is the same on every machine.

mod avatar;
pub mod convert;
mod crop;
mod decode;
mod exports;
mod faces;
mod format;
mod framing;
mod grid;
mod matte;
mod model;
mod options;
pub mod packed;
mod person;
mod pixel_art;
mod plain;
mod report;
mod steps;
mod subject;
#[cfg(test)]
mod tests;

use tiny_skia::Pixmap;

pub use avatar::avatar;
pub use format::Format;
pub use format::needs_conversion;
pub use options::Backdrop;
pub use options::Options;
pub use report::{Outcome, Report};

use self::steps::Exports;
use crate::Result;
use crate::draw::mark::Area;

/// The part of the square that a card always shows, in shares of the side.
pub const VISIBLE: Area = Area::new(0.05, 0.0, 0.9, 0.78);

/// A picture, ready for a card of any size.
#[derive(Clone)]
pub struct Portrait {
    /// A square. It is opaque, unless the report says that it is cut out. A cut-out whose picture
    /// ends above the bottom has a straight edge there, which the card must hide.
    pub pixels: Pixmap,
    /// From the brow to the chin, in shares of the side.
    pub face: Option<Area>,
    pub report: Report,
}

/// The format of a picture, if all of it decodes within the limits.
pub fn check(bytes: &[u8]) -> Result<Format> {
    decode::decode(bytes).map(|(format, _)| format)
}

/// The whole picture, upright and in sRGB, scaled down if a side is over `longest`.
pub fn whole(bytes: &[u8], longest: u32) -> Result<Pixmap> {
    let (_, picture) = decode::decode(bytes)?;
    Ok(framing::shrunk(&picture, longest as f32).unwrap_or(picture))
}

/// The middle of the face in a picture, in shares of its width and height.
pub fn face_place(bytes: &[u8]) -> Result<Option<[f32; 2]>> {
    let picture = whole(bytes, 2000)?;
    let middle = faces::find(&picture, None).map(|face| face.middle());
    Ok(middle.map(|[x, y]| [x / picture.width() as f32, y / picture.height() as f32]))
}

/// Frames a picture for a card.
pub fn prepare(bytes: &[u8], options: &Options) -> Result<Portrait> {
    prepare_as(bytes, options, Exports::Recognised)
}

fn prepare_as(bytes: &[u8], options: &Options, exports: Exports) -> Result<Portrait> {
    if !cfg!(feature = "portraits") {
        return Err(crate::Error::not_in_build("make a picture into a portrait", "portraits"));
    }
    steps::run(bytes, options, &framing::CARD, exports)
}
