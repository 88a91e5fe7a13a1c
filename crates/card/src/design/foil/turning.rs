//! The card turning in perspective over a dark stage, with an edge and a glow.

use rayon::prelude::*;

use super::flat::Flat;
use super::theme::{Theme, pearl};
use super::{Pose, tilt_at};
use crate::Tier;
use crate::draw::lanes::pixels::{self, blended};
use crate::draw::lanes::{Floats, Ints, LANES, all, counting};
use crate::draw::mark::{Area, Colour};
use crate::draw::math::{angle, cos, ramp, sin};
use crate::draw::sample::{fixed, in_256ths};
use crate::draw::scene::{Canvas, Moment, PixelRect, Scene, pixel_rect};
use crate::draw::simd;

/// A full tilt about each axis, in turns.
const YAW: f32 = 12.0 / 360.0;
const PITCH: f32 = 6.0 / 360.0;
/// From the eye to the card, in design units.
const DISTANCE: f32 = 2400.0;
/// The card's size in the picture, which leaves it room to turn.
const SHRINK: f32 = 0.885;
/// How far the back of the card shows at a full tilt.
const EDGE: f32 = 6.0;
const GLOW_REACH: f32 = 64.0;
const STAGE: Colour = Colour::hex(0x09090d);

pub(super) struct Turning {
    pub(super) flat: Flat,
    pub(super) tier: Tier,
    pub(super) size: (u32, u32),
}

/// The card's two axes in space, at one tilt. Points are in design units from the middle.
struct View {
    across: [f32; 3],
    down: [f32; 3],
}

impl View {
    fn new(tilt: (f32, f32)) -> Self {
        let (yaw, pitch) = (tilt.0 * YAW, tilt.1 * PITCH);
        Self {
            across: [cos(yaw), sin(yaw) * sin(pitch), sin(yaw) * cos(pitch)],
            down: [0.0, cos(pitch), -sin(pitch)],
        }
    }

    fn to_picture(&self, x: f32, y: f32) -> (f32, f32) {
        let [px, py, depth] = [0, 1, 2].map(|i| self.across[i] * x + self.down[i] * y);
        let near = SHRINK * DISTANCE / (DISTANCE + depth);
        (px * near, py * near)
    }

    /// The inverse of [`Self::to_picture`].
    #[inline(always)]
    fn to_card(&self, x: Floats, y: f32) -> (Floats, Floats) {
        let (x, y) = (x * (1.0 / (SHRINK * DISTANCE)), y * (1.0 / (SHRINK * DISTANCE)));
        let (a, b) = (self.across[0] - x * self.across[2], self.down[0] - x * self.down[2]);
        let (c, d) = (self.across[1] - y * self.across[2], self.down[1] - y * self.down[2]);
        let solved = DISTANCE / (a * d - b * c);
        ((x * d - y * b) * solved, (y * a - x * c) * solved)
    }
}

impl Turning {
    /// The stage, the glow and the card's edge, at a point in the card's plane.
    fn surroundings(&self, theme: &Theme, tilt: (f32, f32), x: Floats, y: Floats) -> Ints {
        let (shape, page) = (&self.flat.shape, self.flat.shape.sheet.page());
        let inside = shape.inside_card(x + tilt.0 * EDGE, y - tilt.1 * EDGE * 0.5);
        if inside.below(-GLOW_REACH).all() {
            return pixels::splat(STAGE.0);
        }
        let glow = match self.tier {
            Tier::Mythical => {
                let hues = angle(x - page.centre().0, y - page.centre().1) + 0.15 * tilt.0;
                pixels::load(&hues.to_array().map(|hue| pearl(hue).0))
            }
            _ => pixels::splat(theme.glow.0),
        };
        let near = ramp(-GLOW_REACH, 0.0, inside);
        let stage = blended(pixels::splat(STAGE.0), glow, (near * near * near * 120.0).round());
        let edge = blended(glow, pixels::splat([255; 4]), all(70));
        blended(stage, edge, in_256ths(0.5 + inside * self.flat.scale * 0.7))
    }

