//! Writing an OpenClaw workspace, which is a folder of several files.

use std::path::Path;

use openagent_convert::export::openclaw;

use super::{Output, Report};
use crate::ops::{Context, Input, Outcome};
use crate::system::files;
use crate::{Persona, Result};

pub(super) fn write(
    context: &Context,
    input: &Input,
    persona: Persona,
    folder: &Path,
    force: bool,
) -> Result<Outcome<Report>> {
    let mut sources = context.files.named_files(&persona);
    sources.extend(input.path().map(Path::to_owned));
    let face = context.face(&persona);
    let profile = context.grade(persona, face)?;
    profile.require_usable()?;
    let (parts, warnings) = openclaw::workspace(&profile);
    Output { file: None, force }.refuse_lost_limits(&warnings)?;
    // Half a workspace would mix two agents, so every file is checked before any is written.
    let mut checked = Vec::new();
    for (name, bytes) in parts {
        let file = files::join_without_links(folder, name)?;
        let output = Output { file: Some(file.clone()), force };
        if file.exists() {
            output.check(&sources)?;
            output.check_replaceable(context, &bytes)?;
        }
        checked.push((file, bytes));
    }
    for (file, bytes) in checked {
        files::create_folder(files::folder_of(&file))?;
        Output { file: Some(file), force: true }.deliver(context, bytes)?;
    }
    let output = Output { file: Some(folder.to_owned()), force };
    let report = Report::new(input.name(), profile.persona().id(), "openclaw", &output, None);
    Ok(Outcome::new(report, warnings))
}
