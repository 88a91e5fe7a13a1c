//! What the keystore knows of each key: the files that it was made for, and whether it was given up.
//!
//! A record lies beside the keys, so that a backup of them holds it. A key with no record is from
//! a release that kept none, or from another tool.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Keystore;
use crate::system::encoding;
use crate::system::files::{self, Keep};
use crate::{Did, Result, limits};

const FORMAT: u32 = 1;

/// A persona's file, as the keystore tells one from another.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Owner {
    pub(crate) id: String,
    /// With its links resolved, or `-` for standard input.
    pub(crate) file: String,
    /// The digest of the persona as it was before it had a key.
    pub(crate) content: String,
}

impl Owner {
    pub(crate) fn is_file(&self) -> bool {
        self.file != "-"
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    format: u32,
    pub(super) made_for: Vec<Owner>,
    pub(super) abandoned: bool,
}

impl Record {
    pub(super) fn blank() -> Self {
        Self { format: FORMAT, made_for: Vec::new(), abandoned: false }
    }

    /// False once the key is abandoned, or every file that it was made for has another key.
    pub(super) fn is_in_use(&self) -> bool {
        let is_lost = |owner: &Owner| owner.file.is_empty() && !owner.content.is_empty();
        !self.abandoned && (self.made_for.is_empty() || !self.made_for.iter().all(is_lost))
    }

    /// The id stays on record, or the key would seem to be from before records were kept.
    pub(super) fn forget(&mut self, file: &str) {
        self.made_for
            .iter_mut()
            .filter(|known| known.file == file)
            .for_each(|known| known.file.clear());
    }

    pub(super) fn add(&mut self, owner: &Owner) {
        let is_replaced = |known: &Owner| {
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

    /// A damaged record reads as abandoned, so that damage never gives a key away.
    pub(super) fn record(&self, did: &Did) -> Record {
        self.sound_record(did).unwrap_or(Record { abandoned: true, ..Record::blank() })
    }

    /// `None` if it is damaged.
    pub(super) fn sound_record(&self, did: &Did) -> Option<Record> {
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
        // One command records a file again. Nothing else tells that a key was given up.
        let keep = if record.abandoned { Keep::Durable } else { Keep::Derived };
        files::write(&path, format!("{:#}\n", serde_json::json!(record)).as_bytes(), keep)
    }
}
