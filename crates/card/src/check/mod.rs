//! Checking a card picture: its proof, then every pixel against a fresh render.

mod blocks;
mod faces;
mod frames;
mod inquiry;
mod pixels;
mod qr;

use self::inquiry::Inquiry;
use super::Renderer;
use super::proof::Proof;
use crate::encode::metadata::Container;
use crate::persona::face::{self, Base, FaceFile};
use crate::profile::findings_on_key;
use crate::profile::verdict::{Finding, Findings, Judgement};
use crate::{Diagnostic, Did, Error, ErrorKind, Profile, Result, Verdict, Verifier, limits};

/// The result of checking a card picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CardCheck {
    /// Only [`Verdict::Verified`] vouches for the whole picture.
    pub verdict: Verdict,
    /// The persona that the picture carries, as this reader grades it.
    pub profile: Option<Profile>,
    /// The key in the QR code, for [`Verdict::QrOnly`].
    pub qr_key: Option<Did>,
    /// Why the card does not pass, with a hint on how to resolve the fault.
    pub fault: Option<Error>,
    /// Each part that could not be checked, with the reason.
    pub not_checked: Vec<Diagnostic>,
    /// The picture was compared with a fresh render, and matches it where it could be checked.
    #[doc(hidden)]
    pub is_compared: bool,
    #[doc(hidden)]
    pub findings: Findings,
}

impl CardCheck {
    fn new(findings: Findings) -> Self {
        let Judgement { verdict, fault, not_checked } = findings.judge(false);
        let (profile, qr_key, is_compared) = (None, None, false);
        Self { verdict, profile, qr_key, fault, not_checked, is_compared, findings }
    }
}

/// Whether a file's first bytes match one of the card formats.
pub fn may_be_card(start: &[u8]) -> bool {
    Container::of(start).is_some()
}

/// Checks a card that is in memory, and reads no file.
pub fn verify_card(
    verifier: &Verifier,
    card: &[u8],
    face: Option<&[u8]>,
    renderer: &Renderer,
) -> Result<CardCheck> {
    limits::CARD.check(card.len())?;
    let face = face.map(FaceFile::given).transpose()?;
    check(card, Base::Nowhere, face.as_ref(), verifier, renderer)
}

/// Checks a card. Looks for the persona's face in `base`, unless the reader gives `face`.
pub fn check(
    bytes: &[u8],
    base: Base,
    face: Option<&FaceFile>,
    verifier: &Verifier,
    renderer: &Renderer,
) -> Result<CardCheck> {
    if Container::of(bytes).is_some_and(|container| container.is_cut_short(bytes)) {
        return Err(Error::rejected("the file is cut short").with_hint("download it again"));
    }
    let Some(proof) = Proof::find(bytes)? else { return Ok(qr_only(read_qr(bytes)?, verifier)) };
    let persona = proof.persona()?.based_at(base).with_given_face(face.cloned());
    let found = verifier.face(&persona);
    // A file beside the card may have the face's name by chance, which is no fault of the card. So
    // compare the pin with the face that the card shows, not with that file.
    let profile = verifier.verify_with_face(persona, Ok(None));
    let mut inquiry = Inquiry::new(&profile, renderer);
    if profile.verdict() == Verdict::Unsigned {
        // We put a proof only into the card of a signed persona.
        inquiry.findings.add(Finding::Broken, refuse("the card's persona is not signed"));
    } else if profile.did().is_some()
        && let Err(forgery) = inquiry.run(&proof, bytes, face::found(&found))
    {
        if forgery.kind() == ErrorKind::Io {
            return Err(forgery);
        }
        inquiry.findings.add(Finding::Forged, forgery);
    }
    let Inquiry { findings, is_compared, .. } = inquiry;
    Ok(CardCheck { profile: Some(profile), is_compared, ..CardCheck::new(findings) })
}

fn read_qr(bytes: &[u8]) -> Result<Did> {
    let unread = || {
        Error::rejected("this MP4 or SVG carries no proof")
            .with_hint("verify the persona file, the original card, or a screenshot of this one")
    };
    let key = match Container::of(bytes) {
        #[cfg(feature = "mp4")]
        Some(Container::Mp4) => {
            qr::read(&crate::encode::playback::first_frame(bytes).ok_or_else(unread)?)?
        }
        Some(Container::Png | Container::Jpeg | Container::Gif | Container::Webp) | None => {
            qr::read(bytes)?
        }
        Some(_) => return Err(unread()),
    };
    let unreadable =
        || refuse("the picture has no proof, and no OpenAgent QR code can be read in it");
    key.ok_or_else(unreadable)
}

fn refuse(cause: &str) -> Error {
    Error::rejected(cause).with_hint("ask for the original card, or for the persona file")
}

/// The result for a key that was read from a QR code, here or by a phone.
pub fn qr_only(key: Did, verifier: &Verifier) -> CardCheck {
    let fault = refuse(
        "the picture carries no proof; its QR code names a key, which proves nothing about who holds that key",
    );
    let mut findings = Findings::default();
    findings.add(Finding::QrOnly, fault);
    findings.extend(findings_on_key(&key, &verifier.registries));
    CardCheck { qr_key: Some(key), ..CardCheck::new(findings) }
}

#[cfg(test)]
mod sweep;
#[cfg(test)]
mod tests;
