//! The second design, layout 2: materials that one tilt vector lights, and a subject with depth.

mod flat;
mod layer;
mod layout;
mod lettering;
mod material;
mod panel;
mod placement;
mod shadow;
mod shape;
mod shift;
mod stars;
mod subject;
mod surface;
mod talker;
pub(super) mod theme;
mod turning;

use tiny_skia::Pixmap;

use self::flat::{Flat, Purpose};
use self::layout::Layout;
use self::placement::Placement;
use self::subject::Picture;
use self::turning::Turning;
use super::{Drawing, Input, Motion, Outlines, Parts, ShownFace};
use crate::draw::mark::Area;
use crate::draw::math::{cos, sin};
use crate::draw::scene::{Canvas, Moment, PixelRect, Scene, pixel_rect};
use crate::page::Placed;
use crate::portrait::Backdrop;
use crate::portrait::packed::{self, PackedPortrait};
use crate::{CardFormat, CardOptions, Diagnostic, Error, Result, limits};

pub(super) const ABILITIES: super::Abilities = super::Abilities {
    tilts: true,
    frames_faces: true,
    links_to_page: true,
    carries_portrait: true,
    talks: true,
};

/// The card's tilt at a moment. The tilt goes once around an ellipse in each loop.
fn tilt_at(moment: Moment) -> (f32, f32) {
    let turns = moment.light - 0.1;
    (sin(turns), cos(turns))
}

/// How the card is held.
#[derive(Clone, Copy)]
struct Pose {
    /// The tilt that lights the materials, relative to the first moment, when they look best.
    light: (f32, f32),
    /// The tilt relative to face on, if the layers should shift with the tilt. Shifting changes
    /// most pixels.
    depth: Option<(f32, f32)>,
}

impl Pose {
    fn at(moment: Moment) -> Self {
        let (now, first) = (tilt_at(moment), tilt_at(Moment::default()));
        Self { light: (now.0 - first.0, now.1 - first.1), depth: None }
    }
}

pub(super) struct Foil<'a> {
    input: Input<'a>,
    layout: Layout,
    picture: Picture,
    /// The portrait, without the parts that this card hides.
    packed: Option<PackedPortrait>,
    face_error: Option<Error>,
    /// The printed parts of a flat card, if they were painted while the portrait was prepared.
    print: Option<Pixmap>,
}

impl<'a> Foil<'a> {
    pub(super) fn new(input: Input<'a>) -> Self {
        let framing = input.options.framing(input.claims.persona);
        let prepare = || match input.face {
            ShownFace::File(face) => PackedPortrait::new(&face.bytes, &framing).map(Some),
            ShownFace::Robot | ShownFace::Unknown(_) => Ok(None),
        };
        let meanwhile = || {
            let (layout, options) = (layout::lay_out(input), input.options);
            let is_tilted = options.is_tilted(input.claims.credentials.tier);
            if !matches!(input.face, ShownFace::File(face) if !packed::is_packed(&face.bytes)) {
                return (layout, None);
            }
            // Preparing a portrait takes long and mostly one core, so the other core works ahead.
            flat::tables(input, is_tilted);
            let purpose =
                Purpose { width: options.pixel_width(), has_depth: false, is_printed: true };
            let is_wanted = !is_tilted && options.format != CardFormat::Svg;
            let print = is_wanted.then(|| flat::print(input, &layout, purpose)).flatten();
            (layout, print)
        };
        let (prepared, (layout, print)) = rayon::join(prepare, meanwhile);
        let face_error = prepared.as_ref().err().cloned();
        let mut packed = prepared.unwrap_or_default();
        let picture = match (&mut packed, input.face) {
            (Some(packed), _) => {
                let tier = input.claims.credentials.tier;
                let placement = Placement::new(packed.span(), packed.face(), tier, &layout.shape);
                packed.keep_only(|part| placement.shows(&layout.shape, part));
                Picture::Portrait(packed.pixels(), placement)
            }
            (None, ShownFace::Unknown(colour)) => Picture::Unknown(colour),
            (None, _) => Picture::Robot {
                robot: Box::new(match input.options.speech {
                    Some(_) => input.claims.robot().posed(talker::SHUT),
                    None => input.claims.robot(),
                }),
                has_backdrop: framing.backdrop == Backdrop::Keep,
            },
        };
        Self { input, layout, picture, packed, face_error, print }
    }

    fn flat(&self, purpose: Purpose) -> Result<Flat> {
        Flat::new(self.input, &self.layout, &self.picture, purpose, None).ok_or_else(not_scaled)
    }

    fn is_tilted(&self) -> bool {
        self.input.options.is_tilted(self.input.claims.credentials.tier)
    }
}

fn not_scaled() -> Error {
    Error::io("the picture could not be scaled")
}

