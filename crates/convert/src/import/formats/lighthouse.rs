//! A LightHouse pack catalogue. Its top-level keys are unpublished, so cards are found by shape.

use std::collections::HashSet;

use serde_json::Value;

use super::Importer;
use crate::import::draft::AgentDraft;
use crate::import::source::SourceFile;
use crate::values;
use crate::values::{amount, first_scalar, has_any, members, scalar};
use crate::words::names::{self, display};
use crate::words::prose::{self, LINE};
use crate::{Error, Result};

pub(super) const IMPORTER: Importer = Importer {
    name: "lighthouse",
    what: "a LightHouse catalogue",
    caution: Some(
        "each card's `purpose` and `overseer` are private in LightHouse, and become public with its persona",
    ),
    sniff,
    parse,
};

/// Fields that mark a card. `id`, `model` and `tools` are common to too many formats.
const MARKS: [&str; 8] = [
    "purpose",
    "executor",
    "overseer",
    "budget_usd",
    "effect",
    "autonomy",
    "produces",
    "timeout_s",
];
const EXECUTORS: [&str; 3] = ["python", "command", "claude-code"];

/// An autonomy level: its label, the rule that it implies, and a sample line for the agent.
type Level = [&'static str; 3];
const LEVELS: [Level; 3] = [
    ["draft", "Present all output as a draft.", "This is a draft. Nothing downstream may use it."],
    [
        "sign-off",
        "Wait for sign-off before anything goes out.",
        "It's ready, and waits for your sign-off.",
    ],
    [
        "pre-approved",
        "Act within the pre-approval, and wait beyond it.",
        "Done, within the limits you approved.",
    ],
];
const INTERNAL: Level =
    ["internal", "Write only to the run's own store.", "Done. Nothing has left this run."];

#[derive(Clone)]
struct Pack {
    slug: String,
    ceiling: usize,
}

type Card<'a> = (Pack, Option<&'a str>, &'a Value);

fn is_card(value: &Value) -> bool {
    let marks = MARKS.iter().filter(|&&mark| value.get(mark).is_some()).count();
    marks >= 2
        || value.get("purpose").is_some() && has_any(value, &["id", "needs", "model", "tools"])
}

fn holds_card(value: &Value, depth: usize) -> bool {
    is_card(value) || depth > 0 && members(value).iter().any(|(_, v)| holds_card(v, depth - 1))
}

fn sniff(source: &SourceFile<'_>) -> bool {
    holds_card(source.shape(), 4)
}

fn parse(source: &SourceFile<'_>) -> Result<Vec<AgentDraft>> {
    let data = source.data()?;
    let is_generic =
        |name: &str| ["catalog", "pack", "agent", "lighthouse"].iter().any(|w| name.starts_with(w));
    let slugs = [source.stem(), source.place.folder_name].map(names::transliterated);
    let slug = slugs.into_iter().find(|slug| !slug.is_empty() && !is_generic(slug));
    let mut cards = Vec::new();
    let outer = Pack { slug: slug.unwrap_or_else(|| "pack".to_owned()), ceiling: 1 };
    collect(data, &outer, &mut cards)?;

    let mut keys = HashSet::new();
    let mut drafts = Vec::new();
    for (index, (pack, key, card)) in cards.iter().enumerate() {
        let id = scalar(&card["id"]).or(key.map(str::to_owned));
        let label = id.as_ref().map_or(format!("card {}", index + 1), |id| format!("card '{id}'"));
        let draft = draft(pack, id, card).map_err(|error| error.about(&label))?;
        if !keys.insert(draft.key.clone()) {
            return Err(Error::syntax(format!("{label} appears twice")));
        }
        drafts.push(draft);
    }
    for (draft, (pack, ..)) in drafts.iter_mut().zip(&cards) {
        for need in &mut draft.collaborators {
            let in_pack = format!("{}:{need}", pack.slug);
            if keys.contains(&in_pack) || !need.contains(':') {
                *need = in_pack;
            }
        }
    }
    Ok(drafts)
}

/// Finds the cards under `node`. The node may also name their pack and cap their autonomy.
fn collect<'a>(node: &'a Value, outer: &Pack, cards: &mut Vec<Card<'a>>) -> Result<()> {
    let children = members(node);
    let holders: Vec<_> =
        children.iter().filter(|(_, child)| !is_card(child) && holds_card(child, 3)).collect();
    if holders.is_empty() && is_card(node) {
        cards.push((
            pack(&serde_json::json!({ "pack": node["pack"], "ceiling": node["ceiling"] }), outer)?,
            None,
            node,
        ));
        return Ok(());
    }
    let pack = pack(node, outer)?;
    if holders.is_empty() {
        // Treat everything but the pack's settings as a card, so that malformed cards are reported.
        let is_setting = |key: &str, value: &Value| {
            matches!(key, "pack" | "defaults")
                || matches!(key, "name" | "id" | "ceiling" | "version" | "description")
                    && !value.is_object()
        };
        let rest =
            children.into_iter().filter(|(key, v)| !key.is_some_and(|key| is_setting(key, v)));
        cards.extend(rest.map(|(key, card)| (pack.clone(), key, card)));
        return Ok(());
    }
    // Single cards may sit beside a group of cards. Unlike shared settings, a card has a `purpose`.
    let loose = children
        .iter()
        .filter(|(key, v)| *key != Some("pack") && is_card(v) && has_any(v, &["purpose"]));
    cards.extend(loose.map(|&(key, card)| (pack.clone(), key, card)));
    holders.into_iter().try_for_each(|(_, holder)| collect(holder, &pack, cards))
}

