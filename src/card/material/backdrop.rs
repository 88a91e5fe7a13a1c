//! What shows behind the subject. It is brightest at the subject, where a photograph's edges are soft.

use std::f32::consts::TAU;

use super::{HUES, Material};
use crate::Tier;
use crate::card::frame::Sheet;
use crate::draw::foil::Grain;
use crate::draw::math::{angle, ease, floor, fract, hash, length, mix, off_whole, ramp};

const RAYS: f32 = 56.0;
const PRISMS: f32 = 34.0;

/// A point, seen from behind the subject.
#[derive(Clone, Copy)]
struct Polar {
    dx: f32,
    dy: f32,
    /// In units of which the window is about 840 across, on either sheet.
    radius: f32,
}

impl Material {
    fn polar(&self, x: f32, y: f32) -> Polar {
        let (dx, dy) = (x - self.centre.0, y - self.centre.1);
        Polar { dx, dy, radius: length(dx, dy) * self.spread }
    }

    pub(in crate::card) fn backdrop(&self, x: f32, y: f32) -> Grain {
        let at = self.polar(x, y);
        let far = ease(170.0, 590.0, at.radius);
        // It sinks down its own ramp towards the name, which keeps its colour as it darkens.
        let dusk = if self.frame.sheet == Sheet::Card {
            ease(self.name.y - 190.0, self.name.y + 20.0, y)
        } else {
            0.0
        };
        let grain = self.pattern(x, y, at, far);
        let motion = ramp(0.9, 0.3, dusk);
        Grain {
            tone: mix(grain.tone, 0.22, 0.72 * dusk),
            gain: grain.gain * motion,
            swing: grain.swing * motion,
            ..grain
        }
    }

    fn pattern(&self, x: f32, y: f32, at: Polar, far: f32) -> Grain {
        let still = |tone: f32| Grain { tone, ..Grain::default() };
        match self.tier {
            Tier::Ungraded => still(0.86 - 0.4 * far),
            Tier::Common => still(0.96 - 0.38 * far),
            Tier::Rare => {
                let ring =
                    self.edge(off_whole(at.radius / 104.0 + hash(2, 2, self.seed)) * 104.0 - 26.0);
                still(0.95 - 0.56 * far + 0.03 * ring)
            }
            Tier::Epic => {
                let crystal = self.crystals.at(x, y);
                let facet = 0.26 * (hash(crystal.id, 3, self.seed) - 0.5)
                    + 0.14 * self.edge(0.6 - crystal.crack);
                still(0.93 - 0.56 * far + facet * (0.2 + far))
            }
            Tier::Legendary => {
                let ray = self.ray(at);
                let tone =
                    if self.is_veil { 0.82 } else { 0.95 - 0.66 * far + (0.04 + 0.2 * far) * ray };
                Grain {
                    tone,
                    gain: if self.is_veil { 0.0 } else { 0.34 * far * ray },
                    phase: self.sweep(x, y),
                    ..Grain::default()
                }
            }
            Tier::Mythical => {
                let (prism, cover) = self.prism_shard(at, self.sweep(x, y));
                let night = Grain {
                    ramp: 0.8 * HUES,
                    tone: 0.97 - 0.9 * ease(130.0, 470.0, at.radius),
                    ..Grain::default()
                };
                let tone =
                    if self.is_veil { prism.tone } else { mix(night.tone, prism.tone, cover) };
                Grain { tone, ..if cover > 0.25 || self.is_veil { prism } else { night } }
            }
        }
    }

    /// 1 on a ray, and 0 between two. They taper outward, and are long and short in turn.
    fn ray(&self, at: Polar) -> f32 {
        let around = angle(at.dx, at.dy) * RAYS + hash(1, 1, self.seed);
        let tip = if floor(around + 0.5) & 1 == 0 { 900.0 } else { 540.0 };
        self.edge(
            (0.42 * ramp(tip, 120.0, at.radius) - off_whole(around)) / RAYS * TAU * at.radius - 0.5,
        )
    }

    /// A splinter of prism that points in from the frame, and how much of this point it covers.
    fn prism_shard(&self, at: Polar, sweep: f32) -> (Grain, f32) {
        let turn = angle(at.dx, at.dy) + 0.5;
        let (index, across) = (floor(turn * PRISMS), fract(turn * PRISMS) - 0.5);
        let tip = 310.0 + 55.0 * (index & 1) as f32 + 50.0 * hash(index, 4, self.seed);
        let grown = ramp(tip, tip + 150.0, at.radius);
        let to_units = TAU * at.radius / PRISMS;
        let margin = (0.5 * grown - across.abs()) * to_units - 0.6;
        let facet = mix(0.36, 0.62, self.edge(across * to_units));
        let grain = Grain {
            ramp: (index as f32 / PRISMS * 3.0 + at.radius / 900.0 + hash(0, 0, self.seed)) * HUES,
            tone: facet + 0.3 * ramp(tip + 220.0, tip, at.radius),
            swing: 20.0,
            phase: if index & 1 == 0 { sweep } else { -sweep },
            ..Grain::default()
        };
        (grain, self.edge(margin))
    }

    /// Whether this tier veils a portrait's own backdrop.
    pub(in crate::card) fn veils(&self) -> bool {
        self.is_veil && self.tier >= Tier::Legendary
    }

    /// How much of the foil shows through a portrait's own backdrop.
    pub(in crate::card) fn veil(&self, x: f32, y: f32) -> f32 {
        let at = self.polar(x, y);
        if self.tier == Tier::Mythical {
            0.85 * self.prism_shard(at, 0.0).1 * ease(330.0, 430.0, at.radius)
        } else {
            0.7 * ease(250.0, 470.0, at.radius) * self.ray(at)
        }
    }
}
