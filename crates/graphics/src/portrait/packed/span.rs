//! The vertical extent of a cut-out, which a card uses to position the cut-out.

use serde::{Deserialize, Serialize};
use tiny_skia::{Pixmap, PremultipliedColorU8};

const WHOLE: f32 = u16::MAX as f32;

/// Positions are in 65,535ths of the square's side.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Span {
    top: u16,
    /// The picture's top edge cuts through the head, so the card's frame must hide that edge.
    pub is_cropped: bool,
    cut: Option<u16>,
}

impl Span {
    pub fn of(square: &Pixmap) -> Self {
        let side = square.width() as usize;
        let solid =
            |row: &[PremultipliedColorU8]| row.iter().filter(|pixel| pixel.alpha() > 127).count();
        let widths: Vec<usize> = square.pixels().chunks(side).map(solid).collect();
        let first = widths.iter().position(|&width| width > 0).unwrap_or(0);
        let last = widths.iter().rposition(|&width| width > 0).unwrap_or(0);
        let place = |row: usize| (row * usize::from(u16::MAX) / side) as u16;
        Self {
            top: place(first),
            is_cropped: widths[0] * 25 > side,
            cut: (widths[last.saturating_sub(2)] * 5 > side).then(|| place(last + 1)),
        }
    }

    /// In shares of the side.
    pub fn top(self) -> f32 {
        f32::from(self.top) / WHOLE
    }

    /// Where the body is cut off straight, if it is.
    pub fn cut(self) -> Option<f32> {
        self.cut.filter(|&cut| cut > self.top).map(|cut| f32::from(cut) / WHOLE)
    }
}
