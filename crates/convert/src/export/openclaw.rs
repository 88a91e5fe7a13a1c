//! The files of an OpenClaw workspace that say who the agent is. OpenClaw adds the others itself.

use super::defuse::defused;
use super::text::{prompt, unlimited_agent};
use super::{ExportFormat, export};
use crate::text::one_line;
use crate::{Diagnostic, Profile};

const AVATAR: &str = "avatars/avatar.png";

/// Each file's path in the workspace and its bytes, and what the format could not hold.
pub fn workspace(profile: &Profile) -> (Vec<(&'static str, Vec<u8>)>, Vec<Diagnostic>) {
    let (persona, fields) = (profile.persona(), profile.persona().fields());
    let hint = "limit its tools in OpenClaw's own configuration";
    let mut warnings = Vec::from_iter(unlimited_agent(persona, "a workspace", hint));
    let avatar = export(profile, ExportFormat::Avatar)
        .map_err(|cause| warnings.push(cause.about("left out the avatar").into()))
        .ok();
    let emoji = fields.extension.capabilities.get("emoji").and_then(<[String]>::first);
    let answers = [
        ("Name", Some(persona.name())),
        ("Creature", fields.role.as_deref()),
        ("Vibe", fields.behavior.as_deref()),
        ("Emoji", emoji.map(String::as_str)),
        ("Avatar", avatar.as_ref().map(|_| AVATAR)),
    ];
    // OpenClaw reads a value only from the line that has its label, so keep each on one line.
    let line = |(label, answer): (&str, Option<&str>)| {
        Some(format!("- **{label}:** {}\n", defused(&one_line(answer?))))
    };
    let identity =
        format!("# IDENTITY.md\n\n{}", String::from_iter(answers.into_iter().filter_map(line)));
    let mut files =
        vec![("IDENTITY.md", identity.into_bytes()), ("SOUL.md", prompt(persona).into_bytes())];
    files.extend(avatar.map(|avatar| (AVATAR, avatar.bytes)));
    (files, warnings)
}
