//! The moving colour: a fixed pattern gives each pixel a phase, and one moving light picks its colour.

use crate::draw::mark::{Colour, FINE_STEP, snapped};
use crate::draw::math::round;

/// The positions that the light takes in one loop.
const STEPS: usize = 1024;
const COARSE_STEP: u16 = 8;

/// One pixel of a pattern.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grain {
    /// Which colour ramp the pixel uses.
    pub(super) ramp: f32,
    /// The pixel's place on the ramp when unlit, from 0 (shadow) to 1 (highlight).
    pub(super) tone: f32,
    /// How far up the ramp the light lifts the pixel.
    pub(super) gain: f32,
    /// How many ramps the light moves the pixel across.
    pub(super) swing: f32,
    /// When in the loop the light is on the pixel, in turns.
    pub(super) phase: f32,
    /// The pattern here is textured enough to hide coarse steps of colour, which compress far
    /// better.
    pub(super) is_rough: bool,
    /// How much of the pixel lies outside the card.
    pub(super) outside: f32,
}

/// A [`Grain`] packed for the integer loop that draws each frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell {
    /// From the low byte up: tone, gain, swing and ramp.
    look: u32,
    /// The phase in the low half, then a byte that is 1 if it is rough, then the alpha.
    place: u32,
}

impl From<Grain> for Cell {
    #[inline(always)]
    fn from(grain: Grain) -> Self {
        let byte = |share: f32| round(share.clamp(0.0, 1.0) * 255.0) as u32;
        let (swing, ramp) = (round(grain.swing) as u32 & 0xff, round(grain.ramp) as u32);
        let phase = round(grain.phase * STEPS as f32) as u32 & 0xffff;
        Self {
            look: byte(grain.tone) | byte(grain.gain) << 8 | swing << 16 | ramp << 24,
            place: phase | u32::from(grain.is_rough) << 16 | byte(1.0 - grain.outside) << 24,
        }
    }
}

impl Cell {
    pub(super) fn moves(self) -> bool {
        self.look & 0x00ff_ff00 != 0
    }

    pub(super) fn alpha(self) -> u8 {
        (self.place >> 24) as u8
    }
}

/// How many pixels of a row are worked out together, so that the loop can be vectorised.
pub(super) const RUN: usize = 16;

/// Where [`RUN`] pixels of a row are, in design units.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) xs: [f32; RUN],
    pub(super) y: f32,
    /// A bit for each pixel through which foil shows. The cells of other pixels need not be filled.
    pub(super) open: u32,
}

impl Run {
    /// `None` if all of `pixels` are opaque.
    #[inline]
    pub(super) fn of(pixels: &[[u8; 4]], left: usize, y: usize, unit: f32) -> Option<Self> {
        let is_opaque = pixels.iter().fold(u32::MAX, |all, pixel| all & u32::from_le_bytes(*pixel))
            >> 24
            == 255;
        (!is_opaque).then(|| Self {
            xs: std::array::from_fn(|i| (left as i32 + i as i32) as f32 * unit + 0.5 * unit),
            y: (y as f32 + 0.5) * unit,
            open: pixels.iter().rev().fold(0, |bits, pixel| bits << 1 | u32::from(pixel[3] < 255)),
        })
    }
}

pub(super) struct Foil {
    /// The number of ramps is a power of two, so that an index wraps around. Each ramp is stored in
    /// fine steps of colour, then in coarse steps.
    ramps: Vec<[[[u8; 4]; 256]; 2]>,
    light: [u8; STEPS],
}

impl Foil {
    /// `colour` takes a ramp and a tone. `light` gives the brightness at a distance in turns.
    pub(super) fn new(
        ramps: usize,
        colour: impl Fn(usize, f32) -> Colour,
        light: impl Fn(f32) -> f32,
    ) -> Self {
        let ramp = |ramp| {
            let exact: [[u8; 4]; 256] =
                std::array::from_fn(|tone| colour(ramp, tone as f32 / 255.0).0);
            [
                exact.map(|pixel| pixel.map(snapped::<FINE_STEP>)),
                exact.map(|pixel| pixel.map(snapped::<COARSE_STEP>)),
            ]
        };
        Self {
            ramps: (0..ramps.next_power_of_two()).map(ramp).collect(),
            light: std::array::from_fn(|step| (light(step as f32 / STEPS as f32) * 255.0) as u8),
        }
    }

    /// The colour of a cell at the first moment.
    pub(super) fn at_rest(&self, cell: Cell) -> [u8; 4] {
        self.colour(cell, 0)
    }

    pub(super) fn step(turns: f32) -> u16 {
        round(turns * STEPS as f32) as u16
    }

    #[inline]
    pub(super) fn colour(&self, cell: Cell, step: u16) -> [u8; 4] {
        let [tone, gain, swing, ramp] =
            [0, 8, 16, 24].map(|shift| (cell.look >> shift & 0xff) as usize);
        let light =
            usize::from(self.light[usize::from((cell.place as u16).wrapping_sub(step)) % STEPS]);
        let steps = &self.ramps[(ramp + ((swing * light) >> 8)) & (self.ramps.len() - 1)];
        steps[(cell.place >> 16) as usize & 1][(tone + ((gain * light) >> 8)).min(255)]
    }
}
