//! Rewrites a document to hold a new value, touching only the text of what differs.

use serde_json::{Map, Value};

use super::{Document, Entry, Kind, Node, Span, Style, emit};
use crate::identity::canonical;
use crate::{Error, Result};

impl Document {
    /// This file with `wanted` as its value. The result is parsed again before it is trusted.
    pub(crate) fn rewritten(&self, wanted: &Value) -> Result<Self> {
        let mut editor = Editor { text: &self.text, splices: Vec::new() };
        if !editor.patch(&self.root, &self.value, wanted, Context::Root) {
            editor.splices.push((0..self.text.len(), emit::yaml(wanted)));
        }
        let bytes = self.encoding.encode(&editor.finish());
        crate::limits::PERSONA.check(bytes.len())?;
        let edited =
            Self::parse(&bytes).ok().filter(|edited| canonical(&edited.value) == canonical(wanted));
        edited.ok_or_else(|| {
            Error::usage("this file cannot be edited without changing other values in it").with_hint(
                "write out the anchors, aliases and `?` keys in the blocks concerned; nothing was changed",
            )
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Context {
    Root,
    Block,
    Flow,
}

struct Editor<'a> {
    text: &'a str,
    splices: Vec<(Span, String)>,
}

impl<'a> Editor<'a> {
    fn finish(mut self) -> String {
        let crlf =
            self.text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n"));
        // Stable, so that a nested mapping's new keys come before those of its parent.
        self.splices.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut out, mut copied) = (String::with_capacity(self.text.len() + 512), 0);
        for (span, new) in &self.splices {
            out.push_str(&self.text[copied..span.start.max(copied)]);
            // Whole lines added to a file that has no final newline.
            let adds_lines =
                span.is_empty() && span.start == self.text.len() && new.ends_with('\n');
            let lead =
                if adds_lines && !out.is_empty() && !out.ends_with('\n') { "\n" } else { "" };
            let new = format!("{lead}{new}");
            out.push_str(&if crlf { new.replace('\n', "\r\n") } else { new });
            copied = span.end.max(copied);
        }
        out + &self.text[copied..]
    }

    /// Edits a node in place, or returns false if its parent must write it afresh.
    fn patch(&mut self, node: &Node, old: &Value, new: &Value, context: Context) -> bool {
        if old == new {
            return true;
        }
        match (&node.kind, old, new) {
            (Kind::Map { flow, entries }, Value::Object(old), Value::Object(new))
                if entries.iter().any(|entry| new.contains_key(&entry.key)) =>
            {
                if *flow {
                    self.patch_flow_map(node, entries, old, new);
                } else {
                    self.patch_block_map(node, entries, (old, new), context);
                }
            }
            (Kind::List { flow: false, items }, Value::Array(old), Value::Array(new)) => {
                return self.patch_block_list(node, items, old, new);
            }
            _ if node.span.is_empty() => return false,
            _ if context == Context::Flow => {
                self.splices.push((node.span.clone(), emit::json(new, None)))
            }
            (Kind::List { flow: true, .. } | Kind::Map { flow: true, .. }, ..)
                if context == Context::Root
                    || old.as_array().is_some_and(|list| !list.is_empty()) =>
            {
                self.splices.push((node.span.clone(), emit::json(new, None)));
            }
            (Kind::Scalar { style, .. }, ..)
                if *style != Style::Block && !new.is_object() && !new.is_array() =>
            {
                let text =
                    if *style == Style::Quoted { emit::json(new, None) } else { emit::inline(new) };
                self.splices.push((node.span.clone(), text));
            }
            _ => return false,
        }
        true
    }

    fn patch_block_map(
        &mut self,
        node: &Node,
        entries: &[Entry],
        (old, new): (&Map<String, Value>, &Map<String, Value>),
        context: Context,
    ) {
        let first = entries[0].key_span.start;
        let indent =
            self.line_before(first).bytes().take_while(|byte| b" -".contains(byte)).count();
        for entry in entries {
            let end = self.line_end(self.entry_end(entry));
            match new.get(&entry.key) {
                None => {
                    let start = entry.key_span.start - self.line_before(entry.key_span.start).len();
                    self.splices.push((start..end, String::new()));
                }
                Some(value)
                    if !self.patch(&entry.value, &old[&entry.key], value, Context::Block) =>
                {
                    let colon = self.after_colon(entry);
                    let mut text = emit::after_colon(value, indent + 2);
                    text.insert_str(text.find('\n').unwrap_or(0), self.comment_after(colon, entry));
                    self.splices.push((colon..end, text));
                }
                Some(_) => {}
            }
        }
        let added: String = new
            .iter()
            .filter(|(key, _)| !old.contains_key(*key))
            .map(|(key, value)| emit::entry(key, value, indent))
            .collect();
        if !added.is_empty() {
            let at = if context == Context::Root {
                self.last_line_start(node)
            } else {
                self.append_point(node)
            };
            self.splices.push((at..at, added));
        }
    }

    /// Keeps the items that stay, with their comments, when the list only grew or changed in place.
    fn patch_block_list(
        &mut self,
        node: &Node,
        items: &[std::sync::Arc<Node>],
        old: &[Value],
        new: &[Value],
    ) -> bool {
        let mark = self.splices.len();
        let in_place = new.len() >= old.len()
            && items.iter().zip(old.iter().zip(new)).all(|(item, (old, new))| {
                old == new
                    || matches!(item.kind, Kind::Scalar { .. })
                        && self.patch(item, old, new, Context::Block)
            });
        let dash = self.line_before(items[0].span.start);
        if !in_place || dash.trim() != "-" {
            self.splices.truncate(mark);
            return false;
        }
        let indent = dash.len() - dash.trim_start().len();
        let added: String =
            new[old.len()..].iter().map(|value| emit::item(value, indent)).collect();
        let at = self.append_point(node);
        self.splices.push((at..at, added));
        true
    }

    fn patch_flow_map(
        &mut self,
        node: &Node,
        entries: &[Entry],
        old: &Map<String, Value>,
        new: &Map<String, Value>,
    ) {
        let layout = self.flow_layout(node, &entries[0]);
        let written = |value: &Value| match layout {
            Some((indent, step)) => {
                emit::json(value, Some(step)).replace('\n', &format!("\n{indent}"))
            }
            None => emit::json(value, None),
        };
        let first_kept = entries.iter().position(|entry| new.contains_key(&entry.key)).unwrap_or(0);
        self.splices
            .push((entries[0].key_span.start..entries[first_kept].key_span.start, String::new()));
        for (i, entry) in entries.iter().enumerate().skip(first_kept) {
            let end = self.entry_end(entry);
            match new.get(&entry.key) {
                None => self.splices.push((self.entry_end(&entries[i - 1])..end, String::new())),
                Some(value)
                    if !self.patch(&entry.value, &old[&entry.key], value, Context::Flow) =>
                {
                    self.splices.push((entry.key_span.end..end, format!(": {}", written(value))));
                }
                Some(_) => {}
            }
        }
        let separator = layout.map_or(" ".to_owned(), |(indent, _)| format!("\n{indent}"));
        let added: String = new
            .iter()
            .filter(|(key, _)| !old.contains_key(*key))
            .map(|(key, value)| {
                format!(",{separator}{}: {}", written(&key.as_str().into()), written(value))
            })
            .collect();
        let at = self.entry_end(&entries[entries.len() - 1]);
        self.splices.push((at..at, added));
    }

    /// The indent of a flow mapping's keys and of one level, if its keys stand on their own lines.
    fn flow_layout(&self, node: &Node, first: &Entry) -> Option<(&'a str, &'a str)> {
        let indent = self.line_before(first.key_span.start);
        let opening = self.line_before(node.span.start);
        let outer = opening.len() - opening.trim_start().len();
        indent
            .trim()
            .is_empty()
            .then(|| (indent, indent.get(outer..).filter(|step| !step.is_empty()).unwrap_or("  ")))
    }

    fn line_before(&self, at: usize) -> &'a str {
        &self.text[self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)..at]
    }

