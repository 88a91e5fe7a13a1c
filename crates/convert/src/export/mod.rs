//! A persona in another tool's format.

mod character;
mod defuse;
pub mod openclaw;
pub(super) mod text;
pub mod whole_agent;

use serde_json::Value;

pub use self::character::CardVersion;
use crate::{Diagnostic, Profile, Result};

/// What [`export`] can write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExportFormat {
    /// A Character Card as JSON, with the whole persona inside.
    CharacterCard(CardVersion),
    /// The same card inside a PNG of the face.
    CharacterCardPng(CardVersion),
    /// An eve `.agent` file.
    Eve,
    /// A Claude Code subagent.
    Claude,
    /// A system prompt that holds the voice.
    Prompt,
    /// The W3C DID document of a persona whose signature verifies.
    Did,
    /// A square PNG of the face or the robot, with no metadata, that is safe to crop to a circle.
    Avatar,
    /// A Claude Code output style, which gives the main conversation the voice.
    OutputStyle,
}

impl ExportFormat {
    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Self::CharacterCard(_) | Self::CharacterCardPng(_) => "charactercard",
            Self::Eve => "eve",
            Self::Claude => "claude",
            Self::Prompt => "prompt",
            Self::Did => "did",
            Self::Avatar => "avatar",
            Self::OutputStyle => "output-style",
        }
    }

    /// The ending of the exported file's name, such as `.md` in `reed.md`.
    #[doc(hidden)]
    pub fn ending(self) -> &'static str {
        match self {
            Self::CharacterCard(_) => ".json",
            Self::CharacterCardPng(_) | Self::Avatar => ".png",
            Self::Eve => ".agent",
            Self::Claude | Self::OutputStyle => ".md",
            Self::Prompt => ".txt",
            Self::Did => ".did.json",
        }
    }
}

/// A file that [`export`] made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    /// A PNG, or text in UTF-8.
    pub bytes: Vec<u8>,
    /// What the format could not hold.
    pub warnings: Vec<Diagnostic>,
}

impl Exported {
    fn text(text: String, warnings: Vec<Diagnostic>) -> Self {
        Self { bytes: text.into_bytes(), warnings }
    }

    fn json(value: &Value) -> Self {
        Self::text(crate::text::pretty_json(value) + "\n", Vec::new())
    }
}

/// Writes a persona in another tool's format. Importing an exported Character Card restores the
/// persona with its signature.
///
/// # Errors
/// When the persona has been signed, and its [verdict](Profile::verdict) does not pass.
pub fn export(profile: &Profile, format: ExportFormat) -> Result<Exported> {
    profile.require_usable()?;
    let persona = profile.persona();
    if matches!(format, ExportFormat::CharacterCard(_) | ExportFormat::CharacterCardPng(_)) {
        crate::persona::face::pixels::refuse_camera_data(persona)?;
    }
    Ok(match format {
        ExportFormat::CharacterCard(version) => Exported::json(&character::json(persona, version)),
        ExportFormat::CharacterCardPng(version) => picture_card(profile, version)?,
        ExportFormat::Avatar => {
            profile.require_allowed_face()?;
            Exported { bytes: crate::card::avatar::avatar_png(profile)?, warnings: Vec::new() }
        }
        ExportFormat::Eve => text::eve(persona),
        ExportFormat::Claude => text::claude(persona),
        ExportFormat::OutputStyle => text::output_style(persona),
        ExportFormat::Prompt => Exported::text(text::prompt(persona), Vec::new()),
        ExportFormat::Did => Exported::json(&text::did_document(profile.require_verified()?.did())),
    })
}

fn picture_card(profile: &Profile, version: CardVersion) -> Result<Exported> {
    profile.require_allowed_face()?;
    let bytes = character::png(profile.persona(), version, &crate::card::portrait_png(profile)?)?;
    let missing =
        profile.face_error().map(|cause| cause.clone().about("a robot stands in for the face"));
    Ok(Exported { bytes, warnings: missing.into_iter().map(Diagnostic::from).collect() })
}
