//! Keys, the identities that they stand for, and the only signing and verifying in the crate.

mod did;
#[cfg(feature = "key-formats")]
pub mod encryption;
mod keys;
pub mod keystore;

pub use did::Did;
pub(crate) use did::uri_component;
pub use keys::SecretKey;
pub(crate) use keys::Signature;
#[cfg(feature = "key-formats")]
pub use keys::openssh;
use serde_json::Value;

/// A value as RFC 8785 JSON: the bytes that every signature covers.
pub fn canonical(value: &Value) -> String {
    serde_json_canonicalizer::to_string(value).expect("a JSON value has no non-finite number")
}
