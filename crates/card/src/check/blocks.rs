//! Comparing a frame decoded from a lossy file with a fresh render of that frame.
//!
//! A small window slides over the frame and averages the absolute difference of each pixel, so a
//! forger cannot cancel a bright change with a dark change beside it. Codecs preserve text far
//! better than glitter, so text has a tighter limit. Large blocks are compared too, to catch a
//! wide, faint tint.

use crate::draw::mark::scaled;
use crate::draw::scene::{PixelRect, Pixels};

/// The side of a cell, in pixels. Codecs store one colour per cell. A window is 2×2 cells.
const CELL: usize = 2;
/// The side of a large block, in cells.
const BLOCK: usize = 8;

/// Differences in brightness and in colour, in levels of 255.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Differences {
    /// In a window that touches text.
    pub(super) text: [i32; 2],
    /// In any other window.
    pub(super) art: [i32; 2],
    /// Between the means of a large block.
    pub(super) tint: [i32; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub(super) most: Differences,
    /// The format has no transparency, and shows black instead.
    pub(super) is_opaque: bool,
}

/// The rectangles of a frame that are not compared like the rest.
#[derive(Default)]
pub(super) struct Zones {
    pub(super) text: Vec<PixelRect>,
    /// Rectangles that are not compared at all.
    pub(super) hidden: Vec<PixelRect>,
}

/// The differences between found and drawn pixels, summed over a cell or a block.
#[derive(Clone, Copy, Default)]
struct Sums {
    /// The absolute difference in brightness.
    absolute: i32,
    /// The signed differences in brightness, red minus brightness, blue minus brightness, and
    /// opacity.
    signed: [i32; 4],
}

impl Sums {
    fn add(&mut self, other: Self) {
        self.absolute += other.absolute;
        self.signed = std::array::from_fn(|i| self.signed[i] + other.signed[i]);
    }

    fn colour(self) -> i32 {
        let [_, red, blue, opacity] = self.signed.map(i32::abs);
        red.max(blue).max(opacity)
    }
}

impl Tolerance {
    /// The corner of the first window or block that differs too much. Raises `worst` to the largest
    /// differences seen so far. Any pixel of `found` beyond the drawn picture must be black.
    pub(super) fn first_difference(
        self,
        (drawn, found): (Pixels<'_>, Pixels<'_>),
        zones: &Zones,
        worst: &mut Differences,
    ) -> Option<(usize, usize)> {
        let (columns, rows) = (found.width.div_ceil(CELL), found.height().div_ceil(CELL));
        let (mut above, mut cells) = (vec![[0; 2]; columns], vec![Sums::default(); columns]);
        let mut blocks = vec![Sums::default(); columns.div_ceil(BLOCK)];
        let exceeds = |worst: &mut [i32; 2], most: [i32; 2], sums: [i32; 2], side: usize| {
            let means = sums.map(|sum| sum / (side * side) as i32);
            *worst = [worst[0].max(means[0]), worst[1].max(means[1])];
            means[0] > most[0] || means[1] > most[1]
        };
        for row in 0..rows {
            cells.fill(Sums::default());
            for y in row * CELL..((row + 1) * CELL).min(found.height()) {
                let expected = if y < drawn.height() { drawn.row(y) } else { &[] };
                self.add_row(&mut cells, expected, found.row(y));
            }
            let [is_text, is_hidden] =
                [&zones.text, &zones.hidden].map(|rects| touched(rects, row, columns));
            let mut left = [0; 2];
            for (column, &cell) in cells.iter().enumerate() {
                let cell = if is_hidden[column] { Sums::default() } else { cell };
                blocks[column / BLOCK].add(cell);
                let own = [cell.absolute, cell.colour()];
                let pair = [0, 1].map(|i| own[i] + above[column][i]);
                let window = [0, 1].map(|i| pair[i] + left[i]);
                (above[column], left) = (own, pair);
                let is_over = match is_text[column] {
                    true => exceeds(&mut worst.text, self.most.text, window, 2 * CELL),
                    false => exceeds(&mut worst.art, self.most.art, window, 2 * CELL),
                };
                if is_over {
                    return Some((column * CELL, row * CELL));
                }
            }
            if (row + 1).is_multiple_of(BLOCK) || row + 1 == rows {
                for (index, block) in blocks.iter_mut().map(std::mem::take).enumerate() {
                    let sums = [block.signed[0].abs(), block.colour()];
                    if exceeds(&mut worst.tint, self.most.tint, sums, BLOCK * CELL) {
                        return Some((index * BLOCK * CELL, row * CELL));
                    }
                }
            }
        }
        None
    }

