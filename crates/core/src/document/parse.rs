//! Builds a tree from parser events, within limits. Refuses input that another YAML reader could
//! understand differently.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle, Tag, YamlVersion};
use serde_json::Value;

use super::locate::with_locations;
use super::quotes::unclosed_quote;
use super::scalar::{self, Plain};
use super::{Entry, Kind, Node, Span, Style};
use crate::limits::{self, Expansion};
use crate::{Diagnostic, Error, ErrorKind, Result};

pub(super) fn tree(text: &str, expansion: Expansion) -> Result<(Arc<Node>, Vec<Diagnostic>)> {
    let mut builder = Builder {
        text,
        events: Parser::new_from_str(text),
        expansion,
        total: Weight::default(),
        anchors: HashMap::new(),
        warnings: Vec::new(),
        last_scalar: 0..0,
    };
    builder.refuse_ambiguous_characters()?;
    let root = builder.document()?;
    Ok((root, with_locations(text, builder.warnings)))
}

/// Guesses a hint for a syntax error. The parser often stops a line after the real mistake, so the
/// lines just above are searched too.
fn likely_fix(text: &str, at: usize, cause: &str) -> &'static str {
    let end = text[text.floor_char_boundary(at)..]
        .find('\n')
        .map_or(text.len(), |n| text.floor_char_boundary(at) + n);
    let nearby = || text[..end].lines().rev().take(3);
    let starts_with = |marks: &[&str]| {
        nearby().any(|line| marks.iter().any(|mark| line.trim_start().starts_with(mark)))
    };
    if cause.contains("tab") {
        "indent with spaces"
    } else if cause.contains("limit") {
        "a file may be at most 64 levels deep"
    } else if starts_with(&["```"]) {
        "remove the ``` lines of the Markdown code block"
    } else if starts_with(&["//", "/*"]) {
        "remove the comment: JSON has none, and YAML's start with #"
    } else if starts_with(&["<<<<<<<", "=======", ">>>>>>>"]) {
        "resolve the merge conflict"
    } else if nearby().any(|line| line.contains(":\u{a0}") || line.starts_with('\u{a0}')) {
        "replace the no-break space (U+00A0) on this line or just above it with a plain space"
    } else {
        "check the indentation, and quote text that holds ': ' or starts with a symbol"
    }
}

/// The `[` of a line such as `topics: [space, flight`, if the parser stopped on the next line.
fn unclosed_bracket(text: &str, at: usize) -> Option<usize> {
    let above = text[..text[..text.floor_char_boundary(at)].rfind('\n')?].trim_end();
    let start = above.rfind('\n').map_or(0, |end| end + 1);
    let bracket = start + above[start..].find(": [").or(above[start..].find(": {"))? + 2;
    let count = |marks: [char; 2]| text[bracket..].matches(marks).count();
    (count(['[', '{']) > count([']', '}'])).then_some(bracket)
}

/// What a node costs once its aliases are expanded.
#[derive(Clone, Copy, Default)]
struct Weight {
    nodes: usize,
    text_bytes: usize,
}

#[derive(Clone)]
struct Built {
    node: Arc<Node>,
    /// How many levels of lists and mappings the node holds.
    height: usize,
    /// The node's name when used as a key, for a scalar that is not text: `0x10` gives `16`.
    key: Option<String>,
}

struct Builder<'a> {
    text: &'a str,
    events: Parser<'a, StrInput<'a>>,
    expansion: Expansion,
    total: Weight,
    anchors: HashMap<usize, (Built, Weight)>,
    warnings: Vec<(Span, Diagnostic)>,
    last_scalar: Span,
}

impl<'a> Builder<'a> {
    fn fault(&self, span: Span, message: impl Into<String>, hint: &str) -> Error {
        let fault = Diagnostic::new("", message).with_hint(hint);
        Error::from_diagnostics(ErrorKind::Syntax, with_locations(self.text, vec![(span, fault)]))
    }

    fn refuse_ambiguous_characters(&self) -> Result<()> {
        let bytes = self.text.as_bytes();
        let is_stray =
            |&at: &usize| bytes[at] == 0 || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n');
        match (0..bytes.len()).find(is_stray) {
            Some(at) => {
                let name = if bytes[at] == 0 {
                    "a NUL byte"
                } else {
                    "a carriage return with no line feed"
                };
                Err(self.fault(at..at + 1, format!("the file holds {name}"), "remove it"))
            }
            None => Ok(()),
        }
    }

