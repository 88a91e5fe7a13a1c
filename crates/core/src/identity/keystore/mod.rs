//! The private keys in the home: its own identity, and one for each persona.

mod assign;
#[cfg(feature = "key-formats")]
pub mod backup;
pub mod bundle;
mod record;
pub mod supplied;

use std::fs::File;
use std::path::{Path, PathBuf};

pub use self::assign::Assigned;
pub use self::assign::Reuse;
pub use self::record::PersonaFile;
use super::{Did, SecretKey};
use crate::bytes::sha256_hex;
use crate::diagnostic::Code;
use crate::system::{Environment, files, git};
use crate::{Error, Result};

/// The id given to an imported key whose own id is missing or cannot be used in a file name.
const UNNAMED: &str = "imported";

/// A key and the path of its file. The path is `-` for standard input, or the variable's name for a
/// key from the environment.
#[derive(Clone, Debug)]
pub struct StoredKey {
    /// The private key.
    pub key: SecretKey,
    /// Where it is kept.
    pub path: PathBuf,
}

impl StoredKey {
    /// Reads a key file that the user named.
    pub fn load(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        Ok(Self { key: SecretKey::load(&path)?, path })
    }

    fn create(key: SecretKey, path: PathBuf) -> Result<Self> {
        key.save(&path)?;
        Ok(Self { key, path })
    }

    /// Creates `PREFIX.key` and `PREFIX.pub`.
    #[doc(hidden)]
    pub fn create_pair(prefix: &Path) -> Result<Self> {
        let stored = Self::create(SecretKey::generate()?, files::with_suffix(prefix, ".key"))?;
        let public = format!("{}\n", stored.key.did().pem());
        files::write(&files::with_suffix(prefix, ".pub"), public.as_bytes(), files::Keep::Durable)?;
        Ok(stored)
    }
}

#[derive(Debug)]
pub struct Keystore {
    home: PathBuf,
}

impl Keystore {
    pub fn open(environment: &Environment) -> Result<Self> {
        Ok(Self { home: environment.home()? })
    }

    /// Removes the temporary copies of keys that a killed run left behind.
    pub fn tidy(&self) {
        files::remove_stale_secrets(&self.home);
        files::remove_stale_secrets(&self.folder());
    }

    pub fn own_path(&self) -> PathBuf {
        self.home.join("agent.key")
    }

    fn folder(&self) -> PathBuf {
        self.home.join("keys")
    }

    fn path_for(&self, id: &str, suffix: &str) -> PathBuf {
        self.folder().join(format!("{}{suffix}.key", file_stem(id)))
    }

    /// The path for a new key: `ID.key`, or `ID.FINGERPRINT.key` if the first name is taken.
    fn free_path(&self, id: &str, did: &Did) -> PathBuf {
        let first = self.path_for(id, "");
        if first.exists() { self.path_for(id, &format!(".{}", did.fingerprint())) } else { first }
    }

    /// Held while deciding who gets which key, so that racing processes agree. A keystore that is
    /// mounted read-only has no lock, and needs none.
    fn lock(&self) -> Result<Option<File>> {
        if !self.home.is_dir() {
            files::create_private_folder(&self.home)?;
        }
        let lock = files::create_private_folder(&self.folder())
            .and_then(|()| files::lock(&self.home.join("keys.lock")));
        if lock.is_ok() {
            git::ignore(&self.own_path()).and_then(|_| git::ignore(&self.folder()))?;
        }
        Ok(lock.ok())
    }

    fn persona_keys(&self) -> impl Iterator<Item = PathBuf> + use<> {
        let paths = files::list(&self.folder()).into_iter().flatten();
        paths.filter(|path| path.extension() == Some("key".as_ref()))
    }

