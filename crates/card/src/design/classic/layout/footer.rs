//! The footer: the friendly id, the organisation, the model and the badges.

use tiny_skia::Transform;

use super::Column;
use super::styles::Styles;
use crate::claims::Claims;
use crate::draw::mark::Area;
use crate::icons::{self, BADGE_SIDE};
use crate::page::Page;

const BADGE_PITCH: f32 = BADGE_SIDE + 6.0;
/// If the badges would leave less width than this for the text, they go on a separate row.
const NARROWEST: f32 = 200.0;
const SEAL_ROOM: f32 = 30.0;

pub(super) fn lay_out(
    page: &mut Page<'_>,
    column: &mut Column,
    claims: &Claims<'_>,
    styles: &Styles,
) {
    let (row, theme) = (column.row(), styles.theme);
    let badges_width = claims.badges.len() as f32 * BADGE_PITCH;
    let is_beside = row.width - badges_width >= NARROWEST;
    let room = if is_beside { row.width - badges_width - 8.0 } else { row.width };

    let has_byline = byline(page, column, claims, styles, room);
    friendly_id(page, column, claims, styles, room, if has_byline { 0.0 } else { BADGE_SIDE });
    let (left, middle) = if is_beside {
        (row.right() - badges_width + BADGE_PITCH - BADGE_SIDE, (column.cursor + row.y) / 2.0)
    } else {
        column.cursor -= 8.0;
        (row.x, column.take(BADGE_SIDE, 0.0).y + BADGE_SIDE / 2.0)
    };
    for (index, &badge) in claims.badges.iter().enumerate() {
        let place =
            Transform::from_translate(left + BADGE_SIDE / 2.0 + index as f32 * BADGE_PITCH, middle);
        page.draw(icons::badge(badge, theme.accent, theme.panel[1]), place);
    }
    column.cursor -= 16.0;
}

/// The id may be cut short; the fingerprint never is.
fn friendly_id(
    page: &mut Page<'_>,
    column: &mut Column,
    claims: &Claims<'_>,
    styles: &Styles,
    room: f32,
    least_height: f32,
) {
    let fingerprint = claims.did.map(|did| {
        page.set("fingerprint", &format!("·{}", did.fingerprint()), &styles.fingerprint, room)
    });
    let id = page.set(
        "id",
        claims.persona.id(),
        &styles.id,
        room - fingerprint.as_ref().map_or(0.0, |text| text.width()),
    );
    let row = column.take(fingerprint.as_ref().unwrap_or(&id).height().max(least_height), 0.0);
    let after = Area { x: row.x + id.width(), ..row };
    page.place(row, id);
    if let Some(fingerprint) = fingerprint {
        page.place(after, fingerprint);
    }
}

/// Places the organisation and the model, each on its own line. Returns false if the persona has
/// neither.
fn byline(
    page: &mut Page<'_>,
    column: &mut Column,
    claims: &Claims<'_>,
    styles: &Styles,
    room: f32,
) -> bool {
    let start = column.cursor;
    if let Some(model) = claims.model() {
        let text = page.set("model", model, &styles.model, room);
        page.place(Area { width: text.width(), ..column.take(text.height(), 0.0) }, text);
    }
    if let Some(domain) = claims.shown_domain() {
        let text = page.set("org.verification", &domain, &styles.domain, room - SEAL_ROOM);
        let row = column.take(text.height(), 2.0);
        page.draw(
            icons::seal(styles.theme.accent, styles.theme.panel[1]),
            Transform::from_translate(row.x + 12.0, row.y + row.height / 2.0),
        );
        page.place(Area { x: row.x + SEAL_ROOM, ..row }, text);
    } else if let Some(name) = claims.org_name() {
        // Remove ticks, so that an unverified name cannot imitate the verified seal.
        let name = name.replace(['✓', '✔', '✅', '☑', '√', '🗸', '🗹'], "");
        let text = page.set("org.name", &name, &styles.org, room);
        page.place(Area { width: text.width(), ..column.take(text.height(), 0.0) }, text);
    }
    column.cursor < start
}
