//! Puts a face together: a screen, a visor over a mouth, or moulded eyes over a mouth.

use super::eyes::Optics;
use super::head::Head;
use super::palette::{BLUSH, CREAM, INK, Palette, RUBBER, STEEL, WHITE};
use super::pen::Pen;
use super::relief::{fabric, hollow, vinyl};
use super::screen::{self, Expression};
use super::shape::{Shape, disc, oval, path, slab, tube};
use crate::draw::random::Random;

#[derive(Clone, Copy, Debug)]
enum Front {
    Screen(Expression),
    Visor(Expression, Visor),
    Moulded(Optics),
}

#[derive(Clone, Copy, Debug)]
enum Visor {
    Band,
    Ski,
    Wing,
}

#[derive(Clone, Copy, Debug)]
enum Mouth {
    Smile,
    Laugh,
    Grin,
    Smirk,
    Speaker,
    Meter,
    Moustache,
    Fangs,
    Tongue,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct RobotFace {
    front: Front,
    mouth: Mouth,
    blushes: bool,
    /// 1 or -1: which way a wink, a smirk or a glance goes.
    handedness: f32,
}

impl RobotFace {
    pub fn choose(random: &mut Random, palette: &Palette) -> Self {
        use Mouth::*;
        let front = match random.below(10) {
            // Dark features would vanish on a dark shell, so a dark shell gets a lit screen.
            _ if palette.shell.brightness() < 0.5 => Front::Screen(Expression::choose(random)),
            0..3 => Front::Screen(Expression::choose(random)),
            3..5 => Front::Visor(
                Expression::choose(random),
                random.pick(&[Visor::Band, Visor::Ski, Visor::Wing]),
            ),
            _ => Front::Moulded(Optics::choose(random)),
        };
        Self {
            front,
            mouth: random.pick(&[
                Smile, Laugh, Laugh, Grin, Smirk, Speaker, Meter, Moustache, Fangs, Tongue,
            ]),
            blushes: random.chance(0.55),
            handedness: random.pick(&[-1.0, 1.0]),
        }
    }

    pub fn paint(&self, pen: &mut Pen, head: &Head, palette: &Palette) {
        pen.scaled(self.handedness, 1.0, |pen| match self.front {
            Front::Screen(expression) => {
                let height = 122.0 / -head.top_at(0.0);
                screen::glass(pen, &head.outline.scaled(0.79, height * 0.95).moved(0.0, 18.0), palette);
                expression.paint_eyes(pen, palette);
                pen.at(0.0, 74.0, |pen| expression.paint_mouth(pen, palette));
                if self.blushes {
                    pen.glow(&oval(108.0, 62.0, 22.0, 10.0).paired(), BLUSH, 0.9, 5.0);
                }
            }
            Front::Visor(expression, visor) => {
                let outline = match visor {
                    Visor::Band => slab(0.0, -16.0, 176.0, 74.0, 74.0),
                    Visor::Ski => path("M0 -90 C130 -90 176 -84 176 -16 C176 44 140 62 90 62 C40 62 34 36 0 36 C-34 36 -40 62 -90 62 C-140 62 -176 44 -176 -16 C-176 -84 -130 -90 0 -90 Z"),
                    Visor::Wing => path("M0 -78 L146 -94 Q182 -96 178 -60 L164 14 Q158 46 124 50 L16 62 Q0 64 -16 62 L-124 50 Q-158 46 -164 14 L-178 -60 Q-182 -96 -146 -94 Z"),
                };
                screen::glass(pen, &outline.scaled((head.side_at(-70.0) - 26.0).min(195.0) / 176.0, 1.0), palette);
                pen.at(0.0, -15.0, |pen| expression.paint_eyes(pen, palette));
                self.paint_lower_face(pen, palette);
            }
            Front::Moulded(optics) => {
                self.paint_lower_face(pen, palette);
                pen.at(0.0, -14.0, |pen| optics.paint(pen, head, palette, self.handedness));
            }
        });
    }

