//! The tab: the tier's name, its gems, and a note on where the grade came from.

use tiny_skia::Transform;

use super::styles::Styles;
use crate::Tier;
use crate::claims::Claims;
use crate::design::classic::material::spectrum;
use crate::draw::mark::{Area, Colour};
use crate::icons;
use crate::page::Page;

const LEFT: f32 = 40.0;
const TOP: f32 = 20.0;
const GEM_PITCH: f32 = 25.0;
const WIDEST_NOTE: f32 = 320.0;

/// Returns the tab's bottom right corner.
pub(super) fn lay_out(page: &mut Page<'_>, claims: &Claims<'_>, styles: &Styles) -> (f32, f32) {
    let tier = claims.credentials.tier;
    let label = page.set("tier", &tier.label(), &styles.tier, WIDEST_NOTE);
    let top = if claims.note.is_some() { TOP - 5.0 } else { TOP };
    let row = Area::new(LEFT, top, label.width(), label.height());
    page.place(row, label);
    for gem in 0..tier.level() {
        let colour = if tier == Tier::Mythical {
            spectrum(f32::from(gem) / 5.0).towards(styles.theme.gem, 0.1)
        } else {
            styles.theme.gem
        };
        let place = Transform::from_translate(
            row.right() + 20.0 + f32::from(gem) * GEM_PITCH,
            row.y + row.height / 2.0,
        );
        page.draw(icons::gem(colour, styles.theme.panel[0].towards(Colour::BLACK, 0.2)), place);
    }
    let (mut right, mut bottom) =
        (row.right() + 10.0 + f32::from(tier.level()) * GEM_PITCH, row.bottom() + 17.0);
    if let Some(note) = &claims.note {
        let note = page.set("registry", note, &styles.tier_note, WIDEST_NOTE);
        let line = Area::new(LEFT, row.bottom() - 2.0, note.width(), note.height());
        page.place(line, note);
        (right, bottom) = ((right - 14.0).max(line.right() + 12.0), line.bottom() + 13.0);
    }
    (right + 6.0, bottom.round())
}
