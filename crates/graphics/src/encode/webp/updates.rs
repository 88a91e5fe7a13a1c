//! The frames after the first. A block is sent again only once it differs visibly from what the
//! viewer was last sent.

use std::ops::Range;

use rayon::prelude::*;

use super::libwebp::{self, Setting};
use super::mask::{self, Cover};
use super::{BLEND, BLOCK, chunk, first_frame, frame};
use crate::Result;
use crate::draw::lanes::pixels;
use crate::draw::scene::{Canvas, PixelRect, Pixels};
use crate::encode::{Film, yuv};

/// For frames in which few blocks change, such as a flat card on which only the foil moves.
const SPARSE: Setting = Setting { quality: 44.0, method: 2, segments: 1 };
/// For frames in which most blocks change, the face included. Smooth areas get their own quality.
const DENSE: Setting = Setting { quality: 66.0, method: 2, segments: 4 };
/// A block is not sent again while its root-mean-square error is at most this many levels.
const UNSEEN: u32 = 6;
/// How many frames are compressed in parallel while the next batch is drawn.
const BATCH: usize = 8;

pub(super) fn frames(
    film: Film<'_>,
    mut write: impl FnMut(Option<Vec<u8>>) -> Result<()>,
) -> Result<()> {
    let mut first = film.scene.canvas();
    film.scene.draw(&mut first, film.moments[0]);
    let mut viewer =
        Viewer { film, canvas: film.scene.canvas(), sent: first.picture().pixels.to_vec() };
    let mut later = 1..film.moments.len();
    let mut draw = || Vec::from_iter(later.by_ref().take(BATCH).map(|index| viewer.update(index)));
    let (mut updates, first) =
        rayon::join(&mut draw, move || first_frame(first.picture(), film.delay(0, 1000)));
    write(first)?;
    while !updates.is_empty() {
        let compress =
            || Vec::from_par_iter(updates.into_par_iter().with_max_len(1).map(Update::compress));
        let (next, frames) = rayon::join(&mut draw, compress);
        frames.into_iter().try_for_each(&mut write)?;
        updates = next;
    }
    Ok(())
}

struct Viewer<'a> {
    film: Film<'a>,
    canvas: Canvas,
    /// Each block as it was last sent.
    sent: Vec<[u8; 4]>,
}

impl Viewer<'_> {
    fn update(&mut self, index: usize) -> Update {
        self.film.scene.draw(&mut self.canvas, self.film.moments[index]);
        let drawn = self.canvas.picture();
        let bands =
            self.sent.chunks_mut(drawn.width * BLOCK).zip(drawn.pixels.chunks(drawn.width * BLOCK));
        let covers: Vec<Vec<Cover>> =
            bands.map(|(sent, pixels)| catch_up(sent, Pixels { pixels, ..drawn })).collect();
        Update::new(drawn, &covers, self.film.delay(index, 1000))
    }
}

/// Copies into `sent` each block of one row of blocks that differs visibly from `drawn`, and
/// returns which blocks were copied.
fn catch_up(sent: &mut [[u8; 4]], drawn: Pixels<'_>) -> Vec<Cover> {
    let block = |left: usize| {
        let columns = BLOCK.min(drawn.width - left);
        let spans = (left..sent.len()).step_by(drawn.width).map(|start| start..start + columns);
        let squares = spans
            .clone()
            .map(|span| pixels::squared_distance(&sent[span.clone()], &drawn.pixels[span]));
        if squares.sum::<u32>() <= UNSEEN.pow(2) * (spans.len() * columns * 3) as u32 {
            return Cover::Nothing;
        }
        spans.clone().for_each(|span| sent[span.clone()].copy_from_slice(&drawn.pixels[span]));
        let alpha = |span: Range<usize>| sent[span].iter().fold(255, |all, pixel| all & pixel[3]);
        if spans.map(alpha).all(|alpha| alpha == 255) { Cover::Whole } else { Cover::OpaquePixels }
    };
    (0..drawn.width).step_by(BLOCK).map(block).collect()
}

