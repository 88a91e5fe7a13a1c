//! The typeface, sizes and colour of each block of text.

use crate::Tier;
use crate::design::classic::material::{Theme, has_foil_name};
use crate::draw::mark::{Colour, Ink};
use crate::draw::text::{Style, Typeface};
use crate::sheet::Sheet;

type Ladder = &'static [(f32, usize)];

const NAME: Ladder = &[
    (100.0, 1),
    (92.0, 1),
    (84.0, 1),
    (76.0, 1),
    (68.0, 1),
    (62.0, 1),
    (56.0, 1),
    (58.0, 2),
    (50.0, 2),
    (44.0, 2),
];
const PREVIEW_NAME: Ladder =
    &[(96.0, 1), (84.0, 1), (74.0, 1), (64.0, 1), (56.0, 1), (48.0, 1), (44.0, 2)];
const ROLE: Ladder = &[(25.0, 1), (23.0, 1), (21.0, 1), (21.0, 2), (19.0, 2)];
const BEHAVIOR: Ladder = &[(28.0, 2), (26.0, 2), (26.0, 3), (24.0, 3), (23.0, 4)];
const PREVIEW_BEHAVIOR: Ladder = &[(27.0, 2), (25.0, 3), (23.0, 3)];
const QUOTE: Ladder = &[(25.0, 2), (23.0, 2), (23.0, 3), (22.0, 4), (21.0, 5)];

pub(super) struct Styles {
    pub(super) theme: Theme,
    pub(super) tier: Style,
    pub(super) tier_note: Style,
    pub(super) name: Style,
    pub(super) role: Style,
    pub(super) behavior: Style,
    pub(super) brief_behavior: Style,
    pub(super) voice: Style,
    pub(super) voice_style: Style,
    pub(super) quote: Style,
    pub(super) id: Style,
    pub(super) fingerprint: Style,
    pub(super) org: Style,
    pub(super) domain: Style,
    pub(super) model: Style,
}

impl Styles {
    pub(super) fn new(tier: Tier, sheet: Sheet) -> Self {
        let theme = Theme::of(tier);
        let style = |typeface, colour, ladder, tracking| Style {
            tracking,
            ..Style::new(typeface, Ink::Solid(colour), ladder)
        };
        let is_card = sheet == Sheet::Card;
        let name_ink = if has_foil_name(tier) {
            Ink::Foil([Colour::WHITE, theme.accent])
        } else {
            Ink::Solid(Colour::WHITE)
        };
        Self {
            theme,
            tier: style(Typeface::Display, theme.tab_ink, &[(28.0, 1)], 0.09),
            tier_note: style(Typeface::Bold, theme.tab_ink, &[(17.0, 1), (15.0, 1)], 0.02),
            name: Style {
                ink: name_ink,
                leading: 1.0,
                ..style(
                    Typeface::Display,
                    Colour::WHITE,
                    if is_card { NAME } else { PREVIEW_NAME },
                    0.012,
                )
            },
            role: style(Typeface::Bold, theme.accent, ROLE, 0.11),
            behavior: style(
                Typeface::Body,
                theme.body,
                if is_card { BEHAVIOR } else { PREVIEW_BEHAVIOR },
                0.0,
            ),
            brief_behavior: style(Typeface::Body, theme.body, &[(23.0, 1)], 0.0),
            voice: style(Typeface::Bold, theme.accent, &[(20.0, 1)], 0.1),
            voice_style: style(
                Typeface::Body,
                theme.muted,
                if is_card { &[(20.0, 1), (19.0, 1), (18.0, 1), (18.0, 2)] } else { &[(20.0, 1)] },
                0.0,
            ),
            quote: style(Typeface::Italic, theme.body, QUOTE, 0.0),
            id: style(Typeface::Mono, theme.body, &[(20.0, 1), (18.0, 1), (16.0, 1)], 0.0),
            fingerprint: style(Typeface::Mono, theme.accent, &[(20.0, 1)], 0.0),
            org: style(Typeface::Body, theme.muted, &[(19.0, 1), (17.0, 1)], 0.0),
            domain: style(
                Typeface::Bold,
                theme.body,
                &[(18.0, 1), (16.0, 1), (14.0, 1), (14.0, 2), (12.0, 3)],
                0.0,
            ),
            model: style(Typeface::Mono, theme.muted, &[(16.0, 1)], 0.0),
        }
    }
}