    fn next(&mut self) -> Result<(Event<'a>, Span)> {
        loop {
            match self.events.next_event() {
                Some(Ok((Event::Comment { .. }, _))) => {}
                Some(Ok((event, span))) => {
                    let span = span.byte_range().unwrap_or_default();
                    if matches!(event, Event::Scalar { .. }) && !span.is_empty() {
                        self.last_scalar = span.clone();
                    }
                    return Ok((event, span));
                }
                Some(Err(fault)) => {
                    let at = fault.marker().byte_offset().unwrap_or(self.text.len());
                    let cause = fault.info();
                    let quote = unclosed_quote(self.text, &self.last_scalar, at);
                    // For a bad escape, the parser's own position is right, even in text that spans
                    // lines, so do not blame an unclosed quote.
                    if let Some(quote) = quote.filter(|_| !cause.contains("while parsing a quoted"))
                    {
                        let message = "not valid YAML or JSON: unclosed quote";
                        let hint = "end the text with the same quote, or remove this one";
                        return Err(self.fault(quote..quote + 1, message, hint));
                    }
                    if let Some(bracket) = unclosed_bracket(self.text, at) {
                        let message = "not valid YAML or JSON: unclosed bracket";
                        let hint = "close it, or put the text in quotes";
                        return Err(self.fault(bracket..bracket + 1, message, hint));
                    }
                    let hint = likely_fix(self.text, at, &cause);
                    return Err(self.fault(
                        at..at,
                        format!("not valid YAML or JSON: {cause}"),
                        hint,
                    ));
                }
                None => return Ok((Event::stream_end(), self.text.len()..self.text.len())),
            }
        }
    }

    fn document(&mut self) -> Result<Arc<Node>> {
        let mut root: Option<Arc<Node>> = None;
        loop {
            match self.next()? {
                (Event::StreamEnd { .. }, span) => {
                    let kind = Kind::Scalar { value: Value::Null, style: Style::Plain };
                    return Ok(root.unwrap_or_else(|| Arc::new(Node { span, kind })));
                }
                (Event::DocumentStart { .. }, span) if root.is_some() => {
                    let hint = "keep one document in a file, and remove this `---`";
                    return Err(self.fault(span, "the file holds several YAML documents", hint));
                }
                (Event::DocumentStart { version, .. }, span) => {
                    if version.is_some_and(|version| version != YamlVersion::new(1, 2)) {
                        let hint = "remove the %YAML directive";
                        return Err(self.fault(span, "only YAML 1.2 is read", hint));
                    }
                    let first = self.next()?;
                    root = Some(self.node(first, 0)?.node);
                }
                _ => {}
            }
        }
    }

    fn spend(&mut self, weight: Weight, span: &Span) -> Result<()> {
        self.total.nodes += weight.nodes;
        self.total.text_bytes += weight.text_bytes;
        let limit = if self.total.nodes > self.expansion.nodes {
            format!("{} nodes", self.expansion.nodes)
        } else if self.total.text_bytes > self.expansion.text_bytes {
            format!("{} MiB of text", self.expansion.text_bytes >> 20)
        } else {
            return Ok(());
        };
        let message = format!("too large: the limit is {limit} after aliases expand");
        Err(self.fault(span.clone(), message, "move bulky data to a file of its own"))
    }

    fn check_depth(&self, depth: usize, span: &Span) -> Result<()> {
        if depth <= limits::DEPTH {
            return Ok(());
        }
        let message = format!("too deep: the limit is {} levels", limits::DEPTH);
        Err(self.fault(span.clone(), message, "flatten the data"))
    }

