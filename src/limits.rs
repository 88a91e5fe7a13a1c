//! Every limit on input, in one place.

use std::ops::RangeInclusive;
use std::time::Duration;

#[cfg(feature = "cli")]
pub(crate) use self::commands::*;
#[cfg(feature = "draw")]
pub(crate) use self::drawing::*;
#[cfg(feature = "convert")]
pub(crate) use self::importing::*;
#[cfg(feature = "mp4")]
pub(crate) use self::video::*;
use crate::Error;
use crate::diagnostic::Code;

const MIB: usize = 1 << 20;

/// The most bytes that one kind of input may have.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub(crate) bytes: usize,
    what: &'static str,
}

impl Size {
    pub(crate) fn exceeded(self) -> Error {
        let amount = if self.bytes >= MIB {
            format!("{} MiB", self.bytes / MIB)
        } else {
            format!("{} KiB", self.bytes / 1024)
        };
        Error::syntax(format!("too large: the limit for {} is {amount}", self.what))
            .with_code(Code::TooLarge)
    }

    pub(crate) fn check(self, bytes: usize) -> Result<(), Error> {
        if bytes > self.bytes { Err(self.exceeded()) } else { Ok(()) }
    }
}

pub(crate) const PERSONA: Size = Size { bytes: MIB, what: "a persona" };
pub(crate) const PICTURE: Size = Size { bytes: 32 * MIB, what: "a picture" };
pub(crate) const INDEX: Size = Size { bytes: 32 * MIB, what: "a registry index" };
pub(crate) const CACHED_INDEX: Size = Size { bytes: INDEX.bytes + 1024, what: "a cached index" };
pub(crate) const STATEMENTS: Size = Size { bytes: 32 * MIB, what: "a file of statements" };
pub(crate) const CARD: Size = Size { bytes: 512 * MIB, what: "a card" };
pub(crate) const CONFIG: Size = Size { bytes: MIB, what: "a configuration or org document" };
pub(crate) const KEY: Size = Size { bytes: 16 * 1024, what: "a key or signature" };
pub(crate) const KEY_RECORD: Size = Size { bytes: 32 * MIB, what: "a key's record" };

/// What a YAML document may grow to once its aliases are expanded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Expansion {
    pub(crate) nodes: usize,
    pub(crate) text_bytes: usize,
}

pub(crate) const PERSONA_EXPANSION: Expansion = Expansion { nodes: 100_000, text_bytes: 8 * MIB };
pub(crate) const IMPORT_EXPANSION: Expansion = Expansion { nodes: 2_000_000, text_bytes: 64 * MIB };
pub(crate) const ZOOM: RangeInclusive<f32> = 0.5..=4.0;
pub(crate) const DEPTH: usize = 64;
/// For every JSON file but a persona. One may hold a persona, and so be deeper.
pub(crate) const JSON_DEPTH: usize = 100;
pub(crate) const JSON_NODES: usize = IMPORT_EXPANSION.nodes;

/// Each signature hashes the whole body again, so their number must be bounded.
pub(crate) const RECEIPT_SIGNATURES: usize = 64;
pub(crate) const AGENT_CARD_SIGNATURES: usize = 64;
/// In one history, the damaged ones included.
pub(crate) const RECEIPTS: usize = 200_000;
pub(crate) const SUCCESSIONS: usize = 100;
/// In one index. A reader keeps a file for each.
pub(crate) const REVOCATIONS: usize = 10_000;

#[cfg(feature = "net")]
pub(crate) const FETCH_DEADLINE: Duration = Duration::from_secs(10);
#[cfg(feature = "net")]
pub(crate) const REDIRECTS: usize = 5;
pub(crate) const CACHE_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);

/// Pictures, and cards.
#[cfg(feature = "draw")]
mod drawing {
    use std::ops::RangeInclusive;

    use super::{MIB, Size};

