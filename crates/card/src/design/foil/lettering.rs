//! The name, raised in foil.

use tiny_skia::Transform;

use super::layer::Layer;
use super::material::Material;
use crate::draw::lanes::Floats;
use crate::draw::mark::{Area, Colour, Ink, Mark, blank};
use crate::draw::math::floor;

/// The name in relief, from the outlines of its letters.
pub(super) fn layer(
    material: &Material,
    name: Area,
    letters: &[&Mark],
    scale: f32,
    size: (u32, u32),
) -> Option<Layer> {
    let area = name.grown(5.0);
    // Start the mask on a whole pixel, so that its pixels line up with the card's pixels.
    let (left, top) = (floor(area.x * scale), floor(area.y * scale));
    let mut mask = blank((area.width * scale) as u32 + 2, (area.height * scale) as u32 + 2)?;
    let to_mask = Transform::from_translate(-left as f32 / scale, -top as f32 / scale);
    for letter in letters {
        if let Mark::Fill(path, _) = letter {
            Mark::Fill(path.clone().transform(to_mask)?, Ink::Solid(Colour::WHITE))
                .paint(&mut mask, scale);
        }
    }
    let (width, rows) = (mask.width() as usize, mask.pixels());
    let cover = |x: Floats, y: Floats| {
        let [row, ..] = ((y * scale).floor() - top).to_array();
        let row = rows.chunks(width).nth(row as usize).unwrap_or_default();
        let columns = ((x * scale).floor() - left).to_array();
        let alpha = |lane: usize| row.get(columns[lane] as usize).map_or(0, |pixel| pixel.alpha());
        Floats::from_fn(|lane| alpha(lane).into()) / 255.0
    };
    Some(Layer::new(&[area], scale, size, &|x, y| material.letters(name, cover, x, y)))
}
