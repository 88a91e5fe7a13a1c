//! Which key a persona is given, and which file each key is recorded for.

use std::path::Path;

use super::record::Owner;
use super::{Keystore, StoredKey};
use crate::diagnostic::Code;
use crate::text::shorten;
use crate::{Diagnostic, Did, Result, SecretKey};

/// When a persona with no key in it gets the key that is recorded for its file and its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// Always. The user asked for this file to be signed, perhaps after undoing a mint.
    SameFile,
    /// Only if the persona is the very one that the key was made for. Signing is a side effect
    /// here, and someone else may have replaced the file.
    SameContent,
    /// Never: the persona is known to be new.
    Never,
}

/// A key, and what the user should know of the choice.
pub(crate) struct Assigned {
    pub(crate) stored: StoredKey,
    pub(crate) note: Option<Diagnostic>,
}

impl Keystore {
    /// The key for a persona that has none: the one recorded for its file, or else a new one.
    pub(crate) fn key_for(&self, owner: &Owner, reuse: Reuse) -> Result<Assigned> {
        let _lock = self.lock()?;
        let keys = self.keys_of(&owner.id)?;
        let is_same = |known: &Owner| match reuse {
            Reuse::Never => false,
            // An imported record has no content, since a stranger may have written it.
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
            self.take_from(&keys, owner)?;
        }
        Ok(Assigned { stored, note: in_use.map(|taken| not_reused(&owner.id, &taken)) })
    }

    /// A key to replace a persona's present one. It is recorded for no file until [`Self::claim`],
    /// so the old key still signs the file if the new persona is never written.
    pub(crate) fn replacement_key(&self, owner: &Owner) -> Result<StoredKey> {
        let _lock = self.lock()?;
        self.create_for(&Owner { file: String::new(), ..owner.clone() })
    }

    /// Notes that a new persona is in this file, so the file's earlier key is not given to it.
    #[cfg(feature = "cli")]
    pub(crate) fn start_afresh(&self, owner: &Owner) -> Result<()> {
        let keys = self.keys_of(&owner.id)?;
        if keys.is_empty() {
            return Ok(());
        }
        let _lock = self.lock()?;
        // With no content on record, the key signs the file only if the file names that key.
        let owner = Owner { content: String::new(), ..owner.clone() };
        let mut dids =
            keys.iter().map(|stored| stored.key.did()).filter(|did| self.signs(did, &owner.file));
        dids.try_for_each(|did| self.update_record(&did, |record| record.add(&owner)))
    }

    /// Records that this key signs this file from now on, and that no other key of its id does. A
    /// key that was replaced comes back into use only if `is_return`, as by a rekey to it.
    pub(crate) fn claim(&self, did: &Did, owner: &Owner, is_return: bool) -> Result<()> {
        let _lock = self.lock()?;
        let is_damaged = self.sound_record(did).is_none();
        self.update_record(did, |record| {
            record.abandoned &= !is_return && !is_damaged;
            // The persona has moved, and another may be written where it was.
            record
                .made_for
                .retain(|it| it.id != owner.id || !it.is_file() || Path::new(&it.file).exists());
            record.add(owner);
        })?;
        let mut others = self.keys_of(&owner.id)?;
        others.retain(|stored| stored.key.did() != *did);
        self.take_from(&others, owner)
    }

    /// Notes that the persona in this file has given up its key. The key stays in use if another
    /// file has it too, as the parent of a fork does.
    pub(crate) fn abandon(&self, did: &Did, owner: &Owner) -> Result<()> {
        let stored = self.find(did, &owner.id);
        if stored.is_none() && self.files_of(did).is_empty() {
            return Ok(());
        }
        let _lock = self.lock()?;
        let has_this_id = self.keys_of(&owner.id)?.iter().any(|key| key.key.did() == *did);
        self.update_record(did, |record| {
            let is_elsewhere =
                |known: &Owner| known.file != owner.file && Path::new(&known.file).is_file();
            if has_this_id || record.made_for.iter().any(|known| known.id == owner.id) {
                record.abandoned |= !record.made_for.iter().any(is_elsewhere);
            }
            record.forget(&owner.file);
        })
    }

    fn take_from(&self, keys: &[StoredKey], owner: &Owner) -> Result<()> {
        let mut dids = keys.iter().map(|stored| stored.key.did());
        dids.try_for_each(|did| match self.signs(&did, &owner.file) {
            true => self.update_record(&did, |record| record.forget(&owner.file)),
            false => Ok(()),
        })
    }

    /// The record comes first, so that an interrupt leaves no key without one.
    fn create_for(&self, owner: &Owner) -> Result<StoredKey> {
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
