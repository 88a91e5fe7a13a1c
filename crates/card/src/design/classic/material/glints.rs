//! Stars that flare on the frame as the light passes.

use super::Material;
use crate::Tier;
use crate::design::classic::frame::THICKNESS;
use crate::draw::mark::{Colour, Mark, outline};
use crate::draw::math::{distance_to_integer, ease};
use crate::draw::random::Random;

pub(in crate::design::classic) struct Glint {
    x: f32,
    y: f32,
    reach: f32,
    phase: f32,
}

impl Material {
    pub(in crate::design::classic) fn glints(&self) -> Vec<Glint> {
        let count = match self.tier {
            Tier::Legendary => 12,
            Tier::Mythical => 16,
            _ => 0,
        };
        let (page, mut random) = (self.frame.sheet.page(), Random::new(self.seed.into()));
        let glint = |index: usize| {
            // Spread along each side, clear of the corners and the tab.
            let share = ((index / 4) as f32 + random.between(0.3, 0.7)) / (count / 4) as f32;
            let between = |from: f32, to: f32| from + (to - from) * share;
            let inset = THICKNESS * 0.6;
            let (x, y) = match index % 4 {
                0 => (between(self.frame.tab.0 + 90.0, page.width - 90.0), inset),
                1 => (page.width - inset, between(90.0, page.height - 90.0)),
                2 => (between(90.0, page.width - 90.0), page.height - inset),
                _ => (inset, between(self.frame.tab.1 + 50.0, page.height - 90.0)),
            };
            let phase = if self.tier == Tier::Mythical {
                (index * 7 % count) as f32 / count as f32
            } else {
                self.sweep(x, y)
            };
            Glint { x, y, reach: random.between(15.0, 18.0), phase }
        };
        (0..count).map(glint).collect()
    }
}

impl Glint {
    pub(in crate::design::classic) fn marks(&self, light: f32) -> impl Iterator<Item = Mark> {
        let reach = self.reach * ease(0.13, 0.0, distance_to_integer(light - self.phase));
        let glow = |share: f32| {
            outline().circle(self.x, self.y, reach * share).fill(Colour::WHITE.faded(0.13))
        };
        let marks = (reach > 1.0).then(|| {
            [
                glow(0.5),
                glow(0.38),
                glow(0.27),
                glow(0.17),
                outline().star(self.x, self.y, reach).fill(Colour::WHITE),
            ]
        });
        marks.into_iter().flatten().flatten()
    }
}