    fn paint_lower_face(&self, pen: &mut Pen, palette: &Palette) {
        if self.blushes {
            pen.glow(&oval(122.0, 94.0, 26.0, 14.0).paired(), BLUSH.lighter(0.15), 0.85, 6.0);
        } else {
            pen.both_sides(126.0, 98.0, |pen| {
                pen.raised(&disc(0.0, 0.0, 11.0), vinyl(STEEL, 9.0), 2.0);
                pen.fill(&tube("M-5 4 L5 -4", 3.0), RUBBER);
            });
        }
        pen.at(0.0, 110.0, |pen| self.mouth.paint(pen, palette));
    }
}

impl Mouth {
    fn paint(self, pen: &mut Pen, palette: &Palette) {
        // A lit lower lip makes the opening read as cut into the shell.
        let cut = |pen: &mut Pen, opening: &Shape| {
            pen.wash(&opening.moved(0.5, 4.0), WHITE, 0.45);
            pen.fill(opening, INK);
        };
        match self {
            Self::Smile => cut(pen, &tube("M-46 -10 Q0 34 46 -10", 13.0)),
            Self::Smirk => cut(pen, &tube("M-38 4 Q16 22 52 -12 M45 -20 L60 -7", 11.0)),
            Self::Laugh => {
                let opening = path(
                    "M-48 -22 Q0 -14 48 -22 Q60 -22 57 -9 C46 46 -46 46 -57 -9 Q-60 -22 -48 -22 Z",
                );
                cut(pen, &opening);
                pen.inside(&opening, |pen| {
                    pen.solid(&oval(4.0, 30.0, 34.0, 22.0), fabric(BLUSH, 14.0));
                    pen.fill(&slab(0.0, -20.0, 40.0, 13.0, 9.0), CREAM);
                });
            }
            Self::Grin => {
                let teeth = path(
                    "M-62 -22 Q0 -10 62 -22 Q78 -22 72 -4 C56 38 -56 38 -72 -4 Q-78 -22 -62 -22 Z",
                );
                cut(pen, &teeth.stroked(11.0));
                pen.solid(&teeth, hollow(WHITE, 9.0));
                pen.fill(
                    &tube("M-42 -18 L-42 19 M-14 -16 L-14 26 M14 -16 L14 26 M42 -18 L42 19", 4.0),
                    INK,
                );
            }
            Self::Speaker => {
                pen.raised(&slab(0.0, 4.0, 68.0, 27.0, 27.0), vinyl(STEEL, 13.0), 4.0);
                for (x, half_height) in
                    [(-40.0, 9.0), (-20.0, 14.0), (0.0, 15.0), (20.0, 14.0), (40.0, 9.0)]
                {
                    pen.fill(&slab(x, 4.0, 5.0, half_height, 5.0), INK);
                }
            }
            Self::Meter => {
                cut(pen, &slab(0.0, 4.0, 70.0, 27.0, 22.0));
                pen.neon(&tube("M-48 2 L-48 6 M-32 -3 L-32 11 M-16 -10 L-16 18 M0 -4 L0 12 M16 -11 L16 19 M32 -2 L32 10 M48 2 L48 6", 8.0), palette.glow);
            }
            Self::Moustache => {
                cut(pen, &tube("M-20 26 Q0 38 20 26", 9.0));
                pen.both_sides(0.0, -6.0, |pen| {
                    let curl =
                        path("M-2 -8 C20 -34 46 -10 64 -2 Q82 4 92 -14 C98 30 30 40 -2 10 Z");
                    pen.raised(&curl, vinyl(RUBBER, 15.0), 4.0);
                });
            }
            Self::Fangs => {
                pen.solid(&path("M14 8 L40 2 L32 30 Q29 34 26 30 Z").paired(), fabric(WHITE, 5.0));
                cut(pen, &tube("M-56 -10 Q0 24 56 -10", 11.0));
            }
            Self::Tongue => {
                pen.raised(&path("M-4 6 L40 -2 C52 46 0 54 -4 6 Z"), vinyl(BLUSH, 14.0), 3.0);
                pen.fill(&tube("M-50 -10 Q0 22 52 -12", 12.0), INK);
            }
        }
    }
}
