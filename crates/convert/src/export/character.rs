//! Exports a Character Card with the whole persona inside, so that the persona's signature still
//! verifies when the card is imported again.

use serde_json::{Value, json};

use crate::bytes::to_base64;
use crate::picture::with_cards;
use crate::{Persona, Result};

/// A version of the Character Card format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CardVersion {
    /// For older readers.
    V2 = 2,
    /// The current one.
    V3 = 3,
}

/// A chat program replaces this placeholder with the user's own system prompt. Without the
/// placeholder, the program discards the user's prompt.
const KEEP_USERS_PROMPT: &str = "{{original}}\n\n";

impl CardVersion {
    /// The card that an export of the persona gives.
    #[doc(hidden)]
    pub fn card(self, persona: &Persona) -> Value {
        json(persona, self)
    }
}

pub(super) fn json(persona: &Persona, version: CardVersion) -> Value {
    let fields = persona.fields();
    let text = |field: &Option<String>| field.clone().unwrap_or_default();
    let spec = fields.version.as_deref().unwrap_or("0.2");
    let mut data = json!({
        "name": persona.name(),
        "description": text(&fields.behavior),
        "personality": text(&fields.role),
        "scenario": "",
        "first_mes": text(&fields.voice.written.sample),
        "mes_example": "",
        "creator_notes": format!("Exported from the OpenAgent persona '{}'.", persona.id()),
        "system_prompt": format!("{KEEP_USERS_PROMPT}{}", super::text::plain_prompt(persona).trim_end()),
        "post_history_instructions": "",
        "alternate_greetings": [],
        "tags": fields.posts_about,
        "creator": fields.org.name.clone().unwrap_or(text(&fields.provenance.created_by.name)),
        "character_version": spec,
        "extensions": { "openagent": { "spec": spec, "persona": persona.value() } },
    });
    if version == CardVersion::V3 {
        data["group_only_greetings"] = json!([]);
        data["assets"] =
            json!([{ "type": "icon", "uri": "ccdefault:", "name": "main", "ext": "png" }]);
    }
    let number = version as u8;
    json!({ "spec": format!("chara_card_v{number}"), "spec_version": format!("{number}.0"), "data": data })
}

/// The portrait with the card in it. A V3 picture holds a V2 card too, for older readers.
pub(super) fn png(persona: &Persona, version: CardVersion, portrait: &[u8]) -> Result<Vec<u8>> {
    let encoded = |version| to_base64(json(persona, version).to_string());
    let mut cards = vec![("chara", encoded(CardVersion::V2))];
    cards.extend((version == CardVersion::V3).then(|| ("ccv3", encoded(CardVersion::V3))));
    with_cards(portrait, &cards)
}
