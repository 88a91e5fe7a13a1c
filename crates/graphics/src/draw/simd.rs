//! The loops that run for every frame, in the widest registers that this processor has.
//!
//! [`super::lanes`] is fixed at 128 bits when the program is built. This code is compiled once for
//! each kind of processor, and chosen at run time. It gives the same bytes on all of them, so it
//! must never fuse a multiplication with an addition. `.ci/check-processors` compares them.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u8x32, u16x16, u32x8, u64x4};

use super::lanes::LANES;
use super::lanes::pixels::Run;
use super::mark;

/// Runs an expression with the widest registers. Every function that it calls must be
/// `#[inline(always)]`, or that function keeps the narrow ones.
#[macro_export]
macro_rules! widest {
    ($simd:pat => $body:expr) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}

/// Each lane is a pixel, with red in its lowest byte.
#[inline(always)]
pub fn load<S: Simd>(simd: S, run: &Run) -> u32x8<S> {
    u8x32::from_slice(simd, run.as_flattened()).bitcast()
}

#[inline(always)]
pub fn store<S: Simd>(pixels: u32x8<S>, run: &mut Run) {
    pixels.bitcast::<u8x32<S>>().store_slice(run.as_flattened_mut());
}

/// Red and blue, then green and alpha, with sixteen bits for each.
#[inline(always)]
fn spread<S: Simd>(pixels: u32x8<S>) -> [u16x16<S>; 2] {
    let pairs: u16x16<S> = pixels.bitcast();
    [pairs & 255, pairs >> 8]
}

/// Undoes [`spread`], and divides by 256.
#[inline(always)]
fn gather<S: Simd>(even: u16x16<S>, odd: u16x16<S>) -> u32x8<S> {
    ((even >> 8) | (odd & 0xff00)).bitcast()
}

#[inline(always)]
fn twice<S: Simd>(share: u32x8<S>) -> u16x16<S> {
    (share | (share << 16)).bitcast()
}

/// As [`mark::dimmed`].
#[inline(always)]
pub fn dimmed<S: Simd>(pixels: u32x8<S>, share: u32x8<S>) -> u32x8<S> {
    let ([even, odd], share) = (spread(pixels), twice(share));
    let (even, odd) = (even * share + 128, odd * share + 128);
    gather(even + (even >> 8), odd + (odd >> 8))
}

/// As [`mark::blended`], for a share below 256.
#[inline(always)]
fn blended<S: Simd>(from: u32x8<S>, to: u32x8<S>, share: u32x8<S>) -> u32x8<S> {
    let (from, to, share) = (spread(from), spread(to), twice(share));
    let rest = (share ^ 255) + 1;
    gather(from[0] * rest + to[0] * share + 128, from[1] * rest + to[1] * share + 128)
}

/// As [`mark::over`].
#[inline(always)]
pub fn paint<S: Simd>(simd: S, top: u32x8<S>, under: &mut Run) {
    let cover = top >> 24;
    if cover.simd_eq(255).all_true() {
        return store(top, under);
    }
    let top = cover.simd_eq(0).select(u32x8::splat(simd, 0), top);
    let left: u8x32<S> = dimmed(load(simd, under), cover ^ 255).bitcast();
    store(left.saturating_add(top.bitcast::<u8x32<S>>()).bitcast::<u32x8<S>>(), under);
}

/// Lays one row over another of the same length.
pub fn lay(top: &[[u8; 4]], under: &mut [[u8; 4]]) {
    let ((top_runs, top_rest), (runs, rest)) = (top.as_chunks(), under.as_chunks_mut());
    widest!(simd => for (top, under) in top_runs.iter().zip(runs) {
        let top = load(simd, top);
        // Comparing the alpha with zero instead crashes LLVM's WebAssembly back end.
        if top.simd_gt(0x00ff_ffff).any_true() {
            paint(simd, top, under);
        }
    });
    for (&top, under) in top_rest.iter().zip(rest) {
        *under = mark::over(top, *under);
    }
}

/// The colours of a picture at [`super::sample::fixed`] places, each between its four nearest pixels.
///
/// It reads all the pixels of `BATCH` runs before it blends any, so that the reads overlap.
pub fn sample<const BATCH: usize>(
    face: &[[u8; 4]],
    width: usize,
    places: &[[[i32; LANES]; 2]],
    out: &mut [Run],
) {
    // One read takes a pixel and its right neighbour.
    let mut pairs = [[[0; LANES]; 2]; BATCH];
    widest!(simd => for (places, out) in places.chunks(BATCH).zip(out.chunks_mut(BATCH)) {
        for ([x, y], [upper, lower]) in places.iter().zip(&mut pairs) {
            for lane in 0..LANES {
                let at = (y[lane] as usize >> 8) * width + (x[lane] as usize >> 8);
                let from = face[at..at + width + 2].as_flattened();
                upper[lane] = u64::from_le_bytes(from.as_chunks().0[0]);
                lower[lane] = u64::from_le_bytes(from[4 * width..].as_chunks().0[0]);
            }
        }
        for (([x, y], [upper, lower]), out) in places.iter().zip(&pairs).zip(out) {
            let x = (i32x8::load_array_ref(simd, x) & 255).bitcast();
            let y = (i32x8::load_array_ref(simd, y) & 255).bitcast();
            store(blended(between(simd, upper, x), between(simd, lower, x), y), out);
        }
    });
}

#[inline(always)]
fn between<S: Simd>(simd: S, pairs: &[u64; LANES], share: u32x8<S>) -> u32x8<S> {
    let low: u32x8<S> = u64x4::from_slice(simd, &pairs[..4]).bitcast();
    let high: u32x8<S> = u64x4::from_slice(simd, &pairs[4..]).bitcast();
    blended(low.unzip_low(high), low.unzip_high(high), share)
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    #[test]
    fn the_narrowest_and_the_widest_registers_blend_as_lone_pixels_do() {
        let mut random = fastrand::Rng::with_seed(3);
        for level in [Level::baseline(), Level::new()].repeat(1000) {
            let mut byte = || [0, 255, random.u8(..)][random.usize(..3)];
            let [a, b] = [(); 2].map(|()| [(); LANES].map(|()| [(); 4].map(|()| byte())));
            let places = [(); 2].map(|()| [(); LANES].map(|()| i32::from(byte())));
            let (mut painted, mut sampled) = (b, b);
            dispatch!(level, simd => paint(simd, load(simd, &a), &mut painted));
            sample::<1>(&a, 4, &[places], std::slice::from_mut(&mut sampled));
            assert_eq!(painted, std::array::from_fn(|i| mark::over(a[i], b[i])));
            let alone = |i: usize| {
                let along = |at: usize| mark::blended(a[at], a[at + 1], places[0][i] as u32);
                mark::blended(along(0), along(4), places[1][i] as u32)
            };
            assert_eq!(sampled, std::array::from_fn(alone));
        }
    }
}
