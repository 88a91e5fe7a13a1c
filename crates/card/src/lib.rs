//! Trading cards: from a profile to the bytes of a file.
//!
//! Use it through the `openagent` crate. Its own API may change in any release.

pub mod avatar;
pub mod carried;
pub mod check;
mod claims;
mod column;
mod decode;
mod design;
mod findings;
mod fingerprint;
pub mod fit;
#[cfg(test)]
mod fixtures;
pub mod floor;
mod guilloche;
mod icons;
mod moments;
mod options;
mod output;
mod page;
mod performance;
pub mod platform;
#[cfg(feature = "posters")]
pub mod poster;
pub mod private;
mod proof;
mod qr;
mod robot;
mod sheet;
mod speech;
mod waveform;

use std::fmt;
use std::path::Path;

use openagent_base::diagnostic::{Diagnostic, Error, ErrorKind, Result};
use openagent_base::{bytes, diagnostic, limits, system, text};
use openagent_core::{
    Did, Persona, Profile, SecretKey, Tier, Verdict, Verifier, document, persona, profile, trust,
};
use openagent_graphics::portrait::Backdrop;
use openagent_graphics::{draw, encode, portrait, widest};

use self::claims::Claims;
pub use self::decode::{decode_upright, thumbnail};
pub use self::design::Design;
use self::design::{Drawing, Input, ShownFace};
pub(crate) use self::findings::Inspection;
pub use self::moments::moves;
pub use self::options::{CardFormat, CardOptions};
use self::proof::Proof;
pub use self::qr::{LONGEST_ADDRESS, could_open as qr_could_open};
use self::speech::Digesting;
pub use self::speech::Speech;
use crate::draw::text::Fonts;
use crate::system::files::{self, Sink};

/// A rendered card.
#[derive(Clone)]
#[non_exhaustive]
pub struct Card {
    /// The file.
    pub bytes: Vec<u8>,
    /// The width in pixels.
    pub width: u32,
    /// The height in pixels.
    pub height: u32,
    /// The number of frames, which is 1 for a still.
    pub frames: u32,
    /// What did not go as the persona asked: an unusable face, a missing glyph, a borrowed font.
    pub warnings: Vec<Diagnostic>,
    /// The size of the card's proof, in bytes.
    proof_size: usize,
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Card({}×{}, {} frames, {} bytes)",
            self.width,
            self.height,
            self.frames,
            self.bytes.len()
        )
    }
}

/// Renders cards. It holds the fonts, so share one across threads and across a fleet.
pub struct Renderer {
    fonts: Fonts,
}

impl Default for Renderer {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Renderer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Renderer").field(&self.fonts.choice()).finish()
    }
}

impl Renderer {
    /// With the bundled fonts, and the system's for any character that they lack.
    pub fn new() -> Self {
        Self { fonts: Fonts::new() }
    }

    /// Never uses a system font, so that every machine gives the same bytes.
    #[must_use]
    pub fn without_system_fonts(mut self) -> Self {
        self.fonts.decline_system();
        self
    }

    /// Adds a font for characters that the bundled ones lack.
    ///
    /// # Errors
    /// When the file is unreadable, or is not a font.
    pub fn with_font(mut self, path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        self.fonts.add(files::read(path, limits::FONT)?, &path.display().to_string())?;
        Ok(self)
    }

    /// Like [`Self::with_font`], for a font that is already in memory.
    ///
    /// # Errors
    /// When the bytes are not a font.
    pub fn with_font_bytes(mut self, bytes: impl Into<Vec<u8>>) -> Result<Self> {
        self.fonts.add(bytes.into(), "the data")?;
        Ok(self)
    }

    /// Renders a card. The same profile and options give the same bytes.
    ///
    /// # Errors
    /// When an option is out of range, when the format's feature was left out of the build, or
    /// when MP4 is asked for and ffmpeg is missing or fails.
    pub fn render(&self, profile: &Profile, options: &CardOptions) -> Result<Card> {
        self.in_memory(profile, &Claims::of(profile), options)
    }

    /// Like [`Self::render`], but writes the bytes to `out` as they are made. The returned card's
    /// `bytes` are empty.
    #[doc(hidden)]
    pub fn stream(
        &self,
        profile: &Profile,
        options: &CardOptions,
        out: &mut dyn Sink,
    ) -> Result<Card> {
        self.card(profile, &Claims::of(profile), options, out)
    }

