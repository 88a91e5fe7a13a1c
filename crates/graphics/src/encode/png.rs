//! PNG. The usual encoder compresses on one thread, and that is half the time of a still, so the
//! rows are filtered here and deflated in strips on every core.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rayon::prelude::*;

use super::chunks::{SIGNATURE, write_chunk};
use crate::draw::scene::Pixels;

/// Fixed, so that the bytes do not depend on the number of threads.
const STRIP_ROWS: usize = 64;
const LEVEL: u32 = 3;
/// PNG's Up filter, which compresses cards as well as Paeth does, and is quicker.
const UP: u8 = 2;
const ZLIB_HEADER: [u8; 2] = [0x78, 0x5e];
/// An empty, final deflate block.
const DEFLATE_END: [u8; 2] = [0x03, 0x00];

pub fn encode(picture: Pixels<'_>) -> Vec<u8> {
    let mut png = header(picture.width as u32, picture.height() as u32);
    write_chunk(&mut png, b"IDAT", &image_data(picture));
    write_chunk(&mut png, b"IEND", &[]);
    png
}

pub fn from_pixmap(pixmap: &tiny_skia::Pixmap) -> Vec<u8> {
    let straight = pixmap.pixels().iter().map(|pixel| pixel.demultiply());
    let pixels: Vec<[u8; 4]> =
        straight.map(|c| [c.red(), c.green(), c.blue(), c.alpha()]).collect();
    encode(Pixels { width: pixmap.width() as usize, pixels: &pixels })
}

pub(super) fn header(width: u32, height: u32) -> Vec<u8> {
    const RGBA_8_BIT: [u8; 5] = [8, 6, 0, 0, 0];
    let mut png = SIGNATURE.to_vec();
    write_chunk(
        &mut png,
        b"IHDR",
        &[&width.to_be_bytes()[..], &height.to_be_bytes(), &RGBA_8_BIT].concat(),
    );
    png
}

/// A whole picture as a zlib stream.
pub(super) fn image_data(picture: Pixels<'_>) -> Vec<u8> {
    let blank = vec![[0; 4]; picture.width];
    let strip = |top: usize| {
        let mut filtered = Vec::with_capacity(STRIP_ROWS * (picture.width * 4 + 1));
        for y in top..(top + STRIP_ROWS).min(picture.height()) {
            let above = y.checked_sub(1).map_or(&blank[..], |y| picture.row(y));
            let pairs = picture.row(y).as_flattened().iter().zip(above.as_flattened());
            filtered.push(UP);
            filtered.extend(pairs.map(|(value, above)| value.wrapping_sub(*above)));
        }
        Strip::new(&filtered, LEVEL)
    };
    let tops: Vec<usize> = (0..picture.height()).step_by(STRIP_ROWS).collect();
    zlib(&tops.into_par_iter().map(strip).collect::<Vec<_>>())
}

/// Rows deflated on their own, ending on a byte boundary so that strips can be joined.
pub(super) struct Strip {
    deflated: Vec<u8>,
    adler: u32,
    length: u64,
}

impl Strip {
    pub(super) fn new(filtered: &[u8], level: u32) -> Self {
        let mut encoder =
            DeflateEncoder::new(Vec::with_capacity(filtered.len() / 8), Compression::new(level));
        let flushed = encoder.write_all(filtered).and_then(|()| encoder.flush());
        flushed.expect("writing to memory cannot fail");
        let deflated = std::mem::take(encoder.get_mut());
        Self {
            deflated,
            adler: zlib_rs::adler32::adler32(1, filtered),
            length: filtered.len() as u64,
        }
    }
}

pub(super) fn zlib(strips: &[Strip]) -> Vec<u8> {
    let adler = strips
        .iter()
        .fold(1, |sum, strip| zlib_rs::adler32::adler32_combine(sum, strip.adler, strip.length));
    let checksum = adler.to_be_bytes();
    let body = strips.iter().map(|strip| strip.deflated.as_slice());
    std::iter::once(&ZLIB_HEADER[..])
        .chain(body)
        .chain([&DEFLATE_END[..], &checksum])
        .collect::<Vec<_>>()
        .concat()
}
