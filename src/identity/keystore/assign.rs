//! Which key a persona that has none is given. An existing key signs only the file it was made for.

use std::path::Path;

use super::record::Owner;
use super::{Keystore, StoredKey};
use crate::diagnostic::Code;
use crate::text::shorten;
use crate::{Diagnostic, Did, Result, SecretKey};

/// How far the user has asked for a key that exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reuse {
    /// The persona is known to be new.
    Never,
    /// Signing is a side effect: only the key made for this very content, in this file.
    SameContent,
    /// Signing was asked for: the key made for this file, or one with no record.
    SameFile,
}

/// A key, and what the user should know of the choice.
pub(crate) struct Assigned {
    pub(crate) stored: StoredKey,
    pub(crate) note: Option<Diagnostic>,
}

impl Keystore {
    /// The persona's identity, created if absent. The first persona takes the home's own.
    pub(crate) fn key_for(&self, owner: &Owner, reuse: Reuse) -> Result<Assigned> {
        let _lock = self.lock()?;
        self.key_for_while_locked(owner, reuse)
    }

    fn key_for_while_locked(&self, owner: &Owner, reuse: Reuse) -> Result<Assigned> {
        let keys = self.keys_of(&owner.id)?;
        let is_same = |known: &Owner| match reuse {
            Reuse::Never => false,
            Reuse::SameContent => known == owner,
            Reuse::SameFile => {
                known.id == owner.id && (known.file == owner.file || has_moved(known, owner))
            }
        };
        let mut unrecorded = Vec::new();
        for stored in &keys {
            let record = self.record(&stored.key.did());
            if !record.abandoned && record.made_for.iter().any(is_same) {
                let is_new_input = owner.file == "-" && !record.made_for.contains(owner);
                let note = is_new_input.then(|| of_earlier_input(&stored.path));
                return Ok(self.assign(stored.clone(), owner, note));
            }
            unrecorded.extend(record.is_silent_on(&owner.id).then_some(stored));
        }
        // With several, the id was rekeyed, and nothing says which key is still in use.
        if let ([only], Reuse::SameFile) = (unrecorded.as_slice(), reuse)
            && only.path == self.path_for(&owner.id, "")
        {
            return Ok(self.assign((*only).clone(), owner, Some(adopted(&only.path))));
        }
        if self.persona_keys().next().is_none() {
            let is_new = !self.own_path().exists();
            if is_new || reuse == Reuse::SameFile {
                let own = self.own_while_locked()?;
                let note = (!is_new).then(|| adopted(&own.path));
                return Ok(Assigned { stored: self.create_for(own.key, owner)?, note });
            }
        }
        let note = keys.first().map(|taken| not_reused(&owner.id, &taken.key.did()));
        Ok(Assigned { stored: self.create_new_for(&keys, owner)?, note })
    }

    /// The home's own key, unless it was abandoned or already signs this id in another file.
    pub(crate) fn own_key_for(&self, owner: &Owner) -> Result<Assigned> {
        let _lock = self.lock()?;
        let is_new = !self.own_path().exists();
        let own = self.own_while_locked()?;
        let (did, id) = (own.key.did(), &owner.id);
        let record = self.record(&did);
        let is_this_file =
            record.made_for.iter().any(|known| known.file == owner.file || has_moved(known, owner));
        if record.abandoned || !record.is_silent_on(id) && !is_this_file {
            let Assigned { stored, note } = self.key_for_while_locked(owner, Reuse::SameFile)?;
            // That note offers the key again, and an abandoned one may have leaked.
            let note = if record.abandoned { note } else { Some(not_reused(id, &did)) };
            return Ok(Assigned { stored, note });
        }
        let note = (!is_new && record.made_for.is_empty()).then(|| adopted(&own.path));
        // This fails only where the keystore is read-only, and so can give no other file the key.
        let _ = self.claim_own(&own, owner);
        Ok(self.assign(own, owner, note))
    }

    /// A key never used before. Any earlier key of this id keeps its file.
    pub(crate) fn new_key_for(&self, owner: &Owner) -> Result<StoredKey> {
        let _lock = self.lock()?;
        self.create_new_for(&self.keys_of(&owner.id)?, owner)
    }

    /// Notes that the persona in this file has given up its key. A fork takes nothing from its
    /// parent, and one of the personas that share a key nothing from the rest.
    pub(crate) fn abandon(&self, did: &Did, owner: &Owner) -> Result<()> {
        let Some(stored) = self.find(did, &owner.id) else { return Ok(()) };
        let _lock = self.lock()?;
        let has_this_id = self.keys_of(&owner.id)?.iter().any(|key| key.path == stored.path);
        self.update_record(did, |record| {
            let is_elsewhere = |known: &Owner| known.file != owner.file && is_there(known);
            if has_this_id || record.made_for.iter().any(|known| known.id == owner.id) {
                record.abandoned |= !record.made_for.iter().any(is_elsewhere);
            }
            record.forget(&owner.file);
        })
    }

