//! The frame: a raised lip, a patterned field and an inner bead, in each tier's material.

use super::{HUES, Material, SEAM};
use crate::Tier;
use crate::card::frame::THICKNESS;
use crate::draw::foil::Grain;
use crate::draw::math::{cos, ease, floor, fract, hash, length, mix, noise, off_whole, ramp, sin};

/// Where the light stands, as a direction from the card.
const LIGHT: (f32, f32) = (-0.55, -0.83);
const LIP: f32 = 4.5;
const BEAD: f32 = 4.5;
/// Half the width of the field between them.
const FIELD: f32 = (THICKNESS - LIP - BEAD) / 2.0;

/// A point of the frame.
struct Spot {
    x: f32,
    y: f32,
    /// From the middle of its side.
    along: f32,
    /// From the middle of the field, positive towards the window.
    across: f32,
    is_upright: bool,
    /// How squarely a slope that falls along the side, and one that falls outward, face the light.
    facing: (f32, f32),
}

impl Material {
    /// `inside` is the distance from the card's edge, and `depth` that from the window's.
    pub(super) fn border(&self, x: f32, y: f32, inside: f32, depth: f32) -> Grain {
        let page = self.frame.sheet.page();
        let is_upright = x.min(page.width - x) < y.min(page.height - y);
        let (from_middle, lit) = if is_upright {
            (y - page.height / 2.0, LIGHT.1)
        } else {
            (x - page.width / 2.0, LIGHT.0)
        };
        let outward = |rise: &dyn Fn(f32, f32) -> f32, here: f32| {
            (here - rise(x + LIGHT.0, y + LIGHT.1)).clamp(-1.0, 1.0)
        };
        let outer_facing = outward(&|x, y| self.frame.inside_card(x, y), inside);
        let facing = (lit * from_middle.signum(), outer_facing);
        let spot = Spot {
            x,
            y,
            along: from_middle.abs(),
            across: inside - LIP - FIELD,
            is_upright,
            facing,
        };

        let plate = self.edge(-self.frame.outside_tab(x, y));
        let mut grain = if plate >= 1.0 { self.plate(&spot) } else { self.field(&spot) };
        if plate > 0.0 && plate < 1.0 {
            grain.tone = mix(grain.tone, self.plate(&spot).tone, plate);
        }
        // Each rail is a half round: it faces outward on one side, and inward on the other.
        let (across_rail, rail_facing) = if inside < depth {
            (inside / LIP, outer_facing)
        } else {
            (depth / BEAD, outward(&|x, y| -self.frame.inside_window(x, y), depth))
        };
        let on_rail = self.edge((1.0 - across_rail) * LIP);
        let groove = ramp(1.45, 1.0, across_rail) * mix(1.0, 0.45, plate);
        grain.tone *= 1.0 - groove * if self.tier == Tier::Ungraded { 0.2 } else { 0.6 };
        let rail =
            self.rail(&spot, rail_facing * (1.0 - 2.0 * across_rail.min(1.0)), inside < depth);
        Grain {
            tone: mix(grain.tone, rail.tone, on_rail),
            ..if on_rail > 0.4 { rail } else { grain }
        }
    }

    /// An antialiased step, 1 where `distance` is positive.
    pub(super) fn edge(&self, distance: f32) -> f32 {
        ramp(-self.blur, self.blur, distance)
    }

    fn hue(&self, spot: &Spot) -> f32 {
        (self.sweep(spot.x, spot.y) * 2.3 + hash(0, 0, self.seed)) * HUES
    }

    fn rail(&self, spot: &Spot, lit: f32, is_outer: bool) -> Grain {
        let (sheen, phase) = (self.sheen(spot.x, spot.y), self.sweep(spot.x, spot.y));
        let metal =
            Grain { tone: 0.68 + 0.14 * sheen + 0.3 * lit, gain: 0.3, phase, ..Grain::default() };
        match self.tier {
            Tier::Ungraded => Grain { tone: 0.4 + 0.12 * lit, ..Grain::default() },
            Tier::Common => Grain { tone: 0.44 + 0.2 * lit, ..Grain::default() },
            Tier::Rare if is_outer => Grain { gain: 0.0, ..metal },
            Tier::Rare => Grain { tone: 0.52 + 0.14 * lit, gain: 0.42, ..Grain::default() },
            Tier::Epic => Grain { ramp: SEAM, ..metal },
            Tier::Legendary => metal,
            Tier::Mythical => Grain {
                ramp: 32.0 - self.hue(spot),
                tone: 0.8 + 0.26 * lit,
                gain: 0.0,
                swing: 30.0,
                phase: -phase,
                ..metal
            },
        }
    }

