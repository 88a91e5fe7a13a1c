//! The personas in the folder, and the system prompt of each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Folder;
use crate::ops::{Context, Outcome, Summary, shown, summary};
use crate::persona::file_name;
use crate::system::confinement;
use crate::{Diagnostic, Persona, Profile, Result};
use openagent_convert::import::review::{self, Doubt};
use openagent_convert::{ExportFormat, export, walk};

/// The folder may be a whole repository, and clients ask for the prompts as they start.
const DEEPEST: usize = 4;

/// One persona in the folder.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    /// The persona's identity, verdict and tier.
    #[serde(flatten)]
    pub summary: Summary,
    /// The agent's name.
    pub name: String,
    /// The agent's role.
    pub role: Option<String>,
    /// What an import could not fill well.
    pub needs_look: Vec<Doubt>,
}

/// A persona's voice, as a system prompt.
pub struct Prompt {
    /// The persona's id.
    pub id: String,
    /// The agent's name.
    pub name: String,
    /// The agent's role.
    pub role: Option<String>,
    /// The prompt.
    pub text: String,
}

impl Folder {
    /// A file that is no valid persona is among the warnings.
    pub fn list(&self) -> Result<Outcome<Vec<Entry>>> {
        let (context, mut outcome) = (self.context()?, Outcome::new(Vec::new(), None));
        for path in search() {
            let file = shown(&path);
            let about = |found: Diagnostic| found.at(&file);
            match profile(&context, &path) {
                Ok(profile) => {
                    let persona = profile.persona();
                    outcome.warnings.extend(summary::broken_signature(&profile).map(about));
                    outcome.report.push(Entry {
                        summary: Summary::new(&file, &profile),
                        name: persona.name().to_owned(),
                        role: persona.fields().role.clone(),
                        needs_look: review::open(persona),
                    });
                }
                Err(cause) => outcome.warnings.push(about(cause.into())),
            }
        }
        Ok(outcome)
    }

    /// One for each id, from the file nearest the top. A persona that `apply` refuses gives none.
    pub fn prompts(&self) -> Result<Vec<Prompt>> {
        let (context, mut ids) = (self.context()?, HashSet::new());
        let prompt = |profile: Profile| {
            let (persona, text) = (profile.persona(), export(&profile, ExportFormat::Prompt)?);
            Ok(Prompt {
                id: persona.id().to_owned(),
                name: persona.name().to_owned(),
                role: persona.fields().role.clone(),
                text: String::from_utf8_lossy(&text.bytes).into_owned(),
            })
        };
        let profiles = search().into_iter().filter_map(|path| profile(&context, &path).ok());
        profiles
            .filter(|it| ids.insert(it.persona().id().to_owned()) && it.require_usable().is_ok())
            .map(prompt)
            .collect()
    }
}

fn profile(context: &Context, path: &Path) -> Result<Profile> {
    confinement::admit(path)?;
    context.grade_words(Persona::load(path)?)
}

/// No `.gitignore` is heeded, since some of those lie outside the folder.
fn search() -> Vec<PathBuf> {
    let walk = walk(".".as_ref(), |_| true).hidden(true).max_depth(Some(DEEPEST)).build();
    let mut paths: Vec<PathBuf> = walk
        .flatten()
        .filter(|entry| file_name::stem(entry.path()).is_some())
        .map(|entry| entry.path().components().skip(1).collect())
        .collect();
    paths.sort_by_cached_key(|path| (path.components().count(), path.clone()));
    paths
}
