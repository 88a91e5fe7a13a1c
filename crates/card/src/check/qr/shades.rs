//! A picture as shades from 0 to 255, with interpolation between pixels.

use image::{DynamicImage, GenericImageView};

/// A larger picture is searched at half its size.
const MOST_PIXELS: usize = 16_000_000;

/// A place in pixels, where the first pixel's middle is `[0, 0]`.
pub(super) type Point = [f32; 2];

pub(super) struct Shades {
    values: Vec<u8>,
    width: usize,
    height: usize,
}

impl Shades {
    /// Takes each pixel's green channel, as it would look over a black background.
    pub(super) fn of(picture: &DynamicImage) -> Self {
        let (width, height) = (picture.width() as usize, picture.height() as usize);
        let step = if width * height > MOST_PIXELS { 2 } else { 1 };
        let (width, height) = (width / step, height / step);
        let mut values = Vec::with_capacity(width * height);
        for y in 0..height {
            values.extend((0..width).map(|x| {
                let [_, green, _, alpha] =
                    picture.get_pixel((x * step) as u32, (y * step) as u32).0;
                (u16::from(green) * u16::from(alpha) / 255) as u8
            }));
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
