//! Hats. Each hat has its origin at the middle of its rim, and fits a head 320 wide at the rim.

use super::head::Head;
use super::palette::{BLUSH, CREAM, GOLD, Palette, RUBBER, STEEL, WHITE};
use super::pen::Pen;
use super::relief::{fabric, vinyl};
use super::shape::{disc, oval, path, polygon, slab, star, tube};
use crate::draw::random::Random;

#[derive(Clone, Copy, Debug)]
pub(super) enum Hat {
    Beanie,
    Cap,
    Crown,
    Topper,
    Helmet,
    Propeller,
    Beret,
    Wizard,
    Stetson,
    Toque,
}

impl Hat {
    pub fn choose(random: &mut Random) -> Self {
        use Hat::*;
        random.pick(&[Beanie, Cap, Crown, Topper, Helmet, Propeller, Beret, Wizard, Stetson, Toque])
    }

    pub fn paint(self, pen: &mut Pen, head: &Head, palette: &Palette) {
        let top = head.top_at(0.0);
        // Small hats perch on the shell. The others are pulled down and stretched to fit it.
        let (rim, stretch) = match self {
            Self::Crown | Self::Topper | Self::Toque | Self::Propeller => (top + 22.0, 1.0),
            _ => (top + 40.0, (head.side_at(top + 52.0) / 160.0).max(1.0)),
        };
        pen.at(0.0, rim, |pen| pen.scaled(stretch, 1.0, |pen| self.paint_at_rim(pen, palette)));
    }