    #[cfg(feature = "portraits")]
    pub(crate) const SVG: Size = Size { bytes: 2 * MIB, what: "an SVG picture" };
    pub(crate) const PROOF: Size = Size { bytes: 4 * MIB, what: "a proof" };
    pub(crate) const PORTRAIT: Size = Size { bytes: 2 * MIB, what: "a prepared portrait" };
    pub(crate) const PORTRAIT_SIDE: u32 = 1200;
    pub(crate) const FONT: Size = Size { bytes: 128 * MIB, what: "a font" };
    pub(crate) const PNG_CHUNKS: usize = 1_000_000;
    /// The search for a QR code: the picture, and what is tried at each of three thresholds.
    pub(crate) const QR_PIXELS: u64 = 51_000_000;
    pub(crate) const QR_STEPS: usize = 8_000_000;
    pub(crate) const QR_CORNERS: usize = 1000;
    pub(crate) const QR_ATTEMPTS: usize = 100;
    pub(crate) const PICTURE_PIXELS: u64 = 64_000_000;
    pub(crate) const PICTURE_SIDE: u32 = 65_535;
    /// Later frames of an animated face are not looked at, nor those past `PICTURE_PIXELS` in all.
    pub(crate) const FACE_FRAMES: usize = 1000;
    /// Counted with every reference followed.
    #[cfg(feature = "portraits")]
    pub(crate) const SVG_ELEMENTS: usize = 20_000;
    /// Of an SVG's elements with the selectors of its style sheets.
    #[cfg(feature = "portraits")]
    pub(crate) const SVG_STYLE_COMPARISONS: u64 = 10_000_000;
    /// An estimate of the work of drawing an SVG, made before it is drawn.
    #[cfg(feature = "portraits")]
    pub(crate) const SVG_PAINTED_PIXELS: u64 = 600_000_000;
    pub(crate) const STILL_WIDTH: RangeInclusive<u32> = 160..=3600;
    pub(crate) const ANIMATION_WIDTH: RangeInclusive<u32> = 160..=1800;
    pub(crate) const AUDIO_SECONDS: u32 = 60;
    pub(crate) const FRAMES: RangeInclusive<u32> = 2..=240;
    pub(crate) const FPS: RangeInclusive<u32> = 1..=60;
}

/// Sound, and ffmpeg.
#[cfg(feature = "mp4")]
mod video {
    use std::time::Duration;

    use super::{MIB, Size};

    pub(crate) const AUDIO: Size = Size { bytes: 32 * MIB, what: "an audio clip" };
    pub(crate) const FFMPEG_DEADLINE: Duration = Duration::from_secs(600);
    pub(crate) const FIRST_FRAME_DEADLINE: Duration = Duration::from_secs(30);
}

/// Other agent formats.
#[cfg(feature = "convert")]
mod importing {
    use super::{MIB, Size};

    pub(crate) const IMPORT: Size = Size { bytes: 32 * MIB, what: "an imported file" };
    pub(crate) const CHARX: Size = Size { bytes: 512 * MIB, what: "a CHARX file" };
    pub(crate) const TOML: Size = Size { bytes: MIB, what: "a TOML file" };
    pub(crate) const ZIP_ENTRIES: usize = 65_535;
}

/// What only the command line and the editor do.
#[cfg(feature = "cli")]
mod commands {
    use std::time::Duration;

    use super::{MIB, PERSONA, Size};

    /// `verify` reads one as it does a persona.
    pub(crate) const AGENT_CARD: Size = Size { what: "an AgentCard", ..PERSONA };
    pub(crate) const MANIFEST: Size = Size { bytes: 32 * MIB, what: "a conformance manifest" };
    pub(crate) const VERIFIER: Size = Size { bytes: 256 * MIB, what: "a verifier's site" };
    pub(crate) const VERIFIER_FILES: usize = 1000;
    /// From the editor or an MCP client: a persona at its limit, with room for escapes and edits.
    pub(crate) const REQUEST_BYTES: usize = 4 * PERSONA.bytes;
    pub(crate) const BACKUP: Size = Size { bytes: 32 * MIB, what: "a backup of keys" };
    /// The work that a file may ask for before its passphrase is known: 2^20 takes 1 GiB.
    pub(crate) const SCRYPT_COST: u8 = 20;
    pub(crate) const BCRYPT_ROUNDS: u32 = 2000;
    /// More threads than this only cost memory.
    pub(crate) const JOBS: usize = 256;
    pub(crate) const SPEECH_DEADLINE: Duration = Duration::from_secs(120);
    /// The longest pause that a speech service may ask for before another attempt.
    pub(crate) const RETRY_WAIT: Duration = Duration::from_secs(60);
    /// For a program that converts one picture.
    pub(crate) const CONVERT_DEADLINE: Duration = Duration::from_secs(60);
    /// For another tool, on one conformance case.
    pub(crate) const CASE_DEADLINE: Duration = Duration::from_secs(30);
}
