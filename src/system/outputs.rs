//! The home's record of the cards, speech and exports that it wrote to each path.
//!
//! A name or a shape does not show whose work a file is. A digest does, so a command replaces a
//! file that is on this record, and keeps one that someone has edited since.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::files::{self, Keep};
use super::{Environment, paths};

pub(crate) struct Outputs {
    /// Has a folder for each path, with an empty file named by each digest.
    folder: Option<PathBuf>,
}

impl Outputs {
    pub(crate) fn of(environment: &Environment) -> Self {
        Self { folder: environment.home().ok().map(|home| home.join("exports")) }
    }

    fn entry(&self, out: &Path, sha256: &str) -> Option<PathBuf> {
        let name = digest(paths::real(out).as_os_str().as_encoded_bytes());
        Some(self.folder.as_ref()?.join(&name[..32]).join(sha256))
    }

    pub(crate) fn remember(&self, out: &Path, bytes: &[u8]) {
        self.remember_digest(out, &digest(bytes));
    }

    /// A failure is passed over: it only means that the file will not be replaced unasked.
    pub(crate) fn remember_digest(&self, out: &Path, sha256: &str) {
        if let Some(entry) = self.entry(out, sha256).filter(|entry| !entry.exists()) {
            let _ = files::create_private_folder(files::folder_of(&entry))
                .and_then(|()| files::write(&entry, &[], Keep::Derived));
        }
    }

    /// Whether this home wrote these bytes to `out`. Git may have changed the line ends since.
    pub(crate) fn include(&self, out: &Path, old: &[u8]) -> bool {
        let has = |bytes: &[u8]| self.entry(out, &digest(bytes)).is_some_and(|it| it.is_file());
        has(old) || has(&with_bare_line_feeds(old))
    }
}

pub(crate) fn with_bare_line_feeds(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().filter(|&byte| byte != b'\r').collect()
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
