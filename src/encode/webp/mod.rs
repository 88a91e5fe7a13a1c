//! Animated WebP. libwebp's own animation encoder works through whole frames on one thread, so
//! each frame's changed blocks are compressed here as a picture of their own, and then wrapped.

mod busy;
mod libwebp;
mod mask;

use std::ops::Range;

use self::libwebp::Setting;
use super::{Film, changed};
use crate::draw::scene::{PixelRect, Pixels};
use crate::system::files::Sink;
use crate::{Error, Result};

const FIRST: Setting = Setting { quality: 88.0, method: 4, segments: 4 };
const LATER: Setting = Setting { quality: 72.0, method: 0, segments: 4 };
/// The side of the squares that are sent or left whole: the codec's own macroblock.
const BLOCK: usize = 16;
/// How a frame meets the one before it.
const BLEND: u8 = 0;
const REPLACE: u8 = 2;

pub(crate) fn encode(film: Film<'_>, out: &mut dyn Sink) -> Result<()> {
    const HAS_ALPHA_AND_ANIMATION: u8 = 0x12;
    const HAS_XMP: u8 = 4;
    const CLEAR_AND_FOR_EVER: [u8; 6] = [0; 6];
    let (width, height) = film.scene.size();
    let flags = HAS_ALPHA_AND_ANIMATION | if film.metadata.is_empty() { 0 } else { HAS_XMP };
    let canvas = [width - 1, height - 1].map(|side| three_bytes(side as usize));
    let features = chunk(b"VP8X", &[&[flags, 0, 0, 0], canvas.as_flattened()].concat());
    let head = [&b"WEBP"[..], &features, &chunk(b"ANIM", &CLEAR_AND_FOR_EVER)].concat();
    out.add(&chunk(b"RIFF", &head))?;
    let mut length = head.len() + film.metadata.len();
    let write = |frame: Option<Vec<u8>>| {
        let frame = frame.ok_or_else(|| Error::io("libwebp could not encode a frame"))?;
        length += frame.len();
        out.add(&frame)
    };
    if film.is_busy {
        busy::frames(film, write)?;
    } else {
        let frame = |at: usize, before: Option<Pixels<'_>>, after: Pixels<'_>| match before {
            None => first_frame(after, film.delay(at, 1000)),
            Some(before) => later_frame(before, after, film.delay(at, 1000)),
        };
        film.stream(frame, write)?;
    }
    out.add(film.metadata)?;
    out.rewrite_start([*b"RIFF", (length as u32).to_le_bytes()].as_flattened())
}

fn first_frame(picture: Pixels<'_>, milliseconds: u32) -> Option<Vec<u8>> {
    let whole = (0..picture.width, 0..picture.height());
    Some(frame(&whole, milliseconds, REPLACE, &libwebp::from_pixels(picture, FIRST)?))
}

fn later_frame(before: Pixels<'_>, after: Pixels<'_>, milliseconds: u32) -> Option<Vec<u8>> {
    let (columns, rows) = changed(before, after);
    let (columns, rows) = (whole_blocks(columns, after.width), whole_blocks(rows, after.height()));
    let pixels = changed_blocks(before, after, &columns, &rows);
    let chunks = libwebp::from_pixels(Pixels { width: columns.len(), pixels: &pixels }, LATER)?;
    Some(frame(&(columns, rows), milliseconds, BLEND, &chunks))
}

fn frame((columns, rows): &PixelRect, milliseconds: u32, mode: u8, chunks: &[u8]) -> Vec<u8> {
    let place = [
        columns.start / 2,
        rows.start / 2,
        columns.len() - 1,
        rows.len() - 1,
        milliseconds as usize,
    ];
    chunk(b"ANMF", &[place.map(three_bytes).as_flattened(), &[mode], chunks].concat())
}

fn whole_blocks(span: Range<usize>, size: usize) -> Range<usize> {
    span.start / BLOCK * BLOCK..span.end.next_multiple_of(BLOCK).min(size)
}

fn changed_blocks(
    before: Pixels<'_>,
    after: Pixels<'_>,
    columns: &Range<usize>,
    rows: &Range<usize>,
) -> Vec<[u8; 4]> {
    let mut pixels = vec![[0; 4]; columns.len() * rows.len()];
    for top in rows.clone().step_by(BLOCK) {
        for left in columns.clone().step_by(BLOCK) {
            let (xs, ys) =
                (left..(left + BLOCK).min(columns.end), top..(top + BLOCK).min(rows.end));
            if ys.clone().all(|y| before.row(y)[xs.clone()] == after.row(y)[xs.clone()]) {
                continue;
            }
            for y in ys {
                let line = &mut pixels[(y - rows.start) * columns.len() + left - columns.start..];
                // Blending a translucent corner pixel again would thicken it.
                for (out, &[r, g, b, a]) in line.iter_mut().zip(&after.row(y)[xs.clone()]) {
                    *out = [r, g, b, if a == 255 { 255 } else { 0 }];
                }
            }
        }
    }
    pixels
}

fn three_bytes(number: usize) -> [u8; 3] {
    let [low, middle, high, _] = (number as u32).to_le_bytes();
    [low, middle, high]
}

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [kind, &(data.len() as u32).to_le_bytes()[..], data, &[0][..data.len() % 2]].concat()
}
