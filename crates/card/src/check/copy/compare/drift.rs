//! What changes slowly across a photograph: its shading, its focus, and the bend of its lens.
//!
//! Each is fitted over a window far wider than a letter, and within limits, so none can explain a
//! changed letter away.

use super::CELL;
use super::image::{Image, Pixel, all};
use super::least_squares::LeastSquares;

/// The standard deviation of the window, in squares of 2×2 cells: a twentieth of a card's width.
const WINDOW: f32 = 3.0;
/// The most gain, shift across and down (in pixels), and extra blur that are allowed for.
const MOST: [f32; 4] = [0.35, 1.5, 1.5, 0.3];
const MOST_OFFSET: f32 = 30.0;

/// For each pixel of a card: its brightness, its slopes across and down, and its curvature. A
/// small change of gain, place or focus adds a multiple of one of these.
pub(super) fn terms(card: &Image) -> Image {
    let light = |x: usize, y: usize| card.get(x, y).to_array()[0];
    Image::from_fn(card.size(), |x, y| {
        let (left, right) = (light(x.saturating_sub(1), y), light(x + 1, y));
        let (above, below) = (light(x, y.saturating_sub(1)), light(x, y + 1));
        let curvature = left + right + above + below - 4.0 * light(x, y);
        Pixel::from_array([light(x, y), (right - left) / 2.0, (below - above) / 2.0, curvature])
    })
}

/// How the copy's brightness differs from the card's around each cell.
pub(super) struct Drift {
    /// The multiple of each of the [`terms`].
    pub(super) shares: Image,
    /// What is added besides, in the first of a pixel's numbers.
    pub(super) offsets: Image,
}

impl Drift {
    /// `weight` says how much each cell counts, from 0 to 1.
    pub(super) fn fit(
        copy: &Image,
        terms: &Image,
        weight: &(dyn Fn(usize, usize) -> f32 + Sync),
    ) -> Self {
        const SUMS: usize = 7;
        let (side, cells) = (2 * CELL, (terms.width / CELL, terms.height / CELL));
        let size = (cells.0 / 2, cells.1 / 2);
        let side_by_side = Image::from_rows((size.0 * SUMS, size.1), &|row, sums| {
            for y in row * side..(row + 1) * side {
                let runs = copy.row(y).chunks(CELL).zip(terms.row(y).chunks(CELL));
                for (cell, (found, terms)) in runs.enumerate() {
                    let mut own = [Pixel::ZERO; SUMS];
                    for (found, &terms) in found.iter().zip(terms) {
                        let [a, b, c, d] = terms.to_array();
                        let error = found.to_array()[0] - a;
                        for (sum, factor) in own.iter_mut().zip([a, b, c, d, 1.0, error]) {
                            *sum += terms * all(factor);
                        }
                        own[6] += Pixel::from_array([1.0, error, 0.0, 0.0]);
                    }
                    let share = all(weight(cell, y / CELL) / (side * side) as f32);
                    let sums = sums[cell / 2 * SUMS..].iter_mut();
                    sums.zip(own).for_each(|(sum, own)| *sum += own * share);
                }
            }
        });
        let sums: [Image; SUMS] = std::array::from_fn(|sum| {
            Image::from_fn(size, |x, y| side_by_side.get(x * SUMS + sum, y)).blurred(WINDOW)
        });
        let solved = Image::from_rows((size.0 * 2, size.1), &|y, row| {
            for (x, out) in row.chunks_mut(2).enumerate() {
                let [a, b, c, d, plain, targets, [count, error, ..]] =
                    std::array::from_fn(|sum| sums[sum].get(x, y).to_array());
                let longer = |[a, b, c, d]: [f32; 4], last: f32| [a, b, c, d, last];
                let products = [a, b, c, d, plain].map(|row| longer(row, count));
                let fit = LeastSquares { products, targets: longer(targets, error) };
                let [gain, across, down, blur, offset] = fit.solve([12.0, 0.3, 0.3, 3.0, 0.003]);
                let most = Pixel::from_array(MOST);
                out[0] = Pixel::from_array([gain, across, down, blur]).min(most).max(-most);
                out[1] = all(offset.clamp(-MOST_OFFSET, MOST_OFFSET));
            }
        });
        let [shares, offsets] = [0, 1].map(|half| {
            let coarse = Image::from_fn(size, |x, y| solved.get(2 * x + half, y));
            Image::from_fn(cells, |x, y| coarse.between([x, y].map(|at| (at as f32 + 0.5) / 2.0)))
        });
        Self { shares, offsets }
    }

    /// The largest shift, in pixels.
    pub(super) fn shift(&self) -> f32 {
        let shift = |shares: &Pixel| shares.abs().to_array()[1].max(shares.abs().to_array()[2]);
        self.shares.pixels.iter().map(shift).fold(0.0, f32::max)
    }
}
