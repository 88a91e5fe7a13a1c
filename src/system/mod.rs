//! The door to the outside: files, requests, other programs, the time of day.

pub(crate) mod clock;
pub(crate) mod confinement;
pub(crate) mod encoding;
pub(crate) mod environment;
pub(crate) mod files;
pub(crate) mod git;
pub(crate) mod interrupt;
pub(crate) mod net;
pub(crate) mod outputs;
pub(crate) mod paths;
pub(crate) mod private_keys;
#[cfg(feature = "mp4")]
pub(crate) mod process;

pub use self::environment::Environment;
use crate::{Error, Result};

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
