//! A frame as limited-range Y, U and V planes. Converting here spares ffmpeg's and libwebp's slower code.

use wide::bytemuck::cast;
use wide::{i16x16, u16x16};

use crate::draw::lanes::{Ints, LANES, all, pixels};
use crate::draw::scene::Pixels;

pub(super) struct Format {
    /// Of red, green and blue in Y, U and V, in 65536ths.
    weights: [[i32; 3]; 3],
    /// Pad an odd width or height by repeating the edge, which keeps its colour, instead of with
    /// black.
    repeats_edge: bool,
}

/// BT.709. The padding is black, because a player shows it.
#[cfg(feature = "mp4")]
pub(super) const MP4: Format = Format {
    weights: [[11966, 40254, 4064], [-6596, -22188, 28784], [28784, -26145, -2639]],
    repeats_edge: false,
};
/// BT.601.
#[cfg(feature = "webp")]
pub(super) const WEBP: Format = Format {
    weights: [[16839, 33060, 6420], [-9719, -19081, 28800], [28800, -24116, -4684]],
    repeats_edge: true,
};

/// The picture on black, with a pixel added to an odd side.
pub(super) fn convert(picture: Pixels<'_>, format: Format, planes: &mut Vec<u8>) {
    let Format { weights: [to_y, to_u, to_v], repeats_edge } = format;
    let (width, height) = (picture.width.next_multiple_of(2), picture.height().next_multiple_of(2));
    planes.resize(width * height * 3 / 2, 0);
    let (luma, chroma) = planes.split_at_mut(width * height);
    let (blue, red) = chroma.split_at_mut(width * height / 4);
    let runs = width.div_ceil(LANES);
    // The buffers hold whole runs of eight pixels. Their padding is dropped afterwards.
    let mut rows = [(); 2].map(|()| vec![[[0; 4]; LANES]; runs]);
    let mut lumas = [(); 2].map(|()| vec![[0; LANES]; runs]);
    let mut chromas = [(); 2].map(|()| vec![[0; LANES / 2]; runs]);
    for top in (0..height).step_by(2) {
        for (y, row) in (top..).zip(&mut rows) {
            let row = &mut row.as_flattened_mut()[..width];
            row[..picture.width].copy_from_slice(picture.row(y.min(picture.height() - 1)));
            if repeats_edge {
                row[width - 1] = row[picture.width - 1];
            } else if y == picture.height() {
                row.fill([0; 4]);
            }
        }
        crate::widest!(_ => for run in 0..runs {
            let (upper, lower) = (on_black(&rows[0][run]), on_black(&rows[1][run]));
            (lumas[0][run], lumas[1][run]) = (brightness(to_y, upper), brightness(to_y, lower));
            let sum = [upper[0] + lower[0], upper[1] + lower[1]];
            chromas[0][run] = colour(weigh(to_u, sum));
            chromas[1][run] = colour(weigh(to_v, sum));
        });
        for (y, line) in (top..).zip(&lumas) {
            luma[y * width..][..width].copy_from_slice(&line.as_flattened()[..width]);
        }
        for (plane, line) in [&mut *blue, &mut *red].into_iter().zip(&chromas) {
            plane[top * width / 4..][..width / 2]
                .copy_from_slice(&line.as_flattened()[..width / 2]);
        }
    }
}

#[inline(always)]
fn on_black(run: &pixels::Run) -> [u16x16; 2] {
    let run = pixels::load(run);
    let alpha = pixels::alpha(run);
    pixels::spread(if alpha.simd_eq(255).all() { run } else { pixels::dimmed(run, alpha) })
}

#[inline(always)]
fn weigh([red, green, blue]: [i32; 3], [even, odd]: [u16x16; 2]) -> Ints {
    let pair = |low: i32, high: i32| cast::<_, i16x16>(all((low & 0xffff) | (high << 16)));
    even.cast_signed().dot(pair(red, blue)) + odd.cast_signed().dot(pair(green, 0))
}

#[inline(always)]
fn brightness([red, green, blue]: [i32; 3], [even, odd]: [u16x16; 2]) -> [u8; LANES] {
    // Green's weight is too large for sixteen bits, so green is doubled instead.
    let sums = weigh([red, green / 2, blue], [even, odd + odd]);
    let levels = (((sums + (1 << 15)) >> 16_u32) + 16).to_array();
    std::array::from_fn(|lane| levels[lane] as u8)
}

/// Takes the sum of each column of two pixels, and gives a level for each square of four.
#[inline(always)]
fn colour(sums: Ints) -> [u8; LANES / 2] {
    let sums = sums.to_array();
    std::array::from_fn(|at| (128 + ((sums[2 * at] + sums[2 * at + 1] + (1 << 17)) >> 18)) as u8)
}
