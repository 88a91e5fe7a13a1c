//! What a card could not show as the persona asked.

use std::collections::BTreeSet;

use super::CardOptions;
use super::design::Drawing;
use super::page::Placed;
use crate::diagnostic::Code;
use crate::draw::text::{font_advice, is_large_font};
use crate::encode::gif::FASTEST;
use crate::persona::face::Reference;
use crate::persona::robot::PATH;
use crate::{Diagnostic, Error, Profile, Result};

/// How many missing characters a warning names for each field. The rest are only counted.
const NAMED: usize = 6;

pub struct Inspection {
    /// Why the face that the persona names is unusable.
    pub face: Option<Error>,
    pub missing_glyphs: Vec<Diagnostic>,
    pub cut_text: Vec<Diagnostic>,
}

impl Inspection {
    pub(super) fn new(profile: &Profile, drawing: &dyn Drawing) -> Self {
        let face = match (drawing.face_error(), profile.face()) {
            (Some(cause), Some(face)) => Some(cause.clone().about(&face.origin)),
            _ => profile.face_error().cloned(),
        };
        let missing_glyphs = drawing
            .texts()
            .iter()
            .filter_map(|text| missing(text.field, &text.block.missing))
            .collect();
        let cut = drawing.texts().iter().filter(|text| text.block.is_cut).map(|text| {
            let ending = text.block.lines.last().map_or("", String::as_str);
            Diagnostic::new(
                text.field,
                format!(
                    "too long for the card, where it ends \"{}\"",
                    crate::text::shorten(ending, 90)
                ),
            )
            .with_hint("shorten it, or put what matters first")
        });
        Self { face, missing_glyphs, cut_text: cut.collect() }
    }
}

fn missing(field: &str, characters: &BTreeSet<char>) -> Option<Diagnostic> {
    let mut names: Vec<String> =
        characters.iter().take(NAMED).map(|&c| format!("'{c}' (U+{:04X})", u32::from(c))).collect();
    names.extend((characters.len() > NAMED).then(|| format!("{} more", characters.len() - NAMED)));
    let fonts: Vec<&str> =
        characters.iter().map(|&c| font_advice(c)).collect::<BTreeSet<_>>().into_iter().collect();
    let hint = format!("install {}", fonts.join(" and "));
    (!names.is_empty()).then(|| {
        Diagnostic::new(field, format!("no font has {}", names.join(", ")))
            .with_code(Code::MissingFont)
            .with_hint(hint)
    })
}

pub(super) fn borrowed_fonts(texts: &[Placed]) -> Vec<String> {
    let names: BTreeSet<&String> = texts.iter().flat_map(|text| &text.block.borrowed).collect();
    names.into_iter().cloned().collect()
}

/// The warnings for a render. Only `doctor` reports cut text, since the cut is obvious on the card.
pub(super) fn warnings(profile: &Profile, drawing: &dyn Drawing) -> Vec<Diagnostic> {
    let (persona, inspection) = (profile.persona(), Inspection::new(profile, drawing));
    let face = inspection.face.map(|cause| {
        let hint = cause.hint().unwrap_or("point it at a picture, or set it to `generated`");
        let message = format!("a robot stands in for the face: {}", cause.message());
        Diagnostic::from(cause.clone()).at("face.ref").with_message(message).with_hint(hint)
    });
    let focus = persona.fields().extension.unreadable.contains(&"focus").then(|| {
        Diagnostic::new("ext.openagent-rs.focus", "ignored, since it is not a point of the picture")
            .with_hint("write [X, Y], each from 0 to 1")
    });
    let mut borrowed = borrowed_fonts(drawing.texts());
    borrowed.retain(|name| !is_large_font(name));
    let borrowed = (!borrowed.is_empty()).then(|| {
        let names: Vec<&str> = borrowed.iter().map(|name| name.rsplit_once(" (").map_or(name.as_str(), |(name, _)| name)).collect();
        Diagnostic::new("", format!("used a font that is not bundled ({}), so another machine may draw this card differently", names.join(", ")))
    });
    let robot =
        persona.warnings().iter().filter(|it| it.path.starts_with(&PATH.join("."))).cloned();
    let of_design = drawing.warnings();
    face.into_iter()
        .chain(focus)
        .chain(robot)
        .chain(of_design)
        .chain(inspection.missing_glyphs)
        .chain(borrowed)
        .collect()
}

pub(super) fn slowed_gif(options: &CardOptions) -> Option<Diagnostic> {
    (options.played_fps() < options.fps).then(|| {
        let message = format!(
            "browsers play no GIF faster than {FASTEST} fps, so this one runs at {FASTEST}"
        );
        Diagnostic::new("", message).with_hint("choose webp, apng or mp4 for more")
    })
}

/// Warns if the signature does not pin the portrait as drawn. A reader cannot confirm such a
/// portrait without the face file.
pub(super) fn unpinned_portrait(profile: &Profile, drawing: &dyn Drawing) -> Option<Diagnostic> {
    if drawing.shows_filling() && !profile.persona().pins(&profile.face()?.sha256) {
        let message = "the face came out of a card that covered more of it, so its edge is filled in, and this card will not be confirmed";
        return Some(Diagnostic::new("", message).with_hint("use the original picture"));
    }
    let Some(pin) = &profile.persona().fields().extension.portrait_sha256 else {
        let message = "the persona pins no portrait, so this card verifies only beside its face";
        let is_inline = matches!(Reference::of(profile.persona()), Reference::Data(_));
        let warning = Diagnostic::new("", message).with_hint("its owner mints it again");
        return drawing.portrait().filter(|_| !is_inline).map(|_| warning);
    };
    (*pin != drawing.portrait()?.digest()).then(|| {
        Diagnostic::new("", "the portrait is not framed as it was signed, so this card verifies only beside its face")
            .with_hint("set focus, zoom and backdrop under ext.openagent-rs, and mint again")
    })
}

/// Fails if this build lacks data that the card needs, since a full build would draw the card
/// differently.
pub(super) fn require_data(drawing: &dyn Drawing) -> Result<()> {
    if !cfg!(feature = "all-scripts")
        && drawing.texts().iter().any(|text| text.block.needs_unbundled_font)
    {
        return Err(Error::not_in_build("set text in this script", "all-scripts"));
    }
    let lack = drawing.face_error().filter(|cause| cause.cause() == Code::NotInBuild);
    lack.cloned().map_or(Ok(()), Err)
}
