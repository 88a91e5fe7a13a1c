//! Reads and writes a public key in each of its formats, such as `did:key` and PEM.

use std::fmt;
use std::path::Path;

use ed25519_dalek::VerifyingKey;
use multibase::Base;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use sha2::{Digest, Sha256};

use super::Signature;
use crate::bytes::{from_base64, to_base64};
use crate::diagnostic::Code;
use crate::system::{encoding, files};
use crate::{Error, Result, limits};

const MULTICODEC: [u8; 2] = [0xed, 0x01];
/// The DER that precedes the key in every ed25519 SubjectPublicKeyInfo.
const SPKI_PREFIX: [u8; 12] = [0x30, 0x2a, 0x30, 5, 6, 3, 0x2b, 0x65, 0x70, 3, 0x21, 0];
const FINGERPRINT_DIGITS: &[u8; 32] = b"0123456789abcdefghjkmnpqrstvwxyz";
/// What JavaScript's `encodeURIComponent` escapes.
const URI_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

pub(crate) fn uri_component(text: &str) -> String {
    utf8_percent_encode(text, URI_COMPONENT).to_string()
}

/// An ed25519 public key, shown as its `did:key`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Did {
    key: Box<VerifyingKey>,
    text: String,
}

impl Did {
    pub(super) fn new(key: VerifyingKey) -> Self {
        let coded = multibase::encode(Base::Base58Btc, [&MULTICODEC[..], key.as_bytes()].concat());
        Self { key: Box::new(key), text: format!("did:key:{coded}") }
    }

    /// Reads a `did:key`, what a card's QR code holds, or a public key as PEM or bare base64.
    ///
    /// # Errors
    /// For anything else, including private keys and keys of other types. The error says what was
    /// found.
    pub fn parse(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Some(did) = Self::from_qr(text) {
            did
        } else if text.starts_with("did:") {
            Self::from_did(text)
        } else {
            Self::from_public_key(text)
        }
    }

    /// The key in an `openagent:` URI or in the fragment of an https URL. `None` for other text.
    #[doc(hidden)]
    pub fn from_qr(text: &str) -> Option<Result<Self>> {
        let key = match text.strip_prefix("openagent:") {
            Some(uri) => uri.split(['?', '#']).next().unwrap_or(uri),
            None => text.strip_prefix("https://")?.split_once('#').map_or("", |(_, key)| key),
        };
        Some(Self::from_did(&format!("did:key:{key}")))
    }

    /// Reads a file that holds what [`Self::parse`] takes.
    #[doc(hidden)]
    pub fn load(path: &Path) -> Result<Self> {
        let text = encoding::text(&files::read(path, limits::KEY)?);
        text.and_then(|text| Self::parse(&text)).map_err(|error| error.about(path.display()))
    }

    pub(crate) fn from_did(text: &str) -> Result<Self> {
        // Base58 decoding is quadratic, and no ed25519 did is this long.
        let coded = text.strip_prefix("did:key:").filter(|coded| coded.len() < 64);
        let bytes = match coded.map(multibase::decode) {
            Some(Ok((Base::Base58Btc, bytes))) => bytes,
            _ => Vec::new(),
        };
        bytes.strip_prefix(&MULTICODEC).and_then(Self::from_bytes).ok_or_else(|| {
            Error::usage(format!("'{}' is not an ed25519 did:key", crate::text::shorten(text, 70)))
                .with_code(Code::NotADid)
                .with_hint("one starts with did:key:z6Mk")
        })
    }

