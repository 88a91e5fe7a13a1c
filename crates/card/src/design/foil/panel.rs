//! What is printed, and so never changes: the panel, and the enamel of the nameplate and the tab.

use rayon::prelude::*;
use tiny_skia::Pixmap;

use super::layout::Layout;
use super::shape::{DIVIDER, inside_plate};
use super::theme::{Theme, pearl};
use crate::Tier;
use crate::claims::Claims;
use crate::draw::lanes::{Floats, counting, pixels};
use crate::draw::mark::{Colour, blank};
use crate::draw::math::{Real, ramp, round};
use crate::guilloche;

/// Paints the printed parts. The result is transparent wherever the art or the frame shows.
pub(super) fn ground(
    claims: &Claims<'_>,
    layout: &Layout,
    scale: f32,
    size: (u32, u32),
) -> Option<Pixmap> {
    let (shape, tier) = (&layout.shape, claims.credentials.tier);
    let (theme, page, unit) = (Theme::of(tier), shape.sheet.page(), 1.0 / scale);
    let mut ground = blank(size.0, size.1)?;
    if let Some(plate) = layout.qr {
        for mark in guilloche::marks(claims.seed(), plate.centre(), 370.0) {
            mark.paint(&mut ground, scale);
        }
    }
    let (left, top) =
        if shape.nameplate.is_some() { (0.0, shape.art().bottom()) } else { (DIVIDER, 0.0) };
    let cover = |inside: Floats| ((0.5 + inside * scale).clamp(0.0, 1.0) * 255.0).round();
    let line_strength = if tier >= Tier::Legendary { 0.055 } else { 0.035 };
    let line_inks: Vec<Colour> = (0..size.0)
        .map(|x| {
            if tier == Tier::Mythical {
                pearl(round(x as f32 * unit / 30.0) as f32 / 20.0)
            } else {
                theme.accent
            }
        })
        .collect();
    let rows = ground.data_mut().as_chunks_mut::<4>().0.par_chunks_mut(size.0 as usize);
    rows.with_min_len(16).enumerate().for_each(|(index, row)| {
        let y = (index as f32 + 0.5) * unit;
        let at = |column: usize| (Floats::of(counting(column)) + 0.5) * unit;
        if y < top {
            row.fill([0; 4]);
        } else {
            // Well inside the window, the panel covers every pixel.
            let solid = shape.window().grown(-16.0 - unit);
            let is_solid_row = (solid.y..solid.bottom()).contains(&y);
            let panel = Colour::along(&theme.panel, ramp(top, page.height, y));
            // The rosette's lines are so faint that three strengths look smooth, and cost fewer
            // bytes.
            let inked = |strength: i32, ink: Option<&Colour>| match ink.filter(|_| strength > 0) {
                Some(&ink) => panel.towards(ink, line_strength * strength as f32).0,
                None => panel.0,
            };
            pixels::update(row, |column, lines| {
                let (x, strengths) = (at(column), pixels::alpha(lines) >> 6_u32);
                let run = if strengths.simd_eq(0).all() {
                    pixels::splat(panel.0)
                } else {
                    let strengths = strengths.to_array();
                    pixels::load(&std::array::from_fn(|at| {
                        inked(strengths[at], line_inks.get(column + at))
                    }))
                };
                if is_solid_row && x.within(solid.x.max(left + unit), solid.right()).all() {
                    return run;
                }
                pixels::dimmed(run, cover(shape.inside_window(x, y.into()).min(x - left)))
            });
        }
        for plate in shape.nameplate.into_iter().chain([shape.tab]) {
            if (plate.y..plate.bottom()).contains(&y) {
                let colour = Colour::along(&theme.enamel, ramp(plate.y, plate.bottom(), y));
                let first = (plate.x * scale) as usize;
                let end = ((plate.right() * scale) as usize + 1).min(row.len());
                pixels::update(&mut row[first..end], |column, run| {
                    // The enamel ends under the plate's rim.
                    let cover = cover(inside_plate(plate, at(first + column), y.into()) - 3.0);
                    pixels::over(pixels::dimmed(pixels::splat(colour.0), cover), run)
                });
            }
        }
    });
    Some(ground)
}
