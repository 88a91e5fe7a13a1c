//! The door to the outside: files, requests, other programs, the time of day.

pub(crate) mod address;
pub(crate) mod clock;
pub(crate) mod encoding;
pub(crate) mod files;
#[cfg(feature = "net")]
mod http;
pub(crate) mod interrupt;
pub(crate) mod net;
pub(crate) mod process;

use std::path::PathBuf;

use crate::{Error, Result};

/// An environment variable, unless it is unset or blank.
pub(crate) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}

/// Whether an environment variable is set to anything but a spelling of "no".
pub(crate) fn switch(name: &str) -> bool {
    variable(name)
        .is_some_and(|v| !matches!(v.to_lowercase().as_str(), "0" | "false" | "no" | "off"))
}

/// The folder that holds keys, registry sources and the cache.
pub(crate) fn home() -> Result<PathBuf> {
    let chosen = std::env::var_os("OPENAGENT_HOME").filter(|path| !path.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".openagent"))).ok_or_else(
        || Error::usage("there is no home folder").with_hint("set OPENAGENT_HOME to a folder"),
    )
}

/// A path with a leading `~` replaced by the user's home folder.
pub(crate) fn expand_tilde(path: &str) -> PathBuf {
    match (path.strip_prefix("~/").or(path.strip_prefix("~\\")), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => PathBuf::from(path),
    }
}

/// Asks glibc to keep freed memory. By default it hands each large buffer back to the kernel and
/// faults it in again, which is over a tenth of the time of a still.
#[cfg(feature = "cli")]
pub(crate) fn retain_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    #[allow(unsafe_code)]
    // SAFETY: `mallopt` only sets the allocator's tuning, and takes its own lock to do so.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 6 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 24 << 20);
        libc::mallopt(libc::M_TOP_PAD, 4 << 20);
    }
}

/// Bytes from the operating system's random source.
pub(crate) fn random_bytes() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::io(format!("the system gave no random numbers: {cause}")))?;
    Ok(bytes)
}