    fn node(&mut self, (event, span): (Event<'a>, Span), depth: usize) -> Result<Built> {
        let before = self.total;
        let anchor = event.anchor_id();
        let built = match event {
            Event::Alias { anchor_id, .. } => return self.alias(anchor_id, span, depth),
            Event::Scalar { value, style, tag, .. } => {
                self.scalar(&value, style, tag.as_deref(), span)?
            }
            Event::SequenceStart { style, tag, .. } => {
                self.open(tag.as_deref(), "seq", &span, depth)?;
                self.list(style == StructureStyle::Flow, span.start, depth + 1)?
            }
            Event::MappingStart { style, tag, .. } => {
                self.open(tag.as_deref(), "map", &span, depth)?;
                self.map(style == StructureStyle::Flow, span.start, depth + 1)?
            }
            _ => return Err(self.fault(span, "a value is missing here", "complete the file")),
        };
        if let Some(anchor) = anchor {
            let nodes = self.total.nodes - before.nodes;
            let text_bytes = self.total.text_bytes - before.text_bytes;
            self.anchors.insert(anchor, (built.clone(), Weight { nodes, text_bytes }));
        }
        Ok(built)
    }

    fn alias(&mut self, anchor: usize, span: Span, depth: usize) -> Result<Built> {
        let Some((target, weight)) = self.anchors.get(&anchor).cloned() else {
            return Err(self.fault(span, "an alias refers to the node that holds it", "remove it"));
        };
        self.spend(weight, &span)?;
        self.check_depth(depth + target.height, &span)?;
        Ok(Built { node: Arc::new(Node { span, kind: Kind::Alias(target.node) }), ..target })
    }

    fn unsupported(&self, tag: &Tag, span: &Span) -> Error {
        let message =
            format!("the tag {} does not fit this value in YAML's core schema", tag.original());
        self.fault(span.clone(), message, "remove the tag")
    }

    fn scalar(
        &mut self,
        text: &str,
        style: ScalarStyle,
        tag: Option<&Tag>,
        span: Span,
    ) -> Result<Built> {
        self.spend(Weight { nodes: 1, text_bytes: text.len() }, &span)?;
        let style = match style {
            ScalarStyle::Plain { .. } => Style::Plain,
            ScalarStyle::Literal { .. } | ScalarStyle::Folded { .. } => Style::Block,
            _ => Style::Quoted,
        };
        // The parser reports an absent value as "~".
        let text = if span.is_empty() && style == Style::Plain { "" } else { text };
        let meaning = match tag {
            None if style == Style::Plain => scalar::classify(text),
            None => Plain::Text,
            Some(tag) if tag.original() == "!" => Plain::Text,
            Some(tag) => match (tag.core_suffix(), scalar::classify(text)) {
                (Some("str"), _) => Plain::Text,
                (Some("null"), fit @ Plain::Null)
                | (Some("bool"), fit @ Plain::Bool(_))
                | (Some("int"), fit @ Plain::Integer(_))
                | (Some("float"), fit @ Plain::Float(_)) => fit,
                _ => return Err(self.unsupported(tag, &span)),
            },
        };
        if meaning.is_rounded() && self.warnings.len() < limits::PERSONA_EXPANSION.nodes {
            let warning =
                Diagnostic::new("", "this integer is beyond 2^53, so it is rounded when signed")
                    .with_hint("put it in quotes, so that the signature protects every digit");
            self.warnings.push((span.clone(), warning));
        }
        let key = (meaning != Plain::Text).then(|| meaning.to_key(text));
        let kind = Kind::Scalar { value: meaning.to_value(text), style };
        Ok(Built { node: Arc::new(Node { span, kind }), height: 0, key })
    }

    fn open(&mut self, tag: Option<&Tag>, fitting: &str, span: &Span, depth: usize) -> Result<()> {
        if let Some(tag) =
            tag.filter(|tag| tag.core_suffix() != Some(fitting) && tag.original() != "!")
        {
            return Err(self.unsupported(tag, span));
        }
        self.check_depth(depth + 1, span)?;
        self.spend(Weight { nodes: 1, text_bytes: 0 }, span)
    }

    /// Where a collection ends. The parser's span for a `]` or `}` may include a comment after it.
    fn end_of(&self, flow: bool, closing: &Span) -> usize {
        closing.start + usize::from(flow && self.text[closing.start..].starts_with([']', '}']))
    }

    fn list(&mut self, flow: bool, start: usize, depth: usize) -> Result<Built> {
        let (mut items, mut height) = (Vec::new(), 0);
        loop {
            let next = self.next()?;
            if matches!(next.0, Event::SequenceEnd { .. }) {
                let span = start..self.end_of(flow, &next.1);
                let node = Arc::new(Node { span, kind: Kind::List { flow, items } });
                return Ok(Built { node, height: height + 1, key: None });
            }
            let item = self.node(next, depth)?;
            height = height.max(item.height);
            items.push(item.node);
        }
    }

    fn map(&mut self, flow: bool, start: usize, depth: usize) -> Result<Built> {
        let (mut entries, mut height, mut seen) = (Vec::new(), 0, HashSet::new());
        loop {
            let next = self.next()?;
            if matches!(next.0, Event::MappingEnd { .. }) {
                let span = start..self.end_of(flow, &next.1);
                let node = Arc::new(Node { span, kind: Kind::Map { flow, entries } });
                return Ok(Built { node, height: height + 1, key: None });
            }
            let name = self.node(next, depth)?;
            let key_span = name.node.span.clone();
            let key = match (name.key, name.node.to_value()) {
                (Some(key), _) | (None, Value::String(key)) => key,
                _ => return Err(self.fault(key_span, "a key is a list or a mapping", "quote it")),
            };
            if !seen.insert(key.clone()) {
                let message = format!("duplicate key '{}'", crate::text::shorten(&key, 60));
                return Err(self.fault(key_span, message, "keep one of the two"));
            }
            let next = self.next()?;
            let value = self.node(next, depth)?;
            height = height.max(value.height);
            entries.push(Entry { key, key_span, value: value.node });
        }
    }
}
