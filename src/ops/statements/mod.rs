//! Handshakes, receipts and delegations. `signer` names a persona's key; `None` is the default one.
//!
//! A statement is kept as the JSON that was signed, since a field that we do not know is signed too.

mod read;

use serde::Serialize;
use serde_json::{Map, Value, json};

use self::read::{read_all, read_log, read_one};
use super::keys::find;
use super::{Context, Input, Outcome};
use crate::persona::text_at;
use crate::profile::{self, verdict::Findings};
use crate::system::clock;
pub use crate::trust::delegation::Statement;
use crate::trust::delegation::{self, Ledger, Terms};
use crate::trust::handshake;
pub use crate::trust::history::History;
use crate::trust::history::{self, Agent};
use crate::trust::provenance;
use crate::trust::receipt::{self, Signatures, Work};
use crate::trust::registry::Registries;
use crate::{Diagnostic, Did, Persona, Result, SecretKey};

fn key(context: &Context, signer: Option<&str>) -> Result<SecretKey> {
    Ok(signer.map_or_else(|| find::default(context), |name| find::named(context, name))?.key)
}

fn registries(context: &Context) -> Result<&Registries> {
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
fn confirmed<T>(context: &Context, result: T) -> Result<T> {
    require_revocations(context, false).map(|()| result)
}

pub fn present(
    context: &Context,
    signer: Option<&str>,
    handle: Option<&str>,
    card_url: Option<&str>,
) -> Result<Value> {
    Ok(handshake::present(&key(context, signer)?.did(), handle, card_url))
}

#[derive(Serialize)]
pub struct Challenge {
    pub nonce: String,
}

pub fn challenge() -> Result<Challenge> {
    Ok(Challenge { nonce: handshake::challenge()? })
}

#[derive(Serialize)]
pub struct Response {
    pub did: Did,
    pub signature: String,
}

pub fn respond(context: &Context, signer: Option<&str>, nonce: &str) -> Result<Response> {
    handshake::check_nonce(nonce)?;
    let key = key(context, signer)?;
    Ok(Response { did: key.did(), signature: handshake::respond(&key, nonce)? })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LiveKey {
    pub did: Did,
    /// The handle in the presentation. Anyone can claim any handle.
    pub claimed_handle: Option<String>,
    /// A registry of the user's that binds that handle to this key.
    pub listed_by: Option<String>,
    pub reason: String,
}

pub fn verify_response(
    context: &Context,
    presentation: &Input,
    nonce: &str,
    signature: &str,
) -> Result<LiveKey> {
    let (presentation, registries) = (read_one(presentation)?, registries(context)?);
    let did = handshake::verify(&presentation, nonce, signature)?;
    registries.refuse_revoked(&did)?;
    let claimed_handle = text_at(&presentation, "/handle").map(str::to_owned);
    let listed_by = claimed_handle.as_ref().and_then(|handle| registries.lister(handle, &did));
    let on_handle = match (&claimed_handle, listed_by) {
        (None, _) => "",
        (Some(_), None) => "; the handle is only its claim, which no registry of yours confirms",
        (Some(_), Some(_)) => ", and a registry of yours lists that key under its handle",
    };
    let reason = format!("the holder of this key signed this nonce{on_handle}");
    confirmed(
        context,
        LiveKey { did, claimed_handle, listed_by: listed_by.map(Into::into), reason },
    )
}

pub struct ReceiptRequest {
    pub task: String,
    pub result: String,
    pub to: String,
    /// The signer, by default.
    pub from: Option<String>,
    /// Now, by default.
    pub at: Option<String>,
    pub title: Option<String>,
}

pub fn sign_receipt(
    context: &Context,
    signer: Option<&str>,
    request: ReceiptRequest,
) -> Result<Value> {
    let ReceiptRequest { task, result, to, from, at, title } = request;
    let (to, from) = (Did::parse(&to)?, from.as_deref().map(Did::parse).transpose()?);
    let at = at.map_or_else(|| context.clock.stamp(), Ok)?;
    clock::parse(&at)?;
    let key = key(context, signer)?;
    let (from, title) = (from.unwrap_or_else(|| key.did()), title.as_deref());
    receipt::sign(
        &Work { task: &task, result: &result, from: &from, to: &to, at: &at, title },
        &key,
    )
}

pub fn cosign_receipt(context: &Context, signer: Option<&str>, receipt: &Input) -> Result<Value> {
    let receipt = read_one(receipt)?;
    receipt::verify(&receipt, Signatures::One)?.unless_revoked(registries(context)?)?;
    require_revocations(context, false)?;
    receipt::cosign(&receipt, &key(context, signer)?)
}

#[derive(Serialize)]
pub struct Signers {
    pub signers: Vec<Did>,
}

pub fn verify_receipt(context: &Context, receipt: &Input, one_sided_ok: bool) -> Result<Signers> {
    let needed = if one_sided_ok { Signatures::One } else { Signatures::Both };
    let checked = receipt::verify(&read_one(receipt)?, needed)?;
    confirmed(context, Signers { signers: checked.unless_revoked(registries(context)?)?.signers })
}

/// The history of `owner`, which is a did or a persona's file, or else of the signer. No key is made for this.
pub fn history(
    context: &Context,
    signer: Option<&str>,
    owner: Option<&str>,
    receipts: &Input,
) -> Result<History> {
    let file = owner.or(signer).filter(|name| Did::parse(name).is_err());
    let owner = match (file.map(find::named_persona).transpose()?.flatten(), owner) {
        (Some((persona, proof)), _) => Some(Agent::of_persona(&persona, &proof)),
        (None, Some(did)) => Some(agent_of(context, Did::parse(did)?)),
        (None, None) if signer.is_some() => Some(agent_of(context, key(context, signer)?.did())),
        (None, None) => find::existing_default(context)?.map(|it| agent_of(context, it.key.did())),
    };
    confirmed(context, history::history(read_log(receipts)?, owner.as_ref(), registries(context)?))
}

/// A succession is in the persona's file, which the keystore knows for a key of its own.
fn agent_of(context: &Context, did: Did) -> Agent {
    let files = context.keystore().map(|store| store.files_of(&did)).unwrap_or_default();
    let in_file = |file: &String| {
        let persona = Persona::load(file).ok()?;
        let provenance = provenance::verify(&persona, None);
        let proof = provenance.verified().filter(|proof| *proof.did() == did)?;
        Some(Agent::of_persona(&persona, proof))
    };
    files.iter().find_map(in_file).unwrap_or_else(|| Agent::of_key(did))
}

pub struct DelegationRequest {
    pub leaf: String,
    pub role: Option<String>,
    pub span: Span,
}

pub enum Span {
    Grant {
        not_before: String,
        not_after: Option<String>,
    },
    /// From this time, or from now.
    Revoke {
        at: Option<String>,
    },
}

pub fn sign_delegation(
    context: &Context,
    signer: Option<&str>,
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
    delegation::sign(&key(context, signer)?, &leaf, request.role.as_deref(), &terms)
}

pub fn verify_delegation(context: &Context, statement: &Input) -> Result<Statement> {
    let statement = delegation::verify(&read_one(statement)?)?;
    confirmed(context, statement.unless_revoked(registries(context)?)?)
}

#[derive(Serialize)]
pub struct Attributions {
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signers: Option<Vec<Did>>,
    /// Why the receipt does not count.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// For each signer, the root that it counts for.
    pub attribution: Map<String, Value>,
}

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
