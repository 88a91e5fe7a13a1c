//! Editing a list so that each item keeps its own text and its own comments.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde_json::Value;

use super::{Context, Editor};
use crate::document::{Kind, Node, Span, emit};

/// For each item of a new list, its index in the old one. No index appears twice.
pub(crate) type Origins = Vec<Option<usize>>;

/// Guesses which old item each new item came from: an equal item, or else the unmatched item that
/// stood in the same place.
pub(super) fn guess_origins(old: &[Value], new: &[Value]) -> Origins {
    let same = |(a, b): &(&Value, &Value)| a == b;
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    let mut equal: HashMap<&Value, VecDeque<usize>> = HashMap::new();
    (head..old_end).for_each(|index| equal.entry(&old[index]).or_default().push_back(index));
    let mut origins: Origins = (0..head).map(Some).collect();
    origins.extend(new[head..new_end].iter().map(|value| equal.get_mut(value)?.pop_front()));
    origins.extend((old_end..old.len()).map(Some));

    let mut is_free = vec![true; old.len()];
    origins.iter().flatten().for_each(|&index| is_free[index] = false);
    let mut next = 0;
    for origin in &mut origins {
        if origin.is_none() && is_free.get(next) == Some(&true) {
            (*origin, is_free[next]) = (Some(next), false);
        }
        next = origin.map_or(next, |index| index + 1);
    }
    origins
}

/// A list, and what it is to become.
pub(super) struct ListEdit<'a> {
    pub(super) items: &'a [Arc<Node>],
    pub(super) old: &'a [Value],
    pub(super) new: &'a [Value],
    pub(super) origins: Origins,
}

impl Editor<'_> {
    /// Edits a list of `- item` lines. Comments just above an item are moved or removed with it.
    pub(super) fn patch_block_list(&mut self, start: usize, list: &ListEdit<'_>) -> bool {
        let ListEdit { items, old, new, origins } = list;
        let Some(lines) = self.lines.item_lines(start, items).filter(|_| !new.is_empty()) else {
            return false;
        };
        let indent = self.text[lines[0].start..].bytes().take_while(|&byte| byte == b' ').count();
        let above: Vec<Span> = (0..items.len())
            .map(|i| i.checked_sub(1).map_or(start, |before| lines[before].end)..lines[i].start)
            .map(|gap| self.lines.comments_ending(gap))
            .collect();
        let afresh = |editor: &Self, from: usize, value: &Value| {
            let mut text = emit::item(value, indent);
            let comment = editor.lines.item_comment(lines[from].start + indent + 1, &items[from]);
            text.insert_str(text.find('\n').unwrap_or(0), comment);
            text
        };

        let (mut stays, mut last_kept) = (vec![false; items.len()], None);
        for (value, &origin) in new.iter().zip(origins) {
            let at = last_kept.map_or(above[0].start, |last: usize| lines[last].end);
            let Some(from) = origin else {
                self.splices.push((at..at, emit::item(value, indent)));
                continue;
            };
            if origin > last_kept {
                (stays[from], last_kept) = (true, origin);
                let inside = Context::Block { below: self.lines.line_end(lines[from].start) };
                if !self.patch(&items[from], &old[from], value, inside) {
                    self.splices.push((lines[from].clone(), afresh(self, from, value)));
                }
            } else {
                let comments = self.text[above[from].clone()].lines();
                let comments: String =
                    comments.map(|line| format!("{:indent$}{}\n", "", line.trim())).collect();
                self.splices.push((at..at, comments + &afresh(self, from, value)));
            }
        }
        let mut previous = None;
        for (i, item) in items.iter().enumerate() {
            if stays[i] {
                previous = Some(&**item);
            } else {
                self.remove_lines(above[i].start..lines[i].end, previous);
            }
        }
        true
    }

    /// Edits a `[…]` list, keeping its layout: an item per line with its comments, or one row.
    pub(super) fn patch_flow_list(&mut self, node: &Node, list: &ListEdit<'_>) -> bool {
        let ListEdit { items, old, new, origins } = list;
        let spans: Vec<Span> = items.iter().map(|item| self.flow_item_span(item)).collect();
        if spans.is_empty() || new.is_empty() || spans.iter().any(Span::is_empty) {
            return false;
        }
        let written = |(value, origin): (&Value, &Option<usize>)| match *origin {
            Some(from) if old[from] == *value => self.text[spans[from].clone()].replace('\r', ""),
            _ => emit::json(value, None),
        };
        let texts: Vec<String> = new.iter().zip(origins).map(written).collect();
        let splice = if origins.iter().copied().eq((0..items.len()).map(Some)) {
            let changed = spans.into_iter().zip(texts).enumerate();
            self.splices.extend(changed.filter(|(i, _)| old[*i] != new[*i]).map(|(_, new)| new));
            return true;
        } else if let Some(splice) = self.one_on_each_line(node, &spans, origins, &texts) {
            splice
        } else {
            let ends = [node.span.start + 1].into_iter().chain(spans.iter().map(|span| span.end));
            let mut gaps = ends.zip(&spans).map(|(end, next)| self.text.get(end..next.start));
            // Joining the items again would separate an anchor, tag or comment from its item.
            if !gaps.all(|gap| gap.is_some_and(|gap| matches!(gap.trim(), "" | ","))) {
                return false;
            }
            (spans[0].start..spans[spans.len() - 1].end, texts.join(", "))
        };
        self.splices.push(splice);
        true
    }

    fn one_on_each_line(
        &self,
        node: &Node,
        spans: &[Span],
        origins: &Origins,
        texts: &[String],
    ) -> Option<(Span, String)> {
        let start = self.lines.line_end(node.span.start);
        let (mut end, mut comments) = (start, Vec::new());
        for span in spans {
            let above =
                self.text.get(end..span.start - self.lines.line_before(span.start).len())?;
            end = self.lines.line_end(span.end);
            let after = self.text[span.end..end].trim_end();
            let after = after.trim_start().strip_prefix(',').unwrap_or(after);
            let is_alone = self.lines.line_before(span.start).trim().is_empty()
                && above.lines().chain([after]).all(is_blank_or_comment);
            comments.push(is_alone.then_some((above, after))?);
        }
        let indent = self.lines.line_before(spans[0].start);
        let line = |(i, (text, origin)): (usize, (&String, &Option<usize>))| {
            let (above, after) = origin.map_or(("", ""), |from| comments[from]);
            let comma = if i + 1 < texts.len() { "," } else { "" };
            let space = if after.starts_with('#') { " " } else { "" };
            format!("{}{indent}{text}{comma}{space}{after}\n", above.replace('\r', ""))
        };
        Some((start..end, texts.iter().zip(origins).enumerate().map(line).collect()))
    }

    /// The span of an item in brackets. The pair in `[tone: dry]` has no braces, and the parser's
    /// span for such a pair reaches too far.
    fn flow_item_span(&self, item: &Node) -> Span {
        match &item.kind {
            Kind::Map { entries, .. } if !self.text[item.span.start..].starts_with('{') => {
                item.span.start..entries.last().map_or(0, |last| self.lines.entry_end(last))
            }
            _ => item.span.clone(),
        }
    }
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}
