//! Where the portrait's square goes on the card, and which parts of it then show.

use super::shape::{Mount, Shape, THICKNESS, inside_plate};
use crate::Tier;
use crate::draw::mark::Area;
use crate::portrait::VISIBLE;
use crate::portrait::packed::Span;
use crate::sheet::Sheet;

/// How far a cut-out shifts as the card tilts. The depth is negative because a cut-out stands in
/// front of the frame.
pub(super) const SUBJECT_DEPTH: f32 = -5.0;

/// The share of the square's height that a mount shows. Below that, the picture may have ended.
const MOUNTED: f32 = 0.84;

/// Where the portrait sits on the card, in design units.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub(super) square: Area,
    pub(super) mount: Option<Mount>,
    /// The subject stands in front of the top of the frame.
    pub(super) overlaps_frame: bool,
    /// Where the body is cut off, as a share of the square's side, if the cut shows above the
    /// nameplate.
    pub(super) cut_in_view: Option<f32>,
}

impl Placement {
    /// A picture with a `span` is a cut-out, and any other is set in a mount.
    pub(super) fn new(span: Option<Span>, face: Option<Area>, tier: Tier, shape: &Shape) -> Self {
        match span {
            Some(span) => Self::standing(span, face, tier, shape),
            None => Self::mounted(face.is_some(), tier, shape),
        }
    }

    /// The side of a cut-out's square, unless it is a short bust.
    pub(super) fn usual_side(shape: &Shape) -> f32 {
        let art = shape.clear_art();
        let widest = if shape.sheet == Sheet::Card { art.width + 16.0 } else { art.height + 80.0 };
        widest.min((shape.tab.y - art.y + 10.0) / VISIBLE.bottom())
    }

    /// A cut-out is placed by the top of its head.
    fn standing(span: Span, face: Option<Area>, tier: Tier, shape: &Shape) -> Self {
        let (art, mut side) = (shape.clear_art(), Self::usual_side(shape));
        let overlaps_frame = tier >= Tier::Epic && !span.is_cropped;
        let crown = match (span.is_cropped, overlaps_frame) {
            (true, _) => THICKNESS - 8.0,
            (_, true) => 19.0,
            _ => THICKNESS + 32.0,
        };
        // The nameplate should hide the body's cut edge, so a short bust is enlarged, then lowered.
        let floor = art.bottom() + 8.0;
        let mut top = (crown - span.top() * side)
            .max(floor + 12.0 - side)
            .min(shape.tab.y - side * VISIBLE.bottom());
        if let Some((cut, face)) = span.cut().zip(face).filter(|(cut, _)| top + cut * side < floor)
        {
            side = ((floor - crown) / (cut - span.top())).clamp(side, side * 1.12);
            top = (floor - cut * side).min(shape.tab.y - 6.0 - face.bottom() * side);
        }
        Self {
            square: Area::new(art.centre().0 - side / 2.0, top, side, side),
            mount: None,
            overlaps_frame,
            cut_in_view: span.cut().filter(|cut| top + cut * side < floor - 8.0),
        }
    }

    fn mounted(has_face: bool, tier: Tier, shape: &Shape) -> Self {
        let mount = mount(tier, shape, has_face);
        let widest = if has_face { f32::MAX } else { mount.area.width / VISIBLE.width };
        let side = (mount.area.height / MOUNTED)
            .min(widest)
            .max(mount.area.width.max(mount.area.height) + 6.0);
        Self {
            square: Area::new(mount.area.centre().0 - side / 2.0, mount.area.y - 2.0, side, side),
            mount: Some(mount),
            overlaps_frame: false,
            cut_in_view: None,
        }
    }

    /// Whether any of an area, given in shares of the square, is in view at any tilt.
    pub(super) fn shows(&self, shape: &Shape, part: Area) -> bool {
        let Area { x, y, width: side, .. } = self.square;
        let part =
            Area::new(x + part.x * side, y + part.y * side, part.width * side, part.height * side);
        let reach = if self.mount.is_some() { 2.0 } else { 2.0 + SUBJECT_DEPTH.abs() };
        let (part, art, shares) = (part.grown(reach), shape.art(), [0.0, 0.25, 0.5, 0.75, 1.0]);
        let top = if self.overlaps_frame { 0.0 } else { art.y };
        let open = Area { y: top, height: art.bottom() - top, ..art };
        let is_in_view = |x: f32, y: f32| {
            let mut plates = shape.nameplate.into_iter().chain([shape.tab]);
            open.contains(x, y)
                && plates.all(|plate| inside_plate(plate, x, y) < 0.0)
                && self.mount.is_none_or(|mount| mount.inside(x, y) > 0.0)
        };
        shares.iter().any(|across| {
            let x = part.x + across * part.width;
            shares.iter().any(|down| is_in_view(x, part.y + down * part.height))
        })
    }
}

/// The opening for a picture, with a more ornate shape as the tier rises. Only a picture of a face
/// can afford to lose much of its top corners.
fn mount(tier: Tier, shape: &Shape, has_face: bool) -> Mount {
    let art = shape.clear_art();
    let top = art.y + 44.0;
    let height = art.bottom() - top;
    // A face sits in the middle, so its mount can be narrow. Any other subject may fill the whole
    // `VISIBLE` area.
    let least = if has_face { height * 0.9 } else { height / MOUNTED * VISIBLE.width };
    let share = if tier >= Tier::Rare { 0.77 } else { 0.86 };
    let width = (art.width * share).min(height / MOUNTED).max(least).min(art.width - 56.0);
    let corner = match tier {
        Tier::Legendary | Tier::Mythical if has_face => width / 2.0,
        Tier::Epic if has_face => width * 0.24,
        Tier::Rare if has_face => width * 0.2,
        _ => width * 0.07,
    };
    let area = Area::new(art.centre().0 - width / 2.0, top, width, height);
    Mount { area, corner, is_chamfered: tier == Tier::Epic }
}
