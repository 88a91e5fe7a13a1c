//! The frame: an outer and an inner rail, and between them a field in each tier's pattern.

use super::{LAMP, Material, Uniform, Vector, dot, outward, scaled};
use crate::Tier;
use crate::design::foil::shape::THICKNESS;
use crate::design::foil::surface::{Finish, Surface, Texel};
use crate::draw::lanes::{Floats, noise, pick};
use crate::draw::math::{Real, cos, distance_to_integer, floor_float, fract, length, mix, ramp};

/// The width of each rail.
const RAIL: f32 = 6.5;
/// Half the width of the field.
const FIELD: f32 = THICKNESS / 2.0 - RAIL;

/// A point of the field.
#[derive(Clone, Copy)]
struct Spot {
    x: Floats,
    y: Floats,
    /// The distance from the middle of this side of the frame.
    along: Floats,
    /// From the middle of the field, positive towards the card's edge.
    across: Floats,
    /// The directions in which `along` and `across` grow.
    axes: (Vector, Vector),
}

impl Spot {
    /// A slope given along and across the side, as a direction on the card.
    fn slope(&self, along: Floats, across: Floats) -> Vector {
        let (a, b) = self.axes;
        (a.0 * along + b.0 * across, a.1 * along + b.1 * across)
    }
}

impl Material {
    /// How far the frame's shadow falls into the window.
    pub(in crate::design::foil) const FRAME_SHADOW: f32 = 18.0;

    pub(in crate::design::foil) fn frame(&self, x: Floats, y: Floats) -> Surface {
        let shape = &self.shape;
        let depth = -shape.inside_window(x, y);
        let inner_rail = || {
            let out = outward(|x, y| -shape.inside_window(x, y), x, y, depth);
            self.rail(depth / RAIL, out, x, y)
        };
        let shadow = || {
            let near = ramp(-Self::FRAME_SHADOW, 0.0, depth);
            Surface::default().shadowed(0.7 * near * near * near).with(self.edge(depth), inner_rail)
        };
        Surface::either(depth.below(RAIL / 2.0), shadow, || {
            let inside = shape.inside_card(x, y);
            let out = outward(|x, y| shape.inside_card(x, y), x, y, inside);
            let recess = if self.tier <= Tier::Common { 0.3 } else { 0.65 };
            let field = Surface::only(!inside.below(RAIL - 1.0 / self.scale), || {
                self.field(self.spot(inside, out, x, y))
                    .shadowed(recess * ramp(RAIL + 2.5, RAIL, inside.min(depth)))
                    .with(self.edge(RAIL - depth), inner_rail)
            });
            self.outer_rail(field, inside, out, x, y)
        })
    }

    #[inline]
    fn spot(&self, inside: Floats, out: Vector, x: Floats, y: Floats) -> Spot {
        let (middle_x, middle_y) = self.shape.sheet.page().centre();
        let is_upright = out.0.abs().above(out.1.abs());
        let along = pick(is_upright, y - middle_y, x - middle_x);
        let axis = (pick(is_upright, 0.0, along.signum()), pick(is_upright, along.signum(), 0.0));
        Spot { x, y, along: along.abs(), across: THICKNESS / 2.0 - inside, axes: (axis, out) }
    }

    /// The outer rail. Its outermost pixels never change: they may be translucent, and formats that
    /// blend one frame over the last could not replace them.
    fn outer_rail(
        &self,
        under: Surface,
        inside: Floats,
        out: Vector,
        x: Floats,
        y: Floats,
    ) -> Surface {
        let keyline = (1.2 - (inside * self.scale - 0.7)).clamp(0.0, 1.0);
        under
            .with(self.edge(RAIL - inside).max(keyline), || self.rail(inside / RAIL, out, x, y))
            .with(keyline, || Texel::new(Finish::Trim, 0.36, 0.7, (0.0, 0.0)))
    }

    fn field(&self, spot: Spot) -> Surface {
        match self.tier {
            Tier::Ungraded => Texel::new(Finish::Body, 0.28, 0.0, (0.0, 0.0)).into(),
            Tier::Common => self.stitched(spot),
            Tier::Rare => self.riveted(spot),
            Tier::Epic => self.ice(&self.ice[1], 0.54.into(), 1.0, spot.x, spot.y),
            Tier::Legendary => self.laurel(spot),
            Tier::Mythical => self.diamonds(spot),
        }
    }

