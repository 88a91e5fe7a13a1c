//! Signed distances to outlines, from which edges, bevels and shadows are drawn.

use super::mark::Area;
use super::math::{Real, length, minus};

/// The signed distance to the edge of a rounded rectangle, positive inside.
#[inline]
pub fn inside<T: Real>(area: Area, radius: f32, x: T, y: T) -> T {
    let past_x = minus(area.x, x).max(x - area.right()) + radius;
    let past_y = minus(area.y, y).max(y - area.bottom()) + radius;
    let (corner, side) = (length(past_x, past_y), past_x.max(past_y));
    minus(radius, T::from(0.0).if_below(past_x.min(past_y), corner, side))
}

/// The lesser of two distances, with the corner between them rounded.
#[inline]
pub fn rounded_min<T: Real>(a: T, b: T, radius: f32) -> T {
    let overlap = minus(radius, (a - b).abs()).max(0.0);
    a.min(b) - overlap * overlap * (0.25 / radius)
}
