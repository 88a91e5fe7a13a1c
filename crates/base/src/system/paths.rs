//! Where a path leads, and how to write one.

use std::path::{Path, PathBuf};

/// The rest of a path that starts with `~/`.
pub(crate) fn after_tilde(path: &str) -> Option<&str> {
    path.strip_prefix("~/").or(path.strip_prefix("~\\"))
}

/// A path with a leading `~` replaced by the user's folder.
pub fn expand_tilde(path: &str, user_folder: Option<&Path>) -> PathBuf {
    match (after_tilde(path), user_folder) {
        (Some(rest), Some(folder)) => folder.join(rest),
        _ => PathBuf::from(path),
    }
}

/// Whether Windows would open a network connection for this path, outside the network rules.
pub fn is_network_path(path: &str) -> bool {
    // Look past `~/`: joining the user's folder to an absolute path gives that path alone.
    let path = after_tilde(path).unwrap_or(path).replace('\\', "/");
    path.starts_with("//") || path.starts_with("/??/")
}

/// A path with every link resolved, for a file that need not exist yet.
pub fn real(path: &Path) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    match path.file_name() {
        Some(name) => real(folder_of(path)).join(name),
        None => path.to_owned(),
    }
}

/// Whether `path` lies in or below `folder` once links are resolved.
pub fn is_inside(path: &Path, folder: &Path) -> bool {
    real(path).starts_with(real(folder))
}

/// The relative path from `folder` to `path`, with `/` between its parts. Both must be absolute.
pub fn relative(path: &Path, folder: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
