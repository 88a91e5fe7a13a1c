//! The fine rosette in the panel, as on a banknote. The key decides its lobes and its weave.

use crate::draw::mark::{Colour, Mark, outline};
use crate::draw::math::{cos, sin};
use crate::draw::random::Random;

const RINGS: usize = 4;
const STRANDS: usize = 5;
const POINTS_A_LOBE: usize = 20;

/// White lines, whose opacity says how strongly they are to be inked.
pub(super) fn marks(seed: u64, (x, y): (f32, f32), reach: f32) -> Vec<Mark> {
    let mut random = Random::new(seed);
    let (petals, turn) = (5 + random.below(7), random.unit());
    let ring = |ring: usize| {
        let radius = reach * (0.4 + 0.6 * ring as f32 / (RINGS - 1) as f32);
        let lobes = petals * (1 + random.below(2) + ring.div_ceil(2));
        let (wave, swell) =
            (reach * random.between(0.06, 0.1), reach * random.between(0.015, 0.05));
        let points = lobes * POINTS_A_LOBE;
        let strand = |strand: usize| {
            (0..points).map(move |point| {
                let at = point as f32 / points as f32;
                let out = radius
                    + wave * sin(at * lobes as f32 + strand as f32 / STRANDS as f32)
                    + swell * cos(at * petals as f32);
                (x + out * cos(at + turn), y + out * sin(at + turn))
            })
        };
        let weave = (0..STRANDS).fold(outline(), |weave, index| weave.polygon(strand(index)));
        weave.stroke(Colour::WHITE.faded(1.0 - 0.14 * ring as f32), 0.95)
    };
    (0..RINGS).filter_map(ring).collect()
}
