//! Trading cards: from a profile to the bytes of a file.

pub(crate) mod check;
mod claims;
mod compose;
mod findings;
pub(crate) mod fit;
#[cfg(feature = "cli")]
pub(crate) mod floor;
mod frame;
mod guilloche;
mod icons;
mod layout;
mod material;
mod options;
mod portrait;
mod proof;
mod qr;
mod robot;
mod waveform;

use std::fmt;
use std::path::Path;

use self::claims::{Claims, Standing};
use self::compose::Layers;
pub(crate) use self::findings::Inspection;
use self::layout::Layout;
pub(crate) use self::material::moves;
pub(crate) use self::options::parse_focus;
pub use self::options::{CardFormat, CardOptions};
pub(crate) use self::portrait::decode_upright;
use self::portrait::{Framing, Source};
use self::proof::Proof;
use crate::draw::math::sin;
use crate::draw::scene::{Moment, Picture};
use crate::draw::text::Fonts;
use crate::encode::{self, Film};
use crate::identity::{canonical, sha256_hex};
use crate::{Diagnostic, Error, Profile, Result, Tier};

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
    /// It needed more than the bundled fonts, so another machine may draw it differently.
    pub(crate) is_foreign: bool,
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
///
/// ```
/// use openagent::{CardFormat, CardOptions, Persona, Renderer, Verifier};
///
/// let profile = Verifier::offline().verify(Persona::load("examples/ember.persona.yaml")?);
/// let options = CardOptions::new(CardFormat::Gif).width(360).frames(12);
/// let card = Renderer::new().render(&profile, &options)?;
/// assert_eq!((card.width, card.height, card.frames), (360, 504, 12));
/// assert!(card.bytes.starts_with(b"GIF89a"));
/// # Ok::<(), openagent::Error>(())
/// ```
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
        write!(f, "Renderer{}", self.fonts.describe())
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
        self.fonts.add(path.as_ref())?;
        Ok(self)
    }

    /// Renders a card. The same profile and options give the same bytes.
    ///
    /// # Errors
    /// When an option is out of range, or when MP4 is asked for and ffmpeg is missing or fails.
    pub fn render(&self, profile: &Profile, options: &CardOptions) -> Result<Card> {
        self.draw(profile, &Claims::of(profile), options)
    }

    /// The design in any tier, stamped as a preview, with no QR code and no proof.
    pub(crate) fn preview(
        &self,
        profile: &Profile,
        tier: Tier,
        options: &CardOptions,
    ) -> Result<Card> {
        self.draw(profile, &Claims::preview(profile, tier), &options.clone().without_proof())
    }

    /// A digest of all that decides a card's bytes, short of the content of fonts and of ffmpeg.
    pub(crate) fn fingerprint(&self, profile: &Profile, options: &CardOptions) -> String {
        let face = profile.face().map(|face| &face.sha256);
        let state = (
            Standing::of(profile),
            profile.signature_error().is_some(),
            face,
            options,
            self.fonts.describe(),
        );
        let version = (env!("CARGO_PKG_VERSION"), proof::LAYOUT);
        sha256_hex(format!("{version:?}\n{state:?}\n{}", canonical(profile.persona().value())))
    }

    /// What a card would have to warn of, without drawing it.
    pub(crate) fn inspect(&self, profile: &Profile) -> Inspection {
        let claims = Claims::of(profile);
        Inspection::new(
            source(profile, &claims).1,
            &layout::lay_out(&claims, frame::Sheet::Card, &self.fonts, None),
        )
    }

    fn draw(&self, profile: &Profile, claims: &Claims<'_>, options: &CardOptions) -> Result<Card> {
        options.check()?;
        let ((source, face_error), layout) = rayon::join(
            || source(profile, claims),
            || layout::lay_out(claims, options.sheet, &self.fonts, None),
        );
        let layers = Layers::new(claims, &layout, &source, options)?;
        let mut warnings = findings::warnings(profile.persona(), face_error, &layout);
        let shown_face = profile.face().filter(|_| matches!(source, Source::Face(_)));
        drop(source);
        let carries_proof =
            options.embeds_proof && matches!(options.format, CardFormat::Png | CardFormat::Apng);
        let proof = (carries_proof && profile.did().is_some())
            .then(|| Proof::new(claims, shown_face, &layout, options).to_chunk());
        let proof = proof.transpose().unwrap_or_else(|cause| {
            warnings.push(cause.about("the card carries no proof").into());
            None
        });
        if options.format == CardFormat::Gif && options.fps > encode::gif::FASTEST {
            let message = format!(
                "browsers play no GIF faster than {0} fps, so this one runs at {0}",
                encode::gif::FASTEST
            );
            warnings
                .push(Diagnostic::new("", message).with_hint("choose webp, apng or mp4 for more"));
        }
        let moments = moments(claims.standing.tier, options);
        let bytes = encode(layers, &layout, claims, options, &moments, proof.as_deref())?;
        let size = options.sheet.pixels(options.pixel_width());
        let (width, height) =
            if options.format == CardFormat::Mp4 { encode::mp4::size(size) } else { size };
        let is_foreign = layout.texts.iter().any(|text| text.block.is_foreign);
        Ok(Card { bytes, width, height, frames: moments.len() as u32, warnings, is_foreign })
    }
}

