//! Removing a backdrop of one flat colour from a drawing or a logo.

use tiny_skia::Pixmap;

use super::grid::flood;
use crate::draw::math::{ramp, round};

/// Levels by which the backdrop may vary, as it does in a JPEG.
const TOLERANCE: u8 = 10;
/// Levels by which a crisp outline differs from the backdrop, within `EDGE` pixels.
const CRISP: u8 = 40;
const EDGE: usize = 2;

pub(super) struct Lifted {
    pub(super) pixels: Pixmap,
    /// Whether the cut-out is safe to use: none of the subject was removed, none of the backdrop is
    /// left, and the subject will show on a dark card.
    pub(super) is_certain: bool,
}

/// The backdrop's colour, if nearly all of the top and side edges have one colour. The bottom edge
/// is ignored, since a body may cover it.
pub(super) fn colour(picture: &Pixmap) -> Option<[u8; 4]> {
    let (width, pixels) = (picture.width() as usize, picture.data().as_chunks::<4>().0);
    let sides = pixels.chunks_exact(width).flat_map(|row| [row[0], row[width - 1]]);
    let mut rim: Vec<[u8; 4]> = pixels[..width].iter().copied().chain(sides).collect();
    let middle = rim.len() / 2;
    let colour = *rim.select_nth_unstable(middle).1;
    let matching = rim.iter().filter(|pixel| !differs(pixel, colour)).count();
    (matching * 100 >= rim.len() * 85).then_some(colour)
}

pub(super) fn differs(pixel: &[u8; 4], colour: [u8; 4]) -> bool {
    distance(pixel, colour) > TOLERANCE
}

fn distance(pixel: &[u8; 4], colour: [u8; 4]) -> u8 {
    pixel[0].abs_diff(colour[0]).max(pixel[1].abs_diff(colour[1])).max(pixel[2].abs_diff(colour[2]))
}

/// Clears the `colour` that can be reached from the top and the sides.
pub(super) fn lift(picture: &Pixmap, colour: [u8; 4], is_pixel_art: bool) -> Lifted {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let distances: Vec<u8> =
        picture.data().as_chunks().0.iter().map(|pixel| distance(pixel, colour)).collect();
    let rim = (0..width).map(|x| [x, 0]).chain((0..height).flat_map(|y| [[0, y], [width - 1, y]]));
    let cleared = flood([width, height], rim, |index| distances[index] <= TOLERANCE);

    let mut pixels = picture.clone();
    let mut tally = Tally::default();
    for (y, row) in pixels.data_mut().as_chunks_mut::<4>().0.chunks_exact_mut(width).enumerate() {
        let rows = y.saturating_sub(EDGE)..(y + EDGE + 1).min(height);
        let own = &cleared[y * width..][..width];
        if let Some((first, last)) =
            own.iter().position(|is| !is).zip(own.iter().rposition(|is| !is))
        {
            tally.spanned += last + 1 - first;
        }
        for (x, pixel) in row.iter_mut().enumerate() {
            if own[x] {
                *pixel = [0; 4];
                continue;
            }
            tally.subject += 1;
            tally.bright += usize::from(pixel[..3].iter().any(|&level| level > 80));
            tally.enclosed += usize::from(distances[y * width + x] <= TOLERANCE);
            let (left, right) = (x.saturating_sub(EDGE), (x + EDGE + 1).min(width));
            let mut near = rows.clone().map(|y| y * width + left..y * width + right);
            if near.clone().any(|run| cleared[run].contains(&true)) {
                let strongest =
                    near.by_ref().flat_map(|run| &distances[run]).max().map_or(0, |&most| most);
                tally.outline += 1;
                tally.crisp += usize::from(strongest >= CRISP);
                if !is_pixel_art {
                    *pixel = unmixed(*pixel, colour, strongest.max(CRISP * 2));
                }
            }
        }
    }
    Lifted { pixels, is_certain: tally.is_certain(width * height) }
}

/// Counts of pixels.
#[derive(Default)]
struct Tally {
    subject: usize,
    /// Between the subject's first and last pixel in each row.
    spanned: usize,
    bright: usize,
    /// In the backdrop's colour, but inside the subject: a hole, or the white of an eye.
    enclosed: usize,
    outline: usize,
    crisp: usize,
}

impl Tally {
    fn is_certain(&self, all: usize) -> bool {
        let share = |part: usize, whole: usize| part as f32 / whole.max(1) as f32;
        share(self.subject, all) > 0.01
            && share(self.crisp, self.outline) > 0.93
            && share(self.subject, self.spanned) > 0.75
            && share(self.bright, self.subject) > 0.5
            && share(self.enclosed, self.subject) < 0.02
    }
}

/// A pixel of the outline, premultiplied, with the backdrop's part of it taken out.
fn unmixed(pixel: [u8; 4], colour: [u8; 4], strongest: u8) -> [u8; 4] {
    let alpha = ramp(0.0, f32::from(strongest), f32::from(distance(&pixel, colour)));
    let level = |i: usize| f32::from(pixel[i]) - (1.0 - alpha) * f32::from(colour[i]);
    [level(0), level(1), level(2), 255.0].map(|level| round(level.clamp(0.0, alpha * 255.0)) as u8)
}
