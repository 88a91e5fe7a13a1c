//! The keys in `OPENAGENT_KEYS`. They are never written to disk, and never given to a persona that
//! has no key.

use std::path::Path;

use super::bundle::{self, BundledKey};
use super::{StoredKey, file_stem, several_keys, split_name};
use crate::diagnostic::Code;
use crate::system::environment::KEYS;
use crate::system::{Environment, paths};
use crate::{Did, Error, Result};

#[derive(Default)]
pub struct SuppliedKeys(Vec<(Did, BundledKey)>);

impl SuppliedKeys {
    pub fn read(environment: &Environment) -> Result<Self> {
        let Some(text) = environment.variable(KEYS) else { return Ok(Self::default()) };
        let keys = bundle::parse(text).map_err(|error| error.about(KEYS))?;
        Ok(Self(keys.into_iter().map(|bundled| (bundled.key.did(), bundled)).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn entries<'a>(&'a self, did: &'a Did) -> impl Iterator<Item = &'a BundledKey> {
        self.0.iter().filter(move |(own, _)| own == did).map(|(_, bundled)| bundled)
    }

    pub fn find(&self, did: &Did) -> Option<StoredKey> {
        self.entries(did).next().map(stored)
    }

    /// The key of an id or of `id.fingerprint`, going by the labels.
    pub fn named(&self, name: &str) -> Result<Option<StoredKey>> {
        let (id, fingerprint) = split_name(name);
        let id = Some(file_stem(id));
        let mut keys = self.0.iter().filter(|(did, bundled)| {
            bundled.label.id == id
                && fingerprint.map_or(!bundled.label.abandoned, |it| it == did.fingerprint())
        });
        let Some((did, first)) = keys.next() else { return Ok(None) };
        if keys.any(|(other, _)| other != did) {
            return Err(several_keys(name));
        }
        Ok(Some(stored(first)))
    }

    /// The supplied key that was the home's own key in the keystore that exported it.
    pub fn own(&self) -> Option<StoredKey> {
        self.in_use().find(|bundled| bundled.label.home).map(stored)
    }

    pub fn agents_keys(&self) -> impl Iterator<Item = StoredKey> {
        self.in_use().filter(|it| !it.label.home || !it.label.made_for.is_empty()).map(stored)
    }

    fn in_use(&self) -> impl Iterator<Item = &BundledKey> {
        self.0.iter().map(|(_, bundled)| bundled).filter(|bundled| !bundled.label.abandoned)
    }

    /// Every key, with the names of the files that its record lists.
    pub fn with_file_names(&self) -> impl Iterator<Item = (StoredKey, Vec<&str>)> {
        self.0.iter().map(|(_, bundled)| {
            let files = bundled.label.made_for.iter();
            (stored(bundled), files.filter_map(|it| it.file.rsplit(['/', '\\']).next()).collect())
        })
    }

    /// Whether the record that came with a key names this file. Each CI runner checks out to a
    /// different folder, so the recorded path need only end with the file's relative path.
    pub fn signs(&self, did: &Did, file: &Path) -> bool {
        let (file, here) = (paths::real(file), paths::real(Path::new(".")));
        let depth = file.strip_prefix(here).unwrap_or(&file).iter().count();
        // Compare at least two parts: the file's name alone would match a copy in any folder.
        let ending = file.iter().rev().take(depth.max(2));
        let is_this = |recorded: &str| {
            let mut parts = recorded.rsplit(['/', '\\']);
            ending.clone().all(|part| parts.next().is_some_and(|known| part == known))
        };
        let labels = self.entries(did).map(|bundled| &bundled.label);
        labels
            .filter(|label| !label.abandoned)
            .flat_map(|it| &it.made_for)
            .any(|it| is_this(&it.file))
    }
}

fn stored(bundled: &BundledKey) -> StoredKey {
    StoredKey { key: bundled.key.clone(), path: KEYS.into() }
}

/// Whether this is the path of a key from the environment.
pub fn is_supplied(path: &Path) -> bool {
    path == Path::new(KEYS)
}

/// The error for a command that needs a new key while `OPENAGENT_KEYS` is set. A key made on a CI
/// runner would vanish with the runner, and its persona could never be signed again.
pub fn no_key_is_made() -> Error {
    Error::usage(format!("this needs a key of its own, and none is made while {KEYS} is set"))
        .with_code(Code::NoKeyMade)
        .with_hint(format!("do it where your keystore is, with {KEYS} unset, or name a key"))
}
