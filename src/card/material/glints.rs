//! Stars that flare on the frame as the light passes.

use super::Material;
use crate::Tier;
use crate::card::frame::THICKNESS;
use crate::draw::mark::{Colour, Mark, outline};
use crate::draw::math::{ease, off_whole};
use crate::draw::random::Random;

pub(in crate::card) struct Glint {
    x: f32,
    y: f32,
    reach: f32,
    phase: f32,
}

impl Material {
    pub(in crate::card) fn glints(&self) -> Vec<Glint> {
        let count = match self.tier {
            Tier::Legendary => 12,
            Tier::Mythical => 28,
            _ => 0,
        };
        let (page, mut random) = (self.frame.sheet.page(), Random::new(self.seed.into()));
        let glint = |index: usize| {
            // Spread along each side, clear of the corners and the tab.
            let share = ((index / 4) as f32 + random.between(0.15, 0.85)) / (count / 4) as f32;
            let between = |from: f32, to: f32| from + (to - from) * share;
            let inset = THICKNESS - random.between(3.0, 9.0);
            let (x, y) = match index % 4 {
                0 => (between(self.frame.tab.0 + 90.0, page.width - 90.0), inset),
                1 => (page.width - inset, between(90.0, page.height - 90.0)),
                2 => (between(90.0, page.width - 90.0), page.height - inset),
                _ => (inset, between(self.frame.tab.1 + 50.0, page.height - 90.0)),
            };
            let phase = if self.tier == Tier::Mythical { random.unit() } else { self.sweep(x, y) };
            Glint { x, y, reach: random.between(20.0, 29.0), phase }
        };
        (0..count).map(glint).collect()
    }
}

impl Glint {
    pub(in crate::card) fn marks(&self, light: f32) -> impl Iterator<Item = Mark> {
        let reach = self.reach * ease(0.15, 0.0, off_whole(light - self.phase));
        let glow = |share: f32| {
            outline().circle(self.x, self.y, reach * share).fill(Colour::WHITE.faded(0.22))
        };
        let marks = (reach > 1.0).then(|| {
            [glow(0.42), glow(0.26), outline().star(self.x, self.y, reach).fill(Colour::WHITE)]
        });
        marks.into_iter().flatten().flatten()
    }
}
