//! Checking a card: an original by its proof and every pixel, and a copy by its QR code.

mod blocks;
pub mod copy;
mod faces;
mod frames;
mod inquiry;
mod perspective;
mod pixels;
mod qr;

use url::Url;

use self::copy::{CopyCheck, KnownPersona};
use self::inquiry::Inquiry;
use super::proof::Proof;
use super::{Renderer, carried};
use crate::diagnostic::Code;
use crate::encode::metadata::Container;
pub use crate::encode::playback::{DecodedVideo, Played, Player};
use crate::persona::face::{self, Base, FaceFile};
use crate::profile::findings_on_key;
use crate::profile::verdict::{Finding, Findings, Judgement};
use crate::system::net;
use crate::{Diagnostic, Did, Error, ErrorKind, Profile, Result, Verdict, Verifier, limits};

/// The result of checking a card picture.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CardCheck {
    /// [`Verdict::Verified`] vouches for the whole file, and [`Verdict::Matches`] for the card in it.
    pub verdict: Verdict,
    /// The persona that the picture carries or was compared with, as this reader grades it.
    pub profile: Option<Profile>,
    /// The key in the QR code, for [`Verdict::QrOnly`].
    pub qr_key: Option<Did>,
    /// The page that the QR code opens, for a picture with no proof.
    pub address: Option<String>,
    /// For a copy that was compared with a signed persona's card.
    pub copy: Option<CopyCheck>,
    /// The words that a talking card says, if its key signed them. They are empty for a recording
    /// that came without words.
    pub says: Option<String>,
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
        let (profile, qr_key, address, copy, is_compared) = (None, None, None, None, false);
        Self {
            verdict,
            profile,
            qr_key,
            address,
            copy,
            says: None,
            fault,
            not_checked,
            is_compared,
            findings,
        }
    }
}

/// All that the reader brings to a check.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub verifier: &'a Verifier,
    pub renderer: &'a Renderer,
    /// The persona's face, if the reader names it.
    pub face: Option<&'a FaceFile>,
    /// Where to look first for the persona of a copy.
    pub personas: &'a [KnownPersona],
    pub player: Player<'a>,
}

/// Whether a file's first bytes are those of a picture or a video.
pub fn may_be_card(start: &[u8]) -> bool {
    Container::of(start).is_some() || copy::is_video(start)
}

/// Checks a card that is in memory, and reads no file. Of several cards, it gives the gravest.
pub fn verify_card(
    verifier: &Verifier,
    card: &[u8],
    face: Option<&[u8]>,
    renderer: &Renderer,
) -> Result<CardCheck> {
    limits::CARD.check(card.len())?;
    let face = face.map(FaceFile::given).transpose()?;
    let reader = Reader {
        verifier,
        renderer,
        face: face.as_ref(),
        personas: &[],
        player: Player::default(),
    };
    let cards = check(card, Base::Nowhere, reader)?.into_iter();
    cards.min_by_key(|card| card.findings.rank()).ok_or_else(|| refuse("the picture names no one"))
}

/// One result for each card in a file. The face of an original's persona is looked for in `base`.
pub fn check(bytes: &[u8], base: Base, reader: Reader<'_>) -> Result<Vec<CardCheck>> {
    if Container::of(bytes).is_some_and(|container| container.is_cut_short(bytes)) {
        return Err(Error::rejected("the file is cut short").with_hint("download it again"));
    }
    let proof = Proof::find(bytes)?.filter(|_| may_be_card(bytes));
    let Some(proof) = proof else { return copy::check(bytes, reader) };
    let original = check_original(bytes, &proof, base, reader)?;
    // Some editors keep the proof when they resize a picture, which makes it a copy.
    if original.fault.as_ref().is_some_and(|fault| fault.facts().get(pixels::RESIZED).is_some()) {
        let personas = &[KnownPersona::new(carried::persona(bytes)?, "the proof in the file")];
        return Ok(copy::check(bytes, Reader { personas, ..reader }).unwrap_or(vec![original]));
    }
    Ok(vec![original])
}

fn check_original(
    bytes: &[u8],
    proof: &Proof,
    base: Base,
    reader: Reader<'_>,
) -> Result<CardCheck> {
    let Reader { verifier, renderer, face, .. } = reader;
    let persona = proof.persona()?.based_at(base).with_given_face(face.cloned());
    let found = verifier.face(&persona);
    // A file beside the card may have the face's name by chance, which is no fault of the card. So
    // compare the pin with the face that the card shows, not with that file.
    let profile = verifier.verify_with_face(persona, Ok(None));
    let mut inquiry = Inquiry::new(&profile, renderer, reader.player);
    if profile.verdict() == Verdict::Unsigned {
        // We put a proof only into the card of a signed persona.
        inquiry.findings.add(Finding::Broken, refuse("the card's persona is not signed"));
    } else if profile.did().is_some()
        && let Err(forgery) = inquiry.run(proof, bytes, face::found(&found))
    {
        if forgery.kind() == ErrorKind::Io {
            return Err(forgery);
        }
        inquiry.findings.add(Finding::Forged, forgery);
    }
    let Inquiry { findings, is_compared, words, .. } = inquiry;
    let check = CardCheck::new(findings);
    let says = words.filter(|_| !matches!(check.verdict, Verdict::Forged | Verdict::Revoked));
    Ok(CardCheck { profile: Some(profile), is_compared, says, ..check })
}

fn refuse(cause: &str) -> Error {
    Error::rejected(cause).with_hint("ask for the original card, or for the persona file")
}

/// The result for a QR code whose persona was not found. `misses` say why not.
fn qr_only(key: Did, address: Option<&Url>, misses: &[Error], verifier: &Verifier) -> CardCheck {
    let fault = Error::rejected(
        "the picture carries no proof, and no persona was found for its QR code, which anyone can copy",
    );
    let fault = fault
        .with_code(Code::PersonaNotFound)
        .with_hint("ask for the persona file or the original card");
    let misses = misses.iter().map(|miss| miss.clone().about("the persona was not found"));
    key_alone(key, address, fault, misses.collect(), verifier)
}

/// The result for the text of a QR code, as a phone reads it.
pub fn check_qr_text(text: &str, key: Did, verifier: &Verifier) -> CardCheck {
    let address = net::web_url(text);
    let of_page = if address.is_some() { ", or the address without its #key" } else { "" };
    let fault = Error::rejected("the text of a QR code only names a key, and anyone can copy it")
        .with_hint(format!("verify a picture of the whole card{of_page}"));
    key_alone(key, address.as_ref(), fault, Vec::new(), verifier)
}

fn key_alone(
    key: Did,
    address: Option<&Url>,
    fault: Error,
    doubts: Vec<Error>,
    verifier: &Verifier,
) -> CardCheck {
    let mut findings = Findings::default();
    findings.add(Finding::QrOnly, fault);
    findings.extend(findings_on_key(&key, &verifier.registries));
    findings.extend(doubts.into_iter().map(|doubt| (Finding::Unconfirmed, doubt)));
    CardCheck { qr_key: Some(key), address: address.map(net::shown), ..CardCheck::new(findings) }
}

#[cfg(test)]
mod sweep;
#[cfg(test)]
mod tests;
