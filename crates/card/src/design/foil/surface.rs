//! Surfaces that the light changes. Each pixel's surface is worked out once. Drawing the pixel in a
//! frame then takes a dot product with the tilt and a look-up in a table of colours. All of this
//! runs on eight pixels at a time.

use fearless_simd::prelude::*;
use fearless_simd::{i32x8, u32x8};

use crate::draw::lanes::{Floats, Ints, LANES, Mask, all, pick};
use crate::draw::mark::Colour;
use crate::draw::math::{Real, round};

/// How many angles to the light a colour table has. The angles wrap around.
const ANGLES: usize = 256;
const SHADES: usize = 64;
/// A power of two, so that a look-up needs no bounds check.
const TABLE_LENGTH: usize = (Finish::ALL.len() * SHADES * ANGLES).next_power_of_two();

/// What a pixel is made of. Each tier has its own colours for these.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Finish {
    /// Black, whose shade is its opacity.
    Shadow,
    /// The tier's main material.
    Body,
    /// The metal of rails, rims and seams.
    Trim,
    /// The name, which is never dark.
    Letters,
    Jewel,
    /// Clear, except at one angle.
    Glitter,
}

impl Finish {
    const ALL: [Self; 6] =
        [Self::Shadow, Self::Body, Self::Trim, Self::Letters, Self::Jewel, Self::Glitter];
}

/// One finish at each pixel. The default is clear.
#[derive(Clone, Copy, Default)]
pub(super) struct Texel {
    /// From the top: a byte for the finish, one for the shade, and two for the angle to the light
    /// at rest, in 65536ths of the table.
    look: Ints,
    /// Two bytes for each axis: how far a full tilt about the axis changes the angle to the light,
    /// in 64ths of the table.
    groove: Ints,
}

impl Texel {
    /// `shade` is from 0 to 1. `angle` and `groove` are in turns of the table.
    #[inline]
    pub(super) fn new<G: Into<Floats>>(
        finish: Finish,
        shade: impl Into<Floats>,
        angle: impl Into<Floats>,
        groove: (G, G),
    ) -> Self {
        let shade = (shade.into().clamp(0.0, 1.0) * 255.0).round();
        let low = |number: Floats| number.round() & all(0xffff);
        Self {
            look: all((finish as i32) << 24) | (shade << 16) | low(angle.into() * 65536.0),
            groove: low(groove.0.into() * 64.0) | ((groove.1.into() * 64.0).round() << 16),
        }
    }

    #[inline]
    fn is(self, finish: Finish) -> Mask {
        let own: Ints = self.look >> 24;
        own.simd_eq(all(finish as i32))
    }

    #[inline]
    fn replaced_where(self, mask: Mask, other: Self) -> Self {
        Self {
            look: mask.select(other.look, self.look),
            groove: mask.select(other.groove, self.groove),
        }
    }

    #[inline]
    fn darken(&mut self, share: Floats) {
        let bits = all(255 << 16);
        let shade = Floats::of((self.look & bits) >> 16);
        let target = pick(self.is(Finish::Shadow), 255.0, 0.0);
        self.look = bits.bitselect((shade + (target - shade) * share).round() << 16, self.look);
    }

    /// Which pixels are visible. A very faint shadow counts as clear.
    #[inline]
    pub(super) fn shows(self) -> Mask {
        self.look.simd_gt(all((4 << 16) - 1))
    }
}

/// A [`Texel`] that needs no alignment, and so packs closer.
pub(super) type StoredTexel = [[i32; LANES]; 2];

impl From<Texel> for StoredTexel {
    #[inline]
    fn from(texel: Texel) -> Self {
        [texel.look.to_array(), texel.groove.to_array()]
    }
}

/// Pixels of at most two finishes, so that the edge between them is smooth. The default is clear.
#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub(super) under: Texel,
    pub(super) top: Texel,
    /// How much of the pixel `top` covers, from 0 to 255.
    pub(super) cover: Ints,
}

impl From<Texel> for Surface {
    #[inline]
    fn from(under: Texel) -> Self {
        Self { under, ..Self::default() }
    }
}