    /// The design in any tier, stamped as a preview, with no QR code and no proof.
    #[doc(hidden)]
    pub fn preview(
        &self,
        profile: &Profile,
        tier: crate::Tier,
        options: &CardOptions,
    ) -> Result<Card> {
        self.in_memory(profile, &Claims::preview(profile, tier), &options.clone().without_proof())
    }

    /// Finds the problems that a render would warn of, without painting the card.
    #[doc(hidden)]
    pub fn inspect(&self, profile: &Profile, options: &CardOptions) -> Inspection {
        Inspection::new(profile, &*self.draw(profile, &Claims::of(profile), options))
    }

    fn draw<'a>(
        &'a self,
        profile: &'a Profile,
        claims: &'a Claims<'a>,
        options: &'a CardOptions,
    ) -> Box<dyn Drawing + 'a> {
        let face = profile.face().map_or(ShownFace::Robot, ShownFace::File);
        design::draw(Input { claims, face, fonts: &self.fonts, options, extents: None })
    }

    fn in_memory(
        &self,
        profile: &Profile,
        claims: &Claims<'_>,
        options: &CardOptions,
    ) -> Result<Card> {
        let mut bytes = Vec::new();
        let card = self.card(profile, claims, options, &mut bytes)?;
        Ok(Card { bytes, ..card })
    }

    fn card(
        &self,
        profile: &Profile,
        claims: &Claims<'_>,
        options: &CardOptions,
        out: &mut dyn Sink,
    ) -> Result<Card> {
        options.check()?;
        let drawing = self.draw(profile, claims, options);
        findings::require_data(&*drawing)?;
        let mut warnings = findings::warnings(profile, &*drawing);
        let shown_face = profile.face().filter(|_| drawing.face_error().is_none());
        let proof = (proof::is_carried_by(options) && profile.did().is_some()).then(|| {
            warnings.extend(findings::unpinned_portrait(profile, &*drawing));
            (Proof::new(claims, shown_face, &*drawing, options), drawing.portrait().cloned())
        });
        let moments = moments::moments(claims.credentials.tier, options);
        let paint = || output::paint(drawing, claims, options, &moments);
        let wrap = |(proof, portrait): (Proof, Option<_>)| proof.wrap(portrait.as_ref(), options);
        let mut or_warn = |proof: Option<Result<Vec<u8>>>| {
            let warn =
                |cause: Error| warnings.push(cause.about("the card carries no proof").into());
            proof.and_then(|proof| proof.map_err(warn).ok()).unwrap_or_default()
        };
        let proof = if let Some(speech) = &options.speech {
            // The proof ends an MP4, so it can hold a signature over all that comes before it.
            let mut video = Digesting::new(out);
            paint()?.write(&moments, options, &[], &mut video)?;
            let speech = speech.signed(video);
            let proof =
                or_warn(proof.map(|(proof, portrait)| wrap((proof.saying(&speech), portrait))));
            out.add(&proof).map(|()| proof)?
        } else {
            let (painted, proof) = rayon::join(paint, || proof.map(wrap));
            let proof = or_warn(proof);
            painted?.write(&moments, options, &proof, out).map(|()| proof)?
        };
        warnings.extend(findings::slowed_gif(options));
        let (width, height) = output::size(options);
        Ok(Card {
            bytes: Vec::new(),
            width,
            height,
            frames: moments.len() as u32,
            warnings,
            proof_size: proof.len(),
        })
    }
}

/// The face as a PNG. A PNG with no tags is returned unchanged, and any other picture is encoded
/// again. A persona with no usable face gets generated art.
pub fn portrait_png(profile: &Profile) -> Result<Vec<u8>> {
    const SIDE: u32 = robot::SIDE as u32;
    if let Some(face) = profile.face()
        && let Ok(pixmap) =
            crate::portrait::whole(&crate::portrait::packed::as_picture(&face.bytes), u32::MAX)
    {
        let is_bare_png = encode::metadata::Container::Png.has_no_metadata(&face.bytes);
        return Ok(if is_bare_png {
            face.bytes.to_vec()
        } else {
            encode::png::from_pixmap(&pixmap)
        });
    }
    let art = Claims::of(profile).robot().picture(SIDE, SIDE, 0.0, true);
    art.map(|art| encode::png::from_pixmap(&art))
        .ok_or_else(|| crate::Error::io("the art could not be drawn"))
}
