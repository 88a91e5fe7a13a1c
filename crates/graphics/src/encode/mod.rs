//! A file for each format. Frames are drawn, encoded and written in batches, on every core.

pub mod apng;
pub mod audio;
pub mod chunks;
#[cfg(feature = "mp4")]
mod ffmpeg;
pub mod gif;
pub mod jpeg;
pub mod metadata;
#[cfg(feature = "mp4")]
pub mod mp4;
pub mod playback;
pub mod png;
pub mod svg;
#[cfg(feature = "webp")]
pub mod webp;
#[cfg(any(feature = "mp4", feature = "webp"))]
mod yuv;

use std::ops::Range;

use rayon::prelude::*;

use crate::Result;
use crate::draw::scene::{Canvas, Moment, Pixels, Scene};

/// A scene and the moments at which it is drawn.
#[derive(Clone, Copy)]
pub struct Film<'a> {
    pub scene: &'a dyn Scene,
    pub moments: &'a [Moment],
    pub fps: u32,
    /// What [`metadata::Container::wrap`] gave, or nothing.
    pub metadata: &'a [u8],
}

impl<'a> Film<'a> {
    pub fn new(scene: &'a dyn Scene, moments: &'a [Moment], fps: u32) -> Self {
        Self { scene, moments, fps, metadata: &[] }
    }

    fn reader(self) -> FrameReader<'a> {
        FrameReader {
            film: self,
            before: self.scene.canvas(),
            current: self.scene.canvas(),
            shown: None,
        }
    }

    /// Encodes the frames in parallel, and passes the results to `write` in order. `encode` gets
    /// the previous frame too. The output does not depend on which thread encodes a frame.
    fn stream<T: Send>(
        &self,
        encode: impl Fn(usize, Option<Pixels<'_>>, Pixels<'_>) -> T + Sync,
        mut write: impl FnMut(T) -> Result<()>,
    ) -> Result<()> {
        /// The most encoded frames that are held at once.
        const BATCH: usize = 48;
        let encode_run = |run: &[usize]| {
            let mut reader = self.reader();
            let frames = run.iter().map(|&index| {
                let (before, current) = reader.show(index);
                encode(index, before, current)
            });
            frames.collect::<Vec<T>>()
        };
        Vec::from_iter(0..self.moments.len()).chunks(BATCH).try_for_each(|batch| {
            // A thread encodes consecutive frames, and must also draw the frame before them. Long
            // runs waste less of that work, but each thread should still get two runs.
            let run = batch.len().div_ceil(2 * rayon::current_num_threads()).max(4);
            let runs: Vec<Vec<T>> = batch.par_chunks(run).map(encode_run).collect();
            runs.into_iter().flatten().try_for_each(&mut write)
        })
    }

    /// How long a frame shows, in ticks, rounded so that the errors do not add up.
    fn delay(&self, index: usize, ticks_per_second: u32) -> u32 {
        let start = |index: usize| (index as u32 * ticks_per_second + self.fps / 2) / self.fps;
        start(index + 1) - start(index)
    }
}

/// Draws frames on two canvases in turn, so that the previous frame is always available.
struct FrameReader<'a> {
    film: Film<'a>,
    before: Canvas,
    current: Canvas,
    shown: Option<usize>,
}

impl FrameReader<'_> {
    /// The frame before `index`, if there is one, and that frame itself.
    fn show(&mut self, index: usize) -> (Option<Pixels<'_>>, Pixels<'_>) {
        let (Film { scene, moments, .. }, previous) = (self.film, index.checked_sub(1));
        std::mem::swap(&mut self.before, &mut self.current);
        if let Some(previous) = previous.filter(|_| self.shown != previous) {
            scene.draw(&mut self.before, moments[previous]);
        }
        scene.draw(&mut self.current, moments[index]);
        self.shown = Some(index);
        (previous.map(|_| self.before.picture()), self.current.picture())
    }
}

/// The smallest rectangle that holds every difference between two frames; one pixel if there is none.
fn changed(before: Pixels<'_>, after: Pixels<'_>) -> (Range<usize>, Range<usize>) {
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
