//! The first design, layout 1. It is frozen: released cards are verified by drawing them again, so
//! no change to this module, or to the shared code that it calls, may alter a pixel.

mod compose;
mod frame;
mod layout;
mod material;
mod portrait;
mod scene;
mod shimmer;

use self::compose::Layers;
use self::layout::Layout;
use self::portrait::DecodedFace;
use super::{Drawing, Input, Outlines, ShownFace};
use crate::decode::decode;
use crate::draw::scene::Scene;
use crate::page::Placed;
use crate::{Error, Result};

pub(super) const ABILITIES: super::Abilities = super::Abilities {
    tilts: false,
    frames_faces: false,
    links_to_page: false,
    carries_portrait: false,
};

pub(super) struct Classic<'a> {
    input: Input<'a>,
    layout: Layout,
    face: DecodedFace,
    face_error: Option<Error>,
}

impl<'a> Classic<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        let Input { claims, face, fonts, options, extents } = input;
        let robot = || DecodedFace::Robot(claims.seed());
        let ((face, face_error), layout) = rayon::join(
            || match face {
                ShownFace::File(face) => match decode(&face.bytes) {
                    Ok(pixmap) => (DecodedFace::FaceFile(pixmap), None),
                    Err(cause) => (robot(), Some(cause)),
                },
                ShownFace::Robot => (robot(), None),
                ShownFace::Unknown(colour) => (DecodedFace::Flat(colour), None),
            },
            || layout::lay_out(claims, options.sheet, fonts, extents),
        );
        Self { input, layout, face, face_error }
    }

    fn layers(&self) -> Result<Layers> {
        Layers::new(self.input.claims, &self.layout, &self.face, self.input.options)
    }
}

impl Drawing for Classic<'_> {
    fn texts(&self) -> &[Placed] {
        &self.layout.texts
    }

    fn face_error(&self) -> Option<&Error> {
        self.face_error.as_ref()
    }

    fn scene(self: Box<Self>, is_animated: bool) -> Result<Box<dyn Scene>> {
        let layers = self.layers()?;
        // A large photograph is freed before the scene takes its own memory.
        drop(self);
        Ok(Box::new(layers.scene(is_animated)))
    }

    fn outlines(self: Box<Self>) -> Result<Outlines> {
        let (ground, moving) = self.layers()?.split();
        Ok(Outlines {
            corner_radius: self.layout.frame.corner_radius(),
            ground: Box::new(ground).into_still(),
            marks: [self.layout.marks, moving].concat(),
        })
    }
}

#[cfg(test)]
mod tests;