    /// The start of the line after the one that holds `at`.
    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |newline| at + newline + 1)
    }

    fn after_colon(&self, entry: &Entry) -> usize {
        let rest = &self.text[entry.key_span.end..];
        let gap = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        entry.key_span.end + if rest[gap..].starts_with(':') { gap + 1 } else { 0 }
    }

    /// The comment on a key's own line, which outlives the value that is replaced.
    fn comment_after(&self, colon: usize, entry: &Entry) -> &'a str {
        let line_end = self.line_end(colon);
        let value_end = self.entry_end(entry);
        let from = if value_end < line_end { value_end } else { colon };
        let rest = self.text[from..line_end].trim_end();
        let is_clean = rest.trim_start().starts_with(['#', '|', '>']);
        rest.find(" #")
            .filter(|_| is_clean)
            .map_or("", |hash| &rest[rest[..hash].trim_end().len()..])
    }

    fn entry_end(&self, entry: &Entry) -> usize {
        self.content_end(&entry.value).max(self.after_colon(entry))
    }

    /// Just past a node's last character.
    fn content_end(&self, node: &Node) -> usize {
        match &node.kind {
            Kind::Map { flow: false, entries } => {
                entries.last().map_or(0, |last| self.entry_end(last))
            }
            Kind::List { flow: false, items } => match items.last() {
                Some(last) if last.span.is_empty() => self.text[..last.span.end].trim_end().len(),
                last => last.map_or(0, |last| self.content_end(last)),
            },
            Kind::Scalar { style: Style::Plain, .. } if node.span.is_empty() => 0,
            _ => self.text[..node.span.end].trim_end_matches([' ', '\t', '\r', '\n']).len(),
        }
    }

    /// Where new lines go after a block collection.
    fn append_point(&self, node: &Node) -> usize {
        let last = match &node.kind {
            Kind::Map { flow: false, entries } => entries.last().map(|entry| &entry.value),
            Kind::List { flow: false, items } => items.last(),
            _ => None,
        };
        let next_line = self.line_end(self.content_end(node));
        match (&node.kind, last) {
            (_, Some(last)) => self.append_point(last).max(next_line),
            // Blank lines after a block scalar may be part of its value.
            (Kind::Scalar { style: Style::Block, .. }, _) => {
                self.last_line_start(node).max(next_line)
            }
            _ => next_line,
        }
    }

    /// The start of the line on which the parser left a node: before `...`, or the file's end.
    fn last_line_start(&self, node: &Node) -> usize {
        let end = node.span.end.min(self.text.len());
        if end == self.text.len() { end } else { end - self.line_before(end).len() }
    }
}
