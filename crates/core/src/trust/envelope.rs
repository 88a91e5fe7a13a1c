//! One party's signature over a statement.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::identity::canonical;
use crate::{Did, Error, Result, SecretKey};

#[derive(Serialize, Deserialize)]
struct Envelope {
    by: String,
    key: String,
    sig: String,
}

pub(super) fn seal(body: &Value, key: &SecretKey) -> Value {
    let did = key.did();
    serde_json::json!(Envelope {
        by: did.to_string(),
        key: did.pem(),
        sig: key.sign(canonical(body))
    })
}

/// Who signed `signed_text`, the canonical form of a statement.
pub(super) fn open(envelope: &Value, signed_text: &str) -> Result<Did> {
    let envelope = Envelope::deserialize(envelope)
        .map_err(|_| Error::rejected("a signature lacks its 'by', 'key' or 'sig'"))?;
    let did = owner(&envelope.by, &envelope.key)?;
    if did.signed_base64(signed_text, &envelope.sig) {
        Ok(did)
    } else {
        Err(Error::rejected(format!("the signature of {did} does not match the statement")))
    }
}

/// The did of `key`, provided that it is the one claimed.
pub(super) fn owner(claimed: &str, key: &str) -> Result<Did> {
    let did = Did::from_public_key(key).map_err(|error| Error::rejected(error.message()))?;
    if did.as_str() == claimed {
        Ok(did)
    } else {
        Err(Error::rejected("the did does not derive from the key"))
    }
}
