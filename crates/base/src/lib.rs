//! What every other crate of `openagent` builds on: errors, limits, files and the network.
//!
//! Use it through the `openagent` crate. Its own API may change in any release.

pub mod bytes;
pub mod diagnostic;
pub mod limits;
pub mod named;
pub mod system;
pub mod text;

use diagnostic::{Error, ErrorKind, Result};
