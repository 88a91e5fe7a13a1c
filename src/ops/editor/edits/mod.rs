//! Applying the form's edits to the text of a draft.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::{self, Document, EditOptions, emit};
use crate::ops::starter::{ANCHOR, Answers, ROBOT_ANCHOR};
use crate::persona::face::GENERATED;
use crate::persona::robot;
use crate::{Diagnostic, Error, Result};

const LONGEST_PATH: usize = 8;
/// More than the form has fields.
const MOST_EDITS: usize = 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Edit {
    path: Vec<String>,
    /// Null removes the key.
    value: Value,
    /// For a list, the item that each one was before. Null marks a new one.
    #[serde(default)]
    origins: Vec<Option<Origin>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Origin {
    index: usize,
    value: Value,
}

pub(super) struct Edited {
    pub(super) text: String,
    /// The indexes of the edits that were not made.
    pub(super) waiting: Vec<usize>,
    /// Why not, unless the text has no fields at all.
    pub(super) refusals: Vec<Diagnostic>,
}

/// Whether there are fields to edit, or room for the first.
pub(super) fn has_fields(document: &Document) -> bool {
    document.value().is_object() || document.value().is_null()
}

/// The text with only the edited values rewritten. `is_new` says that it has never been saved.
pub(super) fn edited(text: &str, edits: &[Edit], is_new: bool) -> Result<Edited> {
    let is_bad = |edit: &Edit| !(1..=LONGEST_PATH).contains(&edit.path.len());
    if edits.len() > MOST_EDITS || edits.iter().any(is_bad) {
        let limit = format!("at most {MOST_EDITS} edits, each with 1 to {LONGEST_PATH} keys");
        return Err(Error::usage(format!("a draft takes {limit}")));
    }
    let (mut waiting, mut refusals) = (Vec::new(), Vec::new());
    let parsed = (!edits.is_empty()).then(|| Document::parse(text.as_bytes()).ok()).flatten();
    let Some(mut document) = parsed.filter(has_fields) else {
        return Ok(Edited { text: text.into(), waiting: (0..edits.len()).collect(), refusals });
    };
    let id = following_id(document.value(), edits, is_new);
    let anchor = following_anchor(document.value(), edits);
    for (index, edit) in edits.iter().chain(&id).chain(&anchor).enumerate() {
        match edit.applied_to(&document) {
            Ok(next) => document = next,
            Err(cause) => {
                waiting.extend(Some(index).filter(|&index| index < edits.len()));
                refusals.push(Diagnostic::from(cause).at(edit.path.join(".")));
            }
        }
    }
    if edits.iter().any(|edit| edit.path.iter().take(3).eq(&robot::PATH)) {
        let mut value = document.value().clone();
        robot::keep_through_mint(&mut value);
        document = document.rewritten(&value).unwrap_or(document);
    }
    Ok(Edited { text: document.text().into(), waiting, refusals })
}

/// The id that `init` gives an agent of this name.
pub(super) fn id_for(name: &Value) -> String {
    Answers { name: name.as_str().map(str::to_owned), ..Answers::default() }.id()
}

/// A robot's anchor is untrue of a picture, and a picture's anchor is untrue of a robot.
fn following_anchor(before: &Value, edits: &[Edit]) -> Option<Edit> {
    let edit_of = |key: &str| edits.iter().rfind(|edit| edit.path == ["face", key]);
    let is_picture = edit_of("ref")?.value.as_str()? != GENERATED;
    let (was_picture, anchor) = (before["face"]["ref"] != GENERATED, &before["face"]["anchor"]);
    let value = match is_picture {
        true if anchor == ROBOT_ANCHOR => ANCHOR,
        false if was_picture => ROBOT_ANCHOR,
        _ => return None,
    };
    let path = vec!["face".to_owned(), "anchor".to_owned()];
    edit_of("anchor").is_none().then(|| Edit { path, value: value.into(), origins: Vec::new() })
}

/// A new name brings a new id, until someone has chosen the id, saved it or signed it.
fn following_id(before: &Value, edits: &[Edit], is_new: bool) -> Option<Edit> {
    let edit_of = |key: &str| edits.iter().rfind(|edit| edit.path == [key]);
    let (name, id) = (edit_of("name")?, &before["id"]);
    let is_unchosen =
        id.is_null() || *id == id_for(&Value::Null) || is_new && *id == id_for(&before["name"]);
    (is_unchosen && edit_of("id").is_none() && before["provenance"]["signature"].is_null()).then(
        || Edit { path: vec!["id".into()], value: id_for(&name.value).into(), origins: Vec::new() },
    )
}

impl Edit {
    fn applied_to(&self, document: &Document) -> Result<Document> {
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        let mut root = document.value().clone();
        if self.value.is_null() {
            remove(&mut root, &path);
        } else {
            document::set(&mut root, &path, self.value.clone());
        }
        if document.value().is_null() {
            // An empty file, which may have comments.
            let lines = document.text().lines().filter(|line| line.trim_start().starts_with('#'));
            let comments: String = lines.map(|line| format!("{line}\n")).collect();
            return Document::parse((comments + &emit::yaml(&root)).as_bytes());
        }
        let list = self.origins_in(at(document.value(), &path)).map(|known| (&path[..], known));
        document.rewritten_as(&root, &EditOptions { list, keeps_comments: true })
    }

    /// The origins, checked against the list, which may have been edited as YAML meanwhile.
    fn origins_in(&self, old: &Value) -> Option<Vec<Option<usize>>> {
        let (old, new) = (old.as_array()?, self.value.as_array()?);
        let mut is_free = vec![true; old.len()];
        let checked = |origin: &Option<Origin>| match origin {
            None => Some(None),
            Some(Origin { index, value }) => {
                let holds = old.get(*index) == Some(value) && std::mem::take(&mut is_free[*index]);
                holds.then_some(Some(*index))
            }
        };
        let origins: Vec<_> = self.origins.iter().map(checked).collect::<Option<_>>()?;
        (origins.len() == new.len()).then_some(origins)
    }
}

fn at<'a>(root: &'a Value, path: &[&str]) -> &'a Value {
    path.iter().fold(root, |parent, key| &parent[key])
}

/// A block goes with its last key, since an empty `org` or `voice.audio` is invalid.
fn remove(root: &mut Value, path: &[&str]) {
    for length in (1..=path.len()).rev() {
        let was_there = document::remove(root, &path[..length]).is_some();
        if !was_there || *at(root, &path[..length - 1]) != json!({}) {
            break;
        }
    }
}

#[cfg(test)]
mod tests;
