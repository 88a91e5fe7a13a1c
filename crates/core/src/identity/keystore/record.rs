//! Each key's record: the files that the key was made for, and whether it was abandoned.
//!
//! Records are stored beside the keys, so that a backup of the key folder includes them. A key with
//! no record came from a release that kept no records, or from another tool.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Keystore;
use crate::system::encoding;
use crate::system::files::{self, Keep};
use crate::{Did, Result, limits};

const FORMAT: u32 = 1;

/// Identifies the persona file that a key was made for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PersonaFile {
    pub id: String,
    /// The file's path with its links resolved, or `-` for standard input.
    pub file: String,
    /// The digest of the persona as it was before it had a key.
    pub content: String,
}

impl PersonaFile {
    pub fn is_file(&self) -> bool {
        self.file != "-"
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    format: u32,
    pub(super) made_for: Vec<PersonaFile>,
    pub(super) abandoned: bool,
}

impl Record {
    pub(super) fn blank() -> Self {
        Self { format: FORMAT, made_for: Vec::new(), abandoned: false }
    }

    /// False once the key is abandoned, or every file that it was made for has another key.
    pub(super) fn is_in_use(&self) -> bool {
        let is_lost = |owner: &PersonaFile| owner.file.is_empty() && !owner.content.is_empty();
        !self.abandoned && (self.made_for.is_empty() || !self.made_for.iter().all(is_lost))
    }

    /// Removes a file from the record but keeps its id. An emptied record would look like that of a
    /// key that never had a record.
    pub(super) fn forget(&mut self, file: &str) {
        self.made_for
            .iter_mut()
            .filter(|known| known.file == file)
            .for_each(|known| known.file.clear());
    }

    pub(super) fn add(&mut self, owner: &PersonaFile) {
        let is_replaced = |known: &PersonaFile| {
            known.id == owner.id && (known.file == owner.file || known.file.is_empty())
        };
        self.made_for.retain(|known| !is_replaced(known));
        self.made_for.push(owner.clone());
    }
}

impl Keystore {
    fn record_path(&self, did: &Did) -> PathBuf {
        self.folder().join("records").join(format!("{}.json", did.multibase()))
    }

    /// A damaged record reads as abandoned, so that damage never hands a key to the wrong persona.
    pub(super) fn record(&self, did: &Did) -> Record {
        self.intact_record(did).unwrap_or(Record { abandoned: true, ..Record::blank() })
    }

    /// The key's record: blank if none is stored, and `None` if the stored record is damaged.
    pub(super) fn intact_record(&self, did: &Did) -> Option<Record> {
        let path = self.record_path(did);
        if !path.exists() {
            return Some(Record::blank());
        }
        let record =
            files::read(&path, limits::KEY_RECORD).and_then(|bytes| encoding::json(&bytes));
        record.ok().filter(|record: &Record| record.format == FORMAT)
    }

    /// The caller holds the lock.
    pub(super) fn update_record(&self, did: &Did, change: impl FnOnce(&mut Record)) -> Result<()> {
        let (mut record, path) = (self.record(did), self.record_path(did));
        change(&mut record);
        files::create_private_folder(files::folder_of(&path))?;
        // Wait for the disk only for an abandoned key. One command can record a file again, but
        // nothing except this record says that a key was abandoned.
        let keep = if record.abandoned { Keep::Durable } else { Keep::Derived };
        files::write(&path, format!("{:#}\n", serde_json::json!(record)).as_bytes(), keep)
    }
}
