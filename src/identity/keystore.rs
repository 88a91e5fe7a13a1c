//! The private keys in the home: its own identity, and one for each persona.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::{Did, SecretKey, sha256_hex};
use crate::system::{self, files};
use crate::{Error, Result};

/// A key, and the file that keeps it.
#[derive(Clone, Debug)]
pub(crate) struct StoredKey {
    pub(crate) key: SecretKey,
    pub(crate) path: PathBuf,
}

impl StoredKey {
    pub(crate) fn load(path: impl Into<PathBuf>) -> Result<Self> {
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

pub(crate) struct Keystore {
    home: PathBuf,
}

impl Keystore {
    pub(crate) fn open() -> Result<Self> {
        Ok(Self { home: system::home()? })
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

    /// Held while deciding who gets which key, so that racing processes agree.
    fn lock(&self) -> Result<File> {
        files::create_private_folder(&self.folder())?;
        files::lock(&self.home.join("keys.lock"))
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
        let _lock = if self.own_path().exists() { None } else { Some(self.lock()?) };
        self.own_while_locked()
    }

    fn own_while_locked(&self) -> Result<StoredKey> {
        if self.own_path().exists() {
            StoredKey::load(self.own_path())
        } else {
            StoredKey::create_pair(&self.home.join("agent"))
        }
    }

    /// The persona's identity, created if absent. The first persona takes the home's own.
    pub(crate) fn for_persona(&self, id: &str) -> Result<StoredKey> {
        let path = self.path_for(id, "");
        let _lock = if path.exists() { None } else { Some(self.lock()?) };
        if path.exists() {
            StoredKey::load(path)
        } else if self.persona_keys().next().is_none() {
            StoredKey::create(self.own_while_locked()?.key, path)
        } else {
            StoredKey::create(SecretKey::generate()?, path)
        }
    }

    /// Notes that a persona signs with the home's own key, so that no other is given it later.
    pub(crate) fn claim_own(&self, id: &str) -> Result<()> {
        let is_unclaimed = || self.persona_keys().next().is_none();
        if is_unclaimed() {
            let _lock = self.lock()?;
            if is_unclaimed() {
                StoredKey::create(self.own_while_locked()?.key, self.path_for(id, ""))?;
            }
        }
        Ok(())
    }

    /// A key never used before. An earlier key for this id keeps its file.
    pub(crate) fn fresh(&self, id: &str) -> Result<StoredKey> {
        let _lock = self.lock()?;
        let key = SecretKey::generate()?;
        let mut path = self.path_for(id, "");
        if path.exists() {
            path = self.path_for(id, &format!(".{}", key.did().fingerprint()));
        }
        StoredKey::create(key, path)
    }

    /// The key of `did`, wherever it is in the store: the persona may have been renamed.
    pub(crate) fn find(&self, did: &Did, id: &str) -> Option<StoredKey> {
        let rekeyed = self.path_for(id, &format!(".{}", did.fingerprint()));
        [self.path_for(id, ""), rekeyed, self.own_path()]
            .into_iter()
            .chain(self.persona_keys())
            .filter_map(|path| StoredKey::load(path).ok())
            .find(|stored| stored.key.did() == *did)
    }

    /// The key that `--as` names: an id, or `id.fingerprint` where an id has had several.
    pub(crate) fn named(&self, name: &str) -> Result<StoredKey> {
        let stem =
            |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let wanted = file_stem(&name.replace('·', "."));
        let is_candidate =
            |path: &PathBuf| stem(path) == wanted || stem(path).starts_with(&format!("{wanted}."));
        let mut found: Vec<PathBuf> = self.persona_keys().filter(is_candidate).collect();
        if let Some((id, fingerprint)) = wanted.split_once('.') {
            let original = self.path_for(id, "");
            if SecretKey::load(&original).is_ok_and(|key| key.did().fingerprint() == fingerprint) {
                found.push(original);
            }
        }
        match found.as_slice() {
            [only] => StoredKey::load(only),
            [] => Err(Error::usage(format!("the keystore has no key for '{name}'"))
                .with_hint("`openagent keys` lists them")),
            _ => Err(Error::usage(format!("'{name}' has had several keys"))
                .with_hint(format!("name one as {name}.FINGERPRINT; `openagent keys` lists them"))),
        }
    }
}

/// An id as part of a file name. Ids have no length limit, and file names do.
pub(crate) fn file_stem(id: &str) -> String {
    const LONGEST: usize = 160;
    if id.len() <= LONGEST {
        return id.to_owned();
    }
    format!("{}-{}", &id[..id.floor_char_boundary(LONGEST - 17)], &sha256_hex(id)[..16])
}
