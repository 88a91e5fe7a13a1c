//! Keys as text, away from their keystore: inside a backup, or in `OPENAGENT_KEYS`.
//!
//! Each key is a PEM block. A comment line above the block holds the key's record, so the list of
//! files that the key may sign travels with the key, and any PEM reader still accepts the text.

use serde::{Deserialize, Serialize};

use super::record::PersonaFile;
use crate::diagnostic::Code;
use crate::{Error, Result, SecretKey};

pub(super) const FORMAT: u32 = 1;
pub(super) const LABEL_MARK: &str = "# openagent-key ";

/// Where a key belongs in a keystore, and its record there.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Label {
    pub(super) format: u32,
    /// The id in the name of the key's file.
    pub id: Option<String>,
    /// Whether this is the home's own key.
    pub home: bool,
    pub made_for: Vec<PersonaFile>,
    pub abandoned: bool,
}

/// A key and its label. A key that came with no label gets the default, empty label.
#[derive(Clone)]
pub struct BundledKey {
    pub key: SecretKey,
    pub label: Label,
}

/// Every key in the text, or an error that quotes none of it.
pub fn parse(text: &str) -> Result<Vec<BundledKey>> {
    let (mut keys, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find("-----BEGIN") {
        let about = |error: Error| error.about(format!("key {}", keys.len() + 1));
        let (comments, from_block) = rest.split_at(start);
        let (end, dashes) = from_block.match_indices("-----").nth(3).ok_or_else(cut_short)?;
        let (block, after) = from_block.split_at(end + dashes.len());
        let (key, label) = (SecretKey::parse(block).map_err(about)?, label(comments));
        keys.push(BundledKey { key, label: label.map_err(about)? });
        rest = after;
    }
    if rest.contains(LABEL_MARK) || rest.contains("-----") {
        return Err(cut_short());
    }
    if keys.is_empty() {
        return Err(Error::syntax("it holds no private key")
            .with_hint("expected PEM keys, one after another, each with its BEGIN and END lines"));
    }
    Ok(keys)
}

fn label(comments: &str) -> Result<Label> {
    let Some((_, json)) = comments.split_once(LABEL_MARK) else { return Ok(Label::default()) };
    let label = serde_json::from_str::<Label>(json.lines().next().unwrap_or_default());
    label.ok().filter(|label| label.format == FORMAT).ok_or_else(|| {
        Error::syntax("its label is damaged, or from a later release")
            .with_code(Code::DamagedBackup)
            .with_hint("use another copy, or update openagent")
    })
}

fn cut_short() -> Error {
    Error::syntax("a key in it is cut short")
        .with_code(Code::DamagedBackup)
        .with_hint("copy it again, with every BEGIN and END line")
}
