//! A persona's tier, and why it has it.

use serde::Serialize;

use super::{Context, Input, Outcome, Summary, summary};
use crate::{Result, Tier};

/// A persona's tier, and why it has it.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The persona's identity, verdict and tier.
    #[serde(flatten)]
    pub summary: Summary,
    /// From 0 for Ungraded to 5 for Mythical.
    pub level: u8,
    /// Why the persona has its tier.
    pub reason: String,
    /// Whether the face's picture was found.
    pub face_resolved: bool,
    /// Whether a trusted registry makes it Mythical.
    pub in_registry: bool,
    /// The registry that makes it Mythical.
    pub registry: Option<String>,
    /// Whether that registry lists the id without a key.
    pub by_name_only: bool,
    /// The domain that provably vouches for it.
    pub org: Option<String>,
    /// The steps that it has passed.
    pub gates: Gates,
}

/// The steps to a tier, under the names that the standard's own tool gives them.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Gates {
    /// It has a tier.
    pub graded: bool,
    /// It is a valid persona.
    pub schema_valid: bool,
    /// Its signature verifies.
    pub signed: bool,
    /// A trusted registry lists it.
    pub mythical: bool,
}

/// Grades a persona, or the persona inside a card.
pub fn tier(context: &Context, input: &Input) -> Result<Outcome<Report>> {
    let (persona, caution) = input.persona_or_card()?;
    let profile = context.verifier()?.verify(persona);
    let (graded, mythical) = (profile.did().is_some(), profile.tier() == Tier::Mythical);
    let report = Report {
        summary: Summary::new(&input.name(), &profile),
        level: profile.tier().level(),
        reason: profile.tier_reason(),
        face_resolved: profile.face().is_some(),
        in_registry: mythical,
        registry: profile.registry_name(),
        by_name_only: profile.conferral().is_some_and(|conferral| conferral.is_by_name_only()),
        org: profile.verified_domain(),
        gates: Gates { graded, schema_valid: true, signed: graded, mythical },
    };
    Ok(Outcome::new(report, summary::unverified_org(&profile).into_iter().chain(caution)))
}
