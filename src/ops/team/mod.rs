//! Running a team from one file, `openagent.toml`.
//!
//! [`init`] writes that file. [`plan`] reads the team and lists what is out of step, and writes
//! nothing. [`Plan::carry_out`] then imports, signs, attests, applies and builds the site.

mod carry_out;
mod file;
mod history;
mod members;
mod plan;
mod signers;
mod site;
mod start;
mod steps;

use std::path::{Path, PathBuf};

pub use self::carry_out::Report;
pub use self::file::FILE_NAME;
pub use self::plan::{Plan, plan};
pub use self::start::{InitReport, InitRequest, init};
pub use self::steps::{Action, Step};
use super::keys::StoredKey;

/// Which team to bring into step, and how.
#[derive(Clone, Default)]
pub struct Request {
    /// The folder that holds `openagent.toml`. The default is the working folder.
    pub folder: PathBuf,
    /// Looks for no key, so the plan is the same on every machine. It is not to be carried out.
    pub check: bool,
    /// The organisation's key, in place of the one that `sync` keeps in the keystore.
    pub org_key: Option<StoredKey>,
    /// Signs with each key of the team's that the keystore holds, though it is recorded for another
    /// checkout.
    pub my_keys: bool,
    /// The ids of agents that were renamed and rewritten at once. Each keeps its persona.
    pub renamed: Vec<String>,
    /// The earlier versions to take off the site, by the names that its pages list.
    pub withdraw: Vec<String>,
}

/// The nearest folder with a team's file, from the working folder up to the repository's root.
pub fn nearest_folder() -> PathBuf {
    let depth = std::env::current_dir().map_or(1, |here| here.ancestors().count());
    let folders = std::iter::successors(Some(PathBuf::new()), |it| Some(it.join("..")));
    let is_end =
        |folder: &PathBuf| [FILE_NAME, ".git"].iter().any(|name| folder.join(name).exists());
    let is_in_repository = |folder: &Path| {
        crate::system::paths::real(&folder.join(".")).ancestors().any(|it| it.join(".git").exists())
    };
    // Outside a repository, a file in some folder above may be anyone's.
    folders.take(depth).find(is_end).filter(|it| is_in_repository(it)).unwrap_or_default()
}