    pub(crate) fn from_public_key(text: &str) -> Result<Self> {
        let text = text.trim();
        let body = text
            .strip_prefix("-----BEGIN PUBLIC KEY-----")
            .and_then(|rest| rest.strip_suffix("-----END PUBLIC KEY-----"));
        let der = from_base64(body.unwrap_or(text)).unwrap_or_default();
        if let Some(did) = der.strip_prefix(&SPKI_PREFIX).and_then(Self::from_bytes) {
            return Ok(did);
        }
        if text.contains("PRIVATE KEY") || matches!(der[..], [0x30, _, 2, 1, 0 | 1, ..]) {
            return Err(Error::usage("this is a private key, where a public key belongs")
                .with_hint("use the .pub file, and replace the key if it has been shared"));
        }
        let found = super::keys::algorithm_name(text, &der).unwrap_or("unreadable");
        Err(Error::usage(format!("not an ed25519 public key: it is {found}"))
            .with_code(Code::NotAPublicKey)
            .with_hint("expected a PUBLIC KEY in PEM"))
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        VerifyingKey::try_from(bytes).ok().map(Self::new)
    }

    /// The `did:key:z6Mk…` string.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Six characters that tell keys apart at a glance. Too short to prove anything.
    pub fn fingerprint(&self) -> String {
        let bits = self.digest_prefix() >> 34;
        (0..6)
            .rev()
            .map(|i| char::from(FINGERPRINT_DIGITS[(bits >> (5 * i)) as usize & 31]))
            .collect()
    }

    /// The first eight bytes of the did's SHA-256. Everything rolled from a key, such as its tier
    /// and its fingerprint, derives from these bytes.
    pub(crate) fn digest_prefix(&self) -> u64 {
        Sha256::digest(&self.text).iter().take(8).fold(0, |bits, &byte| bits << 8 | u64::from(byte))
    }

    #[cfg(feature = "key-formats")]
    pub(super) fn bytes(&self) -> &[u8; 32] {
        self.key.as_bytes()
    }

    /// The did without its `did:key:`.
    #[doc(hidden)]
    pub fn multibase(&self) -> &str {
        &self.text["did:key:".len()..]
    }

    #[doc(hidden)]
    pub fn short(&self) -> String {
        format!("z…{}", &self.text[self.text.len() - 8..])
    }

    /// SPKI PEM with no final newline.
    #[doc(hidden)]
    pub fn pem(&self) -> String {
        let body = to_base64([&SPKI_PREFIX[..], self.key.as_bytes()].concat());
        format!("-----BEGIN PUBLIC KEY-----\n{body}\n-----END PUBLIC KEY-----")
    }

    #[doc(hidden)]
    pub fn friendly_id(&self, handle: &str) -> String {
        format!("{handle}·{}", self.fingerprint())
    }

    /// Whether a claimed id is this key's. The claim may be `handle·fingerprint`,
    /// `handle-fingerprint` or the fingerprint alone.
    #[doc(hidden)]
    pub fn matches_claim(&self, claim: &str, handle: Option<&str>) -> bool {
        let parts = |text: &str| -> Vec<String> {
            text.trim().split(['·', '-']).filter(|p| !p.is_empty()).map(str::to_owned).collect()
        };
        let mut claimed = parts(claim);
        claimed.pop() == Some(self.fingerprint())
            && (claimed.is_empty() || handle.is_none_or(|handle| claimed == parts(handle)))
    }

    #[doc(hidden)]
    pub fn uri(&self, name: Option<&str>, url: Option<&str>) -> String {
        let query: Vec<String> = [("name", name), ("url", url)]
            .into_iter()
            .filter_map(|(key, value)| Some((key, value.filter(|value| !value.is_empty())?)))
            .map(|(key, value)| format!("{key}={}", uri_component(value)))
            .collect();
        let separator = if query.is_empty() { "" } else { "?" };
        format!("openagent:{}{separator}{}", self.multibase(), query.join("&"))
    }

    #[doc(hidden)]
    pub fn signed(&self, message: impl AsRef<[u8]>, signature: &Signature) -> bool {
        self.key.verify_strict(message.as_ref(), &signature.0).is_ok()
    }

    /// Like [`Self::signed`], for a signature still in base64.
    pub(crate) fn signed_base64(&self, message: impl AsRef<[u8]>, signature: &str) -> bool {
        Signature::from_base64(signature).is_some_and(|parsed| self.signed(message, &parsed))
    }
}

impl fmt::Display for Did {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl serde::Serialize for Did {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}
