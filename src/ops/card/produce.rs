//! One profile's way to a card on disk, for `card` and for the gallery.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::cache::{Key, Slot};
use crate::bytes::sha256_hex;
use crate::card::fit;
use crate::ops::Context;
use crate::system::files::{self, Keep, PendingFile};
use crate::{Card, CardOptions, Diagnostic, Profile, Renderer, Result};

/// What to do with a card that may be on disk already.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// Draw and write.
    #[default]
    Write,
    /// Leave a card that is up to date, drawing it only if the cache cannot tell.
    Refresh,
    /// Draw, trusting no cache, and write nothing.
    Check,
}

/// What happened to the card's file.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// It was written.
    Written,
    /// It was already the right card.
    UpToDate,
    /// A check found it missing, or different.
    Stale,
}

/// A card's size and length.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Dimensions {
    /// Pixels across.
    pub width: u32,
    /// Pixels down.
    pub height: u32,
    /// The number of frames, which is 1 for a still.
    pub frames: u32,
    /// `None` if nothing moves.
    pub fps: Option<u32>,
    /// The file's size.
    pub bytes: usize,
}

pub(in crate::ops) struct Produced {
    pub(in crate::ops) status: Status,
    pub(in crate::ops) dimensions: Dimensions,
    pub(in crate::ops) warnings: Vec<Diagnostic>,
}

pub(in crate::ops) struct Job<'a> {
    pub(in crate::ops) profile: &'a Profile,
    pub(in crate::ops) options: &'a CardOptions,
    /// The most bytes that the card may have.
    pub(in crate::ops) budget: Option<usize>,
    pub(in crate::ops) mode: Mode,
    pub(in crate::ops) out: &'a Path,
}

impl Job<'_> {
    /// Calls `before_drawing` unless the cache vouches for the card on disk. Calls `before_writing`
    /// once the card is known to be good, and tells it whether the file is about to change.
    pub(in crate::ops) fn produce(
        &self,
        context: &Context,
        before_drawing: impl FnOnce() -> Result<()>,
        before_writing: impl FnOnce(bool) -> Result<()>,
    ) -> Result<Produced> {
        let Self { profile, options, budget, mode, out } = *self;
        let renderer = context.renderer()?;
        let key = || Key { fingerprint: renderer.fingerprint(profile, options), budget };
        // A warning is worth repeating until it is mended, so such a card is never cached.
        let is_plain = profile.face_error().is_none();
        let slot =
            (mode == Mode::Refresh && is_plain).then(|| Slot::new(context, out, key())).flatten();
        if let Some(dimensions) = slot.as_ref().and_then(Slot::recall) {
            before_writing(false)?;
            return Ok(Produced { status: Status::UpToDate, dimensions, warnings: Vec::new() });
        }
        before_drawing()?;
        let mut drawn = self.draw(renderer)?;
        let (bytes, sha256) = (drawn.length(), drawn.sha256());
        let is_same = sha256.is_some() && sha256 == files::sha256(out, bytes);
        before_writing(!is_same && mode != Mode::Check)?;
        let status = match mode {
            Mode::Refresh | Mode::Check if is_same => Status::UpToDate,
            Mode::Check => Status::Stale,
            _ => drawn.save(out).map(|()| Status::Written)?,
        };
        if let Some(sha256) = sha256.as_ref().filter(|_| mode != Mode::Check) {
            context.outputs().remember_digest(out, sha256);
        }
        let card = drawn.card;
        let moves = options.format.is_animated()
            && (options.moves(profile.tier()) || options.clip.is_some());
        let dimensions = Dimensions {
            width: card.width,
            height: card.height,
            frames: card.frames,
            fps: moves.then_some(drawn.fps),
            bytes,
        };
        // Nor is one that a font installed tomorrow would change.
        if let Some((slot, sha256)) = slot.zip(sha256).filter(|_| card.warnings.is_empty()) {
            slot.record(sha256, dimensions);
        }
        Ok(Produced { status, dimensions, warnings: card.warnings })
    }

    /// An animation goes straight to disk, unless it may be drawn again smaller, or is only to be
    /// compared, or its place takes no file beside it, as a device's does not.
    fn draw(&self, renderer: &Renderer) -> Result<Drawn> {
        let Self { profile, options, budget, mode, out } = *self;
        let streams = options.format.is_animated() && budget.is_none() && mode != Mode::Check;
        if streams && let Ok(mut file) = PendingFile::new(out, Keep::Derived) {
            let card = renderer.stream(profile, options, &mut file)?;
            return Ok(Drawn { card, fps: options.played_fps(), file: Some(file) });
        }
        let (card, fitted) = fit::within(renderer, profile, options, budget.unwrap_or(usize::MAX))?;
        Ok(Drawn { card, fps: fitted.played_fps(), file: None })
    }
}

/// A card that is not yet in its place.
struct Drawn {
    card: Card,
    fps: u32,
    /// It has the bytes, if the card has not.
    file: Option<PendingFile>,
}

impl Drawn {
    fn length(&self) -> usize {
        self.file.as_ref().map_or(self.card.bytes.len(), PendingFile::length)
    }

    fn sha256(&self) -> Option<String> {
        self.file.as_ref().map_or_else(|| Some(sha256_hex(&self.card.bytes)), PendingFile::sha256)
    }

    fn save(&mut self, out: &Path) -> Result<()> {
        let in_memory = || files::write(out, &self.card.bytes, Keep::Derived);
        self.file.take().map_or_else(in_memory, PendingFile::commit)
    }
}