    /// The tab, which stays calm so that its lettering reads.
    fn plate(&self, spot: &Spot) -> Grain {
        let (down, phase) = (ramp(0.0, self.frame.tab.1, spot.y), self.sweep(spot.x, spot.y));
        let polished = 0.88 - 0.2 * down + 0.05 * cos((spot.x + spot.y) / 260.0);
        let metal = Grain { tone: polished, gain: 0.2, phase, ..Grain::default() };
        match self.tier {
            Tier::Ungraded => self.field(spot),
            Tier::Common => Grain { tone: self.weave(spot) - 0.05, ..Grain::default() },
            Tier::Rare => Grain {
                tone: polished - 0.05 + 0.07 * self.brushing(spot.x, spot.y),
                ..Grain::default()
            },
            Tier::Epic => Grain { tone: polished + 0.03, ..metal },
            Tier::Legendary => metal,
            Tier::Mythical => Grain {
                ramp: self.hue(spot),
                tone: polished + 0.06,
                gain: 0.0,
                swing: 24.0,
                ..metal
            },
        }
    }

    fn field(&self, spot: &Spot) -> Grain {
        match self.tier {
            Tier::Ungraded => Grain { tone: 0.36, ..Grain::default() },
            Tier::Common => self.linen(spot),
            Tier::Rare => self.steel(spot),
            Tier::Epic => self.ice(spot),
            Tier::Legendary => self.laurel(spot),
            Tier::Mythical => self.prism(spot),
        }
    }

    /// Fine detail fades as the card shrinks, or it would turn to noise.
    fn detail(&self) -> f32 {
        ramp(2.6, 0.8, self.blur)
    }

    fn weave(&self, spot: &Spot) -> f32 {
        let (column, row) = (floor(spot.x / 2.5), floor(spot.y / 2.5));
        let thread = if (column + row) & 1 == 0 {
            noise(spot.y / 30.0, column, self.seed)
        } else {
            noise(spot.x / 30.0, row, !self.seed) - 0.3
        };
        0.4 + 0.17 * (thread - 0.35) * self.detail()
    }

    /// Cloth, sewn on with a running stitch.
    fn linen(&self, spot: &Spot) -> Grain {
        let stitch = |drop: f32| {
            1.3 - length((off_whole(spot.along / 18.0) * 18.0 - 4.5).max(0.0), spot.across - drop)
        };
        let shaded = self.weave(spot) - 0.16 * self.edge(stitch(1.2 * spot.facing.1));
        Grain { tone: mix(shaded, 0.84, self.edge(stitch(0.0))), ..Grain::default() }
    }

    fn brushing(&self, along: f32, across: f32) -> f32 {
        let lane = floor(across / 1.1);
        (noise(along / 90.0 + hash(lane, 1, self.seed) * 9.0, lane, self.seed) - 0.5)
            * 2.0
            * self.detail()
    }

    /// Brushed plate with rivets, and a glow that spreads from the window.
    fn steel(&self, spot: &Spot) -> Grain {
        let grain = if spot.is_upright {
            self.brushing(spot.y, spot.x)
        } else {
            self.brushing(spot.x, spot.y)
        };
        let plate = 0.5 + 0.2 * self.sheen(spot.x, spot.y) + 0.085 * grain;
        let (along, across) = ((fract(spot.along / 188.0 + 0.5) - 0.5) * 188.0, spot.across);
        let from_rivet = length(along, across);
        let dome = 0.7 + 0.3 * (along * spot.facing.0 - across * spot.facing.1) / 4.6;
        let tone = mix(
            plate * (1.0 - 0.6 * ramp(7.0, 4.6, from_rivet)),
            dome,
            self.edge(4.6 - from_rivet),
        );
        Grain { tone, gain: 0.24 * ease(-2.0, FIELD, across), ..Grain::default() }
    }

