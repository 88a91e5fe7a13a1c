//! Reading the personas that the reader offers for comparing with a copy of a card.

#[cfg(feature = "convert")]
use std::path::Path;

use crate::card::carried;
pub use crate::card::check::copy::KnownPersona;
#[cfg(feature = "convert")]
use crate::ops::Context;
use crate::ops::Input;
use crate::{Persona, Result};

/// The persona in a persona's file, in a card or in a published proof.
pub fn read_persona(input: &Input) -> Result<KnownPersona> {
    let bytes = input.read_persona_or_card()?;
    let persona: Persona = match carried::has_proof(&bytes) {
        true => carried::persona(&bytes)?,
        false => input.persona_in(&bytes)?.0,
    };
    Ok(KnownPersona::new(persona, input.name()))
}

/// Like [`read_persona`] for a file. For a folder, it gives every persona and card in the folder,
/// and passes over the other files.
#[cfg(feature = "convert")]
pub fn read_personas(context: &Context, path: &Path) -> Result<Vec<KnownPersona>> {
    use crate::persona::file_name;
    use crate::system::{confinement, paths};
    use crate::{CardFormat, Error};
    if !path.is_dir() {
        return Ok(vec![read_persona(&Input::new(path)).map_err(|it| it.about(path.display()))?]);
    }
    let is_card = |file: &Path| {
        let extension = file.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        extension.parse::<CardFormat>().is_ok()
    };
    let is_wanted = |file: &Path| {
        let is_allowed = !context.is_confined() || confinement::admit(file).is_ok();
        (file_name::stem(file).is_some() || is_card(file))
            && is_allowed
            && paths::is_inside(file, path)
    };
    // Cards are often in a `.gitignore`, and are wanted all the same.
    let mut walk = ignore::WalkBuilder::new(path);
    walk.standard_filters(false).hidden(true).sort_by_file_name(Ord::cmp);
    let files = walk.build().flatten().map(ignore::DirEntry::into_path).filter(|it| is_wanted(it));
    let mut found: Vec<_> =
        files.filter_map(|file| read_persona(&Input::File(file)).ok()).collect();
    // A persona's own file comes before its cards, since its face is whole.
    found.sort_by_key(|known| file_name::stem(Path::new(&known.origin)).is_none());
    if found.is_empty() {
        let message = format!("{} holds no persona, and no card with a proof", path.display());
        return Err(
            Error::usage(message).with_hint("name the persona's file, or its original card")
        );
    }
    Ok(found)
}
