//! Choosing the key that signs a persona, and minting with it.

use std::path::{Path, PathBuf};

use super::mint::{self, Changes};
use super::provenance::claimed_key;
use crate::identity::keystore::{Keystore, StoredKey, file_stem};
use crate::persona::face::Face;
use crate::system::files;
use crate::{Did, Error, Persona, Result};

/// Which key signs a persona that has none yet.
#[derive(Clone, Debug, Default)]
pub(crate) enum Signer {
    /// Its own identity, from the keystore.
    #[default]
    PerPersona,
    /// The home's identity.
    Home,
    Given(StoredKey),
}

/// A persona after minting.
pub(crate) struct Minted {
    pub(crate) persona: Persona,
    /// The key that signed, or `None` if there was nothing to change.
    pub(crate) key_path: Option<PathBuf>,
}

impl Signer {
    /// Signs in memory. `file` is where the persona lives, beside which its key may be.
    pub(crate) fn mint(
        &self,
        persona: &Persona,
        file: Option<&Path>,
        face: Option<&Face>,
        changes: &Changes,
    ) -> Result<Minted> {
        let carried = claimed_key(persona).and_then(Result::ok);
        let is_other_key = matches!(self, Self::Given(given) if Some(given.key.did()) != carried);
        if !is_other_key && changes.are_settled(persona, face) {
            return Ok(Minted { persona: persona.clone(), key_path: None });
        }
        let stored = self.choose(persona, file, changes.rekey)?;
        Ok(Minted {
            persona: mint::sign(persona, &stored.key, face, changes)?,
            key_path: Some(stored.path),
        })
    }

    /// The key that the persona carries, or the one that it is to be given.
    pub(crate) fn choose(
        &self,
        persona: &Persona,
        file: Option<&Path>,
        rekey: bool,
    ) -> Result<StoredKey> {
        if let Self::Given(given) = self {
            return Ok(given.clone());
        }
        let (store, id) = (Keystore::open()?, persona.id());
        let stored = match (claimed_key(persona), self) {
            (Some(_), _) if rekey => store.fresh(id)?,
            (Some(Err(fault)), _) => {
                return Err(fault.with_hint("correct it, or pass --rekey for a new identity"));
            }
            (Some(Ok(did)), _) => {
                beside(file, id, &did).or_else(|| store.find(&did, id)).ok_or_else(|| lost(&did))?
            }
            (None, Self::Home) => store.own()?,
            (None, _) => store.for_persona(id)?,
        };
        if stored.path == store.own_path() {
            store.claim_own(id)?;
        }
        Ok(stored)
    }
}

/// `nova.key` or `nova.persona.key` beside `nova.persona.yaml`, or one named after the id.
fn beside(file: Option<&Path>, id: &str, did: &Did) -> Option<StoredKey> {
    let file = file?;
    let stem = file.file_stem()?.to_string_lossy();
    [stem.trim_end_matches(".persona"), &stem, &file_stem(id)]
        .into_iter()
        .filter_map(|stem| StoredKey::load(files::folder_of(file).join(format!("{stem}.key"))).ok())
        .find(|stored| stored.key.did() == *did)
}

fn lost(did: &Did) -> Error {
    Error::usage(format!(
        "this persona belongs to {did}, whose key is neither beside it nor in the keystore"
    ))
    .with_hint("pass --key FILE, or --rekey to give it a new identity and a new tier")
}
