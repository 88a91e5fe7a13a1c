//! What a comparison means: where the copy differs, and what it is too poor to show.

use serde::Serialize;

use super::compare::{Comparison, Patch};
use super::looks::Look;
use crate::diagnostic::Code;
use crate::draw::mark::Area;
use crate::page::Placed;
use crate::{Error, Tier};

/// Under this likeness the card was not found around its QR code.
const LEAST_LIKENESS: f32 = 0.3;
/// A photograph under this likeness may only have been aligned badly.
const LEAST_LIKENESS_OF_PHOTOGRAPH: f32 = 0.55;
/// The fewest pixels to a design unit. A tilted card in a picture 400 px wide still has as many.
const LEAST_SCALE: f32 = 0.35;
/// The most blur, in design units, at which one changed letter is still well over its limit.
const MOST_BLUR: f32 = 1.7;
/// A small copy may have only this much blur for each pixel to a design unit, since a codec also
/// takes the last detail from its letters.
const MOST_BLUR_FOR_SCALE: f32 = 3.3;
/// A cell is over its limit from a score of 1. It counts as changed from this score, plus
/// a margin for the copy's noise and for its blur. Between the two, the copy is unconfirmed.
const CHANGED: f32 = 1.25;
const NOISE_MARGIN: f32 = 4.0;
const BLUR_MARGIN: f32 = 0.35;

const FRAME: &str = "the frame";
const BACKGROUND: &str = "the background";

/// A part of a copy that is not as the signed persona's card has it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Difference {
    /// Where it is, such as "the quote" or "the portrait".
    pub place: &'static str,
    /// What the genuine card says there, if that is text.
    pub signed_text: Option<String>,
}

#[derive(Default)]
pub(super) struct Assessment {
    pub(super) differences: Vec<Difference>,
    /// Each reason why the copy cannot be confirmed.
    pub(super) doubts: Vec<Error>,
    /// The patches that are changed, and those that are only in doubt.
    pub(super) changed: Vec<Area>,
    pub(super) doubted: Vec<Area>,
}

impl Assessment {
    /// Higher for a graver result.
    pub(super) fn gravity(&self) -> usize {
        if self.differences.is_empty() {
            self.doubts.len().min(1)
        } else {
            1 + self.differences.len()
        }
    }

    pub(super) fn doubt(&mut self, doubt: Error) {
        if self.doubts.iter().all(|known| known.message() != doubt.message()) {
            self.doubts.push(doubt);
        }
    }

    pub(super) fn differ(&mut self, difference: Difference) {
        if !self.differences.contains(&difference) {
            self.differences.push(difference);
        }
    }
}

fn poor(message: impl Into<String>) -> Error {
    Error::rejected(message)
        .with_code(Code::PoorCopy)
        .with_hint("check a larger and sharper picture of the whole card, or ask for the original")
}

pub(super) fn assess(look: &Look<'_>, comparison: &Comparison) -> Assessment {
    let mut found = Assessment::default();
    let (page, place) = (look.sheet.page(), comparison.place);
    let corners = [[0.0, 0.0], [page.width, 0.0], [0.0, page.height], [page.width, page.height]];
    let scales = corners.map(|corner| place.stretch_at(corner));
    let scale = scales.as_flattened().iter().copied().fold(f32::MAX, f32::min);
    let least = if comparison.is_straight { LEAST_LIKENESS } else { LEAST_LIKENESS_OF_PHOTOGRAPH };
    if comparison.likeness.is_nan() || comparison.likeness < least {
        found.doubt(poor("the picture around the QR code does not line up with the agent's card"));
        return found;
    }
    let mut changed =
        CHANGED + NOISE_MARGIN * comparison.noise + BLUR_MARGIN * comparison.blur.min(1.0);
    let most_blur = MOST_BLUR.min(MOST_BLUR_FOR_SCALE * scale);
    let faults = [
        (scale < LEAST_SCALE, "the card is too small to show one changed digit"),
        (comparison.blur > most_blur, "the card is too blurred to show one changed digit"),
        (comparison.is_cropped, "the card is cropped, and what is cut off may show anything"),
        (comparison.has_lost_colour, "the card's colours: the copy is in black and white"),
    ];
    for (_, fault) in faults.iter().filter(|(is_so, _)| *is_so) {
        found.doubt(poor(*fault));
        changed += 0.5;
    }
    let excuses = excuses(look, &comparison.patches);
    for patch in &comparison.patches {
        assess_patch(look, patch, changed, &excuses, &mut found);
    }
    found
}

