//! Animated WebP. libwebp's own animation encoder works through whole frames on one thread, so
//! each frame's changed blocks are compressed here as a picture of their own, and then wrapped.

use std::ops::Range;

use rayon::prelude::*;

use super::{Film, changed};
use crate::draw::scene::Pixels;
use crate::system::pending::Sink;
use crate::{Error, Result};

/// A quality from 0 to 100, and libwebp's method, from 0 (quick) to 6.
type Setting = (f32, i32);

const FIRST: Setting = (88.0, 4);
const LATER: Setting = (72.0, 0);
const BUSY: Setting = (66.0, 2);
/// The side of the squares that are sent or left whole: the codec's own macroblock.
const BLOCK: usize = 16;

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
        busy_frames(film, write)?;
    } else {
        film.stream(|at, before, after| frame(before, after, LATER, film.delay(at, 1000)), write)?;
    }
    out.add(film.metadata)?;
    out.rewrite_start([*b"RIFF", (length as u32).to_le_bytes()].as_flattened())
}

/// Sends a block again only once it has drifted visibly from what the viewer was last sent.
fn busy_frames(film: Film<'_>, mut write: impl FnMut(Option<Vec<u8>>) -> Result<()>) -> Result<()> {
    /// Frames that are held at once, to be compressed side by side.
    const BATCH: usize = 8;
    let (mut canvas, width) = (film.scene.canvas(), film.scene.size().0 as usize);
    let mut sent = Vec::<Vec<[u8; 4]>>::new();
    for (first, batch) in (0..).step_by(BATCH).zip(film.moments.chunks(BATCH)) {
        sent.drain(..sent.len().saturating_sub(1));
        let carried = sent.len();
        for &moment in batch {
            film.scene.draw(&mut canvas, moment);
            let drawn = canvas.picture();
            sent.push(
                sent.last().map_or_else(|| drawn.pixels.to_vec(), |last| caught_up(last, drawn)),
            );
        }
        let picture = |at: usize| Pixels { width, pixels: &sent[at] };
        let frames = Vec::from_par_iter((carried..sent.len()).into_par_iter().map(|at| {
            frame(
                at.checked_sub(1).map(picture),
                picture(at),
                BUSY,
                film.delay(first + at - carried, 1000),
            )
        }));
        frames.into_iter().try_for_each(&mut write)?;
    }
    Ok(())
}

/// `last`, with each block that is visibly unlike `drawn` replaced.
fn caught_up(last: &[[u8; 4]], drawn: Pixels<'_>) -> Vec<[u8; 4]> {
    /// The root mean square of the levels by which a block may be out.
    const UNSEEN: u32 = 6;
    let mut next = last.to_vec();
    let bands =
        next.par_chunks_mut(drawn.width * BLOCK).zip(drawn.pixels.par_chunks(drawn.width * BLOCK));
    bands.for_each(|(band, drawn_band)| {
        let rows = band.len() / drawn.width;
        for left in (0..drawn.width).step_by(BLOCK) {
            let columns = BLOCK.min(drawn.width - left);
            let spans =
                (0..rows).map(|y| y * drawn.width + left).map(|start| start..start + columns);
            let squares = |span: Range<usize>| {
                let pairs =
                    band[span.clone()].as_flattened().iter().zip(drawn_band[span].as_flattened());
                pairs.map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>()
            };
            if spans.clone().map(squares).sum::<u32>() > UNSEEN.pow(2) * (rows * columns * 3) as u32
            {
                spans.for_each(|span| band[span.clone()].copy_from_slice(&drawn_band[span]));
            }
        }
    });
    next
}

fn frame(
    before: Option<Pixels<'_>>,
    picture: Pixels<'_>,
    later: Setting,
    milliseconds: u32,
) -> Option<Vec<u8>> {
    const BLEND: u8 = 0;
    const REPLACE: u8 = 2;
    let (columns, rows, file, mode) = match before {
        None => (0..picture.width, 0..picture.height(), compress(picture, FIRST)?, REPLACE),
        Some(before) => {
            let (columns, rows) = changed(before, picture);
            let (columns, rows) =
                (whole_blocks(columns, picture.width), whole_blocks(rows, picture.height()));
            let pixels = changed_blocks(before, picture, &columns, &rows);
            let file = compress(Pixels { width: columns.len(), pixels: &pixels }, later)?;
            (columns, rows, file, BLEND)
        }
    };
    // A lone picture's file is a 12-byte header, perhaps an 18-byte VP8X chunk, and what we need.
    let data = file.get(if file.get(12..16)? == b"VP8X" { 30 } else { 12 }..)?;
    let place = [
        columns.start / 2,
        rows.start / 2,
        columns.len() - 1,
        rows.len() - 1,
        milliseconds as usize,
    ];
    Some(chunk(b"ANMF", &[place.map(three_bytes).as_flattened(), &[mode], data].concat()))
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

/// One lossy WebP file.
#[allow(unsafe_code)]
fn compress(picture: Pixels<'_>, (quality, effort): Setting) -> Option<Vec<u8>> {
    use libwebp_sys as webp;
    let mut config = webp::WebPConfig::new().ok()?;
    (config.quality, config.method, config.alpha_filtering) = (quality, effort, 0);
    let mut input = webp::WebPPicture::new().ok()?;
    (input.width, input.height) =
        (i32::try_from(picture.width).ok()?, i32::try_from(picture.height()).ok()?);
    let mut writer = std::mem::MaybeUninit::<webp::WebPMemoryWriter>::uninit();
    // SAFETY: the pixels hold `height` rows of `width` × 4 bytes. The writer is initialised before
    // use and outlives the encoding, its bytes are copied out, and each allocation is freed once.
    unsafe {
        webp::WebPMemoryWriterInit(writer.as_mut_ptr());
        input.writer = Some(webp::WebPMemoryWrite);
        input.custom_ptr = writer.as_mut_ptr().cast();
        let ok = webp::WebPPictureImportRGBA(
            &raw mut input,
            picture.pixels.as_ptr().cast(),
            input.width * 4,
        ) != 0
            && webp::WebPEncode(&raw const config, &raw mut input) != 0;
        let written = writer.assume_init_ref();
        let file = ok.then(|| std::slice::from_raw_parts(written.mem, written.size).to_vec());
        webp::WebPPictureFree(&raw mut input);
        webp::WebPMemoryWriterClear(writer.as_mut_ptr());
        file
    }
}
