//! Recognising a private key, so that it is not shown, read out or overwritten.

use super::encoding;

/// The prefix of both kinds of age private key.
const AGE: &str = "AGE-SECRET-KEY-";

/// Whether text has a private key in it, or the start of one.
pub fn is_in_text(text: &str) -> bool {
    // The PEM marker, the age prefix, and the first base64 of PKCS#8 ed25519 and OpenSSH keys.
    ["PRIVATE KEY-----", AGE, "MC4CAQAwBQYDK2VwBCIEI", "b3BlbnNzaC1rZXktdjE"]
        .iter()
        .any(|mark| text.contains(mark))
}

/// Whether there is a key anywhere in a file of any kind, or the file is a backup of keys.
pub fn is_in_file(bytes: &[u8]) -> bool {
    // Removing the zero bytes lets the search find a key in UTF-16 text too.
    is_age_file(bytes) || is_in_text(&String::from_utf8_lossy(bytes).replace('\0', ""))
}

/// Whether a line of the file starts a private key. Prose that only mentions a key does not count.
pub(crate) fn is_key_file(bytes: &[u8]) -> bool {
    let starts_key = |line: &str| {
        line.starts_with(AGE) || line.starts_with("-----BEGIN") && line.contains("PRIVATE KEY")
    };
    encoding::text(bytes).is_ok_and(|text| text.lines().any(starts_key))
}

/// Whether a file starts like an age file (a backup of keys), binary or ASCII-armoured.
pub fn is_age_file(start: &[u8]) -> bool {
    start.starts_with(b"age-encryption.org/") || start.starts_with(b"-----BEGIN AGE ENCRYPTED")
}
