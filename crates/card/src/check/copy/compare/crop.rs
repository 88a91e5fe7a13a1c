//! The part of a picture that may hold one card, at about the size at which it is compared.

use super::SCALE;
use super::align::{Edges, Landmarks};
use super::image::{Image, Point};
use crate::check::perspective::Perspective;
use crate::draw::scene::Pixels;

/// How far a card may reach from the far corner of its QR code, in design units, with room for
/// perspective: to the left, up, to the right and down.
const REACH: [f32; 4] = [1500.0, 1650.0, 400.0, 400.0];

pub(in crate::check::copy) struct Crop {
    image: Image,
    edges: Edges,
    /// Pixels of `image` to a design unit, at the QR code.
    scale: f32,
    /// From the whole picture to `image`.
    from_picture: Perspective,
    to_picture: Perspective,
    pub(super) is_straight: bool,
}

impl Crop {
    /// `code` maps design units, counted from the far corner of the QR code, to the picture.
    pub(in crate::check::copy) fn around(picture: Pixels<'_>, code: Perspective) -> Self {
        let [left, up, right, down] = REACH;
        let corners = [[-left, -up], [right, -up], [-left, down], [right, down]];
        let span = |axis: usize, size: usize| {
            let along = corners.map(|corner| (code.map(corner)[axis] as usize).min(size));
            let first = along.into_iter().fold(size - 1, usize::min);
            first..along.into_iter().fold(first + 1, usize::max)
        };
        let (columns, rows) = (span(0, picture.width), span(1, picture.height()));
        let [across, down] = code.stretch_at([0.0; 2]);
        let (scale, [[a, b, _], [c, d, _], _]) = ((across * down).sqrt(), code.0);
        let by = ((scale / SCALE + 0.15) as usize).clamp(1, columns.len().min(rows.len()));
        let corner = [columns.start as f32, rows.start as f32];
        let (image, scale) = (Image::of_part(picture, (columns, rows), by), scale / by as f32);
        let edges = Edges::of(&image, scale);
        // Detail that is too fine for the comparison would otherwise show as moiré.
        let excess = (scale / SCALE) * (scale / SCALE) - 1.0;
        Self {
            image: if excess > 0.7 { image.blurred(0.4 * excess.sqrt()) } else { image },
            edges,
            scale,
            is_straight: (a - d).abs() + b.abs() + c.abs() < 0.03 * a,
            from_picture: Perspective::scaled(1.0 / by as f32, corner.map(|at| -at / by as f32)),
            to_picture: Perspective::scaled(by as f32, corner),
        }
    }

    /// Where the card lies in the picture, given a guess from its QR code.
    pub(in crate::check::copy) fn find(&self, card: &Landmarks, guess: Perspective) -> Perspective {
        card.find(&self.edges, guess.then(self.from_picture)).then(self.to_picture)
    }

    /// Improves a place that is nearly right.
    pub(in crate::check::copy) fn settle(&self, card: &Landmarks, at: Perspective) -> Perspective {
        card.settle(&self.edges, at.then(self.from_picture)).then(self.to_picture)
    }

    pub(in crate::check::copy) fn likeness(&self, card: &Landmarks, place: Perspective) -> f32 {
        card.likeness(&self.edges, place.then(self.from_picture))
    }

    /// Whether a point of the card lies in the picture.
    pub(super) fn shows(&self, place: Perspective) -> impl Fn(Point) -> bool + Sync {
        let to_image = place.then(self.from_picture);
        move |point| self.image.contains(to_image.map(point))
    }

    /// The card seen face on, at [`SCALE`]. Each pixel is first moved by what `shift` gives for it.
    pub(super) fn face_on(
        &self,
        place: Perspective,
        size: (usize, usize),
        shift: impl Fn(usize, usize) -> Point + Sync,
    ) -> Image {
        let to_image =
            Perspective::scaled(1.0 / SCALE, [0.0; 2]).then(place).then(self.from_picture);
        Image::from_fn(size, |x, y| {
            let [across, down] = shift(x, y);
            let point = [x as f32 + 0.5 + across, y as f32 + 0.5 + down];
            self.image.sharply_between(to_image.map(point))
        })
    }

    /// The card seen face on and small, at `scale` pixels to a design unit.
    pub(super) fn thumbnail(&self, place: Perspective, size: (usize, usize), scale: f32) -> Image {
        let by = ((self.scale / scale / 2.0 + 0.5) as usize).max(1);
        let reduced = self.image.reduced(by);
        let to_reduced = Perspective::scaled(0.5 / scale, [0.0; 2])
            .then(place)
            .then(self.from_picture)
            .then(Perspective::scaled(1.0 / by as f32, [0.0; 2]));
        let twice = Image::from_fn((2 * size.0, 2 * size.1), |x, y| {
            reduced.between(to_reduced.map([x as f32 + 0.5, y as f32 + 0.5]))
        });
        twice.reduced(2)
    }
}
