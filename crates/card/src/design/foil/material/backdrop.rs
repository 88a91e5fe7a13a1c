//! What shows behind the subject. It is brightest at the head, so that dark hair stands out.

use std::f32::consts::TAU;

use super::{Material, SWEEP, Vector, scaled};
use crate::Tier;
use crate::design::foil::surface::{Finish, Surface, Texel};
use crate::draw::lanes::{Floats, all, noise, pick};
use crate::draw::math::{
    Real, angle, cos, distance_to_integer, ease, floor_float, fract, length, mix, nearest_whole,
    ramp, sin,
};

/// The radius of the ring behind the subject's head.
const HALO: f32 = 338.0;

/// A point in polar coordinates around the centre of the backdrop, behind the subject.
#[derive(Clone, Copy)]
struct Polar {
    x: Floats,
    y: Floats,
    turn: Floats,
    /// In design units of the upright card.
    radius: Floats,
    out: Vector,
    /// From 0 at the subject to 1 in the corners.
    far: Floats,
}

impl Material {
    pub(in crate::design::foil) fn backdrop(&self, x: Floats, y: Floats) -> Surface {
        let offset = (x - self.centre.0, y - self.centre.1);
        let distance = length(offset.0, offset.1).max(0.01);
        let (radius, unit) = (distance * self.spread, 1.0 / distance);
        let at = Polar {
            x,
            y,
            turn: angle(offset.0, offset.1),
            radius,
            out: (offset.0 * unit, offset.1 * unit),
            far: ease(200.0, 580.0, radius),
        };
        match self.tier {
            Tier::Ungraded => still(0.62 - 0.4 * at.far).into(),
            Tier::Common => self.cloth(at),
            Tier::Rare => self.spun_steel(at),
            Tier::Epic => self.ice(&self.ice[0], 0.74 - 0.42 * at.far, 1.8, x, y),
            Tier::Legendary => self.engine_turned(at),
            Tier::Mythical => self.black_foil(at),
        }
    }

    /// Linen, with a paler disc sewn on.
    fn cloth(&self, at: Polar) -> Surface {
        let within = HALO - at.radius;
        let outside = (0.52 - 0.2 * at.far) * (1.0 - 0.3 * ramp(-12.0, 0.0, within));
        let shade =
            mix(outside, 0.83 - 0.3 * at.far, self.edge(within)) + 0.035 * self.weave(at.x, at.y);
        let stitch = 1.7
            - length((distance_to_integer(at.turn * 96.0) * 21.0 - 5.5).max(0.0), within - 14.0);
        still(mix(shade, 1.0.into(), self.edge(stitch))).into()
    }

    /// Circular brushing, whose highlight is a pair of fans that turn with the light.
    fn spun_steel(&self, at: Polar) -> Surface {
        let grain = (noise(at.radius / 2.6, 1, self.seed) - 0.5) * self.detail;
        let step = at.radius - HALO;
        let groove = ramp(4.5, 2.5, step.abs());
        // The rim is spun apart from the disc, so its fans do not line up with the disc's.
        let fans = 2.0 * at.turn + 0.14 + pick(step.above(0.0), 0.1, 0.0);
        let shade = 0.74 - 0.36 * at.far + 0.13 * grain;
        let steel = Texel::new(
            Finish::Body,
            shade * (1.0 - 0.6 * groove),
            fans + 0.07 * grain,
            (0.15, 0.05),
        );
        Surface::from(steel).with(self.edge(1.6 - (step + 3.0).abs()), || {
            Texel::new(Finish::Trim, 0.8, fans, (0.15, 0.05))
        })
    }

    /// A fluted sunburst around a medallion engraved with waves, with a beaded ring between them.
    fn engine_turned(&self, at: Polar) -> Surface {
        let medallion = || {
            let wave = at.radius / 13.0 + 0.42 * cos(at.turn * 36.0);
            let slope = sin(wave) * self.detail;
            let angle = 2.0 * at.turn + 0.2 + 0.07 * slope;
            Surface::from(Texel::new(
                Finish::Body,
                0.9 - 0.42 * at.far + 0.07 * slope,
                angle,
                (0.16, 0.05),
            ))
        };
        let sunburst = || {
            let ray = at.turn * 48.0;
            let ripple = sin(at.radius / 15.0 + 2.4 * distance_to_integer(ray)) * self.detail;
            let flank = |side: f32| {
                let shade = 0.88 - 0.46 * at.far + 0.11 * side + 0.055 * ripple;
                Texel::new(
                    Finish::Body,
                    shade,
                    self.sweep(at.x, at.y) + 0.1 * side + 0.03 * ripple,
                    SWEEP,
                )
            };
            let cover =
                self.edge((0.25 - distance_to_integer(ray - 0.25)) * (TAU / 48.0) * at.radius);
            Surface::from(flank(-1.0)).with(cover, || flank(1.0))
        };
        let off_ring = at.radius - HALO;
        let ring = Surface::either(at.radius.below(HALO), medallion, sunburst)
            .shadowed(0.55 * ramp(22.0, 12.0, off_ring.abs()));
        Surface::either(
            off_ring.abs().above(16.0),
            || self.glitter(ring, 0.012, at.x, at.y),
            || self.beads(ring, at),
        )
    }

