//! A new persona's fields, their defaults, and the commented file that holds them.

#[cfg(feature = "cli")]
use crate::Persona;
use crate::document::emit;
use crate::persona::face::GENERATED;
use crate::persona::voices;

const SCHEMA_URL: &str =
    "https://raw.githubusercontent.com/5dive-ai/openagent/main/schema/persona.schema.json";

/// The name of an agent that was given none.
pub const NAME: &str = "New Agent";
/// The role of an agent that was given none.
pub const ROLE: &str = "Assistant";
const BEHAVIOR: &str = "Takes on a task, sees it through, and says plainly how it went.";
pub(super) const ANCHOR: &str = "the same face, colours and clothes as in the portrait";
pub(super) const ROBOT_ANCHOR: &str = "a friendly robot, seen from the shoulders up";
const STYLE: &str = "warm, clear, even";
const RULE: &str = "lead with the answer, in short sentences";
const SAMPLE: &str = "Tell me what you need, and I will tell you when it is done.";

/// What the user has said so far. The rest takes a default.
#[derive(Default)]
pub struct Answers {
    /// The agent's name.
    pub name: Option<String>,
    /// The agent's role.
    pub role: Option<String>,
    /// The id. By default it is made from the name.
    pub id: Option<String>,
    /// One line on what the agent does.
    pub behavior: Option<String>,
    /// The organisation's name.
    pub org: Option<String>,
    /// The path or URL of a picture.
    pub face: Option<String>,
    /// The features that every picture of the agent keeps.
    pub anchor: Option<String>,
    /// A text-to-speech voice.
    pub voice: Option<String>,
    /// How that voice speaks.
    pub style: Option<String>,
    /// The rules of its written voice.
    pub rules: Vec<String>,
    /// A line in its written voice.
    pub sample: Option<String>,
    /// What it posts about.
    pub topics: Vec<String>,
}

/// A field's text, unless it is absent or blank.
pub(super) fn given(field: &Option<String>) -> Option<&str> {
    field.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

impl Answers {
    fn name(&self) -> &str {
        given(&self.name).or(given(&self.id)).unwrap_or(NAME)
    }

    /// The id that was given, or the name in Latin letters.
    pub fn id(&self) -> String {
        if let Some(id) = given(&self.id) {
            return id.to_owned();
        }
        let id = openagent_convert::id_for(self.name());
        if id.is_empty() { "agent".to_owned() } else { id }
    }

    pub(super) fn to_yaml(&self) -> String {
        let scalar = |text: &str| emit::inline(&text.into());
        let or = |field, default| scalar(given(field).unwrap_or(default));
        let list = |key, items: &[String], indent| {
            let items: Vec<&str> =
                items.iter().map(|item| item.trim()).filter(|item| !item.is_empty()).collect();
            (!items.is_empty()).then(|| emit::entry(key, &items.into(), indent))
        };
        let voice = given(&self.voice).unwrap_or(voices::DEFAULT_GEMINI);
        format!(
            "\
# yaml-language-server: $schema={SCHEMA_URL}
# Check this file with `openagent doctor`. Once it is signed, run `openagent mint` after each edit.
openagent: \"0.2\"

# Lower-case letters, digits and hyphens.
id: {id}
name: {name}
role: {role}
# One line on what the agent does, and how.
behavior: {behavior}

{org}
{topics}
# links:
#   profile: https://example.com/agent

face:
  # A path from this file, or a URL. `{GENERATED}` draws a robot.
  ref: {face}
  # The features that every picture of the agent keeps.
  anchor: {anchor}

voice:
  audio:
    # A Gemini voice. For another service's, add `provider: openai`, `elevenlabs` or `local`.
    base: {voice}
    style: {style}
  written:
{rules}    # A line in the agent's own voice. The card quotes it.
    sample: {sample}
",
            id = scalar(&self.id()),
            name = scalar(self.name()),
            role = or(&self.role, ROLE),
            behavior = or(&self.behavior, BEHAVIOR),
            org = given(&self.org).map_or("# org:\n#   name: who it works for\n".into(), |name| {
                format!("org:\n  name: {}\n", scalar(name))
            }),
            topics = list("posts_about", &self.topics, 0)
                .unwrap_or_else(|| "# posts_about:\n#   - a topic\n".to_owned()),
            face = or(&self.face, GENERATED),
            anchor = or(&self.anchor, given(&self.face).map_or(ROBOT_ANCHOR, |_| ANCHOR)),
            voice = scalar(voices::find(&voices::GEMINI, voice).unwrap_or(voice)),
            style = or(&self.style, STYLE),
            rules = list("rules", &self.rules, 4).unwrap_or_else(|| emit::entry(
                "rules",
                &[RULE].into(),
                4
            )),
            sample = or(&self.sample, SAMPLE),
        )
    }
}

/// The fields shown on the card that still hold the starter's words.
#[cfg(feature = "cli")]
pub(super) fn untouched_fields(persona: &Persona) -> Vec<&'static str> {
    let fields = persona.fields();
    let shown = [
        ("name", &fields.name, NAME),
        ("behavior", &fields.behavior, BEHAVIOR),
        ("voice.written.sample", &fields.voice.written.sample, SAMPLE),
    ];
    let untouched = shown.into_iter().filter(|(_, text, stock)| text.as_deref() == Some(stock));
    untouched.map(|(path, ..)| path).collect()
}
