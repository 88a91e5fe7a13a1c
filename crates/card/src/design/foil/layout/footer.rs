//! The footer: the friendly id, the organisation, the model and the badges.

use tiny_skia::Transform;

use super::styles::Styles;
use super::{GAP, without_ticks};
use crate::claims::{Claims, shorten_host};
use crate::column::Column;
use crate::draw::mark::{Area, outline};
use crate::icons::{self, BADGE_SIDE};
use crate::page::{Page, Text};

const BADGE_PITCH: f32 = BADGE_SIDE + 6.0;
/// If the badges would leave less width than this for the text, they go on a separate row.
const NARROWEST: f32 = 270.0;

pub(super) fn lay_out(
    page: &mut Page<'_>,
    column: &mut Column,
    claims: &Claims<'_>,
    styles: &Styles,
) {
    let (row, theme) = (column.row(), styles.theme);
    let badges_width = claims.badges.len() as f32 * BADGE_PITCH;
    let is_beside = row.width - badges_width >= NARROWEST;
    let room = if is_beside { row.width - badges_width - GAP } else { row.width };

    // In a narrow column, drop the model to make room for a verified domain, which matters more and
    // may take several lines.
    if let Some(model) = claims.model().filter(|_| is_beside || claims.credentials.domain.is_none())
    {
        let model = page.set("model", &without_ticks(model), &styles.detail, room);
        page.place(Area { width: model.width(), ..column.take(model.height(), 0.0) }, model);
    }
    let mut org = None;
    if let Some(domain) = claims.shown_domain() {
        verified_domain(page, column, &domain, styles, room);
    } else if let Some(name) = claims.org_name() {
        org = Some(page.set("org.name", &without_ticks(name), &styles.detail, room));
    }
    let pieces = friendly_id(page, claims, styles, room);
    let id_width: f32 = pieces.iter().map(Text::width).sum();
    let org_beside = org.take_if(|org| id_width + 2.0 * GAP + org.width() <= room);
    if let Some(org) = org {
        page.place(Area { width: org.width(), ..column.take(org.height(), 0.0) }, org);
    }
    let least_height = if column.cursor < row.y { 0.0 } else { BADGE_SIDE };
    let tallest = pieces.iter().chain(&org_beside).map(Text::height).fold(least_height, f32::max);
    let mut line = column.take(tallest, 0.0);
    if let Some(org) = org_beside {
        page.place(Area { x: line.x + id_width + 2.0 * GAP, width: org.width(), ..line }, org);
    }
    for piece in pieces {
        let width = piece.width();
        page.place(Area { width, ..line }, piece);
        line.x += width;
    }
    let (left, middle) = if is_beside {
        (row.right() - badges_width + BADGE_PITCH - BADGE_SIDE, (column.cursor + row.y) / 2.0)
    } else {
        column.cursor -= 4.0;
        (row.x, column.take(BADGE_SIDE, 0.0).centre().1)
    };
    for (index, &badge) in claims.badges.iter().enumerate() {
        let x = left + BADGE_SIDE / 2.0 + index as f32 * BADGE_PITCH;
        page.draw(
            icons::badge(badge, theme.accent, theme.panel[1]),
            Transform::from_translate(x, middle),
        );
    }
    column.cursor -= GAP + 3.0;
}

/// The host that the QR code opens, with an arrow to the code. The host is plain text, since
/// nothing verifies it.
pub(super) fn host(page: &mut Page<'_>, column: &mut Column, host: &str, styles: &Styles) {
    const ARROW: f32 = 30.0;
    let text = page.set("host", &shorten_host(host), &styles.host, column.row().width - ARROW);
    let row = column.take(text.height(), 0.0);
    let (tip, middle) = (row.right() + 10.0, row.centre().1);
    let arrow = outline().line([(tip - 28.0, middle), (tip, middle)]).line([
        (tip - 7.0, middle - 7.0),
        (tip, middle),
        (tip - 7.0, middle + 7.0),
    ]);
    page.marks.extend(arrow.stroke(styles.theme.accent, 2.4));
    page.place(Area { x: row.right() - ARROW - text.width(), width: text.width(), ..row }, text);
}

/// Dark letters on a bright label, which no text of the persona's own can imitate.
fn verified_domain(
    page: &mut Page<'_>,
    column: &mut Column,
    domain: &str,
    styles: &Styles,
    room: f32,
) {
    const BEFORE: f32 = 36.0;
    const AFTER: f32 = 14.0;
    let theme = styles.theme;
    let text = page.set("org.verification", domain, &styles.domain, room - BEFORE - AFTER);
    let label =
        Area { width: BEFORE + text.width() + AFTER, ..column.take(text.height() + 4.0, 3.0) };
    page.marks.extend(outline().rounded(label, 16.0).fill(theme.accent));
    let seal = Transform::from_translate(label.x + 18.0, label.centre().1);
    page.draw(icons::seal(theme.panel[1], theme.accent), seal);
    page.place(Area { x: label.x + BEFORE, width: text.width(), ..label }, text);
}

/// The id, which may be cut short, and the fingerprint, which never is.
fn friendly_id(page: &mut Page<'_>, claims: &Claims<'_>, styles: &Styles, room: f32) -> Vec<Text> {
    let fingerprint = (claims.did).map(|did| {
        page.set("fingerprint", &format!("·{}", did.fingerprint()), &styles.fingerprint, room)
    });
    let room = room - fingerprint.as_ref().map_or(0.0, Text::width);
    std::iter::once(page.set("id", claims.persona.id(), &styles.id, room))
        .chain(fingerprint)
        .collect()
}
