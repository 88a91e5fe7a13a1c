//! Choosing a persona's key, signing, and saving: how every operation mints a file.

use std::path::{Path, PathBuf};

use super::keys::find;
use super::{Code, Context};
use crate::identity::keystore::supplied::{self, is_supplied};
use crate::identity::keystore::{Assigned, Owner, file_stem};
pub use crate::identity::keystore::{Reuse, StoredKey};
use crate::identity::{canonical, sha256_hex};
use crate::persona::face::{self, Base, Face};
use crate::system::clock::Clock;
use crate::system::files::{self, Keep};
use crate::system::paths;
use crate::trust::mint;
pub use crate::trust::mint::Changes;
use crate::trust::provenance::{self, claimed_did, claimed_key};
use crate::{Diagnostic, Did, Error, Persona, Result, SecretKey};

/// Which key signs a persona that has none yet.
#[derive(Clone, Debug)]
pub enum Signer {
    /// An identity of its own, from the keystore.
    PerPersona(Reuse),
    /// The home's identity.
    Home,
    /// One that the user named.
    Given(StoredKey),
}

impl Signer {
    /// The key of an id, `id.fingerprint`, a did or a persona's file.
    pub fn named(context: &Context, name: &str) -> Result<Self> {
        find::named(context, name).map(Self::Given)
    }
}

/// One persona to sign.
pub(crate) struct Signing<'a> {
    pub(crate) persona: &'a Persona,
    /// Where the persona lives, or will. Its key is recorded for this file, and may lie beside it.
    pub(crate) file: Option<&'a Path>,
    /// Where the signed persona goes instead, leaving `file` as it is.
    pub(crate) copy: Option<&'a Path>,
    pub(crate) face: &'a Result<Option<Face>>,
    pub(crate) signer: &'a Signer,
    pub(crate) changes: &'a Changes,
}

