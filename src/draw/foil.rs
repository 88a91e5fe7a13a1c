//! Foil: a fixed pattern gives each pixel a phase, and one moving light picks its colour.

use super::mark::{Colour, FINE_STEP, snapped};
use super::math::floor;

/// The positions that the light takes in one loop.
const STEPS: usize = 1024;
const COARSE_STEP: u16 = 8;

/// One pixel of a pattern.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grain {
    /// Which ramp it is coloured from.
    pub(crate) ramp: f32,
    /// Where on the ramp it rests, from 0 (shadow) to 1 (highlight).
    pub(crate) tone: f32,
    /// How far up the ramp the light lifts it.
    pub(crate) gain: f32,
    /// How many ramps the light moves it across.
    pub(crate) swing: f32,
    /// When in the loop the light is on it, in turns.
    pub(crate) phase: f32,
    /// It is textured enough to hide coarse steps of colour, which compress far better.
    pub(crate) is_rough: bool,
    /// How much of it lies outside the card.
    pub(crate) outside: f32,
}

/// A [`Grain`] packed for the integer loop that draws each frame.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    phase: u16,
    ramp: u8,
    tone: u8,
    gain: u8,
    swing: u8,
    is_rough: bool,
}

impl Cell {
    pub(super) fn new(grain: &Grain) -> Self {
        Self {
            phase: floor(grain.phase * STEPS as f32) as u16,
            ramp: floor(grain.ramp + 0.5) as u8,
            tone: (grain.tone * 255.0) as u8,
            gain: (grain.gain * 255.0) as u8,
            swing: grain.swing as u8,
            is_rough: grain.is_rough,
        }
    }

    pub(super) fn moves(self) -> bool {
        self.gain > 0 || self.swing > 0
    }
}

pub(crate) struct Foil {
    /// A power of two of them, so that an index wraps around. Each is in fine steps, then in coarse.
    ramps: Vec<[[[u8; 4]; 256]; 2]>,
    light: [u8; STEPS],
}

impl Foil {
    /// `colour` takes a ramp and a tone. `light` gives the brightness at a distance in turns.
    pub(crate) fn new(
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

    /// The colour of a grain at the first moment.
    pub(crate) fn at_rest(&self, grain: &Grain) -> [u8; 4] {
        self.colour(Cell::new(grain), 0)
    }

    pub(super) fn step(turns: f32) -> u16 {
        floor(turns * STEPS as f32) as u16
    }

    #[inline]
    pub(super) fn colour(&self, cell: Cell, step: u16) -> [u8; 4] {
        let light = usize::from(self.light[usize::from(cell.phase.wrapping_sub(step)) % STEPS]);
        let ramp = usize::from(cell.ramp) + ((usize::from(cell.swing) * light) >> 8);
        let tone = usize::from(cell.tone) + ((usize::from(cell.gain) * light) >> 8);
        self.ramps[ramp & (self.ramps.len() - 1)][usize::from(cell.is_rough)][tone.min(255)]
    }
}
