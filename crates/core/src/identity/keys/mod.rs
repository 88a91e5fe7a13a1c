//! Private keys and signatures.

#[cfg(feature = "key-formats")]
pub mod openssh;

use std::fmt;
use std::path::Path;

use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{DecodePrivateKey, EncodePrivateKey, KeypairBytes};
use ed25519_dalek::{Signer, SigningKey};
use zeroize::Zeroizing;

use super::Did;
use crate::bytes::{from_base64, to_base64};
use crate::diagnostic::Code;
use crate::system::files::{self, Keep};
use crate::system::{self, encoding};
use crate::{Error, Result, limits};

/// An ed25519 private key. It is wiped from memory when dropped, and never printed.
#[derive(Clone)]
// Boxed, so that moving it leaves no copy behind.
pub struct SecretKey(Box<SigningKey>);

impl SecretKey {
    /// A new key from the system's random source.
    ///
    /// # Errors
    /// When the system has no random numbers to give.
    pub fn generate() -> Result<Self> {
        Ok(Self::from_seed(&Zeroizing::new(system::random_bytes()?)))
    }

    /// The key for a 32-byte seed.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(Box::new(SigningKey::from_bytes(seed)))
    }

    /// Reads a PKCS#8 PEM file.
    ///
    /// # Errors
    /// When the file is unreadable, or holds anything but an unencrypted ed25519 private key.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Zeroizing::new(files::read(path, limits::KEY)?);
        Self::parse(&*bytes).map_err(|error| error.about(path.display()))
    }

    /// Reads the bytes of a PKCS#8 PEM file, or with the `cli` feature an OpenSSH one.
    ///
    /// # Errors
    /// When the bytes hold anything but an unencrypted ed25519 private key.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self> {
        limits::KEY.check(bytes.as_ref().len())?;
        Self::from_pem(&Zeroizing::new(encoding::text(bytes.as_ref())?))
    }

    /// The key as PKCS#8 v1 PEM, which is wiped from memory when dropped.
    ///
    /// # Errors
    /// When the key cannot be encoded.
    pub fn to_pem(&self) -> Result<impl AsRef<str> + use<>> {
        // Leaving the public key out gives v1; Node cannot read v2.
        KeypairBytes { secret_key: self.0.to_bytes(), public_key: None }
            .to_pkcs8_pem(LineEnding::LF)
            .map_err(|cause| Error::io(format!("cannot encode the key: {cause}")))
    }

    /// Writes a PKCS#8 v1 PEM file that only its owner can read.
    ///
    /// # Errors
    /// When the path cannot be written, or already exists: a key never overwrites a file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        files::write(path.as_ref(), self.to_pem()?.as_ref().as_bytes(), Keep::Secret)
    }

    /// The identity that this key signs as.
    pub fn did(&self) -> Did {
        Did::new(self.0.verifying_key())
    }

    fn from_pem(text: &str) -> Result<Self> {
        #[cfg(feature = "key-formats")]
        if self::openssh::is_private_key(text) {
            return Self::from_openssh(text, || Err(not_a_private_key("an encrypted key")));
        }
        let der = der_of(text);
        SigningKey::from_pkcs8_der(&der).map(|key| Self(Box::new(key))).map_err(|_| {
            not_a_private_key(if Did::from_public_key(text).is_ok() || text.starts_with("ssh-") {
                "a public key"
            } else {
                algorithm_name(text, &der).unwrap_or("unreadable")
            })
        })
    }

    #[cfg(feature = "key-formats")]
    pub(super) fn seed(&self) -> &[u8; 32] {
        self.0.as_bytes()
    }

    /// The signature over `message`, in base64.
    #[doc(hidden)]
    pub fn sign(&self, message: impl AsRef<[u8]>) -> String {
        to_base64(self.sign_raw(message))
    }

    pub(crate) fn sign_raw(&self, message: impl AsRef<[u8]>) -> [u8; 64] {
        self.0.sign(message.as_ref()).to_bytes()
    }
}

/// The bytes inside PEM, however its lines were wrapped.
pub(super) fn der_of(text: &str) -> Zeroizing<Vec<u8>> {
    // Splitting at the dashes gives an empty string, then the `BEGIN` label, then the body.
    let block = text.find("-----BEGIN").map_or(text, |start| &text[start..]);
    let body = block.split("-----").nth(2).unwrap_or(text);
    Zeroizing::new(from_base64(body).unwrap_or_default())
}

pub(super) fn not_a_private_key(found: &str) -> Error {
    Error::usage(format!("not an ed25519 private key: it is {found}"))
        .with_code(Code::NotAPrivateKey)
        .with_hint("expected unencrypted PKCS#8 PEM")
}

impl fmt::Debug for SecretKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SecretKey({})", self.did())
    }
}

/// Names an unsupported key, such as "an RSA key", from its PEM label or algorithm identifier.
pub(super) fn algorithm_name(text: &str, der: &[u8]) -> Option<&'static str> {
    let kinds: [(&[u8], &str, &str); 6] = [
        (&[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 5], "ENCRYPTED", "an encrypted key"),
        (&[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 1], "BEGIN RSA", "an RSA key"),
        (&[0x2a, 0x86, 0x48, 0xce, 0x3d, 2, 1], "BEGIN EC", "an ECDSA key"),
        (&[6, 3, 0x2b, 0x65, 0x6e], "BEGIN X25519", "an X25519 key"),
        (&[6, 3, 0x2b, 0x65, 0x71], "BEGIN ED448", "an Ed448 key"),
        (b"openssh-key-v1", "ssh-", "an SSH key"),
    ];
    let found = kinds.into_iter().find(|(identifier, armour, _)| {
        text.contains(armour) || der.windows(identifier.len()).take(24).any(|at| at == *identifier)
    });
    found.map(|(_, _, name)| name)
}

pub struct Signature(pub(super) ed25519_dalek::Signature);

impl Signature {
    pub fn from_base64(text: impl AsRef<[u8]>) -> Option<Self> {
        Self::from_raw(&from_base64(text)?)
    }

    /// A `.sig` file: base64, or the raw 64 bytes that `openssl` writes.
    pub(crate) fn from_file(bytes: &[u8]) -> Option<Self> {
        Self::from_raw(bytes).or_else(|| Self::from_base64(encoding::text(bytes).ok()?))
    }

    pub(crate) fn from_raw(bytes: &[u8]) -> Option<Self> {
        ed25519_dalek::Signature::from_slice(bytes).ok().map(Self)
    }

    pub fn to_base64(&self) -> String {
        to_base64(self.0.to_bytes())
    }
}
