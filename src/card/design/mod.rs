//! The designs, and the one entry to each that rendering, checking and the benchmark share.

mod classic;
mod foil;

use std::fmt;

use super::CardOptions;
use super::claims::Claims;
use super::page::{Extent, Placed};
use crate::draw::mark::{Colour, Mark};
use crate::draw::scene::{Canvas, Scene};
use crate::draw::text::Fonts;
use crate::persona::face::Face;
use crate::portrait::packed::Packed;
use crate::{Diagnostic, Error, Result};

/// How a card looks. A released design never changes, so its cards can always be verified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Design {
    /// The first design, whose light sweeps over a flat card.
    #[cfg_attr(feature = "cli", value(help = None::<&str>))]
    Classic,
    /// Metal and foil that answer a tilt, behind a portrait that is framed on its face.
    #[cfg_attr(feature = "cli", value(help = None::<&str>))]
    #[default]
    Foil,
}

impl Design {
    pub(crate) const ALL: [Self; 2] = [Self::Classic, Self::Foil];

    /// The number that stands for it in a card's proof.
    pub fn layout(self) -> u64 {
        match self {
            Self::Classic => 1,
            Self::Foil => 2,
        }
    }

    /// `None` for a layout that this release cannot draw.
    pub(crate) fn from_layout(layout: u64) -> Option<Self> {
        Self::ALL.into_iter().find(|design| design.layout() == layout)
    }
}

impl fmt::Display for Design {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Classic => "classic",
            Self::Foil => "foil",
        })
    }
}

/// All that decides a card's picture.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub(super) claims: &'a Claims<'a>,
    pub(super) face: ShownFace<'a>,
    pub(super) fonts: &'a Fonts,
    pub(super) options: &'a CardOptions,
    /// The room that a proof records for text whose fonts are not here; see [`super::page::Page`].
    pub(super) extents: Option<&'a [Extent]>,
}

/// What goes in the card's window.
#[derive(Clone, Copy)]
pub(super) enum ShownFace<'a> {
    File(&'a Face),
    Robot,
    /// One colour wherever a portrait could show. Whatever the portrait, each pixel of the card
    /// lies between the card drawn with black and the card drawn with white.
    Unknown(Colour),
}

/// Sets the text and reads the face, in the design that the options name. It paints nothing yet.
pub(super) fn draw(input: Input<'_>) -> Box<dyn Drawing + '_> {
    match input.options.design {
        Design::Classic => Box::new(classic::Classic::new(input)),
        Design::Foil => Box::new(foil::Foil::new(input)),
    }
}

/// A card that is laid out, and ready to paint.
pub(super) trait Drawing: Send {
    /// Every piece of text, in the order in which it was set.
    fn texts(&self) -> &[Placed];

    /// Why a robot stands in for the face that was given.
    fn face_error(&self) -> Option<&Error>;

    /// What else this design could not do as the persona asked.
    fn warnings(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The prepared portrait that it is drawn from, for a design whose proof carries one.
    fn portrait(&self) -> Option<&Packed> {
        None
    }

    /// Whether a part of the portrait is in view that another card left out.
    fn shows_filling(&self) -> bool {
        false
    }

    /// A scene that is not animated can be drawn only at its first moment.
    fn scene(self: Box<Self>, is_animated: bool) -> Result<Box<dyn Scene>>;

    fn outlines(self: Box<Self>) -> Result<Outlines>;
}

/// The first moment for SVG: a picture, and the marks that go over it as outlines.
pub(super) struct Outlines {
    pub(super) ground: Canvas,
    pub(super) marks: Vec<Mark>,
    pub(super) corner_radius: f32,
}
