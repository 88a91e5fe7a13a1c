//! The soft shadow that the subject casts.

use super::subject::Subject;
use crate::draw::lanes::{Floats, LANES};
use crate::draw::math::{Real, fract, mix};

/// Design units to a cell. A shadow has no finer detail, whatever the card's size.
const CELL: f32 = 7.0;

pub(super) struct Shadow {
    columns: usize,
    /// For each cell, four values: the cell, its right neighbour, and the two cells below them.
    squares: Vec<[f32; 4]>,
}

impl Shadow {
    pub(super) fn new(subject: &Subject, scale: f32) -> Self {
        let step = CELL * scale;
        let [columns, rows] = [subject.pixels.width(), subject.pixels.height()]
            .map(|side| (side as f32 / step) as usize + 2);
        let sample = |cell: usize| {
            let (x, y) = ((cell % columns) as f32, (cell / columns) as f32);
            let corners = [(-0.25, -0.25), (0.25, -0.25), (-0.25, 0.25), (0.25, 0.25)];
            let alphas =
                corners.map(|(dx, dy)| f32::from(subject.alpha((x + dx) * step, (y + dy) * step)));
            alphas.iter().sum::<f32>() / (4.0 * 255.0)
        };
        let mut cells: Vec<f32> = (0..columns * rows).map(sample).collect();
        for stride in [1, columns, 1, columns, 1, columns] {
            let at = |cell: usize| cells[cell.min(cells.len() - 1)];
            let mean = |cell: usize| {
                (at(cell.saturating_sub(stride)) + at(cell) + at(cell + stride)) / 3.0
            };
            cells = (0..cells.len()).map(mean).collect();
        }
        let square = |near: &[f32]| [near[0], near[1], near[columns], near[columns + 1]];
        Self { columns, squares: cells.windows(columns + 2).map(square).collect() }
    }

    /// How much of the light the subject blocks, from 0 to 1, at points of one row in design units.
    pub(super) fn at(&self, x: Floats, y: Floats) -> Floats {
        let (x, y) = ((x * (1.0 / CELL)).max(0.0), (y * (1.0 / CELL)).max(0.0));
        let [row, ..] = y.floor().to_array();
        let columns = x.floor().to_array();
        let first = |lane: usize| row as usize * self.columns + columns[lane] as usize;
        let touched = self.squares.get(first(0)..=first(LANES - 1));
        if touched.is_some_and(|squares| squares.iter().all(|square| *square == [0.0; 4])) {
            return 0.0.into();
        }
        let mut squares = [[0.0; 4]; LANES];
        for (lane, square) in squares.iter_mut().enumerate() {
            *square = self.squares.get(first(lane)).copied().unwrap_or_default();
        }
        let corner = |at: usize| Floats::from_fn(|lane| squares[lane][at]);
        mix(mix(corner(0), corner(1), fract(x)), mix(corner(2), corner(3), fract(x)), fract(y))
    }
}
