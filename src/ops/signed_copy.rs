//! Which files a signed copy of a persona may replace.

use std::path::Path;

use super::{Code, Context};
use crate::system::files;
use crate::trust::provenance::claimed_did;
use crate::{Error, Persona, Result, limits};

const WHAT: &str = "an earlier signed copy";

/// Refuses, before any key is made, to write a copy onto the persona's pictures or another's file.
pub(super) fn check(
    context: &Context,
    persona: &Persona,
    file: Option<&Path>,
    copy: &Path,
    force: bool,
) -> Result<()> {
    files::check_output(copy, &context.files.named_files(persona))?;
    if force || is_in_place(file, copy) {
        return Ok(());
    }
    files::check_replaceable(copy, limits::PERSONA, WHAT, |old| {
        !copy.is_symlink() && Persona::parse(old).is_ok_and(|old| old.id() == persona.id())
    })
}

/// Refuses to replace `copy` unless this home wrote it, or it says nothing that the new copy does not.
/// `is_key_meant` says that the user asked for that key, so it may differ from the copy's.
pub(super) fn check_replaceable(
    context: &Context,
    file: Option<&Path>,
    copy: &Path,
    signed: &Persona,
    is_key_meant: bool,
) -> Result<()> {
    let Some(old) = Persona::load(copy).ok().filter(|_| !is_in_place(file, copy)) else {
        return Ok(());
    };
    let old_key = claimed_did(&old);
    let has_same_key = old_key == claimed_did(signed);
    if let Some(old_key) = old_key.filter(|_| !has_same_key && !is_key_meant) {
        let (copy, name) = (copy.display(), old_key.friendly_id(signed.id()));
        return Err(Error::usage(format!("{copy} is {name}, and this file has another key"))
            .with_code(Code::WouldOverwrite)
            .with_hint("choose another name, or sign with that key if this is the same agent"));
    }
    // Another time of signing changes these two lines alone.
    let is_kept = |line: &str| {
        line.contains("signed_at")
            || line.contains("signature")
            || signed.document().text().contains(line)
    };
    let is_intact = has_same_key && old.document().text().lines().all(is_kept);
    files::check_replaceable(copy, limits::PERSONA, WHAT, |old| {
        is_intact || context.outputs().include(copy, old)
    })
}

fn is_in_place(file: Option<&Path>, copy: &Path) -> bool {
    file.is_some_and(|file| files::same_file(file, copy))
}
