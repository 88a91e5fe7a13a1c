//! Keeping a private key out of a git commit.

use std::path::{Path, PathBuf};

use super::files::{self, Locked};
use super::paths;
use crate::{Result, limits};

/// If a file or folder is in a git work tree, lists it in the `.gitignore` beside it and returns
/// that `.gitignore`. The rule goes at the end, since git obeys the last matching line of the
/// nearest `.gitignore`.
pub fn ignore(path: &Path) -> Result<Option<PathBuf>> {
    let folder = files::folder_of(path);
    if !paths::real(folder).ancestors().any(|above| above.join(".git").exists()) {
        return Ok(None);
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let escape = |c: char| match c {
        '\\' | '*' | '?' | '[' | ' ' => format!("\\{c}"),
        '\n' | '\r' => "?".to_owned(),
        _ => c.to_string(),
    };
    let line = format!("/{}\n", String::from_iter(name.chars().map(escape)));
    let list = files::join_without_links(path.parent().unwrap_or(folder), ".gitignore")?;
    let locked = Locked::new(&list);
    let old = list.exists().then(|| files::read(&list, limits::CONFIG)).transpose()?;
    let mut text = String::from_utf8_lossy(old.as_deref().unwrap_or_default()).replace('\r', "");
    text.insert(0, '\n');
    let listed = text.rsplit_once(&format!("\n{line}"));
    if listed.is_none_or(|(_, later)| later.lines().any(|it| it.starts_with('!'))) {
        let gap = if text.ends_with('\n') { "" } else { "\n" };
        let new = [old.as_deref().unwrap_or_default(), gap.as_bytes(), line.as_bytes()].concat();
        locked.put(old.as_deref(), &new)?;
    }
    Ok(Some(list))
}
