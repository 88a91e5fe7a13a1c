//! Coarse square grids of numbers, stretched over a picture.

use tiny_skia::Pixmap;

use crate::draw::mark::{self, Area};
use crate::draw::math::mix;

#[derive(Clone)]
pub(super) struct Grid<const N: usize> {
    pub(super) side: usize,
    pub(super) cells: Vec<[f32; N]>,
}

impl Grid<3> {
    /// The colours of part of a picture, from 0 to 1. What is transparent counts as grey.
    pub(super) fn of(picture: &Pixmap, part: Option<Area>, side: usize) -> Option<Self> {
        let small = mark::resized(picture, part, side as u32, side as u32)?;
        Some(Self { side, cells: small.data().as_chunks().0.iter().map(over_grey).collect() })
    }
}

pub(super) fn over_grey(&[r, g, b, a]: &[u8; 4]) -> [f32; 3] {
    [r, g, b].map(|level| (f32::from(level) + f32::from(255 - a) * 0.5) * (1.0 / 255.0))
}

impl<const N: usize> Grid<N> {
    pub(super) fn from_fn(side: usize, mut cell: impl FnMut(usize, usize) -> [f32; N]) -> Self {
        let mut cells = Vec::with_capacity(side * side);
        for y in 0..side {
            cells.extend((0..side).map(|x| cell(x, y)));
        }
        Self { side, cells }
    }

    pub(super) fn map<const M: usize>(&self, cell: impl Fn([f32; N]) -> [f32; M]) -> Grid<M> {
        Grid { side: self.side, cells: self.cells.iter().map(|&values| cell(values)).collect() }
    }

    #[inline]
    pub(super) fn at(&self, x: usize, y: usize) -> [f32; N] {
        self.cells[y * self.side + x]
    }

    /// The middle of a cell, in shares of the side.
    #[inline]
    pub(super) fn middle(&self, index: usize) -> f32 {
        (index as f32 + 0.5) / self.side as f32
    }

    /// The two cells on either side of a position (from 0 to 1), and how far between them it lies.
    #[inline]
    pub(super) fn between(&self, share: f32) -> (usize, usize, f32) {
        let position = (share * self.side as f32 - 0.5).clamp(0.0, (self.side - 1) as f32);
        let index = position as i32;
        (index as usize, (index as usize + 1).min(self.side - 1), position - index as f32)
    }

    /// The value at a point given in shares of the side.
    #[inline]
    pub(super) fn sample(&self, x: f32, y: f32) -> [f32; N] {
        let ((left, right, across), (top, bottom, down)) = (self.between(x), self.between(y));
        let row = |y| blend(self.at(left, y), self.at(right, y), across);
        blend(row(top), row(bottom), down)
    }

    pub(super) fn mirrored(mut self) -> Self {
        self.cells.chunks_exact_mut(self.side).for_each(<[_]>::reverse);
        self
    }

    pub(super) fn halved(&self) -> Self {
        Self::from_fn(self.side / 2, |x, y| {
            let row = |y| blend(self.at(2 * x, y), self.at(2 * x + 1, y), 0.5);
            blend(row(2 * y), row(2 * y + 1), 0.5)
        })
    }

    pub(super) fn doubled(&self) -> Self {
        let middle = |index: usize| (index as f32 + 0.5) / (2 * self.side) as f32;
        Self::from_fn(2 * self.side, |x, y| self.sample(middle(x), middle(y)))
    }

    /// The mean of the square within `radius` of each cell. The outermost cells repeat.
    pub(super) fn blurred(&self, radius: usize) -> Self {
        let (side, width) = (self.side, self.side * N);
        let share = 1.0 / ((2 * radius + 1) * (2 * radius + 1)) as f32;
        let (mut blurred, mut sums) =
            (vec![[0.0; N]; side * side], vec![[0.0; N]; side + 2 * radius]);
        let add = |to: &mut [[f32; N]], from: &[[f32; N]]| {
            let pairs = to.as_flattened_mut().iter_mut().zip(&from.as_flattened()[..width]);
            pairs.for_each(|(sum, value)| *sum += value);
        };
        for (y, row) in blurred.chunks_exact_mut(side).enumerate() {
            sums.fill([0.0; N]);
            for near in y..=y + 2 * radius {
                let near = near.saturating_sub(radius).min(side - 1);
                add(&mut sums[radius..], &self.cells[near * side..]);
            }
            let (first, last) = (sums[radius], sums[radius + side - 1]);
            sums[..radius].fill(first);
            sums[radius + side..].fill(last);
            (0..=2 * radius).for_each(|x| add(row, &sums[x..]));
            row.as_flattened_mut().iter_mut().for_each(|sum| *sum *= share);
        }
        Self { side, cells: blurred }
    }

    /// Spreads values smoothly from the cells that have weight into those that have none.
    /// The last number of a cell is its weight, and the others are multiplied by it.
    pub(super) fn filled(&self) -> Self {
        if self.side == 1 {
            return self.map(|cell| cell.map(|value| value / cell[N - 1].max(1e-12)));
        }
        let boosted = |cell: [f32; N]| {
            let gain = 1.0 / cell[N - 1].max(0.25);
            cell.map(|value| value * gain)
        };
        let coarse = self.halved().map(boosted).filled();
        Self::from_fn(self.side, |x, y| {
            let own = self.at(x, y);
            if own[N - 1] >= 1.0 {
                return own;
            }
            let around = coarse.sample(self.middle(x), self.middle(y));
            std::array::from_fn(|i| own[i] + around[i] * (1.0 - own[N - 1]))
        })
    }
}

#[inline]
pub(super) fn blend<const N: usize>(from: [f32; N], to: [f32; N], share: f32) -> [f32; N] {
    std::array::from_fn(|i| mix(from[i], to[i], share))
}

#[inline]
pub(super) fn minus(a: [f32; 3], b: [f32; 3]) -> [f32; 3] {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
pub(super) fn dot(a: [f32; 3], b: [f32; 3]) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

/// Marks the cells that `passes` accepts and that can be reached from `starts` through such cells.
pub(super) fn flood(
    [width, height]: [usize; 2],
    starts: impl IntoIterator<Item = [usize; 2]>,
    passes: impl Fn(usize) -> bool,
) -> Vec<bool> {
    let mut reached = vec![false; width * height];
    let mut pending: Vec<[usize; 2]> = starts.into_iter().collect();
    while let Some([x, y]) = pending.pop() {
        let is_open = |x: usize, y: usize| !reached[y * width + x] && passes(y * width + x);
        if !is_open(x, y) {
            continue;
        }
        let left = (0..x).rfind(|&x| !is_open(x, y)).map_or(0, |x| x + 1);
        let right = (x..width).find(|&x| !is_open(x, y)).unwrap_or(width);
        for next in [y.wrapping_sub(1), y + 1].into_iter().filter(|&next| next < height) {
            let mut was_open = false;
            for x in left..right {
                let open = is_open(x, next);
                if open && !was_open {
                    pending.push([x, next]);
                }
                was_open = open;
            }
        }
        reached[y * width..][left..right].fill(true);
    }
    reached
}