fn pack(node: &Value, outer: &Pack) -> Result<Pack> {
    let stated = scalar(&node["pack"]).or_else(|| first_scalar(&node["pack"], &["id", "slug"]));
    let is_slug = |text: &str| text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-' | '_'));
    if let Some(slug) = stated.as_ref().filter(|slug| !is_slug(slug)) {
        return Err(Error::syntax(format!("the pack '{slug}' is not a lower-case slug")));
    }
    let titled = scalar(&node["pack"]["name"]).or_else(|| first_scalar(node, &["id", "name"]));
    let slug = stated
        .or(titled.map(|title| names::transliterated(&title)))
        .filter(|slug| !slug.is_empty());
    let ceiling = [&node["ceiling"], &node["pack"]["ceiling"]].into_iter().find(|v| !v.is_null());
    Ok(Pack {
        slug: slug.unwrap_or_else(|| outer.slug.clone()),
        ceiling: ceiling.map_or(Ok(outer.ceiling), |value| level("ceiling", value))?,
    })
}

fn level(field: &str, value: &Value) -> Result<usize> {
    let text = scalar(value).unwrap_or_else(|| "not a number".to_owned());
    text.parse().ok().filter(|&level| level < LEVELS.len()).ok_or_else(|| {
        Error::syntax(format!(
            "'{field}' is {text}, and must be 0, 1 or 2: level 3 and above are refused"
        ))
    })
}

fn check(card: &Value) -> Result<()> {
    let refuse =
        |field: &str, wanted: &str| Err(Error::syntax(format!("'{field}' must be {wanted}")));
    let stated = |field: &str| card.get(field).filter(|value| !value.is_null());
    if !card.is_object() {
        return Err(Error::syntax("it is not a map of fields"));
    }
    for (field, allowed) in [("executor", &EXECUTORS[..]), ("effect", &["internal", "external"])] {
        if stated(field).is_some_and(|value| !allowed.iter().any(|word| value == word)) {
            return refuse(field, &format!("one of {}", allowed.join(", ")));
        }
    }
    let is_amount = |value: &Value| amount(value).is_some();
    let is_names = |value: &Value| {
        value.as_array().is_some_and(|list| list.iter().all(|v| scalar(v).is_some()))
    };
    let first_not = |fields: &[&'static str], holds: &dyn Fn(&Value) -> bool| {
        fields.iter().copied().find(|field| stated(field).is_some_and(|value| !holds(value)))
    };
    if let Some(field) = first_not(&["budget_usd", "timeout_s", "retries"], &is_amount) {
        refuse(field, "a number that is not negative")
    } else if let Some(field) = first_not(&["tools", "needs"], &is_names) {
        refuse(field, "a list of names")
    } else if let Some(field) = first_not(&["purpose", "model", "overseer"], &Value::is_string) {
        refuse(field, "text")
    } else {
        Ok(())
    }
}

fn draft(pack: &Pack, id: Option<String>, card: &Value) -> Result<AgentDraft> {
    check(card)?;
    let id = id.ok_or_else(|| Error::syntax("'id' is missing"))?;
    if !id.chars().all(|c| c.is_ascii_alphanumeric() || "._:-".contains(c)) {
        return Err(Error::syntax("an id has only letters, digits and ._:-"));
    }
    let mut draft = AgentDraft::named(&format!("{}:{id}", pack.slug), &display(&id));
    draft.behavior = scalar(&card["purpose"]).and_then(|purpose| prose::line(&purpose, LINE));
    draft.role = Some(format!("{} agent", display(&pack.slug)));

    let asked = card.get("autonomy").filter(|value| !value.is_null());
    let asked = asked.map(|value| level("autonomy", value)).transpose()?;
    let is_internal = card["effect"] == "internal";
    let granted = asked.unwrap_or(1).min(pack.ceiling);
    let [shown, rule, sample] = if is_internal { INTERNAL } else { LEVELS[granted] };
    draft.rules.push(rule.to_owned());
    draft.sample = Some(sample.to_owned());
    draft
        .defaulted
        .extend(["role", "voice.written.rules", "voice.written.sample"].map(String::from));
    match asked {
        _ if is_internal => {}
        None => draft.defaulted.push("ext.openagent-rs.capabilities.autonomy".to_owned()),
        Some(asked) if asked > granted => {
            draft.left_out.push(format!("autonomy {asked} (the pack's ceiling is {granted})"));
        }
        Some(_) => {}
    }

    let overseer = scalar(&card["overseer"]);
    let approver = overseer.as_deref().unwrap_or("a named person");
    let approval = match granted {
        1 if !is_internal => Some(format!("{approver} signs off all output")),
        2 if !is_internal => Some(format!("{approver} signs off beyond the pre-approval")),
        _ => None,
    };
    draft.capability("model", scalar(&card["model"]));
    draft.tools(&card["tools"]);
    draft.capability("budget", amount(&card["budget_usd"]).map(|usd| format!("{usd} USD a run")));
    draft.capability("autonomy", Some(shown.to_owned()));
    draft.capability_list("approvals", approval.into_iter().collect());
    draft.capability("effect", Some(if is_internal { "internal" } else { "external" }.to_owned()));
    draft.capability("overseer", overseer);
    draft.capability("executor", scalar(&card["executor"]));
    draft.capability("produces", Some(values::names(&card["produces"]).join(", ")));
    draft.capability("agent_id", Some(draft.key.clone()));
    draft.collaborators = values::names(&card["needs"]);
    let used = "id purpose executor overseer budget_usd tools model needs produces effect autonomy";
    draft.leave_out_rest(card, used);
    Ok(draft)
}
