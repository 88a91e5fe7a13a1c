//! The private keys in the home: its own identity, and one for each persona.

mod assign;
#[cfg(feature = "cli")]
pub(crate) mod backup;
pub(crate) mod bundle;
mod record;
pub(crate) mod supplied;

use std::fs::File;
use std::path::{Path, PathBuf};

pub(crate) use self::assign::Assigned;
pub use self::assign::Reuse;
pub(crate) use self::record::Owner;
use super::{Did, SecretKey, sha256_hex};
use crate::diagnostic::Code;
use crate::system::{Environment, files, git};
use crate::{Error, Result};

/// The id of an imported key that brings none that can name a file.
const UNNAMED: &str = "imported";

/// A key, and the file that keeps it: `-` for standard input, or the name of a variable.
#[derive(Clone, Debug)]
pub struct StoredKey {
    pub(crate) key: SecretKey,
    pub(crate) path: PathBuf,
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
    pub(crate) fn create_pair(prefix: &Path) -> Result<Self> {
        let stored = Self::create(SecretKey::generate()?, files::with_suffix(prefix, ".key"))?;
        let public = format!("{}\n", stored.key.did().pem());
        files::write(&files::with_suffix(prefix, ".pub"), public.as_bytes(), files::Keep::Durable)?;
        Ok(stored)
    }
}

#[derive(Debug)]
pub(crate) struct Keystore {
    home: PathBuf,
}

impl Keystore {
    pub(crate) fn open(environment: &Environment) -> Result<Self> {
        Ok(Self { home: environment.home()? })
    }

    /// Removes the temporary copies of keys that a killed run left behind.
    pub(crate) fn tidy(&self) {
        files::remove_stale_secrets(&self.home);
        files::remove_stale_secrets(&self.folder());
    }

    pub(crate) fn own_path(&self) -> PathBuf {
        self.home.join("agent.key")
    }

    fn folder(&self) -> PathBuf {
        self.home.join("keys")
    }

    fn path_for(&self, id: &str, suffix: &str) -> PathBuf {
        self.folder().join(format!("{}{suffix}.key", file_stem(id)))
    }

    /// Where a key of this id goes: the id's own name, unless that is taken.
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
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        let mut paths: Vec<PathBuf> = self.persona_keys().collect();
        paths.sort();
        Some(self.own_path()).filter(|own| own.exists()).into_iter().chain(paths).collect()
    }

    /// The home's own identity, created if absent.
    pub(crate) fn own(&self) -> Result<StoredKey> {
        let _lock = if self.own_path().exists() { None } else { self.lock()? };
        if self.own_path().exists() {
            StoredKey::load(self.own_path())
        } else {
            StoredKey::create_pair(&self.home.join("agent"))
        }
    }

    /// The key of each agent that has not given it up. A key may be listed twice: an earlier
    /// release gave the first persona the home's own.
    pub(crate) fn agents_keys(&self) -> Vec<StoredKey> {
        let is_an_agents = |stored: &StoredKey| {
            let record = self.record(&stored.key.did());
            let has_id = self.id_of(&stored.path).is_some_and(|id| id != UNNAMED);
            record.is_in_use() && (has_id || record.made_for.iter().any(|it| !it.file.is_empty()))
        };
        let keys = self.paths().into_iter().filter_map(|path| StoredKey::load(path).ok());
        keys.filter(is_an_agents).collect()
    }

    /// The id in a key file's name. The home's own key has none.
    pub(crate) fn id_of(&self, path: &Path) -> Option<String> {
        let id = path.file_name()?.to_str()?.split('.').next()?;
        (path != self.own_path() && is_file_id(id)).then(|| id.to_owned())
    }

    pub(crate) fn contains(&self, key_file: &Path) -> bool {
        files::same_file(key_file, &self.own_path())
            || files::same_file(files::folder_of(key_file), &self.folder())
    }

    /// Whether a persona gave this key up for a new one.
    pub(crate) fn is_abandoned(&self, did: &Did) -> bool {
        self.record(did).abandoned
    }

    /// The files that a key is recorded as signing.
    pub(crate) fn files_of(&self, did: &Did) -> Vec<String> {
        let files = self.record(did).made_for.into_iter().map(|owner| owner.file);
        files.filter(|file| !file.is_empty()).collect()
    }

    /// Whether a key is on record as an identity of this id.
    pub(crate) fn was_made_for(&self, did: &Did, id: &str) -> bool {
        self.record(did).made_for.iter().any(|owner| owner.id == file_stem(id))
    }

    /// Whether a key is on record for this file, and has not been given up.
    pub(crate) fn signs(&self, did: &Did, file: &str) -> bool {
        let record = self.record(did);
        !record.abandoned && record.made_for.iter().any(|it| it.is_file() && it.file == file)
    }

    /// The keys that were made for an id, the first one first.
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
    pub(crate) fn find(&self, did: &Did, id: &str) -> Option<StoredKey> {
        let rekeyed = self.path_for(id, &format!(".{}", did.fingerprint()));
        // With no id to go by, a key that is both a persona's and the home's is the persona's.
        let likely = (!id.is_empty()).then(|| [self.path_for(id, ""), rekeyed, self.own_path()]);
        likely
            .into_iter()
            .flatten()
            .chain(self.persona_keys())
            .chain([self.own_path()])
            .filter_map(|path| StoredKey::load(path).ok())
            .find(|stored| stored.key.did() == *did)
    }

    /// The key that an id has in use, or the key `id.fingerprint`. A namesake that is minted later
    /// does not change what the id means.
    pub(crate) fn named(&self, name: &str) -> Result<StoredKey> {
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
        // Without records, nothing says that a later key did not replace the first.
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

/// `id` or `id.fingerprint`.
fn split_name(name: &str) -> (&str, Option<&str>) {
    name.split_once(['.', '·']).map_or((name, None), |(id, fingerprint)| (id, Some(fingerprint)))
}

fn several_keys(id: &str) -> Error {
    Error::usage(format!("you hold several keys with the id '{id}'"))
        .with_code(Code::SeveralKeys)
        .with_hint(format!("name the persona's file, or one key as {id}.FINGERPRINT"))
}

/// An id as part of a file name. Ids have no length limit, and file names do.
pub(crate) fn file_stem(id: &str) -> String {
    const LONGEST: usize = 160;
    if id.len() <= LONGEST {
        return id.to_owned();
    }
    format!("{}-{}", &id[..id.floor_char_boundary(LONGEST - 17)], &sha256_hex(id)[..16])
}