fn assess_patch(
    look: &Look<'_>,
    patch: &Patch,
    changed: f32,
    excuses: &[(Area, Error)],
    found: &mut Assessment,
) {
    let (mut parts, mut worst) = (Vec::new(), None::<([f32; 2], f32)>);
    for &(cell, score) in &patch.cells {
        if let Some((_, excuse)) = excuses.iter().find(|(area, _)| area.contains(cell[0], cell[1]))
        {
            found.doubt(excuse.clone());
        } else if score > changed && !patch.is_cover {
            parts.push(part_at(look, cell));
        } else if worst.is_none_or(|worst| score > worst.1) {
            worst = Some((cell, score));
        }
    }
    if !parts.is_empty() {
        // A changed part often spills a little over the frame or the background.
        let cells_in = |place: &str| parts.iter().filter(|part| part.place == place).count();
        let spills = [FRAME, BACKGROUND].map(|it| (5 * cells_in(it) < parts.len()).then_some(it));
        parts.retain(|part| !spills.contains(&Some(part.place)));
        parts.into_iter().for_each(|part| found.differ(part));
        return found.changed.push(patch.area);
    }
    found.doubted.push(patch.area);
    if let Some((cell, _)) = worst {
        let how = if patch.is_cover { "covered" } else { "too unclear to tell if it was changed" };
        found.doubt(poor(format!("{} is {how}", part_at(look, cell).place)));
    }
}

/// The areas in which an honest card may differ from the one that this reader draws, and why.
fn excuses(look: &Look<'_>, patches: &[Patch]) -> Vec<(Area, Error)> {
    let (texts, parts) = (look.drawing.texts(), &look.parts);
    let mut excuses = Vec::new();
    // Another font may break the lines elsewhere, which moves everything above them. If such a text
    // is just as we draw it, the fonts were the same, and excuse nothing.
    let is_unlike = |text: &Placed| {
        let mut cells = patches.iter().flat_map(|patch| &patch.cells);
        cells.any(|([x, y], _)| text.area.contains(*x, *y))
    };
    if let Some(text) = texts.iter().find(|it| it.block.needs_unbundled_font && is_unlike(it)) {
        let doubt = crate::check::inquiry::other_fonts(text)
            .with_hint("ask for the original card, which names its fonts; or install its font");
        excuses.push((look.sheet.page(), doubt));
    }
    if let Some(tab) = texts.iter().find(|it| it.field == "tier" && look.tier() == Tier::Mythical) {
        let row = Area { x: parts.portrait.x, width: parts.portrait.width, ..tab.area }.grown(55.0);
        let doubt = Error::rejected("the registry that the card names, which is not one of yours")
            .with_code(Code::RegistryNotTrusted)
            .with_hint("if you trust that registry, add it under the card's name for it");
        excuses.push((row, look.claim.doubt.clone().unwrap_or(doubt)));
    }
    if look.drawing.shows_filling() {
        excuses.push((parts.portrait.grown(40.0), crate::check::faces::filled_in()));
    }
    let doubt = Error::rejected("the waveform, which differs as a talking card's does");
    excuses.push((parts.waveform.grown(9.0), doubt.with_hint("ask for a card without sound")));
    excuses
}

/// The part of the card at a point. Text that is longer than it was signed runs on in its own row.
fn part_at(look: &Look<'_>, [x, y]: [f32; 2]) -> Difference {
    let (parts, page) = (&look.parts, look.sheet.page());
    let gap = |text: &&Placed| {
        let Area { x: left, y: top, .. } = text.area;
        let across = (left - x).max(x - text.area.right()).max(0.0);
        let down = (top - y).max(y - text.area.bottom()).max(0.0);
        (across / 40.0 + down) as u32
    };
    let nearest = look.drawing.texts().iter().min_by_key(gap);
    let is_in_portrait = parts.portrait.contains(x, y);
    let plain = |place| Difference { place, signed_text: None };
    match nearest.filter(|text| gap(text) <= if is_in_portrait { 3 } else { 12 }) {
        _ if parts.code.area.grown(15.0).contains(x, y) => look.code_difference(),
        _ if !page.grown(-46.0).contains(x, y) && nearest.is_none_or(|it| gap(&it) > 0) => {
            plain(FRAME)
        }
        Some(text) => {
            let same_part = look.drawing.texts().iter().filter(|it| name_of(it) == name_of(text));
            let lines: Vec<&str> =
                same_part.flat_map(|it| &it.block.lines).map(|line| line.trim()).collect();
            Difference { place: name_of(text), signed_text: Some(lines.join(" ")) }
        }
        None if is_in_portrait => plain("the portrait"),
        None => plain(BACKGROUND),
    }
}

impl Look<'_> {
    pub(super) fn code_difference(&self) -> Difference {
        Difference { place: "the QR code", signed_text: Some(self.parts.code.text.clone()) }
    }
}

fn name_of(text: &Placed) -> &'static str {
    match text.field {
        "name" => "the name",
        "role" => "the role",
        "behavior" => "the behavior",
        "voice.written.sample" => "the quote",
        "voice.audio.base" | "voice.audio.style" => "the voice",
        "tier" | "registry" => "the tier",
        "org.name" | "org.verification" => "the organisation",
        "model" => "the model",
        "host" => "the address",
        _ => "the id",
    }
}
