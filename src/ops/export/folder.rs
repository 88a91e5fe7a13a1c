//! Exports whose files we name: one for each persona in a folder, or an OpenClaw workspace.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use super::{Output, Report, Request, export_persona};
use crate::convert::ExportFormat;
use crate::convert::export::openclaw;
use crate::identity::keystore::file_stem;
use crate::ops::{Context, Input, Outcome};
use crate::system::files;
use crate::{Diagnostic, Error, Persona, Result};

/// A folder that takes the exports of one run, each named after its persona's id.
pub struct ExportFolder {
    path: PathBuf,
    force: bool,
    /// The input that has each name.
    taken: Mutex<HashMap<String, String>>,
}

impl ExportFolder {
    pub fn new(path: PathBuf, force: bool) -> Self {
        Self { path, force, taken: Mutex::default() }
    }

    pub fn export(
        &self,
        context: &Context,
        input: &Input,
        format: ExportFormat,
    ) -> Result<Outcome<Report>> {
        let (persona, caution) = input.persona_to_copy()?;
        let out = self.place(input, &persona, format.ending())?;
        let request = Request { format, out: Some(out), force: self.force };
        let mut outcome = export_persona(context, input, persona, &request)?;
        outcome.warnings.extend(caution);
        Ok(outcome)
    }

    /// A workspace in a folder of its own, inside this one.
    pub fn add_workspace(&self, context: &Context, input: &Input) -> Result<Outcome<Report>> {
        let loaded = input.persona_to_copy()?;
        Self::new(self.place(input, &loaded.0, "")?, self.force)
            .write_workspace(context, input, loaded)
    }

    /// This folder itself as the workspace.
    pub fn workspace(&self, context: &Context, input: &Input) -> Result<Outcome<Report>> {
        self.write_workspace(context, input, input.persona_to_copy()?)
    }

    fn place(&self, input: &Input, persona: &Persona, ending: &str) -> Result<PathBuf> {
        let name = file_stem(persona.id()) + ending;
        let mut taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let first = taken.entry(name.clone()).or_insert_with(|| input.name());
        if *first != input.name() {
            return Err(Error::usage(format!("{first} has the id '{}' too", persona.id()))
                .with_hint("give each its own id, or export them to different folders"));
        }
        files::create_folder(&self.path)?;
        files::unlinked(&self.path, name)
    }

    fn write_workspace(
        &self,
        context: &Context,
        input: &Input,
        (persona, caution): (Persona, Option<Diagnostic>),
    ) -> Result<Outcome<Report>> {
        let mut sources = context.files.named_files(&persona);
        sources.extend(input.path().map(Path::to_owned));
        let face = context.face(&persona);
        let profile = context.grade(persona, face)?;
        profile.require_usable()?;
        let (parts, warnings) = openclaw::workspace(&profile);
        Output { file: None, force: self.force }.refuse_lost_limits(&warnings)?;
        // Half a workspace would mix two agents, so every file is checked before any is written.
        let mut checked = Vec::new();
        for (name, bytes) in parts {
            let file = files::unlinked(&self.path, name)?;
            let output = Output { file: Some(file.clone()), force: self.force };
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
        let output = Output { file: Some(self.path.clone()), force: self.force };
        let report = Report::new(input.name(), profile.persona().id(), "openclaw", &output, None);
        Ok(Outcome::new(report, warnings.into_iter().chain(caution)))
    }
}
