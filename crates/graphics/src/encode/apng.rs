//! APNG: a complete first frame, then only the pixels that change.

use std::ops::Range;

use super::chunks::{chunk, write_chunk};
use super::png::{self, Strip};
use super::{Film, changed};
use crate::Result;
use crate::draw::scene::Pixels;
use crate::system::files::Sink;

const LEVEL: u32 = 5;
const UNFILTERED: u8 = 0;

pub fn encode(film: Film<'_>, out: &mut dyn Sink) -> Result<()> {
    const PLAYS_FOR_EVER: u32 = 0;
    let (width, height) = film.scene.size();
    let control = [film.moments.len() as u32, PLAYS_FOR_EVER].map(u32::to_be_bytes);
    let control = chunk(b"acTL", control.as_flattened());
    out.add(&[&png::header(width, height), film.metadata, &control].concat())?;
    film.stream(|index, before, picture| frame(film, index, before, picture), |it| out.add(&it))?;
    out.add(&chunk(b"IEND", &[]))
}

/// A frame's control chunk, and its data.
fn frame(film: Film<'_>, index: usize, before: Option<Pixels<'_>>, picture: Pixels<'_>) -> Vec<u8> {
    let whole = (0..picture.width, 0..picture.height());
    let (columns, rows) = before.map_or(whole, |before| changed(before, picture));
    let sequence = (2 * index).saturating_sub(1);
    let place = [sequence, columns.len(), rows.len(), columns.start, rows.start]
        .map(|n| (n as u32).to_be_bytes());
    let mut chunks = chunk(b"fcTL", &[place.as_flattened(), &timing(index, film.fps)].concat());
    if let Some(before) = before {
        let data = difference(before, picture, (columns, rows), LEVEL);
        write_chunk(
            &mut chunks,
            b"fdAT",
            &[&(sequence as u32 + 1).to_be_bytes()[..], &data].concat(),
        );
    } else {
        write_chunk(&mut chunks, b"IDAT", &png::image_data(picture));
    }
    chunks
}

/// The last bytes of a frame's `fcTL` chunk: the delay, no disposal, and the blend mode.
pub fn timing(index: usize, fps: u32) -> [u8; 6] {
    let [high, low] = (fps as u16).to_be_bytes();
    [0, 1, high, low, 0, u8::from(index > 0)]
}

/// Compresses the changed pixels, leaving unchanged ones transparent. The rows are not filtered,
/// because foil has few colours and deflates best that way.
fn difference(
    before: Pixels<'_>,
    after: Pixels<'_>,
    (columns, rows): (Range<usize>, Range<usize>),
    level: u32,
) -> Vec<u8> {
    let stride = columns.len() * 4 + 1;
    let mut data = vec![UNFILTERED; rows.len() * stride];
    for (y, line) in rows.zip(data.chunks_mut(stride)) {
        let pairs = before.row(y)[columns.clone()].iter().zip(&after.row(y)[columns.clone()]);
        for (out, (old, new)) in line[1..].as_chunks_mut::<4>().0.iter_mut().zip(pairs) {
            // Skip translucent corner pixels: blending one over itself would make it more opaque.
            let is_opaque = new[3] == 255;
            let (old, new) = (u32::from_ne_bytes(*old), u32::from_ne_bytes(*new));
            *out = if old != new && is_opaque { new } else { 0 }.to_ne_bytes();
        }
    }
    png::zlib(&[Strip::new(&data, level)])
}
