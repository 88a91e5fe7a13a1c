//! Checking a copy of a card, which has lost its proof: a repost, a screenshot or a photograph.
//!
//! The QR code names a key. We find the persona that the key signed, draw its card, lay the card
//! over the copy and compare them. `docs/specification.md` gives the method.

mod assess;
mod changes;
mod compare;
mod face;
pub mod find;
mod looks;
mod moments;
mod pictures;
mod side_by_side;

use serde::Serialize;
use sha2::{Digest, Sha256};

pub use self::assess::Difference;
use self::assess::{Assessment, assess};
pub use self::changes::Change;
use self::compare::{Comparison, Crop};
use self::face::KnownFace;
pub use self::find::KnownPersona;
use self::looks::{Look, Looks};
use self::pictures::Pictures;
pub(super) use self::pictures::is_video;
pub use self::side_by_side::SideBySide;
use super::perspective::{Perspective, distance};
use super::qr::{self, Sighting};
use super::{CardCheck, Reader, qr_only};
use crate::design::Motion;
use crate::diagnostic::Code;
use crate::draw::scene::Pixels;
use crate::profile::verdict::Finding;
use crate::{Error, Profile, Result, limits};

/// What the comparison of a copy with the signed persona's card found.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CopyCheck {
    /// Where the persona came from: a file, an address or a registry.
    pub persona_from: String,
    /// Each part of the copy that is not as it was signed.
    pub differences: Vec<Difference>,
    /// For an outdated card, what has changed on it since.
    pub changes: Vec<Change>,
    /// The card's corners in the picture, in pixels, clockwise from the card's top left.
    pub corners: [[i32; 2]; 4],
    /// The copy and the signed card, for showing the differences.
    #[serde(skip)]
    pub side_by_side: Option<SideBySide>,
}

/// One result for each card in the file, from the top of the picture to the bottom.
pub(super) fn check(file: &[u8], reader: Reader<'_>) -> Result<Vec<CardCheck>> {
    let mut pictures = Pictures::open(file, reader.player)?;
    let codes = pictures.as_mut().map_or_else(Vec::new, |pictures| {
        let codes = qr::read(pictures.first());
        // A dark mode may have inverted a screenshot.
        if codes.is_empty() && pictures.invert() { qr::read(pictures.first()) } else { codes }
    });
    let Some(pictures) = pictures.filter(|_| !codes.is_empty()) else {
        let message = "the picture has no proof, and no OpenAgent QR code can be read in it";
        return Err(Error::rejected(message).with_hint(
            "check a larger picture with the whole QR code in it; an Ungraded card has none, so ask for a signed card",
        ));
    };
    if codes.len() > limits::COPY_CARDS {
        let message = format!("the limit is {} cards in one picture", limits::COPY_CARDS);
        return Err(Error::syntax(message).with_code(Code::TooLarge).with_hint("crop it"));
    }
    let most_frames = limits::COPY_FRAMES / codes.len();
    codes
        .iter()
        .map(|code| Card { pictures: &pictures, code, most_frames, reader }.check())
        .collect()
}

/// One card in the file.
#[derive(Clone, Copy)]
struct Card<'a> {
    pictures: &'a Pictures<'a>,
    /// Its QR code, in the first picture.
    code: &'a Sighting,
    most_frames: usize,
    reader: Reader<'a>,
}

