//! What every report about one persona says, and the warnings that they share.

use serde::Serialize;

use super::Code;
use crate::persona::completeness;
use crate::trust::provenance::claimed_key;
use crate::{Diagnostic, Did, Profile, Tier, Verdict};

#[derive(Clone, Serialize)]
pub struct Summary {
    pub file: String,
    /// `None` only for a file that is no valid persona.
    pub id: Option<String>,
    pub did: Option<Did>,
    pub fingerprint: Option<String>,
    /// What `verify` says of the persona.
    pub verdict: Verdict,
    pub tier: Tier,
    pub completeness: u8,
    pub badges: Vec<&'static str>,
    #[serde(skip)]
    pub next: NextStep,
}

/// The one thing most worth doing next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NextStep {
    FixErrors,
    SignAgain,
    ReplaceRevokedKey,
    SignWithNamedKey,
    Mint,
    /// It can be rendered, and would be more complete with this field.
    RenderOrAdd {
        field: &'static str,
        meaning: &'static str,
    },
    Render,
}

impl Summary {
    pub(crate) fn new(file: &str, profile: &Profile) -> Self {
        let persona = profile.persona();
        let next = match (profile.did(), profile.signature_error()) {
            (None, Some(_)) if profile.is_revoked() => NextStep::ReplaceRevokedKey,
            (None, Some(_)) => NextStep::SignAgain,
            (None, None) if claimed_key(persona).is_some() => NextStep::SignWithNamedKey,
            (None, None) => NextStep::Mint,
            (Some(_), _) => match completeness::missing(persona.value()).first() {
                Some(&(field, meaning)) => NextStep::RenderOrAdd { field, meaning },
                None => NextStep::Render,
            },
        };
        Self {
            file: file.to_owned(),
            id: Some(persona.id().to_owned()),
            did: profile.did().cloned(),
            fingerprint: profile.did().map(Did::fingerprint),
            verdict: profile.verdict(),
            tier: profile.tier(),
            completeness: persona.completeness(),
            badges: profile.badge_names(),
            next,
        }
    }

    pub fn id(&self) -> &str {
        self.id.as_deref().unwrap_or_default()
    }

    /// `id·fingerprint`, or the bare id without a verified key.
    pub fn friendly_id(&self) -> String {
        self.did.as_ref().map_or(self.id().to_owned(), |did| did.friendly_id(self.id()))
    }
}

pub(crate) fn broken_signature(profile: &Profile) -> Option<Diagnostic> {
    let message = format!("Ungraded, since {}", profile.signature_error()?.message());
    if profile.is_revoked() {
        return Some(Diagnostic::new("", message).with_code(Code::Revoked));
    }
    let warning = Diagnostic::new("", message).with_code(Code::SignatureBroken);
    Some(warning.with_hint("if the change is yours, sign it again"))
}

pub(crate) fn unverified_org(profile: &Profile) -> Option<Diagnostic> {
    let cause = profile.org()?.as_ref().err().filter(|_| profile.did().is_some())?;
    Some(cause.clone().about("the organisation is not verified").into())
}

/// What a card or a page would have shown, had it been proved.
#[cfg(feature = "draw")]
pub(crate) fn profile_warnings(profile: &Profile) -> impl Iterator<Item = Diagnostic> + use<> {
    broken_signature(profile).into_iter().chain(unverified_org(profile))
}
