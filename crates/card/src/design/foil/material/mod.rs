//! What each tier is made of, as patterns of [`Surface`]s in design units.

mod backdrop;
mod colours;
mod fittings;
mod frame;

pub(super) use self::colours::tables;
use super::shape::Shape;
use super::surface::{Finish, Surface, Texel};
use crate::Tier;
use crate::draw::lanes::{Floats, Ints, hash, pick};
use crate::draw::math::{Real, fract, length, ramp};
use crate::draw::shards::{Facet, Shards};

/// A slope, or a direction on the card.
type Vector = (Floats, Floats);
/// A vector that is the same at every pixel.
type Uniform = (f32, f32);

/// Where the lamp stands, as a direction from the card.
const LAMP: Uniform = (-0.55, -0.83);
/// How a tilt moves the bands of light on metal.
const SWEEP: Uniform = (0.3, 0.1);

#[inline]
fn dot<T: Into<Floats>>(a: Vector, b: (T, T)) -> Floats {
    a.0 * b.0 + a.1 * b.1
}

#[inline]
fn scaled(vector: Vector, by: f32) -> Vector {
    (vector.0 * by, vector.1 * by)
}

/// The direction out of a shape. `inside` is the shape's signed distance, and `here` is that
/// distance at (x, y).
#[inline]
fn outward(
    inside: impl Fn(Floats, Floats) -> Floats,
    x: Floats,
    y: Floats,
    here: Floats,
) -> Vector {
    (2.0 * (here - inside(x + 0.5, y)), 2.0 * (here - inside(x, y + 0.5)))
}

pub(super) struct Material {
    tier: Tier,
    shape: Shape,
    seed: u32,
    /// Pixels to a design unit.
    scale: f32,
    /// The strength of fine texture. It falls from 1 to 0 as the card shrinks, since the texture
    /// would turn to noise.
    detail: f32,
    /// The point behind the subject's head, from which the backdrop spreads.
    centre: Uniform,
    /// How many times narrower the art is than an upright card's art.
    spread: f32,
    /// Epic's ice, in the backdrop and in the frame.
    ice: [Shards; 2],
}

impl Material {
    pub(super) fn new(tier: Tier, shape: Shape, seed: u64, scale: f32) -> Self {
        let (seed, art, page) = ((seed >> 16) as u32, shape.clear_art(), shape.sheet.page());
        Self {
            tier,
            shape,
            seed,
            scale,
            detail: ramp(0.25, 0.75, scale),
            centre: (
                art.centre().0,
                art.y + art.height * if shape.nameplate.is_some() { 0.52 } else { 0.44 },
            ),
            spread: (824.0 / art.width).min(1.48),
            ice: [Shards::new(page, 128.0, !seed), Shards::new(page, 46.0, seed)],
        }
    }

    /// An antialiased step, 1 where `distance` is positive.
    #[inline]
    fn edge(&self, distance: Floats) -> Floats {
        (0.5 + distance * self.scale * 0.9).clamp(0.0, 1.0)
    }

    /// The angle to the light of flat metal, which changes slowly down the diagonal.
    #[inline]
    fn sweep(&self, x: Floats, y: Floats) -> Floats {
        (x * 0.8 + y * 0.6 - 800.0) * (1.0 / 660.0)
    }

    /// Metal that falls away in the direction of `slope`.
    #[inline]
    fn metal(
        &self,
        finish: Finish,
        shade: impl Into<Floats>,
        slope: Vector,
        x: Floats,
        y: Floats,
    ) -> Texel {
        let angle = self.sweep(x, y) + 0.16 * dot(slope, LAMP);
        Texel::new(finish, shade.into() + 0.3 * dot(slope, LAMP), angle, SWEEP)
    }

    /// A half-round rail. `across` runs from 0 on the side that faces `out` to 1 on the other.
    #[inline]
    fn rail(&self, across: Floats, out: Vector, x: Floats, y: Floats) -> Texel {
        let lean = 1.0 - 2.0 * across.clamp(0.0, 1.0);
        let shade = match self.tier {
            Tier::Ungraded => 0.4.into(),
            Tier::Common => 0.52.into(),
            _ => 0.86 - 0.3 * lean * lean,
        };
        let relief = if self.tier <= Tier::Common { 0.55 } else { 1.0 };
        self.metal(Finish::Trim, shade, (out.0 * (lean * relief), out.1 * (lean * relief)), x, y)
    }

    /// Shards cut like gems, each facet with a normal of its own, and gold in the cracks.
    #[inline]
    fn ice(&self, shards: &Shards, shade: Floats, seam: f32, x: Floats, y: Floats) -> Surface {
        let [facet, beside] = shards.facets(x, y);
        let cut = |facet: Facet| {
            let random =
                |channel: i32| hash(facet.id.0 + facet.id.0 + channel, facet.id.1, self.seed);
            let (tint, angle) = (random(0), random(1));
            // Ice is clearest where it is thin.
            let thin = ramp(26.0 * seam, 0.0, facet.crack);
            let shade =
                shade + 0.13 * dot(facet.slope, LAMP) + 0.16 * (tint - 0.5) + 0.24 * (thin - 0.6);
            Texel::new(Finish::Body, shade, angle, scaled(facet.slope, 0.26))
        };
        let apart = length(facet.slope.0 - beside.slope.0, facet.slope.1 - beside.slope.1).max(0.2);
        Surface::from(cut(facet))
            .with(self.edge((facet.crack - beside.crack) / apart), || cut(beside))
            .shadowed(0.55 * ramp(2.6 * seam, seam, facet.crack))
            .with(self.edge(seam - facet.crack), || {
                self.metal(Finish::Trim, 0.34 + 0.62 * shade, Vector::default(), x, y)
            })
    }

    /// Plain weave, from about -1 to 1.
    #[inline]
    fn weave(&self, x: Floats, y: Floats) -> Floats {
        const THREAD: f32 = 5.0;
        let (column, row) = ((x / THREAD).floor(), (y / THREAD).floor());
        let is_warp = ((column + row) & Ints::ONE).simd_eq(0);
        let (across, thread) = (pick(is_warp, x, y), is_warp.select(column, !row));
        let round = 1.0 - (fract(across / THREAD) - 0.5).abs() * 4.0;
        (0.55 * round + 1.1 * (hash(thread, 0, self.seed) - 0.5)) * self.detail
    }

    /// Flakes with random normals, in about `share` of the cells of a fine grid.
    #[inline]
    fn glitter(&self, under: Surface, share: f32, x: Floats, y: Floats) -> Surface {
        const CELL: f32 = 3.75;
        let (column, row) = ((x / CELL).floor(), (y / CELL).floor());
        let has_flake = hash(column, row, self.seed).below(share);
        if has_flake.none() {
            return under;
        }
        let [angle, shade, lean] =
            [1, 2, 3].map(|channel| hash(column, row, self.seed ^ (channel << 20)));
        let off_centre = length(fract(x / CELL) - 0.5, fract(y / CELL) - 0.5) * CELL;
        under.with(pick(has_flake, self.edge(0.9 + 0.9 * shade - off_centre), 0.0), || {
            Texel::new(
                Finish::Glitter,
                0.6 + 0.4 * shade,
                angle * 0.6 - 0.2,
                (0.3.into(), lean * 0.5 - 0.25),
            )
        })
    }
}
