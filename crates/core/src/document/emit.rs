//! Writes values as YAML that a 1.1 reader and a 1.2 reader both take the same way.

use serde::Serialize;
use serde_json::Value;

use crate::text::{escape_in_json, is_hazard};

/// Words that YAML 1.1 reads as booleans or null.
const RESERVED: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

/// From this length on, a key is written in YAML's explicit form, `? key`.
const LONGEST_IMPLICIT_KEY: usize = 1024;

/// A mapping as a YAML file.
pub fn yaml(value: &Value) -> String {
    value.as_object().into_iter().flatten().map(|(key, value)| entry(key, value, 0)).collect()
}

/// `key: value` at an indent, with its final newline.
pub fn entry(key: &str, value: &Value, indent: usize) -> String {
    let (key, body) = (string(key), after_colon(value, indent + 2));
    if key.len() < LONGEST_IMPLICIT_KEY {
        format!("{:indent$}{key}:{body}", "")
    } else {
        format!("{0:indent$}? {key}\n{0:indent$}:{body}", "")
    }
}

/// `- value` at an indent, with its final newline.
pub(super) fn item(value: &Value, indent: usize) -> String {
    let body = after_colon(value, indent + 2);
    let body = if body.starts_with('\n') { body.trim_start() } else { &body[1..] };
    format!("{:indent$}- {body}", "")
}

/// What follows a key's colon, when its children stand at `indent`.
pub(super) fn after_colon(value: &Value, indent: usize) -> String {
    let lines: String = match value {
        Value::Object(map) if !map.is_empty() => {
            map.iter().map(|(key, value)| entry(key, value, indent)).collect()
        }
        Value::Array(items) if !items.is_empty() => {
            items.iter().map(|value| item(value, indent)).collect()
        }
        Value::String(text) if suits_a_block(text) => {
            let lines: String =
                text.lines().map(|line| format!("{:indent$}{line}\n", "")).collect();
            return format!(" |-\n{lines}");
        }
        _ => return format!(" {}\n", inline(value)),
    };
    format!("\n{lines}")
}

/// A value on one line, outside any flow collection.
pub fn inline(value: &Value) -> String {
    match value {
        Value::String(text) => string(text),
        Value::Number(number) => {
            let text = number.to_string();
            // YAML 1.1 needs a point in the mantissa.
            if text.contains('.') { text } else { text.replace('e', ".0e") }
        }
        _ => json(value, None),
    }
}

/// JSON that is also YAML, on one line or with each level indented by `step`.
pub(super) fn json(value: &Value, step: Option<&str>) -> String {
    let Some(step) = step else {
        return escape_in_json(&value.to_string(), needs_escape);
    };
    let mut bytes = Vec::new();
    let formatter = serde_json::ser::PrettyFormatter::with_indent(step.as_bytes());
    value
        .serialize(&mut serde_json::Serializer::with_formatter(&mut bytes, formatter))
        .expect("writing JSON to memory cannot fail");
    escape_in_json(&String::from_utf8_lossy(&bytes), |c| c != '\t' && needs_escape(c))
}

fn string(text: &str) -> String {
    let plain = (text.starts_with(char::is_alphabetic)
        || text.starts_with("./")
        || text.starts_with("../"))
        && !text.ends_with(|c: char| c == ':' || c.is_whitespace())
        && !text.contains(": ")
        && !text.contains(" #")
        && !text.contains(needs_escape)
        && !RESERVED.iter().any(|word| text.eq_ignore_ascii_case(word))
        && !looks_like_exponent(text);
    if plain { text.to_owned() } else { json(&text.into(), None) }
}

/// Some YAML 1.1 readers take `e3` for a float.
fn looks_like_exponent(text: &str) -> bool {
    text.strip_prefix(['e', 'E']).is_some_and(|rest| rest.parse::<i64>().is_ok())
}

fn suits_a_block(text: &str) -> bool {
    text.contains('\n')
        && text
            .split('\n')
            .all(|line| !line.is_empty() && line == line.trim() && !line.contains(needs_escape))
}

fn needs_escape(c: char) -> bool {
    is_hazard(c) || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}
