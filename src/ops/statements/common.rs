//! What all statements share: who signs them, and asking the registries about revoked keys.

use std::path::Path;

use crate::ops::Context;
use crate::ops::keys::find;
use crate::profile::{self, verdict::Findings};
use crate::trust::provenance::is_signed_by;
use crate::trust::registry::Registries;
use crate::{Did, Error, Persona, Result, SecretKey};

/// Who signs a statement.
#[derive(Clone, Default)]
pub enum Speaker {
    /// The home's only agent, or the home itself if it has none.
    #[default]
    Default,
    /// An agent of the keystore, by its id, its did or its persona's file.
    Named(String),
    /// A key that the caller holds, and perhaps the persona that it signed.
    Given(Box<SecretKey>, Option<Box<Persona>>),
}

impl Speaker {
    /// Finds the key and the persona now, for a server that is to speak as one agent. Fails unless
    /// the agent has a persona whose signature holds.
    pub fn of_agent(context: &Context, name: &str) -> Result<Self> {
        let named = Self::Named(name.to_owned());
        let key = named.key(context)?;
        let persona = named.persona(context, &key.did())?.ok_or_else(|| {
            Error::usage(format!("no signed persona was found for '{name}'"))
                .with_hint("mint the persona, and name its file")
        })?;
        Ok(Self::Given(Box::new(key), Some(Box::new(persona))))
    }

    pub(super) fn key(&self, context: &Context) -> Result<SecretKey> {
        Ok(match self {
            Self::Default => find::default(context)?.key,
            Self::Named(name) => find::named(context, name)?.key,
            Self::Given(key, _) => SecretKey::clone(key),
        })
    }

    pub(super) fn persona(&self, context: &Context, did: &Did) -> Result<Option<Persona>> {
        Ok(match self {
            Self::Given(_, persona) => persona.as_deref().cloned(),
            Self::Named(name) => {
                find::named_persona(name)?.map(|(it, _)| it).or_else(|| persona_of(context, did))
            }
            _ => persona_of(context, did),
        })
    }
}

/// The persona that a key of the keystore has signed, in a file that is on the key's record.
pub(super) fn persona_of(context: &Context, did: &Did) -> Option<Persona> {
    let files = context.keystore().map(|store| store.files_of(did)).unwrap_or_default();
    files
        .iter()
        .filter_map(|file| Persona::load(Path::new(file)).ok())
        .find(|it| is_signed_by(it, did))
}

pub(super) fn registries(context: &Context) -> Result<&Registries> {
    Ok(&context.verifier()?.registries)
}

/// Fails if a registry of the user's could not say which keys it revokes. With `strict`, its cache
/// does not stand in for it.
pub fn require_revocations(context: &Context, strict: bool) -> Result<()> {
    let mut findings = Findings::default();
    findings.extend(profile::unanswered(registries(context)?));
    findings.judge(strict).require_pass()
}

/// A result that rests on some keys not being revoked, once the registries have said so.
pub(super) fn confirmed<T>(context: &Context, result: T) -> Result<T> {
    require_revocations(context, false).map(|()| result)
}
