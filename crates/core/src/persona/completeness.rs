//! Completeness and badges, which never affect the tier.

use serde_json::Value;

use super::{text_at, trim};

/// The scored fields, each with what it asks for.
const SCORED: [(&str, &str); 16] = [
    ("id", "a short name"),
    ("name", "the name shown to people"),
    ("role", "the agent's job"),
    ("behavior", "one line on what the agent does"),
    ("face.ref", "a portrait"),
    ("face.anchor", "the features that every picture keeps"),
    ("voice.written.rules", "rules that the agent writes by"),
    ("voice.written.sample", "a real line in its voice, of 12 characters or more"),
    ("voice.audio.base", "the name of a text-to-speech voice"),
    ("voice.audio.style", "the delivery, in plain words"),
    ("posts_about", "a list of topics"),
    ("links", "a profile, repo or agent_card URL"),
    ("face.full", "a full-body picture"),
    ("face.sprite", "a sheet of expressions"),
    ("voice.audio.ref", "a clip to clone the voice from"),
    ("voice.audio.id", "the provider's id for a custom voice"),
];

const SHORTEST_SAMPLE: usize = 12;
const FILLERS: [&str; 11] =
    ["todo", "tbd", "tba", "unset", "sample", "placeholder", "n/a", "na", "xxx", "lorem", "..."];

/// The scored fields that are absent, the easiest first: the path, and what it asks for.
pub fn missing(persona: &Value) -> Vec<(&'static str, &'static str)> {
    let is_present = |path: &str| match path {
        "voice.audio.base" => {
            text_at(persona, "/voice/audio/base").is_some_and(|base| !is_unset(base))
        }
        "voice.written.sample" => {
            text_at(persona, "/voice/written/sample").is_some_and(is_real_sample)
        }
        _ => is_filled(path.split('.').fold(persona, |at, key| &at[key])),
    };
    SCORED.into_iter().filter(|(path, _)| !is_present(path)).collect()
}

pub fn percent(persona: &Value) -> u8 {
    let present = SCORED.len() - missing(persona).len();
    ((present * 100 + SCORED.len() / 2) / SCORED.len()) as u8
}

pub(super) fn is_unset(voice: &str) -> bool {
    trim(voice).eq_ignore_ascii_case("unset")
}

fn is_filled(value: &Value) -> bool {
    match value {
        Value::String(text) => !trim(text).is_empty(),
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
        _ => false,
    }
}

fn is_real_sample(sample: &str) -> bool {
    let sample = trim(sample).to_ascii_lowercase();
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    // Match a filler only up to a word boundary, like `\b` in a regular expression: a word
    // character on exactly one side.
    let starts_with = |filler: &&str| {
        sample
            .strip_prefix(filler)
            .is_some_and(|rest| filler.ends_with(is_word) != rest.starts_with(is_word))
    };
    sample.encode_utf16().count() >= SHORTEST_SAMPLE && !FILLERS.iter().any(starts_with)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Badge {
    VoiceClone,
    SpriteSheet,
    FullBody,
    FaceRecipe,
    Signed,
    Remixed,
}

impl Badge {
    pub const ALL: [Self; 6] = [
        Self::VoiceClone,
        Self::SpriteSheet,
        Self::FullBody,
        Self::FaceRecipe,
        Self::Signed,
        Self::Remixed,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::VoiceClone => "voice-clone",
            Self::SpriteSheet => "sprite-sheet",
            Self::FullBody => "full-body",
            Self::FaceRecipe => "face-recipe",
            Self::Signed => "signed",
            Self::Remixed => "remixed",
        }
    }

    /// Whether the persona's fields alone earn this badge. `signed` needs a signature check.
    pub(crate) fn is_declared(self, persona: &Value) -> bool {
        is_filled(match self {
            Self::VoiceClone => &persona["voice"]["audio"]["ref"],
            Self::SpriteSheet => &persona["face"]["sprite"],
            Self::FullBody => &persona["face"]["full"],
            Self::FaceRecipe => &persona["face"]["recipe"],
            Self::Signed => &Value::Null,
            Self::Remixed => &persona["provenance"]["derived_from"],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::is_real_sample;

    #[test]
    fn fillers_count_only_up_to_a_word_boundary() {
        for filler in [
            "TODO: write this later",
            "n/a for this agent",
            "eleven char",
            "...and so on and on",
            "\u{feff}eleven char",
        ] {
            assert!(!is_real_sample(filler), "{filler}");
        }
        for real in [
            "Naturally, it shipped.",
            "Samples are in the post.",
            "\u{85}eleven char",
            "🦉🦉🦉🦉🦉🦉",
        ] {
            assert!(is_real_sample(real), "{real}");
        }
    }
}
