//! Dark glass, and the expressions that light up on it.

use super::mouth::Jaw;
use super::palette::{BLUSH, INK, Palette, Rgb, WHITE};
use super::pen::Pen;
use super::relief::{hollow, vinyl};
use super::shape::{Shape, disc, heart, oval, path, pixels, star, tube};
use crate::draw::random::Random;

/// From the middle of the face to the middle of an eye.
const EYE_X: f32 = 76.0;

const GLASS: Rgb = Rgb::hex(0x0e1038);

/// A pane set in a bezel, lit faintly from within.
pub(super) fn glass(pen: &mut Pen, outline: &Shape, palette: &Palette) {
    pen.raised(&outline.stroked(22.0), vinyl(palette.accent, 15.0), 5.0);
    pen.solid(outline, hollow(GLASS.mix(palette.glow, 0.04), 44.0));
    pen.inside(outline, |pen| {
        pen.wash(&path("M-210 -120 L210 -120 L210 -72 Q-60 -74 -210 10 Z"), WHITE, 0.1);
    });
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Expression {
    Bright,
    Joyful,
    Wink,
    Amazed,
    Starstruck,
    Smitten,
    Determined,
    Wry,
    Pixel,
    Giggle,
    Serene,
}

impl Expression {
    pub fn choose(random: &mut Random) -> Self {
        use Expression::*;
        random.pick(&[
            Bright, Bright, Joyful, Wink, Amazed, Starstruck, Smitten, Determined, Wry, Pixel,
            Giggle, Serene,
        ])
    }

    /// `blink` runs from 0 for open to 1 for shut.
    pub fn paint_eyes(self, pen: &mut Pen, palette: &Palette, blink: f32) {
        if blink == 0.0 {
            self.paint_open_eyes(pen, palette);
        } else if blink < 1.0 {
            pen.at(0.0, 8.0 * blink, |pen| {
                pen.scaled(1.0, 1.0 - blink, |pen| self.paint_open_eyes(pen, palette))
            });
        } else {
            let line = if let Self::Pixel = self {
                pixels(&["####"])
            } else {
                tube("M-32 0 Q0 9 32 0", 12.0)
            };
            pen.neon(&line.moved(EYE_X, 8.0).paired(), self.eye_colour(palette));
        }
    }

    fn eye_colour(self, palette: &Palette) -> Rgb {
        if matches!(self, Self::Smitten) { BLUSH } else { palette.glow }
    }

    fn paint_open_eyes(self, pen: &mut Pen, palette: &Palette) {
        let pair = |eye: Shape| eye.moved(EYE_X, 0.0).paired();
        let odd = |left: Shape, right: Shape| left.moved(-EYE_X, 0.0).and(&right.moved(EYE_X, 0.0));
        let open = oval(0.0, 0.0, 31.0, 43.0);
        let squeezed = tube("M24 -26 L-24 0 L24 24", 18.0);
        let eyes = match self {
            Self::Bright => pair(open),
            Self::Joyful => pair(tube("M-33 16 C-28 -34 28 -34 33 16", 20.0)),
            Self::Wink => odd(open, squeezed),
            Self::Amazed => pair(disc(0.0, 0.0, 36.0).stroked(13.0).and(&disc(0.0, 0.0, 15.0))),
            Self::Starstruck => pair(star(0.0, 2.0, 5, 52.0, 26.0)),
            Self::Smitten => pair(heart(0.0, 0.0, 40.0)),
            Self::Determined => pair(path(
                "M-33 -20 L33 -32 Q40 -33 40 -24 C44 52 -42 52 -39 -12 Q-39 -19 -33 -20 Z",
            )),
            Self::Wry => {
                let lidded =
                    path("M-34 -8 L34 -8 Q40 -8 39 0 C34 44 -34 44 -39 0 Q-40 -8 -34 -8 Z");
                odd(lidded, oval(0.0, 10.0, 29.0, 31.0).and(&tube("M-28 -38 Q0 -54 30 -40", 10.0)))
            }
            Self::Pixel => pair(pixels(&[" ## ", "####", "####", "####", " ## "])),
            Self::Giggle => pair(squeezed),
            Self::Serene => pair(tube("M-35 -8 C-24 30 24 30 35 -8", 17.0)),
        };
        let colour = self.eye_colour(palette);
        pen.neon(&eyes, colour);
        let pupils: &[f32] = match self {
            Self::Bright => &[-EYE_X, EYE_X],
            Self::Wink => &[-EYE_X],
            _ => &[],
        };
        for x in pupils {
            pen.fill(&oval(x + 5.0, 0.0, 19.0, 28.0), INK.mix(colour, 0.15));
            pen.fill(&disc(x - 3.0, -13.0, 9.0), WHITE);
        }
    }

    pub fn paint_mouth(self, pen: &mut Pen, palette: &Palette, jaw: Option<Jaw>) {
        let mouth = match self {
            Self::Pixel => jaw.unwrap_or_default().pixels(),
            _ if jaw.is_some_and(|jaw| !jaw.is_shut()) => {
                let opening = jaw.unwrap_or_default().opening(46.0).scaled(1.0, 0.9);
                let is_wry = matches!(self, Self::Wink | Self::Determined | Self::Wry);
                if is_wry { opening.turned(-8.0).moved(3.0, 0.0) } else { opening }
            }
            // These mouths are open at rest, and must be shut between words.
            Self::Joyful | Self::Starstruck | Self::Giggle | Self::Amazed if jaw.is_some() => {
                tube("M-34 -6 Q0 26 34 -6", 12.0)
            }
            Self::Bright | Self::Serene => tube("M-30 -4 Q0 24 30 -4", 12.0),
            Self::Joyful | Self::Starstruck | Self::Giggle => {
                path("M-34 -14 L34 -14 Q41 -14 40 -6 C32 38 -32 38 -40 -6 Q-41 -14 -34 -14 Z")
            }
            Self::Wink | Self::Determined => tube("M-32 2 Q10 22 40 -8", 12.0),
            Self::Amazed => oval(0.0, 4.0, 14.0, 17.0).stroked(10.0),
            Self::Smitten => tube("M-38 -4 Q-20 24 0 -2 Q20 24 38 -4", 11.0),
            Self::Wry => tube("M-28 8 Q8 12 32 -2", 11.0),
        };
        pen.neon(&mouth, palette.glow);
    }
}
