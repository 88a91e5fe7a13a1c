//! Finding a private key that exists: beside a persona, in the keystore, or in the environment.

use std::collections::HashMap;
use std::path::Path;

use crate::identity::keystore::{Keystore, StoredKey, file_stem, supplied};
use crate::ops::{Code, Context, shown};
use crate::system::{files, paths};
use crate::trust::provenance::{self, Verified};
use crate::{Did, Error, Persona, Result};

/// The key that the user named: by an id, `id.fingerprint`, a did, or a persona's file.
pub fn named(context: &Context, name: &str) -> Result<StoredKey> {
    let absent = |did: &Did| {
        Error::usage(format!("you do not hold the key {did}")).with_code(Code::NoSuchKey)
    };
    if name.starts_with("did:") {
        let did = Did::parse(name)?;
        return of_did(context, &did, "", None)?.ok_or_else(|| absent(&did));
    }
    if let Some((persona, proof)) = named_persona(name)? {
        let found = of_did(context, proof.did(), persona.id(), Some(Path::new(name)))?;
        return found.ok_or_else(|| absent(proof.did()).about(name));
    }
    match context.keystore().and_then(|store| store.named(name)) {
        Err(cause) if cause.cause() != Code::SeveralKeys => {
            context.supplied_keys()?.named(name)?.ok_or(cause)
        }
        found => found,
    }
}

/// The persona, if the name is a file's. It must verify, or it could name any key of the user's.
///
/// The name's form decides, so that a stranger's file cannot stand in for an id.
pub(crate) fn named_persona(name: &str) -> Result<Option<(Persona, Verified)>> {
    let has_ending = [".yaml", ".yml", ".json"].iter().any(|ending| name.ends_with(ending));
    if name.starts_with("did:") || !has_ending && !name.contains(['/', '\\']) {
        return Ok(None);
    }
    let about = |cause: &Error| Error::usage(format!("cannot act as {name}: {}", cause.message()));
    let persona = Persona::load(name).map_err(|cause| about(&cause))?;
    let provenance = provenance::verify(&persona, None);
    let proof = provenance.require().map_err(|cause| {
        about(&cause).with_code(cause.cause()).with_fact("file", name).with_hint("mint it first")
    })?;
    Ok(Some((persona, proof.clone())))
}

/// The key that signs a statement when the user names none: the only agent's, or with no agent the
/// home's own, which is created if absent.
pub(crate) fn default(context: &Context) -> Result<StoredKey> {
    match existing_default(context)? {
        Some(stored) => Ok(stored),
        None if context.supplied_keys()?.is_empty() => context.keystore()?.own(),
        None => Err(supplied::no_key_is_made()),
    }
}

/// Like [`default`], and makes no key.
pub(crate) fn existing_default(context: &Context) -> Result<Option<StoredKey>> {
    let (store, supplied) = (context.keystore().ok(), context.supplied_keys()?);
    let agents = store.iter().flat_map(Keystore::agents_keys).chain(supplied.agents_keys());
    let agents: HashMap<Did, StoredKey> = agents.map(|stored| (stored.key.did(), stored)).collect();
    let own_file = store.as_ref().map(Keystore::own_path).filter(|path| path.exists());
    let own = own_file.map(StoredKey::load).transpose()?.or_else(|| supplied.own());
    let is_abandoned = |did: &Did| store.as_ref().is_some_and(|store| store.is_abandoned(did));
    let has_file = |did: &Did| store.as_ref().is_some_and(|store| !store.files_of(did).is_empty());
    // A home from an earlier release goes on speaking as it did: its first agent has the home's key,
    // or no agent has a record.
    let is_as_before = |did: Did| {
        !is_abandoned(&did) && (agents.contains_key(&did) || !agents.keys().any(has_file))
    };
    let refuse = |why: &str| {
        let error = Error::usage(why).with_code(Code::NoDefaultKey);
        Err(error.with_hint("name the agent that is to sign"))
    };
    match (own, agents.len()) {
        (Some(own), _) if is_as_before(own.key.did()) => Ok(Some(own)),
        (_, 1) => Ok(agents.into_values().next()),
        (None, 0) => Ok(None),
        (Some(_), 0) => refuse("this home's own key was replaced by a new one"),
        _ => refuse("you hold the keys of several agents"),
    }
}

/// Whether a key that the user did not name may sign this file.
pub(crate) fn is_recorded_for(context: &Context, did: &Did, file: Option<&Path>) -> Result<bool> {
    let Some(file) = file else { return Ok(false) };
    let in_store = |store: Keystore| store.signs(did, &shown(&paths::real(file)));
    Ok(context.keystore().is_ok_and(in_store) || context.supplied_keys()?.signs(did, file))
}

