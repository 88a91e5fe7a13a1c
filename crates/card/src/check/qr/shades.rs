//! A picture as shades from 0 to 255, with interpolation between pixels.

use crate::draw::scene::Pixels;

/// A place in pixels, where the first pixel's middle is `[0, 0]`.
pub(super) type Point = [f32; 2];

pub(super) struct Shades {
    values: Vec<u8>,
    width: usize,
    height: usize,
}

impl Shades {
    /// Averages the green of each square of `step` pixels.
    pub(super) fn of(picture: Pixels<'_>, step: usize) -> Self {
        let (width, height) = ((picture.width / step).max(1), (picture.height() / step).max(1));
        let (mut values, mut sums) = (Vec::with_capacity(width * height), vec![0_u16; width]);
        for rows in picture.pixels.chunks(step * picture.width).take(height) {
            if step == 1 {
                values.extend(rows.iter().map(|pixel| pixel[1]));
                continue;
            }
            sums.fill(0);
            for row in rows.chunks(picture.width) {
                for (sum, run) in sums.iter_mut().zip(row.chunks(step)) {
                    run.iter().for_each(|pixel| *sum += u16::from(pixel[1]));
                }
            }
            values.extend(sums.iter().map(|&sum| (sum / (step * step) as u16) as u8));
        }
        Self { values, width, height }
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[u8]> {
        self.values.chunks(self.width)
    }

    /// Blends the four nearest pixels. Beyond the edge it is white, as a code's margin would be.
    pub(super) fn at(&self, [x, y]: Point) -> f32 {
        if !(x >= 0.0 && y >= 0.0 && x <= (self.width - 1) as f32 && y <= (self.height - 1) as f32)
        {
            return 255.0;
        }
        let (left, top) = (x as usize, y as usize);
        let (right, bottom) = ((left + 1).min(self.width - 1), (top + 1).min(self.height - 1));
        let blend = |from: f32, to: f32, share: f32| from + (to - from) * share;
        let in_row = |row: usize| {
            let pixel = |column: usize| f32::from(self.values[row * self.width + column]);
            blend(pixel(left), pixel(right), x - left as f32)
        };
        blend(in_row(top), in_row(bottom), y - top as f32)
    }
}
