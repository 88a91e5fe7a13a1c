//! Finding the personas of the team that an agent's file belongs to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError};

use super::file::{FILE_NAME, Team};
use crate::card::check::copy::KnownPersona;
use crate::ops::{Context, Input, Inputs};
use crate::system::{confinement, files, paths};

/// The nearest folder with a team's file, from the working folder up to the repository's root.
pub fn nearest_folder() -> PathBuf {
    folder_above(Path::new("."))
}

/// The path is from the working folder, and is empty for that folder itself.
fn folder_above(start: &Path) -> PathBuf {
    let (start, here) = (paths::real(start), paths::real(Path::new(".")));
    let is_end = |folder: &&Path| [FILE_NAME, ".git"].iter().any(|name| folder.join(name).exists());
    // Outside a repository, a file in some folder above may be anyone's.
    let is_ours = |folder: &&Path| {
        folder.starts_with(&here) || folder.ancestors().any(|it| it.join(".git").exists())
    };
    let found = start.ancestors().find(is_end).filter(is_ours).filter(|it| *it != here);
    found.map(|it| paths::relative(it, &here).into()).unwrap_or_default()
}

/// The personas in the team's cast. With no team's file, that is a folder named `cast`.
pub(in crate::ops) fn cast_for(context: &Context, agent_file: &Path) -> Arc<[KnownPersona]> {
    let root = if context.is_confined() {
        PathBuf::new()
    } else {
        folder_above(files::folder_of(agent_file))
    };
    let read = |root: &PathBuf| {
        let team = Team::load(root).ok();
        let cast = team.as_ref().map_or(root.join("cast"), |it| it.cast.clone());
        let known = |input: Input| {
            input.path().filter(|it| !context.is_confined() || confinement::admit(it).is_ok())?;
            let mut known = KnownPersona::new(input.persona_to_publish().ok()?, input.name());
            known.is_retired = team.as_ref().is_some_and(|it| it.is_retired(known.persona.id()));
            Some(known)
        };
        Inputs::gather(&[cast]).all.into_iter().filter_map(known).collect()
    };
    let mut casts = context.casts.lock().unwrap_or_else(PoisonError::into_inner);
    Arc::clone(casts.entry(root).or_insert_with_key(read))
}
