//! The frames of a film in which much changes. A block is sent again only once it has drifted
//! visibly from what the viewer was last sent.

use std::ops::Range;

use rayon::prelude::*;

use super::libwebp::{self, Setting};
use super::mask::{self, Cover};
use super::{BLEND, BLOCK, chunk, first_frame, frame};
use crate::Result;
use crate::draw::lanes::pixels;
use crate::draw::scene::{Canvas, PixelRect, Pixels};
use crate::encode::{Film, yuv};

/// For the foil, which is all that a card lying flat sends again.
const SPARSE: Setting = Setting { quality: 44.0, method: 2, segments: 1 };
/// For a frame that is mostly sent, face and all, where smooth parts are worth finding.
const DENSE: Setting = Setting { quality: 66.0, method: 2, segments: 4 };
/// The root mean square of the levels by which a block may be out.
const UNSEEN: u32 = 6;
/// Frames that are compressed side by side, while as many more are drawn.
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

/// Replaces each block of a band that is visibly unlike `drawn`, and says which those were.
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

/// From the first index that holds to the last; the first alone if none does.
fn extent(count: usize, holds: impl Fn(usize) -> bool) -> Range<usize> {
    let [first, last] = [(0..count).find(|&at| holds(at)), (0..count).rfind(|&at| holds(at))];
    first.unwrap_or(0)..last.unwrap_or(0) + 1
}

/// Fills each block that is not sent with the mean of what lies above and left of it. The codec
/// predicts just that, so the block costs next to nothing, and tints its neighbours less than grey.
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
