//! Joining the cells that are over their limit into patches.

use super::image::Image;
use super::score::gravest;
use super::{CELL, SCALE};
use crate::draw::mark::Area;

/// Cells this far apart still belong to one patch, as the letters of a word do.
const GAP: usize = 3;
/// A cell with less contrast than this, in levels of 255, shows nothing.
const BLANK: f32 = 14.0;
/// A cover hides at least this many cells, which is a square a twentieth of a card wide.
const SMALLEST_COVER: usize = 36;

/// A part of the copy that is not as the card is.
pub(in crate::check::copy) struct Patch {
    /// In design units.
    pub(in crate::check::copy) area: Area,
    /// The middle and the score of each of its cells.
    pub(in crate::check::copy) cells: Vec<([f32; 2], f32)>,
    /// It is blank, and it either reaches in from the card's edge as a thumb does, or is a glare.
    pub(in crate::check::copy) is_cover: bool,
}

/// `copy` has the copy's brightness in each cell, and `contrast` the contrast around each.
pub(super) fn patches(scores: &Image, copy: &Image, contrast: &Image) -> Vec<Patch> {
    let ((width, height), unit) = (scores.size(), CELL as f32 / SCALE);
    let mut is_free: Vec<bool> = scores.pixels.iter().map(|&cell| gravest(cell) > 1.0).collect();
    let mut patches = Vec::new();
    for first in 0..is_free.len() {
        if !std::mem::take(&mut is_free[first]) {
            continue;
        }
        let (mut cells, mut next) = (vec![(first % width, first / width)], 0);
        while let Some(&(x, y)) = cells.get(next) {
            next += 1;
            for y in y.saturating_sub(GAP)..(y + GAP + 1).min(height) {
                let columns = x.saturating_sub(GAP)..(x + GAP + 1).min(width);
                let free = columns.filter(|x| std::mem::take(&mut is_free[y * width + x]));
                cells.extend(free.map(|x| (x, y)));
            }
        }
        let (mut left, mut top, mut right, mut bottom) = (width, height, 0, 0);
        let (mut blank, mut blank_at_edge, mut glaring) = (0, 0, 0);
        for &(x, y) in &cells {
            (left, top) = (left.min(x), top.min(y));
            (right, bottom) = (right.max(x + 1), bottom.max(y + 1));
            if contrast.get(x, y).to_array()[0] < BLANK {
                blank += 1;
                blank_at_edge += usize::from(x.min(width - 1 - x).min(y).min(height - 1 - y) < 2);
                glaring += usize::from(copy.get(x, y).to_array()[0] > 235.0);
            }
        }
        let is_blank = blank >= SMALLEST_COVER && 5 * blank > 2 * cells.len();
        let [x, y, width, height] =
            [left, top, right - left, bottom - top].map(|n| n as f32 * unit);
        let scored = |&(x, y): &(usize, usize)| {
            ([x, y].map(|at| (at as f32 + 0.5) * unit), gravest(scores.get(x, y)))
        };
        patches.push(Patch {
            area: Area::new(x, y, width, height),
            cells: cells.iter().map(scored).collect(),
            is_cover: is_blank && (blank_at_edge > 2 || 10 * glaring > 9 * blank),
        });
    }
    patches
}
