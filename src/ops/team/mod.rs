//! Running a team from one file, `openagent.toml`.
//!
//! [`init`] writes that file. [`plan`] reads the team and lists what is out of step, and writes
//! nothing. [`Plan::carry_out`] then imports, signs, attests, applies and builds the site.

mod carry_out;
mod file;
mod history;
mod lookup;
mod members;
mod plan;
mod published;
mod signers;
mod site;
mod start;
mod steps;

use std::path::PathBuf;

pub use self::carry_out::Report;
pub use self::file::FILE_NAME;
pub(super) use self::lookup::cast_for;
pub use self::lookup::nearest_folder;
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
