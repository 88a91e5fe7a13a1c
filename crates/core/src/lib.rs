//! Personas, keys, signatures, registries and verdicts for `openagent`.
//!
//! Use it through the `openagent` crate. Its own API may change in any release.

pub mod document;
pub mod identity;
pub mod mint;
pub mod persona;
pub mod profile;
pub mod resolver;
pub mod trust;

use openagent_base::diagnostic::{Diagnostic, Error, ErrorKind, Location, Result};
use openagent_base::{bytes, diagnostic, limits, system, text};

pub use self::identity::{Did, SecretKey};
pub use self::persona::Persona;
pub use self::profile::{Profile, Verdict, Verifier};
pub use self::trust::tier::Tier;
