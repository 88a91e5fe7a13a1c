//! What a page says about a persona's signature.

use crate::{Profile, Tier};

/// A tier, or the reason that a persona is Ungraded. Ordered from the least trusted to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Revoked,
    Broken,
    Unsigned,
    Graded(Tier),
}

impl Rank {
    pub fn of(profile: &Profile) -> Self {
        match (profile.did(), profile.signature_error()) {
            (Some(_), _) => Self::Graded(profile.tier()),
            (None, Some(_)) if profile.is_revoked() => Self::Revoked,
            (None, Some(_)) => Self::Broken,
            (None, None) => Self::Unsigned,
        }
    }

    /// The CSS class that colours this rank.
    pub fn key(self) -> String {
        match self {
            Self::Revoked => "revoked".to_owned(),
            Self::Broken => "broken".to_owned(),
            _ => self.label().to_lowercase(),
        }
    }

    pub fn label(self) -> String {
        match self {
            Self::Revoked => "Key revoked".to_owned(),
            Self::Broken => "Signature broken".to_owned(),
            Self::Unsigned => "Unsigned".to_owned(),
            Self::Graded(tier) => tier.to_string(),
        }
    }
}
