//! Choosing the square of a picture that becomes the portrait. It may reach past the picture.

use tiny_skia::Pixmap;

use super::{Options, VISIBLE};
use crate::draw::mark::{self, Area};

/// Where the hair, the chin and the subject belong in the square, as fractions of its side.
pub(super) struct Layout {
    hair: f32,
    /// Where the chin is when the picture has room, and the lowest that it may be.
    chin: [f32; 2],
    /// Where a subject without a face must fit.
    subject: Area,
    /// How wide a bust may be.
    bust: f32,
    focus: f32,
    /// For a small head, include more body until the square has this many pixels a side.
    sharp_side: f32,
    /// Crop a picture that has no subject, instead of shrinking it to show all of it.
    crops_scenes: bool,
    /// Nothing will cover a cut-out's bottom edge, so it must fade.
    pub(super) shows_bottom: bool,
}

pub(super) const CARD: Layout = Layout {
    hair: 0.05,
    chin: [0.62, 0.705],
    subject: VISIBLE,
    bust: 0.88,
    focus: 0.42,
    sharp_side: 360.0,
    crops_scenes: false,
    shows_bottom: false,
};
pub(super) const CIRCLE: Layout = Layout {
    hair: 0.09,
    chin: [0.76, 0.88],
    subject: Area::new(0.11, 0.11, 0.78, 0.78),
    bust: 0.84,
    focus: 0.5,
    sharp_side: 0.0,
    crops_scenes: true,
    shows_bottom: true,
};

/// How far the face may be off centre, if the picture then fills the square to its edge.
const OFF_CENTRE: f32 = 0.06;

/// In the picture's pixels.
#[derive(Clone, Copy, Debug)]
pub(super) struct Head {
    pub(super) middle: f32,
    pub(super) top: f32,
    pub(super) eyes: f32,
    pub(super) chin: f32,
    /// The top of the picture cuts through the hair.
    pub(super) is_cut: bool,
}

pub(super) struct Framing<'a> {
    pub(super) picture: Area,
    pub(super) layout: &'a Layout,
    pub(super) options: &'a Options,
}