    /// Records that a key of the store signs this file from now on.
    pub(crate) fn lend(&self, stored: &StoredKey, owner: &Owner) -> Result<()> {
        if self.contains(&stored.path) {
            let _lock = self.lock()?;
            self.claim_own(stored, owner)?;
            self.update_record(&stored.key.did(), |record| record.add(owner))?;
        }
        Ok(())
    }

    /// For a persona that names a key of the store: a note if the key was not made for its file.
    /// If that file has gone, the persona has moved, and the record follows it.
    pub(crate) fn note_on_named(&self, stored: &StoredKey, owner: &Owner) -> Option<Diagnostic> {
        let made_for = self.record(&stored.key.did()).made_for;
        if !self.contains(&stored.path) || made_for.iter().any(|known| known.file == owner.file) {
            return None;
        }
        let mut others: Vec<&Owner> =
            made_for.iter().filter(|known| !known.file.is_empty()).collect();
        others.sort_by_key(|known| known.id != owner.id);
        let note = others
            .first()
            .map_or_else(|| adopted(&stored.path), |known| of_another_file(&known.file));
        if !others.iter().any(|known| known.id == owner.id && is_there(known)) {
            // A keystore that is mounted read-only still signs.
            let _ = self.lend(stored, owner).and_then(|()| {
                let _lock = self.lock()?;
                self.update_record(&stored.key.did(), |record| {
                    record.made_for.retain(|known| known.id != owner.id || known == owner);
                })
            });
        }
        Some(note)
    }

    /// Files the home's own key under its first persona, so that no other is given it later.
    fn claim_own(&self, stored: &StoredKey, owner: &Owner) -> Result<()> {
        if stored.path == self.own_path() && self.persona_keys().next().is_none() {
            self.create_for(stored.key.clone(), owner)?;
        }
        Ok(())
    }

    fn assign(&self, stored: StoredKey, owner: &Owner, note: Option<Diagnostic>) -> Assigned {
        // A keystore that is mounted read-only still signs.
        let _ = self.update_record(&stored.key.did(), |record| record.add(owner));
        Assigned { stored, note }
    }

    /// A new key, which takes this file over from any earlier key of the id.
    fn create_new_for(&self, earlier: &[StoredKey], owner: &Owner) -> Result<StoredKey> {
        for did in earlier.iter().map(|stored| stored.key.did()) {
            if self.record(&did).made_for.iter().any(|known| known.file == owner.file) {
                self.update_record(&did, |record| record.forget(&owner.file))?;
            }
        }
        self.create_for(SecretKey::generate()?, owner)
    }

    /// The record comes first, so that an interrupt leaves no key without one.
    fn create_for(&self, key: SecretKey, owner: &Owner) -> Result<StoredKey> {
        self.update_record(&key.did(), |record| record.add(owner))?;
        let path = self.free_path(&owner.id, &key.did());
        StoredKey::create(key, path)
    }

    fn contains(&self, key_file: &Path) -> bool {
        key_file == self.own_path() || key_file.starts_with(self.folder())
    }
}

fn is_there(owner: &Owner) -> bool {
    Path::new(&owner.file).is_file()
}

/// The same persona, whose file is no longer where it was.
fn has_moved(known: &Owner, owner: &Owner) -> bool {
    known.content == owner.content && Path::new(&known.file).is_absolute() && !is_there(known)
}

fn of_another_file(file: &str) -> Diagnostic {
    Diagnostic::new("", format!("this file names your key, which was made for {file}"))
        .with_code(Code::KeyOfAnotherFile)
        .with_hint("anyone can paste a public key: if you did not write this file, do not share it")
}

fn of_earlier_input(path: &Path) -> Diagnostic {
    let message =
        format!("signed with {}, which was made for earlier input with this id", path.display());
    Diagnostic::new("", message).with_hint("if this is another agent, save it, and mint the file")
}

fn adopted(path: &Path) -> Diagnostic {
    let message = format!(
        "signed with the existing key {}, which had no record of a file and is now this one's",
        path.display()
    );
    Diagnostic::new("", message)
        .with_code(Code::KeyAdopted)
        .with_hint("if this is another agent, give it a new identity")
}

fn not_reused(id: &str, taken: &Did) -> Diagnostic {
    let name = format!("{}.{}", shorten(id, 60), taken.fingerprint());
    let message = format!("this file gets a key of its own, since {name} was not made for it");
    Diagnostic::new("", message).with_code(Code::KeyNotReused).with_fact("key", name)
}
