//! Applying the form's edits to the text of a draft.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::document::{self, Document, emit};
use crate::{Error, Result};

const LONGEST_PATH: usize = 8;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Edit {
    path: Vec<String>,
    /// Null removes the key.
    value: Value,
}

/// The text, parsed, with only the edited values rewritten.
pub(super) fn edited(text: &str, edits: Vec<Edit>) -> Result<Document> {
    let is_blank = text.trim().is_empty() && !edits.is_empty();
    let parsed = if is_blank { None } else { Some(Document::parse(text.as_bytes())?) };
    let mut value = parsed.as_ref().map_or(json!({}), |document| document.value().clone());
    for edit in edits {
        edit.apply(&mut value)?;
    }
    match parsed {
        Some(document) if *document.value() == value => Ok(document),
        Some(document) => document.rewritten(&value),
        None => Document::parse(emit::yaml(&value).as_bytes()),
    }
}

impl Edit {
    fn apply(self, root: &mut Value) -> Result<()> {
        if !(1..=LONGEST_PATH).contains(&self.path.len()) {
            return Err(Error::usage(format!("an edit's path has 1 to {LONGEST_PATH} keys")));
        }
        let path: Vec<&str> = self.path.iter().map(String::as_str).collect();
        if !self.value.is_null() {
            document::set(root, &path, self.value);
            return Ok(());
        }
        // A block goes with its last key, since an empty `org` or `voice.audio` is invalid.
        for length in (1..=path.len()).rev() {
            let was_there = document::remove(root, &path[..length]).is_some();
            let parent = path[..length - 1].iter().fold(&*root, |at, key| &at[key]);
            if !was_there || *parent != json!({}) {
                break;
            }
        }
        Ok(())
    }
}
