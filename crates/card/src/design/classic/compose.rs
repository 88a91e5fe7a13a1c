//! From a layout and a portrait to a scene.

use rayon::prelude::*;
use tiny_skia::Pixmap;

use super::layout::{FADE, Layout};
use super::material::{Material, Theme, spectrum};
use super::portrait::{Art, DecodedFace, Framing};
use super::scene::{Flattened, Motion};
use super::shimmer::{Cell, Foil, RUN, Run};
use crate::claims::Claims;
use crate::draw::mark::{Area, Colour, FINE_STEP, Mark, blank, dimmed, over, scaled, snapped};
use crate::draw::math::{ease, ramp, round};
use crate::sheet::Sheet;
use crate::waveform::Waveform;
use crate::{CardFormat, CardOptions, guilloche};
use crate::{Error, Result, Tier};

/// A card's layers, before they are flattened.
pub(super) struct Layers {
    /// All that never moves, with holes where the foil shows.
    ground: Pixmap,
    scale: f32,
    material: Material,
    foil: Foil,
    motion: Motion,
}

impl Layers {
    pub(super) fn new(
        claims: &Claims<'_>,
        layout: &Layout,
        source: &DecodedFace,
        options: &CardOptions,
    ) -> Result<Self> {
        let (sheet, tier, seed) = (options.sheet, claims.credentials.tier, claims.seed());
        let (width, height) = sheet.pixels(options.pixel_width());
        let scale = width as f32 / sheet.page().width;
        let window = pixel_area(layout.art, scale);
        // On a link preview the tab reaches over the middle of the portrait.
        let headroom =
            if sheet == Sheet::Preview { layout.frame.tab.1 - layout.art.y - 6.0 } else { 0.0 };
        // SVG keeps its marks as outlines. Other formats paint the marks that lie clear of the
        // portrait while the portrait is being scaled.
        let printed = if options.format == CardFormat::Svg { &[] } else { layout.marks.as_slice() };
        let (clear, late): (Vec<&Mark>, Vec<&Mark>) =
            printed.iter().partition(|mark| mark.bounds().y > layout.name.bottom() + 6.0);
        let (art, ground) = rayon::join(
            || {
                source.fit(
                    window.width as u32,
                    window.height as u32,
                    framing(claims, options, headroom * scale),
                )
            },
            || {
                let mut panel = panel(claims, layout, (width, height), scale)?;
                clear.iter().for_each(|mark| mark.paint(&mut panel, scale));
                Some(panel)
            },
        );
        let (art, mut ground) =
            art.zip(ground).ok_or_else(|| Error::io("the picture could not be scaled"))?;
        let material = Material::new(
            tier,
            layout.frame,
            seed,
            scale,
            layout.name,
            layout.art,
            art.subject.is_some(),
        );
        let foil = material.foil();
        inlay(&mut ground, art, window, scale, layout, (&material, &foil));
        layout.frame.cut(&mut ground, scale);
        late.iter().for_each(|mark| mark.paint(&mut ground, scale));
        let theme = Theme::of(tier);
        let bar =
            |at: f32| if tier == Tier::Mythical { spectrum(at * 0.9 + 0.6) } else { theme.accent };
        let waveform = Waveform::new(
            claims.persona,
            options.clip.as_deref(),
            layout.waveform,
            bar,
            theme.panel[0],
        );
        let glints = material.glints();
        let motion: Motion = Box::new(move |moment| {
            waveform
                .marks(moment)
                .into_iter()
                .chain(glints.iter().flat_map(|glint| glint.marks(moment.light)))
                .collect()
        });
        Ok(Self { ground, scale, material, foil, motion })
    }

    pub(super) fn scene(self, animated: bool) -> Flattened {
        let material = &self.material;
        Flattened::new(
            self.ground,
            self.scale,
            (self.foil, |run, cells: &mut _| material.fill(run, cells)),
            self.motion,
            animated,
        )
    }

    /// The scene without the marks that move, and those marks, at the first moment.
    pub(super) fn split(mut self) -> (Flattened, Vec<Mark>) {
        let motion = std::mem::replace(&mut self.motion, Box::new(|_| Vec::new()));
        (self.scene(false), motion(Default::default()))
    }
}

fn framing(claims: &Claims<'_>, options: &CardOptions, headroom: f32) -> Framing {
    let (persona, tier) = (claims.persona, claims.credentials.tier);
    let keeps_backdrop = persona.fields().extension.backdrop.as_deref() == Some("keep");
    Framing {
        focus: options.focus.or(persona.fields().extension.focus),
        relights: tier != Tier::Ungraded && !keeps_backdrop,
        relights_robot: tier >= Tier::Epic && !keeps_backdrop,
        headroom: headroom as u32,
        needs_subject: tier >= Tier::Legendary && !keeps_backdrop,
    }
}

