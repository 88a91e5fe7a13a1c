//! Checking a persona against the standard, offline.

use serde::Serialize;

use super::{Context, Input, Outcome, Summary, summary};
use crate::Result;

/// The JSON Schema of a persona.
pub const SCHEMA: &str = crate::persona::schema::SCHEMA;

/// A valid persona.
#[derive(Serialize)]
pub struct Report {
    /// False if the check is strict and there is a warning.
    pub ok: bool,
    /// The persona's identity, verdict and tier.
    #[serde(flatten)]
    pub summary: Summary,
}

/// A file that is no valid persona is an error, whose diagnostics are its faults.
pub fn validate(context: &Context, input: &Input, strict: bool) -> Result<Outcome<Report>> {
    let profile = context.grade_words(input.persona()?)?;
    let mut warnings = profile.persona().warnings().to_vec();
    warnings.extend(summary::broken_signature(&profile));
    let ok = !strict || warnings.is_empty();
    Ok(Outcome::new(Report { ok, summary: Summary::new(&input.name(), &profile) }, warnings))
}
