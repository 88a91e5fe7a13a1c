//! Writes a file under a temporary name, and renames it once it is complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::{NO_INPUTS, check_output, folder_of, list, refuse_read_only, start_of};
use crate::system::{interrupt, private_keys};
use crate::{Error, Result};

const PREFIX: &str = ".openagent-";
/// The length of the random part of a pending file's name.
const RANDOM: usize = 6;

/// How a file is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    /// The file can be generated again, so do not wait for it to reach the disk.
    Derived,
    /// The new content reaches the disk before it replaces the old file.
    Durable,
    /// Like `Durable`, but only the owner can read the file, and it never replaces another file.
    Secret,
}

/// Where a file's bytes go as they are made: to disk, or to memory.
pub trait Sink {
    fn add(&mut self, bytes: &[u8]) -> Result<()>;

    /// Writes over the first bytes, for a header that holds the length.
    fn rewrite_start(&mut self, bytes: &[u8]) -> Result<()>;
}

impl Sink for Vec<u8> {
    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        self.extend(bytes);
        Ok(())
    }

    fn rewrite_start(&mut self, bytes: &[u8]) -> Result<()> {
        self[..bytes.len()].copy_from_slice(bytes);
        Ok(())
    }
}

/// A file being written. Until it is committed, a drop or an interrupt removes it.
pub struct PendingFile {
    file: NamedTempFile,
    /// The path as the caller gave it. `target` is the same path with its links followed.
    path: PathBuf,
    target: PathBuf,
    keep: Keep,
    _cleanup: interrupt::Guard,
}

impl PendingFile {
    pub fn new(path: &Path, keep: Keep) -> Result<Self> {
        let failed = |cause: io::Error| Error::file("write", path, cause);
        let existing = fs::metadata(path).ok().filter(|_| keep != Keep::Secret);
        let target = match &existing {
            Some(old) if !old.is_file() => {
                return Err(failed(io::Error::other("not a regular file")));
            }
            Some(_) => {
                check_output(path, NO_INPUTS)?;
                refuse_read_only(path)?;
                path.canonicalize().map_err(failed)?
            }
            None => path.to_owned(),
        };
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        if keep != Keep::Secret {
            builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        let (file, cleanup) = interrupt::guard(|| {
            let file = builder.prefix(PREFIX).rand_bytes(RANDOM).tempfile_in(folder_of(&target))?;
            let name = file.path().to_owned();
            Ok((file, move || drop(fs::remove_file(&name))))
        })
        .map_err(failed)?;
        if keep == Keep::Secret {
            // The lock tells `remove_stale_secrets` that this run is alive.
            let _ = file.as_file().lock();
            if cfg!(windows) {
                // Drops the folder's permissions, and grants all to the file's owner (S-1-3-4). It
                // fails on a drive that has no permissions, as `chmod` has no effect there.
                let mut icacls = std::process::Command::new("icacls");
                icacls.arg(file.path()).args(["/inheritance:r", "/grant:r", "*S-1-3-4:F"]);
                crate::system::process::without_secrets(&mut icacls).output().map_err(failed)?;
            }
        }
        if let Some(old) = existing {
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                // Keep the old file's owner, which matters under sudo and in containers. The call
                // may fail for anyone but root, and that is harmless.
                let _ = fchown(file.as_file(), Some(old.uid()), Some(old.gid()));
            }
            file.as_file().set_permissions(old.permissions()).map_err(failed)?;
        }
        Ok(Self { file, path: path.to_owned(), target, keep, _cleanup: cleanup })
    }

    pub fn length(&self) -> usize {
        self.file.as_file().metadata().map_or(0, |file| file.len() as usize)
    }

    pub fn sha256(&self) -> Option<String> {
        super::sha256(self.file.path(), self.length())
    }

    pub fn commit(self) -> Result<()> {
        let failed = |cause: io::Error| Error::file("write", &self.path, cause);
        if self.keep != Keep::Derived {
            self.file.as_file().sync_all().map_err(failed)?;
        }
        if self.keep == Keep::Secret {
            self.file.persist_noclobber(&self.target).map_err(|refusal| failed(refusal.error))?;
            // Not every platform can sync a folder; the key's own bytes are already on disk.
            let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
        } else {
            self.file.persist(&self.target).map_err(|refusal| failed(refusal.error))?;
        }
        Ok(())
    }
}

/// Removes the temporary copies of private keys that killed runs left in `folder`.
pub fn remove_stale_secrets(folder: &Path) {
    let is_pending = |path: &PathBuf| {
        let random = path.file_name().and_then(|name| name.to_str()?.strip_prefix(PREFIX));
        random.is_some_and(|it| it.len() == RANDOM && it.bytes().all(|b| b.is_ascii_alphanumeric()))
    };
    for path in list(folder).into_iter().flatten().filter(is_pending) {
        if private_keys::is_key_file(&start_of(&path, 64))
            && File::open(&path).is_ok_and(|file| file.try_lock().is_ok())
        {
            let _ = fs::remove_file(&path);
        }
    }
}

impl Sink for PendingFile {
    fn add(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.file.as_file_mut().write_all(bytes);
        written.map_err(|cause| Error::file("write", &self.path, cause))
    }

    fn rewrite_start(&mut self, bytes: &[u8]) -> Result<()> {
        use std::io::{Seek, SeekFrom};
        let file = self.file.as_file_mut();
        let written = file.rewind().and_then(|()| file.write_all(bytes));
        let at_end = written.and_then(|()| file.seek(SeekFrom::End(0)));
        at_end.map(drop).map_err(|cause| Error::file("write", &self.path, cause))
    }
}
