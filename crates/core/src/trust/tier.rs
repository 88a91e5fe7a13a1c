//! Rarity: rolled from the key, or conferred by a registry.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::provenance::Verified;
use super::registry::{Conferral, Registries};
use crate::Did;

/// How rare an identity is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Tier {
    /// Unsigned, or the signature is broken.
    Ungraded,
    /// Four keys in ten.
    Common,
    /// Three keys in ten.
    Rare,
    /// Two keys in ten.
    Epic,
    /// One key in ten.
    Legendary,
    /// Conferred by a trusted registry, never rolled.
    Mythical,
}

/// Early identities whose tier the standard's reference implementation fixes.
const PINS: [(&str, Tier); 6] = [
    ("z6MkfxJdF5PhqHcgpKNy9vY6Y9MAzZJ9EqqVywXqFJUa8VaG", Tier::Legendary),
    ("z6MkmCyZtZkk37mb46ekUGKkW5zLBU94u1ZPS5BTU9FfqQfE", Tier::Legendary),
    ("z6MkqKc8VDUidM6VXoxeURDAdC6EEH2Mi4SqkB8NRpkXhbJL", Tier::Epic),
    ("z6Mkw1KjXTrwEMRqMYhNJobvboNFMM9AQUt1ZNudxV45vsjK", Tier::Epic),
    ("z6Mkey1FXu4tk4UMxDEbosfD2Gqx6u7qj3EP2atsEuAkSRwL", Tier::Rare),
    ("z6Mki47TZEj3KTmVW2naTPU1FzqwxhN74Qq5CttQxYLehHUh", Tier::Common),
];

impl Tier {
    /// Every tier, from the lowest.
    pub const ALL: [Self; 6] =
        [Self::Ungraded, Self::Common, Self::Rare, Self::Epic, Self::Legendary, Self::Mythical];

    /// 0 for Ungraded, up to 5 for Mythical.
    pub fn level(self) -> u8 {
        self as u8
    }

    /// What a key rolls. This is a fact about the key, not a grade for any persona that names it.
    #[doc(hidden)]
    pub fn rolled_by(did: &Did) -> Self {
        pin(did).unwrap_or_else(|| {
            match (did.digest_prefix() >> 16) as f64 / (1_u64 << 48) as f64 {
                ..0.4 => Self::Common,
                ..0.7 => Self::Rare,
                ..0.9 => Self::Epic,
                _ => Self::Legendary,
            }
        })
    }

    /// The name in capitals, as cards and result lines show it.
    #[doc(hidden)]
    pub fn label(self) -> String {
        self.to_string().to_uppercase()
    }
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

fn pin(did: &Did) -> Option<Tier> {
    PINS.into_iter().find(|(pinned, _)| *pinned == did.multibase()).map(|(_, tier)| tier)
}

/// The tier of a persona whose signature verifies, and how it came by it.
#[derive(Clone, Debug)]
pub(crate) struct Grade {
    did: Did,
    conferral: Option<Conferral>,
}

impl Grade {
    pub fn new(proof: &Verified, registries: &Registries) -> Self {
        Self { did: proof.did().clone(), conferral: registries.confer(proof) }
    }

    pub fn tier(&self) -> Tier {
        if self.conferral.is_some() { Tier::Mythical } else { Tier::rolled_by(&self.did) }
    }

    pub fn conferral(&self) -> Option<&Conferral> {
        self.conferral.as_ref()
    }

    pub fn reason(&self) -> String {
        match &self.conferral {
            Some(conferral) if conferral.is_by_name_only() => format!(
                "conferred by the registry '{}', by name only: it lists this id without a key",
                conferral.registry()
            ),
            Some(conferral) => {
                format!("conferred on this key by the registry '{}'", conferral.registry())
            }
            None if pin(&self.did).is_some() => "pinned to this key by the standard".to_owned(),
            None => "rolled from the key; no edit changes it".to_owned(),
        }
    }
}
