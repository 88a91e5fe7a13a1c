//! Confines a caller other than the user to the files in the working folder, except private keys.

use std::path::{Component, Path, PathBuf};

use super::{files, private_keys};
use crate::diagnostic::Code;
use crate::text::shorten;
use crate::{Error, Result, limits};

/// Refuses a path that leaves the working folder, goes through a link, or names a private key.
///
/// Links are never followed, so `a/..` can be resolved from the text alone, and the check touches
/// nothing outside the folder.
pub fn admit(path: &Path) -> Result<()> {
    let refuse = |fault: &str| {
        let message = format!("'{}' {fault}", shorten(&path.to_string_lossy(), 200));
        Err(Error::rejected(message)
            .with_code(Code::FileOutsideFolder)
            .with_hint("copy the file into the folder, and name it by its path from there"))
    };
    let mut reached = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if reached.pop() => {}
            Component::Normal(name) if is_plain(&name.to_string_lossy()) => reached.push(name),
            _ => return refuse("is not a path inside the folder"),
        }
        if reached.is_symlink() {
            return refuse("goes through a link, and none is followed");
        }
    }
    let is_named_key = reached.extension().is_some_and(|end| end.eq_ignore_ascii_case("key"));
    let start = || files::start_of(&reached, limits::PICTURE.bytes as u64);
    if is_named_key || private_keys::is_in_file(&start()) {
        return Err(Error::rejected(format!("{} may hold a private key", reached.display()))
            .with_code(Code::HoldsPrivateKey)
            .with_hint("it is neither read nor written; name another file"));
    }
    Ok(())
}

/// Whether a part of a path is an ordinary name: not `~`, a URL, a drive or a Windows stream.
fn is_plain(name: &str) -> bool {
    name != "~" && !name.contains([':', '\\', '\0'])
}
