//! Reading the modules between three corners.

use super::corners::Corner;
use super::shades::{Point, Shades};
use crate::check::perspective::Perspective;
use crate::qr::MODULE;

/// Decodes the QR code with these corners, and gives its place as a `Sighting` has it. The corners'
/// spacing gives the code's size only roughly, so three versions are tried.
pub(super) fn decode(
    shades: &Shades,
    threshold: f32,
    [first, mut second, mut third]: [Corner; 3],
) -> Option<(String, Perspective)> {
    let from_first = |to: Corner| [0, 1].map(|axis| to.middle[axis] - first.middle[axis]);
    if from_first(second)[0] * from_first(third)[1] < from_first(second)[1] * from_first(third)[0] {
        (second, third) = (third, second);
    }
    let corners = [first, second, third];
    let modules_to = |to: Corner| 2.0 * first.distance(to.middle) / (first.module + to.module);
    let version = ((modules_to(second) + modules_to(third)) / 2.0 - 10.0) / 4.0;
    let version = (version.round() as usize).max(2);
    [version, version + 1, version - 1].into_iter().find_map(|version| {
        let flat = Grid { corners, size: 17 + 4 * version, weights: [1.0; 3] };
        let text = flat
            .read(shades, threshold)
            .or_else(|| flat.in_perspective(shades).read(shades, threshold))?;
        let span = (flat.size - 7) as f32 * MODULE;
        let ([a, c], [b, d]) = (from_first(second), from_first(third));
        let [x, y] = flat.place(flat.size as f32 - 0.5, flat.size as f32 - 0.5);
        Some((
            text,
            Perspective([[a / span, b / span, x], [c / span, d / span, y], [0.0, 0.0, 1.0]]),
        ))
    })
}

#[derive(Clone, Copy)]
struct Grid {
    corners: [Corner; 3],
    /// Modules on a side.
    size: usize,
    /// How strongly each corner pulls the modules towards itself. The weights differ in a slanted
    /// photograph.
    weights: [f32; 3],
}

impl Grid {
    /// The weight of each corner in the position of a module's middle, if the code lies flat.
    fn shares(&self, column: f32, row: f32) -> [f32; 3] {
        let [across, down] = [column, row].map(|at| (at - 3.0) / (self.size - 7) as f32);
        [1.0 - across - down, across, down]
    }

    fn place(&self, column: f32, row: f32) -> Point {
        let shares = self.shares(column, row);
        let pulls: [f32; 3] = std::array::from_fn(|i| shares[i] * self.weights[i]);
        let along = |axis: usize| (0..3).map(|i| pulls[i] * self.corners[i].middle[axis]).sum();
        [along(0), along(1)].map(|sum: f32| sum / pulls.iter().sum::<f32>())
    }

    fn read(&self, shades: &Shades, threshold: f32) -> Option<String> {
        // With a margin of one module.
        let side = self.size + 2;
        let place = |at: usize| self.place((at % side) as f32 - 1.0, (at / side) as f32 - 1.0);
        let levels: Vec<f32> = (0..side * side).map(|at| shades.at(place(at))).collect();
        // A blur mixes each module with its four neighbours, so the later tries take some back out.
        [0.0, 0.1, 0.18].into_iter().find_map(|share| {
            let is_dark = |x: usize, y: usize| {
                let at = (y + 1) * side + x + 1;
                let around =
                    levels[at - 1] + levels[at + 1] + levels[at - side] + levels[at + side];
                levels[at] - share * (around - 4.0 * threshold) < threshold
            };
            let modules = rqrr::SimpleGrid::from_func(self.size, is_dark);
            rqrr::Grid::new(modules).decode().ok().map(|(_, text)| text)
        })
    }

    /// The grid bent to pass through the small square near the fourth corner.
    fn in_perspective(&self, shades: &Shades) -> Self {
        let expected = (self.size - 7) as f32;
        // The square is a dark module inside a light ring inside a dark ring.
        let likeness = |[column, row]: Point| -> f32 {
            let offsets = (-2_i8..=2).flat_map(|x| (-2_i8..=2).map(move |y| (x, y)));
            let score = |(x, y): (i8, i8)| {
                let weight = [-8.0, 3.0, -1.0][x.abs().max(y.abs()) as usize];
                weight * shades.at(self.place(column + f32::from(x), row + f32::from(y)))
            };
            offsets.map(score).sum()
        };
        let best_near = |[column, row]: Point, reach: i8, stride: f32| {
            let offsets = move || (-reach..=reach).map(move |step| f32::from(step) * stride);
            let places = offsets().flat_map(|x| offsets().map(move |y| [column + x, row + y]));
            let best = places.map(|at| (likeness(at), at)).max_by(|a, b| a.0.total_cmp(&b.0));
            best.map_or([column, row], |(_, at)| at)
        };
        let [column, row] = best_near(best_near([expected; 2], 8, 0.5), 2, 0.125);
        let (found, flat) = (self.shares(column, row), self.shares(expected, expected));
        Self { weights: std::array::from_fn(|i| found[i] / flat[i]), ..*self }
    }
}
