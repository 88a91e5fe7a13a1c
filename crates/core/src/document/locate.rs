//! Turns paths and spans into lines, columns and excerpts, in time linear in the file.

use std::collections::HashMap;

use super::{Document, Entry, Kind, Node, Span};
use crate::{Diagnostic, Location};

/// Characters of context on each side of a place.
const CONTEXT: usize = 48;

/// Which part of a field an issue points at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FieldPart {
    Key,
    Value,
}

/// Something to say about the field at `path`, not yet tied to a line.
pub struct FieldIssue {
    pub path: Vec<String>,
    pub place: FieldPart,
    pub message: String,
    pub hint: Option<String>,
}

impl Document {
    /// The issues in file order, each with its line and column.
    pub fn locate(&self, issues: Vec<FieldIssue>) -> Vec<Diagnostic> {
        let mut indexes = HashMap::new();
        let spanned = issues.into_iter().map(|issue| {
            let (span, path) = walk(&self.root, &issue, &mut indexes);
            (span, Diagnostic::new(path, issue.message).replace_hint(issue.hint))
        });
        with_locations(&self.text, spanned.collect())
    }
}

/// The span and the dotted path of an issue. `indexes` keeps large mappings from being rescanned.
fn walk<'a>(
    root: &'a Node,
    issue: &FieldIssue,
    indexes: &mut HashMap<*const Node, HashMap<&'a str, &'a Entry>>,
) -> (Span, String) {
    let (mut node, mut key_span, mut dotted) = (root, None, String::new());
    for segment in &issue.path {
        if let Kind::Alias(target) = &node.kind {
            node = target;
        }
        if let Kind::List { items, .. } = &node.kind {
            dotted.push_str(&format!("[{segment}]"));
            if let Some(item) = segment.parse().ok().and_then(|index: usize| items.get(index)) {
                (node, key_span) = (item, None);
            }
            continue;
        }
        dotted.push_str(if dotted.is_empty() { "" } else { "." });
        dotted.push_str(&crate::text::shorten(segment, 80));
        if let Kind::Map { entries, .. } = &node.kind {
            let index = indexes.entry(std::ptr::from_ref(node)).or_insert_with(|| {
                entries.iter().map(|entry| (entry.key.as_str(), entry)).collect()
            });
            if let Some(entry) = index.get(segment.as_str()) {
                (node, key_span) = (&entry.value, Some(entry.key_span.clone()));
            }
        }
    }
    let wants_key = issue.place == FieldPart::Key || node.span.is_empty();
    (key_span.filter(|_| wants_key).unwrap_or(node.span.clone()), dotted)
}

/// Gives each diagnostic the line and column of its span of `text`, and sorts them by place.
pub fn with_locations(text: &str, mut spanned: Vec<(Span, Diagnostic)>) -> Vec<Diagnostic> {
    spanned.sort_by_key(|(span, _)| span.start);
    let (mut offset, mut line, mut column) = (0, 1, 1);
    let locate = |(span, mut diagnostic): (Span, Diagnostic)| {
        let start = text.floor_char_boundary(span.start);
        for c in text[offset..start].chars() {
            (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
        offset = start;
        diagnostic.location = Some(Location::new(line, column, excerpt(text, start..span.end)));
        diagnostic
    };
    spanned.into_iter().map(locate).collect()
}

fn excerpt(text: &str, span: Span) -> [String; 3] {
    let on_line = |c: &char| !matches!(c, '\n' | '\r');
    let before: Vec<char> =
        text[..span.start].chars().rev().take_while(on_line).take(CONTEXT).collect();
    let rest: String = text[span.start..].chars().take_while(on_line).take(2 * CONTEXT).collect();
    let (marked, after) = rest.split_at(rest.floor_char_boundary(span.len()));
    let parts = [before.iter().rev().collect(), marked.to_owned(), after.to_owned()];
    // Show no excerpt of a private key that was pasted into the wrong file, since it could reach a
    // log. Every PKCS#8 ed25519 private key contains this base64.
    if parts.concat().contains("AwBQYDK2VwBCIEI") { Default::default() } else { parts }
}
