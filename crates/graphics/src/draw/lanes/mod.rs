//! Computes eight pixels at a time in vector registers. Each lane's result matches the scalar
//! code's bit for bit.

pub mod pixels;

use std::ops::{Add, Div, Mul, Neg, Sub};

use wide::bytemuck::cast;
use wide::f32x8;

use super::math::{ROUNDER, Real, ease, floor_float, fract, mix};

pub const LANES: usize = 8;

pub type Ints = wide::i32x8;
/// A result per lane: all bits set for true, and none for false.
pub type Mask = Ints;

#[derive(Clone, Copy, Default)]
pub struct Floats(f32x8);

/// Puts `n` in every lane. `wide`'s own `splat` is a loop, which stays slow in a build for size.
#[inline]
pub fn all(n: i32) -> Ints {
    // Build two halves, because rustc turns a list of eight equal values into a loop too.
    let half = wide::i32x4::from_array([n, n, n, n]);
    cast([half, half])
}

/// The numbers from `first` on.
#[inline]
pub fn counting(first: usize) -> Ints {
    Ints::from_array([0, 1, 2, 3, 4, 5, 6, 7]) + all(first as i32)
}

/// `yes` where the mask holds, and `no` elsewhere.
#[inline]
pub fn pick(mask: Mask, yes: impl Into<Floats>, no: impl Into<Floats>) -> Floats {
    Floats(cast::<_, f32x8>(mask).select(yes.into().0, no.into().0))
}

impl Floats {
    #[inline]
    pub fn of(whole: Ints) -> Self {
        Self(whole.round_float())
    }

    #[inline]
    pub fn from_fn(lane: impl FnMut(usize) -> f32) -> Self {
        Self(f32x8::from_array(std::array::from_fn(lane)))
    }

    #[inline]
    pub fn to_array(self) -> [f32; LANES] {
        self.0.to_array()
    }

    #[inline]
    pub fn below(self, other: impl Into<Self>) -> Mask {
        cast(self.0.simd_lt(other.into().0))
    }

    #[inline]
    pub fn above(self, other: impl Into<Self>) -> Mask {
        other.into().below(self)
    }

    /// As `(from..to).contains`.
    #[inline]
    pub fn within(self, from: f32, to: f32) -> Mask {
        !self.below(from) & self.below(to)
    }

    #[inline]
    pub fn signum(self) -> Self {
        Self::from(1.0).copysign(self)
    }

    /// As [`super::math::round`].
    #[inline]
    pub fn round(self) -> Ints {
        cast::<_, Ints>((self + ROUNDER).0) - all(ROUNDER.to_bits() as i32)
    }

    #[inline]
    pub fn floor(self) -> Ints {
        floor_float(self).round()
    }
}

impl From<f32> for Floats {
    #[inline]
    fn from(number: f32) -> Self {
        Self(cast(all(number.to_bits() as i32)))
    }
}

impl Neg for Floats {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl<T: Into<Floats>> $operator<T> for Floats {
            type Output = Self;

            #[inline]
            fn $method(self, other: T) -> Self {
                Self(self.0.$method(other.into().0))
            }
        }

        impl $operator<Floats> for f32 {
            type Output = Floats;

            #[inline]
            fn $method(self, other: Floats) -> Floats {
                Floats::from(self).$method(other)
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);

// The quick forms of `min` and `max` differ between processors only for NaN and the sign of zero.
impl Real for Floats {
    #[inline]
    fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline]
    fn sqrt(self) -> Self {
        Self(self.0.sqrt())
    }

    #[inline]
    fn min(self, other: impl Into<Self>) -> Self {
        Self(self.0.fast_min(other.into().0))
    }

    #[inline]
    fn max(self, other: impl Into<Self>) -> Self {
        Self(self.0.fast_max(other.into().0))
    }

    #[inline]
    fn clamp(self, least: f32, most: f32) -> Self {
        self.max(least).min(most)
    }

    #[inline]
    fn copysign(self, sign: Self) -> Self {
        Self(self.0.copysign(sign.0))
    }

    #[inline]
    fn if_below(self, other: Self, yes: Self, no: Self) -> Self {
        pick(self.below(other), yes, no)
    }
}

/// As [`super::math::hash`].
#[inline]
pub fn hash(x: Ints, y: impl Into<Ints>, seed: u32) -> Floats {
    let (x, y) = (x.cast_unsigned(), y.into().cast_unsigned());
    let all = |bits: u32| all(bits as i32).cast_unsigned();
    let mut bits = (x * all(0x9e37_79b1)) ^ (y * all(0x85eb_ca77)) ^ all(seed);
    bits = (bits ^ (bits >> 15_u32)) * all(0x2c1b_3c6d);
    bits = (bits ^ (bits >> 12_u32)) * all(0x297a_2d39);
    Floats::of((bits >> 8_u32).cast_signed()) * (1.0 / (1 << 24) as f32)
}

/// As [`super::math::noise`].
#[inline]
pub fn noise(x: Floats, channel: i32, seed: u32) -> Floats {
    mix(
        hash(x.floor(), channel, seed),
        hash(x.floor() + 1, channel, seed),
        ease(0.0, 1.0, fract(x)),
    )
}

#[cfg(test)]
mod tests;
