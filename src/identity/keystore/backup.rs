//! Taking keys out of the keystore with their records, and merging them into one.

use std::collections::HashMap;
use std::path::PathBuf;

use zeroize::Zeroizing;

use super::bundle::{BundledKey, FORMAT, LABEL_MARK, Label};
use super::record::{Owner, Record};
use super::{Keystore, StoredKey, UNNAMED, is_file_id};
use crate::system::files;
use crate::{Did, Result, SecretKey};

/// Where a key is after a merge.
pub(crate) struct Merged {
    pub(crate) path: PathBuf,
    pub(crate) is_new: bool,
}

/// The text that [`super::bundle::parse`] reads.
pub(crate) fn to_text(keys: &[BundledKey]) -> Result<Zeroizing<String>> {
    let label = |key: &BundledKey| {
        // A file's name must not be able to pass for the start of a key.
        let json = serde_json::json!(key.label).to_string().replace("--", "-\\u002d");
        format!("{LABEL_MARK}{json}\n")
    };
    let labels: Vec<String> = keys.iter().map(label).collect();
    // Room for it all, since growing would leave copies of the keys behind.
    let room = labels.iter().map(|label| label.len() + 128).sum();
    let mut text = Zeroizing::new(String::with_capacity(room));
    for (label, bundled) in labels.iter().zip(keys) {
        text.push_str(label);
        text.push_str(bundled.key.to_pem()?.as_ref());
    }
    Ok(text)
}

impl Keystore {
    /// The key with its record, and the id in its file's name.
    pub(crate) fn bundled(&self, stored: StoredKey) -> BundledKey {
        // Damage here must not make a teammate's keystore give the key up.
        let record = self.sound_record(&stored.key.did()).unwrap_or_else(Record::blank);
        let (id, home) = (self.id_of(&stored.path), stored.path == self.own_path());
        let (made_for, abandoned) = (record.made_for, record.abandoned);
        BundledKey {
            key: stored.key,
            label: Label { format: FORMAT, id, home, made_for, abandoned },
        }
    }

    /// Every key file in the order that restores it to its name: an id's first key before its
    /// later ones, and the home's own last.
    pub(crate) fn paths_to_back_up(&self) -> Vec<PathBuf> {
        let mut paths = self.paths();
        paths.sort_by_key(|path| (*path == self.own_path(), path.with_extension("")));
        paths
    }

    /// Adds the keys that are not here. Each is whole or absent, so a merge that was interrupted
    /// is finished by another.
    pub(crate) fn merge(&self, keys: &[BundledKey]) -> Result<Vec<Merged>> {
        let _lock = self.lock()?;
        let with_did = |path: PathBuf| Some((SecretKey::load(&path).ok()?.did(), path));
        let mut filed: HashMap<Did, PathBuf> = self.persona_keys().filter_map(with_did).collect();
        keys.iter().map(|bundled| self.merge_one(bundled, &mut filed)).collect()
    }

    fn merge_one(&self, bundled: &BundledKey, filed: &mut HashMap<Did, PathBuf>) -> Result<Merged> {
        let (BundledKey { key, label }, did) = (bundled, bundled.key.did());
        let own = self.own_path();
        // A persona's key is filed under its id even if it is the home's too.
        let is_personas = !label.home && (label.id.is_some() || filed.contains_key(&did));
        let is_own = !is_personas && SecretKey::load(&own).is_ok_and(|own| own.did() == did);
        let becomes_own = label.home && own.symlink_metadata().is_err();
        let held = if is_own { Some(&own) } else { filed.get(&did).filter(|_| !becomes_own) };
        // A key that was given up anywhere is given up here. Nothing else of its record changes.
        if label.abandoned && !self.is_abandoned(&did) {
            self.update_record(&did, |record| record.abandoned = true)?;
        }
        if let Some(path) = held {
            return Ok(Merged { path: path.clone(), is_new: false });
        }
        let id = label.id.as_deref().filter(|id| is_file_id(id)).unwrap_or(UNNAMED);
        // The record comes first, so that an interrupt leaves no key without one.
        self.update_record(&did, |record| {
            if record.made_for.is_empty() {
                record.made_for = label.made_for.iter().cloned().map(without_content).collect();
            }
        })?;
        if becomes_own {
            let public = format!("{}\n", did.pem());
            files::refresh(&own.with_extension("pub"), public.as_bytes())?;
            key.save(&own)?;
            return Ok(Merged { path: own, is_new: true });
        }
        let path = StoredKey::create(key.clone(), self.free_path(id, &did))?.path;
        filed.insert(did, path.clone());
        Ok(Merged { path, is_new: true })
    }
}

/// A backup may be a stranger's, and must not hand its key to the next new persona at some path.
fn without_content(owner: Owner) -> Owner {
    if owner.file.is_empty() { owner } else { Owner { content: String::new(), ..owner } }
}
