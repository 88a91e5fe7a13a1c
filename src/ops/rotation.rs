//! Whether a persona that is given a new key is the same agent, and so gets a succession.

use std::path::Path;

use super::keys::find;
use super::signing::{Signer, StoredKey};
use super::{Code, Context, shown};
use crate::identity::keystore::supplied::is_supplied;
use crate::trust::provenance::claimed_did;
use crate::{Diagnostic, Error, Persona, Result, SecretKey};

/// What becomes of the key that is replaced.
#[derive(Clone, Default)]
pub enum Succession {
    /// It signs a succession if the user holds it. It must be recorded for the file.
    #[default]
    IfOwn,
    /// The user named it, and it signs.
    From(StoredKey),
    /// No succession is recorded: the new key is another agent.
    None,
}

pub(super) struct Rotation<'a> {
    pub(super) persona: &'a Persona,
    pub(super) file: Option<&'a Path>,
    pub(super) signer: &'a Signer,
    pub(super) succession: &'a Succession,
}

impl Rotation<'_> {
    /// The key that is to sign a succession, or why none does.
    pub(super) fn old_key(
        &self,
        context: &Context,
    ) -> Result<(Option<SecretKey>, Option<Diagnostic>)> {
        let carried = claimed_did(self.persona);
        let did = match (self.succession, carried) {
            (Succession::From(old), Some(did)) if old.key.did() == did => {
                return Ok((Some(old.key.clone()), None));
            }
            (Succession::From(old), _) => {
                let message =
                    format!("the old key is {}, which is not this persona's", old.key.did());
                return Err(Error::usage(message));
            }
            (Succession::IfOwn, Some(did)) if !self.joins_an_identity(context) => did,
            _ => return Ok((None, None)),
        };
        let Some(old) = find::of_did(context, &did, self.persona.id(), self.file)? else {
            let note = "no succession is recorded, since you do not hold the old key";
            return Ok((None, Some(Diagnostic::new("", note).with_code(Code::NoSuccession))));
        };
        if find::is_recorded_for(context, &did, self.file)? {
            return Ok((Some(old.key), None));
        }
        // It may be a fresh clone that must keep its history, or a fork that must not get it.
        let old_key = if is_supplied(&old.path) { "KEY".to_owned() } else { shown(&old.path) };
        Err(Error::usage(find::not_recorded(context, &old).message())
            .with_code(Code::OldKeyNotForThisFile)
            .with_fact("keyFile", old_key)
            .with_hint("name the old key if it is the same agent, or ask for no succession"))
    }

    /// The new key is already this id's, and has a face and a history of its own.
    fn joins_an_identity(&self, context: &Context) -> bool {
        let Signer::Given(new) = self.signer else { return false };
        context.keystore().is_ok_and(|store| store.was_made_for(&new.key.did(), self.persona.id()))
    }
}
