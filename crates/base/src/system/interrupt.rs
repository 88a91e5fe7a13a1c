//! What must be undone if the process is interrupted: drafts of files, and child processes.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

type Undo = Box<dyn Fn() + Send>;

static PENDING: Mutex<BTreeMap<u64, Undo>> = Mutex::new(BTreeMap::new());

fn pending() -> MutexGuard<'static, BTreeMap<u64, Undo>> {
    PENDING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a clean-up action registered. Dropping the guard cancels the action.
pub struct Guard(u64);

impl Drop for Guard {
    fn drop(&mut self) {
        pending().remove(&self.0);
    }
}

/// Creates something and registers its undo in one step, so no interrupt falls between the two.
pub fn guard<T, U: Fn() + Send + 'static>(
    create: impl FnOnce() -> io::Result<(T, U)>,
) -> io::Result<(T, Guard)> {
    let mut pending = pending();
    let (created, undo) = create()?;
    let id = pending.last_key_value().map_or(0, |(last, _)| last + 1);
    pending.insert(id, Box::new(undo));
    Ok((created, Guard(id)))
}

/// Undoes everything pending, the newest first, and exits. The lock keeps new work from starting.
pub fn undo_and_exit() -> ! {
    let pending = pending();
    pending.values().rev().for_each(|undo| undo());
    std::process::exit(130)
}
