//! What each tier is made of: its colours, its patterns and the light that moves over them.

mod backdrop;
mod border;
mod glints;

use super::frame::Frame;
use super::shimmer::{Cell, Foil, Grain, RUN, Run};
use crate::Tier;
use crate::draw::mark::{Area, Colour};
use crate::draw::math::{cos, distance_to_integer, ease, fract, ramp};
use crate::draw::shards::Shards;
use crate::sheet::Sheet;

const fn stops(hex: [u32; 6]) -> [Colour; 6] {
    let [a, b, c, d, e, f] = hex;
    [Colour::hex(a), Colour::hex(b), Colour::hex(c), Colour::hex(d), Colour::hex(e), Colour::hex(f)]
}

const GRAPHITE: [Colour; 6] = stops([0x101114, 0x2a2c31, 0x484b52, 0x74777f, 0xaeb1b8, 0xeceef1]);
const LINEN: [Colour; 6] = stops([0x06190f, 0x123d29, 0x226543, 0x439465, 0x8fcb9f, 0xeaf8e4]);
const STEEL: [Colour; 6] = stops([0x08132a, 0x1a3560, 0x3563a3, 0x6a9bd2, 0xb4d3f0, 0xf4fbff]);
const ICE: [Colour; 6] = stops([0x14042e, 0x381078, 0x6428c4, 0x9a5cf2, 0xd0aeff, 0xfaf2ff]);
const GOLD: [Colour; 6] = stops([0x2a1402, 0x6e3f08, 0xb87a14, 0xeab234, 0xffe083, 0xfffcea]);
const SPECTRUM: [Colour; 7] = [
    Colour::hex(0xff5fb8),
    Colour::hex(0xff9a5c),
    Colour::hex(0xf7e45a),
    Colour::hex(0x4fe8b0),
    Colour::hex(0x45bcff),
    Colour::hex(0xa06cff),
    Colour::hex(0xff5fb8),
];

/// The index of Epic's last ramp. Epic's ramps run from ice to the gold of the seams.
const SEAM: f32 = 7.0;
/// Mythical has a ramp for each hue.
const HUES: f32 = 64.0;

/// The colours of the panel and of what is printed on it.
#[derive(Clone, Copy)]
pub(super) struct Theme {
    /// The panel's colour at the name, and at the bottom.
    pub(super) panel: [Colour; 2],
    pub(super) accent: Colour,
    /// For print on the tab.
    pub(super) tab_ink: Colour,
    pub(super) gem: Colour,
    pub(super) body: Colour,
    pub(super) muted: Colour,
}

impl Theme {
    pub(super) fn of(tier: Tier) -> Self {
        let [upper, lower, accent, tab_ink, gem] = match tier {
            Tier::Ungraded => [0x1a1b1f, 0x101113, 0xb9bdc6, 0xf4f5f7, 0x74777f],
            Tier::Common => [0x0c2018, 0x07110d, 0x7fe0a4, 0xf2fcee, 0x8ff0b0],
            Tier::Rare => [0x0a1834, 0x060b18, 0x7cc0ff, 0x071638, 0x0f45b8],
            Tier::Epic => [0x1d0c3a, 0x0d061b, 0xcba4ff, 0x220850, 0x560fb8],
            Tier::Legendary => [0x221506, 0x0f0a04, 0xffd25e, 0x2e1602, 0xd8262c],
            Tier::Mythical => [0x171236, 0x0a0819, 0xffb3e6, 0x1c1042, 0x7a3cf0],
        }
        .map(Colour::hex);
        let (body, muted) =
            (Colour::WHITE.towards(accent, 0.08), Colour::hex(0xc2c2c9).towards(accent, 0.22));
        Self { panel: [upper, lower], accent, tab_ink, gem, body, muted }
    }
}

/// A pastel of the prism, at a hue in turns.
pub(super) fn spectrum(hue: f32) -> Colour {
    Colour::along(&SPECTRUM, fract(hue)).towards(Colour::WHITE, 0.25)
}

/// Whether the foil shows through the letters of the name.
pub(super) fn has_foil_name(tier: Tier) -> bool {
    tier >= Tier::Epic
}

/// One card's foil pattern.
pub(super) struct Material {
    tier: Tier,
    frame: Frame,
    seed: u32,
    /// Half a pixel, in design units: the width of an antialiased edge.
    blur: f32,
    sharpness: f32,
    /// How much the light's phase changes, in turns, for each design unit along the diagonal.
    pace: f32,
    name: Area,
    /// The right edge of the backdrop.
    art_end: f32,
    /// The bottom edge of the backdrop.
    backdrop_end: f32,
    /// The point behind the subject from which the backdrop spreads.
    centre: (f32, f32),
    /// How many times narrower the window is than an upright card's window.
    spread: f32,
    /// The portrait keeps its own backdrop, and the foil only shows faintly through that backdrop.
    is_veil: bool,
    cracks: Shards,
    crystals: Shards,
}

