//! Making a key pair, and listing the keystore.

pub mod find;
#[cfg(feature = "cli")]
pub mod transfer;

use std::path::Path;

use serde::Serialize;

pub use self::find::named;
use super::{Context, shown};
pub use crate::identity::keystore::StoredKey;
use crate::system::{files, git};
use crate::{Did, Error, Result, SecretKey, Tier};

/// A public key, and what it rolls.
#[derive(Clone, Serialize)]
pub struct Identity {
    /// The key's did.
    pub did: Did,
    /// The six characters that tell this key from others at a glance.
    pub fingerprint: String,
    /// The tier that the key gives.
    pub tier: Tier,
}

impl Identity {
    pub(crate) fn of(did: Did) -> Self {
        Self { fingerprint: did.fingerprint(), tier: Tier::rolled_by(&did), did }
    }
}

/// A key that was just made.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct KeyPair {
    /// The key's did, fingerprint and tier.
    #[serde(flatten)]
    pub identity: Identity,
    /// The private key's file.
    pub key_path: String,
    /// The public key's file.
    pub public_key_path: String,
    /// The `.gitignore` that keeps the private key out of a commit, in a git work tree.
    pub ignored_by: Option<String>,
}

/// A file of the keystore.
#[derive(Serialize)]
pub struct Entry {
    /// `None` for the home's own key.
    pub id: Option<String>,
    /// The key, or why it cannot be read.
    #[serde(flatten)]
    pub content: Content,
    /// The key's file.
    pub path: String,
}

/// What a file in the keystore holds.
#[derive(Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Content {
    /// A private key.
    Key {
        /// The key's did, fingerprint and tier.
        #[serde(flatten)]
        identity: Identity,
        /// The files that it signs.
        made_for: Vec<String>,
        /// Whether a newer key has replaced this one.
        abandoned: bool,
    },
    /// Something else.
    Unreadable {
        /// Why it is no key.
        error: String,
    },
}

/// Writes `PREFIX.key` and `PREFIX.pub`.
pub fn generate(prefix: &Path) -> Result<KeyPair> {
    let [secret, public] = [".key", ".pub"].map(|suffix| files::with_suffix(prefix, suffix));
    if let Some(taken) = [&secret, &public].into_iter().find(|path| path.symlink_metadata().is_ok())
    {
        let message = format!("{} exists, and a key is never overwritten", taken.display());
        return Err(Error::usage(message).with_hint("choose another name"));
    }
    let ignored_by = prepare_for_key(&secret)?;
    let identity = Identity::of(StoredKey::create_pair(prefix)?.key.did());
    Ok(KeyPair { identity, key_path: shown(&secret), public_key_path: shown(&public), ignored_by })
}

/// Before a private key is written outside the keystore. Returns the `.gitignore` that lists it.
fn prepare_for_key(file: &Path) -> Result<Option<String>> {
    files::remove_stale_secrets(files::folder_of(file));
    Ok(git::ignore(file)?.as_deref().map(shown))
}

/// Each key in the home's keystore.
pub fn list(context: &Context) -> Result<Vec<Entry>> {
    let store = context.keystore()?;
    let entry = |path: &Path| {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let content = match SecretKey::load(path).map(|key| key.did()) {
            Ok(did) => Content::Key {
                made_for: store.files_of(&did),
                abandoned: store.is_abandoned(&did),
                identity: Identity::of(did),
            },
            Err(fault) => Content::Unreadable { error: fault.to_string() },
        };
        let id = stem.split('.').next().filter(|_| path != store.own_path());
        Entry { id: id.map(str::to_owned), content, path: shown(path) }
    };
    Ok(store.paths().iter().map(|path| entry(path)).collect())
}