    fn add_row(self, cells: &mut [Sums], drawn: &[[u8; 4]], found: &[[u8; 4]]) {
        let shown = |[r, g, b, a]: [u8; 4]| match a {
            255 => [r, g, b, a],
            _ => [scaled(r, a), scaled(g, a), scaled(b, a), if self.is_opaque { 255 } else { a }],
        };
        for (x, &pixel) in found.iter().enumerate() {
            let (was, is) = (shown(drawn.get(x).copied().unwrap_or([0; 4])), shown(pixel));
            let [r, g, b, a] = std::array::from_fn(|i| i32::from(is[i]) - i32::from(was[i]));
            let light = (77 * r + 150 * g + 29 * b) / 256;
            let signed = [light, r - light, b - light, a];
            cells[x / CELL].add(Sums { absolute: light.abs(), signed });
        }
    }
}

/// For each cell of a row, whether it touches one of the rectangles.
fn touched(rects: &[PixelRect], row: usize, columns: usize) -> Vec<bool> {
    let mut cells = vec![false; columns];
    for (xs, _) in rects.iter().filter(|(_, ys)| ys.start < (row + 1) * CELL && row * CELL < ys.end)
    {
        let end = xs.end.div_ceil(CELL).min(columns);
        cells[(xs.start / CELL).min(end)..end].fill(true);
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a change to the brightness of each pixel of a grey 16×16 picture is caught.
    fn is_caught(zones: &Zones, change: impl Fn(usize, usize) -> i32) -> bool {
        let most = Differences { text: [20, 96], art: [44, 96], tint: [14, 28] };
        let grey = |level: i32| [level as u8, level as u8, level as u8, 255];
        let drawn = [grey(128); 256];
        let found: [_; 256] = std::array::from_fn(|at| grey(128 + change(at % 16, at / 16)));
        let [drawn, found] = [&drawn, &found].map(|pixels| Pixels { width: 16, pixels });
        let tolerance = Tolerance { most, is_opaque: true };
        tolerance.first_difference((drawn, found), zones, &mut Differences::default()).is_some()
    }

    #[test]
    fn changes_that_cancel_each_other_are_caught() {
        let checks = |size: i32| move |x: usize, y: usize| size * (1 - 2 * ((x + y) % 2) as i32);
        assert!(is_caught(&Zones::default(), checks(45)));
        assert!(!is_caught(&Zones::default(), checks(44)));
    }

    #[test]
    fn a_change_is_caught_wherever_it_lies_against_the_blocks() {
        for start in (0..=12).step_by(CELL) {
            let patch =
                |x, y| if [x, y].iter().all(|at| (start..start + 4).contains(at)) { 45 } else { 0 };
            assert!(is_caught(&Zones::default(), patch), "{start}");
        }
    }

    #[test]
    fn text_is_held_more_tightly_and_a_hidden_part_not_at_all() {
        let (rect, patch) =
            (vec![(4..8, 4..8)], |x: usize, y: usize| i32::from(x / 4 == 1 && y / 4 == 1));
        assert!(!is_caught(&Zones::default(), |x, y| 21 * patch(x, y)));
        assert!(is_caught(&Zones { text: rect.clone(), hidden: vec![] }, |x, y| 21 * patch(x, y)));
        assert!(!is_caught(&Zones { text: vec![], hidden: rect }, |x, y| 120 * patch(x, y)));
    }

    #[test]
    fn a_wide_faint_tint_is_caught() {
        assert!(
            !is_caught(&Zones::default(), |_, _| 14) && is_caught(&Zones::default(), |_, _| 15)
        );
    }
}
