//! A valid persona's fields, typed. A blank text counts as absent.

use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::extension::Extension;
use super::trim;

/// The fields of a persona. A text that is blank in the file is `None`, or is left out of its list.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Fields {
    /// The version of the standard that the file declares, as `openagent`.
    #[serde(rename = "openagent", deserialize_with = "text")]
    pub version: Option<String>,
    /// The handle.
    pub id: String,
    /// The name shown to people.
    #[serde(deserialize_with = "text")]
    pub name: Option<String>,
    /// The agent's job.
    #[serde(deserialize_with = "text")]
    pub role: Option<String>,
    /// What the agent does, and how.
    #[serde(deserialize_with = "text")]
    pub behavior: Option<String>,
    /// The topics that it writes about.
    #[serde(deserialize_with = "texts")]
    pub posts_about: Vec<String>,
    /// How it looks.
    pub face: Face,
    /// How it sounds and writes.
    pub voice: Voice,
    /// Each link's name and address, in the file's order.
    #[serde(deserialize_with = "named_texts")]
    pub links: Vec<(String, String)>,
    /// The organisation that the persona claims to work for.
    pub org: Org,
    /// Who the persona claims made it. Only a [`Profile`](crate::Profile) knows what is proved.
    pub provenance: Provenance,
    /// This tool's own fields, from `ext.openagent-rs`.
    #[serde(rename = "ext", deserialize_with = "super::extension::within_ext")]
    pub extension: Extension,
}

impl Fields {
    /// The address under a name in `links`.
    pub fn link(&self, name: &str) -> Option<&str> {
        self.links.iter().find(|(known, _)| known == name).map(|(_, address)| address.as_str())
    }
}

/// `face`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Face {
    /// `ref`: the portrait, as a path, a URL, a data URI or `generated`.
    #[serde(rename = "ref", deserialize_with = "text")]
    pub reference: Option<String>,
    /// The features that every picture keeps.
    #[serde(deserialize_with = "text")]
    pub anchor: Option<String>,
    /// A full-body picture.
    #[serde(deserialize_with = "text")]
    pub full: Option<String>,
    /// A sheet of expressions.
    #[serde(deserialize_with = "text")]
    pub sprite: Option<String>,
    /// How the portrait was generated.
    pub recipe: Option<Recipe>,
}

/// `face.recipe`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Recipe {
    /// The image model.
    #[serde(deserialize_with = "text")]
    pub model: Option<String>,
    /// What the model was asked.
    #[serde(deserialize_with = "text")]
    pub prompt: Option<String>,
    /// Whose model it is.
    #[serde(deserialize_with = "text")]
    pub provider: Option<String>,
    /// An integer or a string, or null if there is none.
    pub seed: Value,
}

/// `voice`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Voice {
    /// The spoken voice.
    pub audio: Audio,
    /// The written voice.
    pub written: Written,
}

/// `voice.audio`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Audio {
    /// The name of a text-to-speech voice. The placeholder `unset` counts as none.
    #[serde(deserialize_with = "voice_name")]
    pub base: Option<String>,
    /// The text-to-speech provider that offers the `base` voice.
    #[serde(deserialize_with = "text")]
    pub provider: Option<String>,
    /// The delivery, in plain words.
    #[serde(deserialize_with = "text")]
    pub style: Option<String>,
    /// `ref`: a clip to clone the voice from.
    #[serde(rename = "ref", deserialize_with = "text")]
    pub reference: Option<String>,
    /// The provider's id for a custom voice.
    #[serde(deserialize_with = "text")]
    pub id: Option<String>,
}

/// `voice.written`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Written {
    /// The rules that the agent writes by.
    #[serde(deserialize_with = "texts")]
    pub rules: Vec<String>,
    /// A line in its own voice.
    #[serde(deserialize_with = "text")]
    pub sample: Option<String>,
}

/// `org`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Org {
    /// The organisation's name, which no one has checked.
    #[serde(deserialize_with = "text")]
    pub name: Option<String>,
    /// Its site.
    #[serde(deserialize_with = "text")]
    pub url: Option<String>,
}

/// `provenance`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Provenance {
    /// The signer.
    pub created_by: Author,
    /// When the signer says that it signed.
    #[serde(deserialize_with = "text")]
    pub signed_at: Option<String>,
    /// The signature, in base64.
    #[serde(deserialize_with = "text")]
    pub signature: Option<String>,
    /// The personas that this one was made from.
    pub derived_from: Vec<Parent>,
}

/// `provenance.created_by`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Author {
    /// A public key, which anyone can paste.
    #[serde(deserialize_with = "text")]
    pub key: Option<String>,
    /// The author's name.
    #[serde(deserialize_with = "text")]
    pub name: Option<String>,
    /// The author's site.
    #[serde(deserialize_with = "text")]
    pub url: Option<String>,
}

/// An entry of `provenance.derived_from`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Parent {
    /// The parent's handle.
    pub id: String,
    /// Where the parent is published.
    #[serde(deserialize_with = "text")]
    pub source: Option<String>,
    /// The parent's signature, which fixes its version.
    #[serde(deserialize_with = "text")]
    pub signature: Option<String>,
    /// `fork`, `remix` or `inspired_by`.
    #[serde(deserialize_with = "text")]
    pub relation: Option<String>,
}

fn filled(text: String) -> Option<String> {
    (!trim(&text).is_empty()).then_some(text)
}

fn text<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    String::deserialize(field).map(filled)
}

fn voice_name<'de, D: Deserializer<'de>>(field: D) -> Result<Option<String>, D::Error> {
    Ok(text(field)?.filter(|name| !super::completeness::is_unset(name)))
}

fn texts<'de, D: Deserializer<'de>>(field: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::deserialize(field)?.into_iter().filter_map(filled).collect())
}

fn named_texts<'de, D: Deserializer<'de>>(field: D) -> Result<Vec<(String, String)>, D::Error> {
    let entry = |(name, value): (String, Value)| Some((name, filled(value.as_str()?.to_owned())?));
    Ok(Map::deserialize(field)?.into_iter().filter_map(entry).collect())
}
