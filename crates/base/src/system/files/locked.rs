//! Changing a user's file in place, while other `openagent` processes wait.

use std::fs::{self, File};
use std::path::Path;

use super::{Keep, folder_of, holds, lock_folder, write};
use crate::system::paths;
use crate::{Error, Result};

/// A lock on a file: other runs wait until this value is dropped. Replacing a file creates a new
/// file, so the lock is taken on the folder. Hold only one `Locked` at a time, since two files may
/// share a folder.
pub struct Locked<'a> {
    path: &'a Path,
    _lock: Option<File>,
}

impl<'a> Locked<'a> {
    pub fn new(path: &'a Path) -> Self {
        Self { path, _lock: lock_folder(folder_of(&paths::real(path))) }
    }

    /// Writes the file, unless it has changed since it was read as `old`. `None` stands for a file
    /// that was absent or empty.
    pub fn put(&self, old: Option<&[u8]>, new: &[u8]) -> Result<()> {
        self.put_as(old, new, Keep::Durable)
    }

    pub(crate) fn put_as(&self, old: Option<&[u8]>, new: &[u8], keep: Keep) -> Result<()> {
        let path = self.path;
        if holds(path, old.unwrap_or_default()) || old.is_none() && !path.is_file() {
            refuse_hard_link(path)?;
            write(path, new, keep)
        } else if holds(path, new) {
            Ok(())
        } else {
            Err(Error::io(format!("{} changed on disk since it was read", path.display()))
                .with_hint("it was left as it is; run this again"))
        }
    }

    pub fn remove(&self) -> Result<()> {
        super::refuse_read_only(self.path)?;
        refuse_hard_link(self.path)?;
        super::remove_alone(self.path)
    }
}

/// Refuses a hard-linked file. We replace a file by renaming onto it, which would leave its other
/// names with the old content.
fn refuse_hard_link(path: &Path) -> Result<()> {
    #[cfg(unix)]
    let names = fs::metadata(path).map_or(1, |file| std::os::unix::fs::MetadataExt::nlink(&file));
    #[cfg(not(unix))]
    let names = fs::metadata(path).map_or(1, |_| 1);
    if names > 1 {
        let message =
            format!("{} is hard-linked, and its other name would not change", path.display());
        return Err(
            Error::usage(message).with_hint("make one a symbolic link to the other, or a copy")
        );
    }
    Ok(())
}
