//! One file to import, decoded and parsed once for every format to look at.

use serde_json::Value;

use super::{apply, frontmatter, prose};
use crate::diagnostic::Code;
use crate::document::Document;
use crate::limits::{self, Size};
use crate::system::encoding;
use crate::{Error, Result};

/// Reads a file that a source names, from the source's own folder and nowhere else.
pub(super) type Neighbours<'a> = &'a dyn Fn(&str, Size) -> Result<Vec<u8>>;

/// Where a source came from, as far as formats care.
#[derive(Clone, Copy, Default)]
pub(super) struct SourceLocation<'a> {
    pub(super) file_name: &'a str,
    pub(super) folder_name: &'a str,
    /// Every folder above it, the nearest last.
    pub(super) folders: &'a [String],
    pub(super) url: Option<&'a str>,
    pub(super) neighbours: Option<Neighbours<'a>>,
}

pub(super) struct SourceFile<'a> {
    pub(super) place: SourceLocation<'a>,
    pub(super) bytes: &'a [u8],
    text: Result<String>,
    /// The frontmatter if there is any, else the whole file, as JSON or YAML.
    data: Result<Value>,
}

impl<'a> SourceFile<'a> {
    pub(super) fn new(bytes: &'a [u8], place: SourceLocation<'a>) -> Self {
        let exact = decode(bytes, place.file_name);
        let text = exact.as_deref().map(prose::unpasted).map_err(Error::clone);
        // A whole file is parsed exactly as it is, since it may carry a signed persona.
        let data =
            exact.and_then(|exact| match text.as_deref().ok().and_then(frontmatter::split) {
                Some((front, _)) => structured(front),
                None => structured(&exact),
            });
        Self { place, bytes, text, data }
    }

    pub(super) fn text(&self) -> Result<&str> {
        self.text.as_deref().map_err(Error::clone)
    }

    pub(super) fn data(&self) -> Result<&Value> {
        self.data.as_ref().map_err(Error::clone)
    }

    /// The data for sniffing, which is null if it does not parse.
    pub(super) fn shape(&self) -> &Value {
        self.data.as_ref().unwrap_or(&Value::Null)
    }

    /// The frontmatter and the Markdown below it.
    pub(super) fn parts(&self) -> Option<(&str, &str)> {
        frontmatter::split(self.text.as_ref().ok()?)
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.place.file_name.eq_ignore_ascii_case(name)
    }

    /// Whether it is in the `agents` folder of a tool, such as `.cursor`.
    pub(super) fn is_under(&self, tool_folder: &str) -> bool {
        self.place
            .folders
            .windows(2)
            .any(|pair| pair[0] == tool_folder && pair[1].starts_with("agent"))
    }

    pub(super) fn has_extension(&self, wanted: &[&str]) -> bool {
        let extension = self.place.file_name.rsplit_once('.').map_or("", |(_, end)| end);
        wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(extension))
    }

    /// The file's name without its extension, else its folder's name.
    pub(super) fn stem(&self) -> &str {
        let SourceLocation { file_name, folder_name, .. } = self.place;
        let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
        [stem, folder_name].into_iter().find(|name| !name.is_empty()).unwrap_or("agent")
    }

    pub(super) fn neighbour(&self, name: &str, limit: Size) -> Result<Vec<u8>> {
        let read = self.place.neighbours.ok_or_else(|| Error::io("the source has no folder"))?;
        read(name, limit)
    }

    pub(super) fn neighbour_text(&self, name: &str) -> Result<String> {
        text_of(&self.neighbour(name, limits::IMPORT)?, name)
    }

    /// Empty if there is no such file. One that is there must be readable text.
    pub(super) fn optional_neighbour_text(&self, name: &str) -> Result<String> {
        // Servers have many ways to say that they lack a file.
        let is_on_disk = self.place.neighbours.is_some() && self.place.url.is_none();
        match self.neighbour(name, limits::IMPORT) {
            Err(cause) if !is_on_disk || cause.cause() == Code::NotFound => Ok(String::new()),
            read => text_of(&read?, name),
        }
    }
}

