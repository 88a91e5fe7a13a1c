//! The prompt that comes with an adopted agent, which is kept in a file beside its persona.

use std::path::{Path, PathBuf};

use super::definition::Definition;
use super::formats::subagent;
use super::review::MARK;
use crate::persona::file_name;
use crate::system::files;
use crate::text::{one_line, shorten};
use crate::{Error, Persona, Result, frontmatter, limits};

/// An agent's whole Markdown file, without its block. It matches a persona's pin.
#[derive(Clone)]
pub struct AdoptedPrompt(String);

/// Whether a persona came whole out of a card or a proof, and so is someone else's to change.
pub fn is_adopted(persona: &Persona) -> bool {
    persona.document().text().lines().any(|line| line.contains(&format!("{MARK} restored from ")))
}

impl AdoptedPrompt {
    pub(super) fn new(bytes: &[u8], persona: &Persona) -> Result<Self> {
        limits::PUBLISHED_PROMPT.check(bytes.len())?;
        let Definition { digest, markdown, .. } = Definition::of_file(bytes, "prompt.md")?;
        markdown.filter(|_| persona.prompt_pin() == Some(&digest)).map(Self).ok_or_else(|| {
            Error::rejected("the prompt is not the one that the persona pins")
                .with_hint("import the agent again from its team's site")
        })
    }

    /// `reviewer.prompt.txt` for `reviewer.persona.yaml`. No host loads a `.txt` file as an agent.
    pub fn path_beside(persona_file: &Path) -> Result<Option<PathBuf>> {
        let path = |stem| {
            files::join_without_links(files::folder_of(persona_file), format!("{stem}.prompt.txt"))
        };
        let path =
            file_name::stem(persona_file).filter(|it| !it.is_empty()).map(path).transpose()?;
        Ok(path.map(|it| it.strip_prefix(".").unwrap_or(&it).to_owned()))
    }

    /// The prompt beside a persona's file, if there is one.
    pub fn read(persona_file: &Path, persona: &Persona) -> Result<Option<Self>> {
        let path = Self::path_beside(persona_file)?.filter(|it| it.exists());
        let read = |path: PathBuf| {
            files::read(&path, limits::PUBLISHED_PROMPT)
                .and_then(|it| Self::new(&it, persona))
                .map_err(|it| it.about(path.display()))
        };
        path.map(read).transpose()
    }

    /// The content of its file.
    pub(crate) fn to_file(&self) -> String {
        format!("{}\n", self.0)
    }

    /// The settings in the prompt's own front matter, as `name: value`, with its tools first. The
    /// persona lists tools too, but only these are what the host obeys.
    pub fn asks_for(&self) -> Vec<String> {
        let front = frontmatter::split(&self.0).map_or("", |(front, _)| front);
        let mut settings = subagent::settings_in(front).as_object().cloned().unwrap_or_default();
        let tools = settings.shift_remove("tools").filter(|it| !it.is_null() && *it != "");
        let tools = ("tools".to_owned(), tools.unwrap_or("every tool".into()));
        let rest = settings
            .into_iter()
            .filter(|(key, _)| !["name", "description", "color"].contains(&key.as_str()));
        let line = |(key, value): (String, serde_json::Value)| {
            let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            shorten(&one_line(&format!("{key}: {value}")), 900)
        };
        [tools].into_iter().chain(rest).map(line).collect()
    }
}
