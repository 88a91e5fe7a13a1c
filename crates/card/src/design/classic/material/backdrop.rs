//! What shows behind the subject. It is brightest at the subject, where a photograph's edges are soft.

use std::f32::consts::TAU;

use super::{HUES, Material};
use crate::Tier;
use crate::design::classic::shimmer::{Cell, Grain, RUN, Run};
use crate::draw::math::{
    angle, distance_to_integer, ease, floor, fract, hash, length, mix, ramp, round,
};
use crate::sheet::Sheet;

const RAYS: f32 = 56.0;
const PRISMS: f32 = 30.0;

/// A point in polar coordinates around the centre of the backdrop, behind the subject.
#[derive(Clone, Copy)]
struct Polar {
    turn: f32,
    /// In units of which the window is about 840 across, on either sheet.
    radius: f32,
    /// From 0 at the subject to 1 in the corners.
    far: f32,
    sweep: f32,
}

impl Material {
    #[inline(always)]
    fn polar(&self, x: f32, y: f32) -> Polar {
        let (dx, dy) = (x - self.centre.0, y - self.centre.1);
        let radius = length(dx, dy) * self.spread;
        Polar {
            turn: angle(dx, dy),
            radius,
            far: ease(170.0, 590.0, radius),
            sweep: self.sweep(x, y),
        }
    }

    /// Each arm is a loop with no branch in it, which the compiler turns into vector code.
    pub(in crate::design::classic) fn fill_backdrop(&self, run: Run, cells: &mut [Cell; RUN]) {
        let still = |tone: f32| Grain { tone, ..Grain::default() };
        match self.tier {
            Tier::Ungraded => self.spread_over(run, cells, |_, at| still(0.86 - 0.4 * at.far)),
            Tier::Common => self.spread_over(run, cells, |_, at| still(0.96 - 0.38 * at.far)),
            Tier::Rare => self.spread_over(run, cells, |_, at| {
                let ring = self.edge(
                    distance_to_integer(at.radius / 104.0 + hash(2, 2, self.seed)) * 104.0 - 26.0,
                );
                still(0.95 - 0.56 * at.far + 0.05 * ring)
            }),
            Tier::Epic => self.spread_over(run, cells, |x, at| {
                let crystal = self.crystals.at(x.min(self.art_end), run.y);
                let facet = 0.26 * (hash(crystal.id, 3, self.seed) - 0.5)
                    + 0.14 * self.edge(0.6 - crystal.crack);
                still(0.93 - 0.56 * at.far + facet * (0.2 + at.far))
            }),
            Tier::Legendary if self.is_veil => self.spread_over(run, cells, |_, _| still(0.82)),
            Tier::Legendary => self.spread_over(run, cells, |_, at| {
                let (ray, far) = (self.ray(at), at.far);
                Grain {
                    gain: 0.34 * far * ray,
                    phase: at.sweep,
                    ..still(0.95 - 0.66 * far + (0.04 + 0.2 * far) * ray)
                }
            }),
            Tier::Mythical if self.is_veil => {
                self.spread_over(run, cells, |_, at| self.prisms(at, 0.0).0)
            }
            Tier::Mythical => self.spread_over(run, cells, |_, at| {
                let night =
                    Grain { ramp: 0.8 * HUES, ..still(0.97 - 0.8 * ease(130.0, 440.0, at.radius)) };
                let (back, back_cover) = self.prisms(at, 0.5);
                laid(
                    self.prisms(at, 0.0),
                    laid((Grain { tone: back.tone * 0.62, swing: 0.0, ..back }, back_cover), night),
                )
            }),
        }
    }

    #[inline(always)]
    fn spread_over(
        &self,
        run: Run,
        cells: &mut [Cell; RUN],
        pattern: impl Fn(f32, Polar) -> Grain,
    ) {
        // Near the name, the backdrop moves to darker tones of its own ramp, so it darkens without
        // losing its colour.
        let is_card = self.frame.sheet == Sheet::Card;
        let dusk = if is_card { ease(self.name.y - 190.0, self.name.y + 20.0, run.y) } else { 0.0 };
        let motion = ramp(0.9, 0.3, dusk);
        for (cell, x) in cells.iter_mut().zip(&run.xs) {
            let grain = pattern(*x, self.polar(*x, run.y));
            let tone = mix(grain.tone, 0.22, 0.72 * dusk);
            *cell = Grain { tone, gain: grain.gain * motion, swing: grain.swing * motion, ..grain }
                .into();
        }
    }

    /// 1 on a ray, and 0 between rays. The rays taper outward, and alternate between long and
    /// short.
    #[inline(always)]
    fn ray(&self, at: Polar) -> f32 {
        let around = at.turn * RAYS + hash(1, 1, self.seed);
        let (long, short) = (ramp(900.0, 120.0, at.radius), ramp(540.0, 120.0, at.radius));
        let width = 0.42 * if round(around) & 1 == 0 { long } else { short };
        self.edge((width - distance_to_integer(around)) * (TAU / RAYS) * at.radius - 0.5)
    }

    /// A ring of crystals that point in from the frame, and how much of this point they cover.
    #[inline(always)]
    fn prisms(&self, at: Polar, stagger: f32) -> (Grain, f32) {
        let around = (at.turn + 0.5) * PRISMS + stagger;
        let across = (fract(around) - 0.5) * (TAU / PRISMS) * at.radius;
        // The ring wraps around, so the last half crystal is part of the first crystal.
        let index = if floor(around) == PRISMS as i32 { 0 } else { floor(around) };
        let tip = 308.0 - 80.0 * stagger + 50.0 * hash(index, 4, self.seed);
        let depth = at.radius - tip;
        let margin = (0.4 * depth).min(0.5 * (TAU / PRISMS) * at.radius + 0.6) - across.abs();
        // A pale etched edge, which also hides the step from one hue to the next.
        let facet = mix(0.34, 0.6, self.edge(across)) + 0.3 * ramp(220.0, 0.0, depth);
        let grain = Grain {
            ramp: ((index as f32 - stagger) * (3.0 / PRISMS)
                + at.radius / 900.0
                + hash(0, 0, self.seed))
                * HUES,
            tone: mix(facet, 0.97, self.edge(1.3 - margin)),
            swing: 20.0,
            phase: if index & 1 == 0 { at.sweep } else { -at.sweep },
            ..Grain::default()
        };
        (grain, self.edge(margin))
    }

    /// How much of the foil shows through a portrait's own backdrop, along a row.
    pub(in crate::design::classic) fn veil(&self, xs: &[f32], y: f32) -> Vec<f32> {
        let points = xs.iter().map(|&x| self.polar(x, y));
        if self.tier == Tier::Mythical {
            points.map(|at| 0.7 * self.prisms(at, 0.0).1 * ease(370.0, 470.0, at.radius)).collect()
        } else {
            points.map(|at| 0.55 * ease(330.0, 500.0, at.radius) * self.ray(at)).collect()
        }
    }
}

/// Lays the grain `top` over `under`. `cover` is the share that `top` covers, from 0 to 1.
#[inline(always)]
fn laid((top, cover): (Grain, f32), under: Grain) -> Grain {
    let pick = |top: f32, under: f32| if cover > 0.5 { top } else { under };
    Grain {
        tone: mix(under.tone, top.tone, cover),
        ramp: pick(top.ramp, under.ramp),
        swing: pick(top.swing, under.swing),
        phase: pick(top.phase, under.phase),
        ..Grain::default()
    }
}