fn text_of(neighbour: &[u8], name: &str) -> Result<String> {
    decode(neighbour, name).map(|text| prose::unpasted(&text)).map_err(|error| error.about(name))
}

/// A block that `apply` wrote came from the persona, and is no part of the source.
fn decode(bytes: &[u8], file_name: &str) -> Result<String> {
    Ok(apply::without_blocks(encoding::text(bytes)?, file_name).replace("\r\n", "\n"))
}

fn structured(text: &str) -> Result<Value> {
    let yaml = || {
        Document::parse_within(text.as_bytes(), limits::IMPORT_EXPANSION).map(Document::into_value)
    };
    if ["{", "[", "//", "/*"].iter().any(|start| text.trim_start().starts_with(start)) {
        // YAML is no way round JSON's limits.
        encoding::check_json(text)?;
        // YAML would take a comment for the start of the next key.
        let mut stripped = text.to_owned();
        let json = json_strip_comments::strip(&mut stripped).map_or(text, |()| &stripped);
        encoding::json(json.as_bytes()).or_else(|fault| yaml().map_err(|_| fault))
    } else {
        yaml()
    }
}

/// A string that is not blank, or a number, as text.
pub(super) fn scalar(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => {
            Some(prose::unpasted(text).trim().to_owned()).filter(|text| !text.is_empty())
        }
        Value::Number(number) => number.as_f64().map(|number| number.to_string()),
        _ => None,
    }
}

/// A number that is not negative, whether or not it is quoted.
pub(super) fn amount(value: &Value) -> Option<f64> {
    scalar(value)?.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0)
}

/// The first of `keys` that holds a scalar.
pub(super) fn first_scalar(object: &Value, keys: &[&str]) -> Option<String> {
    keys.iter().find_map(|&key| scalar(&object[key]))
}

pub(super) fn required(object: &Value, key: &str) -> Result<String> {
    scalar(&object[key]).ok_or_else(|| {
        let fault =
            if object[key].is_null() { "is missing" } else { "must be text, and not blank" };
        Error::syntax(format!("'{key}' {fault}"))
    })
}

/// Whether a member of a list or a map is named only to be turned off.
pub(super) fn is_switched_off(member: &Value) -> bool {
    let is_no = |value: &Value| {
        let words = ["false", "no", "off", "deny", "denied", "disabled"];
        *value == false || value.as_str().is_some_and(|text| words.contains(&&*text.to_lowercase()))
    };
    is_no(member) || is_no(&member["enabled"]) || member["disabled"] == true
}

/// The names in a list, the keys of a map, or the parts of a comma-separated string. Members that
/// are switched off are left out.
pub(super) fn names(value: &Value) -> Vec<String> {
    match value {
        Value::Array(items) => items
            .iter()
            .filter(|item| !item.is_object() || !is_switched_off(item))
            .filter_map(|item| scalar(item).or_else(|| first_scalar(item, &["name", "id"])))
            .collect(),
        Value::Object(map) => {
            let named = map.iter().filter(|(key, item)| *key != "$ref" && !is_switched_off(item));
            named.map(|(key, _)| key.clone()).collect()
        }
        Value::String(text) => {
            // `Agent(reviewer, tester)` is one tool.
            let mut depth = 0_usize;
            let parts = text.split(|c| {
                depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
                c == ',' && depth == 0
            });
            parts.map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect()
        }
        _ => Vec::new(),
    }
}

/// The members of a list or a map, each with its key if it has one.
pub(super) fn members(value: &Value) -> Vec<(Option<&str>, &Value)> {
    match value {
        Value::Array(items) => items.iter().map(|item| (None, item)).collect(),
        Value::Object(map) => map.iter().map(|(key, item)| (Some(key.as_str()), item)).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn has_any(object: &Value, keys: &[&str]) -> bool {
    keys.iter().any(|&key| object.get(key).is_some())
}
