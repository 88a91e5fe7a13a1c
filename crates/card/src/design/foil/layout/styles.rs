//! The typeface, sizes and colour of each block of text. Text is shown as it was typed: changing
//! its case would misspell some languages.

use crate::Tier;
use crate::design::foil::theme::Theme;
use crate::draw::mark::{Colour, Ink};
use crate::draw::text::{Style, Typeface};
use crate::sheet::Sheet;

type Ladder = &'static [(f32, usize)];

/// No text is smaller, so that all of it can be read on a phone.
const SMALLEST: f32 = 22.0;
const SMALL: Ladder = &[(23.0, 1), (SMALLEST, 1)];
const NAME: Ladder = &[
    (94.0, 1),
    (86.0, 1),
    (78.0, 1),
    (72.0, 1),
    (64.0, 1),
    (58.0, 1),
    (52.0, 1),
    (50.0, 2),
    (44.0, 2),
];
const ROLE: Ladder = &[(30.0, 1), (27.0, 1), (25.0, 1), (24.0, 2)];
const BEHAVIOR: Ladder = &[(31.0, 2), (29.0, 2), (28.0, 3), (26.0, 3), (25.0, 4)];
const PREVIEW_BEHAVIOR: Ladder = &[(29.0, 3), (26.0, 3)];
const QUOTE: Ladder = &[(26.0, 2), (25.0, 2), (25.0, 3), (24.0, 3), (23.0, 4)];

pub(super) struct Styles {
    pub(super) theme: Theme,
    pub(super) tier: Style,
    pub(super) name: Style,
    pub(super) role: Style,
    pub(super) behavior: Style,
    pub(super) brief_behavior: Style,
    pub(super) quote: Style,
    pub(super) voice: Style,
    /// The voice's style, the tier's note, the organisation and the model.
    pub(super) detail: Style,
    pub(super) id: Style,
    pub(super) fingerprint: Style,
    pub(super) domain: Style,
    pub(super) host: Style,
}

impl Styles {
    pub(super) fn new(tier: Tier, sheet: Sheet) -> Self {
        let (theme, is_card) = (Theme::of(tier), sheet == Sheet::Card);
        let style = |typeface, colour, ladder| Style {
            is_literal: true,
            leading: 1.3,
            ..Style::new(typeface, Ink::Solid(colour), ladder)
        };
        let name = style(Typeface::Display, theme.body, NAME);
        Self {
            theme,
            tier: Style { tracking: 0.1, ..style(Typeface::Display, theme.body, &[(27.0, 1)]) },
            name: Style {
                ink: if tier >= Tier::Rare {
                    Ink::Foil([Colour::WHITE, theme.accent])
                } else {
                    name.ink
                },
                leading: 1.0,
                tracking: 0.015,
                is_centred: is_card,
                ..name
            },
            role: Style {
                tracking: 0.03,
                is_centred: is_card,
                ..style(Typeface::Bold, theme.accent, ROLE)
            },
            behavior: style(
                Typeface::Body,
                theme.body,
                if is_card { BEHAVIOR } else { PREVIEW_BEHAVIOR },
            ),
            brief_behavior: style(Typeface::Body, theme.body, &[(26.0, 1)]),
            quote: style(Typeface::Italic, theme.body.towards(theme.accent, 0.4), QUOTE),
            voice: style(Typeface::Bold, theme.accent, SMALL),
            detail: style(Typeface::Body, theme.muted, &[(SMALLEST, 1)]),
            id: style(Typeface::Mono, theme.body, SMALL),
            fingerprint: style(Typeface::Mono, theme.accent, &[(23.0, 1)]),
            host: style(Typeface::Body, theme.muted, &[(SMALLEST, 1), (SMALLEST, 8)]),
            domain: style(Typeface::Bold, theme.panel[1], &[(SMALLEST, 1), (SMALLEST, 5)]),
        }
    }
}
