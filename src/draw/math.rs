//! Arithmetic for per-pixel patterns. It uses only operations that IEEE 754 fixes exactly, so the
//! result is the same on every machine, and it is several times quicker than `libm`.

#[inline]
pub(crate) fn mix(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Adding this pushes a float's fraction out of its mantissa, and leaves the integer in its low bits.
/// Baseline x86-64 has no rounding instruction, and unlike a cast this vectorises.
const ROUNDER: f32 = 12_582_912.0;

/// 0 at `from`, 1 at `to`, and linear between. Either may be the larger.
#[inline]
pub(crate) fn ramp(from: f32, to: f32, at: f32) -> f32 {
    // The reciprocal is usually a constant, which spares a division.
    ((at - from) * (1.0 / (to - from))).clamp(0.0, 1.0)
}

/// Like [`ramp`], eased at both ends.
#[inline]
pub(crate) fn ease(from: f32, to: f32, at: f32) -> f32 {
    let t = ramp(from, to, at);
    t * t * (3.0 - 2.0 * t)
}

/// The nearest integer, for any `x` within four million of zero.
#[inline]
pub(crate) fn round(x: f32) -> i32 {
    (x + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

#[inline]
pub(crate) fn floor(x: f32) -> i32 {
    round(x) - i32::from(x < x + ROUNDER - ROUNDER)
}

#[inline]
pub(crate) fn fract(x: f32) -> f32 {
    x - floor(x) as f32
}

/// The distance to the nearest whole number, from 0 to a half.
#[inline]
pub(crate) fn off_whole(x: f32) -> f32 {
    (x - (x + ROUNDER - ROUNDER)).abs()
}

/// The cosine of an angle in turns, within 0.001.
#[inline]
pub(crate) fn cos(turns: f32) -> f32 {
    let x = 1.0 - 4.0 * off_whole(turns);
    x * (1.5706 - x * x * (0.6432 - 0.0726 * x * x))
}

#[inline]
pub(crate) fn sin(turns: f32) -> f32 {
    cos(turns - 0.25)
}

#[inline]
pub(crate) fn length(x: f32, y: f32) -> f32 {
    (x * x + y * y).sqrt()
}

/// The direction of a vector in turns, from -0.5 to 0.5.
#[inline]
pub(crate) fn angle(x: f32, y: f32) -> f32 {
    let (wide, tall) = (x.abs(), y.abs());
    let (less, more) = if tall > wide { (wide, tall) } else { (tall, wide) };
    let slope = less / (more + 1e-6);
    let square = slope * slope;
    let octant = slope * (0.159_03 - square * (0.051_12 - square * (0.023_28 - 0.006_19 * square)));
    let quadrant = if tall > wide { 0.25 - octant } else { octant };
    (if x < 0.0 { 0.5 - quadrant } else { quadrant }).copysign(y)
}

/// A number from 0 to 1 for a point of a grid.
#[inline]
pub(crate) fn hash(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits =
        (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77) ^ seed;
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 12).wrapping_mul(0x297a_2d39);
    (bits >> 8) as i32 as f32 / (1 << 24) as f32
}

/// Noise from 0 to 1 that varies smoothly along `x`, and is independent for each `lane`.
#[inline]
pub(crate) fn noise(x: f32, lane: i32, seed: u32) -> f32 {
    mix(hash(floor(x), lane, seed), hash(floor(x) + 1, lane, seed), ease(0.0, 1.0, fract(x)))
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    #[test]
    fn the_approximations_are_close() {
        for step in -499..500 {
            let turns = step as f32 / 1000.0;
            let (x, y) = (libm::cosf(turns * TAU), libm::sinf(turns * TAU));
            assert!((super::cos(turns) - x).abs() < 1e-3 && (super::sin(turns) - y).abs() < 1e-3);
            assert!((super::angle(x, y) - turns).abs() < 1e-4, "{turns}");
        }
    }
}
