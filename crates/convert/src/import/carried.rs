//! Checks the paths in a persona that is embedded in a card, since the card's author chose them.

use std::path::{Component, Path};

use super::draft::{AgentDraft, picture_path};
use crate::document::{remove, set};
use crate::persona::EXTENSION;
use crate::persona::face::{GENERATED, Reference};
use crate::text::shorten;
use crate::trust::provenance;
use crate::{Persona, Result};

/// Takes out each path that leads out of the persona's folder. A persona that names a key
/// stays as it is, so that its signature can be checked.
pub(super) fn drop_outside_paths(persona: Persona, draft: &mut AgentDraft) -> Result<Persona> {
    if provenance::claimed_key(&persona).is_some() {
        return Ok(persona);
    }
    let (fields, mut value) = (persona.fields(), persona.value().clone());
    for (field, reference) in [
        ("face.ref", &fields.face.reference),
        ("face.full", &fields.face.full),
        ("face.sprite", &fields.face.sprite),
        ("voice.audio.ref", &fields.voice.audio.reference),
    ] {
        let Some(Reference::Path(path)) = reference.as_deref().map(Reference::new) else {
            continue;
        };
        if stays_inside(path) {
            continue;
        }
        draft.left_out.push(format!("{field} ({} is outside its folder)", shorten(path, 120)));
        let keys: Vec<&str> = field.split('.').collect();
        if field == "face.ref" {
            let brought = draft.picture.as_ref().map(|picture| picture_path(persona.id(), picture));
            set(&mut value, &keys, brought.as_deref().unwrap_or(GENERATED).into());
            remove(&mut value, &["ext", EXTENSION, "face_sha256"]);
            remove(&mut value, &["ext", EXTENSION, "portrait_sha256"]);
        } else {
            remove(&mut value, &keys);
        }
    }
    if value == *persona.value() { Ok(persona) } else { persona.rewritten(&value) }
}

/// Looks only at the path's text, and rejects what would escape the folder on any platform.
fn stays_inside(path: &str) -> bool {
    let is_downward = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    !path.starts_with('~')
        && !path.contains(':')
        && Path::new(&path.replace('\\', "/")).components().all(is_downward)
}
