//! Gives a flat outline volume. The slope of its blurred coverage stands in for a surface
//! normal, which is lit by a key light at the upper left and a back light at the right.

use tiny_skia::Path;

use super::palette::{Rgb, WHITE};
use super::raster::Lattice;

#[derive(Clone, Copy)]
pub(super) struct Material {
    colour: Rgb,
    /// The width of the rounded edge, in design units.
    bevel: f32,
    gloss: f32,
    /// 1 for a bulge, -1 for a hollow.
    bulge: f32,
}

pub(super) fn vinyl(colour: Rgb, bevel: f32) -> Material {
    Material { colour, bevel, gloss: 0.85, bulge: 1.0 }
}

pub(super) fn fabric(colour: Rgb, bevel: f32) -> Material {
    Material { gloss: 0.0, ..vinyl(colour, bevel) }
}

pub(super) fn hollow(colour: Rgb, bevel: f32) -> Material {
    Material { bulge: -1.0, ..fabric(colour, bevel) }
}

impl Material {
    /// The lit colour of each cell over `path`, which is in pixels at `scale` to the design unit.
    pub fn light(&self, path: &Path, scale: f32, rim: Rgb) -> Option<(Lattice, Vec<[u8; 4]>)> {
        let radius = ((self.bevel / 14.0).round() as usize).clamp(2, 6);
        // Three box blurs come close to a Gaussian of this deviation, in cells.
        let deviation = ((radius * (radius + 1)) as f32).sqrt();
        let cell = (self.bevel * 0.45 / deviation * scale).max(0.7);
        let bounds = path.bounds();
        let lattice = Lattice::over(bounds, 2.0 * radius as f32 * cell, cell);
        let field = lattice.blurred(path, radius)?;
        let columns = lattice.columns;
        // A highlight narrower than a few cells would show the lattice as stair steps.
        let sharpness = 4.2 * deviation;
        // Dark colours turn grey if they are lit as strongly as pale ones.
        let tones = [
            self.colour.darker(1.0),
            self.colour,
            self.colour.lighter(0.06 + 0.14 * self.colour.brightness() + 0.1 * self.gloss),
            rim,
        ];
        let mut colours = vec![self.colour.bytes(1.0); field.len()];
        for row in 1..lattice.rows - 1 {
            for column in 1..columns - 1 {
                let index = row * columns + column;
                if field[index] < 0.02 {
                    continue;
                }
                let slope_x = (field[index - 1] - field[index + 1]) * deviation;
                let slope_y = (field[index - columns] - field[index + columns]) * deviation;
                // The slope levels off at the outline, where a real edge is at its steepest.
                let steepen = 0.62 + 0.72 * (1.0 - field[index]).min(0.6);
                // A gentle dome over the whole part keeps its middle from looking flat.
                let (x, y) = lattice.centre(column, row);
                let dome_x = (x - bounds.left()) / bounds.width() - 0.5;
                let dome_y = (y - bounds.top()) / bounds.height() - 0.5;
                let normal_x = (slope_x * steepen + dome_x * 0.42) * self.bulge;
                let normal_y = (slope_y * steepen + dome_y * 0.42) * self.bulge;
                colours[index] = self.shade(normal_x, normal_y, sharpness, &tones).bytes(1.0);
            }
        }
        Some((lattice, colours))
    }

    fn shade(&self, x: f32, y: f32, sharpness: f32, &[shadow, base, lit, rim]: &[Rgb; 4]) -> Rgb {
        let edge = x * x + y * y;
        let facing = -0.4 * x - 0.6 * y + 0.7 * (1.0 - 0.55 * edge);
        let mut colour =
            shadow.mix(base, smooth((facing + 0.3) / 1.12)).mix(lit, smooth((facing - 0.66) / 0.4));
        if self.bulge > 0.0 {
            let back_light = smooth((edge - 0.48) / 0.42) * smooth((x - 0.3 * y - 0.1) / 0.8);
            colour = colour.mix(rim, back_light * (0.4 + 0.45 * self.gloss));
        }
        // The highlight is drawn out along the edge, like the reflection of a softbox.
        let (along, across) = (0.8 * x - 0.6 * y, -0.6 * x - 0.8 * y - 0.6);
        let highlight = smooth(1.05 - along * along * 5.5 - across * across * sharpness);
        colour.mix(WHITE, highlight * highlight * self.gloss * 0.85)
    }
}

pub(super) fn smooth(value: f32) -> f32 {
    crate::draw::math::ease(0.0, 1.0, value)
}