/// The face as a PNG: the file itself if it is one, and generated art if there is none.
pub(crate) fn portrait_png(profile: &Profile) -> Result<Vec<u8>> {
    const SIDE: u32 = robot::SIDE as u32;
    match (source(profile, &Claims::of(profile)).0, profile.face()) {
        (Source::Face(_), Some(face)) if face.bytes.starts_with(encode::chunks::SIGNATURE) => {
            Ok(face.bytes.to_vec())
        }
        (Source::Face(pixmap), _) => Ok(encode::png::from_pixmap(&pixmap)),
        (generated, _) => {
            let art = generated.fit(SIDE, SIDE, Framing::default());
            art.map(|art| encode::png::from_pixmap(&art.pixels))
                .ok_or_else(|| Error::io("the art could not be drawn"))
        }
    }
}

/// The portrait to draw, and why it is not the face that the persona names.
fn source(profile: &Profile, claims: &Claims<'_>) -> (Source, Option<Error>) {
    let decoded = profile
        .face()
        .map(|face| portrait::decode(&face.bytes).map_err(|error| error.about(&face.origin)));
    match decoded {
        Some(Ok(pixmap)) => (Source::Face(pixmap), None),
        unusable => (
            Source::Robot(claims.seed()),
            unusable.and_then(Result::err).or(profile.face_error().cloned()),
        ),
    }
}

fn moments(tier: Tier, options: &CardOptions) -> Vec<Moment> {
    let count = match &options.clip {
        Some(clip) => clip.frames(options.fps),
        None if options.format.is_animated() && moves(tier) => options.frames,
        // Sites refuse a video of under a second or so.
        None if options.format == CardFormat::Mp4 => 2 * options.fps,
        None => 1,
    };
    let moment = |index: u32| {
        let turns = (index % options.frames) as f32 / options.frames as f32;
        // The light lingers where the card looks best, which is also where the loop joins.
        let light =
            if moves(tier) { turns - 0.4 * sin(turns) / std::f32::consts::TAU } else { 0.0 };
        Moment { light, progress: index as f32 / count as f32 }
    };
    (0..count).map(moment).collect()
}

fn encode(
    layers: Layers,
    layout: &Layout,
    claims: &Claims<'_>,
    options: &CardOptions,
    moments: &[Moment],
    proof: Option<&[u8]>,
) -> Result<Vec<u8>> {
    if options.format == CardFormat::Svg {
        let (ground, moving) = layers.split();
        return encode::svg::encode(&encode::svg::Drawing {
            title: &format!(
                "{}, {}",
                crate::text::shorten(claims.persona.name(), 200),
                claims.standing.tier
            ),
            page: options.sheet.page(),
            corner_radius: layout.frame.corner_radius(),
            ground: ground.into_still().picture(),
            marks: &[layout.marks.as_slice(), &moving].concat(),
        });
    }
    let scene = layers.scene(moments.len() > 1);
    if options.format.is_animated() {
        encode_film(Film::new(&scene, moments, options.fps), options, proof)
    } else {
        encode_still(scene.into_still().picture(), options, proof)
    }
}

fn encode_film(film: Film<'_>, options: &CardOptions, proof: Option<&[u8]>) -> Result<Vec<u8>> {
    match options.format {
        CardFormat::Gif => encode::gif::encode(film),
        CardFormat::Webp => encode::webp::encode(film),
        CardFormat::Mp4 => encode::mp4::encode(film, options.clip.as_deref()),
        _ => Ok(encode::apng::encode(film, proof)),
    }
}

fn encode_still(
    picture: Picture<'_>,
    options: &CardOptions,
    proof: Option<&[u8]>,
) -> Result<Vec<u8>> {
    match options.format {
        CardFormat::Jpeg => encode::jpeg::encode(picture),
        _ => Ok(encode::png::encode(picture, proof)),
    }
}

#[cfg(test)]
mod tests;
