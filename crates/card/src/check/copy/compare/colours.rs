//! Undoing what a camera, a screen or a printer does to the colours of a whole card.
//!
//! One correction serves the whole card, and it cannot turn one hue into another. So a frame that
//! was recoloured still differs afterwards.

use super::image::{Image, Pixel, all, brightness, spread};
use super::least_squares::LeastSquares;

/// How far the gain of red or blue may be from that of green, as a share of it.
const WHITE_BALANCE: f32 = 0.3;

#[derive(Clone, Copy)]
pub(super) struct Correction {
    gain: Pixel,
    offset: Pixel,
    /// Lifts the middle tones, as a gamma does.
    bend: f32,
    saturation: f32,
}

impl Correction {
    /// The correction that takes `copy` nearest to `card`. Both are small, and have the same size.
    pub(super) fn fit(copy: &Image, card: &Image, is_seen: &dyn Fn(usize, usize) -> bool) -> Self {
        let mut best = Self { gain: all(1.0), offset: all(0.0), bend: 0.0, saturation: 0.0 };
        // Each round gives less weight to what still differs, such as a sticker.
        for usual_error in [80.0, 24.0, 10.0] {
            let mut fit = LeastSquares::<8>::new();
            for y in (0..card.height).step_by(2) {
                for x in (y / 2 % 3..card.width).step_by(3).filter(|&x| is_seen(x, y)) {
                    let (found, drawn) = (copy.get(x, y), card.get(x, y));
                    let [r, g, b, _] = (best.apply(found) - drawn).abs().to_array();
                    let error = r.max(g).max(b) / usual_error;
                    let (light, drawn) = (brightness(found), drawn.to_array());
                    for (channel, &level) in found.to_array()[..3].iter().enumerate() {
                        let mut terms = [0.0; 8];
                        (terms[channel], terms[3 + channel]) = (level, 1.0);
                        (terms[6], terms[7]) = (level * (1.0 - level / 255.0), level - light);
                        fit.add(terms, drawn[channel] - level, 1.0 / (1.0 + error * error));
                    }
                }
            }
            let [r, g, b, red, green, blue, bend, saturation] =
                fit.solve([3e3, 3e3, 3e3, 1.0, 1.0, 1.0, 3e3, 3e3]);
            let gain = (1.0 + g).clamp(0.6, 2.2);
            let balanced = |own: f32| {
                gain * ((1.0 + own) / gain).clamp(1.0 - WHITE_BALANCE, 1.0 + WHITE_BALANCE)
            };
            best = Self {
                gain: Pixel::from_array([balanced(r), gain, balanced(b), 0.0]),
                offset: Pixel::from_array([red, green, blue, 0.0]),
                bend: bend.clamp(-0.8, 0.8),
                saturation: saturation.clamp(-0.4, 0.8),
            };
        }
        best
    }

    /// The corrected red, green and blue, and then the corrected [`spread`].
    #[inline]
    pub(super) fn apply(&self, pixel: Pixel) -> Pixel {
        let middle = pixel * (all(1.0) - pixel * all(1.0 / 255.0));
        let colour = pixel - all(brightness(pixel));
        let corrected = pixel * self.gain + self.offset + middle * all(self.bend);
        let [red, green, blue, _] = (corrected + colour * all(self.saturation)).to_array();
        Pixel::from_array([red, green, blue, spread(pixel) * self.gain.to_array()[1]])
    }
}

/// Turns red, green and blue into brightness, blueness and redness, and keeps the fourth number.
#[inline]
pub(super) fn split_colour(pixel: Pixel) -> Pixel {
    let ([red, _, blue, fourth], light) = (pixel.to_array(), brightness(pixel));
    Pixel::from_array([light, 0.564 * (blue - light), 0.713 * (red - light), fourth])
}

/// Whether `copy` is in black and white, and `card` is not.
pub(super) fn has_lost_colour(copy: &Image, card: &Image) -> bool {
    let colour = |image: &Image| {
        let of_pixel = |&pixel: &Pixel| {
            let [_, blue, red, _] = split_colour(pixel).abs().to_array();
            blue + red
        };
        image.pixels.iter().map(of_pixel).sum::<f32>()
    };
    colour(copy) < 0.2 * colour(card)
}
