//! How far each cell of a copy is from the card, as a share of what an honest copy may be.
//!
//! Codecs and cameras err most where the card itself has the most contrast, so each limit grows
//! with the contrast around its cell. On small text, the limit is about half of what one changed
//! digit makes. `docs/performance.md` says how the limits were measured.

use super::CELL;
use super::drift::Drift;
use super::image::{Image, Pixel, all};

/// What a cell of the card shows.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(super) enum Zone {
    /// It is not compared.
    Unseen,
    /// Small text.
    Text,
    /// The rest of what is printed, which no light changes.
    Panel,
    /// The portrait and the foil.
    Art,
}

/// A limit in levels of 255: a fixed part, and a share of the contrast around the cell.
type Limit = (f32, f32);

impl Zone {
    /// The limits for the worst pixel's brightness, the mean brightness, the mean colour, and fine
    /// detail that the card lacks.
    fn limits(self) -> [Limit; 4] {
        match self {
            Self::Text => [(10.0, 0.19), (7.0, 0.1), (14.0, 0.35), (22.0, 0.25)],
            Self::Panel => [(12.0, 0.3), (7.0, 0.12), (14.0, 0.35), (22.0, 0.25)],
            _ => [(22.0, 0.4), (15.0, 0.22), (18.0, 0.4), (28.0, 0.3)],
        }
    }
}

/// For each cell, the range of the pixels in it and in the eight cells around it.
pub(super) fn contrast(picture: &Image) -> Image {
    let cells = (picture.width / CELL, picture.height / CELL);
    let [highest, lowest] = [1.0, -1.0].map(|sign| {
        let own = Image::from_rows(cells, &|row, cells| {
            cells.fill(all(f32::MIN));
            for y in row * CELL..(row + 1) * CELL {
                for (most, run) in cells.iter_mut().zip(picture.row(y).chunks(CELL)) {
                    run.iter().for_each(|&pixel| *most = most.fast_max(pixel * all(sign)));
                }
            }
        });
        Image::from_fn(cells, |x, y| {
            let near =
                |at: usize| own.get((x + at % 3).saturating_sub(1), (y + at / 3).saturating_sub(1));
            (0..9).map(near).fold(all(f32::MIN), Pixel::fast_max)
        })
    });
    Image::from_fn(cells, |x, y| highest.get(x, y) + lowest.get(x, y))
}

/// A drawn card, blurred as much as its copy is, with its colour split from its brightness.
pub(super) struct Expected {
    pub(super) card: Image,
    pub(super) terms: Image,
    pub(super) contrast: Image,
    pub(super) zones: Vec<Zone>,
    /// 1 for a sharp copy. A blur weakens a changed letter, so the limit on text falls with this.
    pub(super) sharpness: f32,
}

impl Expected {
    pub(super) fn zone(&self, x: usize, y: usize) -> Zone {
        self.zones[y * self.contrast.width + x]
    }

    /// Holds a clean copy's letters to a tighter limit, which is three times the score that one in
    /// twenty of its lettered cells exceeds. A noisy copy never gets a looser limit.
    pub(super) fn tighten(&self, scores: &mut Image) {
        let cells = self.zones.iter().zip(&self.contrast.pixels);
        let is_lettered = cells.map(|(&zone, it)| zone == Zone::Text && it.to_array()[0] > 40.0);
        let pairs = scores.pixels.iter_mut().zip(is_lettered);
        let lettered: Vec<&mut Pixel> = pairs.filter(|(_, is)| *is).map(|(cell, _)| cell).collect();
        let usual = percentile(&mut lettered.iter().map(|cell| cell.to_array()[0]), 95);
        let share = (3.0 * usual).clamp(0.65, 1.0);
        lettered
            .into_iter()
            .for_each(|cell| *cell *= Pixel::from_array([1.0 / share, 1.0, 1.0, 1.0]));
    }

