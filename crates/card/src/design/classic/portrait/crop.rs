//! Choosing the part of a picture that fills the window.

use tiny_skia::Pixmap;

use super::{bounds, skin_likeness};
use crate::draw::mark::Area;

/// Samples along each side of the picture.
const SAMPLES: usize = 96;
/// The share of the window left above the subject.
const HEADROOM: f32 = 0.07;
/// How far down the window a point of focus is put; the bottom fades under the name.
const EYE_LINE: f32 = 0.42;

/// The largest part of the picture with this aspect, slid towards the subject or the focus.
pub(super) fn choose(face: &Pixmap, aspect: f32, focus: Option<[f32; 2]>) -> Area {
    let whole = bounds(face);
    let (width, height) =
        (whole.width.min(whole.height * aspect), whole.height.min(whole.width / aspect));
    let (wide, tall) = (width / whole.width, height / whole.height);
    let (left, top) = match focus {
        Some([x, y]) => (x - wide / 2.0, y - tall * EYE_LINE),
        None => {
            let (columns, rows) = interest(face);
            (centre(&columns, wide) - wide / 2.0, top_of_subject(&rows, tall) - tall * HEADROOM)
        }
    };
    let slide = |share: f32, whole: f32, size: f32| (share * whole).clamp(0.0, whole - size);
    Area::new(slide(left, whole.width, width), slide(top, whole.height, height), width, height)
}

/// How much each column and each row stands out: by detail, by colour, and most of all by skin.
fn interest(face: &Pixmap) -> ([f32; SAMPLES], [f32; SAMPLES]) {
    let (width, height, pixels) =
        (face.width() as usize, face.height() as usize, face.data().as_chunks::<4>().0);
    let at = |x: usize, y: usize| {
        pixels[(2 * y + 1) * height / (2 * SAMPLES) * width + (2 * x + 1) * width / (2 * SAMPLES)]
    };
    let apart =
        |a: [u8; 4], b: [u8; 4]| (0..4).map(|i| f32::from(a[i].abs_diff(b[i]))).sum::<f32>();
    let rim: Vec<[u8; 4]> =
        (0..SAMPLES).flat_map(|i| [at(i, 0), at(0, i), at(SAMPLES - 1, i)]).collect();
    let backdrop: [u8; 4] = std::array::from_fn(|channel| {
        let mut values: Vec<u8> = rim.iter().map(|pixel| pixel[channel]).collect();
        *values.select_nth_unstable(rim.len() / 2).1
    });
    let (mut columns, mut rows) = ([0.0; SAMPLES], [0.0; SAMPLES]);
    for (y, row) in rows.iter_mut().enumerate() {
        for (x, column) in columns.iter_mut().enumerate() {
            let here = at(x, y);
            let detail =
                apart(here, at(x.saturating_sub(1), y)) + apart(here, at(x, y.saturating_sub(1)));
            let unusual = (apart(here, backdrop) - 40.0).clamp(0.0, 120.0);
            let weight =
                detail.min(120.0) + unusual * (1.0 + f32::from(skin_likeness(here)) / 100.0);
            *column += weight;
            *row += weight;
        }
    }
    (columns, rows)
}

/// Finds the stretch of this length that stands out most, and returns its weighted middle. Both are
/// shares of the whole side.
fn centre(profile: &[f32; SAMPLES], length: f32) -> f32 {
    let floor = profile.iter().copied().fold(f32::MAX, f32::min);
    let excess = profile.map(|weight| (weight - floor) * (weight - floor));
    let stretches =
        excess.windows(((length * SAMPLES as f32) as usize).clamp(1, SAMPLES)).enumerate();
    let total = |stretch: &[f32]| stretch.iter().sum::<f32>();
    match stretches.max_by(|a, b| total(a.1).total_cmp(&total(b.1))) {
        Some((start, best)) if total(best) > 0.0 => {
            let moment: f32 =
                best.iter().zip(start..).map(|(weight, index)| weight * (index as f32 + 0.5)).sum();
            moment / total(best) / SAMPLES as f32
        }
        _ => 0.5,
    }
}

/// Searches upward from the middle of the subject for its top edge, so that the crop keeps the top
/// of a head.
fn top_of_subject(rows: &[f32; SAMPLES], length: f32) -> f32 {
    let (low, high) =
        rows.iter().fold((f32::MAX, 0.0_f32), |(low, high), &row| (low.min(row), high.max(row)));
    let heart = ((centre(rows, length) * SAMPLES as f32) as usize).min(SAMPLES - 1);
    let is_empty = |pair: &[f32]| pair.iter().all(|&row| row <= low + (high - low) * 0.1);
    rows[..=heart]
        .windows(2)
        .rposition(is_empty)
        .map_or(0.0, |gap| (gap + 1) as f32 / SAMPLES as f32)
}