impl Drawing for Foil<'_> {
    fn texts(&self) -> &[Placed] {
        &self.layout.texts
    }

    fn face_error(&self) -> Option<&Error> {
        self.face_error.as_ref()
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let unreadable = &self.input.claims.persona.fields().extension.unreadable;
        let (least, most) = limits::ZOOM.into_inner();
        let expected = [
            ("zoom", format!("a number from {least} to {most}")),
            ("backdrop", "auto, keep or lift".to_owned()),
            ("url", "an https address".to_owned()),
        ];
        let ignored = expected.into_iter().filter(|(name, _)| unreadable.contains(name)).map(
            |(name, wanted)| {
                Diagnostic::new(
                    format!("ext.openagent-rs.{name}"),
                    format!("ignored, since it is not {wanted}"),
                )
            },
        );
        ignored.chain(self.layout.url_warning.clone()).collect()
    }

    fn portrait(&self) -> Option<&PackedPortrait> {
        self.packed.as_ref()
    }

    fn shows_filling(&self) -> bool {
        self.packed.as_ref().is_some_and(|it| it.lacks_any(|part| self.shows_of_portrait(part)))
    }

    fn shows_of_portrait(&self, part: Area) -> bool {
        matches!(&self.picture, Picture::Portrait(_, at) if at.shows(&self.layout.shape, part))
    }

    fn parts(&self) -> Option<Parts> {
        let (shape, window) = (&self.layout.shape, self.layout.shape.window());
        let (left, top) = match shape.nameplate {
            Some(plate) => (window.x, plate.bottom()),
            None => (shape.art().right() + 6.0, window.y),
        };
        Some(Parts {
            code: self.layout.code.clone()?,
            portrait: shape.clear_art(),
            panel: Area::new(left, top, window.right() - left, window.bottom() - top).grown(-12.0),
            waveform: self.layout.waveform,
            talks: self.input.options.speech.is_some(),
        })
    }

    fn motions(&self) -> &'static [Motion] {
        match crate::moves(self.input.claims.credentials.tier) {
            true => &[Motion::Light, Motion::Tilt, Motion::ShortLight, Motion::SteppedLight],
            false => &[Motion::Light, Motion::Tilt, Motion::SteppedLight],
        }
    }

    fn face_on(&self, motion: Motion, width: u32) -> Result<Box<dyn Scene>> {
        let format = match motion {
            Motion::Light | Motion::Tilt => CardFormat::Png,
            Motion::ShortLight => CardFormat::Webp,
            Motion::SteppedLight => CardFormat::Gif,
        };
        let options = &CardOptions { format, ..self.input.options.clone() };
        let has_depth = motion.tilts();
        let purpose = Purpose { width, has_depth, is_printed: true };
        let flat =
            Flat::new(Input { options, ..self.input }, &self.layout, &self.picture, purpose, None);
        Ok(Box::new(FaceOn { flat: flat.ok_or_else(not_scaled)?, has_depth }))
    }

    fn scene(self: Box<Self>, _: bool) -> Result<Box<dyn Scene>> {
        let (options, width) = (self.input.options, self.input.options.pixel_width());
        if !self.is_tilted() {
            let purpose = Purpose { width, has_depth: false, is_printed: true };
            let flat = Flat::new(self.input, &self.layout, &self.picture, purpose, self.print);
            return Ok(Box::new(FaceOn { flat: flat.ok_or_else(not_scaled)?, has_depth: false }));
        }
        // Drawing the flat card larger than it is shown keeps the text steady as the card turns.
        let larger = if width <= 1200 { width * 5 / 4 } else { width };
        let flat = self.flat(Purpose { width: larger, has_depth: true, is_printed: true })?;
        Ok(Box::new(Turning {
            flat,
            tier: self.input.claims.credentials.tier,
            size: options.sheet.pixels(width),
        }))
    }

    fn outlines(self: Box<Self>) -> Result<Outlines> {
        if self.is_tilted() {
            // SVG has no perspective, so the text is part of the picture.
            return Ok(Outlines {
                ground: self.scene(false)?.into_still(),
                marks: Vec::new(),
                corner_radius: 0.0,
            });
        }
        let (width, first) = (self.input.options.pixel_width(), Moment::default());
        let flat = self.flat(Purpose { width, has_depth: false, is_printed: false })?;
        let mut ground = Canvas::blank(flat.size());
        flat.draw(ground.pixmap_mut(), Pose::at(first), None);
        let marks = [self.layout.marks, flat.waveform(first)].concat();
        Ok(Outlines { ground, marks, corner_radius: flat.shape.corner_radius() })
    }
}

/// The card lying flat, while the light moves.
struct FaceOn {
    flat: Flat,
    /// The layers shift as they do on a card that turns.
    has_depth: bool,
}

impl Scene for FaceOn {
    fn size(&self) -> (u32, u32) {
        self.flat.size()
    }

    fn canvas(&self) -> Canvas {
        Canvas::blank(self.size())
    }

    fn draw(&self, canvas: &mut Canvas, moment: Moment) {
        let moving = Pose { depth: self.has_depth.then(|| tilt_at(moment)), ..Pose::at(moment) };
        self.flat.draw(canvas.pixmap_mut(), moving, Some(moment));
    }

    fn pixels_of(&self, area: Area, _: Moment) -> PixelRect {
        pixel_rect(area, self.flat.scale, self.size())
    }
}

#[cfg(test)]
mod tests;
