//! Keys as OpenSSH writes them, which is the form that git signs with.

use ssh_key::private::Ed25519Keypair;
use ssh_key::public::{Ed25519PublicKey, KeyData};
use ssh_key::{LineEnding, PrivateKey, PublicKey};
use zeroize::Zeroizing;

use super::{der_of, not_a_private_key};
use crate::diagnostic::Code;
use crate::identity::{Did, SecretKey};
use crate::{Error, Result, limits};

/// Asks the user for a passphrase. The argument names what is being unlocked.
pub type AskPassphrase<'a> = &'a dyn Fn(&str) -> Result<Zeroizing<String>>;

pub fn is_private_key(text: &str) -> bool {
    text.contains("-----BEGIN OPENSSH PRIVATE KEY-----")
}

/// An OpenSSH key of any type. `passphrase` is called only if the key has one.
fn open(text: &str, passphrase: impl FnOnce() -> Result<Zeroizing<String>>) -> Result<PrivateKey> {
    let key = parse(text)?;
    if !key.is_encrypted() {
        return Ok(key);
    }
    if !key.algorithm().is_ed25519() {
        return Err(other_type(&key));
    }
    check_rounds(&key)?;
    key.decrypt(passphrase()?.as_bytes()).map_err(|_| wrong_passphrase())
}

pub(crate) fn parse(text: &str) -> Result<PrivateKey> {
    PrivateKey::from_bytes(&der_of(text))
        .map_err(|_| not_a_private_key("an OpenSSH key that cannot be read"))
}

/// Refuses a key whose passphrase would take too long to try.
pub(crate) fn check_rounds(key: &PrivateKey) -> Result<()> {
    let most = limits::BCRYPT_ROUNDS;
    if matches!(key.kdf(), ssh_key::Kdf::Bcrypt { rounds, .. } if *rounds > most) {
        return Err(Error::usage(format!("too slow to unlock: the limit is {most} rounds"))
            .with_hint("lower them with `ssh-keygen -p -a 100`"));
    }
    Ok(())
}

pub(crate) fn wrong_passphrase() -> Error {
    Error::usage("the passphrase does not unlock this key").with_code(Code::WrongPassphrase)
}

fn other_type(key: &PrivateKey) -> Error {
    not_a_private_key(&format!("an SSH key of type {}", key.algorithm()))
}

impl SecretKey {
    #[doc(hidden)]
    pub fn from_openssh(
        text: &str,
        passphrase: impl FnOnce() -> Result<Zeroizing<String>>,
    ) -> Result<Self> {
        let key = open(text, passphrase)?;
        let pair = key.key_data().ed25519().ok_or_else(|| other_type(&key))?;
        Ok(Self::from_seed(pair.private.as_ref()))
    }

    /// The key in OpenSSH's format, with no passphrase and with the did as its comment.
    #[doc(hidden)]
    pub fn to_openssh(&self) -> Result<Zeroizing<String>> {
        PrivateKey::new(Ed25519Keypair::from_seed(self.seed()).into(), self.did().as_str())
            .and_then(|key| key.to_openssh(LineEnding::LF))
            .map_err(|cause| Error::io(format!("cannot encode the key: {cause}")))
    }
}

impl Did {
    /// `ssh-ed25519 AAAA…`
    #[doc(hidden)]
    pub fn to_openssh(&self) -> Result<String> {
        PublicKey::from(KeyData::Ed25519(Ed25519PublicKey(*self.bytes())))
            .to_openssh()
            .map_err(|cause| Error::io(format!("cannot encode the key: {cause}")))
    }
}
