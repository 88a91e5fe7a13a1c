//! Badges, gems and the tick. Each is drawn around the origin.

use crate::draw::mark::{Area, Colour, Mark, outline};
use crate::draw::math::{cos, sin};
use crate::persona::completeness::Badge;

pub(super) const BADGE_SIDE: f32 = 38.0;

/// A microphone, a grid of frames, a figure, a flask, a shield with a tick, and a fork.
pub(super) fn badge(badge: Badge, ink: Colour, ground: Colour) -> Vec<Mark> {
    let tile = Area::new(0.0, 0.0, 0.0, 0.0).grown(BADGE_SIDE / 2.0 - 0.5);
    let stroke = |lines: crate::draw::mark::Outline| lines.stroke(ink, 2.3);
    let symbol = match badge {
        Badge::VoiceClone => {
            let cradle = (0..=10)
                .map(|step| (8.0 * cos(step as f32 / 20.0), 8.0 * sin(step as f32 / 20.0) - 1.5));
            vec![
                outline().rounded(Area::new(-4.0, -12.0, 8.0, 14.5), 4.0).fill(ink),
                stroke(
                    outline()
                        .line(cradle)
                        .line([(0.0, 7.0), (0.0, 11.0)])
                        .line([(-4.0, 11.0), (4.0, 11.0)]),
                ),
            ]
        }
        Badge::SpriteSheet => {
            let cells = [(-10.5, -10.5), (1.3, -10.5), (-10.5, 1.3), (1.3, 1.3)];
            vec![
                cells
                    .into_iter()
                    .fold(outline(), |grid, (x, y)| grid.rounded(Area::new(x, y, 9.2, 9.2), 2.2))
                    .fill(ink),
            ]
        }
        Badge::FullBody => vec![
            outline().circle(0.0, -9.2, 3.4).fill(ink),
            outline()
                .line([(-8.5, -3.5), (0.0, -2.4), (8.5, -3.5)])
                .line([(0.0, -2.4), (0.0, 3.5)])
                .line([(-4.8, 11.5), (0.0, 3.0), (4.8, 11.5)])
                .stroke(ink, 3.0),
        ],
        Badge::FaceRecipe => vec![
            stroke(
                outline()
                    .line([
                        (-3.2, -11.0),
                        (-3.2, -3.5),
                        (-9.5, 10.0),
                        (9.5, 10.0),
                        (3.2, -3.5),
                        (3.2, -11.0),
                    ])
                    .line([(-5.0, -11.0), (5.0, -11.0)]),
            ),
            outline().polygon([(-6.0, 2.5), (6.0, 2.5), (9.5, 10.0), (-9.5, 10.0)]).fill(ink),
        ],
        Badge::Signed => {
            let half = [
                (0.0, -12.5),
                (5.0, -10.0),
                (10.0, -9.0),
                (10.0, 1.0),
                (8.6, 5.5),
                (5.2, 9.6),
                (0.0, 12.8),
            ];
            let shield = half.into_iter().chain(half.into_iter().rev().map(|(x, y)| (-x, y)));
            vec![outline().polygon(shield).fill(ink), tick(ground)]
        }
        Badge::Remixed => vec![
            stroke(
                outline()
                    .line([(-7.0, -7.0), (-7.0, -3.0), (0.0, 2.0), (7.0, -3.0), (7.0, -7.0)])
                    .line([(0.0, 2.0), (0.0, 8.0)]),
            ),
            outline()
                .circle(-7.0, -8.5, 3.6)
                .circle(7.0, -8.5, 3.6)
                .circle(0.0, 9.0, 3.6)
                .fill(ink),
        ],
    };
    let backing = [
        outline().rounded(tile, 10.0).fill(ground.towards(ink, 0.14)),
        outline().rounded(tile, 10.0).stroke(ground.towards(ink, 0.42), 1.2),
    ];
    backing.into_iter().chain(symbol).flatten().collect()
}

fn tick(ink: Colour) -> Option<Mark> {
    outline().line([(-4.6, 0.0), (-1.3, 3.5), (4.8, -3.8)]).stroke(ink, 2.5)
}

/// A scalloped seal with a tick in it.
pub(super) fn seal(ink: Colour, ground: Colour) -> Vec<Mark> {
    let rim = (0..64).map(|step| step as f32 / 64.0).map(|at| {
        let radius = 11.0 + cos(at * 8.0);
        (radius * cos(at), radius * sin(at))
    });
    [outline().polygon(rim).fill(ink), tick(ground)].into_iter().flatten().collect()
}

/// A cut stone in a dark setting, lit from the top left.
pub(super) fn gem(colour: Colour, setting: Colour) -> Vec<Mark> {
    let corners = [(0.0, -13.0), (9.5, 0.0), (0.0, 13.0), (-9.5, 0.0)];
    let shades =
        [(Colour::WHITE, 0.12), (Colour::BLACK, 0.4), (Colour::BLACK, 0.1), (Colour::WHITE, 0.6)];
    let facets = shades.into_iter().enumerate().map(|(side, (shade, share))| {
        outline()
            .polygon([(0.0, 0.0), corners[side], corners[(side + 1) % 4]])
            .fill(colour.towards(shade, share))
    });
    let table = outline()
        .polygon(corners.map(|(x, y)| (x * 0.42, y * 0.42)))
        .fill(colour.towards(Colour::WHITE, 0.3));
    [outline().polygon(corners).stroke(setting, 3.0)]
        .into_iter()
        .chain(facets)
        .chain([table])
        .flatten()
        .collect()
}

/// An opening quotation mark, with its top left corner at the origin.
pub(super) fn quotation(ink: Colour) -> Vec<Mark> {
    let comma = |x: f32| {
        [
            outline().circle(x + 5.0, 13.0, 5.0).fill(ink),
            outline()
                .polygon([(x + 0.3, 11.3), (x + 5.6, 0.0), (x + 9.0, 0.0), (x + 6.0, 11.0)])
                .fill(ink),
        ]
    };
    [comma(0.0), comma(12.0)].into_iter().flatten().flatten().collect()
}
