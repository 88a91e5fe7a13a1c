//! A picture flattened once, and the few pixels and marks of it that move.

use rayon::prelude::*;
use tiny_skia::Pixmap;

use super::shimmer::{Cell, Foil, RUN, Run};
use crate::draw::mark::{Area, FINE_STEP, Mark, over, snapped};
use crate::draw::scene::{Canvas, Moment, PixelRect, Scene, pixel_rect};

/// The marks that differ from one moment to the next.
pub(super) type Motion = Box<dyn Fn(Moment) -> Vec<Mark> + Send + Sync>;

/// A pixel of foil that the light changes, and what lies over it.
struct Live {
    cell: Cell,
    x: u16,
    top: [u8; 4],
}

pub(super) struct Flattened {
    /// Opaque except at the corners, where the alpha is straight, not premultiplied.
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

impl Flattened {
    /// Puts foil behind every pixel of `top` that is not opaque.
    /// A scene that is not `animated` can be drawn only at its first moment.
    pub(super) fn new(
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
}

impl Scene for Flattened {
    fn size(&self) -> (u32, u32) {
        (self.base.width(), self.base.height())
    }

    fn canvas(&self) -> Canvas {
        Canvas::new(self.base.clone())
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        canvas.erase_marks(&self.base);
        let step = Foil::step(moment.light);
        for (row, live) in
            canvas.pixels_mut().chunks_mut(self.base.width() as usize).zip(&self.rows)
        {
            for pixel in live {
                row[usize::from(pixel.x)] = covered(self.foil.colour(pixel.cell, step), pixel.top);
            }
        }
        canvas.paint(&(self.motion)(moment), self.scale);
    }

    fn pixels_of(&self, area: Area, _: Moment) -> PixelRect {
        pixel_rect(area, self.scale, self.size())
    }

    fn into_still(self: Box<Self>) -> Canvas {
        let mut canvas = Canvas::new(self.base);
        canvas.paint(&(self.motion)(Moment::default()), self.scale);
        canvas
    }
}
