//! Two agents' signatures on a piece of work.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::common::{Speaker, confirmed, persona_of, registries, require_revocations};
use super::read::{read_log, read_one};
use crate::ops::keys::find;
use crate::ops::{Context, Input};
use crate::system::clock;
use crate::trust::history::{self, Agent, History};
use crate::trust::provenance;
use crate::trust::receipt::{self, Signatures, Work};
use crate::{Did, Result};

/// The work that a receipt records.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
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
    speaker: &Speaker,
    request: ReceiptRequest,
) -> Result<Value> {
    let ReceiptRequest { task, result, to, from, at, title } = request;
    let (to, from) = (Did::parse(&to)?, from.as_deref().map(Did::parse).transpose()?);
    let at = at.map_or_else(|| context.clock.stamp(), Ok)?;
    clock::parse(&at)?;
    let key = speaker.key(context)?;
    let (from, title) = (from.unwrap_or_else(|| key.did()), title.as_deref());
    receipt::sign(
        &Work { task: &task, result: &result, from: &from, to: &to, at: &at, title },
        &key,
    )
}

/// Adds the other party's signature to a receipt, if it is for this task and this result.
pub fn cosign_receipt(
    context: &Context,
    speaker: &Speaker,
    receipt: &Input,
    task: &str,
    result: &str,
) -> Result<Value> {
    let receipt = read_one(receipt)?;
    receipt::verify(&receipt, Signatures::One)?.unless_revoked(registries(context)?)?;
    receipt::check_work(&receipt, "task", task)?;
    receipt::check_work(&receipt, "result", result)?;
    require_revocations(context, false)?;
    receipt::cosign(&receipt, &speaker.key(context)?)
}

/// What a receipt must be.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct ReceiptCheck {
    /// The task that it must be for.
    pub task: Option<String>,
    /// The result that it must be for.
    pub result: Option<String>,
    /// Accepts one party's signature.
    pub one_sided_ok: bool,
}

/// Who signed a receipt.
#[derive(Serialize)]
pub struct Signers {
    /// Their dids.
    pub signers: Vec<Did>,
    /// Which of `task` and `result` were compared with their digests.
    pub compared: Vec<&'static str>,
}

/// Checks that both parties signed a receipt, and that it is for the work given.
pub fn verify_receipt(context: &Context, receipt: &Input, check: &ReceiptCheck) -> Result<Signers> {
    let needed = if check.one_sided_ok { Signatures::One } else { Signatures::Both };
    let receipt = read_one(receipt)?;
    let signers = receipt::verify(&receipt, needed)?.unless_revoked(registries(context)?)?.signers;
    let given = [("task", &check.task), ("result", &check.result)].into_iter();
    let compare = |(field, text): (&'static str, &Option<String>)| {
        Some(receipt::check_work(&receipt, field, text.as_ref()?).map(|()| field))
    };
    confirmed(
        context,
        Signers { signers, compared: given.filter_map(compare).collect::<Result<_>>()? },
    )
}

/// The history of `owner`, which is a did or a persona's file, or else of the speaker. No key is made for this.
pub fn history(
    context: &Context,
    speaker: &Speaker,
    owner: Option<&str>,
    receipts: &Input,
) -> Result<History> {
    let named = if let Speaker::Named(name) = speaker { Some(name.as_str()) } else { None };
    let file = owner.or(named).filter(|name| Did::parse(name).is_err());
    let owner = match (file.map(find::named_persona).transpose()?.flatten(), owner, speaker) {
        (Some((persona, proof)), ..) => Some(Agent::of_persona(&persona, &proof)),
        (None, Some(did), _) => Some(agent_of(context, Did::parse(did)?)),
        (None, None, Speaker::Default) => {
            find::existing_default(context)?.map(|it| agent_of(context, it.key.did()))
        }
        (None, None, _) => Some(agent_of(context, speaker.key(context)?.did())),
    };
    confirmed(context, history::history(read_log(receipts)?, owner.as_ref(), registries(context)?))
}

/// A succession is in the persona's file, which the keystore knows for a key of its own.
fn agent_of(context: &Context, did: Did) -> Agent {
    let with_succession =
        |persona| Some(Agent::of_persona(&persona, provenance::verify(&persona, None).verified()?));
    persona_of(context, &did).and_then(with_succession).unwrap_or_else(|| Agent::of_key(did))
}
