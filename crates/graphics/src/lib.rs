//! Drawing, encoding and portraits for `openagent`. It knows nothing of personas.
//!
//! Use it through the `openagent` crate. Its own API may change in any release.

pub mod draw;
pub mod encode;
pub mod portrait;

use openagent_base::diagnostic::{Error, Result};
use openagent_base::{bytes, limits, system, text};
