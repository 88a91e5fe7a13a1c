//! Keys on their way in and out: key files, encrypted backups, and OpenSSH's format.

use std::path::{Path, PathBuf};

use serde::Serialize;
use zeroize::Zeroizing;

use super::{Identity, find};
use crate::identity::encryption::{self, Recipient};
use crate::identity::keystore::bundle::{self, BundledKey};
use crate::identity::keystore::{StoredKey, backup};
use crate::identity::openssh;
pub use crate::identity::openssh::AskPassphrase;
use crate::limits::{self, Size};
use crate::ops::{Code, Context, Input, Outcome, shown};
use crate::system::encoding;
use crate::system::files::{self, Keep};
use crate::{Diagnostic, Error, Result, SecretKey};

fn read_secret(input: &Input, limit: Size) -> Result<Zeroizing<String>> {
    let bytes = Zeroizing::new(input.read(limit)?);
    encoding::text(&bytes).map(Zeroizing::new).map_err(|error| error.about(input.name()))
}

/// The key in a file that the user named, or on standard input: PKCS#8 or OpenSSH.
pub fn read_key(path: &Path, ask: AskPassphrase<'_>) -> Result<StoredKey> {
    let input = Input::new(path);
    let (text, name) = (read_secret(&input, limits::KEY)?, input.name());
    let key = if text.matches("PRIVATE KEY-----").count() > 2 {
        Err(Error::usage("it holds several keys, where one is expected"))
    } else if openssh::is_private_key(&text) {
        SecretKey::from_openssh(&text, || ask(&name))
    } else {
        SecretKey::parse(&*text)
    };
    let about = if input.path().is_some() { name.as_str() } else { "the key on standard input" };
    Ok(StoredKey { key: key.map_err(|error| error.about(about))?, path: path.to_owned() })
}

/// A key that went into a file or came out of one.
#[derive(Serialize)]
pub struct Transferred {
    /// `None` for the home's own key, and for one that came with no id.
    pub id: Option<String>,
    /// The key's did, fingerprint and tier.
    #[serde(flatten)]
    pub identity: Identity,
    /// Whether it is a home's own key.
    pub home: bool,
    /// Whether a newer key has replaced this one.
    pub abandoned: bool,
}

impl Transferred {
    fn of(BundledKey { key, label }: &BundledKey) -> Self {
        let identity = Identity::of(key.did());
        Self { id: label.id.clone(), identity, home: label.home, abandoned: label.abandoned }
    }
}

/// The keys that were exported.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ExportReport {
    /// The file that is written.
    pub out: String,
    /// The name of the file's format.
    pub format: &'static str,
    /// How many public keys can open it. With none, an age file has a passphrase.
    pub recipients: usize,
    /// Each key in the file.
    pub keys: Vec<Transferred>,
    /// The `.gitignore` that keeps an unencrypted key out of a commit, in a git work tree.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ignored_by: Option<String>,
}

/// The keys to back up, and who may open the file.
pub struct BackupRequest {
    /// As [`find::named`] takes them, or key files. With none, the whole keystore.
    pub names: Vec<String>,
    /// Public keys, or files of them. With none, a passphrase is asked for.
    pub recipients: Vec<String>,
    /// The file that is written.
    pub out: PathBuf,
    /// Whether a persona's key may be handed over although it is the home's own too.
    pub force: bool,
}

/// Writes keys and their records to a new age file.
pub fn back_up(
    context: &Context,
    request: &BackupRequest,
    ask: AskPassphrase<'_>,
    new_passphrase: AskPassphrase<'_>,
) -> Result<Outcome<ExportReport>> {
    check_new(&request.out)?;
    let (mut recipients, mut warnings) = (Vec::new(), Vec::new());
    for text in &request.recipients {
        let (usable, skipped) = self::recipients(text)?;
        recipients.extend(usable);
        warnings.extend(skipped);
    }
    let (store, mut keys) = (context.keystore()?, Vec::new());
    for name in &request.names {
        keys.push(store.bundled(key_named(context, name, request.force, ask)?));
    }
    for path in store.paths_to_back_up().into_iter().filter(|_| request.names.is_empty()) {
        match StoredKey::load(path) {
            Ok(stored) => keys.push(store.bundled(stored)),
            Err(cause) => warnings.push(Diagnostic::from(cause.about("left out of the backup"))),
        }
    }
    if keys.is_empty() {
        return Err(Error::usage("the keystore has no key to back up"));
    }
    let report = ExportReport {
        out: shown(&request.out),
        format: "age",
        recipients: recipients.len(),
        keys: keys.iter().map(Transferred::of).collect(),
        ignored_by: None,
    };
    let text = backup::to_text(&keys)?;
    limits::BACKUP.check(text.len() + text.len() / 100)?;
    if recipients.is_empty() {
        recipients.push(Recipient::passphrase(&new_passphrase(&report.out)?));
    }
    files::write(&request.out, &encryption::encrypt(text.as_bytes(), &recipients)?, Keep::Secret)?;
    Ok(Outcome::new(report, warnings))
}

