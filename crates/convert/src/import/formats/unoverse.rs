//! Unoverse `agents/<name>/agent.yaml`, with its soul file.

use std::path::{Component, Path};

use super::Importer;
use crate::import::definition::Extent;
use crate::import::draft::AgentDraft;
use crate::import::markdown::plain;
use crate::import::source::SourceFile;
use crate::values::{has_any, names, required, scalar};
use crate::words::prose::{self, LINE};
use crate::{Error, ErrorKind, Result};

pub(super) const IMPORTER: Importer =
    Importer { name: "unoverse", what: "an Unoverse agent", caution: None, sniff, parse };

fn sniff(source: &SourceFile<'_>) -> bool {
    let data = source.shape();
    data["type"] == "agent" && has_any(data, &["soul", "whenToUse", "title", "unoverse"])
        || has_any(data, &["soul"]) && has_any(data, &["whenToUse"])
}

fn parse(source: &SourceFile<'_>) -> Result<Vec<AgentDraft>> {
    let data = source.data()?;
    if data["soul"].is_null() && has_any(data, &["workflow"]) {
        return Err(Error::syntax(
            "it is a design agent, which has a workflow and no role or soul",
        )
        .with_hint("import agents/<name>/agent.yaml"));
    }
    let mut draft = AgentDraft::named(&required(data, "name")?, &required(data, "title")?);
    draft.role = prose::phrase(&required(data, "role")?);
    draft.behavior = prose::line(&plain(&required(data, "description")?), LINE);
    draft.face_url = scalar(&data["avatar"]);
    draft.topics.extend(scalar(&data["category"]));
    draft.topics.extend(names(&data["skills"]).iter().map(|skill| skill.replace('-', " ")));
    read_soul(source, &required(data, "soul")?, &mut draft)?;

    draft.capability("model", scalar(&data["model"]["use"]).or_else(|| scalar(&data["model"])));
    let tasks = names(&data["tasks"]);
    let tools = tasks.iter().map(|task| task.trim_start_matches("unoverse://tasks/").to_owned());
    draft.capability_list("tools", tools.collect());
    let amounts =
        [("perDay", "a day"), ("perRun", "a run")].into_iter().filter_map(|(key, span)| {
            scalar(&data["budget"][key]).map(|amount| format!("{amount} {span}"))
        });
    draft.capability("budget", Some(amounts.collect::<Vec<_>>().join(", ")));
    let asks = scalar(&data["askWhenUnsure"]).map(|whom| format!("when unsure: {whom}"));
    draft.capability_list("approvals", asks.into_iter().collect());
    draft.capability("fallback_model", scalar(&data["model"]["fallback"]));
    draft.capability("reasoning", scalar(&data["model"]["reasoning"]));
    draft.capability_list("access", names(&data["access"]));
    draft.capability("when_to_use", scalar(&data["whenToUse"]).and_then(|t| prose::line(&t, LINE)));
    draft.leave_out_rest(&data["model"], "use fallback reasoning");
    draft.leave_out_rest(
        data,
        "unoverse type name title role description whenToUse category avatar skills soul model \
         budget tasks access askWhenUnsure",
    );
    Ok(vec![AgentDraft { extent: Some(Extent::File), ..draft }])
}

fn read_soul(source: &SourceFile<'_>, soul: &str, draft: &mut AgentDraft) -> Result<()> {
    let outside = || {
        Error::syntax(format!("the soul '{soul}' leads out of the agent's folder"))
            .with_hint("put the soul file beside agent.yaml")
    };
    if !Path::new(soul).components().all(|c| matches!(c, Component::Normal(_) | Component::CurDir))
    {
        return Err(outside());
    }
    if !soul.to_lowercase().ends_with(".md") {
        return Err(Error::syntax(format!("the soul '{soul}' is not a .md file")));
    }
    draft.prompt_file = Some(soul.to_owned());
    match source.neighbour_text(soul) {
        Ok(text) => draft.describe("", &text, "soul"),
        Err(fault) if fault.kind() == ErrorKind::Rejected => return Err(outside()),
        Err(_) if source.place.neighbours.is_none() => draft.left_out.push("the soul".to_owned()),
        Err(fault) => return Err(fault.about("its soul")),
    }
    Ok(())
}
