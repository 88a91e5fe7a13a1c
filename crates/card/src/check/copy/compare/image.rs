//! A picture of floats, four to a pixel, that can be blurred and sampled between its pixels.
//!
//! A picture of a card holds red, green, blue and the square of the brightness. The square survives
//! every averaging, so [`spread`] can still tell that a pixel was made from fine detail.

use rayon::prelude::*;
pub(super) use wide::f32x4 as Pixel;

use crate::draw::scene::{PixelRect, Pixels};

/// A place, where the middle of the first pixel is `[0.5, 0.5]`.
pub(in crate::check) type Point = [f32; 2];

#[derive(Clone)]
pub(in crate::check::copy) struct Image {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) pixels: Vec<Pixel>,
}

#[inline]
pub(super) fn all(value: f32) -> Pixel {
    Pixel::from_array([value, value, value, value])
}

#[inline]
pub(super) fn brightness(pixel: Pixel) -> f32 {
    let [red, green, blue, _] = pixel.to_array();
    0.299 * red + 0.587 * green + 0.114 * blue
}

/// The standard deviation of the brightness of all that was averaged into a pixel.
#[inline]
pub(super) fn spread(pixel: Pixel) -> f32 {
    let mean = brightness(pixel);
    (pixel.to_array()[3] - mean * mean).max(0.0).sqrt()
}

impl Image {
    /// `fill` gets the number of a row, and that row set to zero.
    pub(super) fn from_rows(
        (width, height): (usize, usize),
        fill: &(dyn Fn(usize, &mut [Pixel]) + Sync),
    ) -> Self {
        let (width, height) = (width.max(1), height.max(1));
        let mut pixels = vec![Pixel::ZERO; width * height];
        let rows = pixels.par_chunks_mut(width).with_min_len(1 + 8192 / width);
        rows.enumerate().for_each(|(y, row)| fill(y, row));
        Self { width, height, pixels }
    }

    pub(super) fn from_fn(
        size: (usize, usize),
        pixel: impl Fn(usize, usize) -> Pixel + Sync,
    ) -> Self {
        Self::from_rows(size, &|y, row| {
            row.iter_mut().enumerate().for_each(|(x, out)| *out = pixel(x, y));
        })
    }

    pub(in crate::check::copy) fn of(picture: Pixels<'_>) -> Self {
        Self::of_part(picture, (0..picture.width, 0..picture.height()), 1)
    }

    /// Part of a picture, with each square of `by` pixels averaged.
    pub(super) fn of_part(picture: Pixels<'_>, (columns, rows): PixelRect, by: usize) -> Self {
        let share = all(1.0 / (by * by) as f32);
        Self::from_rows((columns.len() / by, rows.len() / by), &|y, row| {
            for y in rows.clone().skip(y * by).take(by) {
                for (out, run) in row.iter_mut().zip(picture.row(y)[columns.clone()].chunks(by)) {
                    for pixel in run {
                        let [red, green, blue, alpha] = pixel.map(f32::from);
                        let light = brightness(Pixel::from_array([red, green, blue, 0.0]));
                        // Any page could show through a clear pixel, so it counts as fine detail.
                        let square = light * light + (255.0 - alpha) * (255.0 - alpha);
                        *out += Pixel::from_array([red, green, blue, square]) * share;
                    }
                }
            }
        })
    }

    pub(super) fn size(&self) -> (usize, usize) {
        (self.width, self.height)
    }

    #[inline]
    pub(super) fn row(&self, y: usize) -> &[Pixel] {
        &self.pixels[y.min(self.height - 1) * self.width..][..self.width]
    }

