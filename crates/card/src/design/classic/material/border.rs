//! The frame: a raised lip, a patterned field and an inner bead, in each tier's material.

use super::{HUES, Material, SEAM};
use crate::Tier;
use crate::design::classic::frame::THICKNESS;
use crate::design::classic::shimmer::Grain;
use crate::draw::math::{
    cos, distance_to_integer, ease, floor, fract, hash, length, mix, noise, ramp, sin,
};

/// Where the light stands, as a direction from the card.
const LIGHT: (f32, f32) = (-0.55, -0.83);
/// The width of the outer lip, and of the inner bead.
const LIP: f32 = 4.5;
/// Half the width of the field between the lip and the bead.
const FIELD: f32 = THICKNESS / 2.0 - LIP;

/// A point of the frame.
struct Spot {
    x: f32,
    y: f32,
    /// The distance from the middle of this side of the frame.
    along: f32,
    /// From the middle of the field, positive towards the window.
    across: f32,
    is_upright: bool,
    /// How directly two slopes face the light: first a slope that falls along the side, then a
    /// slope that falls outward.
    facing: (f32, f32),
}

/// How directly a slope faces the light. `rise` gives the height at any point, and `here` is the
/// height at (x, y).
fn facing_of(rise: impl Fn(f32, f32) -> f32, x: f32, y: f32, here: f32) -> f32 {
    (here - rise(x + LIGHT.0, y + LIGHT.1)).clamp(-1.0, 1.0)
}

impl Material {
    /// `inside` is the distance from the card's edge, and `depth` is the distance from the window's
    /// edge.
    pub(super) fn border(&self, x: f32, y: f32, inside: f32, depth: f32) -> Grain {
        let page = self.frame.sheet.page();
        let is_upright = x.min(page.width - x) < y.min(page.height - y);
        let (from_middle, lit) = if is_upright {
            (y - page.height / 2.0, LIGHT.1)
        } else {
            (x - page.width / 2.0, LIGHT.0)
        };
        let outer_facing = facing_of(|x, y| self.frame.inside_card(x, y), x, y, inside);
        let facing = (lit * from_middle.signum(), outer_facing);
        let spot = Spot {
            x,
            y,
            along: from_middle.abs(),
            across: inside - LIP - FIELD,
            is_upright,
            facing,
        };

        // The bead runs on across the frame at both ends of the tab.
        let from_tab = self.frame.outside_tab(x, y);
        let is_tab = from_tab < 0.0;
        let is_hidden = inside.min(depth) < LIP - self.blur;
        let mut grain = match (is_hidden, is_tab) {
            (true, _) => Grain::default(),
            (_, true) => self.plate(&spot),
            _ => self.field(&spot),
        };
        let inner = if is_tab { -from_tab } else { depth };
        let is_outer = inside < inner.max(LIP);
        let across_rail = if is_outer { inside } else { inner } * (1.0 / LIP);
        let on_rail = self.edge((1.0 - across_rail) * LIP);
        let groove = if is_tab {
            0.45 * ramp(1.45, 1.0, across_rail)
        } else {
            ramp(1.45, 1.0, across_rail).max(ramp(3.0, 0.5, from_tab))
        };
        grain.tone *= 1.0 - groove * if self.tier == Tier::Ungraded { 0.25 } else { 0.6 };
        grain.is_rough = !is_tab && self.tier != Tier::Ungraded;
        if on_rail == 0.0 {
            return grain;
        }
        let rail_facing = match (is_outer, is_tab) {
            (true, _) => outer_facing,
            (false, true) => facing_of(|x, y| -self.frame.outside_tab(x, y), x, y, inner),
            (false, false) => facing_of(|x, y| -self.frame.inside_window(x, y), x, y, inner),
        };
        // Each rail is a half round: it faces outward on one side, and inward on the other.
        let rail = self.rail(&spot, rail_facing * (1.0 - 2.0 * across_rail.min(1.0)), is_outer);
        // A dark keyline keeps the palest frame from dissolving into a white page.
        let keyline =
            if self.tier == Tier::Mythical { 0.72 * self.edge(1.5 - inside) } else { 0.0 };
        Grain {
            tone: mix(grain.tone, rail.tone, on_rail) * (1.0 - keyline),
            is_rough: grain.is_rough,
            ..if on_rail > 0.4 { rail } else { grain }
        }
    }

