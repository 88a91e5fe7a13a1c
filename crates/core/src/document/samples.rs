//! Seeded values, and files that hold them in every style that people write.

use fastrand::Rng;
use serde_json::{Map, Value, json};

use super::emit;

#[rustfmt::skip]
const WORDS: [&str; 56] = [
    "tide", "low water", "Café", "星野", "مساعد", "🦉", "10:00", "no", "Yes", "2026-05-30", "010", "0x1F",
    "1e3", "e3", "1_000", "~", "null", "true", ".inf", "", " ", "\n", "\n", "\n\n", "\t", "\r", ": ", ":",
    " #", "#", "- ", "-", "? ", "---", "...", "[", "]", "{", "}", ",", "&a", "*a", "!", "|", ">", "%", "'",
    "\"", "\\", "<<", "\u{1b}", "\u{85}", "\u{a0}", "\u{2028}", "\u{feff}", "./",
];

pub fn text(rng: &mut Rng) -> String {
    let choices = if rng.bool() { 6 } else { WORDS.len() };
    (0..rng.usize(1..4)).map(|_| WORDS[rng.usize(..choices)]).collect()
}

pub fn object(rng: &mut Rng, depth: usize) -> Value {
    (0..rng.usize(1..5)).map(|_| (text(rng), value(rng, depth))).collect()
}

pub fn value(rng: &mut Rng, depth: usize) -> Value {
    match rng.usize(..if depth == 0 { 7 } else { 12 }) {
        0 => rng.choice([json!(null), json!(true), json!([]), json!({})]).unwrap(),
        1 => rng.choice([json!(7), json!(-0.5), json!(1e21), json!(1.5e-7)]).unwrap(),
        2 => format!("first line\nsecond line{}", "\n".repeat(rng.usize(..3))).into(),
        3..7 => text(rng).into(),
        7..9 => (0..rng.usize(1..5)).map(|_| value(rng, depth - 1)).collect(),
        _ => object(rng, depth - 1),
    }
}

