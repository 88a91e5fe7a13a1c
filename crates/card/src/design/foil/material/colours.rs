//! The colour of each tier's finishes at each shade and angle to the light.

use std::sync::OnceLock;

use crate::Tier;
use crate::design::foil::surface::{Finish, Tables};
use crate::design::foil::theme::pearl;
use crate::draw::mark::{Colour, FINE_STEP, dimmed, scaled, snapped};
use crate::draw::math::{distance_to_integer, ease, fract, round};

type Ramp = [Colour; 7];

const fn ramp(hex: [u32; 7]) -> Ramp {
    let (mut stops, mut index) = ([Colour::BLACK; 7], 0);
    while index < 7 {
        stops[index] = Colour::hex(hex[index]);
        index += 1;
    }
    stops
}

const GRAPHITE: Ramp = ramp([0x08090a, 0x1b1c20, 0x303238, 0x4b4e56, 0x72767f, 0xa8acb4, 0xe4e6ea]);
const LINEN: Ramp = ramp([0x040f09, 0x0f3020, 0x1c5638, 0x338054, 0x62ad78, 0xaadcaa, 0xf2f8e2]);
const STEEL: Ramp = ramp([0x030712, 0x0b1c3a, 0x1a3c70, 0x3569a8, 0x6ea3d8, 0xb9daf6, 0xffffff]);
const SILVER: Ramp = ramp([0x050912, 0x1a2a44, 0x3e587e, 0x7191b8, 0xa9c5e2, 0xdcecfa, 0xffffff]);
const ICE: Ramp = ramp([0x07020f, 0x1e0848, 0x3e128c, 0x6a28d0, 0xa45cf4, 0xe2aeff, 0xfff6ff]);
const GOLD: Ramp = ramp([0x0e0601, 0x3f1e04, 0x80480a, 0xc48518, 0xf0be42, 0xffe694, 0xfffdf0]);
const RUBY: Ramp = ramp([0x120003, 0x48020c, 0x860618, 0xc81026, 0xf83c48, 0xff9c9c, 0xfff4f0]);
const NIGHT: Colour = Colour::hex(0x03020a);
/// The colours that a diffraction grating reflects as the angle widens, from black to black.
const SPECTRUM: [Colour; 11] = [
    Colour::hex(0x000000),
    Colour::hex(0x2a10a0),
    Colour::hex(0x2858ff),
    Colour::hex(0x18c4ff),
    Colour::hex(0x5cffd0),
    Colour::hex(0xfff0a0),
    Colour::hex(0xffa060),
    Colour::hex(0xff4898),
    Colour::hex(0xb020d8),
    Colour::hex(0x3c0c80),
    Colour::hex(0x000000),
];

/// With `is_coarse`, the light moves in steps, so that far fewer pixels change from one frame to
/// the next. The textures hide the steps.
pub(in crate::design::foil) fn tables(tier: Tier, is_coarse: bool) -> &'static Tables {
    static MADE: [[OnceLock<Tables>; 2]; 6] = [const { [const { OnceLock::new() }; 2] }; 6];
    MADE[usize::from(tier.level())][usize::from(is_coarse)].get_or_init(|| make(tier, is_coarse))
}

