//! Handshakes and receipts. The caller passes the key, since the module has no keystore.

use openagent::ops::statements::{self, ReceiptRequest, Speaker};
use openagent::ops::{Context, Input};
use openagent::{Persona, SecretKey};
use serde::Deserialize;

use crate::answer::{Done, Failure};
use crate::parse;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Present {
    key: String,
    persona: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Respond {
    key: String,
    nonce: String,
    verifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Sign {
    key: String,
    work: ReceiptRequest,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Cosign {
    key: String,
    task: String,
    result: String,
}

fn speaker(key: &str, persona: Option<Persona>) -> Result<Speaker, Failure> {
    Ok(Speaker::Given(Box::new(SecretKey::parse(key)?), persona.map(Box::new)))
}

pub(crate) fn operate(
    context: &Context,
    operation: &str,
    request: &str,
    input: &Input,
) -> Result<Done, Failure> {
    Ok(match operation {
        "challenge" => Done::report(statements::challenge()?),
        "present" => {
            let Present { key, persona } = parse(request)?;
            Done::report(statements::present(
                context,
                &speaker(&key, Some(Persona::parse(persona)?))?,
                None,
                None,
            )?)
        }
        "respond" => {
            let Respond { key, nonce, verifier } = parse(request)?;
            Done::report(statements::respond(
                context,
                &speaker(&key, None)?,
                &nonce,
                verifier.as_deref(),
            )?)
        }
        "verifyHandshake" => {
            Done::report(statements::verify_response(context, input, &parse(request)?)?)
        }
        "signReceipt" => {
            let Sign { key, work } = parse(request)?;
            Done::report(statements::sign_receipt(context, &speaker(&key, None)?, work)?)
        }
        "cosignReceipt" => {
            let Cosign { key, task, result } = parse(request)?;
            Done::report(statements::cosign_receipt(
                context,
                &speaker(&key, None)?,
                input,
                &task,
                &result,
            )?)
        }
        "verifyReceipt" => {
            Done::report(statements::verify_receipt(context, input, &parse(request)?)?)
        }
        _ => return Err(Failure::usage("there is no such operation")),
    })
}
