//! What the editor can do with one persona.

mod drafts;
mod edits;
pub(super) mod faces;
#[cfg(feature = "cli")]
mod file;
mod messages;
mod problems;
#[cfg(feature = "cli")]
mod session;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::drafts::Drafts;
pub use self::messages::*;
pub use self::problems::Problem;
#[cfg(feature = "cli")]
pub use self::session::Session;

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
