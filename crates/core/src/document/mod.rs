//! A YAML or JSON file: its value, where each part of it stands, and edits that keep the rest.

mod comments;
mod edit;
pub mod emit;
mod lines;
mod locate;
mod parse;
mod quotes;
#[cfg(test)]
pub mod samples;
mod scalar;
#[cfg(test)]
mod tests;
mod yaml_1_1;

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value;

pub use self::edit::EditOptions;
pub use self::locate::{FieldIssue, FieldPart, with_locations};
use crate::limits::{self, Expansion};
use crate::system::encoding::{self, Encoding};
use crate::{Diagnostic, Result};

/// A range of bytes in the decoded text.
type Span = Range<usize>;

#[derive(Clone, Debug)]
pub struct Document {
    text: String,
    encoding: Encoding,
    root: Arc<Node>,
    value: Value,
    warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
struct Node {
    span: Span,
    kind: Kind,
}

#[derive(Debug)]
enum Kind {
    Scalar { value: Value, style: Style },
    Alias(Arc<Node>),
    List { flow: bool, items: Vec<Arc<Node>> },
    Map { flow: bool, entries: Vec<Entry> },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Style {
    Plain,
    Quoted,
    Block,
}

#[derive(Debug)]
struct Entry {
    key: String,
    key_span: Span,
    value: Arc<Node>,
}

impl Node {
    fn at(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |node, key| match &node.kind {
            Kind::Map { entries, .. } => {
                entries.iter().find(|entry| entry.key == *key).map(|entry| &*entry.value)
            }
            _ => None,
        })
    }

    /// The scalars and aliases that are values (not keys) under this node, in file order.
    fn leaves(&self) -> Vec<&Self> {
        match &self.kind {
            Kind::Scalar { .. } | Kind::Alias(_) => vec![self],
            Kind::List { items, .. } => items.iter().flat_map(|item| item.leaves()).collect(),
            Kind::Map { entries, .. } => {
                entries.iter().flat_map(|entry| entry.value.leaves()).collect()
            }
        }
    }

    fn to_value(&self) -> Value {
        match &self.kind {
            Kind::Scalar { value, .. } => value.clone(),
            Kind::Alias(target) => target.to_value(),
            Kind::List { items, .. } => items.iter().map(|item| item.to_value()).collect(),
            Kind::Map { entries, .. } => {
                entries.iter().map(|entry| (entry.key.clone(), entry.value.to_value())).collect()
            }
        }
    }
}

impl Document {
    /// Parses a file within the limits of a persona.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        limits::PERSONA.check(bytes.len())?;
        Self::parse_within(bytes, limits::PERSONA_EXPANSION)
    }

    pub fn parse_within(bytes: &[u8], expansion: Expansion) -> Result<Self> {
        let (text, encoding) = encoding::decode(bytes)?;
        let (root, warnings) = parse::tree(&text, expansion)?;
        Ok(Self { value: root.to_value(), text, encoding, root, warnings })
    }

    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn into_value(self) -> Value {
        self.value
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The byte offsets of the key and the string value at `path`. A block scalar has no value
    /// offset. `None` for any other value, including an alias.
    pub fn string_at(&self, path: &[&str]) -> Option<(usize, Option<usize>)> {
        let (last, parents) = path.split_last()?;
        let Kind::Map { entries, .. } = &self.root.at(parents)?.kind else { return None };
        let Entry { key_span, value, .. } = entries.iter().find(|entry| entry.key == *last)?;
        let Kind::Scalar { value: Value::String(_), style } = &value.kind else { return None };
        Some((key_span.start, (*style != Style::Block).then_some(value.span.start)))
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The file as it is stored.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.encoding.encode(&self.text)
    }
}

/// Sets the value at a path of keys, creating the objects on the way.
pub fn set(root: &mut Value, path: &[&str], value: Value) {
    let mut at = root;
    for &key in path {
        if !at.is_object() {
            *at = Value::Object(serde_json::Map::new());
        }
        at = &mut at[key];
    }
    *at = value;
}

/// Removes the value at a path of keys, keeping the order of its neighbours.
pub fn remove(root: &mut Value, path: &[&str]) -> Option<Value> {
    let (last, parents) = path.split_last()?;
    let parent = parents.iter().try_fold(root, |at, key| at.get_mut(key))?;
    parent.as_object_mut()?.shift_remove(*last)
}
