//! Publishing a registry, trusting one, and the state of those that are trusted.

#[cfg(feature = "draw")]
mod add;
mod status;

use std::path::Path;

use serde::Serialize;

#[cfg(feature = "draw")]
pub use self::add::{Added, Additions};
pub use self::status::{Member, SourceReport, StatusReport, status};
use super::{Context, Outcome, shown};
use crate::identity::keystore::StoredKey;
pub use crate::trust::registry::publish::Listing;
use crate::trust::registry::publish::RegistryFolder;
use crate::trust::registry::settings;
use crate::{Code, Diagnostic, Did, Profile, Result};

/// The persona that a registry serves under a slug, with its face.
pub fn fetch(context: &Context, slug: &str) -> Result<Outcome<Profile>> {
    let verifier = context.verifier()?;
    let pack = verifier.registries.fetch_pack(slug, &verifier.network)?;
    Ok(Outcome::new(verifier.verify_with_face(pack.persona, pack.face), pack.warnings))
}

/// A new registry.
#[derive(Serialize)]
pub struct Created {
    /// The registry's name.
    pub name: String,
}

/// Starts an empty registry in a folder. `expires` is a date or an RFC 3339 time.
pub fn init(folder: &Path, name: &str, expires: Option<&str>) -> Result<Created> {
    RegistryFolder::create(folder, name, expires)?;
    Ok(Created { name: name.to_owned() })
}

/// A member that was unlisted.
#[derive(Serialize)]
pub struct Removed {
    /// The id that the registry lists it under.
    pub slug: String,
}

/// Unlists a member, and deletes the registry's copy of it.
pub fn remove(folder: &Path, slug: &str) -> Result<Removed> {
    RegistryFolder::open(folder)?.remove(slug)?;
    Ok(Removed { slug: slug.to_owned() })
}

/// A key that was revoked.
#[derive(Serialize)]
pub struct Revoked {
    /// The key's did.
    pub did: Did,
    /// The members that were bound to it.
    pub removed: Vec<String>,
}

/// Adds a key to the index's revocations. Readers see it once the index is signed and published.
pub fn revoke(context: &Context, folder: &Path, did: &str) -> Result<Outcome<Revoked>> {
    let did = Did::parse(did).map_err(|cause| {
        cause.with_code(Code::NotADid).with_hint("give the whole did, which starts with did:key:")
    })?;
    let mut folder = RegistryFolder::open(folder)?;
    let removed = folder.revoke(&did, &context.clock)?;
    let unlisted = removed.is_empty().then(|| {
        Diagnostic::new("", "no member has this key")
            .with_hint("if it is the wrong one, take it out of index.json before you sign")
    });
    Ok(Outcome::new(Revoked { did, removed }, unlisted))
}

/// An index that is ready to publish.
#[derive(Serialize)]
pub struct SignedIndex {
    /// Its version, which each signing raises.
    pub version: u64,
    /// How many agents it lists.
    pub members: usize,
    /// The did of the key that signed it.
    pub did: Did,
    /// The registry's name.
    #[serde(skip)]
    pub name: String,
}

/// Signs the index, and writes `index.json.sig` and `registry.pub` beside it.
pub fn sign(
    context: &Context,
    folder: &Path,
    signer: &StoredKey,
    expires: Option<&str>,
) -> Result<Outcome<SignedIndex>> {
    let (mut folder, did) = (RegistryFolder::open(folder)?, signer.key.did());
    let new_key = folder.published_key().filter(|old| *old != did).map(|old| {
        Diagnostic::new("", format!("this registry was last signed by another key, {old}"))
            .with_hint("its readers refuse it until they trust the new one")
    });
    let (version, members) = folder.sign(signer, expires, &context.clock)?;
    Ok(Outcome::new(SignedIndex { version, members, did, name: folder.name().to_owned() }, new_key))
}

/// A registry to trust.
pub struct TrustRequest {
    /// The registry's name.
    pub name: String,
    /// The URL or path of the index.
    pub url: String,
    /// A file, PEM or a did.
    pub key: String,
    /// Ignores each slug that the index binds to no key.
    pub require_keys: bool,
}

/// A registry that is now trusted.
#[derive(Serialize)]
pub struct Trusted {
    /// The registry's name.
    pub name: String,
    /// The key's did.
    pub did: Did,
    /// Where the setting is kept.
    pub file: String,
}

/// Adds a registry to the home's `registries.json`.
pub fn trust(context: &Context, request: &TrustRequest) -> Result<Trusted> {
    let TrustRequest { name, url, key, require_keys } = request;
    // A key that is written out is never looked for as a file, which a stranger could have named.
    let did = match Did::parse(key) {
        Ok(did) => did,
        Err(fault) if key.starts_with("did:") || key.starts_with("-----") => return Err(fault),
        Err(_) => Did::load(Path::new(key.trim_start_matches('@')))?,
    };
    let path = settings::trust(name, url, &did, *require_keys, context.environment())?;
    Ok(Trusted { name: name.clone(), did, file: shown(&path) })
}
