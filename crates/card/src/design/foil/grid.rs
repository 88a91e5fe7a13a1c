//! The card held at many tilts, side by side, for a page to blend between.

use super::Pose;
use super::flat::Flat;
use crate::draw::mark::Area;
use crate::draw::scene::{Canvas, Moment, PixelRect, Scene, pixel_rect};
use crate::options::TILT_GRID;

/// The card in the middle cell faces the viewer. Every other card turns towards its own side of the
/// grid.
pub(super) struct TiltGrid(pub(super) Flat);

impl Scene for TiltGrid {
    fn size(&self) -> (u32, u32) {
        let (width, height) = self.0.size();
        (width * TILT_GRID.0, height * TILT_GRID.1)
    }

    fn canvas(&self) -> Canvas {
        Canvas::blank(self.size())
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        let (columns, rows) = (TILT_GRID.0 as usize, TILT_GRID.1 as usize);
        let tilt = |at: usize, count: usize| 2.0 * at as f32 / (count - 1) as f32 - 1.0;
        let mut cell = Canvas::blank(self.0.size());
        for (row, column) in (0..columns * rows).map(|at| (at / columns, at % columns)) {
            let light = (tilt(column, columns), -tilt(row, rows));
            self.0.draw(cell.pixmap_mut(), Pose { light, depth: Some(light) }, Some(moment));
            let (picture, grid) = (cell.picture(), canvas.pixels_mut());
            for y in 0..picture.height() {
                let start = ((row * picture.height() + y) * columns + column) * picture.width;
                grid[start..start + picture.width].copy_from_slice(picture.row(y));
            }
        }
    }

    /// The area's pixels in the first cell of the grid.
    fn pixels_of(&self, area: Area, _: Moment) -> PixelRect {
        pixel_rect(area, self.0.scale, self.0.size())
    }
}
