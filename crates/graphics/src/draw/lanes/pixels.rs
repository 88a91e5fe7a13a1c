//! Blending eight pixels at a time, to the same bytes as [`crate::draw::mark`] gives one by one.

use wide::bytemuck::cast;
use wide::{u8x32, u16x16};

use super::{Ints, LANES, all};

pub type Run = [[u8; 4]; LANES];

const ALPHA: i32 = 0xff << 24;

/// Each lane is a pixel, with red in its lowest byte.
#[inline]
pub fn load(run: &Run) -> Ints {
    Ints::from_array(run.map(i32::from_le_bytes))
}

#[inline]
pub fn to_run(pixels: Ints) -> Run {
    pixels.to_array().map(i32::to_le_bytes)
}

#[inline]
pub fn splat(pixel: [u8; 4]) -> Ints {
    all(i32::from_le_bytes(pixel))
}

#[inline]
pub fn alpha(pixels: Ints) -> Ints {
    (pixels >> 24) & all(255)
}

#[inline]
pub fn with_alpha_of(pixels: Ints, other: Ints) -> Ints {
    all(ALPHA).bitselect(other, pixels)
}

#[inline]
pub fn opaque(pixels: Ints) -> Ints {
    pixels | all(ALPHA)
}

#[inline]
pub fn within_alpha(pixels: Ints) -> Ints {
    let half = alpha(pixels) | (alpha(pixels) << 8);
    cast(cast::<_, u8x32>(pixels).min(cast::<Ints, _>(half | (half << 16))))
}

/// Red and blue, then green and alpha, with sixteen bits for each.
#[inline]
pub fn spread(pixels: Ints) -> [u16x16; 2] {
    let pairs: u16x16 = cast(pixels);
    [pairs & both(255), pairs >> 8]
}

/// Undoes [`spread`], and divides by 256.
#[inline]
fn gather(even: u16x16, odd: u16x16) -> Ints {
    cast::<u16x16, _>((even >> 8) | (odd & both(0xff00)))
}

#[inline]
fn both(level: i32) -> u16x16 {
    twice(all(level))
}

#[inline]
fn twice(share: Ints) -> u16x16 {
    cast::<Ints, _>(share | (share << 16))
}

#[inline]
pub fn dimmed(pixels: Ints, share: Ints) -> Ints {
    let ([even, odd], share) = (spread(pixels), twice(share));
    let scaled = |channels: u16x16| {
        let product = channels * share + both(128);
        product + (product >> 8)
    };
    gather(scaled(even), scaled(odd))
}

#[inline]
pub fn blended(from: Ints, to: Ints, share: Ints) -> Ints {
    let (from, to, share) = (spread(from), spread(to), twice(share));
    let mixed = |half: usize| from[half] * (both(256) - share) + to[half] * share + both(128);
    gather(mixed(0), mixed(1))
}

#[inline]
pub fn over(top: Ints, under: Ints) -> Ints {
    let cover = alpha(top);
    if cover.simd_eq(all(255)).all() {
        return top;
    }
    let top = top & !cover.simd_eq(Ints::ZERO);
    cast(cast::<_, u8x32>(dimmed(under, all(255) - cover)).saturating_add(cast(top)))
}

/// The sum of the squares of the differences between two short rows, channel by channel.
#[cfg(feature = "webp")]
#[inline]
pub fn squared_distance(one: &[[u8; 4]], other: &[[u8; 4]]) -> u32 {
    let ((runs, rest), (other_runs, other_rest)) = (one.as_chunks(), other.as_chunks());
    let mut sums = Ints::ZERO;
    for (run, other) in runs.iter().zip(other_runs) {
        for (levels, other) in spread(load(run)).into_iter().zip(spread(load(other))) {
            let apart = (levels - other).cast_signed();
            sums += apart.dot(apart);
        }
    }
    let rest = rest.as_flattened().iter().zip(other_rest.as_flattened());
    sums.reduce_add() as u32 + rest.map(|(a, b)| u32::from(a.abs_diff(*b)).pow(2)).sum::<u32>()
}

/// Calls `change` on each run of eight pixels in a row, with the run's first column. The last run
/// may be padded.
#[inline]
pub fn update(row: &mut [[u8; 4]], mut change: impl FnMut(usize, Ints) -> Ints) {
    for (index, part) in row.chunks_mut(LANES).enumerate() {
        let mut padded = [[0; 4]; LANES];
        let (is_short, length) = (part.len() < LANES, part.len());
        let run = match part.first_chunk_mut() {
            Some(whole) => whole,
            None => {
                padded[..length].copy_from_slice(part);
                &mut padded
            }
        };
        *run = to_run(change(index * LANES, load(run)));
        if is_short {
            part.copy_from_slice(&padded[..length]);
        }
    }
}
