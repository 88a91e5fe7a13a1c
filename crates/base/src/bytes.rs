//! Bytes as text: digests and base64.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use sha2::{Digest, Sha256};

pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

pub fn to_base64(bytes: impl AsRef<[u8]>) -> String {
    STANDARD.encode(bytes)
}

/// Standard base64, however it was wrapped or padded.
pub fn from_base64(text: impl AsRef<[u8]>) -> Option<Vec<u8>> {
    // The text may be a private key, so copy it only once and wipe the copy afterwards.
    let mut compact = zeroize::Zeroizing::new(text.as_ref().to_vec());
    compact.retain(|byte| !byte.is_ascii_whitespace());
    while compact.pop_if(|last| *last == b'=').is_some() {}
    STANDARD_NO_PAD.decode(&*compact).ok()
}
