//! Arithmetic for per-pixel patterns. It uses only operations that IEEE 754 fixes exactly, so the
//! result is the same on every machine, and it is several times quicker than `libm`.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// One number, or [several side by side](super::lanes::Floats).
pub trait Real:
    Copy
    + From<f32>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Div<f32, Output = Self>
{
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn min(self, other: impl Into<Self>) -> Self;
    fn max(self, other: impl Into<Self>) -> Self;
    fn clamp(self, least: f32, most: f32) -> Self;
    fn copysign(self, sign: Self) -> Self;
    /// `yes` if it is less than `other`, and otherwise `no`.
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self;
}

impl Real for f32 {
    #[inline]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline]
    fn sqrt(self) -> Self {
        self.sqrt()
    }

    #[inline]
    fn min(self, other: impl Into<Self>) -> Self {
        self.min(other.into())
    }

    #[inline]
    fn max(self, other: impl Into<Self>) -> Self {
        self.max(other.into())
    }

    #[inline]
    fn clamp(self, least: f32, most: f32) -> Self {
        self.clamp(least, most)
    }

    #[inline]
    fn copysign(self, sign: Self) -> Self {
        self.copysign(sign)
    }

    #[inline]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        if self < other { yes } else { no }
    }
}

#[inline]
pub fn mix<T: Real>(from: T, to: T, share: T) -> T {
    from + (to - from) * share
}

/// `number - x`. Generic code cannot use the operator with a plain `f32` on the left.
#[inline]
pub fn minus<T: Real>(number: f32, x: T) -> T {
    T::from(number) - x
}

/// Adding this pushes a float's fraction out of its mantissa, and leaves the integer in its low bits.
/// Baseline x86-64 has no rounding instruction, and unlike a cast this vectorises.
pub(super) const ROUNDER: f32 = 12_582_912.0;

/// 0 at `from`, 1 at `to`, and linear between. Either may be the larger.
#[inline]
pub fn ramp<T: Real>(from: f32, to: f32, at: T) -> T {
    // The reciprocal is usually a constant, which spares a division.
    ((at - from) * (1.0 / (to - from))).clamp(0.0, 1.0)
}

/// Like [`ramp`], eased at both ends.
#[inline]
pub fn ease<T: Real>(from: f32, to: f32, at: T) -> T {
    let t = ramp(from, to, at);
    t * t * minus(3.0, t * 2.0)
}

/// The nearest integer, for any `x` within four million of zero.
#[inline]
pub fn round(x: f32) -> i32 {
    (x + ROUNDER).to_bits().wrapping_sub(ROUNDER.to_bits()) as i32
}

#[inline]
pub fn floor(x: f32) -> i32 {
    round(x) - i32::from(x < nearest_whole(x))
}

#[inline]
pub fn nearest_whole<T: Real>(x: T) -> T {
    x + ROUNDER - ROUNDER
}

#[inline]
pub fn floor_float<T: Real>(x: T) -> T {
    nearest_whole(x) - x.if_below(nearest_whole(x), 1.0.into(), 0.0.into())
}

#[inline]
pub fn fract<T: Real>(x: T) -> T {
    x - floor_float(x)
}

/// The distance to the nearest whole number, from 0 to a half.
#[inline]
pub fn distance_to_integer<T: Real>(x: T) -> T {
    (x - nearest_whole(x)).abs()
}

/// The cosine of an angle in turns, within 0.001.
#[inline]
pub fn cos<T: Real>(turns: T) -> T {
    let x = minus(1.0, distance_to_integer(turns) * 4.0);
    x * minus(1.5706, x * x * minus(0.6432, x * 0.0726 * x))
}

#[inline]
pub fn sin<T: Real>(turns: T) -> T {
    cos(turns - 0.25)
}

#[inline]
pub fn length<T: Real>(x: T, y: T) -> T {
    (x * x + y * y).sqrt()
}

/// The direction of a vector in turns, from -0.5 to 0.5.
#[inline]
pub fn angle<T: Real>(x: T, y: T) -> T {
    let (wide, tall) = (x.abs(), y.abs());
    let slope = wide.min(tall) / (wide.max(tall) + 1e-6);
    let square = slope * slope;
    let series = minus(0.051_12, square * minus(0.023_28, square * 0.006_19));
    let octant = slope * minus(0.159_03, square * series);
    let quadrant = wide.if_below(tall, minus(0.25, octant), octant);
    x.if_below(0.0.into(), minus(0.5, quadrant), quadrant).copysign(y)
}

/// A number from 0 to 1 for a point of a grid.
#[inline]
pub fn hash(x: i32, y: i32, seed: u32) -> f32 {
    let mut bits =
        (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77) ^ seed;
    bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
    bits = (bits ^ bits >> 12).wrapping_mul(0x297a_2d39);
    (bits >> 8) as i32 as f32 / (1 << 24) as f32
}

/// Noise from 0 to 1 that varies smoothly along `x`, and is independent for each `channel`.
#[inline]
pub fn noise(x: f32, channel: i32, seed: u32) -> f32 {
    mix(hash(floor(x), channel, seed), hash(floor(x) + 1, channel, seed), ease(0.0, 1.0, fract(x)))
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
