//! Codex custom agents: a TOML file each, which may hold any of Codex's settings.

use serde_json::Value;

use super::Importer;
use crate::import::definition::Extent;
use crate::import::draft::AgentDraft;
use crate::import::source::SourceFile;
use crate::tools::{READ_ONLY, Tools, switched_off};
use crate::values::{is_switched_off, members, required, scalar};
use crate::words::names;
use crate::{Error, Result, limits};

pub(super) const IMPORTER: Importer =
    Importer { name: "codex", what: "a Codex custom agent", caution: None, sniff, parse };

const PROMPT: &str = "developer_instructions";

fn sniff(source: &SourceFile<'_>) -> bool {
    let sets = |key: &str| {
        let mut lines = source.text().unwrap_or_default().lines();
        lines.any(|line| line.split_once('=').is_some_and(|(name, _)| name.trim() == key))
    };
    // Codex's own `config.toml` may have instructions too, but is not an agent.
    (source.has_extension(&["toml"]) || !source.place.file_name.contains('.'))
        && !source.is_named("config.toml")
        && source.parts().is_none()
        && sets(PROMPT)
        && (sets("description") || source.place.folder_name == "agents")
}

fn parse(source: &SourceFile<'_>) -> Result<Vec<AgentDraft>> {
    let text = source.text()?;
    limits::TOML.check(text.len())?;
    let data: Value = toml::from_str(text).map_err(|cause| {
        let start = cause.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count() + 1;
        Error::syntax(format!("not valid TOML at line {line}: {}", cause.message()))
    })?;
    let key = scalar(&data["name"]).unwrap_or_else(|| source.stem().to_owned());
    let (description, prompt) = (scalar(&data["description"]), required(&data, PROMPT)?);
    let mut draft = AgentDraft::named(&key, &names::spelled(&key, text));
    draft.describe(&description.unwrap_or_default(), &prompt, "instructions");
    draft.capability("model", scalar(&data["model"]));
    draft.capability("reasoning", scalar(&data["model_reasoning_effort"]));
    match scalar(&data["sandbox_mode"]).as_deref() {
        None | Some("danger-full-access") => {}
        Some("workspace-write") => draft.capability_list("other_limits", vec!["sandbox".into()]),
        Some(_) => draft.capability("autonomy", Some(READ_ONLY.to_owned())),
    }
    draft.grant(tools(&data));
    draft.inherit_tools();
    let used = "name description model model_reasoning_effort sandbox_mode";
    draft.leave_out_rest(&data, &format!("{used} approval_policy {PROMPT}"));
    Ok(vec![AgentDraft { extent: Some(Extent::File), ..draft }])
}

fn tools(data: &Value) -> Tools {
    let mut tools = Tools::default();
    tools.forbidden.extend([&data["features"], &data["tools"]].into_iter().flat_map(switched_off));
    tools.forbidden.extend(is_switched_off(&data["web_search"]).then(|| "web_search".to_owned()));
    for (name, server) in members(&data["mcp_servers"]) {
        let name = name.unwrap_or_default();
        if is_switched_off(server) {
            tools.forbidden.push(format!("{name}/*"));
        } else if server["enabled_tools"].is_array() {
            tools.forbidden.push(format!("{name}/(any that is not enabled)"));
        }
        let disabled = crate::values::names(&server["disabled_tools"]);
        tools.forbidden.extend(disabled.iter().map(|tool| format!("{name}/{tool}")));
    }
    tools.asked.extend((data["approval_policy"] == "untrusted").then(|| "shell".to_owned()));
    tools
}