/// A persona that is signed, and not yet on disk.
pub(crate) struct Signed {
    pub(crate) persona: Persona,
    /// The key that signed, or `None` if there was nothing to change.
    pub(crate) key_path: Option<PathBuf>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Signing<'_> {
    pub(crate) fn sign(&self, context: &Context) -> Result<Signed> {
        let (persona, face) = (self.persona, face::found(self.face));
        let carried = claimed_did(persona);
        let is_other_key =
            matches!(self.signer, Signer::Given(given) if Some(given.key.did()) != carried);
        let changes = with_portrait(self.changes, persona, face);
        let unchanged =
            || Ok(Signed { persona: persona.clone(), key_path: None, warnings: Vec::new() });
        if !is_other_key && changes.are_settled(persona, face) {
            return unchanged();
        }
        self.refuse_other_pictures(context)?;
        if changes.rekey {
            // A trial, since the keystore takes the file from its old key when it makes the new one.
            mint::sign(persona, &SecretKey::generate()?, face, &changes, &context.clock)?;
        }
        let Assigned { stored, note } = match self.choose(context) {
            // A portrait's pin is worth adding, and not worth failing for.
            Err(cause)
                if cause.cause() == Code::KeyNotHeld && self.changes.are_settled(persona, face) =>
            {
                return unchanged();
            }
            chosen => chosen?,
        };
        let signed = mint::sign(persona, &stored.key, face, &changes, &context.clock)?;
        let is_lent = self.copy.is_some() || matches!(self.signer, Signer::Given(_));
        if let (true, Ok(store)) = (is_lent, context.keystore()) {
            // A keystore that is mounted read-only still signs.
            store
                .lend(&stored, &self.owner(self.copy.or(self.file)))
                .or_else(|cause| if self.changes.rekey { Err(cause) } else { Ok(()) })?;
        }
        Ok(Signed {
            persona: signed,
            key_path: Some(stored.path),
            warnings: note.into_iter().chain(self.far_file_warning(context)).collect(),
        })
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

    /// Our signature lets a persona read every file that it names. Its face has a warning of its own.
    fn far_file_warning(&self, context: &Context) -> Option<Diagnostic> {
        let face = face::found(self.face).map(|face| paths::real(Path::new(&face.origin)));
        let far = context.files.far_files(self.persona).find(|far| Some(far) != face.as_ref())?;
        let message = format!("it names {}, outside the persona's folder", far.display());
        let warning = Diagnostic::new("", message).with_code(Code::FileOutsideFolder);
        Some(
            warning
                .with_fact("folder", files::folder_of(&far).display())
                .with_hint("make sure that it is one to share, or move it beside the persona"),
        )
    }

    /// Writes what [`Self::sign`] gave, unless the file has changed since it was read.
    pub(crate) fn save(&self, signed: &Signed) -> Result<()> {
        let bytes = signed.persona.to_bytes();
        match (self.copy, self.file) {
            (Some(copy), _) => files::write(copy, &bytes, Keep::Durable),
            (None, Some(file)) if signed.key_path.is_some() => {
                files::replace(file, &self.persona.to_bytes(), &bytes)
            }
            (None, _) => Ok(()),
        }
    }

    /// The key that the persona carries, or the one that it is to be given.
    fn choose(&self, context: &Context) -> Result<Assigned> {
        let plain = |stored| Assigned { stored, note: None };
        if let Signer::Given(given) = self.signer {
            return Ok(plain(given.clone()));
        }
        let owner = self.owner(self.file.or(self.copy));
        let store = || match context.supplied_keys()? {
            keys if keys.is_empty() => context.keystore(),
            _ => Err(supplied::no_key_is_made()),
        };
        match (claimed_key(self.persona), self.signer) {
            (Some(_), _) if self.changes.rekey => {
                store()?.new_key_for(&self.owner(self.copy.or(self.file))).map(plain)
            }
            (Some(Err(fault)), _) => Err(fault
                .with_code(Code::UnreadableKey)
                .with_hint("correct it, or give the persona a new identity")),
            (Some(Ok(did)), _) => self.named_key(context, &did, &owner),
            (None, Signer::PerPersona(reuse)) => store()?.key_for(&owner, *reuse),
            (None, _) => store()?.own_key_for(&owner),
        }
    }

    /// The key that the persona names, which it may have had pasted in.
    fn named_key(&self, context: &Context, did: &Did, owner: &Owner) -> Result<Assigned> {
        let found = find::of_did(context, did, self.persona.id(), self.file)?;
        let stored = found.ok_or_else(|| find::not_held(did))?;
        let note = if !is_supplied(&stored.path) {
            let store = context.keystore().ok();
            store
                .and_then(|store| store.note_on_named(&stored, owner))
                .filter(|_| !self.is_genuine())
        } else if self.is_genuine() {
            None
        } else {
            context.supplied_keys()?.allow_edit(did, owner)?
        };
        Ok(Assigned { stored, note })
    }

    /// Tells the keystore that the persona has given its old key up. Only once it is saved has it.
    pub(crate) fn abandon_old_key(&self, context: &Context, signed: &Signed) -> Result<()> {
        let [old, new] = [self.persona, &signed.persona].map(claimed_did);
        match (old.filter(|old| Some(old) != new.as_ref()), self.copy, context.keystore()) {
            (Some(old), None, Ok(store)) => store.abandon(&old, &self.owner(self.file)),
            _ => Ok(()),
        }
    }

    fn is_genuine(&self) -> bool {
        provenance::verify(self.persona, face::found(self.face)).verified().is_some()
    }

    fn owner(&self, file: Option<&Path>) -> Owner {
        Owner {
            id: file_stem(self.persona.id()),
            file: file.map_or("-".to_owned(), |file| super::shown(&paths::real(file))),
            content: sha256_hex(canonical(self.persona.value())),
        }
    }
}

/// Mints with a key that the caller holds, and no keystore. A settled persona is not signed again.
pub(crate) fn mint_with(
    persona: &Persona,
    key: &SecretKey,
    face: Option<&Face>,
    changes: &Changes,
    clock: &Clock,
) -> Result<Persona> {
    let changes = with_portrait(changes, persona, face);
    if claimed_did(persona) == Some(key.did()) && changes.are_settled(persona, face) {
        return Ok(persona.clone());
    }
    mint::sign(persona, key, face, &changes, clock)
}

/// The changes, with the pin of the portrait if they add pins or the persona has that one.
#[cfg(feature = "draw")]
fn with_portrait(changes: &Changes, persona: &Persona, face: Option<&Face>) -> Changes {
    let is_wanted = changes.add_pin || persona.fields().extension.portrait_sha256.is_some();
    let portrait =
        face.filter(|_| is_wanted).and_then(|face| crate::card::portrait_digest(persona, face));
    Changes { portrait, ..changes.clone() }
}

#[cfg(not(feature = "draw"))]
fn with_portrait(changes: &Changes, _: &Persona, _: Option<&Face>) -> Changes {
    changes.clone()
}

/// What the user should know of the face of a persona that is being signed.
pub(crate) fn face_warnings(face: &Result<Option<Face>>, signed: &Persona) -> Vec<Diagnostic> {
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
    face::found(face).and_then(|face| face.warning.clone()).into_iter().chain(not_pinned).collect()
}
