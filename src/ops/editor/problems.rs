//! A draft's errors and warnings, each with its line in the text and its field in the form.

use serde::Serialize;
use serde_json::Value;

use super::edits::id_for;
use crate::Diagnostic;
use crate::diagnostic::{Code, abridged};
use crate::document::{Document, FieldIssue, FieldPart};
use crate::persona::text_at;

/// The standard requires these, and lets them be blank.
const NEEDED: [&str; 6] =
    ["name", "role", "behavior", "face.anchor", "voice.audio.base", "voice.written.sample"];

/// An error or a warning in a draft.
#[derive(Serialize)]
pub struct Problem {
    /// What is wrong, and where.
    #[serde(flatten)]
    pub diagnostic: Diagnostic,
    /// The dotted path of the value to correct, which may be absent from the text.
    pub field: String,
}

/// What is valid, and cannot be what someone who fills in a form wants.
pub(super) fn oversights(value: &Value) -> Vec<Diagnostic> {
    let is_blank = |path: &&str| {
        let pointer = format!("/{}", path.replace('.', "/"));
        value.pointer(&pointer).is_some_and(Value::is_string) && text_at(value, &pointer).is_none()
    };
    let empty = |path| Diagnostic::new(path, "is empty").with_hint("write something here");
    let mut found: Vec<Diagnostic> = NEEDED.into_iter().filter(is_blank).map(empty).collect();
    if value["face"]["ref"] == "" {
        found.push(empty("face.ref").with_hint("choose a picture, or write `generated`"));
    }
    let (starter, own) = (id_for(&Value::Null), id_for(&value["name"]));
    if value["id"] == starter && own != starter {
        let hint = format!("choose one for this agent, such as `{own}`");
        found.push(Diagnostic::new("id", "is still the starter's").with_hint(hint));
    }
    found
}

/// `document` is the parsed `text`, if it parses.
pub(super) fn placed(
    found: Vec<Diagnostic>,
    text: &str,
    document: Option<&Document>,
) -> Vec<Problem> {
    let place = |mut diagnostic: Diagnostic| {
        let field = field_of(&diagnostic, text);
        if let (None, Some(document)) = (&diagnostic.location, document) {
            diagnostic.location = location_of(&field, document);
        }
        Problem { diagnostic, field }
    };
    abridged(found).into_iter().map(place).collect()
}

fn field_of(diagnostic: &Diagnostic, text: &str) -> String {
    let Diagnostic { path, message, code, location, .. } = diagnostic;
    let missing =
        message.strip_prefix("missing required field '").and_then(|rest| rest.strip_suffix('\''));
    match (missing, code, location) {
        (Some(name), ..) if path.is_empty() => name.to_owned(),
        (Some(name), ..) => format!("{path}.{name}"),
        (_, Code::Syntax, Some(at)) => field_before(text, at.line, at.column).unwrap_or_default(),
        (_, Code::FileOutsideFolder, _) if path.is_empty() => "face.ref".to_owned(),
        _ => path.clone(),
    }
}

/// The field in which a syntax error stands: the last one of the text up to there.
fn field_before(text: &str, line: usize, column: usize) -> Option<String> {
    let mut lines = text.split_inclusive('\n');
    let above: String = lines.by_ref().take(line - 1).collect();
    let start: String = lines.next()?.chars().take(column - 1).collect();
    if !start.contains([':', '-']) {
        return None;
    }
    let document = Document::parse((above + &start).as_bytes()).ok()?;
    let (mut value, mut path) = (document.value(), String::new());
    loop {
        let (step, last) = match value {
            Value::Object(map) => {
                map.iter().next_back().map(|(key, last)| (format!(".{key}"), last))?
            }
            Value::Array(items) => {
                items.last().map(|last| (format!("[{}]", items.len() - 1), last))?
            }
            _ => return Some(path.trim_start_matches('.').to_owned()),
        };
        path.push_str(&step);
        value = last;
    }
}

fn location_of(field: &str, document: &Document) -> Option<crate::Location> {
    let path: Vec<String> =
        field.split(['.', '[', ']']).filter(|key| !key.is_empty()).map(str::to_owned).collect();
    document.value().get(path.first()?)?;
    let issue = FieldIssue { path, place: FieldPart::Key, message: String::new(), hint: None };
    document.locate(vec![issue]).pop()?.location
}