/// The part of a frame that holds every block that is sent.
struct Update {
    place: PixelRect,
    milliseconds: u32,
    planes: Vec<u8>,
    covers: Vec<Cover>,
    alpha: Vec<u8>,
}

impl Update {
    fn new(drawn: Pixels<'_>, covers: &[Vec<Cover>], milliseconds: u32) -> Self {
        let is_sent = |cover: Cover| cover != Cover::Nothing;
        let across = extent(covers[0].len(), |x| covers.iter().any(|band| is_sent(band[x])));
        let down = extent(covers.len(), |y| covers[y].iter().copied().any(is_sent));
        let columns = across.start * BLOCK..(across.end * BLOCK).min(drawn.width);
        let rows = down.start * BLOCK..(down.end * BLOCK).min(drawn.height());
        let covers = Vec::from_iter(covers[down].iter().map(|band| &band[across.clone()])).concat();
        let pixels = Vec::from_iter(rows.clone().map(|y| &drawn.row(y)[columns.clone()])).concat();
        let (picture, mut planes) = (Pixels { width: columns.len(), pixels: &pixels }, Vec::new());
        yuv::convert(picture, yuv::WEBP, &mut planes);
        let alpha = mask::encode(picture, &covers);
        Self { place: (columns, rows), milliseconds, planes, covers, alpha }
    }

    fn compress(mut self) -> Option<Vec<u8>> {
        let size = (self.place.0.len(), self.place.1.len());
        let (width, height) = (size.0.next_multiple_of(2), size.1.next_multiple_of(2));
        let (luma, chroma) = self.planes.split_at_mut(width * height);
        flatten(luma, width, BLOCK, &self.covers);
        for plane in chroma.chunks_mut(width * height / 4) {
            flatten(plane, width / 2, BLOCK / 2, &self.covers);
        }
        let sent = self.covers.iter().filter(|&&cover| cover != Cover::Nothing).count();
        let setting = if 4 * sent > 3 * self.covers.len() { DENSE } else { SPARSE };
        let colours = libwebp::from_planes(&mut self.planes, size, setting)?;
        Some(frame(
            &self.place,
            self.milliseconds,
            BLEND,
            &[chunk(b"ALPH", &self.alpha), colours].concat(),
        ))
    }
}

/// The range from the first to the last index for which `holds` is true, or `0..1` if there is
/// none.
fn extent(count: usize, holds: impl Fn(usize) -> bool) -> Range<usize> {
    let [first, last] = [(0..count).find(|&at| holds(at)), (0..count).rfind(|&at| holds(at))];
    first.unwrap_or(0)..last.unwrap_or(0) + 1
}

/// Fills each unsent block with the mean of the pixels above it and to its left. The codec predicts
/// exactly that value, so the block costs almost no bits. It also tints its neighbours less than a
/// grey block would.
fn flatten(plane: &mut [u8], width: usize, side: usize, covers: &[Cover]) {
    let across = width.div_ceil(side);
    for (index, _) in covers.iter().enumerate().filter(|(_, cover)| **cover == Cover::Nothing) {
        let (left, top) = (index % across * side, index / across * side);
        let columns = left..(left + side).min(width);
        let (earlier, rest) = plane.split_at_mut(top * width);
        let above = earlier.rchunks(width).next().map_or(&[][..], |row| &row[columns.clone()]);
        let beside = rest.chunks(width).take(side).filter_map(|row| row[..left].last());
        let (sum, count) = (above.iter().chain(beside))
            .fold((0, 0), |(sum, count), &level| (sum + u32::from(level), count + 1));
        let mean = (sum + count / 2).checked_div(count).unwrap_or(128) as u8;
        rest.chunks_mut(width).take(side).for_each(|row| row[columns.clone()].fill(mean));
    }
}
