//! Choosing a persona's key, signing, and saving: how every operation mints a file.

use std::path::{Path, PathBuf};

use super::keys::find;
use super::{Code, Context};
use crate::bytes::sha256_hex;
use crate::identity::canonical;
use crate::identity::keystore::{Assigned, PersonaFile, file_stem, supplied};
pub(crate) use crate::identity::keystore::{Reuse, StoredKey};
use crate::persona::face::{Base, FaceFile};
use crate::profile::findings_on_key;
use crate::profile::verdict::Findings;
use crate::system::files::{self, Keep};
use crate::system::paths;
use crate::trust::mint;
pub(crate) use crate::trust::mint::Changes;
use crate::trust::provenance::{claimed_did, claimed_key};
use crate::{Diagnostic, Did, Error, Persona, Result, SecretKey};
use openagent_core::mint::{usable_face, with_portrait};

/// Which key signs a persona.
#[derive(Clone, Debug)]
pub(crate) enum Signer {
    /// The key that is recorded for its file, or a new one if it has none.
    Own(Reuse),
    /// One that the user named.
    Given(StoredKey),
}

/// One persona to sign.
pub(crate) struct Signing<'a> {
    pub(crate) persona: &'a Persona,
    /// Where the persona lives, or will. Its key is recorded for this file, and may lie beside it.
    pub(crate) file: Option<&'a Path>,
    /// Where the signed persona goes instead, leaving `file` as it is.
    pub(crate) copy: Option<&'a Path>,
    pub(crate) face: &'a Result<Option<FaceFile>>,
    pub(crate) signer: &'a Signer,
    pub(crate) changes: &'a Changes,
}

/// A persona that is signed, and not yet on disk.
pub(crate) struct Signed {
    pub(crate) persona: Persona,
    /// The key that signed, or `None` if there was nothing to change.
    pub(crate) key: Option<StoredKey>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Signed {
    pub(crate) fn key_path(&self) -> Option<String> {
        self.key.as_ref().map(|stored| super::shown(&stored.path))
    }
}

impl Signing<'_> {
    pub(crate) fn sign(&self, context: &Context) -> Result<Signed> {
        let (persona, face) = (self.persona, usable_face(self.persona, self.face, self.changes)?);
        let carried = claimed_did(persona);
        let given = if let Signer::Given(it) = self.signer { Some(it.key.did()) } else { None };
        if let Some(did) = given.as_ref().or(carried.as_ref().filter(|_| !self.changes.rekey)) {
            refuse_revoked(context, did)?;
        }
        let changes = with_portrait(self.changes, persona, face);
        let unchanged = || Ok(Signed { persona: persona.clone(), key: None, warnings: Vec::new() });
        if (given.is_none() || given == carried) && changes.are_already_signed(persona, face) {
            return unchanged();
        }
        self.refuse_other_pictures(context)?;
        if changes.rekey {
            // A trial, so that no key is made for a persona that cannot take it.
            mint::sign(persona, &SecretKey::generate()?, face, &changes, &context.clock)?;
        }
        let Assigned { stored, note } = match self.choose(context) {
            // A portrait's pin is worth adding, and not worth failing for.
            Err(cause)
                if cause.cause() == Code::KeyNotHeld
                    && self.changes.are_already_signed(persona, face) =>
            {
                return unchanged();
            }
            chosen => chosen?,
        };
        let persona = mint::sign(persona, &stored.key, face, &changes, &context.clock)?;
        Ok(Signed { persona, key: Some(stored), warnings: note.into_iter().collect() })
    }

    /// Through a link, the persona would be signed for the pictures beside the link.
    fn refuse_other_pictures(&self, context: &Context) -> Result<()> {
        let Some(target) = self.file.filter(|file| file.is_symlink()).map(paths::real) else {
            return Ok(());
        };
        let at_home = self.persona.clone().based_at(Base::beside(&target));
        let [own, found] = [&at_home, self.persona].map(|at| context.files.named_files(at));
        let is_other = |(own, found): (&PathBuf, &PathBuf)| {
            own.exists() && found.exists() && !files::same_file(own, found)
        };
        if !own.iter().zip(&found).any(is_other) {
            return Ok(());
        }
        let message = format!("it is a link to {}, which has other pictures", target.display());
        Err(Error::usage(message).with_hint("name that file itself"))
    }

    /// Writes what [`Self::sign`] gave, unless the file has changed since it was read.
    pub(crate) fn save(&self, signed: &Signed) -> Result<()> {
        let bytes = signed.persona.to_bytes();
        match (self.copy, self.file) {
            (Some(copy), _) => files::write(copy, &bytes, Keep::Durable),
            (None, Some(file)) if signed.key.is_some() => {
                files::replace(file, &self.persona.to_bytes(), &bytes)
            }
            (None, _) => Ok(()),
        }
    }

