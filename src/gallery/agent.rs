//! What the pages show of one persona.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::{ANIMATION, CLIP, Clip, Past, Registry, Site, Slug};
use crate::persona::face::{Base, Reference};
use crate::persona::fields::Parent;
use crate::profile::rank::Rank;
use crate::system::net::web_url;
use crate::text::{one_line, shorten};
use crate::trust::provenance;
use crate::{Persona, Profile};

const LONGEST_NAME: usize = 120;
/// The most that a field adds to the index's search text, which every visitor loads.
const LONGEST_SEARCH_TEXT: usize = 400;
/// Tools are looked for by name, and an agent may have dozens.
const LONGEST_SEARCH_LIST: usize = 2000;

pub(crate) struct Agent {
    pub(super) id: String,
    pub(super) name: String,
    pub(crate) rank: Rank,
    /// Its folder within the site, ending in a slash.
    pub(super) folder: String,
    /// The pages of its former ids.
    pub(super) former_pages: Vec<String>,
    /// Its signature, if that verifies.
    pub(super) signature: Option<String>,
    /// The folder of its persona, which its teammates are likely to share.
    pub(super) home: Option<PathBuf>,
    pub(super) collaborators: Vec<String>,
    pub(super) parents: Vec<Parent>,
    /// For the templates.
    pub(super) view: Value,
}

impl Agent {
    /// `has_proof` says whether its `card.png` carries one, where the site has a verifier.
    pub(crate) fn new(
        site: &Site,
        profile: &Profile,
        slug: &Slug,
        registry: Option<&Registry>,
        has_proof: bool,
        past: Option<&Past>,
        clip: Option<&Clip>,
    ) -> Self {
        let (persona, rank) = (profile.persona(), Rank::of(profile));
        let (fields, folder, source) = (persona.fields(), slug.path(""), slug.copy_name(persona));
        let name = shorten(&one_line(persona.name()), LONGEST_NAME);
        let role = shorten(&one_line(fields.role.as_deref().unwrap_or_default()), LONGEST_NAME);
        let lineage = &fields.provenance.derived_from;
        let check = site.verifier.as_ref().map(|verifier| {
            // A card with no proof has nothing to check, and its persona has. But a persona whose
            // face was swapped verifies on its own, and the link must not make it look sound.
            let is_card = has_proof
                || rank == Rank::Broken && provenance::verify(persona, None).verified().is_some();
            let mut url =
                verifier.link(&slug.path(if is_card { "card.png" } else { &source }), registry);
            // The reader may not trust the registry that revoked the key.
            url.extend((rank == Rank::Revoked).then_some("&revoked"));
            json!({ "url": url, "what": if is_card { "card" } else { "persona" } })
        });
        let view = json!({
            "slug": slug.text,
            "folder": folder,
            // Without its picture a persona neither verifies nor draws its card. The card holds both.
            "source": (!matches!(Reference::of(persona), Reference::Path(_))).then_some(&source),
            "source_name": source.replace(".agent.", ".persona."),
            "name": name,
            "role": role,
            "alt": format!("The card of {name}, {role}: {}", rank.label()),
            "words": search_text(profile),
            "behavior": fields.behavior.as_deref().unwrap_or_default(),
            "sample": fields.voice.written.sample,
            "rules": fields.voice.written.rules,
            "voice": fields.voice.audio.base,
            "voice_style": fields.voice.audio.style.as_deref().unwrap_or_default(),
            "topics": fields.posts_about,
            "standing": rank.key(),
            "standing_label": rank.label(),
            "level": profile.tier().level(),
            // Why a signature is broken can name a path on the builder's machine.
            "reason": profile.did().map(|_| profile.tier_reason()),
            "did": profile.did(),
            "registry": registry,
            "check": check,
            "retired": past.is_some_and(|past| past.is_retired),
            "earlier": past.map_or(&[][..], |past| &past.earlier),
            "prompt": past.and_then(|past| past.prompt.as_ref()),
            "pins_prompt": profile.did().and(persona.prompt_pin()).is_some(),
            "clip": clip.map(|clip| json!({ "file": CLIP, "words": clip.words })),
            "animation": site.has_animation(profile.tier()).then_some(ANIMATION),
            "address": site.url(slug),
            "receipts": past.filter(|past| !past.receipts.is_empty()).map(Past::receipts_view),
            "friendly_id": profile.friendly_id(),
            "badges": profile.badge_names(),
            "completeness": persona.completeness(),
            "org": org(profile),
            "links": links(persona),
            "capabilities": capabilities(persona),
            "lineage": lineage.iter().map(ancestor).collect::<Value>(),
        });
        Self {
            id: persona.id().to_owned(),
            home: if let Base::Folder(folder) = persona.base() {
                Some(folder.clone())
            } else {
                None
            },
            signature: profile.did().and(fields.provenance.signature.clone()),
            collaborators: fields
                .extension
                .capabilities
                .get("collaborators")
                .unwrap_or_default()
                .to_vec(),
            parents: lineage
                .iter()
                .filter(|parent| !parent.id.trim().is_empty())
                .cloned()
                .collect(),
            name,
            rank,
            folder,
            former_pages: slug.former_paths("index.html").collect(),
            view,
        }
    }
}

/// Text, which is also a link only if its address is http or https.
fn link(text: &str, address: Option<&str>) -> Value {
    json!({ "text": shorten(text, LONGEST_NAME), "url": address.and_then(web_url).map(String::from) })
}

fn links(persona: &Persona) -> Value {
    let entry = |(name, address): &(String, String)| json!({ "name": name.replace('_', " "), "link": link(address, Some(address)) });
    persona.fields().links.iter().map(entry).collect()
}

/// A verified organisation is keyed by its domain, so no one joins it by claiming its name.
fn org(profile: &Profile) -> Option<Value> {
    let (persona, domain) = (profile.persona(), profile.verified_domain());
    let name = shorten(
        &one_line(persona.fields().org.name.as_deref().or(domain.as_deref())?),
        LONGEST_NAME,
    );
    let key = domain.as_ref().map_or(format!("name:{name}"), |domain| format!("domain:{domain}"));
    Some(
        json!({ "key": key, "domain": domain, "link": link(&name, persona.fields().org.url.as_deref()) }),
    )
}

fn ancestor(parent: &Parent) -> Value {
    let relation = match parent.relation.as_deref() {
        Some("fork") => "fork of",
        Some("remix") => "remix of",
        Some("inspired_by") => "inspired by",
        _ => "derived from",
    };
    json!({ "relation": relation, "link": link(&parent.id, parent.source.as_deref()) })
}

fn capabilities(persona: &Persona) -> Value {
    (persona.fields().extension.capabilities.all.iter())
        .filter(|(_, values)| !values.is_empty())
        .map(|(name, values)| json!({ "name": name.replace('_', " "), "text": values.join(", ") }))
        .collect()
}

fn search_text(profile: &Profile) -> String {
    let fields = profile.persona().fields();
    let capabilities = fields.extension.capabilities.all.iter().map(|(_, values)| values.join(" "));
    let lists = [fields.posts_about.join(" ")].into_iter().chain(capabilities).collect::<Vec<_>>();
    let texts = [
        Some(profile.friendly_id()),
        profile.verified_domain(),
        fields.org.name.clone(),
        fields.behavior.clone(),
    ];
    let texts =
        texts.into_iter().flatten().map(|text| shorten(&one_line(&text), LONGEST_SEARCH_TEXT));
    texts
        .chain([shorten(&one_line(&lists.join(" ")), LONGEST_SEARCH_LIST)])
        .collect::<Vec<_>>()
        .join(" ")
}
