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
use crate::persona::face::{self, Base, Face};
use crate::profile::findings_on_key;
use crate::profile::verdict::{Finding, Findings, Judgement};
use crate::{Diagnostic, Did, Error, ErrorKind, Profile, Result, Verdict, Verifier, limits};

/// What a picture turned out to be.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CardCheck {
    /// Only [`Verdict::Verified`] vouches for the whole picture.
    pub verdict: Verdict,
    /// The persona that the picture carries, as this reader grades it.
    pub profile: Option<Profile>,
    /// The key in the QR code, for [`Verdict::QrOnly`].
    pub qr_key: Option<Did>,
    /// Why the card does not pass, with what would settle it.
    pub fault: Option<Error>,
    /// Each part that could not be checked, with the reason.
    pub not_checked: Vec<Diagnostic>,
    /// The picture was compared with a fresh render, and matches it where it could be checked.
    pub(crate) is_compared: bool,
    pub(crate) findings: Findings,
}

impl CardCheck {
    fn new(findings: Findings) -> Self {
        let Judgement { verdict, fault, not_checked } = findings.judge(false);
        let (profile, qr_key, is_compared) = (None, None, false);
        Self { verdict, profile, qr_key, fault, not_checked, is_compared, findings }
    }
}

/// Whether a file starts as one of the formats that cards have.
pub(crate) fn may_be_card(start: &[u8]) -> bool {
    Container::of(start).is_some()
}

impl Verifier {
    /// Checks a card's proof, and compares its picture with a fresh render. No file is read.
    /// `face` is needed only for a classic card, or a persona that pins no portrait.
    ///
    /// ```
    /// use openagent::{CardFormat, CardOptions, Persona, Renderer, Verdict, Verifier};
    ///
    /// let (verifier, renderer) = (Verifier::offline(), Renderer::new());
    /// let profile = verifier.verify(Persona::load("examples/ember.persona.yaml")?);
    /// let card = renderer.render(&profile, &CardOptions::new(CardFormat::Png).width(300))?;
    ///
    /// assert_eq!(verifier.verify_card(&card.bytes, None, &renderer)?.verdict, Verdict::Verified);
    /// # Ok::<(), openagent::Error>(())
    /// ```
    ///
    /// # Errors
    /// When the bytes are no picture, or hold neither a readable proof nor a QR code.
    pub fn verify_card(
        &self,
        card: &[u8],
        face: Option<&[u8]>,
        renderer: &Renderer,
    ) -> Result<CardCheck> {
        limits::CARD.check(card.len())?;
        let face = face.map(Face::given).transpose()?;
        check(card, Base::Nowhere, face.as_ref(), self, renderer)
    }
}

/// `base` is where the persona's face is looked for, unless the reader gives `face`.
pub(crate) fn check(
    bytes: &[u8],
    base: Base,
    face: Option<&Face>,
    verifier: &Verifier,
    renderer: &Renderer,
) -> Result<CardCheck> {
    if Container::of(bytes).is_some_and(|container| container.is_cut_short(bytes)) {
        return Err(Error::rejected("the file is cut short").with_hint("download it again"));
    }
    let Some(proof) = Proof::find(bytes)? else { return Ok(qr_only(read_qr(bytes)?, verifier)) };
    let persona = proof.persona()?.based_at(base).with_given_face(face.cloned());
    let found = verifier.face(&persona);
    // A file that only shares the face's name says nothing against the card, so the pin is
    // compared with what the card shows, and not with what lies beside it.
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
pub(crate) fn qr_only(key: Did, verifier: &Verifier) -> CardCheck {
    let fault = refuse(
        "the picture carries no proof; its QR code names a key, which proves nothing about who holds that key",
    );
    let mut findings = Findings::default();
    findings.add(Finding::QrOnly, fault);
    findings.extend(findings_on_key(&key, &verifier.registries));
    CardCheck { qr_key: Some(key), ..CardCheck::new(findings) }
}

#[cfg(all(test, feature = "render"))]
mod sweep;
#[cfg(all(test, feature = "render"))]
mod tests;
