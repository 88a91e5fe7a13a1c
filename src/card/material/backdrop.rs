//! What shows behind the subject. It is brightest at the subject, where a photograph's edges are soft.

use super::{HUES, Material};
use crate::Tier;
use crate::draw::foil::Grain;
use crate::draw::math::{angle, cos, ease, hash, length, off_whole, ramp};

const RAYS: f32 = 26.0;

impl Material {
    /// `inset` is the distance from the frame.
    pub(super) fn backdrop(&self, x: f32, y: f32, inset: f32) -> Grain {
        let (dx, dy) = (x - self.centre.0, y - self.centre.1);
        let radius = length(dx, dy);
        let far = ease(130.0, 600.0, radius);
        let still = |tone: f32| Grain { tone, ..Grain::default() };
        match self.tier {
            Tier::Ungraded => still(0.86 - 0.36 * far),
            Tier::Common => still(0.96 - 0.36 * far),
            Tier::Rare => {
                let ring =
                    self.edge(off_whole(radius / 104.0 + hash(2, 2, self.seed)) * 104.0 - 26.0);
                still(0.95 - 0.44 * far + 0.035 * ring)
            }
            Tier::Epic => {
                let crystal = self.crystals.at(x, y);
                let facet = 0.16 * (hash(crystal.id, 3, self.seed) - 0.5)
                    + 0.16 * self.edge(0.7 - crystal.crack);
                still(0.93 - 0.46 * far + facet * (0.3 + far))
            }
            Tier::Legendary => {
                let ray = self.ray(dx, dy, radius);
                let tone =
                    if self.is_veil { 0.88 } else { 0.95 - 0.44 * far + (0.05 + 0.12 * far) * ray };
                let gain = if ray > 0.5 && !self.is_veil { 0.1 * far } else { 0.0 };
                Grain { tone, gain, phase: self.sweep(x, y), ..Grain::default() }
            }
            Tier::Mythical => {
                let turn = angle(dx, dy);
                let etching = ease(0.75, 1.0, cos(radius / 15.0 + 0.5 * cos(turn * 12.0)))
                    * ramp(1.6, 0.8, self.blur);
                Grain {
                    ramp: (turn + radius / 900.0 + hash(0, 0, self.seed)) * HUES,
                    tone: 0.95 - 0.38 * far
                        + (0.06 * self.ray(dx, dy, radius) + 0.07 * etching) * far,
                    swing: 14.0 * ease(44.0, 0.0, inset),
                    phase: self.sweep(x, y),
                    ..Grain::default()
                }
            }
        }
    }

    /// 1 on a ray, and 0 between two.
    fn ray(&self, dx: f32, dy: f32, radius: f32) -> f32 {
        let from_edge = 0.25 - off_whole(angle(dx, dy) * RAYS + hash(1, 1, self.seed));
        self.edge(from_edge / RAYS * std::f32::consts::TAU * radius)
    }

    /// Whether this tier veils a portrait's own backdrop.
    pub(in crate::card) fn veils(&self) -> bool {
        self.is_veil && self.tier >= Tier::Legendary
    }

    /// How much of the foil shows through a portrait's own backdrop.
    pub(in crate::card) fn veil(&self, x: f32, y: f32) -> f32 {
        let (dx, dy) = (x - self.centre.0, y - self.centre.1);
        let radius = length(dx, dy);
        let far = ease(self.centre.1 * 0.66, self.centre.1 * 1.5, radius);
        if self.tier == Tier::Mythical { 0.8 * far } else { 0.5 * far * self.ray(dx, dy, radius) }
    }
}
