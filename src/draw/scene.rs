//! A picture flattened once, and the few pixels and marks of it that move.

use std::ops::Range;

use rayon::prelude::*;
use tiny_skia::Pixmap;

use super::foil::{Cell, Foil, RUN, Run};
use super::mark::{Area, FINE_STEP, Mark, over, scaled, snapped};

/// One instant of an animation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moment {
    /// Where the light is in its loop, from 0 to 1.
    pub(crate) light: f32,
    /// How much of the whole animation has played, from 0 to 1.
    pub(crate) progress: f32,
}

/// The marks that differ from one moment to the next.
pub(crate) type Motion = Box<dyn Fn(Moment) -> Vec<Mark> + Send + Sync>;

/// A pixel of foil that the light changes, and what lies over it.
struct Live {
    cell: Cell,
    x: u16,
    top: [u8; 4],
}

pub(crate) struct Scene {
    /// Opaque but for the corners, where its alpha is straight, not premultiplied.
    base: Pixmap,
    rows: Vec<Vec<Live>>,
    foil: Foil,
    motion: Motion,
    scale: f32,
}

#[inline]
fn covered(foil: [u8; 4], top: [u8; 4]) -> [u8; 4] {
    if top[3] == 0 {
        return foil;
    }
    let ([r, g, b, a], fine) = (over(top, foil), snapped::<FINE_STEP>);
    [fine(r), fine(g), fine(b), a]
}

impl Scene {
    /// Puts foil behind every pixel of `top` that is not opaque.
    /// A scene that is not `animated` can be drawn only at its first moment.
    pub(crate) fn new(
        mut top: Pixmap,
        scale: f32,
        (foil, pattern): (Foil, impl Fn(Run, &mut [Cell; RUN]) + Sync),
        motion: Motion,
        animated: bool,
    ) -> Self {
        let (stride, unit) = (top.width() as usize * 4, 1.0 / scale);
        let flatten = |(y, row): (usize, &mut [u8])| {
            let (mut live, mut cells) = (Vec::new(), [Cell::default(); RUN]);
            for (pixels, left) in row.as_chunks_mut::<4>().0.chunks_mut(RUN).zip((0..).step_by(RUN))
            {
                let Some(run) = Run::of(pixels, left, y, unit) else { continue };
                pattern(run, &mut cells);
                for (x, (pixel, &cell)) in (left..)
                    .zip(pixels.iter_mut().zip(&cells))
                    .filter(|(_, (pixel, _))| pixel[3] < 255)
                {
                    let (top, alpha) = (*pixel, cell.alpha());
                    let [r, g, b, _] = covered(foil.at_rest(cell), top);
                    *pixel = if alpha == 0 { [0; 4] } else { [r, g, b, alpha] };
                    // A translucent pixel stays still: formats that blend frames could not replace it.
                    if animated && alpha == 255 && cell.moves() {
                        live.push(Live { cell, x: x as u16, top });
                    }
                }
            }
            live.shrink_to_fit();
            live
        };
        let rows = top.data_mut().par_chunks_mut(stride).enumerate().map(flatten).collect();
        Self { base: top, rows, foil, motion, scale }
    }

    pub(crate) fn size(&self) -> (u32, u32) {
        (self.base.width(), self.base.height())
    }

    pub(crate) fn canvas(&self) -> Canvas {
        Canvas { pixmap: self.base.clone(), marked: Vec::new() }
    }

    /// The first moment, which is the best lit.
    pub(crate) fn into_still(mut self) -> Canvas {
        (self.motion)(Moment::default())
            .iter()
            .for_each(|mark| mark.paint(&mut self.base, self.scale));
        Canvas { pixmap: self.base, marked: Vec::new() }
    }

    /// Repaints what moves, whichever moment the canvas held before.
    pub(crate) fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        let width = self.base.width() as usize;
        let base = self.base.data().as_chunks::<4>().0;
        let pixels = canvas.pixmap.data_mut().as_chunks_mut::<4>().0;
        for (columns, rows) in canvas.marked.drain(..) {
            for span in rows.map(|y| y * width + columns.start..y * width + columns.end) {
                pixels[span.clone()].copy_from_slice(&base[span]);
            }
        }
        let step = Foil::step(moment.light);
        for (row, live) in pixels.chunks_mut(width).zip(&self.rows) {
            for pixel in live {
                row[usize::from(pixel.x)] = covered(self.foil.colour(pixel.cell, step), pixel.top);
            }
        }
        for mark in (self.motion)(moment) {
            mark.paint(&mut canvas.pixmap, self.scale);
            canvas.marked.push(self.pixels_of(mark.bounds()));
        }
    }

    /// The columns and rows that an area touches, with room for antialiasing.
    pub(crate) fn pixels_of(&self, area: Area) -> (Range<usize>, Range<usize>) {
        let span = |from: f32, to: f32, size: u32| {
            let clamped = |pixel: f32| (pixel as usize).min(size as usize);
            clamped(from * self.scale - 1.5)..clamped(to * self.scale + 2.5)
        };
        (
            span(area.x, area.right(), self.base.width()),
            span(area.y, area.bottom(), self.base.height()),
        )
    }
}

/// A frame's pixels, reused from one moment to the next.
pub(crate) struct Canvas {
    pixmap: Pixmap,
    /// The columns and rows that the last moment's marks covered.
    marked: Vec<(Range<usize>, Range<usize>)>,
}

impl Canvas {
    pub(crate) fn picture(&self) -> Picture<'_> {
        Picture { width: self.pixmap.width() as usize, pixels: self.pixmap.data().as_chunks().0 }
    }
}

/// Rows of RGBA pixels with straight alpha.
#[derive(Clone, Copy)]
pub(crate) struct Picture<'a> {
    pub(crate) width: usize,
    pub(crate) pixels: &'a [[u8; 4]],
}

impl<'a> Picture<'a> {
    pub(crate) fn height(self) -> usize {
        self.pixels.len() / self.width
    }

    pub(crate) fn row(self, y: usize) -> &'a [[u8; 4]] {
        &self.pixels[y * self.width..][..self.width]
    }
}

/// A pixel on black, for formats that have no alpha.
#[inline]
pub(crate) fn on_black([r, g, b, a]: [u8; 4]) -> [u8; 3] {
    if a == 255 { [r, g, b] } else { [r, g, b].map(|channel| scaled(channel, a)) }
}
