//! Stores a registry's last index, and the `Age` (version or signing time) of the newest index
//! seen.
//!
//! The age is stored as the name of an empty file, and the largest name wins. Creating a file is
//! atomic, so neither racing processes nor damage to a file's content can lower the age.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::index::{Age, Contents, Index};
use super::source::Source;
use crate::bytes::sha256_hex;
use crate::identity::Signature;
use crate::system::Environment;
use crate::system::clock::Clock;
use crate::system::files::{self, Keep};
use crate::{Error, Result, limits};

const FORMAT: u32 = 1;

/// The first line of the cached file; the index's exact bytes follow it.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    format: u32,
    fetched_at: i64,
    signature: String,
}

pub(super) struct Cache<'a> {
    source: &'a Source,
    folder: PathBuf,
    clock: Clock,
}

impl<'a> Cache<'a> {
    pub(super) fn of(source: &'a Source, environment: &Environment) -> Result<Self> {
        let name = sha256_hex(format!("{}\n{}", source.key, source.index.identity()));
        let folder = environment.home()?.join("registry-cache").join(&name[..32]);
        Ok(Self { source, folder, clock: environment.clock() })
    }

    fn marks(&self) -> Vec<(Age, PathBuf)> {
        let mark = |path: PathBuf| {
            let name = path.file_name()?;
            let (version, time) = name.to_str()?.strip_prefix("seen-")?.split_once('-')?;
            Some(((version.parse().ok()?, time.parse().ok()?), path))
        };
        files::list(&self.folder).into_iter().flatten().filter_map(mark).collect()
    }

    pub(super) fn refuse_rollback(&self, index: &Index) -> Result<()> {
        let Some((newest, _)) =
            self.marks().into_iter().max().filter(|(age, _)| *age > index.age())
        else {
            return Ok(());
        };
        let seen = newest
            .0
            .checked_sub(1)
            .map_or("one signed later".to_owned(), |v| format!("version {v}"));
        Err(Error::rejected(format!(
            "the index was rolled back: it is older than {seen}, which was seen before"
        ))
        .with_hint(format!("if its owner has started afresh, delete {}", self.folder.display())))
    }

    pub(super) fn remember_age(&self, index: &Index) -> Result<()> {
        let age = index.age();
        let mark = self.folder.join(format!("seen-{}-{}", age.0, age.1));
        if !mark.exists() {
            files::create_private_folder(&self.folder)?;
            files::write(&mark, &[], Keep::Durable)?;
            // Keep the previous mark: a process that is listing the folder now may miss the new
            // mark.
            let mut older = self.marks();
            older.retain(|(other, _)| *other < age);
            older.sort();
            older.pop();
            older.into_iter().for_each(|(_, path)| drop(files::remove(&path)));
        }
        Ok(())
    }

    pub(super) fn store(&self, bytes: &[u8], signature: &[u8]) -> Result<()> {
        let signature =
            Signature::from_file(signature).map(|parsed| parsed.to_base64()).unwrap_or_default();
        let header = serde_json::json!(Header {
            format: FORMAT,
            fetched_at: self.clock.now().as_second(),
            signature
        });
        files::write(
            &self.folder.join("index"),
            &[format!("{header}\n").as_bytes(), bytes].concat(),
            Keep::Derived,
        )
    }

    /// The cached index, verified again; `None` if nothing was ever stored. Calls `signed` with the
    /// contents whenever the signature holds, even if the index is too old to use.
    pub(super) fn read(&self, signed: impl FnOnce(&Contents)) -> Option<Result<Index>> {
        let path = self.folder.join("index");
        path.exists().then(|| {
            let corrupt = || Error::rejected("the cached copy is corrupt");
            let bytes = files::read(&path, limits::CACHED_INDEX).map_err(|_| corrupt())?;
            let (header, index) = bytes
                .split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(corrupt)? + 1);
            let header = serde_json::from_slice::<Header>(header)
                .ok()
                .filter(|h| h.format == FORMAT)
                .ok_or_else(corrupt)?;
            let contents =
                Index::signed_contents(index, header.signature.as_bytes(), &self.source.key)
                    .inspect(signed);
            let elapsed = self.clock.now().as_second().saturating_sub(header.fetched_at);
            if !u64::try_from(elapsed)
                .is_ok_and(|elapsed| elapsed <= limits::CACHE_LIFETIME.as_secs())
            {
                return Err(Error::rejected("the cached copy is not from the last seven days"));
            }
            let index = contents
                .and_then(|contents| Index::unexpired(contents, &self.clock))
                .and_then(|index| self.refuse_rollback(&index).map(|()| index));
            index.map_err(|error| error.about("the cached copy"))
        })
    }
}
