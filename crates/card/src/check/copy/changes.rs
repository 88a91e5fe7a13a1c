//! What changed on a card from one signed version of its persona to another.

use serde::Serialize;

use crate::Persona;

/// Each part of a card, and the fields that decide it.
const PARTS: [(&str, &[&str]); 11] = [
    ("the name", &["/name"]),
    ("the role", &["/role"]),
    ("the behavior", &["/behavior"]),
    ("the quote", &["/voice/written/sample"]),
    ("the voice", &["/voice/audio/base", "/voice/audio/style"]),
    ("the id", &["/id"]),
    ("the organisation", &["/org/name", "/org/verification/did"]),
    ("the model", &["/ext/openagent-rs/capabilities/model"]),
    ("the address", &["/ext/openagent-rs/url", "/links/profile"]),
    ("the portrait", &["/ext/openagent-rs/portrait_sha256", "/ext/openagent-rs/backdrop"]),
    ("the badges", &["/face/full", "/face/sprite", "/face/recipe/prompt", "/voice/audio/ref"]),
];

/// A part of a card that the agent's key has since signed in another form.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// Where it is, such as "the role".
    pub place: &'static str,
    /// What the earlier card says there, if that is text.
    pub was: Option<String>,
    /// What the present card says there, if that is text.
    pub now: Option<String>,
}

pub(super) fn between(earlier: &Persona, later: &Persona) -> Vec<Change> {
    let change = |(place, fields): (&'static str, &[&str])| {
        let [was, now] = [earlier, later].map(|it| {
            fields.iter().filter_map(|field| it.text(field)).collect::<Vec<_>>().join(", ")
        });
        let is_text = !["the portrait", "the badges"].contains(&place);
        (was != now).then(|| Change {
            place,
            was: is_text.then_some(was),
            now: is_text.then_some(now),
        })
    };
    PARTS.into_iter().filter_map(change).collect()
}