    /// Every key file: the home's own, then the personas' in order.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.persona_keys().collect();
        paths.sort();
        Some(self.own_path()).filter(|own| own.exists()).into_iter().chain(paths).collect()
    }

    /// The home's own identity, created if absent.
    pub fn own(&self) -> Result<StoredKey> {
        let _lock = if self.own_path().exists() { None } else { self.lock()? };
        if self.own_path().exists() {
            StoredKey::load(self.own_path())
        } else {
            StoredKey::create_pair(&self.home.join("agent"))
        }
    }

    /// The key of each agent, except keys that are no longer in use. A key may be listed twice,
    /// since in older keystores the first persona shares the home's own key.
    pub fn agents_keys(&self) -> Vec<StoredKey> {
        let is_an_agents = |stored: &StoredKey| {
            let record = self.record(&stored.key.did());
            let has_id = self.id_of(&stored.path).is_some_and(|id| id != UNNAMED);
            record.is_in_use() && (has_id || record.made_for.iter().any(|it| !it.file.is_empty()))
        };
        let keys = self.paths().into_iter().filter_map(|path| StoredKey::load(path).ok());
        keys.filter(is_an_agents).collect()
    }

    /// The id in a key file's name. The home's own key has none.
    pub fn id_of(&self, path: &Path) -> Option<String> {
        let id = path.file_name()?.to_str()?.split('.').next()?;
        (path != self.own_path() && is_file_id(id)).then(|| id.to_owned())
    }

    pub fn contains(&self, key_file: &Path) -> bool {
        files::same_file(key_file, &self.own_path())
            || files::same_file(files::folder_of(key_file), &self.folder())
    }

    /// Whether a persona gave this key up for a new one.
    pub fn is_abandoned(&self, did: &Did) -> bool {
        self.record(did).abandoned
    }

    /// The files that a key is recorded as signing.
    pub fn files_of(&self, did: &Did) -> Vec<String> {
        let files = self.record(did).made_for.into_iter().map(|owner| owner.file);
        files.filter(|file| !file.is_empty()).collect()
    }

    /// Whether a key is on record as an identity of this id.
    pub fn was_made_for(&self, did: &Did, id: &str) -> bool {
        self.record(did).made_for.iter().any(|owner| owner.id == file_stem(id))
    }

    /// Whether a key is on record for this file, and has not been given up.
    pub fn signs(&self, did: &Did, file: &str) -> bool {
        let record = self.record(did);
        !record.abandoned && record.made_for.iter().any(|it| it.is_file() && it.file == file)
    }

    /// The keys that were made for an id, starting with the original key in `ID.key`.
    fn keys_of(&self, id: &str) -> Result<Vec<StoredKey>> {
        let first = self.path_for(id, "");
        if !first.exists() {
            return Ok(Vec::new());
        }
        let later =
            self.later_keys_of(id).into_iter().filter_map(|path| StoredKey::load(path).ok());
        Ok(std::iter::once(StoredKey::load(first)?).chain(later).collect())
    }

    fn later_keys_of(&self, id: &str) -> Vec<PathBuf> {
        let prefix = format!("{}.", file_stem(id));
        let is_later = |path: &PathBuf| {
            path.file_stem().is_some_and(|stem| stem.to_string_lossy().starts_with(&prefix))
        };
        let mut paths: Vec<PathBuf> = self.persona_keys().filter(is_later).collect();
        paths.sort();
        paths
    }

    /// The key of `did`, wherever it is in the store: the persona may have been renamed.
    pub fn find(&self, did: &Did, id: &str) -> Option<StoredKey> {
        let rekeyed = self.path_for(id, &format!(".{}", did.fingerprint()));
        // Try the likely files first. With no id, the personas' keys come before the home's own, so
        // a key that is stored in both places counts as the persona's.
        let likely = (!id.is_empty()).then(|| [self.path_for(id, ""), rekeyed, self.own_path()]);
        likely
            .into_iter()
            .flatten()
            .chain(self.persona_keys())
            .chain([self.own_path()])
            .filter_map(|path| StoredKey::load(path).ok())
            .find(|stored| stored.key.did() == *did)
    }

    /// Finds a key by `id.fingerprint`, or by `id` alone for the key that the id has in use.
    /// Minting another persona with the same id later does not change which key `id` finds.
    pub fn named(&self, name: &str) -> Result<StoredKey> {
        let (id, fingerprint) = split_name(name);
        let absent = || {
            Error::usage(format!("the keystore has no key for '{name}'")).with_code(Code::NoSuchKey)
        };
        if id.contains(['/', '\\']) {
            return Err(absent());
        }
        let first = Some(self.path_for(id, "")).filter(|path| path.exists());
        let paths = first.into_iter().chain(self.later_keys_of(id));
        let mut keys = paths.map(StoredKey::load).collect::<Result<Vec<_>>>()?;
        if let Some(fingerprint) = fingerprint {
            keys.retain(|stored| stored.key.did().fingerprint() == fingerprint);
        }
        if keys.len() > 1 {
            keys.retain(|stored| self.record(&stored.key.did()).is_in_use());
        }
        // Choose the first key only if each later key is recorded for a file. A later key with no
        // such record may have replaced the first.
        let has_record = |stored: &StoredKey| !self.files_of(&stored.key.did()).is_empty();
        match keys.as_slice() {
            [] => Err(absent()),
            [only] => Ok(only.clone()),
            [first, later @ ..]
                if first.path == self.path_for(id, "") && later.iter().all(has_record) =>
            {
                Ok(first.clone())
            }
            _ => Err(several_keys(name)),
        }
    }
}

/// Whether an id from a backup is one that we could have put in a file's name.
fn is_file_id(id: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    !id.is_empty() && id.chars().all(is_plain) && file_stem(id) == id
}

/// Splits `id.fingerprint` into its two parts. A bare `id` has no fingerprint.
fn split_name(name: &str) -> (&str, Option<&str>) {
    name.split_once(['.', '·']).map_or((name, None), |(id, fingerprint)| (id, Some(fingerprint)))
}

fn several_keys(id: &str) -> Error {
    Error::usage(format!("you hold several keys with the id '{id}'"))
        .with_code(Code::SeveralKeys)
        .with_hint(format!("name the persona's file, or one key as {id}.FINGERPRINT"))
}

/// Whether Windows takes a file of this lower-case name, with any extension, for a device.
pub fn is_windows_device(name: &str) -> bool {
    matches!(
        name.as_bytes(),
        b"con"
            | b"prn"
            | b"aux"
            | b"nul"
            | [b'c', b'o', b'm', b'0'..=b'9']
            | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// An id as part of a file name. Ids have no length limit, and file names do.
pub fn file_stem(id: &str) -> String {
    const LONGEST: usize = 160;
    if cfg!(windows) && is_windows_device(id) {
        return format!("{id}_");
    } else if id.len() <= LONGEST {
        return id.to_owned();
    }
    format!("{}-{}", &id[..id.floor_char_boundary(LONGEST - 17)], &sha256_hex(id)[..16])
}
