//! The outlines of the card's parts, as signed distances that are positive inside.

use crate::draw::distance::{inside, rounded_min};
use crate::draw::mark::Area;
use crate::draw::math::{Real, length, minus};
use crate::sheet::Sheet;

/// The width of the frame.
pub(super) const THICKNESS: f32 = 38.0;
/// The x position of the bar between the portrait and the text on a link preview.
pub(super) const DIVIDER: f32 = 556.0;
const WINDOW_RADIUS: f32 = 14.0;

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) sheet: Sheet,
    /// The small plate that names the tier.
    pub(super) tab: Area,
    /// A link preview has no nameplate.
    pub(super) nameplate: Option<Area>,
}

impl Shape {
    /// A link preview has square corners, since sites crop it.
    pub(super) fn corner_radius(&self) -> f32 {
        if self.sheet == Sheet::Card { 44.0 } else { 0.0 }
    }

    /// All that is within the frame.
    pub(super) fn window(&self) -> Area {
        self.sheet.page().grown(-THICKNESS)
    }

    /// The part of the window that the backdrop fills. The panel has the rest.
    pub(super) fn art(&self) -> Area {
        let window = self.window();
        match self.nameplate {
            Some(plate) => Area { height: plate.y + plate.height / 2.0 - window.y, ..window },
            None => Area { width: DIVIDER - window.x, ..window },
        }
    }

    /// The part of the art that the nameplate leaves in view.
    pub(super) fn clear_art(&self) -> Area {
        let art = self.art();
        Area { height: self.nameplate.map_or(art.height, |plate| plate.y - art.y), ..art }
    }

    #[inline]
    pub(super) fn inside_card<T: Real>(&self, x: T, y: T) -> T {
        inside(self.sheet.page(), self.corner_radius(), x, y)
    }

    #[inline]
    pub(super) fn inside_window<T: Real>(&self, x: T, y: T) -> T {
        inside(self.window(), WINDOW_RADIUS, x, y)
    }
}

/// The nameplate and the tab are long hexagons.
#[inline]
pub(super) fn inside_plate<T: Real>(plate: Area, x: T, y: T) -> T {
    let (across, down) = ((x - plate.centre().0).abs(), (y - plate.centre().1).abs());
    // The ends keep their length when a long name makes the plate taller.
    let lean = (92.0 / plate.height).min(0.58);
    let end = (minus(plate.width / 2.0, across) - down * lean) / length(1.0, lean);
    rounded_min(minus(plate.height / 2.0, down), end, 8.0)
}

/// The opening that a picture with its own backdrop is set in.
#[derive(Clone, Copy)]
pub(super) struct Mount {
    pub(super) area: Area,
    /// How far along each side the top corners are taken off.
    pub(super) corner: f32,
    /// The top corners are cut straight, not rounded.
    pub(super) is_chamfered: bool,
}

impl Mount {
    #[inline]
    pub(super) fn inside<T: Real>(&self, x: T, y: T) -> T {
        // The bottom corners are out of sight.
        let tall = Area { height: self.area.height * 3.0, ..self.area };
        if self.is_chamfered {
            let (side, top) = ((x - tall.x).min(minus(tall.right(), x)), y - tall.y);
            side.min(top).min((side + top - self.corner) * std::f32::consts::FRAC_1_SQRT_2)
        } else {
            inside(tall, self.corner, x, y)
        }
    }
}