/// The whole pixels that cover an area.
fn pixel_area(area: Area, scale: f32) -> Area {
    let (x, y) = ((area.x * scale).floor(), (area.y * scale).floor());
    Area::new(x, y, (area.right() * scale).ceil() - x, (area.bottom() * scale).ceil() - y)
}

fn panel(
    claims: &Claims<'_>,
    layout: &Layout,
    (width, height): (u32, u32),
    scale: f32,
) -> Option<Pixmap> {
    let (theme, page) = (Theme::of(claims.credentials.tier), layout.frame.sheet.page());
    let mut panel = blank(width, height)?;
    if claims.did.is_some() {
        let centre = (page.width - 157.5, page.height - 152.5);
        guilloche::marks(claims.seed(), centre, 370.0)
            .iter()
            .for_each(|mark| mark.paint(&mut panel, scale));
    }
    for (y, row) in panel.data_mut().as_chunks_mut::<4>().0.chunks_mut(width as usize).enumerate() {
        // The rosette's lines are so faint that three strengths look smooth, and cost half the
        // bytes.
        let ground =
            Colour::along(&theme.panel, ramp(layout.name.y, page.height, y as f32 / scale));
        let inks =
            [0.0, 0.045, 0.09, 0.135].map(|strength| ground.towards(theme.accent, strength).0);
        row.iter_mut().for_each(|pixel| *pixel = inks[usize::from(pixel[3] >> 6)]);
    }
    Some(panel)
}

/// Lays the portrait on the panel, fading it out behind the name of an upright card.
fn inlay(
    ground: &mut Pixmap,
    mut art: Art,
    window: Area,
    scale: f32,
    layout: &Layout,
    (material, foil): (&Material, &Foil),
) {
    let (stride, columns, unit) = (ground.width() as usize * 4, window.width as usize, 1.0 / scale);
    let (left, top) = (window.x as usize, window.y as usize);
    let xs: Vec<f32> = (left..left + columns).map(|x| (x as f32 + 0.5) * unit).collect();
    let rows = ground.data_mut().par_chunks_mut(stride).skip(top);
    rows.zip(art.pixels.data_mut().par_chunks_mut(columns * 4)).enumerate().for_each(
        |(row, (ground, portrait))| {
            let (y, portrait) =
                (((top + row) as f32 + 0.5) * unit, portrait.as_chunks_mut::<4>().0);
            if let Some(subject) = &art.subject {
                for ((pixel, veil), subject) in
                    portrait.iter_mut().zip(material.veil(&xs, y)).zip(&subject[row * columns..])
                {
                    let unveiled = !(round(veil * f32::from(!subject)) as u8);
                    *pixel = dimmed(*pixel, unveiled);
                }
            }
            let below_name =
                if layout.frame.sheet == Sheet::Card { y - layout.name.y } else { f32::MIN };
            // Beside the name, foil may show only through the letters, so paint the backdrop into
            // the portrait here.
            for (pixels, x) in
                portrait.chunks_mut(RUN).zip((left..).step_by(RUN)).filter(|_| below_name > -6.0)
            {
                let Some(run) = Run::of(pixels, x, top + row, unit) else { continue };
                let mut cells = [Cell::default(); RUN];
                material.fill_backdrop(run, &mut cells);
                pixels
                    .iter_mut()
                    .zip(cells)
                    .for_each(|(pixel, cell)| *pixel = over(*pixel, foil.at_rest(cell)));
            }
            let kept = (ease(FADE.1, FADE.0, below_name) * 255.0) as u8;
            // The panel's colour comes in late, so that a chin darkens without taking its tint.
            let tint = scaled(!kept, !kept);
            let of_panel = [tint, tint, tint, !kept];
            let row = &mut ground[left * 4..][..columns * 4];
            for (panel, portrait) in
                row.as_chunks_mut::<4>().0.iter_mut().zip(&mut *portrait).take_while(|_| kept < 255)
            {
                *portrait = std::array::from_fn(|i| {
                    scaled(portrait[i], kept).saturating_add(scaled(panel[i], of_panel[i]))
                });
            }
            for (out, &channel) in row.iter_mut().zip(portrait.as_flattened()) {
                *out = if kept > 40 { snapped::<FINE_STEP>(channel) } else { channel };
            }
        },
    );
}
