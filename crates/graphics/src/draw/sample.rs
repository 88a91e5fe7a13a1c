//! Reading a picture between its pixels, eight places at a time.

use super::lanes::{Floats, Ints, LANES, pixels};
use super::math::Real;
use super::simd;

#[inline]
pub fn in_256ths(share: Floats) -> Ints {
    (share.clamp(0.0, 1.0) * 256.0).round()
}

/// A pixel coordinate in 256ths, measured from the first pixel's middle. The result stays short of
/// the last pixel's middle.
#[inline(always)]
pub fn fixed(at: Floats, side: u32) -> Ints {
    (at * 256.0).clamp(128.0, (side * 256 - 129) as f32).round() - 128
}

/// The colours at [`fixed`] places, each between its four nearest pixels.
#[inline]
pub fn sample(face: &[[u8; 4]], width: usize, x: Ints, y: Ints) -> Ints {
    let mut runs = [[[0; 4]; LANES]];
    simd::sample::<1>(face, width, &[[x.to_array(), y.to_array()]], &mut runs);
    pixels::load(&runs[0])
}