    fn scale(&self) -> f32 {
        self.size.0 as f32 / self.flat.shape.sheet.page().width
    }
}

impl Scene for Turning {
    fn size(&self) -> (u32, u32) {
        self.size
    }

    fn canvas(&self) -> Canvas {
        Canvas::blank(self.size)
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        let (tilt, theme) = (tilt_at(moment), Theme::of(self.tier));
        let mut face = Canvas::blank(self.flat.size());
        let face = face.pixmap_mut();
        self.flat.draw(face, Pose { depth: Some(tilt), ..Pose::at(moment) }, Some(moment));
        let (view, unit) = (View::new(tilt), 1.0 / self.scale());
        let (shape, middle) = (&self.flat.shape, self.flat.shape.sheet.page().centre());
        let (width, scale) = (self.size.0 as usize, self.flat.scale);
        let (face, size) = (face.data().as_chunks::<4>().0, self.flat.size());
        // Inside this area, the card covers every pixel fully.
        let solid = shape.sheet.page().grown(-shape.corner_radius() - 1.0 / scale - 2.0 * unit);
        let rows = canvas.pixels_mut().par_chunks_mut(width).with_min_len(16).enumerate();
        let runs = width.div_ceil(LANES);
        let buffers = || {
            (
                vec![(Floats::default(), Floats::default()); runs],
                vec![[[0; LANES]; 2]; runs],
                vec![[[0; 4]; LANES]; runs],
            )
        };
        rows.for_each_init(buffers, |(points, places, card), (index, row)| {
            let down = (index as f32 + 0.5) * unit - middle.1;
            // Short loops, one after another, let the processor work on several runs at once.
            for (run, point) in points.iter_mut().enumerate() {
                let across = (Floats::of(counting(run * LANES)) + 0.5) * unit - middle.0;
                let (x, y) = view.to_card(across, down);
                *point = (x + middle.0, y + middle.1);
            }
            for (&(x, y), place) in points.iter().zip(&mut *places) {
                *place = [fixed(x * scale, size.0).to_array(), fixed(y * scale, size.1).to_array()];
            }
            simd::sample::<16>(face, size.0 as usize, places, card);
            pixels::update(row, |column, _| {
                let ((x, y), card) = (points[column / LANES], pixels::load(&card[column / LANES]));
                if (x.within(solid.x, solid.right()) & y.within(solid.y, solid.bottom())).all() {
                    return pixels::opaque(card);
                }
                // Leave out the flat card's outermost pixels, which hold the soft edge of its own
                // corners.
                let cover = in_256ths((shape.inside_card(x, y) - 1.0 / scale) * SHRINK / unit);
                pixels::opaque(if cover.simd_eq(256).all() {
                    card
                } else {
                    blended(self.surroundings(&theme, tilt, x, y), card, cover)
                })
            });
        });
    }

    fn pixels_of(&self, area: Area, moment: Moment) -> PixelRect {
        let (view, middle) = (View::new(tilt_at(moment)), self.flat.shape.sheet.page().centre());
        let corners = [
            (area.x, area.y),
            (area.right(), area.y),
            (area.x, area.bottom()),
            (area.right(), area.bottom()),
        ]
        .map(|(x, y)| view.to_picture(x - middle.0, y - middle.1));
        let least = corners.into_iter().fold(corners[0], |a, b| (a.0.min(b.0), a.1.min(b.1)));
        let most = corners.into_iter().fold(corners[0], |a, b| (a.0.max(b.0), a.1.max(b.1)));
        let bounds =
            Area::new(least.0 + middle.0, least.1 + middle.1, most.0 - least.0, most.1 - least.1);
        pixel_rect(bounds, self.scale(), self.size)
    }
}
