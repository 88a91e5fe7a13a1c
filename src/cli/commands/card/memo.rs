//! Remembers what each card of a fleet was rendered from, so that an unchanged one is not drawn again.
//!
//! Losing a memo costs one render, so every failure here is passed over.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::identity::sha256_hex;
use crate::system::files::{self, Keep};
use crate::{Card, CardOptions, limits, system};

/// What is reported of a card.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Facts {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) frames: u32,
    pub(super) fps: u32,
    pub(super) bytes: usize,
}

impl Facts {
    pub(super) fn of(card: &Card, options: &CardOptions) -> Self {
        Self {
            width: card.width,
            height: card.height,
            frames: card.frames,
            fps: options.fps,
            bytes: card.bytes.len(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Entry {
    inputs: String,
    output: String,
    facts: Facts,
}

pub(super) struct Memo<'a> {
    card: &'a Path,
    path: PathBuf,
    inputs: String,
}

impl<'a> Memo<'a> {
    pub(super) fn new(card: &'a Path, inputs: String) -> Option<Self> {
        let name = sha256_hex(std::path::absolute(card).ok()?.as_os_str().as_encoded_bytes());
        Some(Self { card, path: system::home().ok()?.join("card-cache").join(&name[..32]), inputs })
    }

    /// The facts of the card on disk, if it is the very file that these inputs gave before.
    pub(super) fn recall(&self) -> Option<Facts> {
        let entry: Entry =
            serde_json::from_slice(&files::read(&self.path, limits::CONFIG).ok()?).ok()?;
        let is_intact = || {
            files::read(self.card, limits::CARD)
                .is_ok_and(|bytes| sha256_hex(bytes) == entry.output)
        };
        (entry.inputs == self.inputs && is_intact()).then_some(entry.facts)
    }

    pub(super) fn record(self, bytes: &[u8], facts: Facts) {
        let entry =
            serde_json::json!(Entry { inputs: self.inputs, output: sha256_hex(bytes), facts });
        let _ = files::create_private_folder(files::folder_of(&self.path))
            .and_then(|()| files::write(&self.path, entry.to_string().as_bytes(), Keep::Derived));
    }
}
