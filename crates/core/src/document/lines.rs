//! Finds the lines on which nodes begin and end, so that an edit can work in whole lines.

use std::sync::Arc;

use super::{Entry, Kind, Node, Span, Style};

pub(super) struct Lines<'a> {
    text: &'a str,
}

impl<'a> Lines<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        Self { text }
    }

    /// The whole lines of each item of a block list. The search starts at the offset `at`.
    pub(super) fn item_lines(&self, mut at: usize, items: &[Arc<Node>]) -> Option<Vec<Span>> {
        let lines_of = |item: &Arc<Node>| {
            while self.text[at..self.line_end(at)].split_whitespace().next() != Some("-") {
                at = Some(self.line_end(at)).filter(|&next| next > at)?;
            }
            let start = at;
            at = self.append_point(item).max(self.line_end(start));
            Some(start..at)
        };
        items.iter().map(lines_of).collect()
    }

    /// For a `{…}` mapping with each key on its own line: the keys' indent, and one indent step.
    pub(super) fn flow_layout(&self, node: &Node, first: &Entry) -> Option<(&'a str, &'a str)> {
        let indent = self.line_before(first.key_span.start);
        let opening = self.line_before(node.span.start);
        let outer = opening.len() - opening.trim_start().len();
        indent
            .trim()
            .is_empty()
            .then(|| (indent, indent.get(outer..).filter(|step| !step.is_empty()).unwrap_or("  ")))
    }

    pub(super) fn line_before(&self, at: usize) -> &'a str {
        &self.text[self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)..at]
    }

    /// The start of the line after the one that holds `at`.
    pub(super) fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |newline| at + newline + 1)
    }

    pub(super) fn after_colon(&self, entry: &Entry) -> usize {
        let rest = &self.text[entry.key_span.end..];
        let gap = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        entry.key_span.end + if rest[gap..].starts_with(':') { gap + 1 } else { 0 }
    }

    /// The comment lines at the end of `gap`, which describe the next item. A commented-out item
    /// (`# - old`) and the lines above it are left out.
    pub(super) fn comments_ending(&self, gap: Span) -> Span {
        let is_about_next = |line: &&str| {
            line.trim_start().strip_prefix('#').is_some_and(|rest| !rest.trim().starts_with("- "))
        };
        let run = self.text[gap.clone()].split_inclusive('\n').rev().take_while(is_about_next);
        gap.end - run.map(str::len).sum::<usize>()..gap.end
    }

    /// The comment on the line of an item's dash. `after_dash` is the offset just past the dash.
    pub(super) fn item_comment(&self, after_dash: usize, item: &Node) -> &'a str {
        self.comment_after(after_dash, self.content_end(item).max(after_dash))
    }

    /// The comment on the line of the colon or dash at `mark`, to keep when the value is replaced.
    pub(super) fn comment_after(&self, mark: usize, value_end: usize) -> &'a str {
        let line_end = self.line_end(mark);
        let from = if value_end < line_end { value_end } else { mark };
        let rest = self.text[from..line_end].trim_end();
        let is_clean = rest.trim_start().starts_with(['#', '|', '>', '&']);
        rest.find(" #")
            .filter(|_| is_clean)
            .map_or("", |hash| &rest[rest[..hash].trim_end().len()..])
    }

    pub(super) fn entry_end(&self, entry: &Entry) -> usize {
        self.content_end(&entry.value).max(self.after_colon(entry))
    }

    /// Just past a node's last character.
    pub(super) fn content_end(&self, node: &Node) -> usize {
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
    pub(super) fn append_point(&self, node: &Node) -> usize {
        let next_line = self.line_end(self.content_end(node));
        match (&node.kind, last_child(node)) {
            (_, Some(last)) => self.append_point(last).max(next_line),
            // Blank lines after a block scalar may be part of its value.
            (Kind::Scalar { style: Style::Block, .. }, _) => {
                self.last_line_start(node).max(next_line)
            }
            _ => next_line,
        }
    }

    /// The start of the line where the parser ended a node, such as a `...` line, or the end of the
    /// file if the node reaches that far.
    pub(super) fn last_line_start(&self, node: &Node) -> usize {
        let end = node.span.end.min(self.text.len());
        if end == self.text.len() { end } else { end - self.line_before(end).len() }
    }
}

/// The node with which a block collection ends.
fn last_child(node: &Node) -> Option<&Node> {
    match &node.kind {
        Kind::Map { flow: false, entries } => entries.last().map(|entry| &*entry.value),
        Kind::List { flow: false, items } => items.last().map(|item| &**item),
        _ => None,
    }
}

pub(super) fn ends_in_block_scalar(node: &Node) -> bool {
    matches!(node.kind, Kind::Scalar { style: Style::Block, .. })
        || last_child(node).is_some_and(ends_in_block_scalar)
}
