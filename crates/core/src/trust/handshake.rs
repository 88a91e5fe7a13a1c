//! Proving, live, that one holds the key behind a did.

use serde_json::{Value, json};

use super::envelope;
use crate::bytes::{from_base64, to_base64};
use crate::diagnostic::Code;
use crate::identity::canonical;
use crate::persona::text_at;
use crate::{Did, Error, ErrorKind, Result, SecretKey, system};

pub fn present(did: &Did, handle: Option<&str>, card_url: Option<&str>) -> Value {
    json!({ "v": 1, "did": did, "key": did.pem(), "handle": handle, "cardUrl": card_url })
}

pub fn challenge() -> Result<String> {
    Ok(to_base64(system::random_bytes()?))
}

/// Signs a nonce and refuses any other text. Otherwise a challenger could send a statement as the
/// challenge, and get it signed.
pub fn respond(key: &SecretKey, nonce: &str, verifier: Option<&str>) -> Result<String> {
    check_nonce(nonce)?;
    Ok(key.sign(signed_text(nonce, verifier)))
}

/// An answer that names its verifier is of no use to a go-between, who has another name.
fn signed_text(nonce: &str, verifier: Option<&str>) -> String {
    let bound = |name| {
        canonical(
            &json!({ "v": 1, "typ": "openagent/handshake", "nonce": nonce, "verifier": name }),
        )
    };
    verifier.map_or(nonce.to_owned(), bound)
}

pub fn verify(
    presentation: &Value,
    nonce: &str,
    signature: &str,
    verifier: Option<&str>,
) -> Result<Did> {
    check_nonce(nonce).map_err(|error| error.with_kind(ErrorKind::Rejected))?;
    let (Some(claimed), Some(key)) = (text_at(presentation, "/did"), text_at(presentation, "/key"))
    else {
        return Err(Error::rejected("the presentation lacks its 'did' or 'key'"));
    };
    let did = envelope::owner(claimed, key)?;
    if did.signed_base64(signed_text(nonce, verifier), signature) {
        return Ok(did);
    }
    Err(Error::rejected(match verifier {
        Some(_) => "the signature is not this key's answer to this nonce for this verifier",
        None => "the signature is not this key's answer to this nonce",
    }))
}

pub fn check_nonce(nonce: &str) -> Result<()> {
    if from_base64(nonce).is_some_and(|bytes| bytes.len() == 32 && to_base64(bytes) == nonce) {
        return Ok(());
    }
    Err(Error::usage("a nonce is 32 bytes in base64, and nothing else is signed or accepted")
        .with_code(Code::NotANonce))
}
