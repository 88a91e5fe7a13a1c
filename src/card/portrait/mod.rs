//! The picture in the card's window: a face, cropped to its subject, or generated art.

mod crop;
mod matte;

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};
use tiny_skia::{Pixmap, Transform};

use super::robot::{self, Robot};
use crate::draw::mark::{self, Area, Colour, over};
use crate::{Error, Result, limits};

pub(super) enum Source {
    Face(Pixmap),
    Robot(u64),
    /// One colour, which bounds what any portrait could make of the card.
    Flat(Colour),
}

/// The portrait at the size of the window.
pub(super) struct Art {
    /// Transparent where the tier's own backdrop is to show.
    pub(super) pixels: Pixmap,
    /// For a picture that keeps its backdrop: how surely each pixel is the subject.
    pub(super) subject: Option<Vec<u8>>,
}

/// What decides how a face sits in the window.
#[derive(Clone, Copy, Default)]
pub(super) struct Framing {
    pub(super) focus: Option<[f32; 2]>,
    /// A plain, pale backdrop gives way to the tier's.
    pub(super) relights: bool,
    /// So does a robot's.
    pub(super) relights_robot: bool,
    /// Foil will veil a backdrop that stays, so skin must be told from it.
    pub(super) needs_subject: bool,
    /// Rows that a subject which stands free is moved down by, to clear the tab.
    pub(super) headroom: u32,
}

impl Source {
    pub(super) fn fit(&self, width: u32, height: u32, framing: Framing) -> Option<Art> {
        match self {
            Self::Face(face) => {
                let crop = crop::choose(face, width as f32 / height as f32, framing.focus);
                let mut pixels = mark::resized(face, Some(crop), width, height)?;
                let is_cut_out = matte::is_cut_out(&pixels)
                    || framing.relights && matte::lift_backdrop(&mut pixels);
                lower(&mut pixels, framing.headroom);
                let subject =
                    (framing.needs_subject && !is_cut_out).then(|| matte::subject(&pixels));
                Some(Art { pixels, subject })
            }
            Self::Robot(seed) => {
                Some(Art { pixels: draw_robot(*seed, width, height, framing)?, subject: None })
            }
            Self::Flat(Colour([r, g, b, a])) => {
                let mut pixels = Pixmap::new(width, height)?;
                pixels.fill(tiny_skia::Color::from_rgba8(*r, *g, *b, *a));
                Some(Art { pixels, subject: None })
            }
        }
    }
}

/// Moves a picture down, unless something touches its top and would show a cut edge.
fn lower(picture: &mut Pixmap, rows: u32) {
    let (stride, bytes) = (picture.width() as usize * 4, picture.data_mut());
    let gap = (rows as usize * stride).min(bytes.len());
    if gap > 0 && bytes[..stride].iter().all(|&channel| channel < 16) {
        bytes.copy_within(..bytes.len() - gap, gap);
        bytes[..gap].fill(0);
    }
}

fn draw_robot(seed: u64, width: u32, height: u32, framing: Framing) -> Option<Pixmap> {
    let scale = width.max(height) as f32 / robot::SIDE;
    let left = (width as f32 - robot::SIDE * scale) / 2.0;
    let place = Transform::from_row(scale, 0.0, 0.0, scale, left, framing.headroom as f32);
    let (robot, mut figure) = (Robot::new(seed), mark::blank(width, height)?);
    robot.paint_figure(&mut figure, place);
    if framing.relights_robot {
        return Some(figure);
    }
    let mut pixels = Pixmap::new(width, height)?;
    robot.paint_backdrop(&mut pixels, place);
    for (under, &top) in
        pixels.data_mut().as_chunks_mut().0.iter_mut().zip(figure.data().as_chunks().0)
    {
        *under = over(top, *under);
    }
    Some(pixels)
}

pub(super) fn is_picture(bytes: &[u8]) -> bool {
    matches!(
        image::guess_format(bytes),
        Ok(ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Gif | ImageFormat::WebP)
    )
}

/// Decodes a picture, upright. The bytes decide the format, and the header's size is checked first.
pub(crate) fn decode_upright(bytes: &[u8]) -> Result<DynamicImage> {
    if !is_picture(bytes) {
        return Err(Error::syntax("it is not a PNG, JPEG, WebP or GIF picture")
            .with_hint("convert it to one of those"));
    }
    let damaged = |cause: &dyn std::fmt::Display| {
        Error::syntax(format!("the picture is damaged: {cause}")).with_hint("save it again")
    };
    let reader = ImageReader::new(Cursor::new(bytes))
        .with_guessed_format()
        .map_err(|cause| damaged(&cause))?;
    let mut decoder = reader.into_decoder().map_err(|cause| damaged(&cause))?;
    let (width, height) = decoder.dimensions();
    if u64::from(width) * u64::from(height) > limits::PICTURE_PIXELS {
        let message = format!(
            "it is {width}×{height}, and the limit is {} megapixels",
            limits::PICTURE_PIXELS / 1_000_000
        );
        return Err(Error::syntax(message).with_hint("scale it down"));
    }
    let orientation = decoder.orientation().unwrap_or(image::metadata::Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(|cause| damaged(&cause))?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

pub(super) fn decode(bytes: &[u8]) -> Result<Pixmap> {
    mark::pixmap(decode_upright(bytes)?.into_rgba8())
        .ok_or_else(|| Error::syntax("the picture has no pixels"))
}

/// How much a colour looks like skin of any shade, from 0 to 255.
fn skin_likeness([r, g, b, _]: [u8; 4]) -> u8 {
    let (r, g, b) = (i32::from(r), i32::from(g), i32::from(b));
    let margins = [
        (r - g - 2) * 32,
        (g - b + 14) * 24,
        (r - 30) * 16,
        (g * 10 - r * 4) * 3,
        (b * 10 - r * 2) * 3,
    ];
    margins.into_iter().min().unwrap_or(0).clamp(0, 255) as u8
}

/// The whole of a picture.
fn bounds(pixmap: &Pixmap) -> Area {
    Area::new(0.0, 0.0, pixmap.width() as f32, pixmap.height() as f32)
}
