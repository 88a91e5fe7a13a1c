//! Access to the outside world: files, requests, other programs and the time of day.

pub mod clock;
pub mod confinement;
pub mod encoding;
pub mod environment;
pub mod files;
pub mod git;
pub mod interrupt;
pub mod net;
pub mod outputs;
pub mod paths;
pub mod private_keys;
pub mod process;

pub use self::environment::Environment;
use crate::{Error, Result};

/// Bytes from the operating system's random source.
pub fn random_bytes() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::io(format!("the system gave no random numbers: {cause}")))?;
    Ok(bytes)
}