    fn paint_at_rim(self, pen: &mut Pen, palette: &Palette) {
        let (cloth, accent) = (palette.cloth, palette.accent);
        let dome = path("M-160 6 C-164 -150 164 -150 160 6 Q0 -14 -160 6 Z");
        match self {
            Self::Beanie => {
                pen.solid(&star(0.0, -134.0, 12, 42.0, 34.0), fabric(accent, 26.0));
                pen.raised(&dome.moved(0.0, -8.0), fabric(cloth, 56.0), 3.0);
                pen.wash(&tube("M18 -30 Q18 -80 10 -106 M58 -30 Q54 -76 36 -102 M98 -28 Q90 -70 64 -94 M132 -26 Q122 -62 96 -82", 5.0).paired(), cloth.darker(1.0), 0.3);
                pen.raised(
                    &tube("M-148 0 Q0 -26 148 0", 54.0),
                    fabric(cloth.lighter(0.12), 22.0),
                    9.0,
                );
                for rib in -7..=7 {
                    let x = rib as f32 * 21.0;
                    pen.wash(
                        &slab(x, -13.0 + x * x / 1700.0, 2.5, 18.0, 2.5),
                        cloth.darker(1.0),
                        0.35,
                    );
                }
            }
            Self::Cap => {
                pen.solid(&oval(0.0, -112.0, 18.0, 13.0), fabric(accent, 10.0));
                pen.solid(&dome, fabric(cloth, 56.0));
                pen.wash(&tube("M8 -108 Q84 -84 92 -8", 4.0).paired(), cloth.darker(1.0), 0.45);
                pen.raised(&star(0.0, -60.0, 5, 30.0, 15.0), fabric(accent, 8.0), 2.0);
                pen.raised(&path("M-162 8 C-90 -40 130 -44 214 2 Q236 22 204 28 C110 14 -20 6 -150 24 Q-168 22 -162 8 Z"), vinyl(accent, 18.0), 14.0);
            }
            Self::Crown => pen.turned(-5.0, |pen| {
                let corners = [
                    (-102.0, 8.0),
                    (-128.0, -104.0),
                    (-58.0, -52.0),
                    (0.0, -130.0),
                    (58.0, -52.0),
                    (128.0, -104.0),
                    (102.0, 8.0),
                ];
                pen.solid(&polygon(&corners, 10.0), vinyl(GOLD, 22.0));
                for (x, y) in [(-126.0, -102.0), (0.0, -126.0), (126.0, -102.0)] {
                    pen.raised(&disc(x, y, 16.0), vinyl(CREAM, 14.0), 2.0);
                }
                pen.raised(&tube("M-100 2 Q0 14 100 2", 28.0), vinyl(GOLD, 15.0), 7.0);
                pen.raised(&star(0.0, -46.0, 2, 32.0, 23.0), vinyl(BLUSH, 13.0), 3.0);
            }),
            Self::Topper => pen.turned(6.0, |pen| {
                pen.solid(
                    &path("M-84 0 L-100 -124 Q-100 -146 0 -146 Q100 -146 100 -124 L84 0 Z"),
                    vinyl(RUBBER, 36.0),
                );
                pen.solid(&path("M-87 -8 L-93 -54 Q0 -42 93 -54 L87 -8 Z"), fabric(cloth, 16.0));
                pen.raised(
                    &tube("M-138 -14 Q-110 6 0 6 Q110 6 138 -14", 28.0),
                    vinyl(RUBBER, 16.0),
                    9.0,
                );
            }),
            Self::Helmet => {
                pen.solid(&dome, vinyl(GOLD, 56.0));
                pen.raised(&slab(0.0, -64.0, 30.0, 60.0, 18.0), vinyl(GOLD, 16.0), 4.0);
                pen.raised(&tube("M-172 10 Q0 -8 172 10", 28.0), vinyl(GOLD, 16.0), 12.0);
                pen.raised(&disc(0.0, -52.0, 35.0), vinyl(RUBBER, 12.0), 5.0);
                pen.neon(&disc(0.0, -52.0, 23.0), CREAM);
            }
            Self::Propeller => {
                let cap = dome.scaled(0.72, 0.72).moved(0.0, 8.0);
                pen.solid(&tube("M0 -60 L0 -112", 12.0), vinyl(STEEL, 8.0));
                pen.raised(&cap, vinyl(cloth, 40.0), 7.0);
                pen.inside(&path("M0 -80 Q56 -50 50 20 L-50 20 Q-56 -50 0 -80 Z"), |pen| {
                    pen.solid(&cap, vinyl(GOLD, 40.0))
                });
                for (degrees, colour) in [(-7.0, cloth), (173.0, accent)] {
                    let blade = path("M0 0 C50 -24 124 -28 124 0 C124 22 50 16 0 0 Z");
                    pen.solid(&blade.turned(degrees).moved(0.0, -114.0), vinyl(colour, 15.0));
                }
                pen.raised(&disc(0.0, -114.0, 14.0), vinyl(GOLD, 12.0), 2.0);
            }
            Self::Beret => {
                pen.solid(&tube("M10 -96 Q12 -120 26 -128", 16.0), fabric(cloth, 10.0));
                pen.raised(&tube("M-150 10 Q0 -12 150 10", 26.0), fabric(RUBBER, 14.0), 8.0);
                pen.raised(&path("M-160 -6 C-200 -70 -70 -112 30 -104 C130 -98 216 -50 200 -4 C186 28 120 -4 0 -12 C-70 -16 -140 10 -160 -6 Z"), fabric(cloth, 42.0), 5.0);
                pen.raised(&star(-92.0, -46.0, 5, 23.0, 12.0), vinyl(GOLD, 8.0), 3.0);
            }
            Self::Wizard => {
                pen.raised(&oval(0.0, -4.0, 206.0, 32.0), fabric(cloth, 22.0), 13.0);
                pen.raised(&path("M-122 -14 C-84 -60 -56 -160 20 -168 C70 -172 110 -150 136 -112 Q96 -130 66 -118 C76 -80 100 -44 122 -14 Q0 12 -122 -14 Z"), fabric(cloth, 40.0), 4.0);
                pen.raised(&tube("M-106 -26 Q0 -2 106 -26", 24.0), fabric(accent, 13.0), 3.0);
                for (x, y, size) in
                    [(-18.0, -78.0, 23.0), (24.0, -128.0, 13.0), (42.0, -62.0, 11.0)]
                {
                    pen.fill(&star(x, y, 5, size, size * 0.48), accent);
                }
            }
            Self::Stetson => {
                pen.solid(&path("M-128 0 C-122 -80 -100 -146 -56 -142 Q-26 -138 0 -124 Q26 -138 56 -142 C100 -146 122 -80 128 0 Z"), fabric(cloth, 44.0));
                pen.raised(&tube("M-114 -36 Q0 -16 114 -36", 24.0), fabric(accent, 13.0), 3.0);
                pen.raised(&path("M0 -14 C100 -14 170 -24 204 -72 Q218 -84 220 -62 C214 14 120 28 0 28 C-120 28 -214 14 -220 -62 Q-218 -84 -204 -72 C-170 -24 -100 -14 0 -14 Z"), fabric(cloth, 24.0), 12.0);
            }
            Self::Toque => {
                for (x, y, radius) in
                    [(-84.0, -78.0, 54.0), (84.0, -78.0, 54.0), (0.0, -92.0, 64.0)]
                {
                    pen.raised(&disc(x, y, radius), fabric(WHITE, 40.0), 3.0);
                }
                pen.raised(
                    &path("M-102 -44 Q0 -58 102 -44 L104 16 Q0 2 -104 16 Z"),
                    fabric(WHITE, 18.0),
                    7.0,
                );
            }
        }
    }
}
