//! Rewrites a document to hold a new value, touching only the text of what differs.

pub(super) mod lists;

use serde_json::{Map, Value};

use self::lists::{ListEdit, Origins, guess_origins};
use super::lines::{Lines, ends_in_block_scalar};
use super::{Document, Entry, Kind, Node, Span, Style, emit};
use crate::identity::canonical;
use crate::{Error, Result};

/// Details of a person's edit that cannot be worked out from the new value alone.
#[derive(Default)]
pub struct EditOptions<'a> {
    /// The path of one list, and the old index of each item. Other lists' origins are guessed.
    pub list: Option<(&'a [&'a str], Origins)>,
    /// When a removed key has comments, comment the key out and drop only its values.
    pub keeps_comments: bool,
}

impl Document {
    /// This file with `wanted` as its value. The result is parsed again before it is trusted.
    pub fn rewritten(&self, wanted: &Value) -> Result<Self> {
        self.rewritten_as(wanted, &EditOptions::default())
    }

    pub fn rewritten_as(&self, wanted: &Value, manner: &EditOptions<'_>) -> Result<Self> {
        let known =
            |(path, origins): &'_ (&[&str], Origins)| Some((self.root.at(path)?, origins.clone()));
        let mut editor = Editor {
            text: &self.text,
            lines: Lines::of(&self.text),
            splices: Vec::new(),
            known_list: manner.list.as_ref().and_then(known),
            keeps_comments: manner.keeps_comments,
        };
        if !editor.patch(&self.root, &self.value, wanted, Context::Root) {
            editor.splices.push((0..self.text.len(), emit::yaml(wanted)));
        }
        let bytes = self.encoding.encode(&editor.finish());
        crate::limits::PERSONA.check(bytes.len())?;
        let edited =
            Self::parse(&bytes).ok().filter(|edited| canonical(&edited.value) == canonical(wanted));
        edited.ok_or_else(|| {
            Error::usage("this file cannot be edited without changing other values in it").with_hint(
                "write out the aliases and `?` keys in the blocks concerned, and end the file with a line break",
            )
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Root,
    /// After a colon or a dash; `below` is where the next line starts.
    Block {
        below: usize,
    },
    Flow,
}

pub(super) struct Editor<'a> {
    pub(super) text: &'a str,
    pub(super) lines: Lines<'a>,
    pub(super) splices: Vec<(Span, String)>,
    known_list: Option<(&'a Node, Origins)>,
    keeps_comments: bool,
}

impl Editor<'_> {
    fn finish(mut self) -> String {
        let crlf =
            self.text.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n"));
        // The sort is stable, so a nested mapping's new keys stay before its parent's new keys.
        self.splices.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut out, mut copied) = (String::with_capacity(self.text.len() + 512), 0);
        for (span, new) in &self.splices {
            out.push_str(&self.text[copied..span.start.max(copied)]);
            // Start a new line before appending lines to a file that has no final newline.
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
    pub(super) fn patch(
        &mut self,
        node: &Node,
        old: &Value,
        new: &Value,
        context: Context,
    ) -> bool {
        if old == new {
            return true;
        }
        if let (Kind::List { flow, items }, Value::Array(old), Value::Array(new)) =
            (&node.kind, old, new)
        {
            let known = self.known_list.take_if(|(list, _)| std::ptr::eq(*list, node));
            let origins = known.map_or_else(|| guess_origins(old, new), |(_, origins)| origins);
            let list = ListEdit { items, old, new, origins };
            if !flow {
                // A list that starts on its parent's line, as in `- - a`, has no whole lines.
                return matches!(context, Context::Block { below }
                    if below <= node.span.start && self.patch_block_list(below, &list));
            } else if self.patch_flow_list(node, &list) {
                return true;
            }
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
            self.lines.line_before(first).bytes().take_while(|byte| b" -".contains(byte)).count();
        let mut previous = None;
        for entry in entries {
            let end = self
                .lines
                .append_point(&entry.value)
                .max(self.lines.line_end(self.lines.entry_end(entry)));
            let inside = Context::Block { below: self.lines.line_end(entry.key_span.end) };
            match new.get(&entry.key) {
                None => {
                    let before = self.lines.line_before(entry.key_span.start);
                    let start = entry.key_span.start - before.len();
                    // In `- key: value`, the dash belongs to the enclosing list, so keep the dash.
                    match before.rfind("- ") {
                        Some(dash) => self.splices.push((start + dash + 1..end, "\n".to_owned())),
                        None => match self.remains(entry, start..end) {
                            Some(comments) => self.splices.push((start..end, comments)),
                            None => self.remove_lines(start..end, previous),
                        },
                    }
                    continue;
                }
                Some(value) if !self.patch(&entry.value, &old[&entry.key], value, inside) => {
                    let colon = self.lines.after_colon(entry);
                    let mut text = emit::after_colon(value, indent + 2);
                    text.insert_str(
                        text.find('\n').unwrap_or(0),
                        self.lines.comment_after(colon, self.lines.entry_end(entry)),
                    );
                    self.splices.push((entry.key_span.end..end, format!(":{text}")));
                }
                Some(_) => {}
            }
            previous = Some(&*entry.value);
        }
        let added: String = new
            .iter()
            .filter(|(key, _)| !old.contains_key(*key))
            .map(|(key, value)| emit::entry(key, value, indent))
            .collect();
        if !added.is_empty() {
            let at = if context == Context::Root {
                self.lines.last_line_start(node)
            } else {
                self.lines.append_point(node)
            };
            self.splices.push((at..at, added));
        }
    }

    /// For a removed entry with comments: its keys and comments, as lines that are commented out.
    fn remains(&self, entry: &Entry, lines: Span) -> Option<String> {
        if !self.keeps_comments {
            return None;
        }
        let (mut bare, mut copied) = (String::new(), lines.start);
        for value in entry.value.leaves() {
            let start = value.span.start.clamp(copied, lines.end);
            bare.push_str(self.text[copied..start].trim_end_matches(' '));
            copied = self.lines.content_end(value).clamp(start, lines.end);
        }
        bare.push_str(&self.text[copied..lines.end]);
        let indent = self.lines.line_before(entry.key_span.start);
        let commented = |line: &str| {
            let line = line.strip_prefix(indent).unwrap_or(line).trim_end();
            format!("{indent}{}{line}\n", if line.starts_with('#') { "" } else { "# " })
        };
        let lines = bare.lines().filter(|line| !line.trim().is_empty());
        bare.contains('#').then(|| lines.map(commented).collect())
    }

    /// Removes lines. If `previous` ends in a block scalar, also removes the blank lines that
    /// follow, which would otherwise become part of that scalar.
    pub(super) fn remove_lines(&mut self, mut lines: Span, previous: Option<&Node>) {
        while previous.is_some_and(ends_in_block_scalar)
            && lines.end < self.text.len()
            && self.text[lines.end..self.lines.line_end(lines.end)].trim().is_empty()
        {
            lines.end = self.lines.line_end(lines.end);
        }
        self.splices.push((lines, String::new()));
    }

    fn patch_flow_map(
        &mut self,
        node: &Node,
        entries: &[Entry],
        old: &Map<String, Value>,
        new: &Map<String, Value>,
    ) {
        let layout = self.lines.flow_layout(node, &entries[0]);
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
            let end = self.lines.entry_end(entry);
            match new.get(&entry.key) {
                None => {
                    self.splices.push((self.lines.entry_end(&entries[i - 1])..end, String::new()))
                }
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
        let at = self.lines.entry_end(&entries[entries.len() - 1]);
        self.splices.push((at..at, added));
    }
}
