//! What the editor's page asks, and what it is answered.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::edits::Edit;
use super::problems::Problem;
pub use crate::persona::robot::Trait;
use crate::{Diagnostic, Tier};

/// The page's text, and the form's edits to it. It is read from JSON.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct DraftRequest {
    pub(super) text: String,
    #[serde(default)]
    pub(super) edits: Vec<Edit>,
    /// The persona has never been saved, so nothing knows it by its id yet.
    #[serde(default)]
    pub(super) new: bool,
    /// A tier to see the design in.
    pub(super) tier: Option<Tier>,
    pub(super) width: Option<u32>,
    /// Whether a face at a URL not seen before may be fetched.
    #[serde(default)]
    pub(super) fetch: bool,
}

/// The draft after its edits, its problems, and its card if it is a valid persona.
#[derive(Serialize)]
pub struct DraftReport {
    /// The persona's text, with the edits.
    pub text: String,
    /// Whether the text has fields for the form to edit.
    pub parses: bool,
    /// The indexes of the edits that the text cannot take yet. `errors` says why.
    pub waiting: Vec<usize>,
    /// The fields, if the text parses.
    pub value: Option<Value>,
    /// What makes the persona invalid.
    pub errors: Vec<Problem>,
    /// What the user should know besides.
    pub warnings: Vec<Problem>,
    /// The card, if the persona is valid.
    pub card: Option<DraftCard>,
}

/// The card of a draft.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DraftCard {
    /// The agent's name.
    pub name: String,
    /// Such as `pilot·dtwq7s`.
    pub friendly_id: String,
    /// The tier that the key gives.
    pub tier: Tier,
    /// A stable name for the state of its signature.
    pub standing: String,
    /// The same, in words.
    pub standing_label: String,
    /// Why it has its tier.
    pub reason: String,
    /// The share of the 16 scored fields that are filled in, from 0 to 100.
    pub completeness: u8,
    /// Whether an animation of it has more than one picture.
    pub moves: bool,
    /// Where its key is, if this editor signed it.
    pub key_path: Option<String>,
    /// The face's digest.
    pub face: Option<String>,
    /// Whether the face is at a URL.
    pub face_is_remote: bool,
    /// Whether the design takes a zoom and a choice of backdrop.
    pub can_zoom: bool,
    /// What can be chosen of the robot, if the card shows one.
    pub robot_traits: Option<&'static [Trait]>,
    /// A data URI.
    pub picture: String,
}

/// The draft whose whole face is wanted. It is read from JSON.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PortraitRequest {
    pub(super) text: String,
}

/// The face before it is framed.
#[derive(Serialize)]
pub struct WholeFace {
    /// A data URI. The card's warnings say why there may be none.
    pub picture: Option<String>,
    /// Where the face was found, in shares of the width and the height.
    pub face: Option<[f32; 2]>,
}

/// A picture that was dropped on the page, and is not yet on disk.
#[derive(Serialize)]
pub struct HeldFace {
    /// The `face.ref` that it will have once it is saved.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The file in base64, if it had to be converted.
    pub converted: Option<String>,
}

/// A draft to save.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SaveRequest {
    /// The persona's text, with the edits.
    pub text: String,
    /// The version of the file that the draft started from, or none for a new one.
    pub version: Option<String>,
}

/// The persona's file as it is on disk, or the starter if there is none.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FileReport {
    /// The file's name, once it has one.
    pub name: Option<String>,
    /// The persona's text, with the edits.
    pub text: String,
    /// Changes whenever the file does. `None` if there is no file.
    pub version: Option<String>,
    /// Changes whenever the face's file does.
    pub face_stamp: Option<String>,
    /// The `face.ref` of the file, if there is no such picture.
    pub missing_face: Option<String>,
}

/// What minting a draft gave.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MintReport {
    /// The file as it is now.
    pub file: FileReport,
    /// Where the key is, if it signed just now.
    pub key_path: Option<String>,
    /// What the user should know besides.
    pub warnings: Vec<Diagnostic>,
}
