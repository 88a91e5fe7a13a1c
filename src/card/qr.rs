//! The QR code: drawing it, and finding it again in a picture.

use qrcode::{Color, EcLevel, QrCode};
use tiny_skia::{Pixmap, Rect};

use crate::Did;
use crate::draw::mark::{self, Area, Colour, Mark, outline};

/// A module is a whole number of pixels at both default widths, and over two at 400 px.
const MODULE: f32 = 5.0;
const QUIET_MODULES: f32 = 3.0;
/// Every did makes a version 4 code, which has 33 modules.
pub(super) const SIDE: f32 = (33.0 + 2.0 * QUIET_MODULES) * MODULE;

pub(super) fn marks(did: &Did, plate: Area) -> Vec<Mark> {
    let Ok(code) = QrCode::with_error_correction_level(did.uri(None, None), EcLevel::M) else {
        return Vec::new();
    };
    let (mut modules, origin) = (outline(), plate.grown(-QUIET_MODULES * MODULE));
    for (y, row) in code.to_colors().chunks(code.width()).enumerate() {
        let mut x = 0.0;
        for run in row.chunk_by(|a, b| a == b) {
            let length = run.len() as f32 * MODULE;
            if let Some(rect) =
                Rect::from_xywh(origin.x + x, origin.y + y as f32 * MODULE, length, MODULE)
                    .filter(|_| run[0] == Color::Dark)
            {
                modules.0.push_rect(rect);
            }
            x += length;
        }
    }
    [outline().rounded(plate, 12.0).fill(Colour::WHITE), modules.fill(Colour::hex(0x08080c))]
        .into_iter()
        .flatten()
        .collect()
}

/// The key in the first OpenAgent QR code that can be read from a picture.
pub(super) fn read(picture: &Pixmap) -> Option<Did> {
    // The detector wants modules of several pixels, and neither a tiny picture nor a huge one has them.
    let longest = picture.width().max(picture.height()) as f32;
    [longest.clamp(1260.0, 2600.0), 1900.0, 2520.0, 3700.0].into_iter().find_map(|target| {
        let [width, height] = [picture.width(), picture.height()]
            .map(|side| ((side as f32 * target / longest) as u32).max(1));
        let scaled = mark::resized(picture, None, width, height)?;
        let green = |x: usize, y: usize| scaled.data()[(y * width as usize + x) * 4 + 1];
        let mut prepared =
            rqrr::PreparedImage::prepare_from_bitmap(width as usize, height as usize, |x, y| {
                green(x, y) < 136
            });
        let texts = prepared.detect_grids().into_iter().filter_map(|grid| grid.decode().ok());
        texts
            .filter(|(_, text)| text.starts_with("openagent:"))
            .find_map(|(_, text)| Did::parse(&text).ok())
    })
}
