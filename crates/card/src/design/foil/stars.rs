//! The brightest flakes and facets, which flare into stars as the light passes.

use super::material::Material;
use super::shape::{Shape, THICKNESS};
use crate::Tier;
use crate::draw::mark::{Area, over};
use crate::draw::math::{distance_to_integer, ease, length, round};
use crate::draw::random::Random;

pub(super) struct Star {
    centre: (f32, f32),
    reach: f32,
    /// Like a [`super::surface::Texel`]'s angle: the star is lit when the angle is a whole number.
    angle: f32,
    groove: (f32, f32),
}

#[derive(Default)]
pub(super) struct Stars {
    pub(super) on_backdrop: Vec<Star>,
    pub(super) on_jewels: Vec<Star>,
}

impl Stars {
    pub(super) fn new(tier: Tier, shape: &Shape, material: &Material, seed: u64) -> Self {
        let (count, reach) = match tier {
            Tier::Epic => (8, 26.0_f32),
            Tier::Legendary => (18, 36.0),
            Tier::Mythical => (40, 50.0),
            _ => return Self::default(),
        };
        let mut random = Random::new(seed);
        let star = |random: &mut Random, centre, reach| Star {
            centre,
            reach,
            angle: random.between(-0.36, 0.16),
            groove: (0.3, random.between(-0.12, 0.12)),
        };
        let on_jewels = (material.jewels().into_iter())
            .map(|jewel| {
                star(
                    &mut random,
                    (jewel.centre.0 - 6.0, jewel.centre.1 - 7.0),
                    reach.min(THICKNESS),
                )
            })
            .collect();
        // Up each side and over the top, where a subject leaves the backdrop in view.
        let art = shape.clear_art().grown(-22.0);
        let scattered = |index: usize| {
            let (side, down) = (
                if index.is_multiple_of(2) { -1.0 } else { 1.0 },
                (index as f32 + random.unit()) / count as f32,
            );
            let out = 0.5 - random.unit() * (0.4 - 0.25 * ease(0.0, 0.3, down));
            let (centre, size) = (
                (art.centre().0 + side * out * art.width, art.y + down * art.height * 0.92),
                random.unit(),
            );
            star(&mut random, centre, reach * (0.4 + 0.8 * size * size))
        };
        Self { on_backdrop: (0..count).map(scattered).collect(), on_jewels }
    }
}

impl Star {
    /// Paints the star's part of the row at `y`, which is in design units.
    pub(super) fn paint(&self, y: f32, row: &mut [[u8; 4]], tilt: (f32, f32), scale: f32) {
        let down = (y - self.centre.1).abs();
        if down >= self.reach {
            return;
        }
        let angle = self.angle + self.groove.0 * tilt.0 + self.groove.1 * tilt.1;
        let reach = self.reach * ease(0.2, 0.02, distance_to_integer(angle));
        if down >= reach {
            return;
        }
        let span = Area::new(self.centre.0, 0.0, 0.0, 0.0).grown(reach);
        let columns =
            (span.x * scale) as usize..((span.right() * scale) as usize + 1).min(row.len());
        for column in columns {
            let across = ((column as f32 + 0.5) / scale - self.centre.0).abs();
            let ray = |along: f32, off: f32| {
                let left = (1.0 - along / reach).max(0.0);
                ((left * left * reach * 0.075 - off) * scale + 0.6).clamp(0.0, 1.0) * left.sqrt()
            };
            let near = (1.0 - length(across, down) / (0.62 * reach)).max(0.0);
            let light =
                (ray(across, down).max(ray(down, across)) + near * near * near * 1.2).min(1.0);
            if row[column][3] == 255 {
                row[column] = over([round(light * 15.0) as u8 * 17; 4], row[column]);
            }
        }
    }
}