fn child(pointer: &str, key: &str) -> String {
    format!("{pointer}/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// The JSON pointer of everything inside a value.
pub(crate) fn pointers(value: &Value, from: &str) -> Vec<String> {
    let children: Vec<(String, &Value)> = match value {
        Value::Object(map) => map.iter().map(|(key, value)| (child(from, key), value)).collect(),
        Value::Array(items) => {
            items.iter().zip(0..).map(|(item, i)| (format!("{from}/{i}"), item)).collect()
        }
        _ => Vec::new(),
    };
    children.into_iter().flat_map(|(at, value)| [pointers(value, &at), vec![at]].concat()).collect()
}

pub struct File {
    pub text: String,
    pub is_json: bool,
    /// Each comment, after the pointer of the value that it is about.
    pub(crate) comments: Vec<(String, String)>,
}

pub fn file(rng: &mut Rng, value: &Value) -> File {
    let mut writer = Writer { rng, comments: Vec::new() };
    let is_json = writer.one_in(5);
    let mut text = if is_json {
        emit::json(value, writer.rng.choice([None, Some("  "), Some("\t")]).unwrap()) + "\n"
    } else {
        let opening =
            writer.rng.choice(["", "", "---\n", "%YAML 1.2\n---\n", "# top\n\n"]).unwrap();
        let body = match (writer.one_in(8), writer.one_in(8)) {
            (true, _) => writer.flow(value) + "\n",
            (_, indented) => writer.map(value.as_object().unwrap(), "", usize::from(indented) * 2),
        };
        let closing = writer.rng.choice(["", "", "...\n", "# end\n", "... # end\n"]).unwrap();
        format!("{opening}{body}{closing}")
    };
    // The final line break may belong to a block scalar.
    if writer.one_in(4) && !text.ends_with("\n\n") && !text.ends_with("second line\n") {
        text.pop();
    }
    if writer.one_in(4) {
        text = text.replace('\n', "\r\n");
    }
    File { text, is_json, comments: writer.comments }
}

struct Writer<'a> {
    rng: &'a mut Rng,
    comments: Vec<(String, String)>,
}

impl Writer<'_> {
    fn one_in(&mut self, n: usize) -> bool {
        self.rng.usize(..n) == 0
    }

    /// Sometimes a comment between `lead` and `end`, and otherwise nothing.
    fn comment(&mut self, pointer: &str, lead: &str, end: &str) -> String {
        if !self.one_in(4) {
            return String::new();
        }
        let comment = format!("# note {}: [kept]", self.comments.len());
        self.comments.push((pointer.to_owned(), comment.clone()));
        format!("{lead}{comment}{end}")
    }

    fn scalar(&mut self, value: &Value) -> String {
        match (self.rng.usize(..4), value.as_str()) {
            (0, _) => emit::json(value, None),
            (1, Some(text)) if !text.contains(|c| crate::text::is_hazard(c) || c == '\u{feff}') => {
                format!("'{}'", text.replace('\'', "''"))
            }
            _ => emit::inline(value),
        }
    }

    fn flow(&mut self, value: &Value) -> String {
        let (parts, open, close): (Vec<String>, _, _) = match value {
            Value::Object(map) if !map.is_empty() => {
                let pair = |(key, value): (&String, _)| {
                    format!("{}: {}", self.flow(&key.as_str().into()), self.flow(value))
                };
                (map.iter().map(pair).collect(), "{ ", " }")
            }
            Value::Array(items) if !items.is_empty() => {
                (items.iter().map(|item| self.flow(item)).collect(), "[", "]")
            }
            Value::String(text) if text.contains([',', '[', ']', '{', '}']) => {
                return emit::json(value, None);
            }
            _ => return self.scalar(value),
        };
        format!("{open}{}{}{close}", parts.join(", "), if self.one_in(5) { "," } else { "" })
    }

    fn map(&mut self, map: &Map<String, Value>, pointer: &str, indent: usize) -> String {
        let margin = " ".repeat(indent);
        let entry = |(key, value): (&String, &Value)| {
            let at = child(pointer, key);
            let above = self.comment(&at, &margin, "\n");
            let key = self.scalar(&key.as_str().into());
            format!("{above}{margin}{key}:{}", self.block(value, &at, indent, true))
        };
        map.iter().map(entry).collect()
    }

    fn list(&mut self, items: &[Value], pointer: &str, indent: usize) -> String {
        let margin = " ".repeat(indent);
        let item = |(index, value): (usize, &Value)| {
            let at = format!("{pointer}/{index}");
            let above = self.comment(&at, &margin, "\n");
            match value.as_object().filter(|map| !map.is_empty() && self.rng.bool()) {
                Some(map) => {
                    format!("{above}{margin}- {}", &self.map(map, &at, indent + 2)[indent + 2..])
                }
                None => format!("{above}{margin}-{}", self.block(value, &at, indent, false)),
            }
        };
        items.iter().enumerate().map(item).collect()
    }

    /// What follows a colon or a dash that stands at `indent`.
    fn block(&mut self, value: &Value, at: &str, indent: usize, after_key: bool) -> String {
        let inner = indent + self.rng.usize(1..5);
        let margin = " ".repeat(inner);
        let anchor = if self.one_in(12) { " &mark" } else { "" };
        let comment = self.comment(at, "  ", "");
        let gap = if self.one_in(6) { "\n" } else { "" };
        match value {
            Value::Object(map) if !map.is_empty() && !self.one_in(4) => {
                format!("{anchor}{comment}\n{}", self.map(map, at, inner))
            }
            Value::Array(items) if !items.is_empty() && !self.one_in(4) => {
                let inner = if after_key && self.rng.bool() { indent } else { inner };
                format!("{anchor}{comment}\n{}", self.list(items, at, inner))
            }
            Value::Object(_) | Value::Array(_) if self.one_in(3) => {
                let lines = emit::json(value, Some("  ")).replace('\n', &format!("\n{margin}"));
                format!("{anchor} {lines}{comment}\n{gap}")
            }
            Value::Object(_) | Value::Array(_) => {
                format!("{anchor} {}{comment}\n{gap}", self.flow(value))
            }
            Value::String(text) if text.starts_with("first line\n") && !self.one_in(4) => {
                let (chomp, end) = match text.len() - text.trim_end().len() {
                    0 => ("-", gap),
                    1 => ("", gap),
                    _ => ("+", "\n"),
                };
                let (style, between) = if self.rng.bool() { ('|', "\n") } else { ('>', "\n\n") };
                format!(
                    "{anchor} {style}{chomp}{comment}\n{margin}first line{between}{margin}second line\n{end}"
                )
            }
            Value::String(text) if text == "low water" && self.rng.bool() => {
                format!("{anchor} low\n{margin}water{comment}\n{gap}")
            }
            Value::Null if self.rng.bool() => format!("{anchor}{comment}\n{gap}"),
            _ => format!("{anchor} {}{comment}\n{gap}", self.scalar(value)),
        }
    }
}