fn make(tier: Tier, is_coarse: bool) -> Tables {
    let stepped = |value: f32, steps: f32| {
        if is_coarse { round(value * steps) as f32 / steps } else { value }
    };
    // As many steps as the file sizes allow. Legendary gets the fewest, because its gold has the
    // most detail to encode again in each frame.
    let (shades, tones, hues) = match tier {
        Tier::Legendary => (24.0, 11.0, 0.0),
        Tier::Mythical => (40.0, 12.0, 27.0),
        Tier::Epic => (63.0, 22.0, 0.0),
        _ => (63.0, 18.0, 0.0),
    };
    let bands =
        |angle| broad_light(angle) + if is_coarse { 0.3 } else { 0.45 } * narrow_light(angle);
    Tables::new(|finish, shade, angle| {
        let shade = if finish == Finish::Shadow { shade } else { stepped(shade, shades) };
        let lit = |rest: f32, gain: f32| shade * rest + stepped(shade * gain, tones);
        let metal = |ramp: &Ramp| Colour::along(ramp, lit(0.66, 0.72 * bands(angle)));
        let gem = |ramp: &Ramp| Colour::along(ramp, lit(0.64, 0.72 * flash(angle)));
        let letters = |ramp: &Ramp| {
            Colour::along(ramp, 0.58 + 0.34 * shade + stepped(0.16 * bands(angle), 40.0))
        };
        let colour = match (finish, tier) {
            (Finish::Shadow, _) => return Colour::BLACK.faded(shade),
            (Finish::Glitter, _) => return glitter(tier, shade, angle),
            (_, Tier::Ungraded) => Colour::along(&GRAPHITE, shade),
            (_, Tier::Common) => Colour::along(&LINEN, shade),
            (Finish::Body, Tier::Rare) => metal(&STEEL),
            (Finish::Letters, Tier::Rare) => letters(&SILVER),
            (_, Tier::Rare) => metal(&SILVER),
            (Finish::Body | Finish::Jewel, Tier::Epic) => gem(&ICE),
            (Finish::Letters, Tier::Epic) => letters(&ICE).towards(Colour::WHITE, 0.32),
            (Finish::Jewel, Tier::Legendary) => gem(&RUBY),
            (Finish::Letters, Tier::Legendary) => letters(&GOLD),
            (_, Tier::Epic | Tier::Legendary) => metal(&GOLD),
            (Finish::Body, _) => {
                diffraction(shade, stepped(angle, if shade < 0.3 { hues / 3.0 } else { hues }))
            }
            (Finish::Letters, _) => {
                pearl(stepped(angle, 48.0)).towards(Colour::WHITE, 0.15 + 0.7 * shade * shade)
            }
            (Finish::Jewel, _) => {
                let angle = stepped(angle, hues / 2.0);
                chrome(shade * (0.7 + 0.9 * flash(angle)), 2.0 * angle)
            }
            (Finish::Trim, _) => {
                let angle = stepped(angle, hues * 2.0 / 3.0);
                chrome(shade * (0.85 + 0.45 * bands(angle)), angle)
            }
        };
        // The busiest patterns hide coarser colours, which compress better.
        let is_busy = tier >= Tier::Legendary && finish != Finish::Letters;
        Colour(colour.0.map(if is_busy { snapped::<5> } else { snapped::<FINE_STEP> }))
    })
}

/// Polished metal reflects a broad light, and a narrow one beside it.
fn broad_light(angle: f32) -> f32 {
    let near = ease(0.24, 0.0, distance_to_integer(angle));
    0.5 * near + 0.5 * near * near * near
}

fn narrow_light(angle: f32) -> f32 {
    ease(0.09, 0.0, distance_to_integer(angle - 0.42))
}

/// A facet is dull until it faces the light.
fn flash(angle: f32) -> f32 {
    let near = ease(0.2, 0.0, distance_to_integer(angle));
    0.35 * near + 0.65 * near * near * near
}

/// The colour of black foil: a bright first spectrum, a faint second spectrum, and white where the
/// shade is highest.
fn diffraction(shade: f32, angle: f32) -> Colour {
    const FIRST: f32 = 0.72;
    let angle = fract(angle);
    let colour = if angle < FIRST {
        Colour::along(&SPECTRUM, angle / FIRST)
    } else {
        Colour::BLACK.towards(Colour::along(&SPECTRUM, (angle - FIRST) / (1.0 - FIRST)), 0.3)
    };
    let at_least = |colour: Colour, floor: u32| {
        Colour(std::array::from_fn(|i| colour.0[i].max(Colour::hex(floor).0[i])))
    };
    let lit = at_least(colour, 0x261090);
    let dim = dusk(lit);
    Colour::along(
        &[
            NIGHT,
            NIGHT.towards(dim, 0.4),
            dim,
            lit,
            at_least(lit, 0x7050ff).towards(Colour::WHITE, 0.35),
            Colour::WHITE,
        ],
        shade,
    )
}

/// A colour in shadow. It turns to violet, since a yellow that is merely darkened looks like mud.
fn dusk(Colour([r, g, b, a]): Colour) -> Colour {
    Colour([scaled(r, 108), scaled(g, 66), 58 + scaled(b, 100), a])
}

/// Chrome under a thin film, which colours its middle tones.
fn chrome(tone: f32, hue: f32) -> Colour {
    let (film, dim) = (pearl(hue), dusk(pearl(hue)));
    Colour::along(
        &[
            NIGHT,
            NIGHT.towards(dim, 0.45),
            dim,
            film,
            film.towards(Colour::WHITE, 0.6),
            Colour::WHITE,
        ],
        tone,
    )
}

fn glitter(tier: Tier, shade: f32, angle: f32) -> Colour {
    let tint = if tier == Tier::Mythical { pearl(shade * 9.0) } else { Colour::along(&GOLD, 0.9) };
    let strength = round(ease(0.1, 0.0, distance_to_integer(angle)) * 3.0) as f32 / 3.0;
    Colour(dimmed(tint.towards(Colour::WHITE, 0.6 * strength).0, (strength * shade * 255.0) as u8))
}
