//! Scenes and canvases: how encoders and checks get the frames of an animation.

use std::ops::Range;

use tiny_skia::Pixmap;

use super::mark::{Area, Mark, scaled};

/// One instant of an animation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    /// Where the light is in its loop, from 0 to 1.
    pub light: f32,
    /// How much of the whole animation has played, from 0 to 1.
    pub progress: f32,
}

/// The columns and rows of a rectangle of pixels.
pub type PixelRect = (Range<usize>, Range<usize>);

/// A picture that can be drawn at any moment, in any order and on any thread.
pub trait Scene: Send + Sync {
    fn size(&self) -> (u32, u32);

    /// A canvas for [`Self::draw`].
    fn canvas(&self) -> Canvas;

    /// Draws a moment, whichever moment the canvas held before.
    fn draw(&self, canvas: &mut Canvas, moment: Moment);

    /// The pixels that an area, in design units, touches at a moment.
    fn pixels_of(&self, area: Area, moment: Moment) -> PixelRect;

    /// The first moment, which is the best lit.
    fn into_still(self: Box<Self>) -> Canvas {
        let mut canvas = self.canvas();
        self.draw(&mut canvas, Moment::default());
        canvas
    }
}

/// The pixels that an area touches in a picture of a scale and size, with room for antialiasing.
pub fn pixel_rect(area: Area, scale: f32, (width, height): (u32, u32)) -> PixelRect {
    let span = |from: f32, to: f32, size: u32| {
        let clamped = |pixel: f32| (pixel as usize).min(size as usize);
        clamped(from * scale - 1.5)..clamped(to * scale + 2.5)
    };
    (span(area.x, area.right(), width), span(area.y, area.bottom(), height))
}

/// A frame's pixels, reused from one moment to the next.
pub struct Canvas {
    /// Its alpha is straight, not premultiplied, so marks may go only where it is opaque.
    pixmap: Pixmap,
    /// What the last moment's marks covered.
    marked: Vec<PixelRect>,
}

impl Canvas {
    pub fn new(pixmap: Pixmap) -> Self {
        Self { pixmap, marked: Vec::new() }
    }

    pub fn blank((width, height): (u32, u32)) -> Self {
        Self::new(Pixmap::new(width, height).expect("a card's size is within the limits"))
    }

    pub fn pixmap_mut(&mut self) -> &mut Pixmap {
        &mut self.pixmap
    }

    pub fn picture(&self) -> Pixels<'_> {
        Pixels { width: self.pixmap.width() as usize, pixels: self.pixmap.data().as_chunks().0 }
    }

    pub fn pixels_mut(&mut self) -> &mut [[u8; 4]] {
        self.pixmap.data_mut().as_chunks_mut().0
    }

    /// Paints marks that [`Self::erase_marks`] can take off again.
    pub fn paint(&mut self, marks: &[Mark], scale: f32) {
        let size = (self.pixmap.width(), self.pixmap.height());
        for mark in marks {
            mark.paint(&mut self.pixmap, scale);
            self.marked.push(pixel_rect(mark.bounds(), scale, size));
        }
    }

    /// Copies `base` over whatever was painted.
    pub fn erase_marks(&mut self, base: &Pixmap) {
        let (width, base) = (base.width() as usize, base.data().as_chunks::<4>().0);
        let pixels = self.pixmap.data_mut().as_chunks_mut::<4>().0;
        for (columns, rows) in self.marked.drain(..) {
            for span in rows.map(|y| y * width + columns.start..y * width + columns.end) {
                pixels[span.clone()].copy_from_slice(&base[span]);
            }
        }
    }
}

/// Rows of RGBA pixels with straight alpha.
#[derive(Clone, Copy)]
pub struct Pixels<'a> {
    pub width: usize,
    pub pixels: &'a [[u8; 4]],
}

impl<'a> Pixels<'a> {
    pub fn height(self) -> usize {
        self.pixels.len() / self.width
    }

    pub fn row(self, y: usize) -> &'a [[u8; 4]] {
        &self.pixels[y * self.width..][..self.width]
    }
}

/// A pixel on black, for formats that have no alpha.
#[inline]
pub(crate) fn on_black([r, g, b, a]: [u8; 4]) -> [u8; 3] {
    if a == 255 { [r, g, b] } else { [r, g, b].map(|channel| scaled(channel, a)) }
}
