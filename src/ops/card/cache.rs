//! Remembers what each card on disk was rendered from, so that an unchanged one is not drawn again.
//!
//! It lives in the home, since a folder of cards may be a stranger's. Losing an entry costs one
//! render, so every failure here is passed over.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::Dimensions;
use crate::bytes::sha256_hex;
use crate::limits;
use crate::ops::Context;
use crate::system::files::{self, Keep};

/// All that decides a card's bytes.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Key {
    pub(super) fingerprint: String,
    pub(super) budget: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    key: Key,
    /// The file's size and time. While they hold, it need not be read.
    stamp: String,
    sha256: String,
    dimensions: Dimensions,
}

/// The cache's place for one card.
pub(super) struct Slot<'a> {
    card: &'a Path,
    path: PathBuf,
    key: Key,
}

impl<'a> Slot<'a> {
    pub(super) fn new(context: &Context, card: &'a Path, key: Key) -> Option<Self> {
        let name = sha256_hex(std::path::absolute(card).ok()?.as_os_str().as_encoded_bytes());
        let path = context.environment().home().ok()?.join("card-cache").join(&name[..32]);
        Some(Self { card, path, key })
    }

    /// The dimensions of the card on disk, if it is the very file that this key gave before.
    pub(super) fn recall(&self) -> Option<Dimensions> {
        let entry: Entry =
            serde_json::from_slice(&files::read(&self.path, limits::CONFIG).ok()?).ok()?;
        let is_intact = || {
            files::stamp(self.card) == entry.stamp
                || files::sha256(self.card, entry.dimensions.bytes).as_ref() == Some(&entry.sha256)
        };
        (entry.key == self.key && is_intact()).then_some(entry.dimensions)
    }

    pub(super) fn record(self, sha256: String, dimensions: Dimensions) {
        let stamp = files::stamp(self.card);
        let entry = serde_json::json!(Entry { key: self.key, stamp, sha256, dimensions });
        let _ = files::create_private_folder(files::folder_of(&self.path))
            .and_then(|()| files::write(&self.path, entry.to_string().as_bytes(), Keep::Derived));
    }
}