    /// A pixel past the right or the bottom edge is the one at that edge.
    #[inline]
    pub(super) fn get(&self, x: usize, y: usize) -> Pixel {
        self.pixels[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
    }

    /// Each square of `by` pixels, averaged.
    pub(super) fn reduced(&self, by: usize) -> Self {
        let share = all(1.0 / (by * by) as f32);
        Self::from_rows((self.width / by, self.height / by), &|y, row| {
            for y in y * by..(y + 1) * by {
                for (out, run) in row.iter_mut().zip(self.row(y).chunks(by)) {
                    run.iter().for_each(|&pixel| *out += pixel * share);
                }
            }
        })
    }

    /// A Gaussian blur whose standard deviation is `sigma` pixels.
    pub(super) fn blurred(&self, sigma: f32) -> Self {
        let reach = (2.5 * sigma + 0.6) as usize;
        let bell = |step: usize| {
            let distance = (step as f32 - reach as f32) / sigma.max(0.01);
            libm::expf(-0.5 * distance * distance)
        };
        let total: f32 = (0..=2 * reach).map(bell).sum();
        let weights: Vec<Pixel> = (0..=2 * reach).map(|step| all(bell(step) / total)).collect();
        Self::from_rows(self.size(), &|y, row| {
            let mut padded = vec![Pixel::ZERO; self.width + 2 * reach];
            for (step, &weight) in weights.iter().enumerate() {
                let source = self.row((y + step).saturating_sub(reach));
                padded[reach..].iter_mut().zip(source).for_each(|(sum, &it)| *sum += it * weight);
            }
            let (first, last) = (padded[reach], padded[reach + self.width - 1]);
            padded[..reach].fill(first);
            padded[reach + self.width..].fill(last);
            for (step, &weight) in weights.iter().enumerate() {
                row.iter_mut().zip(&padded[step..]).for_each(|(sum, &it)| *sum += it * weight);
            }
        })
    }

    pub(super) fn contains(&self, [x, y]: Point) -> bool {
        x >= 0.0 && y >= 0.0 && x <= self.width as f32 && y <= self.height as f32
    }

    /// The pixel before a place, and how far the place is towards the next pixel.
    #[inline]
    fn split(at: f32, size: usize) -> (usize, f32) {
        let at = (at - 0.5).max(0.0).min(size as f32 - 1.0);
        let whole = at as i32;
        (whole as usize, at - whole as f32)
    }

    /// Blends the four nearest pixels.
    #[inline]
    pub(super) fn between(&self, [x, y]: Point) -> Pixel {
        let ((x, across), (y, down)) = (Self::split(x, self.width), Self::split(y, self.height));
        let blend = |from: Pixel, to: Pixel, share: f32| from + (to - from) * all(share);
        let in_row = |y: usize| blend(self.get(x, y), self.get(x + 1, y), across);
        blend(in_row(y), in_row(y + 1), down)
    }

    /// Like [`Self::between`], with a Catmull-Rom curve, which keeps small text sharp.
    #[inline]
    pub(super) fn sharply_between(&self, [x, y]: Point) -> Pixel {
        let ((x, across), (y, down)) = (Self::split(x, self.width), Self::split(y, self.height));
        let weights = |t: f32| {
            let cubic = Pixel::from_array([-0.5, 1.5, -1.5, 0.5]) * all(t);
            let square = (cubic + Pixel::from_array([1.0, -2.5, 2.0, -0.5])) * all(t);
            let linear = (square + Pixel::from_array([-0.5, 0.0, 0.5, 0.0])) * all(t);
            (linear + Pixel::from_array([0.0, 1.0, 0.0, 0.0])).to_array()
        };
        let ([a, b, c, d], down, last) = (weights(across), weights(down), self.width - 1);
        let (before, next, after) = (x.saturating_sub(1), (x + 1).min(last), (x + 2).min(last));
        let mut sum = Pixel::ZERO;
        for (step, weight) in down.into_iter().enumerate() {
            let row = self.row((y + step).saturating_sub(1));
            let near = row[before] * all(a) + row[x] * all(b);
            sum += (near + row[next] * all(c) + row[after] * all(d)) * all(weight);
        }
        sum
    }

    /// Its colours as opaque RGBA.
    pub(in crate::check::copy) fn to_pixmap(&self) -> Option<tiny_skia::Pixmap> {
        let bytes = self.pixels.iter().flat_map(|pixel| {
            let [red, green, blue, _] = pixel.to_array().map(|level| (level + 0.5) as u8);
            [red, green, blue, 255]
        });
        let size = tiny_skia::IntSize::from_wh(self.width as u32, self.height as u32)?;
        tiny_skia::Pixmap::from_vec(bytes.collect(), size)
    }
}
