//! Which key a persona is given, and which file each key is recorded for.

use std::path::Path;

use super::record::PersonaFile;
use super::{Keystore, StoredKey, file_stem};
use crate::diagnostic::Code;
use crate::text::shorten;
use crate::{Diagnostic, Did, Error, Result, SecretKey};

/// When a persona with no key may reuse the key that is recorded for its file and its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// Always. The user asked for this file to be signed, perhaps after undoing a mint.
    SameFile,
    /// Only if the persona's content is what the key was made for. The user did not ask for signing
    /// directly, and someone else may have replaced the file.
    SameContent,
    /// Never: the persona is known to be new.
    Never,
}

/// The key chosen for a persona, and any note for the user about the choice.
pub struct Assigned {
    pub stored: StoredKey,
    pub note: Option<Diagnostic>,
}

impl Keystore {
    /// The key for a persona that has none: the one recorded for its file, or else a new one.
    pub fn key_for(&self, owner: &PersonaFile, reuse: Reuse) -> Result<Assigned> {
        let _lock = self.lock()?;
        let keys = self.keys_of(&owner.id)?;
        let is_same = |known: &PersonaFile| match reuse {
            Reuse::Never => false,
            // Skip a record with no content digest. Import clears the digest, since a stranger may
            // have written the record.
            Reuse::SameFile if owner.is_file() => {
                (&known.id, &known.file) == (&owner.id, &owner.file) && !known.content.is_empty()
            }
            _ => known == owner,
        };
        let is_recorded = |stored: &&StoredKey| {
            let record = self.record(&stored.key.did());
            !record.abandoned && record.made_for.iter().any(is_same)
        };
        if let Some(stored) = keys.iter().find(is_recorded) {
            return Ok(Assigned { stored: stored.clone(), note: None });
        }
        let in_use = keys.iter().map(|stored| stored.key.did()).find(|did| !self.is_abandoned(did));
        let stored = self.create_for(owner)?;
        if owner.is_file() {
            self.forget_file(&keys, owner)?;
        }
        Ok(Assigned { stored, note: in_use.map(|taken| not_reused(&owner.id, &taken)) })
    }

    /// Creates a key to replace a persona's present key. No file is recorded for the new key until
    /// [`Self::claim`], so the old key still signs the file if the new persona is never written.
    pub fn replacement_key(&self, owner: &PersonaFile) -> Result<StoredKey> {
        let _lock = self.lock()?;
        self.create_for(&PersonaFile { file: String::new(), ..owner.clone() })
    }

    /// Records that this file holds a new persona, which must not inherit the file's earlier key.
    pub fn start_afresh(&self, owner: &PersonaFile) -> Result<()> {
        let keys = self.keys_of(&owner.id)?;
        if keys.is_empty() {
            return Ok(());
        }
        let _lock = self.lock()?;
        // Clear the content digest: the old key then signs the file only if the file names that
        // key.
        let owner = PersonaFile { content: String::new(), ..owner.clone() };
        let mut dids =
            keys.iter().map(|stored| stored.key.did()).filter(|did| self.signs(did, &owner.file));
        dids.try_for_each(|did| self.update_record(&did, |record| record.add(&owner)))
    }

    /// Records that this key signs this file from now on, and that no other key with the same id
    /// does. An abandoned key comes back into use only if `is_return`, as when the user rekeys back
    /// to that key.
    pub fn claim(&self, did: &Did, owner: &PersonaFile, is_return: bool) -> Result<()> {
        let _lock = self.lock()?;
        let is_damaged = self.intact_record(did).is_none();
        self.update_record(did, |record| {
            record.abandoned &= !is_return && !is_damaged;
            // Forget this id's files that no longer exist: the persona has moved, and a different
            // persona may later be written at the old path.
            record
                .made_for
                .retain(|it| it.id != owner.id || !it.is_file() || Path::new(&it.file).exists());
            record.add(owner);
        })?;
        let mut others = self.keys_of(&owner.id)?;
        others.retain(|stored| stored.key.did() != *did);
        self.forget_file(&others, owner)
    }

    /// Records that the persona in this file has given up its key. The key stays in use if it is
    /// also recorded for another existing file, such as the parent of a fork.
    pub fn abandon(&self, did: &Did, owner: &PersonaFile) -> Result<()> {
        let stored = self.find(did, &owner.id);
        if stored.is_none() && self.files_of(did).is_empty() {
            return Ok(());
        }
        let _lock = self.lock()?;
        let has_this_id = self.keys_of(&owner.id)?.iter().any(|key| key.key.did() == *did);
        self.update_record(did, |record| {
            let is_elsewhere =
                |known: &PersonaFile| known.file != owner.file && Path::new(&known.file).is_file();
            if has_this_id || record.made_for.iter().any(|known| known.id == owner.id) {
                record.abandoned |= !record.made_for.iter().any(is_elsewhere);
            }
            record.forget(&owner.file);
        })
    }

    /// Files a key of this keystore under the new id of its persona, so that the id finds the key.
    /// A key that is not named after one of the persona's former ids keeps its name.
    pub fn rename<'a>(
        &self,
        stored: &StoredKey,
        mut former_ids: impl Iterator<Item = &'a str>,
        id: &str,
    ) -> Result<()> {
        let (did, old) = (stored.key.did(), &stored.path);
        let is_former =
            |name: String| name != file_stem(id) && former_ids.any(|it| file_stem(it) == name);
        if !self.contains(old) || !self.id_of(old).is_some_and(is_former) {
            return Ok(());
        }
        let _lock = self.lock()?;
        self.update_record(&did, |record| {
            record.made_for.retain(|it| Path::new(&it.file).exists())
        })?;
        // A link is never made over a file, as a rename would be.
        let new = self.free_path(id, &did);
        std::fs::hard_link(old, &new)
            .and_then(|()| std::fs::remove_file(old))
            .map_err(|cause| Error::file("rename", old, cause))
    }

    fn forget_file(&self, keys: &[StoredKey], owner: &PersonaFile) -> Result<()> {
        let mut dids = keys.iter().map(|stored| stored.key.did());
        dids.try_for_each(|did| match self.signs(&did, &owner.file) {
            true => self.update_record(&did, |record| record.forget(&owner.file)),
            false => Ok(()),
        })
    }

    /// Creates a key. Writes the record first, so that an interrupt never leaves a key unrecorded.
    fn create_for(&self, owner: &PersonaFile) -> Result<StoredKey> {
        let key = SecretKey::generate()?;
        self.update_record(&key.did(), |record| record.add(owner))?;
        let path = self.free_path(&owner.id, &key.did());
        StoredKey::create(key, path)
    }
}

fn not_reused(id: &str, taken: &Did) -> Diagnostic {
    let name = format!("{}.{}", shorten(id, 60), taken.fingerprint());
    let message = format!("this file gets a key of its own, since {name} was not made for it");
    Diagnostic::new("", message).with_code(Code::KeyNotReused).with_fact("key", name)
}