/// Whether a key is recorded for another file in the folder of `file`, as it is after a rename.
#[cfg(feature = "cli")]
pub(crate) fn is_recorded_beside(context: &Context, did: &Did, file: &Path) -> Result<bool> {
    let stored = context.keystore().map(|store| store.files_of(did)).unwrap_or_default();
    let supplied =
        context.supplied_keys()?.with_file_names().filter(|(it, _)| it.key.did() == *did);
    let mut names: Vec<&str> = supplied.flat_map(|(_, names)| names).collect();
    names.extend(stored.iter().filter_map(|it| Path::new(it).file_name()?.to_str()));
    // A file that is still there is the key's own, and this one only copies its key.
    let mut moved =
        names.into_iter().map(|name| file.with_file_name(name)).filter(|it| !it.exists());
    moved.try_fold(false, |is, earlier| Ok(is || is_recorded_for(context, did, Some(&earlier))?))
}

/// Every key in the environment and in the keystore that is still in use, by its did.
#[cfg(feature = "cli")]
pub(crate) fn all(context: &Context) -> Result<HashMap<Did, StoredKey>> {
    use rayon::prelude::*;
    let store = context.keystore().ok();
    let load = |path| {
        StoredKey::load(path)
            .ok()
            .filter(|it| store.as_ref().is_some_and(|store| !store.is_abandoned(&it.key.did())))
    };
    let stored: Vec<StoredKey> = store
        .as_ref()
        .map_or(Vec::new(), Keystore::paths)
        .into_par_iter()
        .filter_map(load)
        .collect();
    let supplied = context.supplied_keys()?.with_file_names().map(|(stored, _)| stored);
    Ok(supplied.chain(stored).map(|stored| (stored.key.did(), stored)).collect())
}

/// The key of a persona with this did and id, which lives in `file`.
pub(crate) fn of_did(
    context: &Context,
    did: &Did,
    id: &str,
    file: Option<&Path>,
) -> Result<Option<StoredKey>> {
    let beside = file.and_then(|file| beside(file, did, id));
    match beside.or_else(|| context.keystore().ok()?.find(did, id)) {
        Some(stored) => Ok(Some(stored)),
        None => Ok(context.supplied_keys()?.find(did)),
    }
}

/// `nova.key` or `nova.persona.key` beside `nova.persona.yaml`, or one named after the id.
/// A link that leads elsewhere may have come with the persona, so it is not followed.
pub(crate) fn beside(file: &Path, did: &Did, id: &str) -> Option<StoredKey> {
    let (stem, folder) = (file.file_stem()?.to_string_lossy(), files::folder_of(file));
    [stem.trim_end_matches(".persona"), &stem, &file_stem(id)]
        .into_iter()
        .map(|stem| folder.join(format!("{stem}.key")))
        .filter(|path| paths::is_inside(path, folder))
        .filter_map(|path| StoredKey::load(path).ok())
        .find(|stored| stored.key.did() == *did)
}

pub(crate) fn not_held(did: &Did) -> Error {
    let message = format!("this persona belongs to {did}, and you do not hold that key");
    Error::usage(message)
        .with_code(Code::KeyNotHeld)
        .with_fact("did", did)
        .with_hint("import its key from a backup, or let the key's holder or CI sign it")
}

/// Anyone can paste a public key into a file, so holding the key is no reason to sign the file.
pub(crate) fn not_recorded(context: &Context, stored: &StoredKey) -> Error {
    let did = stored.key.did();
    let store = context.keystore().ok();
    let why = match store.as_ref().map(|store| (store.is_abandoned(&did), store.files_of(&did))) {
        Some((true, _)) => "was replaced by a new one, or whose record is damaged".to_owned(),
        Some((_, files)) if files.first().is_some_and(|file| file != "-") => {
            format!("is recorded for {}", files[0])
        }
        _ => "is not recorded for this file".to_owned(),
    };
    let error = Error::usage(format!("it names a key of yours that {why}"))
        .with_code(Code::KeyNotForThisFile)
        .with_fact("did", &did)
        .with_hint(
            "anyone can paste a public key, so read the file, and if it is yours, name the key",
        );
    let is_found_by_did = supplied::is_supplied(&stored.path)
        || store.is_some_and(|store| store.find(&did, "").is_some());
    if is_found_by_did { error } else { error.with_fact("keyFile", stored.path.display()) }
}
