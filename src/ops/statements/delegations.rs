//! A root key lending its name to a working key.

use serde::Serialize;
use serde_json::{Map, Value, json};

use super::common::{Speaker, confirmed, registries};
use super::read::{read_all, read_one};
use crate::ops::{Context, Input, Outcome};
use crate::trust::delegation::{self, Ledger, Statement, Terms};
use crate::trust::receipt::{self, Signatures};
use crate::{Diagnostic, Did, Result};

/// A delegation to grant or to revoke.
pub struct DelegationRequest {
    /// The working key's did.
    pub leaf: String,
    /// What the working key acts as.
    pub role: Option<String>,
    /// When it holds, or when it ends.
    pub span: Span,
}

/// The times of a delegation, each a date or an RFC 3339 time.
pub enum Span {
    /// The working key acts for the signer in this window.
    Grant {
        /// The window's start.
        not_before: String,
        /// The window's end, if it has one.
        not_after: Option<String>,
    },
    /// From this time, or from now.
    Revoke {
        /// When the delegation ends. The default is now.
        at: Option<String>,
    },
}

/// Signs a delegation, or its revocation.
pub fn sign_delegation(
    context: &Context,
    speaker: &Speaker,
    request: DelegationRequest,
) -> Result<Value> {
    let terms = match request.span {
        Span::Grant { not_before, not_after } => Terms::Delegation { not_before, not_after },
        Span::Revoke { at } => {
            Terms::Revocation { revoked_at: at.map_or_else(|| context.clock.stamp(), Ok)? }
        }
    };
    let leaf = Did::parse(&request.leaf)?;
    terms.check()?;
    delegation::sign(&speaker.key(context)?, &leaf, request.role.as_deref(), &terms)
}

/// Checks a delegation, or its revocation.
pub fn verify_delegation(context: &Context, statement: &Input) -> Result<Statement> {
    let statement = delegation::verify(&read_one(statement)?)?;
    confirmed(context, statement.unless_revoked(registries(context)?)?)
}

/// Whom each signer of a receipt counts for.
#[derive(Serialize)]
pub struct Attributions {
    /// Whether the receipt is valid.
    pub ok: bool,
    /// Their dids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signers: Option<Vec<Did>>,
    /// Why the receipt does not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For each signer, the root that it counts for.
    pub attribution: Map<String, Value>,
}

/// Follows each signer of a receipt through the delegations and revocations in `statements`.
pub fn attribute(
    context: &Context,
    receipt: &Input,
    statements: &[Input],
) -> Result<Outcome<Attributions>> {
    let statements = statements.iter().map(read_all).collect::<Result<Vec<_>>>()?;
    let registries = registries(context)?;
    let ledger = Ledger::new(&statements.concat(), registries);
    let checked = receipt::verify(&read_one(receipt)?, Signatures::Both);
    let report = match checked.and_then(|it| confirmed(context, it.unless_revoked(registries)?)) {
        Ok(receipt) => {
            let root = |did: &Did| (did.to_string(), json!(ledger.attribute(did, receipt.at)));
            let attribution = receipt.signers.iter().map(root).collect();
            Attributions { ok: true, signers: Some(receipt.signers), reason: None, attribution }
        }
        Err(cause) => {
            let reason = Some(cause.to_string());
            Attributions { ok: false, signers: None, reason, attribution: Map::new() }
        }
    };
    Ok(Outcome::new(report, ledger.faults.into_iter().map(Diagnostic::from)))
}