    /// The key that the persona carries, or the one that it is to be given.
    fn choose(&self, context: &Context) -> Result<Assigned> {
        let plain = |stored| Assigned { stored, note: None };
        let reuse = match self.signer {
            Signer::Given(given) => return Ok(plain(given.clone())),
            Signer::Own(reuse) => *reuse,
        };
        let owner = owner_of(self.persona, self.file.or(self.copy));
        let store = || match context.supplied_keys()? {
            keys if keys.is_empty() => context.keystore(),
            _ => Err(supplied::no_key_is_made()),
        };
        match claimed_key(self.persona) {
            Some(_) if self.changes.rekey => store()?.replacement_key(&owner).map(plain),
            Some(Err(fault)) => Err(fault
                .with_code(Code::UnreadableKey)
                .with_hint("correct it, or give the persona a new identity")),
            Some(Ok(did)) => self.recorded_key(context, &did).map(plain),
            None => store()?.key_for(&owner, reuse),
        }
    }

    /// The key that the persona names, if it is recorded for this file.
    fn recorded_key(&self, context: &Context, did: &Did) -> Result<StoredKey> {
        let found = find::of_did(context, did, self.persona.id(), self.file)?;
        let stored = found.ok_or_else(|| find::not_held(did))?;
        let is_recorded = find::is_recorded_for(context, did, self.file)?;
        if is_recorded { Ok(stored) } else { Err(find::not_recorded(context, &stored)) }
    }

    /// Tells the keystore which key the saved file has now, and that it has given up any other.
    /// It comes after the save, so that a failed save leaves the records true.
    pub(crate) fn record(&self, context: &Context, signed: &Signed) -> Result<()> {
        let given = if let Signer::Given(given) = self.signer { Some(given) } else { None };
        let (Some(stored), Ok(store)) = (signed.key.as_ref().or(given), context.keystore()) else {
            return Ok(());
        };
        let (did, saved) = (stored.key.did(), self.copy.or(self.file));
        let owner = owner_of(self.persona, saved);
        if let (Some(old), None) = (claimed_did(self.persona).filter(|old| *old != did), self.copy)
        {
            store.abandon(&old, &owner)?;
        }
        // A record is of no use for a key that we could not find again.
        let is_found_again = store.contains(&stored.path)
            || saved.and_then(|file| find::beside(file, &did, self.persona.id())).is_some()
            || given.is_some() && store.find(&did, self.persona.id()).is_some();
        if is_found_again && !store.signs(&did, &owner.file) {
            store.claim(&did, &owner, claimed_did(self.persona) != Some(did.clone()))?;
        }
        Ok(())
    }
}

/// How the keystore knows a persona in this file, or on standard input.
pub(super) fn owner_of(persona: &Persona, file: Option<&Path>) -> PersonaFile {
    PersonaFile {
        id: file_stem(persona.id()),
        file: file.map_or("-".to_owned(), |file| super::shown(&paths::real(file))),
        content: sha256_hex(canonical(persona.value())),
    }
}

/// Refuses a key that is revoked, or that one of the user's registries could not be asked about.
pub(super) fn refuse_revoked(context: &Context, did: &Did) -> Result<()> {
    let mut findings = Findings::default();
    findings.extend(findings_on_key(did, &context.verifier()?.registries));
    findings.judge(false).require_pass().map_err(|cause| match cause.cause() {
        Code::Revoked => may_be_yours(cause),
        _ => cause,
    })
}

pub(super) fn may_be_yours(revoked: Error) -> Error {
    revoked.with_fact("mayBeYours", true).with_hint("if the agent is yours, give it a new key")
}

/// What the user should know of the face of a persona that is being signed.
pub(crate) fn face_warnings(face: &Result<Option<FaceFile>>, signed: &Persona) -> Vec<Diagnostic> {
    let fault = match face {
        Ok(Some(face)) if !face.is_pinned_by(signed) => face.require_picture().err(),
        Ok(_) => None,
        Err(cause) => Some(cause.clone()),
    };
    let not_pinned = fault.map(|cause| {
        let put = "put the picture there and mint again, or set face.ref to `generated`";
        let hint = cause.hint().filter(|_| cause.cause() == Code::NotAPicture).unwrap_or(put);
        Diagnostic::new("", format!("the face was not pinned: {}", cause.message()))
            .with_code(cause.cause())
            .with_hint(hint)
    });
    not_pinned.into_iter().collect()
}
