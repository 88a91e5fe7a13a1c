//! The operations that every front end calls: a request and a [`Context`] in, a typed report out.
//!
//! Nothing here prints, or names a flag. It is public for this project's own front ends, and is
//! not part of the library's API.

pub mod address;
#[cfg(feature = "convert")]
pub mod apply;
#[cfg(feature = "draw")]
pub mod card;
#[cfg(feature = "cli")]
pub mod conformance;
mod context;
#[cfg(feature = "cli")]
pub mod doctor;
#[cfg(feature = "convert")]
pub mod editor;
#[cfg(feature = "convert")]
pub mod export;
#[cfg(feature = "convert")]
pub mod flow;
#[cfg(feature = "cli")]
pub mod folder;
#[cfg(feature = "cli")]
pub mod gallery;
#[cfg(feature = "convert")]
pub mod import;
#[cfg(feature = "draw")]
pub mod in_memory;
#[cfg(feature = "cli")]
pub mod init;
mod input;
pub mod keys;
pub mod mint;
pub mod org;
pub mod registry;
pub mod rotation;
mod signed_copy;
pub mod signing;
#[cfg(feature = "cli")]
pub mod speak;
#[cfg(feature = "convert")]
mod starter;
pub mod statements;
pub(crate) mod summary;
pub mod tier;
pub mod validate;
pub mod verify;

pub use self::context::{Context, GivenRegistry, Memory, RegistryChoice, RegistryState, Settings};
pub use self::input::{Input, Inputs};
pub use self::summary::{NextStep, Summary};
use crate::Diagnostic;
pub use crate::diagnostic::Code;
pub use crate::system::Environment;
pub use crate::system::net::{Fetched, Wanted};

/// What an operation did, and what the user should know besides.
pub struct Outcome<T> {
    pub report: T,
    pub warnings: Vec<Diagnostic>,
}

impl<T> Outcome<T> {
    fn new(report: T, warnings: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self { report, warnings: warnings.into_iter().collect() }
    }
}

/// A path as reports give it.
fn shown(path: &std::path::Path) -> String {
    path.display().to_string()
}
