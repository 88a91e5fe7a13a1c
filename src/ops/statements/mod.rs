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

/// The start of a handshake: the signer's public key, and the handle that it claims.
pub fn present(
    context: &Context,
    signer: Option<&str>,
    handle: Option<&str>,
    card_url: Option<&str>,
) -> Result<Value> {
    Ok(handshake::present(&key(context, signer)?.did(), handle, card_url))
}

/// Something for the other side of a handshake to sign.
#[derive(Serialize)]
pub struct Challenge {
    /// 32 random bytes, as text.
    pub nonce: String,
}

/// Makes a new nonce.
pub fn challenge() -> Result<Challenge> {
    Ok(Challenge { nonce: handshake::challenge()? })
}

/// The answer to a challenge.
#[derive(Serialize)]
pub struct Response {
    /// The key's did.
    pub did: Did,
    /// The signature over the nonce, in base64.
    pub signature: String,
}

/// Signs a nonce.
pub fn respond(context: &Context, signer: Option<&str>, nonce: &str) -> Result<Response> {
    handshake::check_nonce(nonce)?;
    let key = key(context, signer)?;
    Ok(Response { did: key.did(), signature: handshake::respond(&key, nonce)? })
}

/// Proof that the other side holds its key now.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct LiveKey {
    /// The key's did.
    pub did: Did,
    /// The handle in the presentation. Anyone can claim any handle.
    pub claimed_handle: Option<String>,
    /// A registry of the user's that binds that handle to this key.
    pub listed_by: Option<String>,
    /// The result, in words.
    pub reason: String,
}

/// Checks that the key in a presentation signed the nonce, and is not revoked.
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

/// The work that a receipt records.
pub struct ReceiptRequest {
    /// What was asked. The receipt holds only its digest.
    pub task: String,
    /// What was delivered. The receipt holds only its digest.
    pub result: String,
    /// The other party's did.
    pub to: String,
    /// The signer, by default.
    pub from: Option<String>,
    /// Now, by default.
    pub at: Option<String>,
    /// A label, which the receipt shows.
    pub title: Option<String>,
}

/// Makes a receipt with one signature.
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

/// Adds the other party's signature to a receipt.
pub fn cosign_receipt(context: &Context, signer: Option<&str>, receipt: &Input) -> Result<Value> {
    let receipt = read_one(receipt)?;
    receipt::verify(&receipt, Signatures::One)?.unless_revoked(registries(context)?)?;
    require_revocations(context, false)?;
    receipt::cosign(&receipt, &key(context, signer)?)
}

/// Who signed a receipt.
#[derive(Serialize)]
pub struct Signers {
    /// Their dids.
    pub signers: Vec<Did>,
}

/// Checks that both parties signed a receipt, or with `one_sided_ok` that one did.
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
