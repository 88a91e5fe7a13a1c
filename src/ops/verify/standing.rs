//! What is known of a signer's key besides its signature: its predecessors, and what registries say.

use serde::Serialize;

use crate::ops::Context;
use crate::trust::provenance::claimed_key;
use crate::trust::registry::Registries;
use crate::trust::succession;
use crate::{Did, Persona, Profile, Result};

/// What the reader's registries say of a key, and the keys that came before it.
#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    /// A registry that has revoked the key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revoked_by: Option<String>,
    /// A registry that binds the persona's id to the key.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub listed_by: Option<String>,
    /// The keys that the persona had before, the first one first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub succession: Vec<Predecessor>,
    /// Why the succession that the persona states counts for nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub succession_fault: Option<String>,
}

/// An earlier key of the same agent.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Predecessor {
    /// The key's did.
    pub did: Did,
    /// When it was replaced.
    pub until: String,
    /// The registry that has revoked it.
    pub revoked_by: Option<String>,
    /// It is revoked, by a registry that does not list the present key: a thief may have handed it on.
    pub disputed: bool,
}

impl Standing {
    pub(super) fn of_key(did: &Did, registries: &Registries) -> Self {
        Self { revoked_by: registries.revoker(did).map(str::to_owned), ..Self::default() }
    }

    pub(super) fn of_profile(profile: &Profile, context: &Context) -> Result<Self> {
        if profile.did().is_none() && !profile.is_revoked() {
            return Ok(Self::default());
        }
        Ok(Self::of_signed(profile.persona(), &context.verifier()?.registries))
    }

    /// For a persona whose signature holds, though its key may be revoked.
    fn of_signed(persona: &Persona, registries: &Registries) -> Self {
        let Some(Ok(did)) = claimed_key(persona) else { return Self::default() };
        let (id, mut standing) = (persona.id(), Self::of_key(&did, registries));
        if standing.revoked_by.is_some() {
            return standing;
        }
        standing.listed_by = registries.lister(id, &did).map(str::to_owned);
        let describe = |key: succession::EarlierKey| Predecessor {
            until: key.until.to_string(),
            revoked_by: registries.revoker(&key.did).map(str::to_owned),
            disputed: !registries.accepts_successor(&key.did, id, &did),
            did: key.did,
        };
        match succession::earlier_keys(persona, &did) {
            Ok(keys) => standing.succession = keys.into_iter().map(describe).collect(),
            Err(fault) => standing.succession_fault = Some(fault.message().to_owned()),
        }
        standing
    }
}