    /// Each facet catches the light at its own moment; the seams catch the sweep.
    fn ice(&self, spot: &Spot) -> Grain {
        let shard = self.cracks.at(spot.x, spot.y);
        let [shade, tilt, delay] = [0, 1, 2].map(|lane| hash(shard.id, lane, self.seed));
        let slope = shard.offset.0 * cos(tilt) + shard.offset.1 * sin(tilt);
        let facet = 0.22 + 0.42 * shade + 0.24 * slope + 0.14 * ramp(3.5, 1.0, shard.crack);
        let (seam, phase) = (self.edge(0.9 - shard.crack), self.sweep(spot.x, spot.y));
        let tone = mix(facet, 0.72 + 0.12 * self.sheen(spot.x, spot.y), seam);
        let (gain, phase) =
            if seam > 0.3 { (0.3, phase) } else { (0.42, phase + (delay - 0.5) * 0.34) };
        Grain { ramp: seam * SEAM, tone, gain, phase, ..Grain::default() }
    }

    /// A garland of laurel in relief, growing from the middle of each side, on a hatched ground.
    fn laurel(&self, spot: &Spot) -> Grain {
        const PITCH: f32 = 17.0;
        const HALF_LENGTH: f32 = 12.5;
        const HALF_WIDTH: f32 = 3.9;
        /// The direction in which a leaf leaves the stem.
        const LEAN: (f32, f32) = (0.915, 0.403);
        let (side, out) = (spot.across.signum(), spot.across.abs());
        let (sheen, phase) = (self.sheen(spot.x, spot.y), self.sweep(spot.x, spot.y));
        let mut tone = 0.24 + 0.06 * sheen + 0.07 * cos(spot.along / 3.0) * self.detail();
        tone = mix(tone, 0.66, self.edge(0.8 - out));
        let mut tilt = 0.0;
        let nearest = floor(spot.along / PITCH);
        for leaf in [nearest + 1, nearest].into_iter().filter(|&leaf| leaf > 0) {
            let (dx, dy) = (spot.along - leaf as f32 * PITCH, out - 5.0);
            let (up, off) = ((dx * LEAN.0 + dy * LEAN.1) / HALF_LENGTH, dy * LEAN.0 - dx * LEAN.1);
            let margin = HALF_WIDTH * (1.0 - up * up) - off.abs();
            // The two halves of a leaf fall away from its midrib.
            let fall = ramp(-self.blur, self.blur, off) * 2.0 - 1.0;
            let lit = fall * (-LEAN.1 * spot.facing.0 - side * LEAN.0 * spot.facing.1);
            tone *= 1.0 - 0.55 * ramp(-1.6, 0.0, margin);
            tone = mix(tone, 0.66 + 0.13 * sheen + 0.2 * lit + 0.08 * up, self.edge(margin));
            tilt = if margin > 0.0 { lit } else { tilt };
        }
        let berry = self.edge(4.4 - length(spot.along, spot.across));
        tone = mix(
            tone,
            0.78 + 0.05 * (spot.along * spot.facing.0 - spot.across * spot.facing.1),
            berry,
        );
        Grain { tone, gain: 0.16 + 0.26 * tone, phase: phase + 0.035 * tilt, ..Grain::default() }
    }

    /// A row of cut triangles, in which two rainbows run in opposite directions.
    fn prism(&self, spot: &Spot) -> Grain {
        const PITCH: f32 = 28.0;
        let zigzag = (off_whole(spot.along / PITCH) * 4.0 - 1.0) * FIELD;
        let from_cut = (spot.across - zigzag) * 0.55;
        let points_in = from_cut < 0.0;
        let index = floor(spot.along / PITCH + if points_in { 0.0 } else { 0.5 });
        let glint = hash(index, i32::from(points_in), self.seed);
        let rise = spot.across / FIELD * if points_in { 1.0 } else { -1.0 };
        let facet = 0.5 + 0.2 * glint + 0.13 * rise + if points_in { 0.08 } else { -0.04 };
        let (hue, phase) = (self.hue(spot), self.sweep(spot.x, spot.y));
        Grain {
            ramp: hue + if points_in { 0.0 } else { 9.0 },
            tone: mix(facet, 0.98, self.edge(0.55 - from_cut.abs())),
            swing: 30.0,
            phase: if points_in { phase } else { -phase },
            ..Grain::default()
        }
    }
}
