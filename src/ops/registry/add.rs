//! Adding personas to a registry, with nothing private in the copies.

use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use crate::card::private::public_face;
use crate::ops::{Context, Input, Outcome, signing};
use crate::persona::face::Reference;
use crate::trust::provenance;
use crate::trust::registry::publish::{Listing, RegistryFolder};
use crate::{Diagnostic, Did, Result};

/// A registry that personas are being added to, from any number of threads.
pub struct Additions(Mutex<RegistryFolder>);

/// One new member.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Added {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The id that the registry lists it under.
    pub slug: String,
    /// The key's did.
    pub did: Did,
    /// Whether it is listed without being Mythical.
    pub list_only: bool,
}

impl Additions {
    /// Opens the registry in a folder, and locks it against other writers.
    pub fn open(folder: &Path) -> Result<Self> {
        RegistryFolder::open(folder).map(Mutex::new).map(Self)
    }

    /// Verifies a persona, lists it, and copies it into the registry. [`Self::finish`] saves the index.
    pub fn add(
        &self,
        context: &Context,
        input: &Input,
        listing: Listing,
    ) -> Result<Outcome<Added>> {
        let persona = input.public_persona()?;
        let mut face = context.face(&persona);
        // A registry that cannot be asked is no bar here: until it is signed again, the one that is
        // being edited is such a registry.
        let did = provenance::verify_with(&persona, &face).require()?.did().clone();
        context.verifier()?.registries.refuse_revoked(&did).map_err(signing::may_be_yours)?;
        if let (Reference::Path(_), Ok(Some(file))) = (Reference::of(&persona), &mut face)
            && file.require_picture().is_ok()
        {
            *file = public_face(&persona, file)?;
        }
        let mut folder = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (slug, list_only) = (persona.id().to_owned(), listing == Listing::ListOnly);
        let changed = folder.listing(&slug).filter(|before| *before != listing).map(|_| {
            let change = if list_only {
                "is no longer Mythical"
            } else {
                "was only listed, and is now Mythical"
            };
            Diagnostic::new("", format!("'{slug}' {change}"))
        });
        let (did, not_copied) = folder.add(&persona, face, listing)?;
        let warning = not_copied.map(|cause| cause.about("the face was not copied").into());
        Ok(Outcome::new(
            Added { file: input.name(), slug, did, list_only },
            warning.into_iter().chain(changed),
        ))
    }

    /// Writes the index.
    pub fn finish(self) -> Result<()> {
        self.0.into_inner().unwrap_or_else(PoisonError::into_inner).save_additions()
    }
}