impl Surface {
    /// `yes` where the mask holds, and `no` elsewhere. Each closure runs only if some pixel needs
    /// it.
    #[inline]
    pub(super) fn either(
        mask: Mask,
        yes: impl FnOnce() -> Self,
        no: impl FnOnce() -> Self,
    ) -> Self {
        let mut surface = if mask.all() { Self::default() } else { no() };
        if mask.any() {
            let yes = yes();
            surface = Self {
                under: surface.under.replaced_where(mask, yes.under),
                top: surface.top.replaced_where(mask, yes.top),
                cover: mask.select(yes.cover, surface.cover),
            };
        }
        surface
    }

    /// Clear, except where the mask holds.
    #[inline]
    pub(super) fn only(mask: Mask, surface: impl FnOnce() -> Self) -> Self {
        Self::either(mask, surface, Self::default)
    }

    /// Lays `top` over the surface. `cover` is the share of each pixel that `top` covers.
    #[inline]
    pub(super) fn with(mut self, cover: Floats, top: impl FnOnce() -> Texel) -> Self {
        if cover.above(0.0).any() {
            self.lay(cover, top());
        }
        self
    }

    fn lay(&mut self, cover: Floats, top: Texel) {
        let (is_laid, is_whole) = (cover.above(0.0), !cover.below(1.0) & !top.is(Finish::Glitter));
        let is_buried = is_laid & self.cover.simd_gt(all(127)) & !self.top.is(Finish::Glitter);
        self.under = self.under.replaced_where(is_buried, self.top).replaced_where(is_whole, top);
        self.top = self.top.replaced_where(is_laid, top);
        self.cover = is_laid.select((cover * 255.0).round() & !is_whole, self.cover);
    }

    /// Darkens the surface with a shadow whose strength is from 0 to 1.
    #[inline]
    pub(super) fn shadowed(mut self, share: Floats) -> Self {
        if share.above(0.0).any() {
            self.darken(share);
        }
        self
    }

    fn darken(&mut self, share: Floats) {
        self.under.darken(share);
        self.top.darken(share);
    }
}

/// The colour of every finish, at every shade and angle.
pub(super) struct Tables(Vec<u32>);

impl Tables {
    /// `colour` takes a finish, a shade and an angle, and gives a premultiplied colour.
    pub(super) fn new(colour: impl Fn(Finish, f32, f32) -> Colour) -> Self {
        let mut colours = Vec::with_capacity(TABLE_LENGTH);
        for (finish, shade) in Finish::ALL.iter().flat_map(|&it| (0..SHADES).map(move |n| (it, n)))
        {
            let shade = shade as f32 / (SHADES - 1) as f32;
            let row = (0..ANGLES).map(|angle| colour(finish, shade, angle as f32 / ANGLES as f32));
            colours.extend(row.map(|colour| u32::from_le_bytes(colour.0)));
        }
        colours.resize(TABLE_LENGTH, 0);
        Self(colours)
    }

    /// The light when the card is tilted this far from rest, each way from about -1 to 1.
    pub(super) fn lit(&self, tilt: (f32, f32)) -> Light<'_> {
        Light { colours: &self.0, tilt: [tilt.0, tilt.1].map(|tilt| round(tilt * 1024.0)) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Light<'a> {
    colours: &'a [u32],
    /// About each axis, in 1024ths.
    tilt: [i32; 2],
}

impl Light<'_> {
    /// Where each pixel's colour is in the table.
    #[inline(always)]
    pub(super) fn places<S: Simd>(&self, simd: S, [look, groove]: &StoredTexel) -> u32x8<S> {
        let (look, groove) =
            (i32x8::load_array_ref(simd, look), i32x8::load_array_ref(simd, groove));
        let turned = look + ((groove << 16) >> 16) * self.tilt[0] + (groove >> 16) * self.tilt[1];
        (((turned >> 8) & 255) | ((look >> 10) & !255)).bitcast()
    }

    /// Replaces each of [`Self::places`] with its colour.
    #[inline(always)]
    pub(super) fn look_up(&self, places: &mut [u32]) {
        let colours = &self.colours[..TABLE_LENGTH];
        for place in places {
            *place = colours[*place as usize % TABLE_LENGTH];
        }
    }
}