    /// A ring of beads between two rails.
    fn beads(&self, ring: Surface, at: Polar) -> Surface {
        let (around, off_ring) = ((-at.out.1, at.out.0), at.radius - HALO);
        let along = (fract(at.turn * 132.0) - 0.5) * (TAU * HALO / 132.0);
        let dome = (around.0 * along + at.out.0 * off_ring, around.1 * along + at.out.1 * off_ring);
        let rail = off_ring.abs() - 11.0;
        ring.with(self.edge(2.4 - rail.abs()), || {
            self.rail(0.5 - rail * off_ring.signum() / 4.8, at.out, at.x, at.y)
        })
        .with(self.edge(6.6 - length(along, off_ring)), || {
            self.metal(Finish::Trim, 0.82, scaled(dome, 0.17), at.x, at.y)
        })
    }

    /// An eclipse: a white ring with its corona within, and outside it a crown of chrome rays
    /// over a rosette of gratings.
    fn black_foil(&self, at: Polar) -> Surface {
        let groove = scaled(at.out, 0.2);
        let flow = at.radius / 600.0 + 0.17 * cos(2.0 * at.turn + 0.2) - 0.36;
        let off_ring = at.radius - HALO;
        let bloom = ease(52.0, 0.0, off_ring.abs());
        let corona = || {
            let streak = noise(fract(at.turn) * 380.0, 3, self.seed) - 0.5;
            let shade = 0.64 + 0.16 * streak * self.detail + 0.24 * bloom * bloom;
            Surface::from(Texel::new(
                Finish::Body,
                shade,
                flow + 0.08 * streak * self.detail + 0.12,
                groove,
            ))
        };
        let crown = || self.crown(self.rosette(at, flow, bloom), at, flow);
        let foil = Surface::either(off_ring.below(0.0), corona, crown);
        let rings = (3.6 - off_ring.abs()).max(1.0 - (off_ring + 13.0).abs());
        self.glitter(foil, 0.04, at.x, at.y)
            .shadowed(0.5 * ramp(9.0, 4.0, off_ring) * ramp(0.0, 3.0, off_ring))
            .with(self.edge(rings), || Texel::new(Finish::Trim, 1.1, flow, groove))
    }

    /// Petals between two sets of spirals, each dark at its root and bright at its tip.
    fn rosette(&self, at: Polar, flow: Floats, bloom: Floats) -> Surface {
        const PETALS: f32 = 32.0;
        const LENGTH: f32 = 120.0;
        let (spiral, around) = ((at.radius - HALO) / LENGTH, at.turn * PETALS);
        let (left, right) = (fract(around + spiral), fract(spiral - around));
        let (tip, width) = ((left + right) * 0.5, TAU * at.radius / PETALS);
        let side = self.edge((left - right) * 0.5 * width) * 2.0 - 1.0;
        let shade = 0.1 + 0.72 * tip * tip + 0.05 * side - 0.1 * at.far + 0.4 * bloom * bloom;
        let ring = floor_float(around + spiral) + floor_float(spiral - around);
        let angle = flow + 0.16 * tip + 0.03 * side - 0.075 * ring - 0.06;
        let line = distance_to_integer(left).min(distance_to_integer(right))
            / length(1.0 / width, (1.0 / LENGTH).into());
        let groove = scaled(at.out, 0.2);
        Surface::from(Texel::new(Finish::Body, shade, angle, groove))
            .with(self.edge(0.7 - line), || Texel::new(Finish::Trim, 0.62, 0.05, (0.0, 0.0)))
    }

    /// Long and short rays in turn, each with a ridge down its middle.
    fn crown(&self, under: Surface, at: Polar, flow: Floats) -> Surface {
        const RAYS: f32 = 16.0;
        let ray = nearest_whole(at.turn * RAYS);
        let off = (at.turn * RAYS - ray) * (TAU / RAYS) * at.radius;
        let kind = ray.round() & all(3);
        let sized =
            |long, short, others| pick(kind.simd_eq(2), long, pick(kind.simd_eq(0), short, others));
        let (reach, root) = (sized(190.0, 72.0, 104.0), sized(21.0, 15.0, 14.0));
        let margin = root * (1.0 - (at.radius - HALO) / reach) - off.abs();
        under.shadowed(0.75 * ramp(-9.0, 0.0, margin)).with(self.edge(margin), || {
            let side = self.edge(off) * 2.0 - 1.0;
            Texel::new(
                Finish::Trim,
                0.8 + 0.2 * side * at.out.0.signum(),
                flow * 1.5 + 0.12 * side,
                scaled(at.out, 0.25),
            )
        })
    }
}

/// The tier's main material, with a colour that does not change with the tilt.
fn still(shade: Floats) -> Texel {
    Texel::new(Finish::Body, shade, 0.0, (0.0, 0.0))
}