impl Material {
    pub(super) fn new(
        tier: Tier,
        frame: Frame,
        seed: u64,
        scale: f32,
        name: Area,
        art: Area,
        is_veil: bool,
    ) -> Self {
        let seed = (seed >> 16) as u32;
        let page = frame.sheet.page();
        Self {
            tier,
            frame,
            seed,
            blur: 0.6 / scale,
            sharpness: scale / 1.2,
            pace: 0.92 / (page.width * 0.8 + page.height * 0.6),
            name,
            art_end: art.right(),
            backdrop_end: if frame.sheet == Sheet::Card { name.y - 2.0 } else { art.bottom() },
            centre: (art.x + art.width / 2.0, art.y + art.height * 0.44),
            spread: 840.0 / art.width,
            is_veil,
            cracks: Shards::new(page, 44.0, seed),
            crystals: Shards::new(page, 150.0, !seed),
        }
    }

    pub(super) fn foil(&self) -> Foil {
        let tier = self.tier;
        let colour = |ramp: usize, tone: f32| match tier {
            Tier::Ungraded => Colour::along(&GRAPHITE, tone),
            Tier::Common => Colour::along(&LINEN, tone),
            Tier::Rare => Colour::along(&STEEL, tone),
            Tier::Epic => {
                Colour::along(&ICE, tone).towards(Colour::along(&GOLD, tone), ramp as f32 / SEAM)
            }
            Tier::Legendary => Colour::along(&GOLD, tone),
            Tier::Mythical => {
                let hue = Colour::along(&SPECTRUM, ramp as f32 / HUES);
                let night = Colour::hex(0x110a38);
                Colour::along(
                    &[
                        night,
                        night.towards(hue, 0.36),
                        night.towards(hue, 0.8),
                        hue.towards(Colour::WHITE, 0.1),
                        hue.towards(Colour::WHITE, 0.54),
                        Colour::WHITE,
                    ],
                    tone,
                )
            }
        };
        // Outside its band the light is exactly zero, so those pixels cost an animation no bytes.
        let light = |turns: f32| match tier {
            Tier::Rare => ease(0.42, 0.0, distance_to_integer(turns)),
            Tier::Mythical => ease(0.2, 0.0, distance_to_integer(turns)),
            _ => {
                0.6 * ease(0.1, 0.02, distance_to_integer(turns))
                    + 0.4 * ease(0.035, 0.01, distance_to_integer(turns))
            }
        };
        let ramps = match tier {
            Tier::Epic => SEAM + 1.0,
            Tier::Mythical => HUES,
            _ => 1.0,
        };
        Foil::new(ramps as usize, colour, light)
    }

    pub(super) fn fill(&self, run: Run, cells: &mut [Cell; RUN]) {
        let is_backdrop =
            |x: f32| self.frame.inside_window(x, run.y) > 2.0 + self.blur && x < self.art_end;
        if run.y < self.backdrop_end && is_backdrop(run.xs[0]) && is_backdrop(run.xs[RUN - 1]) {
            return self.fill_backdrop(run, cells);
        }
        let mut backdrop = None;
        for (index, cell) in
            cells.iter_mut().enumerate().filter(|(index, _)| run.open >> index & 1 == 1)
        {
            *cell = self.grain(run.xs[index], run.y).map(Cell::from).unwrap_or_else(|| {
                backdrop.get_or_insert_with(|| {
                    let mut cells = [Cell::default(); RUN];
                    self.fill_backdrop(run, &mut cells);
                    cells
                })[index]
            });
        }
    }

    /// The grain of the frame or the name at a point. `None` if the point is on the backdrop.
    fn grain(&self, x: f32, y: f32) -> Option<Grain> {
        let depth = -self.frame.inside_window(x, y);
        if depth <= -1.0 - self.blur {
            return self.name.grown(2.0).contains(x, y).then(|| self.lettering(x, y));
        }
        let (page, inside) = (self.frame.sheet.page(), self.frame.inside_card(x, y));
        let is_corner =
            x.min(page.width - x).max(y.min(page.height - y)) < self.frame.corner_radius();
        Some(Grain {
            outside: if is_corner { self.edge(-inside) } else { 0.0 },
            ..self.border(x, y, inside, depth)
        })
    }

    /// An antialiased step, 1 where `distance` is positive.
    #[inline]
    fn edge(&self, distance: f32) -> f32 {
        (0.5 + distance * self.sharpness).clamp(0.0, 1.0)
    }

    /// The phase at which the light reaches a point. The light travels down the diagonal, and
    /// starts across the name.
    #[inline]
    fn sweep(&self, x: f32, y: f32) -> f32 {
        ((x - self.name.x - self.name.width * 0.5) * 0.8
            + (y - self.name.y - self.name.height * 0.5) * 0.6)
            * self.pace
    }

    /// The broad lights and darks that a polished surface reflects, from -1 to 1.
    fn sheen(&self, x: f32, y: f32) -> f32 {
        cos(self.sweep(x, y) * 2.9)
    }

    fn lettering(&self, x: f32, y: f32) -> Grain {
        let down = ramp(self.name.y, self.name.bottom(), y);
        let phase = self.sweep(x, y);
        match self.tier {
            Tier::Mythical => {
                let ramp = (x - self.name.x) / 520.0 * HUES + down * 6.0 + 36.0;
                Grain { ramp, tone: 0.92 - 0.26 * down, swing: 22.0, phase, ..Grain::default() }
            }
            _ => Grain {
                tone: if self.tier == Tier::Epic { 0.96 } else { 0.92 }
                    - 0.28 * ease(0.15, 0.9, down),
                gain: 0.26,
                phase,
                ..Grain::default()
            },
        }
    }
}
