//! `verify` on copies of cards: reposts, screenshots and photographs.

mod channels;
mod finding;
mod measure;
mod verdicts;

use image::codecs::jpeg::JpegEncoder;
use image::imageops::{self, FilterType};
use image::{DynamicImage, RgbaImage};

use crate::support::Sandbox;

/// A card's picture, which has no proof, at a width.
pub fn resized(sandbox: &Sandbox, card: &str, width: u32) -> RgbaImage {
    let card = image::load_from_memory(&sandbox.bytes(card)).unwrap().into_rgba8();
    imageops::resize(&card, width, card.height() * width / card.width(), FilterType::Lanczos3)
}

pub fn save_jpeg(sandbox: &Sandbox, name: &str, picture: &RgbaImage) {
    let mut jpeg = Vec::new();
    let opaque = DynamicImage::from(picture.clone()).into_rgb8();
    opaque.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 75)).unwrap();
    sandbox.write(name, jpeg);
}

/// Writes what a social site would make of a card.
pub fn repost(sandbox: &Sandbox, card: &str, name: &str) {
    save_jpeg(sandbox, name, &resized(sandbox, card, 500));
}