    fn stitched(&self, spot: Spot) -> Surface {
        let stitch = |drop: Floats| {
            1.8 - length(
                (distance_to_integer(spot.along / 20.0) * 20.0 - 5.0).max(0.0),
                spot.across + drop,
            )
        };
        let shadow = self.edge(stitch(1.5 * dot(spot.axes.1, LAMP)));
        let cloth = 0.44 + 0.05 * self.weave(spot.x, spot.y) - 0.18 * shadow;
        Texel::new(
            Finish::Body,
            mix(cloth, 0.92.into(), self.edge(stitch(0.0.into()))),
            0.0,
            (0.0, 0.0),
        )
        .into()
    }

    fn riveted(&self, spot: Spot) -> Surface {
        const RIVET: f32 = 5.5;
        let grain = (noise(spot.across / 1.4, 4, self.seed) - 0.5) * self.detail;
        let crown = spot.slope(0.0.into(), 0.25 * spot.across / FIELD);
        let steel = self.metal(Finish::Body, 0.62 + 0.14 * grain, crown, spot.x, spot.y);
        let along = (fract(spot.along / 180.0 + 0.5) - 0.5) * 180.0;
        let from_rivet = length(along, spot.across);
        Surface::from(steel).shadowed(0.7 * ramp(RIVET + 3.0, RIVET, from_rivet)).with(
            self.edge(RIVET - from_rivet),
            || {
                self.metal(
                    Finish::Trim,
                    0.8,
                    scaled(spot.slope(along, spot.across), 1.0 / RIVET),
                    spot.x,
                    spot.y,
                )
            },
        )
    }

    /// A garland in relief, growing from the middle of each side.
    fn laurel(&self, spot: Spot) -> Surface {
        const PITCH: f32 = 21.0;
        const HALF_LENGTH: f32 = 15.0;
        const HALF_WIDTH: f32 = 4.7;
        /// The direction in which a leaf leaves the stem.
        const LEAN: Uniform = (0.915, 0.403);
        let gold = |shade: Floats, slope| self.metal(Finish::Trim, shade, slope, spot.x, spot.y);
        let (side, out) = (spot.across.signum(), spot.across.abs());
        let ground = gold(0.26 + 0.06 * cos(spot.along / 4.0) * self.detail, Vector::default());
        let mut surface = Surface::from(ground)
            .with(self.edge(0.9 - out), || gold(0.7.into(), Vector::default()));
        let nearest = floor_float(spot.along / PITCH);
        for leaf in [nearest + 1.0, nearest] {
            let (dx, dy) = (spot.along - leaf * PITCH, out - 6.0);
            let (up, off) = ((dx * LEAN.0 + dy * LEAN.1) / HALF_LENGTH, dy * LEAN.0 - dx * LEAN.1);
            // No leaf grows from the very middle.
            let margin = pick(leaf.above(0.0), HALF_WIDTH * (1.0 - up * up) - off.abs(), -1000.0);
            // The two halves of a leaf fall away from its midrib.
            let fall = (self.edge(off) * 2.0 - 1.0) * 0.6;
            surface =
                surface.shadowed(0.6 * ramp(-2.0, 0.0, margin)).with(self.edge(margin), || {
                    gold(0.76 + 0.08 * up, spot.slope(-LEAN.1 * fall, side * LEAN.0 * fall))
                });
        }
        surface.with(self.edge(6.0 - length(spot.along, spot.across)), || {
            gold(0.8.into(), scaled(spot.slope(spot.along, spot.across), 0.17))
        })
    }

    /// A row of long cut stones, point to point, on black foil.
    fn diamonds(&self, spot: Spot) -> Surface {
        const PITCH: f32 = 58.0;
        let along = (fract(spot.along / PITCH + 0.5) - 0.5) * 2.0;
        let margin = (1.0 - along.abs() - spot.across.abs() / FIELD) * FIELD * 0.92;
        let sweep = self.sweep(spot.x, spot.y);
        let foil = Texel::new(Finish::Body, 0.12, 0.1, (0.0, 0.0));
        self.glitter(foil.into(), 0.1, spot.x, spot.y).with(self.edge(margin), || {
            let soft = |distance: Floats| self.edge(distance) * 2.0 - 1.0;
            let slope = spot.slope(0.5 * soft(along * PITCH / 2.0), 0.8 * soft(spot.across));
            let shade = 0.8 + 0.3 * dot(slope, LAMP) + 0.3 * ramp(1.8, 0.6, margin);
            Texel::new(Finish::Jewel, shade, sweep + 0.14 * slope.0 - 0.1 * slope.1, (0.3, 0.1))
        })
    }
}
