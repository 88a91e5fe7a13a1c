//! A Character Card with the whole persona inside, so that it still verifies when it comes back.

use serde_json::{Value, json};

use crate::convert::picture::with_cards;
use crate::identity::to_base64;
use crate::{Persona, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    V2 = 2,
    V3 = 3,
}

pub(crate) fn json(persona: &Persona, version: Version) -> Value {
    let text = |pointer: &str| persona.text(pointer).unwrap_or_default();
    let spec = persona.text("/openagent").unwrap_or("0.2");
    let mut data = json!({
        "name": persona.name(),
        "description": text("/behavior"),
        "personality": text("/role"),
        "scenario": "",
        "first_mes": text("/voice/written/sample"),
        "mes_example": "",
        "creator_notes": format!("Exported from the OpenAgent persona '{}'.", persona.id()),
        "system_prompt": super::prompt(persona).trim_end(),
        "post_history_instructions": "",
        "alternate_greetings": [],
        "tags": persona.list("/posts_about"),
        "creator": persona.text("/org/name").unwrap_or(text("/provenance/created_by/name")),
        "character_version": spec,
        "extensions": { "openagent": { "spec": spec, "persona": persona.value() } },
    });
    if version == Version::V3 {
        data["group_only_greetings"] = json!([]);
        data["assets"] =
            json!([{ "type": "icon", "uri": "ccdefault:", "name": "main", "ext": "png" }]);
    }
    let number = version as u8;
    json!({ "spec": format!("chara_card_v{number}"), "spec_version": format!("{number}.0"), "data": data })
}

/// The portrait with the card in it. A V3 picture holds a V2 card too, for older readers.
pub(crate) fn png(persona: &Persona, version: Version, portrait: &[u8]) -> Result<Vec<u8>> {
    let encoded = |version| to_base64(json(persona, version).to_string());
    let mut cards = vec![("chara", encoded(Version::V2))];
    cards.extend((version == Version::V3).then(|| ("ccv3", encoded(Version::V3))));
    with_cards(portrait, &cards)
}
