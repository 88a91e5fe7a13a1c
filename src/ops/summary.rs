//! What every report about one persona says, and the warnings that they share.

use serde::Serialize;

use super::Code;
use crate::persona::completeness;
use crate::trust::provenance::claimed_key;
use crate::{Diagnostic, Did, Profile, Tier, Verdict};

/// What every report says of its persona.
#[derive(Clone, Serialize)]
pub struct Summary {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// `None` only for a file that is no valid persona.
    pub id: Option<String>,
    /// The signer, if the signature verifies and the key is not revoked.
    pub did: Option<Did>,
    /// The six characters that tell this key from others at a glance.
    pub fingerprint: Option<String>,
    /// What `verify` says of the persona.
    pub verdict: Verdict,
    /// The tier, which is Ungraded without such a signer.
    pub tier: Tier,
    /// The share of the 16 scored fields that are filled in, from 0 to 100.
    pub completeness: u8,
    /// The names of the badges that it has earned.
    pub badges: Vec<&'static str>,
    /// What is most worth doing next.
    #[serde(skip)]
    pub next: NextStep,
}

/// A persona whose signature holds, and who vouches for it.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Signer {
    /// The persona's id, as the signer states it.
    pub id: String,
    /// The agent's name, as the signer states it.
    pub name: String,
    /// The agent's role, as the signer states it.
    pub role: Option<String>,
    /// The key that signed.
    pub did: Did,
    /// The key's tier.
    pub tier: Tier,
    /// The domain that provably vouches for the agent.
    pub org: Option<String>,
}

impl Signer {
    pub(crate) fn of(profile: &Profile) -> Option<Self> {
        let persona = profile.persona();
        Some(Self {
            id: persona.id().to_owned(),
            name: persona.name().to_owned(),
            role: persona.fields().role.clone(),
            did: profile.did()?.clone(),
            tier: profile.tier(),
            org: profile.verified_domain(),
        })
    }
}

/// The one thing most worth doing next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NextStep {
    /// Correct what makes it invalid.
    FixErrors,
    /// Its signature is broken: sign it again, if the change was meant.
    SignAgain,
    /// Give it a new key.
    ReplaceRevokedKey,
    /// It names a key and has no signature: sign it with that key.
    SignWithNamedKey,
    /// Give it a key.
    Mint,
    /// It can be rendered, and would be more complete with this field.
    RenderOrAdd {
        /// The field's dotted path.
        field: &'static str,
        /// What the field is for.
        meaning: &'static str,
    },
    /// Render its card.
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

    /// The persona's id, or nothing for a file that is no valid persona.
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