impl Card<'_> {
    fn check(self) -> Result<CardCheck> {
        let (Sighting { key, address, .. }, verifier) = (self.code, self.reader.verifier);
        let (mut misses, mut best) = (Vec::new(), None::<(usize, CardCheck)>);
        // A place may have only another version than the copy's, so the search goes on to the next.
        for place in find::Place::ALL.into_iter().filter(|_| !verifier.has_revoked(key)) {
            let found = place.personas(key, address.as_ref(), self.reader).unwrap_or_else(|miss| {
                misses.push(miss);
                Vec::new()
            });
            for known in found {
                let (gravity, check) = self.against(known)?;
                if gravity == 0 {
                    return Ok(check);
                } else if best.as_ref().is_none_or(|best| {
                    (gravity, check.findings.rank()) < (best.0, best.1.findings.rank())
                }) {
                    best = Some((gravity, check));
                }
            }
        }
        let no_persona = || qr_only(key.clone(), address.as_ref(), &misses, verifier);
        Ok(best.map_or_else(no_persona, |(_, check)| check))
    }

    /// The persona as this reader grades it, with its face if that is the signed face.
    fn profile(self, known: KnownPersona) -> Profile {
        let Reader { face, verifier, .. } = self.reader;
        let face = face.or(known.persona.given_face()).cloned();
        let persona = known.persona.with_given_face(face);
        // Another picture in the face's place is no fault of the copy, so it only goes unused.
        let is_signed = |face: &_| {
            persona.face_pin().is_none()
                || crate::persona::face::FaceFile::is_pinned_by(face, &persona)
        };
        let face = verifier.face(&persona).unwrap_or_default().filter(is_signed);
        verifier.verify_with_face(persona, Ok(face))
    }

    /// Compares the card with one persona's, and also returns how grave the result is.
    fn against(self, known: KnownPersona) -> Result<(usize, CardCheck)> {
        let (persona_from, is_retired) = (known.origin.clone(), known.is_retired);
        let changes = known.successor.as_ref().map(|later| changes::between(&known.persona, later));
        let profile = self.profile(known);
        let face = &KnownFace::of(&profile, self.reader.face.is_some())?;
        let (claims, layouts) =
            (&looks::claims(&profile), &looks::layouts(self.code.address.is_some()));
        let crop = Crop::around(self.pictures.first(), self.code.place);
        let talking = &looks::talking(layouts);
        let looks = Looks { claims, layouts, talking, face, renderer: self.reader.renderer };
        let (look, place) = looks.choose(&crop, self.code.place)?;
        if look.parts.talks {
            let (differences, changes, corners) = (Vec::new(), Vec::new(), look.corners(place));
            let copy =
                CopyCheck { persona_from, differences, changes, corners, side_by_side: None };
            return Ok((1, self.talking(&profile, copy)));
        }
        let (first, motion) = look.compare(&crop, place, None)?;
        drop(crop);
        let corners = look.corners(first.place);
        let (mut found, worst) = self.worst_frame(&look, first, motion)?;
        if self.code.text != look.parts.code.text {
            found.differ(look.code_difference());
        }
        let filling = look.drawing.shows_filling().then(super::faces::filled_in);
        let doubts =
            [&look.claim.doubt, &look.lacks_face, &face.doubt, &filling, &self.pictures.unchecked];
        doubts.into_iter().flatten().for_each(|doubt| found.doubt(doubt.clone()));

        let mut findings = profile.findings.clone();
        let changes = changes.filter(|_| found.gravity() == 0).unwrap_or_default();
        if !changes.is_empty() {
            findings.add(Finding::Outdated, outdated(&changes));
        }
        if is_retired {
            let retired =
                Error::rejected("the agent's team has retired it").with_code(Code::Retired);
            findings.add(
                Finding::Retired,
                retired.with_hint("the agent no longer speaks for that team, so do not rely on it"),
            );
        }
        if found.differences.is_empty() {
            findings.extend(found.doubts.iter().map(|doubt| (Finding::Unconfirmed, doubt.clone())));
            let around = Error::rejected("whatever lies around the card in this copy");
            findings.add(Finding::Copy, around.with_hint("ask for the original file"));
        } else {
            findings.add(Finding::Differs, differs(&found.differences));
        }
        let (gravity, side_by_side) = (found.gravity(), SideBySide::new(&worst.pictures, &found));
        let copy = CopyCheck {
            persona_from,
            differences: found.differences,
            changes,
            corners,
            side_by_side,
        };
        let (profile, address) = (Some(profile.clone()), self.code.shown_address());
        Ok((gravity, CardCheck { profile, copy: Some(copy), address, ..CardCheck::new(findings) }))
    }

    /// Much of a talking card follows its sound, which a copy cannot prove. So nothing is compared.
    fn talking(self, profile: &Profile, copy: CopyCheck) -> CardCheck {
        let doubt =
            "it looks like a copy of a talking card, and only the original proves what it says";
        let mut findings = profile.findings.clone();
        findings.add(
            Finding::Unconfirmed,
            Error::rejected(doubt).with_hint("ask for the original video"),
        );
        let (profile, address) = (Some(profile.clone()), self.code.shown_address());
        CardCheck { profile, address, copy: Some(copy), ..CardCheck::new(findings) }
    }

    /// Compares every frame until one differs, and returns the gravest.
    fn worst_frame(
        self,
        look: &Look<'_>,
        first: Comparison,
        motion: Motion,
    ) -> Result<(Assessment, Comparison)> {
        let digest = |picture: Pixels<'_>| Sha256::digest(picture.pixels.as_flattened());
        let mut code = look.code_at(first.place);
        let (mut worst, mut outcome) = ((assess(look, &first), first), Ok(()));
        let (mut seen, mut decoded) = (Vec::new(), 0);
        let played = self.pictures.each_frame(&mut |frame| {
            if seen.is_empty() {
                seen.push(digest(self.pictures.first()));
            }
            decoded += 1;
            if seen.len() > self.most_frames || decoded > 10 * self.most_frames {
                worst.0.doubt(later_frames(decoded - 1));
                return false;
            } else if seen.contains(&digest(frame)) {
                return true;
            }
            seen.push(digest(frame));
            code = self.code_in(frame, code);
            let crop = Crop::around(frame, code);
            match look.compare(&crop, look.find(&crop, code), Some(motion)) {
                Ok((comparison, _)) => {
                    code = look.code_at(comparison.place);
                    let found = assess(look, &comparison);
                    if found.gravity() > worst.0.gravity() {
                        worst = (found, comparison);
                    }
                }
                Err(cause) => outcome = Err(cause),
            }
            outcome.is_ok() && worst.0.differences.is_empty()
        });
        if !played? {
            worst.0.doubt(later_frames(decoded));
        }
        outcome.map(|()| worst)
    }

    /// Where this card's QR code is in a frame. If it cannot be read, it is where it was `before`.
    fn code_in(self, frame: Pixels<'_>, before: Perspective) -> Perspective {
        let origin = |place: Perspective| place.map([0.0; 2]);
        let codes = qr::read(frame).into_iter().filter(|code| code.text == self.code.text);
        let moved = |place: &Perspective| distance(origin(*place), origin(before)) as u32;
        codes.map(|code| code.place).min_by_key(moved).unwrap_or(before)
    }
}

fn later_frames(compared: usize) -> Error {
    Error::rejected(format!("the frames after the first {compared}"))
        .with_hint("check a shorter clip")
}

fn differs(differences: &[Difference]) -> Error {
    let places = listed(differences.iter().map(|difference| difference.place).collect());
    Error::rejected(format!("it is not the signed persona's card: it differs in {places}"))
        .with_code(Code::CopyDiffers)
        .with_hint("do not rely on this picture")
}

fn outdated(changes: &[Change]) -> Error {
    let places = listed(changes.iter().map(|change| change.place).collect());
    Error::rejected(format!(
        "it is a genuine earlier card, and the agent has since changed {places}"
    ))
    .with_code(Code::Outdated)
    .with_hint("scan its QR code for the present card")
}

fn listed(places: Vec<&str>) -> String {
    match places.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => places.concat(),
    }
}
