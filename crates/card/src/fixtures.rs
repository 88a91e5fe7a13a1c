//! What the designs' tests share.

use serde_json::{Value, json};

use super::claims::{Claims, Credentials};
use super::page::Placed;
use crate::{Persona, Profile, SecretKey, Tier, Verifier};

pub(super) fn profile(changes: &Value) -> Profile {
    let mut value = json!({
        "id": "reed", "name": "Reed", "role": "Lock keeper", "behavior": "Opens the gates in turn.",
        "face": { "ref": "generated", "anchor": "flat cap" },
        "voice": { "audio": { "base": "Orus", "style": "slow" }, "written": { "rules": ["brief"], "sample": "Two feet to go." } },
    });
    value.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    Verifier::offline().verify(
        Persona::parse(value.to_string()).unwrap().mint(&SecretKey::from_seed(&[7; 32])).unwrap(),
    )
}

/// Personas in many scripts, with fields that are blank, short, long or far too long.
pub(super) fn awkward_profiles() -> impl Iterator<Item = Profile> {
    let words = [
        "Александра Преображенская ",
        "प्रिया क्षत्रिय ",
        "น้องน้ำผึ้ง",
        "مساعد ذكي ",
        "עוזר QA 24/7 ",
        "星野ひかり",
        "reads every log ",
        "W",
        "",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    (0..60).map(move |round| {
        let mut text =
            || words[random.usize(..words.len())].repeat([1, 1, 4, 40][random.usize(..4)]);
        profile(&json!({
            "id": "long-id-".repeat(round % 8) + "x", "name": text(), "role": text(), "behavior": text(), "org": { "name": text() },
            "face": { "ref": "generated", "anchor": "", "full": "a", "sprite": text() },
            "voice": { "audio": { "base": text(), "style": text(), "ref": text() }, "written": { "rules": [""], "sample": text() } },
            "ext": { "openagent-rs": { "capabilities": { "model": text() } } },
            "links": { "profile": format!("https://{}.example/", "www-".repeat(round % 12) + "w") },
        }))
})
}

pub(super) fn in_tier(profile: &Profile, tier: Tier) -> Claims<'_> {
    Claims::with_credentials(
        profile,
        Credentials { tier, registry: Some("harbour".to_owned()), ..Credentials::of(profile) },
    )
}

pub(super) fn luminance(pixel: [u8; 4]) -> f32 {
    let linear = |channel: u8| match f32::from(channel) / 255.0 {
        dark @ ..=0.04045 => dark / 12.92,
        light => libm::powf((light + 0.055) / 1.055, 2.4),
    };
    0.2126 * linear(pixel[0]) + 0.7152 * linear(pixel[1]) + 0.0722 * linear(pixel[2])
}

pub(super) fn shown(texts: &[Placed], field: &str) -> Option<String> {
    texts.iter().find(|text| text.field == field).map(|text| text.block.lines.join(" "))
}
