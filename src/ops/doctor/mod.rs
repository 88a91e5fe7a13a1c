//! Every check that matters before a persona is shared, each with its fixes.

mod checks;
mod fleet;

use serde::Serialize;

pub use self::checks::{Check, Status};
pub use self::fleet::Fleet;
use super::{Context, Input, NextStep, Summary};
use crate::document::Document;
use crate::persona::{check, completeness, text_at};
use crate::{CardFormat, CardOptions, Diagnostic, Persona, Result, Tier, Verdict};

/// Every check on one persona.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// No check failed. Advice alone leaves this true.
    pub ok: bool,
    /// The persona's identity, verdict and tier.
    #[serde(flatten)]
    pub summary: Summary,
    /// Whether the face's picture was found.
    pub face_resolved: bool,
    /// Whether a trusted registry makes it Mythical.
    pub in_registry: bool,
    /// Whether the signature verifies.
    pub signature_valid: bool,
    /// It has a signature, valid or not.
    pub signed: bool,
    /// Each check, with its fixes.
    pub checks: Vec<Check>,
    /// How many errors keep it from being a persona.
    #[serde(skip)]
    pub errors: usize,
}

/// Runs every check on a persona. For one that stands alone, pass `Fleet::default()`.
pub fn examine(context: &Context, input: &Input, fleet: &Fleet) -> Result<Report> {
    let (file, document) = (input.name(), input.document()?);
    let persona = match Persona::from_document(document.clone()) {
        Ok(persona) => persona.based_at(input.base()),
        Err(error) => return Ok(invalid(file, &document, error.faults())),
    };
    let profile = context.verifier()?.verify(persona);
    let (persona, inspection) = (
        profile.persona(),
        context.renderer()?.inspect(&profile, &CardOptions::new(CardFormat::Png)),
    );
    let face_fault = inspection.face.as_ref();
    let checks: Vec<Check> = [
        Some(checks::schema(Vec::new())),
        checks::warnings(persona.warnings().to_vec()),
        Some(checks::identity(&profile)),
        Some(checks::face(&profile, face_fault, context.network.is_offline())),
        Some(checks::tier(&profile)),
        Some(checks::badges(&profile.badge_names())),
        Some(checks::completeness(persona.value())),
        checks::glyphs(inspection.missing_glyphs),
        checks::cut_text(inspection.cut_text),
        checks::org(&profile),
        checks::other_files(persona, &context.files),
        checks::starter_text(persona),
        fleet.shared_key(persona),
        fleet.shared_id(persona, &file),
        // Scripts read the rows above by their place.
        checks::portrait(&profile),
        checks::imported_text(persona),
    ]
    .into_iter()
    .flatten()
    .collect();
    Ok(Report {
        ok: checks.iter().all(|check| check.status != Status::Fail),
        summary: Summary::new(&file, &profile),
        face_resolved: profile.face().is_some() && face_fault.is_none(),
        in_registry: profile.tier() == Tier::Mythical,
        signature_valid: profile.did().is_some(),
        signed: persona.fields().provenance.signature.is_some(),
        checks,
        errors: 0,
    })
}

/// A file that parses and is no persona: what can be said of it without trusting its shape.
fn invalid(file: String, document: &Document, errors: Vec<Diagnostic>) -> Report {
    let (value, count) = (document.value(), errors.len());
    let checks = std::iter::once(checks::schema(errors))
        .chain(checks::warnings(check::warnings(document)))
        .chain(checks::postponed())
        .chain([checks::badges(&[]), checks::completeness(value)]);
    let summary = Summary {
        file,
        id: text_at(value, "/id").map(str::to_owned),
        did: None,
        fingerprint: None,
        verdict: Verdict::Invalid,
        tier: Tier::Ungraded,
        completeness: completeness::percent(value),
        badges: Vec::new(),
        next: NextStep::FixErrors,
    };
    Report {
        ok: false,
        summary,
        face_resolved: false,
        in_registry: false,
        signature_valid: false,
        signed: text_at(value, "/provenance/signature").is_some(),
        checks: checks.collect(),
        errors: count,
    }
}
