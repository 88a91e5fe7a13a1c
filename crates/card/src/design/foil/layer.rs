//! A part of the card, as the surfaces of its pixels.

use fearless_simd::{SimdBase, u32x8};
use rayon::prelude::*;

use super::surface::{Light, StoredTexel, Surface};
use crate::draw::lanes::{Floats, Ints, LANES, all, counting};
use crate::draw::mark::Area;
use crate::draw::math::round;
use crate::draw::simd;

/// Eight pixels of one finish.
#[derive(Clone)]
struct Patch {
    texel: StoredTexel,
    column: u16,
    /// How much of each pixel the finish covers. `None` means full cover.
    cover: Option<[u8; LANES]>,
}

/// The patches of each row. Transparent patches are not stored.
#[derive(Default)]
pub(super) struct Layer {
    rows: Vec<Vec<Patch>>,
    pub(super) pixel_count: u32,
}

impl Layer {
    /// Evaluates `pattern` within `areas`, which must not overlap. The pattern and the areas use
    /// design units.
    pub(super) fn new(
        areas: &[Area],
        scale: f32,
        (width, height): (u32, u32),
        pattern: &(dyn Fn(Floats, Floats) -> Surface + Sync),
    ) -> Self {
        let unit = 1.0 / scale;
        let pixel = |at: f32, size: u32| round(at * scale).clamp(0, size as i32) as usize;
        let row = |patches: &mut Vec<Patch>, row: usize| {
            patches.clear();
            let (mut count, y) = (0, (row as f32 + 0.5) * unit);
            let is_crossed =
                |area: &&Area| (pixel(area.y, height)..pixel(area.bottom(), height)).contains(&row);
            for area in areas.iter().filter(is_crossed) {
                let end = pixel(area.right(), width);
                for start in (pixel(area.x, width)..end).step_by(LANES) {
                    // The last patch of a row moves left, so that it does not run past the row's
                    // end.
                    let column = start.min(width as usize - LANES);
                    let columns = counting(column);
                    let is_wanted =
                        columns.simd_ge(all(start as i32)) & columns.simd_lt(all(end as i32));
                    let x = (Floats::of(columns) + 0.5) * unit;
                    count += keep(
                        Surface::only(is_wanted, || pattern(x, y.into())),
                        column as u16,
                        patches,
                    );
                }
            }
            (patches.clone(), count)
        };
        let (rows, counts): (_, Vec<u32>) =
            (0..height as usize).into_par_iter().with_min_len(8).map_init(Vec::new, row).unzip();
        Self { rows, pixel_count: counts.iter().sum() }
    }

    /// Paints the layer's row `y` over `row`.
    pub(super) fn paint(&self, y: usize, row: &mut [[u8; 4]], light: &Light<'_>) {
        let Some(patches) = self.rows.get(y).filter(|it| !it.is_empty()) else { return };
        // Each step runs over a whole batch, so that its reads from memory overlap.
        let mut batch = [[0; LANES]; 32];
        crate::widest!(simd => for patches in patches.chunks(batch.len()) {
            for (patch, places) in patches.iter().zip(&mut batch) {
                light.places(simd, &patch.texel).store_array(places);
            }
            light.look_up(batch[..patches.len()].as_flattened_mut());
            for (patch, colours) in patches.iter().zip(&batch) {
                let mut colours = u32x8::load_array_ref(simd, colours);
                if let Some(cover) = &patch.cover {
                    colours = simd::dimmed(colours, u32x8::from_fn(simd, #[inline(always)] |lane| cover[lane].into()));
                }
                if let Some(run) = row[usize::from(patch.column)..].first_chunk_mut() {
                    simd::paint(simd, colours, run);
                }
            }
        });
    }
}

/// Adds the visible parts of a surface to `patches`, and returns the number of visible pixels.
fn keep(Surface { under, top, cover }: Surface, column: u16, patches: &mut Vec<Patch>) -> u32 {
    let (has_under, has_top) = (under.shows(), cover.simd_gt(Ints::ZERO));
    if has_under.any() {
        patches.push(Patch { texel: under.into(), column, cover: None });
    }
    if has_top.any() {
        let cover = Some(cover.to_array().map(|cover| cover as u8));
        patches.push(Patch { texel: top.into(), column, cover });
    }
    (has_under | has_top).to_bitmask().count_ones()
}
