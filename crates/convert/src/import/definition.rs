//! An agent's definition: all that its host obeys. A persona pins the definition's digest.
//!
//! docs/specification.md specifies the digest, and conformance/prompt-pins.json has vectors.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::source::SourceFile;
use super::{search, secrets};
use crate::block::host::{FoundBlock, take_blocks};
use crate::bytes::sha256_hex;
use crate::diagnostic::Code;
use crate::identity::canonical;
use crate::persona::file_name;
use crate::system::{encoding, paths};
use crate::{Error, Result, frontmatter, limits};

/// Which part of its source defines an agent.
#[derive(Clone)]
pub(super) enum Extent {
    /// The whole file.
    File,
    /// The file's data without the other agents, and the files that its prompt names.
    Entry(Value, Vec<String>),
    /// The file, and every other file in and below its folder.
    Folder,
}

#[derive(Clone)]
pub struct Definition {
    pub digest: String,
    /// The blocks that the digest leaves out. Whoever believes the digest must check each of them.
    pub blocks: Vec<FoundBlock>,
    /// The text without the block, for an agent that is one Markdown file with front matter.
    pub markdown: Option<String>,
}

impl Definition {
    /// The definition of an agent that is all in one file.
    pub fn of_file(bytes: &[u8], file_name: &str) -> Result<Self> {
        let whole = encoding::text(bytes)?;
        let had_front_matter = frontmatter::split(&whole).is_some();
        let (text, blocks) = take_blocks(whole, file_name);
        if !had_front_matter && frontmatter::split(&text).is_some() {
            return Err(Error::rejected(
                "its block stands above its front matter, so a host sees none of its limits",
            )
            .with_hint("move the block below the front matter"));
        }
        let text = with_plain_line_ends(&text);
        let digest = digest(&text, &BTreeMap::new());
        let is_markdown = !file_name.ends_with(".agent") && frontmatter::split(&text).is_some();
        Ok(Self { digest, blocks, markdown: is_markdown.then_some(text) })
    }

    /// The definition of the agent `key`, whose prompt may be in a `prompt_file` beside the source.
    /// `blocks` are those of a source that has entries.
    pub(super) fn of(
        source: &SourceFile<'_>,
        extent: &Extent,
        (key, prompt_file): (&str, Option<&String>),
        blocks: &[FoundBlock],
    ) -> Result<Self> {
        let (text, mut blocks, mut names) = match (extent, prompt_file) {
            (Extent::File, None) => return Self::of_file(source.bytes, source.place.file_name),
            // The block belongs in the prompt's file, so one that is here counts as text.
            (Extent::File, Some(_)) => (encoding::text(source.bytes)?, Vec::new(), Vec::new()),
            (Extent::Entry(entry, names), _) => {
                let own = blocks.iter().filter(|it| it.agent.as_deref() == Some(key));
                (in_order(entry), own.cloned().collect(), names.clone())
            }
            (Extent::Folder, _) => {
                let (text, blocks) =
                    take_blocks(encoding::text(source.bytes)?, source.place.file_name);
                (text, blocks, other_files(source)?)
            }
        };
        names.extend(prompt_file.cloned().filter(|name| !names.contains(name)));
        let mut files = BTreeMap::new();
        for name in names {
            let bytes = match source.neighbour(&name, limits::IMPORT) {
                Err(cause) if cause.cause() == Code::NotFound => Vec::new(),
                read => read.map_err(|cause| {
                    cause.about(&name).with_hint(
                        "name the agent's file, and keep the files that it names in its folder",
                    )
                })?,
            };
            let content = match encoding::text(&bytes) {
                Ok(text) if prompt_file == Some(&name) => {
                    let (text, found) = take_blocks(text, &name);
                    blocks.extend(found);
                    with_plain_line_ends(&text).into()
                }
                Ok(text) => with_plain_line_ends(&text).into(),
                Err(_) => bytes,
            };
            files.insert(name, sha256_hex(content));
        }
        Ok(Self { digest: digest(&with_plain_line_ends(&text), &files), blocks, markdown: None })
    }

    /// The text that a team may publish for others to adopt, or why there is none.
    pub fn to_publish(&self) -> Result<&str> {
        let text = self.markdown.as_deref().ok_or_else(|| {
            Error::usage("only an agent in one Markdown file can be handed over whole")
        })?;
        limits::PUBLISHED_PROMPT.check(text.len())?;
        // A nested setting may be an MCP server's environment.
        let settings = frontmatter::split(text).map_or("", |(front, _)| front).lines();
        let mut nested = settings.skip_while(|line| !line.to_lowercase().starts_with("mcp"));
        if secrets::holds_key(text) || nested.any(secrets::holds_secret) {
            return Err(Error::usage("it holds something that looks like a key or a password")
                .with_hint("take that out of the agent's file"));
        }
        Ok(text)
    }
}

fn digest(text: &str, files: &BTreeMap<String, String>) -> String {
    sha256_hex(canonical(&json!({ "definition": text, "files": files })))
}

fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").trim_end_matches('\n').to_owned()
}

/// Canonical JSON that keeps the order of keys, since in OpenCode the last rule that matches wins.
fn in_order(value: &Value) -> String {
    match value {
        Value::Object(map) => {
            let entry = |(key, value): (&String, &Value)| {
                format!("{}:{}", canonical(&json!(key)), in_order(value))
            };
            format!("{{{}}}", map.iter().map(entry).collect::<Vec<_>>().join(","))
        }
        Value::Array(items) => {
            format!("[{}]", items.iter().map(in_order).collect::<Vec<_>>().join(","))
        }
        scalar => canonical(scalar),
    }
}

/// The paths of the other files in and below the source's folder, but for hidden ones and personas.
fn other_files(source: &SourceFile<'_>) -> Result<Vec<String>> {
    let folder = source.place.folder.ok_or_else(|| Error::io("its folder cannot be listed"))?;
    let mut names = Vec::new();
    for entry in search::walk(folder, |path| file_name::stem(path).is_none()).hidden(true).build() {
        let entry =
            entry.map_err(|cause| Error::io(format!("its folder cannot be listed: {cause}")))?;
        let name = paths::relative(entry.path(), folder);
        if !entry.file_type().is_some_and(|it| it.is_dir()) && name != source.place.file_name {
            names.push(name);
        }
        if names.len() > limits::DEFINITION_FILES {
            return Err(Error::usage(format!(
                "its folder has more than {} files",
                limits::DEFINITION_FILES
            )));
        }
    }
    Ok(names)
}
