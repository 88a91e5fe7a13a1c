//! A file for each format. Frames are drawn as they are encoded, on every core, and never all kept.

pub(crate) mod apng;
pub(crate) mod audio;
pub(crate) mod chunks;
mod ffmpeg;
pub(crate) mod gif;
pub(crate) mod jpeg;
pub(crate) mod mp4;
mod palette;
pub(crate) mod png;
pub(crate) mod svg;
pub(crate) mod webp;

use std::ops::Range;

use rayon::prelude::*;

use crate::draw::scene::{Moment, Picture, Scene};

/// A scene and the moments at which it is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Film<'a> {
    pub(crate) scene: &'a Scene,
    pub(crate) moments: &'a [Moment],
    pub(crate) fps: u32,
}

impl Film<'_> {
    /// Encodes each frame, given the one before it. No result depends on the thread that made it.
    fn map<T: Send>(
        &self,
        encode: impl Fn(usize, Option<Picture<'_>>, Picture<'_>) -> T + Sync,
    ) -> Vec<T> {
        let canvases = || (self.scene.canvas(), self.scene.canvas(), None);
        let frames = (0..self.moments.len()).into_par_iter().with_min_len(4);
        frames
            .map_init(canvases, |(before, current, drawn), index| {
                let previous = index.checked_sub(1);
                std::mem::swap(before, current);
                if let Some(previous) = previous.filter(|_| *drawn != previous) {
                    self.scene.draw(before, self.moments[previous]);
                }
                self.scene.draw(current, self.moments[index]);
                *drawn = Some(index);
                encode(index, previous.map(|_| before.picture()), current.picture())
            })
            .collect()
    }

    /// How long a frame shows, in ticks, rounded so that the errors do not add up.
    fn delay(&self, index: usize, ticks_per_second: u32) -> u32 {
        let start = |index: usize| (index as u32 * ticks_per_second + self.fps / 2) / self.fps;
        start(index + 1) - start(index)
    }
}

/// The smallest rectangle that holds every difference between two frames; one pixel if there is none.
fn changed(before: Picture<'_>, after: Picture<'_>) -> (Range<usize>, Range<usize>) {
    let (mut left, mut right, mut top, mut bottom) = (after.width, 0, usize::MAX, 0);
    for y in (0..after.height()).filter(|&y| before.row(y) != after.row(y)) {
        let differs = |x: &usize| before.row(y)[*x] != after.row(y)[*x];
        left = (0..left).find(differs).unwrap_or(left);
        right = (right..after.width).rfind(differs).map_or(right, |x| x + 1);
        (top, bottom) = (top.min(y), y + 1);
    }
    if bottom == 0 { (0..1, 0..1) } else { (left..right, top..bottom) }
}

#[cfg(test)]
mod tests;
