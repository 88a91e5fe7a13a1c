//! Animated WebP. libwebp's own animation encoder works through whole frames on one thread, so
//! each frame's changed blocks are compressed here as a picture of their own, and then wrapped.

mod bits;
mod libwebp;
mod mask;
mod updates;

use self::libwebp::Setting;
use super::Film;
use crate::draw::scene::{PixelRect, Pixels};
use crate::system::files::Sink;
use crate::{Error, Result};

const FIRST: Setting = Setting { quality: 88.0, method: 4, segments: 4 };
/// Frames are updated in squares of this many pixels a side, the size of the codec's macroblock.
const BLOCK: usize = 16;
/// Frame flags: blend over the previous frame, or replace it.
const BLEND: u8 = 0;
const REPLACE: u8 = 2;

pub fn encode(film: Film<'_>, out: &mut dyn Sink) -> Result<()> {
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
    updates::frames(film, write)?;
    out.add(film.metadata)?;
    out.rewrite_start([*b"RIFF", (length as u32).to_le_bytes()].as_flattened())
}

fn first_frame(picture: Pixels<'_>, milliseconds: u32) -> Option<Vec<u8>> {
    let whole = (0..picture.width, 0..picture.height());
    Some(frame(&whole, milliseconds, REPLACE, &libwebp::from_pixels(picture, FIRST)?))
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

fn three_bytes(number: usize) -> [u8; 3] {
    let [low, middle, high, _] = (number as u32).to_le_bytes();
    [low, middle, high]
}

fn chunk(kind: &[u8; 4], data: &[u8]) -> Vec<u8> {
    [kind, &(data.len() as u32).to_le_bytes()[..], data, &[0][..data.len() % 2]].concat()
}
