//! The tools for handshakes and receipts. The doc comments on their arguments are what the agent reads.

use rmcp::handler::server::common::schema_for_type;
use rmcp::model::{CallToolResult, JsonObject};
use rmcp::schemars::{self, JsonSchema};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::tool::{Effect, Tool, parse};
use super::{arguments, reply};
use crate::Result;
use crate::ops::Input;
use crate::ops::folder::Folder;
use crate::ops::statements::{self, Answer, ReceiptCheck, ReceiptRequest};

pub(super) const TOOLS: [&Tool; 6] = [
    &Tool {
        name: "new_challenge",
        description: "Make a nonce to send to another agent, to learn who it is. Use each nonce once, \
            and check the answer with verify_handshake.",
        effect: Effect::Reads,
        schema: schema_for_type::<arguments::Nothing>,
        run: |_, given| {
            parse(given).and_then(|arguments::Nothing {}| done(statements::challenge()))
        },
    },
    &Tool {
        name: "verify_handshake",
        description: "Check another agent's answer to your nonce. The result names its persona. Anyone \
            can sign any name, so rely on `persona.org` or `listedBy`, which say who vouches for it.",
        effect: Effect::Reads,
        schema: schema_for_type::<VerifyHandshake>,
        run: verify_handshake,
    },
    &Tool {
        name: "verify_receipt",
        description: "Check that both parties signed a receipt, and that it is for this task and this result.",
        effect: Effect::Reads,
        schema: schema_for_type::<VerifyReceipt>,
        run: verify_receipt,
    },
    &Tool {
        name: "answer_handshake",
        description: "Prove to another agent that you hold your persona's key. Send it the `presentation` \
            and the `signature`.",
        effect: Effect::Speaks,
        schema: schema_for_type::<AnswerHandshake>,
        run: answer_handshake,
    },
    &Tool {
        name: "sign_receipt",
        description: "Sign a receipt for work between you and another agent, who then signs it too. Sign \
            only for work that really took place.",
        effect: Effect::Speaks,
        schema: schema_for_type::<SignReceipt>,
        run: sign_receipt,
    },
    &Tool {
        name: "cosign_receipt",
        description: "Add your signature to another agent's receipt. Give the task and the result as you \
            know them: a receipt for other work is refused.",
        effect: Effect::Speaks,
        schema: schema_for_type::<CosignReceipt>,
        run: cosign_receipt,
    },
];

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct VerifyHandshake {
    /// The presentation that the other agent sent, unchanged.
    presentation: JsonObject,
    /// The nonce that you sent.
    nonce: String,
    /// The signature that came back.
    signature: String,
    /// Your own name, if you asked the other agent to bind its answer to it.
    verifier: Option<String>,
    /// The domain of an organisation that must vouch for the agent.
    require_org: Option<String>,
    /// The name of a registry that must list the agent.
    require_registry: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct VerifyReceipt {
    /// The whole receipt, with its `sigs`.
    receipt: JsonObject,
    /// What was asked, exactly as it was signed.
    task: Option<String>,
    /// What was delivered, exactly as it was signed.
    result: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AnswerHandshake {
    /// The nonce that the other agent sent.
    nonce: String,
    /// The name of the party that you are talking to, such as its domain. No one else can then use the answer.
    verifier: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SignReceipt {
    /// What was asked. The receipt holds only its digest.
    task: String,
    /// What was delivered. The receipt holds only its digest.
    result: String,
    /// The other agent's did.
    to: String,
    /// A label, which anyone who sees the receipt can read.
    title: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CosignReceipt {
    /// The whole receipt, with its `sigs`.
    receipt: JsonObject,
    /// What was asked.
    task: String,
    /// What was delivered.
    result: String,
}

fn done(report: Result<impl Serialize>) -> Result<CallToolResult> {
    Ok(reply::success(&reply::report(&report?, &[], None)))
}

fn input(statement: &JsonObject) -> Result<Input> {
    Input::given("the statement".to_owned(), json!(statement).to_string().into(), None)
}

fn verify_handshake(folder: &Folder, given: JsonObject) -> Result<CallToolResult> {
    let VerifyHandshake { presentation, nonce, signature, verifier, require_org, require_registry } =
        parse(given)?;
    let answer = Answer { nonce, signature, verifier, require_org, require_registry };
    done(statements::verify_response(&folder.context()?, &input(&presentation)?, &answer))
}

fn verify_receipt(folder: &Folder, given: JsonObject) -> Result<CallToolResult> {
    let VerifyReceipt { receipt, task, result } = parse(given)?;
    let check = ReceiptCheck { task, result, one_sided_ok: false };
    done(statements::verify_receipt(&folder.context()?, &input(&receipt)?, &check))
}

fn answer_handshake(folder: &Folder, given: JsonObject) -> Result<CallToolResult> {
    let (AnswerHandshake { nonce, verifier }, context, speaker) =
        (parse(given)?, &folder.context()?, folder.speaker()?);
    let signature = statements::respond(context, speaker, &nonce, verifier.as_deref())?.signature;
    let presentation = statements::present(context, speaker, None, None)?;
    done(Ok(json!({ "presentation": presentation, "signature": signature })))
}

fn sign_receipt(folder: &Folder, given: JsonObject) -> Result<CallToolResult> {
    let SignReceipt { task, result, to, title } = parse(given)?;
    let request = ReceiptRequest { task, result, to, title, from: None, at: None };
    done(Ok(
        json!({ "receipt": statements::sign_receipt(&folder.context()?, folder.speaker()?, request)? }),
    ))
}

fn cosign_receipt(folder: &Folder, given: JsonObject) -> Result<CallToolResult> {
    let CosignReceipt { receipt, task, result } = parse(given)?;
    let signed = statements::cosign_receipt(
        &folder.context()?,
        folder.speaker()?,
        &input(&receipt)?,
        &task,
        &result,
    )?;
    done(Ok(json!({ "receipt": signed })))
}
