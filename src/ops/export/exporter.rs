//! What a caller asks to export, and which writer that leads to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use openagent_convert::{CardVersion, ExportFormat};

use super::{Output, Report, export_persona, workspace};
use crate::identity::keystore::file_stem;
use crate::ops::{Code, Context, Input, Inputs, Outcome};
use crate::system::files;
use crate::{Error, Persona, Result};

/// What to export a persona as.
#[derive(Clone)]
#[non_exhaustive]
pub enum Target {
    /// A Character Card, with the whole persona inside. In a `.png` file, it is put into the face.
    CharacterCard(CardVersion),
    /// An eve `.agent` file.
    Eve,
    /// A Claude Code subagent.
    Claude,
    /// A Claude Code output style.
    OutputStyle,
    /// An OpenClaw workspace, which is a folder.
    OpenClaw,
    /// A system prompt that holds the voice.
    Prompt,
    /// The W3C DID document of a signed persona.
    Did,
    /// A square PNG of the face or the robot.
    Avatar,
    /// An A2A AgentCard, with the persona's did put into it, and signed by the persona's key.
    #[cfg(feature = "cli")]
    AgentCard {
        /// The AgentCard to sign.
        draft: Input,
        /// The persona's key, if it is not in the keystore.
        key: Option<crate::ops::keys::StoredKey>,
    },
}

/// Where an export goes.
#[derive(Clone)]
pub enum Destination {
    /// Nothing is written, and the report holds the export.
    Report,
    /// This file, or for a workspace this folder.
    Path(PathBuf),
    /// A file or workspace in this folder, named after the persona's id.
    Folder(PathBuf),
}

/// An export to make.
#[derive(Clone)]
pub struct Request {
    /// What to export the persona as.
    pub to: Target,
    /// Where the export goes.
    pub destination: Destination,
    /// Replaces a file that this home did not export, and exports an agent without its limits.
    pub force: bool,
}

/// One request for the exports of any number of personas.
pub struct Exporter {
    request: Request,
    /// `None` for a workspace and for an AgentCard.
    format: Option<ExportFormat>,
    /// For each name in the folder, the input that has it.
    taken: Mutex<HashMap<String, String>>,
}

impl Exporter {
    /// Refuses a request that would fail for every input, before anything is written.
    pub fn new(request: Request, inputs: &Inputs) -> Result<Self> {
        let is_in_folder = matches!(request.destination, Destination::Folder(_));
        match (&request.to, &request.destination) {
            #[cfg(feature = "cli")]
            (Target::AgentCard { .. }, _) if inputs.many || is_in_folder => {
                return Err(Error::usage("one persona signs an AgentCard, which is one file")
                    .with_hint("name that persona's file, and one file to write"));
            }
            _ if inputs.many && !is_in_folder => {
                return Err(Error::usage("several personas need a file each")
                    .with_code(Code::NeedsFolder)
                    .with_hint("name a folder for them"));
            }
            (Target::OpenClaw, Destination::Report) => {
                return Err(needs_output("a workspace is a folder", "DIR"));
            }
            _ => {}
        }
        Ok(Self { format: format_of(&request)?, request, taken: Mutex::default() })
    }

    /// Exports one of the inputs. Of two personas with one id, the first to come here is written.
    pub fn export(&self, context: &Context, input: &Input) -> Result<Outcome<Report>> {
        let Request { destination, force, .. } = &self.request;
        #[cfg(feature = "cli")]
        if let Target::AgentCard { draft, key } = &self.request.to {
            let file =
                if let Destination::Path(file) = destination { Some(file.clone()) } else { None };
            return super::agent_card::sign(
                context,
                input,
                draft,
                key.clone(),
                &Output { file, force: *force },
            );
        }
        let (persona, caution) = input.persona_to_copy()?;
        let file = match destination {
            Destination::Report => None,
            Destination::Path(path) => Some(path.clone()),
            Destination::Folder(folder) => Some(self.place(folder, input, &persona)?),
        };
        let mut outcome = match self.format {
            Some(format) => {
                export_persona(context, input, persona, format, &Output { file, force: *force })
            }
            None => workspace::write(context, input, persona, &file.unwrap_or_default(), *force),
        }?;
        outcome.warnings.extend(caution);
        Ok(outcome)
    }

    fn place(&self, folder: &Path, input: &Input, persona: &Persona) -> Result<PathBuf> {
        let name = file_stem(persona.id()) + self.format.map_or("", ExportFormat::ending);
        let mut taken = self.taken.lock().unwrap_or_else(PoisonError::into_inner);
        let first = taken.entry(name.clone()).or_insert_with(|| input.name());
        if *first != input.name() {
            return Err(Error::usage(format!("{first} has the id '{}' too", persona.id()))
                .with_hint("give each its own id, or export them to different folders"));
        }
        files::create_folder(folder)?;
        files::join_without_links(folder, name)
    }
}

fn needs_output(why: &str, example: &str) -> Error {
    Error::usage(why)
        .with_code(Code::NeedsOutput)
        .with_fact("example", example)
        .with_hint("name the output")
}

fn format_of(Request { to, destination, .. }: &Request) -> Result<Option<ExportFormat>> {
    let extension = match destination {
        Destination::Path(path) => {
            path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
        }
        _ => String::new(),
    };
    Ok(Some(match (to, extension.as_str()) {
        (Target::CharacterCard(version), "png") => ExportFormat::CharacterCardPng(*version),
        (Target::Avatar, "png") => ExportFormat::Avatar,
        (Target::Avatar, _) if matches!(destination, Destination::Folder(_)) => {
            ExportFormat::Avatar
        }
        (Target::Avatar, _) => return Err(needs_output("an avatar is a PNG file", "NAME.png")),
        (_, other @ ("png" | "apng" | "jpg" | "jpeg" | "gif" | "webp" | "charx")) => {
            return Err(Error::usage(format!("this export cannot be written as .{other}"))
                .with_hint("a Character Card is .json or .png, and the other formats are text"));
        }
        (Target::CharacterCard(version), _) => ExportFormat::CharacterCard(*version),
        (Target::Eve, _) => ExportFormat::Eve,
        (Target::Claude, _) => ExportFormat::Claude,
        (Target::OutputStyle, _) => ExportFormat::OutputStyle,
        (Target::Prompt, _) => ExportFormat::Prompt,
        (Target::Did, _) => ExportFormat::Did,
        _ => return Ok(None),
    }))
}
