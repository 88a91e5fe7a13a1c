//! A record, kept in the home folder, of the cards, speech and exports written to each path.
//!
//! A file's name or format does not show who wrote it, but its digest does. A command replaces a
//! file whose digest is on record, and keeps a file that someone has edited since.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::files::{self, Keep};
use super::{Environment, paths};

pub struct Outputs {
    /// Holds a subfolder for each output path, with an empty file named after each digest.
    folder: Option<PathBuf>,
}

impl Outputs {
    pub fn of(environment: &Environment) -> Self {
        Self { folder: environment.home().ok().map(|home| home.join("exports")) }
    }

    fn entry(&self, out: &Path, sha256: &str) -> Option<PathBuf> {
        let name = digest(paths::real(out).as_os_str().as_encoded_bytes());
        Some(self.folder.as_ref()?.join(&name[..32]).join(sha256))
    }

    pub fn remember(&self, out: &Path, bytes: &[u8]) {
        self.remember_digest(out, &digest(bytes));
    }

    /// Ignores a failure to record: the only effect is that the output will not be replaced unless
    /// the user asks.
    pub fn remember_digest(&self, out: &Path, sha256: &str) {
        if let Some(entry) = self.entry(out, sha256).filter(|entry| !entry.exists()) {
            let _ = files::create_private_folder(files::folder_of(&entry))
                .and_then(|()| files::write(&entry, &[], Keep::Derived));
        }
    }

    /// Whether this home wrote these bytes to `out`. Git may have changed the line ends since.
    pub fn include(&self, out: &Path, old: &[u8]) -> bool {
        let has = |bytes: &[u8]| self.entry(out, &digest(bytes)).is_some_and(|it| it.is_file());
        has(old) || has(&with_bare_line_feeds(old))
    }
}

pub fn with_bare_line_feeds(bytes: &[u8]) -> Vec<u8> {
    bytes.iter().copied().filter(|&byte| byte != b'\r').collect()
}

fn digest(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