impl Framing<'_> {
    /// The point of focus, in the picture's pixels.
    pub(super) fn focus(&self) -> Option<[f32; 2]> {
        self.options.focus.map(|[x, y]| [x * self.picture.width, y * self.picture.height])
    }

    /// `is_cut_out` lets the square start above the picture, since nothing need be filled there.
    pub(super) fn on_head(&self, head: Head, is_cut_out: bool) -> Area {
        let (Area { width, height, .. }, [usual, lowest]) = (self.picture, self.layout.chin);
        let tall = head.chin - head.top;
        // Hair that the picture's top cuts off must end at the square's top.
        let hair = if head.is_cut { 0.0 } else { self.layout.hair };
        let roomy = (tall / (usual - hair)).max(self.layout.sharp_side.min(tall / 0.4));
        let side = width.min(height).min(roomy).max(tall / (lowest - hair));
        let mut top = if head.is_cut { 0.0 } else { head.top - hair * side };
        if !is_cut_out {
            top = top.min((height - side).max(head.chin - lowest * side)).max(0.0);
        }
        let (eyes, side) = ((head.eyes - top) / side, side / self.options.zoom);
        let mut top = head.eyes - eyes * side;
        if self.options.zoom < 1.0 {
            // When zooming out, show more of the body, as far as the chin's lowest position allows.
            top = top.min((height - side).max(head.chin - lowest * side));
        }
        let centred = head.middle - side / 2.0;
        let left = inside(centred, side, width)
            .clamp(centred - OFF_CENTRE * side, centred + OFF_CENTRE * side);
        self.on_focus(side).unwrap_or(self.whole_pixels(left, top, side))
    }

    /// Frames a subject that is separate from its backdrop. A bust is aligned with the square's
    /// bottom, unless the bust is so wide that it may be all face.
    pub(super) fn on_figure(&self, subject: Area, is_bust: bool) -> Area {
        let (place, is_bust) =
            (self.layout.subject, is_bust && subject.height > 0.85 * subject.width);
        let hair = self.layout.hair.max(place.y);
        let (bottom, room) = if is_bust {
            (1.0, self.layout.bust)
        } else {
            (place.bottom() - 0.02, place.width - 0.04)
        };
        let side = (subject.height / (bottom - hair)).max(subject.width / room) / self.options.zoom;
        let middle = subject.y + subject.height / 2.0;
        let top = if is_bust {
            (subject.bottom() - side).min(subject.y - hair * side)
        } else {
            middle - (hair + bottom) / 2.0 * side
        };
        self.on_focus(side).unwrap_or(self.whole_pixels(
            subject.x + (subject.width - side) / 2.0,
            top,
            side,
        ))
    }

    /// A picture that is kept whole, whose detail lies within `detail`.
    pub(super) fn on_scene(&self, detail: Area) -> Area {
        let (place, Area { width, height, .. }) = (self.layout.subject, self.picture);
        if let Some(square) = self.on_focus(width.min(height) / self.options.zoom) {
            return square;
        }
        if self.layout.crops_scenes {
            let side = width.min(height) / self.options.zoom;
            let Area { x, y, .. } = square_around(
                [detail.x + detail.width / 2.0, detail.y + detail.height / 2.0],
                side,
            );
            return self.whole_pixels(inside(x, side, width), inside(y, side, height), side);
        }
        let side = (detail.width / place.width).max(detail.height / place.height);
        let side = side.max(width.min(height)) / self.options.zoom;
        // As much of the picture as possible, so long as the detail stays in its place.
        let start = |from: f32, size: f32, place: f32, room: f32, whole: f32| {
            let centred = from + size / 2.0 - (place + room / 2.0) * side;
            let slack = (room * side - size).max(0.0) / 2.0;
            // A sliver of blur above the picture would look like a mistake.
            let is_short = whole < (room - 0.15) * side;
            let wanted = if is_short {
                whole / 2.0 - (place + room / 2.0) * side
            } else {
                inside(centred, side, whole)
            };
            wanted.clamp(centred - slack, centred + slack)
        };
        let left = start(detail.x, detail.width, place.x, place.width, width);
        self.whole_pixels(left, start(detail.y, detail.height, place.y, place.height, height), side)
    }

    /// A square on the pixel grid is copied without resampling, and so stays sharp.
    fn whole_pixels(&self, left: f32, top: f32, side: f32) -> Area {
        let side = side.round().max(1.0);
        let touching = |start: f32, size: f32| start.round().clamp(1.0 - side, size - 1.0);
        Area::new(
            touching(left, self.picture.width),
            touching(top, self.picture.height),
            side,
            side,
        )
    }

    fn on_focus(&self, side: f32) -> Option<Area> {
        let [x, y] = self.focus()?;
        let left = inside(x - side / 2.0, side, self.picture.width);
        Some(self.whole_pixels(
            left,
            inside(y - side * self.layout.focus, side, self.picture.height),
            side,
        ))
    }
}

/// The start nearest to `start` at which a span of `side` lies within `0..size`, or covers it.
fn inside(start: f32, side: f32, size: f32) -> f32 {
    start.clamp((size - side).min(0.0), (size - side).max(0.0))
}

pub(super) fn bounds(picture: &Pixmap) -> Area {
    Area::new(0.0, 0.0, picture.width() as f32, picture.height() as f32)
}

/// A smaller copy of a picture that has a side over `longest`.
pub(super) fn shrunk(picture: &Pixmap, longest: f32) -> Option<Pixmap> {
    let Area { width, height, .. } = bounds(picture);
    let scale = longest / width.max(height);
    let [width, height] = [width, height].map(|size| ((size * scale + 0.5) as u32).max(1));
    (scale < 1.0).then(|| mark::resized(picture, None, width, height))?
}

pub(super) fn square_around([x, y]: [f32; 2], side: f32) -> Area {
    Area::new(x - side / 2.0, y - side / 2.0, side, side)
}

pub(super) fn overlap(a: Area, b: Area) -> Area {
    let (x, y) = (a.x.max(b.x), a.y.max(b.y));
    Area::new(
        x,
        y,
        (a.right().min(b.right()) - x).max(0.0),
        (a.bottom().min(b.bottom()) - y).max(0.0),
    )
}
