//! An eve project as eve ships it: `agent/instructions.md`, with `agent.ts` and `tools/` beside it.
//! No TypeScript is run, so a setting is read only where it is a plain string.

use crate::import::definition::Extent;
use crate::import::draft::AgentDraft;
use crate::import::source::SourceFile;
use crate::tools::Tools;
use crate::words::names::spelled;
use crate::{Result, limits};

const CONFIG: &str = "agent.ts";
/// The tools that every eve agent has, unless a file of the same name switches one off.
const BUILT_IN: &str = "agent bash glob grep read_file web_fetch web_search write_file";

pub(super) fn is_instructions(source: &SourceFile<'_>) -> bool {
    source.place.file_name == "instructions.md"
        && (source.place.folder_name == "agent" || source.neighbour(CONFIG, limits::IMPORT).is_ok())
}

pub(super) fn parse(source: &SourceFile<'_>) -> Result<Vec<AgentDraft>> {
    let prompt = source.text()?;
    let key = source.place.folders.iter().rfind(|&folder| folder != "agent");
    let key = key.map_or("agent", String::as_str);
    let config = source.optional_neighbour_text(CONFIG)?;
    let mut draft = AgentDraft::named(key, &spelled(key, prompt));
    draft.describe(setting(&config, "description").unwrap_or_default(), prompt, "instructions");
    draft.capability("model", setting(&config, "model").map(str::to_owned));
    let mut forbidden = Vec::new();
    for tool in BUILT_IN.split(' ') {
        if source.optional_neighbour_text(&format!("tools/{tool}.ts"))?.contains("disableTool(") {
            forbidden.push(tool.to_owned());
        }
    }
    draft.grant(Tools { forbidden, ..Tools::default() });
    draft.left_out.push("its tools and skills, which are code".to_owned());
    Ok(vec![AgentDraft { extent: Some(Extent::Folder), ..draft }])
}

/// The string after `key:` in `defineAgent({ … })`.
fn setting<'a>(code: &'a str, key: &str) -> Option<&'a str> {
    let (_, settings) = code.split_once("defineAgent({")?;
    let label = format!("{key}:");
    let mut found = settings.match_indices(&label).map(|(at, _)| settings.split_at(at));
    let (_, rest) = found.find(|(before, _)| {
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_nested = before.matches('{').count() > before.matches('}').count();
        !is_nested && !line.contains("//") && !line.ends_with(char::is_alphanumeric)
    })?;
    let value = rest[label.len()..].trim_start();
    let quote = value.chars().next().filter(|mark| ['"', '\'', '`'].contains(mark))?;
    let (text, after) = value[1..].split_once(quote)?;
    Some(text).filter(|_| after.trim_start().starts_with([',', '}']))
}