/// Writes one key to a new file, unencrypted, as `ssh-keygen` would.
pub fn export_openssh(
    context: &Context,
    name: &str,
    out: &Path,
    force: bool,
    ask: AskPassphrase<'_>,
) -> Result<ExportReport> {
    check_new(out)?;
    let bundled = context.keystore()?.bundled(key_named(context, name, force, ask)?);
    let ignored_by = super::prepare_for_key(out)?;
    files::write(out, bundled.key.to_openssh()?.as_bytes(), Keep::Secret)?;
    let keys = vec![Transferred::of(&bundled)];
    Ok(ExportReport { out: shown(out), format: "openssh", recipients: 0, keys, ignored_by })
}

/// A `.key` file, such as a registry's, or what [`find::named`] takes.
fn key_named(
    context: &Context,
    name: &str,
    force: bool,
    ask: AskPassphrase<'_>,
) -> Result<StoredKey> {
    let stored = if name.ends_with(".key") {
        read_key(Path::new(name), ask)
    } else {
        find::named(context, name)
    }?;
    // Earlier releases gave the home's key to its first persona, and to each that `sign` signed.
    let home_file = context.keystore()?.own_path();
    let is_home_key = SecretKey::load(&home_file).is_ok_and(|home| home.did() == stored.key.did());
    let names_home = name.starts_with("did:") && stored.path == home_file
        || files::same_file(Path::new(name), &home_file);
    if is_home_key && !names_home && !force {
        return Err(Error::usage(format!(
            "{name} shares its key with this home, so whoever gets it can also sign as the home"
        ))
        .with_code(Code::SharesHomeKey)
        .with_hint("give the persona a key of its own first"));
    }
    Ok(stored)
}

/// Keys go only to a new file: never over other keys, and never to a terminal or a pipe.
fn check_new(out: &Path) -> Result<()> {
    let cause = if out == Path::new("-") {
        "keys are never written to standard output".to_owned()
    } else if out.symlink_metadata().is_ok() {
        format!("{} exists, and keys never replace a file", out.display())
    } else {
        return files::check_output(out, files::NO_INPUTS);
    };
    Err(Error::usage(cause).with_hint("name a new file"))
}

/// A key that is written out is never looked for as a file, which a stranger could have named.
fn recipients(text: &str) -> Result<(Vec<Recipient>, Vec<Diagnostic>)> {
    if Recipient::looks_like_key(text) {
        return Recipient::parse_all(text);
    }
    let list = read_secret(&Input::new(Path::new(text)), limits::CONFIG)?;
    Recipient::parse_all(&list).map_err(|error| error.about(text))
}

/// The keys in a backup.
#[derive(Serialize)]
pub struct ImportReport {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// Each key in the file.
    pub keys: Vec<Imported>,
}

/// One key from a backup.
#[derive(Serialize)]
pub struct Imported {
    /// Which key it is.
    #[serde(flatten)]
    pub key: Transferred,
    /// False if the keystore had it already.
    pub added: bool,
    /// Its file in the keystore.
    pub path: String,
}

/// Merges a backup into the keystore. All of it is decrypted and read before anything is written.
pub fn import(
    context: &Context,
    input: &Input,
    identity_files: &[PathBuf],
    ask: AskPassphrase<'_>,
) -> Result<ImportReport> {
    let (file, mut bytes) = (input.name(), Zeroizing::new(input.read(limits::BACKUP)?));
    if bytes.starts_with(b"PK\x03\x04") {
        let zip = Error::syntax("it is a ZIP file").about(&file);
        return Err(zip.with_hint("unzip it, and import the .key file inside"));
    }
    let mut identities = Vec::new();
    for source in identity_files.iter().map(|path| Input::new(path)) {
        let (text, name) = (read_secret(&source, limits::KEY)?, source.name());
        let read = encryption::Identity::parse_all(&text, || ask(&name));
        identities.extend(read.map_err(|error| error.about(&name))?);
    }
    // Armour is text, which an editor or a shell may have saved in another encoding.
    if let Ok(text) = encoding::text(&bytes) {
        *bytes = encryption::trimmed(&Zeroizing::new(text)).as_bytes().into();
    }
    let mut read = || {
        if crate::system::private_keys::is_age_file(&bytes) {
            bytes = encryption::decrypt(&bytes, &identities, || ask(&file))?;
        }
        let text = encoding::text(&bytes).map_err(|_| encryption::damaged())?;
        bundle::parse(&Zeroizing::new(text))
    };
    let keys = read().map_err(|error| error.about(&file))?;
    let store = context.keystore()?;
    let imported = keys.iter().zip(store.merge(&keys)?).map(|(bundled, merged)| Imported {
        key: Transferred {
            id: store.id_of(&merged.path),
            home: merged.path == store.own_path(),
            ..Transferred::of(bundled)
        },
        added: merged.is_new,
        path: shown(&merged.path),
    });
    Ok(ImportReport { file, keys: imported.collect() })
}
