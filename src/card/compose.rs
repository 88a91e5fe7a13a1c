//! From a layout and a portrait to a scene.

use rayon::prelude::*;
use tiny_skia::Pixmap;

use super::claims::Claims;
use super::frame::Sheet;
use super::layout::Layout;
use super::material::{Material, Theme};
use super::portrait::{Art, Framing, Source};
use super::waveform::Waveform;
use super::{CardOptions, guilloche, options};
use crate::draw::mark::{Area, Colour, Mark, scaled};
use crate::draw::math::{ease, ramp};
use crate::draw::scene::{Motion, Scene};
use crate::{Error, Result, Tier};

/// How far before the name the portrait starts to fade.
const FADE: f32 = 130.0;
/// How much of the panel covers the portrait where the name starts. White under it stays dark
/// enough for the dimmest foil letter to have a contrast of 4.5.
const FADED_AT_NAME: f32 = 0.84;

/// A card's layers, short of being flattened.
pub(super) struct Layers {
    /// The portrait and the panel, with holes where the foil shows.
    ground: Pixmap,
    scale: f32,
    material: Material,
    motion: Motion,
}

impl Layers {
    pub(super) fn new(
        claims: &Claims<'_>,
        layout: &Layout,
        source: &Source,
        options: &CardOptions,
    ) -> Result<Self> {
        let (sheet, tier, seed) = (options.sheet, claims.standing.tier, claims.seed());
        let (width, height) = sheet.pixels(options.pixel_width());
        let scale = width as f32 / sheet.page().width;
        let window = pixel_area(layout.art, scale);
        let (art, ground) = rayon::join(
            || source.fit(window.width as u32, window.height as u32, framing(claims, options)),
            || panel(claims, layout, (width, height), scale),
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
        inlay(&mut ground, &art, window, scale, layout, &material);
        layout.frame.cut(&mut ground, scale);
        let (waveform, glints) = (
            Waveform::new(claims.persona, options.clip.as_deref(), layout.waveform, tier),
            material.glints(),
        );
        let motion: Motion = Box::new(move |moment| {
            waveform
                .marks(moment)
                .into_iter()
                .chain(glints.iter().flat_map(|glint| glint.marks(moment.light)))
                .collect()
        });
        Ok(Self { ground, scale, material, motion })
    }

    pub(super) fn scene(mut self, marks: &[Mark], animated: bool) -> Scene {
        marks.iter().for_each(|mark| mark.paint(&mut self.ground, self.scale));
        let material = &self.material;
        Scene::new(
            self.ground,
            self.scale,
            (material.foil(), |x, y| material.grain(x, y)),
            self.motion,
            animated,
        )
    }

    /// The scene with nothing printed on it, and the marks that move, at the first moment.
    pub(super) fn split(mut self) -> (Scene, Vec<Mark>) {
        let motion = std::mem::replace(&mut self.motion, Box::new(|_| Vec::new()));
        (self.scene(&[], false), motion(Default::default()))
    }
}

fn framing(claims: &Claims<'_>, options: &CardOptions) -> Framing {
    let (persona, tier) = (claims.persona, claims.standing.tier);
    let keeps_backdrop = persona.extension("/backdrop").is_some_and(|choice| choice == "keep");
    Framing {
        focus: options.focus.or_else(|| stated_focus(persona)),
        relights: tier != Tier::Ungraded && !keeps_backdrop,
        needs_subject: tier >= Tier::Legendary && !keeps_backdrop,
    }
}

/// `ext.openagent-rs.focus`, as `[x, y]`, `{x, y}` or `"x,y"`.
pub(super) fn stated_focus(persona: &crate::Persona) -> Option<[f32; 2]> {
    let stated = persona.extension("/focus")?;
    let point = match stated.as_str() {
        Some(text) => options::parse_focus(text)?,
        None if stated.is_object() => [stated["x"].as_f64()? as f32, stated["y"].as_f64()? as f32],
        None => serde::Deserialize::deserialize(stated).ok()?,
    };
    options::is_focus(point).then_some(point)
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
    let (theme, page) = (Theme::of(claims.standing.tier), layout.frame.sheet.page());
    let mut panel = Pixmap::new(width, height)?;
    for (y, row) in panel.data_mut().as_chunks_mut().0.chunks_mut(width as usize).enumerate() {
        row.fill(Colour::along(&theme.panel, ramp(layout.name.y, page.height, y as f32 / scale)).0);
    }
    if claims.did.is_some() {
        let centre = (page.width - 157.5, page.height - 152.5);
        guilloche::marks(claims.seed(), centre, 370.0, theme.accent)
            .iter()
            .for_each(|mark| mark.paint(&mut panel, scale));
    }
    Some(panel)
}

/// Lays the portrait on the panel, fading it out towards the name.
fn inlay(
    ground: &mut Pixmap,
    art: &Art,
    window: Area,
    scale: f32,
    layout: &Layout,
    material: &Material,
) {
    let (stride, columns) = (ground.width() as usize * 4, window.width as usize);
    let is_upright = layout.frame.sheet == Sheet::Card;
    let (name, end) = if is_upright {
        (layout.name.y + 12.0, layout.art.bottom())
    } else {
        (layout.name.x.min(layout.art.right() - 20.0), layout.art.right())
    };
    // What is left of the subject, and of the foil behind it, which must be gone before the name's own.
    let left_at = |pixel: f32| {
        let at = (pixel + 0.5) / scale;
        let subject = 1.0
            - FADED_AT_NAME * ease(name - FADE, name + 14.0, at) / 0.975
            - 0.2 * ramp(name, end, at);
        [subject, subject.min(ease(name - 14.0, name - FADE - 20.0, at))]
            .map(|share| (share * 255.0) as u8)
    };
    let across: Vec<[u8; 2]> = (0..columns)
        .map(|x| if is_upright { [255; 2] } else { left_at(window.x + x as f32) })
        .collect();
    let rows = ground
        .data_mut()
        .par_chunks_mut(stride)
        .skip(window.y as usize)
        .zip(art.pixels.data().par_chunks(columns * 4));
    rows.enumerate().for_each(|(row, (ground, portrait))| {
        let y = window.y + row as f32;
        let down = if is_upright { left_at(y) } else { [255; 2] };
        let subject = art
            .subject
            .as_ref()
            .filter(|_| material.veils())
            .map(|subject| &subject[row * columns..]);
        let pixels = ground.as_chunks_mut::<4>().0[window.x as usize..]
            .iter_mut()
            .zip(portrait.as_chunks::<4>().0);
        for (x, (panel, &portrait)) in pixels.enumerate() {
            let mut portrait = portrait;
            if let Some(subject) = subject.filter(|subject| subject[x] < 255) {
                let veil = material.veil((window.x + x as f32 + 0.5) / scale, (y + 0.5) / scale);
                let kept = !((veil * f32::from(!subject[x])) as u8);
                portrait = portrait.map(|channel| scaled(channel, kept));
            }
            let [of_subject, of_foil] = [down[0].min(across[x][0]), down[1].min(across[x][1])];
            *panel = if of_foil == 255 {
                portrait
            } else {
                let hole = scaled(!portrait[3], of_foil);
                let of_panel = (!scaled(portrait[3], of_subject)).saturating_sub(hole);
                let [r, g, b] = std::array::from_fn(|i| {
                    scaled(portrait[i], of_subject)
                        .saturating_add(scaled(panel[i], of_panel))
                        .min(!hole)
                });
                [r, g, b, !hole]
            };
        }
    });
}
