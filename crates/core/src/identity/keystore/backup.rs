//! Exports keys with their records, and merges exported keys into a keystore.

use std::collections::HashMap;
use std::path::PathBuf;

use zeroize::Zeroizing;

use super::bundle::{BundledKey, FORMAT, LABEL_MARK, Label};
use super::record::{PersonaFile, Record};
use super::{Keystore, StoredKey, UNNAMED, is_file_id};
use crate::system::files;
use crate::{Did, Result, SecretKey};

/// Where a key is after a merge.
pub struct Merged {
    pub path: PathBuf,
    pub is_new: bool,
}

/// The text that [`super::bundle::parse`] reads.
pub fn to_text(keys: &[BundledKey]) -> Result<Zeroizing<String>> {
    let label = |key: &BundledKey| {
        // Escape dashes, so that a file name in the label cannot pass for a `-----BEGIN` line.
        let json = serde_json::json!(key.label).to_string().replace("--", "-\\u002d");
        format!("{LABEL_MARK}{json}\n")
    };
    let labels: Vec<String> = keys.iter().map(label).collect();
    // Allocate the full size now: a string that grows leaves copies of the keys in freed memory.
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
    pub fn bundled(&self, stored: StoredKey) -> BundledKey {
        // Export a damaged record as blank. Exporting it as abandoned would make a teammate's
        // keystore abandon the key too.
        let record = self.intact_record(&stored.key.did()).unwrap_or_else(Record::blank);
        let (id, home) = (self.id_of(&stored.path), stored.path == self.own_path());
        let (made_for, abandoned) = (record.made_for, record.abandoned);
        BundledKey {
            key: stored.key,
            label: Label { format: FORMAT, id, home, made_for, abandoned },
        }
    }

    /// Every key file, ordered so that a restore gives each key its old file name: an id's first
    /// key before its later keys, and the home's own key last.
    pub fn paths_to_back_up(&self) -> Vec<PathBuf> {
        let mut paths = self.paths();
        paths.sort_by_key(|path| (*path == self.own_path(), path.with_extension("")));
        paths
    }

    /// Adds the keys that this keystore lacks. Each key is written whole or not at all, so running
    /// an interrupted merge again finishes it.
    pub fn merge(&self, keys: &[BundledKey]) -> Result<Vec<Merged>> {
        let _lock = self.lock()?;
        let with_did = |path: PathBuf| Some((SecretKey::load(&path).ok()?.did(), path));
        let mut filed: HashMap<Did, PathBuf> = self.persona_keys().filter_map(with_did).collect();
        keys.iter().map(|bundled| self.merge_one(bundled, &mut filed)).collect()
    }

    fn merge_one(&self, bundled: &BundledKey, filed: &mut HashMap<Did, PathBuf>) -> Result<Merged> {
        let (BundledKey { key, label }, did) = (bundled, bundled.key.did());
        let own = self.own_path();
        // A persona's key is filed under the persona's id, even if it is also the home's own key.
        let is_personas = !label.home && (label.id.is_some() || filed.contains_key(&did));
        let is_own = !is_personas && SecretKey::load(&own).is_ok_and(|own| own.did() == did);
        let becomes_own = label.home && own.symlink_metadata().is_err();
        let held = if is_own { Some(&own) } else { filed.get(&did).filter(|_| !becomes_own) };
        // If the backup says that the key was abandoned, abandon it here too. That is the only
        // change made to the record of a key that we already hold.
        if label.abandoned && !self.is_abandoned(&did) {
            self.update_record(&did, |record| record.abandoned = true)?;
        }
        if let Some(path) = held {
            return Ok(Merged { path: path.clone(), is_new: false });
        }
        let id = label.id.as_deref().filter(|id| is_file_id(id)).unwrap_or(UNNAMED);
        // Write the record first, so that an interrupt never leaves a key unrecorded.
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

/// Clears the content digest of an imported record. Otherwise a stranger's backup could give the
/// stranger's key to the next new persona written at the recorded path.
fn without_content(owner: PersonaFile) -> PersonaFile {
    if owner.file.is_empty() { owner } else { PersonaFile { content: String::new(), ..owner } }
}
