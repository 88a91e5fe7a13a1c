//! The shape of the card, of its frame and of the tab that grows out of it.

use rayon::prelude::*;
use tiny_skia::Pixmap;

use crate::draw::distance::{inside, rounded_min};
use crate::draw::mark::{Area, dimmed};
use crate::draw::math::{length, ramp};
use crate::sheet::Sheet;

pub(super) const THICKNESS: f32 = 30.0;
pub(super) const CORNER_RADIUS: f32 = 44.0;
const WINDOW_RADIUS: f32 = 18.0;
/// How far the frame's shadow falls into the window.
const SHADOW: f32 = 14.0;
/// The x position of the bar between the portrait and the text on a link preview.
pub(super) const DIVIDER: f32 = 556.0;
/// How far the tab's end leans, for each unit of its height.
const TAB_LEAN: f32 = 0.55;

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) sheet: Sheet,
    /// The tab's bottom right corner.
    pub(super) tab: (f32, f32),
}

impl Frame {
    pub(super) fn window(self) -> Area {
        self.sheet.page().grown(-THICKNESS)
    }

    /// How far a point is inside the card. A link preview has square corners, since sites crop it.
    #[inline]
    pub(super) fn inside_card(self, x: f32, y: f32) -> f32 {
        inside(self.sheet.page(), self.corner_radius(), x, y)
    }

    pub(super) fn corner_radius(self) -> f32 {
        if self.sheet == Sheet::Card { CORNER_RADIUS } else { 0.0 }
    }

    /// How far a point is inside the window; negative on the frame and its tab.
    #[inline]
    pub(super) fn inside_window(self, x: f32, y: f32) -> f32 {
        let mut window = inside(self.window(), WINDOW_RADIUS, x, y);
        if self.sheet == Sheet::Preview {
            window = rounded_min(window, (x - DIVIDER).abs() - 4.5, 14.0);
        }
        if y > self.tab.1 + 3.0 * SHADOW {
            window
        } else {
            rounded_min(window, self.outside_tab(x, y), 14.0)
        }
    }

    /// How far a point is outside the tab.
    #[inline]
    pub(super) fn outside_tab(self, x: f32, y: f32) -> f32 {
        let below = y - self.tab.1;
        let beyond = (x - self.tab.0 + below * TAB_LEAN) * (1.0 / length(1.0, TAB_LEAN));
        -rounded_min(-below, -beyond, 10.0)
    }

    /// Clears the frame, so that the foil shows there, and casts its shadow into the window.
    pub(super) fn cut(self, top: &mut Pixmap, scale: f32) {
        let (width, unit) = (top.width() as usize, 1.0 / scale);
        let reach = THICKNESS + SHADOW + 4.0;
        let side = (reach * scale) as usize;
        top.data_mut().par_chunks_mut(width * 4).enumerate().for_each(|(row, bytes)| {
            let y = (row as f32 + 0.5) * unit;
            let is_between = self.sheet == Sheet::Card
                && y > self.tab.1 + 2.0 * SHADOW
                && y < self.sheet.page().height - reach;
            let untouched = if is_between { side..width - side } else { 0..0 };
            let pixels = bytes.as_chunks_mut::<4>().0;
            for column in (0..untouched.start).chain(untouched.end..width) {
                let depth = self.inside_window((column as f32 + 0.5) * unit, y);
                let pixel = &mut pixels[column];
                if depth < -unit {
                    *pixel = [0; 4];
                } else if depth < SHADOW {
                    let soft = ramp(SHADOW, 0.0, depth);
                    let keyline = ramp(1.6 + unit, 1.6, depth);
                    let lit =
                        ((1.0 - 0.4 * soft * soft * soft) * (1.0 - 0.8 * keyline) * 255.0) as u8;
                    let [r, g, b, a] = *pixel;
                    let [r, g, b, clear] = dimmed([r, g, b, !a], lit);
                    let kept = (ramp(-0.5 * unit, 0.5 * unit, depth) * 255.0) as u8;
                    *pixel = dimmed([r, g, b, !clear], kept);
                }
            }
        });
    }
}
