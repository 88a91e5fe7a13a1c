//! Moving a picture by part of a pixel, one row at a time.

use crate::draw::mark::blended;
use crate::draw::math::round;

/// Row `y` of a picture as wide as `out`, moved by a number of pixels that need not be whole.
pub(super) fn shifted(picture: &[[u8; 4]], y: usize, by: (f32, f32), out: &mut [[u8; 4]]) {
    let width = out.len();
    let row = |y: i32| {
        &picture[y.clamp(0, (picture.len() / width) as i32 - 1) as usize * width..][..width]
    };
    let [dx, dy] = [by.0, by.1].map(|by| round(-by * 256.0));
    let (upper, lower) = (row(y as i32 + (dy >> 8)), row(y as i32 + (dy >> 8) + 1));
    if (dx, dy) == (0, 0) {
        return out.copy_from_slice(upper);
    }
    let column = |x: usize| {
        let x = (x as i32 + (dx >> 8)).clamp(0, width as i32 - 1) as usize;
        blended(upper[x], lower[x], dy as u32 & 255)
    };
    let within = |x: i32| x.clamp(0, width as i32) as usize;
    let (start, end) = (within(-(dx >> 8)), within(width as i32 - 1 - (dx >> 8)));
    for x in (0..start).chain(end..width) {
        out[x] = blended(column(x), column(x + 1), dx as u32 & 255);
    }
    if start >= end {
        return;
    }
    // Away from the ends, the same sums are done byte by byte, which is vectorised.
    let mixed = |from: u8, to: u8, by: i32| {
        let share = by as u16 & 255;
        ((u16::from(from) * (256 - share) + u16::from(to) * share + 128) >> 8) as u8
    };
    let (first, out) = ((start as i32 + (dx >> 8)) as usize, out[start..end].as_flattened_mut());
    let [a, b, c, d] = [(upper, 0), (lower, 0), (upper, 1), (lower, 1)]
        .map(|(row, step)| &row[first + step..].as_flattened()[..out.len()]);
    crate::widest!(_ => for ((byte, (&a, &b)), (&c, &d)) in out.iter_mut().zip(a.iter().zip(b)).zip(c.iter().zip(d)) {
        *byte = mixed(mixed(a, b, dy), mixed(c, d, dy), dx);
    });
}