    /// A polished stud in each corner, which also hides where the sides' patterns meet.
    fn with_stud(&self, spot: &Spot, radius: f32, under: Grain) -> Grain {
        const INSET: f32 = 23.5;
        let page = self.frame.sheet.page();
        let inset = if self.frame.corner_radius() > 0.0 { INSET } else { THICKNESS / 2.0 };
        let from_corner =
            |at: f32, side: f32| if at < side / 2.0 { at - inset } else { at - side + inset };
        let (dx, dy) = (from_corner(spot.x, page.width), from_corner(spot.y, page.height));
        if dx.abs().max(dy.abs()) > radius + 3.0 {
            return under;
        }
        let distance = length(dx, dy);
        let dome = 0.66 + 0.32 * (dx * LIGHT.0 + dy * LIGHT.1) / radius;
        Grain {
            tone: mix(
                under.tone * (1.0 - 0.7 * ramp(radius + 3.0, radius, distance)),
                dome,
                self.edge(radius - distance),
            ),
            ..under
        }
    }

    fn hue(&self, spot: &Spot) -> f32 {
        (self.sweep(spot.x, spot.y) * 2.3 + hash(0, 0, self.seed)) * HUES
    }

    fn rail(&self, spot: &Spot, lit: f32, is_outer: bool) -> Grain {
        let (sheen, phase) = (self.sheen(spot.x, spot.y), self.sweep(spot.x, spot.y));
        let metal =
            Grain { tone: 0.62 + 0.1 * sheen + 0.28 * lit, gain: 0.4, phase, ..Grain::default() };
        match self.tier {
            Tier::Ungraded => Grain { tone: 0.36 + 0.16 * lit, ..Grain::default() },
            Tier::Common => Grain { tone: 0.5 + 0.2 * lit, ..Grain::default() },
            Tier::Rare if is_outer => Grain { gain: 0.0, ..metal },
            Tier::Rare => Grain { tone: 0.42 + 0.14 * lit, gain: 0.55, ..Grain::default() },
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

    /// The tab, whose pattern is faint so that its lettering is easy to read.
    fn plate(&self, spot: &Spot) -> Grain {
        let (down, phase) = (ramp(0.0, self.frame.tab.1, spot.y), self.sweep(spot.x, spot.y));
        let polished = 0.88 - 0.2 * down + 0.05 * cos((spot.x + spot.y) / 260.0);
        let metal = Grain { tone: polished, gain: 0.2, phase, ..Grain::default() };
        match self.tier {
            Tier::Ungraded => self.field(spot),
            Tier::Common => {
                Grain { tone: 0.3 + (self.weave(spot) - 0.5) * 0.5, ..Grain::default() }
            }
            Tier::Rare => Grain {
                tone: polished - 0.05 + 0.07 * self.brushing(spot.x, spot.y),
                ..Grain::default()
            },
            Tier::Epic => {
                let shard = self.cracks.at(spot.x, spot.y);
                Grain {
                    tone: polished - 0.03
                        + 0.13 * hash(shard.id, 0, self.seed)
                        + 0.1 * self.edge(0.6 - shard.crack),
                    ..metal
                }
            }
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
            Tier::Ungraded => Grain { tone: 0.25, ..Grain::default() },
            Tier::Common => self.linen(spot),
            Tier::Rare => self.with_stud(spot, 6.0, self.steel(spot)),
            Tier::Epic => self.ice(spot),
            Tier::Legendary => self.with_stud(spot, 10.0, self.laurel(spot)),
            Tier::Mythical => self.prism(spot),
        }
    }

    /// The strength of fine detail. It fades as the card shrinks, because the detail would turn to
    /// noise.
    fn detail(&self) -> f32 {
        ramp(2.6, 0.8, self.blur)
    }

    fn weave(&self, spot: &Spot) -> f32 {
        let (column, row) = (floor(spot.x / 4.0), floor(spot.y / 4.0));
        let (across, slub) = if (column + row) & 1 == 0 { (spot.x, column) } else { (spot.y, row) };
        0.5 + (0.06 * -cos(across / 4.0) + 0.07 * (hash(slub, 0, self.seed) - 0.5)) * self.detail()
    }

    /// Cloth, sewn on with a running stitch.
    fn linen(&self, spot: &Spot) -> Grain {
        let stitch = |drop: f32| {
            1.5 - length(
                (distance_to_integer(spot.along / 18.0) * 18.0 - 4.5).max(0.0),
                spot.across - drop,
            )
        };
        let shaded = self.weave(spot) - 0.16 * self.edge(stitch(1.2 * spot.facing.1));
        Grain { tone: mix(shaded, 0.92, self.edge(stitch(0.0))), ..Grain::default() }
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
        let plate = 0.46 + 0.22 * self.sheen(spot.x, spot.y) + 0.1 * grain;
        let (along, across) = ((fract(spot.along / 188.0 + 0.5) - 0.5) * 188.0, spot.across);
        let from_rivet = length(along, across);
        let dome = 0.7 + 0.3 * (along * spot.facing.0 - across * spot.facing.1) / 4.6;
        let tone = mix(
            plate * (1.0 - 0.6 * ramp(7.0, 4.6, from_rivet)),
            dome,
            self.edge(4.6 - from_rivet),
        );
        Grain { tone, gain: 0.34 * ease(-FIELD, FIELD, across), ..Grain::default() }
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
            if seam > 0.3 { (0.36, phase) } else { (0.55, phase + (delay - 0.5) * 0.34) };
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
            let (up, off) =
                ((dx * LEAN.0 + dy * LEAN.1) * (1.0 / HALF_LENGTH), dy * LEAN.0 - dx * LEAN.1);
            let margin = HALF_WIDTH * (1.0 - up * up) - off.abs();
            if margin < -1.6 - self.blur {
                continue;
            }
            // The two halves of a leaf fall away from its midrib.
            let fall = self.edge(off) * 2.0 - 1.0;
            let lit = fall * (-LEAN.1 * spot.facing.0 - side * LEAN.0 * spot.facing.1);
            tone *= 1.0 - 0.55 * ramp(-1.6, 0.0, margin);
            tone = mix(tone, 0.6 + 0.09 * sheen + 0.2 * lit + 0.08 * up, self.edge(margin));
            tilt = if margin > 0.0 { lit } else { tilt };
        }
        let berry = self.edge(4.4 - length(spot.along, spot.across));
        tone = mix(
            tone,
            0.78 + 0.05 * (spot.along * spot.facing.0 - spot.across * spot.facing.1),
            berry,
        );
        Grain { tone, gain: 0.26 + 0.26 * tone, phase: phase + 0.016 * tilt, ..Grain::default() }
    }

    /// Long, uneven facets with etched edges, in which two rainbows run in opposite directions.
    fn prism(&self, spot: &Spot) -> Grain {
        const PITCH: f32 = 78.0;
        let along = (spot.along
            + 34.0 * noise(spot.along / 70.0, i32::from(spot.is_upright), self.seed))
            / PITCH;
        let from_cut = (spot.across - (distance_to_integer(along) * 4.0 - 1.0) * FIELD) * 0.85;
        let points_in = from_cut < 0.0;
        let along = along + if points_in { 0.0 } else { 0.5 };
        let glint = hash(floor(along), i32::from(points_in), self.seed);
        let facet = 0.2 + 0.26 * glint + 0.26 * fract(along) + if points_in { 0.28 } else { 0.0 };
        let phase = self.sweep(spot.x, spot.y);
        Grain {
            ramp: self.hue(spot) + 8.0 * glint,
            tone: mix(facet, 1.0, self.edge(0.6 - from_cut.abs())),
            swing: 30.0,
            phase: if points_in { phase } else { -phase },
            ..Grain::default()
        }
    }
}
