//! Writing a persona in another tool's format.

#[cfg(feature = "cli")]
mod agent_card;
#[cfg(feature = "cli")]
pub mod allowed_signers;
mod exporter;
mod workspace;

use std::path::{Path, PathBuf};

use serde::Serialize;

pub use self::exporter::{Destination, Exporter, Request, Target};
use super::{Code, Context, Input, Inputs, Outcome, shown};
use crate::system::files::{self, Keep};
use crate::system::outputs::with_bare_line_feeds;
use crate::{Diagnostic, Error, Persona, Result, limits};
use openagent_convert::ExportFormat;
use openagent_convert::export::whole_agent;
use openagent_convert::import::adopted::AdoptedPrompt;

/// One export.
#[derive(Serialize)]
pub struct Report {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The persona's id.
    pub id: String,
    /// The format's name.
    pub to: &'static str,
    /// The file that is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<String>,
    /// The export, when it is text and there is no file to write it to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
    /// The same, whether or not it is text.
    #[serde(skip)]
    pub bytes: Option<Vec<u8>>,
    /// The exact format, for an export that is one file made from the persona alone.
    #[serde(skip)]
    pub format: Option<ExportFormat>,
}

impl Report {
    fn new(
        file: String,
        id: &str,
        to: &'static str,
        output: &Output,
        bytes: Option<Vec<u8>>,
    ) -> Self {
        let content = bytes.clone().and_then(|bytes| String::from_utf8(bytes).ok());
        Self {
            file,
            id: id.to_owned(),
            to,
            out: output.file.as_deref().map(shown),
            content,
            bytes,
            format: None,
        }
    }
}

/// Where an export goes.
pub struct Output {
    /// Without a file, the report holds the export.
    pub file: Option<PathBuf>,
    /// Whether it may replace the user's own file.
    pub force: bool,
}

impl Output {
    fn check(&self, sources: &[impl AsRef<Path>]) -> Result<()> {
        self.file.as_deref().map_or(Ok(()), |out| files::check_output(out, sources))
    }

    /// Refuses a file that is neither this very export nor one that this home wrote there.
    fn check_replaceable(&self, context: &Context, bytes: &[u8]) -> Result<()> {
        let Some(out) = self.file.as_ref().filter(|_| !self.force) else { return Ok(()) };
        let is_ours = |old: &[u8]| {
            old == bytes
                || with_bare_line_feeds(old) == bytes
                || context.outputs().include(out, old)
        };
        files::check_replaceable(out, limits::CARD, "an unedited export from this machine", is_ours)
    }

    /// Writes the export, or gives it back if there is no file.
    fn deliver(&self, context: &Context, bytes: Vec<u8>) -> Result<Option<Vec<u8>>> {
        let Some(out) = &self.file else { return Ok(Some(bytes)) };
        self.check_replaceable(context, &bytes)?;
        files::write(out, &bytes, Keep::Derived)?;
        context.outputs().remember(out, &bytes);
        Ok(None)
    }

    /// Refuses an export that would run the agent without its limits, unless it is forced.
    fn refuse_lost_limits(&self, warnings: &[Diagnostic]) -> Result<()> {
        match warnings.iter().find(|warning| warning.code == Code::LimitsLost && !self.force) {
            Some(lost) => Err(Error::rejected(&lost.message)
                .with_code(lost.code)
                .with_hint(lost.hint.clone().unwrap_or_default())),
            None => Ok(()),
        }
    }
}

/// The persona's did, if its verdict passes.
#[cfg(feature = "cli")]
fn proven(context: &Context, persona: &Persona) -> Result<crate::Did> {
    Ok(context.grade_words(persona.clone())?.require_verified()?.did().clone())
}

/// Exports one persona, or the persona inside a card.
pub fn export(context: &Context, input: &Input, request: Request) -> Result<Outcome<Report>> {
    Exporter::new(request, &Inputs { all: Vec::new(), many: false })?.export(context, input)
}

/// For an input that is already read: standard input can be read only once.
pub(super) fn export_persona(
    context: &Context,
    input: &Input,
    persona: Persona,
    format: ExportFormat,
    output: &Output,
) -> Result<Outcome<Report>> {
    let mut sources = context.files.named_files(&persona);
    sources.extend(input.path().map(Path::to_owned));
    output.check(&sources)?;
    // Only a picture holds the face. For text it is merely checked against its pin.
    let face = match format {
        ExportFormat::CharacterCardPng(_) | ExportFormat::Avatar => context.face(&persona),
        _ => context.local_face(&persona),
    };
    let profile = context.grade(persona, face)?;
    let adopted = match (format, input.path()) {
        (ExportFormat::Claude, Some(file)) => AdoptedPrompt::read(file, profile.persona())?,
        _ => None,
    };
    let exported = match adopted {
        Some(prompt) => whole_agent::claude(&profile, &prompt)?,
        None => openagent_convert::export(&profile, format)?,
    };
    output.refuse_lost_limits(&exported.warnings)?;
    let bytes = output.deliver(context, exported.bytes)?;
    let report = Report::new(input.name(), profile.persona().id(), format.name(), output, bytes);
    Ok(Outcome::new(Report { format: Some(format), ..report }, exported.warnings))
}