    /// The score that a third of the compared cells are under, which measures the copy's damage.
    pub(super) fn noise(&self, scores: &Image) -> f32 {
        let seen = scores.pixels.iter().zip(&self.zones).filter(|(_, zone)| **zone != Zone::Unseen);
        percentile(&mut seen.map(|(&cell, _)| gravest(cell)), 33)
    }

    /// For each cell, each of the four differences as a share of its limit.
    pub(super) fn scores(&self, copy: &Image, drift: &Drift) -> Image {
        let cells = self.contrast.size();
        // Each cell's mean difference, and beside it the worst pixel's.
        let errors = Image::from_rows((2 * cells.0, cells.1), &|row, out| {
            for (column, out) in out.chunks_mut(2).enumerate() {
                if self.zone(column, row) == Zone::Unseen {
                    continue;
                }
                let shares = drift.shares.get(column, row);
                let offset = drift.offsets.get(column, row).to_array()[0];
                let (gain, mut sum, mut worst) = (1.0 + shares.to_array()[0], Pixel::ZERO, 0.0);
                for y in row * CELL..(row + 1) * CELL {
                    let [found, drawn, terms] = [copy, &self.card, &self.terms]
                        .map(|it| &it.row(y)[column * CELL..][..CELL]);
                    for ((&found, &drawn), &terms) in found.iter().zip(drawn).zip(terms) {
                        let [_, across, down, blur] = (terms * shares).to_array();
                        let added =
                            Pixel::from_array([across + down + blur + offset, 0.0, 0.0, 0.0]);
                        let error = found - added - drawn * all(gain);
                        sum += error;
                        worst = f32::max(worst, error.to_array()[0].abs());
                    }
                }
                out[0] = sum * all(1.0 / (gain * (CELL * CELL) as f32));
                out[1] = all(worst / gain);
            }
        });
        let means = Image::from_fn(cells, |x, y| errors.get(2 * x, y)).blurred(0.55);
        Image::from_fn(cells, |x, y| {
            let zone = self.zone(x, y);
            if zone == Zone::Unseen {
                return Pixel::ZERO;
            }
            let [light, blue, red, detail] = means.get(x, y).to_array();
            let worst = errors.get(2 * x + 1, y).to_array()[0];
            let found = [worst, light.abs(), blue.abs().max(red.abs()), detail];
            let [contrast, blue, red, _] = self.contrast.get(x, y).to_array();
            // Cameras shift strong colours, and show a screen's own pixels in its bright parts.
            let [level, own_blue, own_red, _] =
                self.card.get(x * CELL + CELL / 2, y * CELL + CELL / 2).abs().to_array();
            let colour = blue.max(red) + 0.4 * own_blue.max(own_red) + 0.1 * contrast;
            let contrasts = [contrast, contrast, colour, contrast + 0.5 * level];
            let mut limits = zone.limits();
            if zone == Zone::Text {
                limits[0] = (limits[0].0 * self.sharpness, limits[0].1 * self.sharpness);
            }
            Pixel::from_array(std::array::from_fn(|i| {
                found[i] / (limits[i].0 + limits[i].1 * contrasts[i])
            }))
        })
    }
}

/// The gravest of a cell's four scores.
#[inline]
pub(super) fn gravest(scores: Pixel) -> f32 {
    scores.to_array().into_iter().fold(0.0, f32::max)
}

/// The score that `percent` of the scores are under, to a hundredth, and at most 2.
fn percentile(scores: &mut dyn Iterator<Item = f32>, percent: i32) -> f32 {
    const STEPS: usize = 200;
    let mut counts = [0; STEPS];
    scores.for_each(|score| counts[((score * 100.0) as usize).min(STEPS - 1)] += 1);
    let mut left = counts.iter().sum::<i32>() * percent / 100;
    let is_reached = |count: &i32| {
        left -= count;
        left < 0
    };
    counts.iter().position(is_reached).unwrap_or(STEPS) as f32 / 100.0
}
