//! Where the subject is, in a picture that has no face.

use tiny_skia::Pixmap;

use super::framing::bounds;
use super::grid::{Grid, dot, minus};
use crate::draw::mark::Area;

/// The share of a picture's detail that may lie beyond each side of its subject.
const MARGIN: f32 = 0.05;

pub(super) fn is_shown(pixel: &[u8; 4]) -> bool {
    pixel[3] > 16
}

pub(super) fn is_solid(pixel: &[u8; 4]) -> bool {
    pixel[3] > 96
}

/// The smallest area that holds every pixel which `is_subject` accepts.
pub(super) fn extent(picture: &Pixmap, is_subject: impl Fn(&[u8; 4]) -> bool) -> Option<Area> {
    let rows = picture.data().as_chunks().0.chunks_exact(picture.width() as usize).enumerate();
    let spans = rows.filter_map(|(y, row)| {
        Some([row.iter().position(&is_subject)?, y, row.iter().rposition(&is_subject)? + 1, y + 1])
    });
    let [left, top, right, bottom] =
        spans.reduce(|a, b| [a[0].min(b[0]), a[1], a[2].max(b[2]), b[3]])?.map(|x| x as f32);
    Some(Area::new(left, top, right - left, bottom - top))
}

/// The area that holds nearly all of a picture's edges.
pub(super) fn detail(picture: &Pixmap) -> Option<Area> {
    const SIDE: usize = 96;
    let colours = Grid::of(picture, None, SIDE)?;
    let (mut columns, mut rows) = ([1e-6; SIDE], [1e-6; SIDE]);
    for (x, y) in (1..SIDE).flat_map(|y| (1..SIDE).map(move |x| (x, y))) {
        let steps = [(x - 1, y), (x, y - 1)]
            .map(|near| minus(colours.at(x, y), colours.at(near.0, near.1)));
        let energy = (dot(steps[0], steps[0]) + dot(steps[1], steps[1])).min(0.1);
        columns[x] += energy;
        rows[y] += energy;
    }
    let span = |energies: [f32; SIDE], size: f32| {
        let (total, mut sum) = (energies.iter().sum::<f32>(), 0.0);
        let sums = energies.map(|energy| {
            sum += energy;
            sum / total
        });
        let [from, to] =
            [MARGIN, 1.0 - MARGIN].map(|share| sums.partition_point(|&sum| sum < share));
        (from as f32 / SIDE as f32 * size, (to + 1 - from) as f32 / SIDE as f32 * size)
    };
    let whole = bounds(picture);
    let ((x, width), (y, height)) = (span(columns, whole.width), span(rows, whole.height));
    Some(Area::new(x, y, width, height))
}

/// Whether the file's transparency outlines something, and is not just a stray pixel or row.
pub(super) fn is_transparent(picture: &Pixmap) -> bool {
    let pixels = picture.data().as_chunks::<4>().0;
    pixels.iter().filter(|pixel| pixel[3] < 192).count() * 100 > pixels.len()
}

/// Whether the picture's left, top, right or bottom edge cuts through what `is_subject` accepts.
/// An outline that only grazes the edge, as a circle does, is much longer a little further in.
pub(super) fn is_cut(picture: &Pixmap, edge: usize, is_subject: impl Fn(&[u8; 4]) -> bool) -> bool {
    let count = |depth: usize| line(picture, edge, depth).filter(|pixel| is_subject(pixel)).count();
    let depth = picture.width().min(picture.height()) as usize / 32;
    count(0) * 2 > count(depth)
}

/// The pixels that are `depth` inside the left, top, right or bottom edge.
pub(super) fn line(picture: &Pixmap, edge: usize, depth: usize) -> impl Iterator<Item = &[u8; 4]> {
    let (width, height) = (picture.width() as usize, picture.height() as usize);
    let start = [depth, depth * width, width - 1 - depth, (height - 1 - depth) * width][edge];
    let (step, count) = [(width, height), (1, width)][edge % 2];
    picture.data().as_chunks().0[start..].iter().step_by(step).take(count)
}

/// Whether it is a figure that the picture's bottom cuts off, and not a logo that fills the picture.
pub(super) fn is_bust(picture: &Pixmap, is_subject: impl Fn(&[u8; 4]) -> bool) -> bool {
    let width = line(picture, 3, 0).filter(|pixel| is_subject(pixel)).count();
    width * 10 > picture.width().min(picture.height()) as usize
        && is_cut(picture, 3, &is_subject)
        && !is_cut(picture, 1, &is_subject)
}
