//! What the pages show of one persona.

use serde_json::{Value, json};

use crate::persona::text_at;
use crate::system::net::web_url;
use crate::text::{one_line, shorten};
use crate::web::standing::Standing;
use crate::{Persona, Profile};

const LONGEST_NAME: usize = 120;
/// The most that one agent adds to the index's search text, which every visitor loads.
const LONGEST_SEARCH_TEXT: usize = 400;

pub(super) struct Agent {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) standing: Standing,
    /// Its folder within the site, ending in a slash.
    pub(super) folder: String,
    /// The name of its persona in that folder.
    pub(super) source: String,
    /// Its signature, if that verifies.
    pub(super) signature: Option<String>,
    pub(super) collaborators: Vec<String>,
    pub(super) parents: Vec<Parent>,
    /// For the templates.
    pub(super) view: Value,
}

pub(super) struct Parent {
    pub(super) id: String,
    pub(super) signature: Option<String>,
}

impl Agent {
    pub(super) fn new(profile: &Profile, slug: String) -> Self {
        let persona = profile.persona();
        let standing = Standing::of(profile);
        let name = shorten(&one_line(persona.name()), LONGEST_NAME);
        let role = shorten(&one_line(persona.text("/role").unwrap_or_default()), LONGEST_NAME);
        let is_json = persona.document().text().trim_start().starts_with('{');
        let extension = if is_json { "json" } else { "yaml" };
        // Not `*.persona.*`, or a later search of a parent folder would find the copies too.
        let source = format!("{slug}.agent.{extension}");
        let folder = format!("agents/{slug}/");
        let lineage = persona.value()["provenance"]["derived_from"].as_array();
        let lineage = lineage.map(Vec::as_slice).unwrap_or_default();
        let view = json!({
            "slug": slug,
            "folder": folder,
            "source": source,
            "source_name": format!("{slug}.persona.{extension}"),
            "name": name,
            "role": role,
            "alt": format!("The card of {name}, {role}: {}", standing.label()),
            "words": search_text(profile),
            "behavior": persona.text("/behavior").unwrap_or_default(),
            "sample": persona.text("/voice/written/sample"),
            "rules": persona.list("/voice/written/rules"),
            "voice": persona.voice_base(),
            "voice_style": persona.text("/voice/audio/style").unwrap_or_default(),
            "topics": persona.list("/posts_about"),
            "standing": standing.key(),
            "standing_label": standing.label(),
            "level": profile.tier().level(),
            // Why a signature is broken can name a path on the builder's machine.
            "reason": profile.did().map(|_| profile.tier_reason()),
            "did": profile.did(),
            "friendly_id": profile.friendly_id(),
            "badges": profile.badge_names(),
            "completeness": persona.completeness(),
            "org": org(profile),
            "links": links(persona),
            "capabilities": capabilities(persona),
            "lineage": lineage.iter().map(ancestor).collect::<Value>(),
        });
        let owned = |value: &Value, pointer| text_at(value, pointer).map(str::to_owned);
        let parent = |entry| {
            Some(Parent { id: owned(entry, "/id")?, signature: owned(entry, "/signature") })
        };
        let collaborators = persona.extension("/capabilities/collaborators");
        Self {
            id: persona.id().to_owned(),
            signature: profile.did().and(owned(persona.value(), "/provenance/signature")),
            collaborators: collaborators.map(phrases).unwrap_or_default(),
            parents: lineage.iter().filter_map(parent).collect(),
            name,
            standing,
            folder,
            source,
            view,
        }
    }
}

/// Text, which is also a link only if its address is http or https.
fn link(text: &str, address: Option<&str>) -> Value {
    json!({ "text": shorten(text, LONGEST_NAME), "url": address.and_then(web_url).map(String::from) })
}

fn links(persona: &Persona) -> Value {
    let named = persona.value()["links"].as_object().into_iter().flatten();
    let entry = |(name, address): (&String, &Value)| {
        let address = text_at(address, "")?;
        Some(json!({ "name": name.replace('_', " "), "link": link(address, Some(address)) }))
    };
    named.filter_map(entry).collect()
}

/// A verified organisation is keyed by its domain, so no one joins it by claiming its name.
fn org(profile: &Profile) -> Option<Value> {
    let (persona, domain) = (profile.persona(), profile.verified_domain());
    let name = shorten(&one_line(persona.text("/org/name").or(domain.as_deref())?), LONGEST_NAME);
    let key = domain.as_ref().map_or(format!("name:{name}"), |domain| format!("domain:{domain}"));
    Some(json!({ "key": key, "domain": domain, "link": link(&name, persona.text("/org/url")) }))
}

fn ancestor(entry: &Value) -> Value {
    let relation = match entry["relation"].as_str() {
        Some("fork") => "fork of",
        Some("remix") => "remix of",
        Some("inspired_by") => "inspired by",
        _ => "derived from",
    };
    let id = entry["id"].as_str().unwrap_or_default();
    json!({ "relation": relation, "link": link(id, entry["source"].as_str()) })
}

fn capabilities(persona: &Persona) -> Value {
    let named = persona.extension("/capabilities").and_then(Value::as_object).into_iter().flatten();
    named
        .map(|(name, value)| (name.replace('_', " "), phrases(value).join(", ")))
        .filter(|(_, text)| !text.is_empty())
        .map(|(name, text)| json!({ "name": name, "text": text }))
        .collect()
}

/// The scalars in a value that no schema has checked.
fn phrases(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter().flat_map(phrases).collect(),
        Value::String(text) if !text.trim().is_empty() => vec![text.trim().to_owned()],
        Value::Number(_) | Value::Bool(_) => vec![value.to_string()],
        _ => Vec::new(),
    }
}

fn search_text(profile: &Profile) -> String {
    let persona = profile.persona();
    let (id, domain) = (profile.friendly_id(), profile.verified_domain());
    let mut words = vec![id.as_str()];
    words.extend(profile.did().map(crate::Did::as_str));
    words.extend(domain.as_deref());
    words.extend(persona.text("/org/name"));
    words.extend(persona.list("/posts_about"));
    words.extend(persona.text("/behavior"));
    shorten(&one_line(&words.join(" ")), LONGEST_SEARCH_TEXT)
}
