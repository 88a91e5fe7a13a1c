//! The keys that a registry has revoked, which a reader never forgets.
//!
//! A revoked key must stay revoked even if the index expires, is withheld or is rolled back. So
//! each revoked key is saved as the name of an empty file, in a folder named after the registry's
//! key.

use std::collections::BTreeSet;

use super::index::{Contents, is_did};
use crate::diagnostic::Code;
use crate::system::Environment;
use crate::system::files::{self, Keep};
use crate::{Did, Error, Result};

const PREFIX: &str = "did:key:";

/// One registry's revoked dids.
#[derive(Debug, Default)]
pub(super) struct Revocations(pub(super) BTreeSet<String>);

impl Revocations {
    pub(super) fn remembered(registry: &Did, environment: &Environment) -> Result<Self> {
        let Some(folder) = folder(registry, environment).ok().filter(|folder| folder.exists())
        else {
            return Ok(Self::default());
        };
        let names = files::list(&folder)?.filter_map(|path| path.file_name()?.to_str().map(did));
        Ok(Self(names.filter(|did| is_did(did)).collect()))
    }

    /// Adds the revoked keys from an index that the registry signed, however old the index is. The
    /// keys count as revoked for this run even if saving them fails.
    pub(super) fn learn(
        &mut self,
        index: &Contents,
        registry: &Did,
        environment: &Environment,
    ) -> Result<()> {
        let new: Vec<&str> = index.revoked().filter(|did| self.0.insert((*did).into())).collect();
        for did in new {
            let folder = folder(registry, environment)?;
            files::create_private_folder(&folder)?;
            files::write(&folder.join(&did[PREFIX.len()..]), &[], Keep::Derived)?;
        }
        Ok(())
    }
}

fn did(name: &str) -> String {
    format!("{PREFIX}{name}")
}

fn folder(registry: &Did, environment: &Environment) -> Result<std::path::PathBuf> {
    Ok(environment.home()?.join("revoked").join(registry.multibase()))
}

pub(super) fn revoked(did: &Did, registry: &str) -> Error {
    Error::rejected(format!("the registry '{registry}' has revoked the key {did}"))
        .with_code(Code::Revoked)
        .with_hint("anyone may hold this key, so ask the agent's owner for the current persona")
}
