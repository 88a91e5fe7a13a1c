//! Which parts of an A2A AgentCard its signature covers.
//!
//! The official SDKs read a card into version 1.0's types, and sign what is left once empty and
//! default values are dropped. Whatever they drop can be changed without breaking the signature.

use serde_json::{Map, Value};

use self::Shape::{Any, Fields, Flag, List, Named, OneOf, OptionalFlag, Text};
use crate::text::shorten;

#[derive(Clone, Copy)]
enum Shape {
    Text,
    /// False is the same as absent.
    Flag,
    OptionalFlag,
    List(&'static Shape),
    /// An object whose keys the card's author chose.
    Named(&'static Shape),
    Fields(&'static [(&'static str, Shape)]),
    /// Like `Fields`, but a field has meaning by being present, even if it is empty.
    OneOf(&'static [(&'static str, Shape)]),
    Any,
}

const TEXTS: Shape = List(&Text);
const REQUIREMENTS: Shape = List(&Fields(&[("schemes", Named(&Fields(&[("list", TEXTS)])))]));

const CARD: Shape = Fields(&[
    ("name", Text),
    ("description", Text),
    ("supportedInterfaces", List(&INTERFACE)),
    ("provider", Fields(&[("url", Text), ("organization", Text)])),
    ("version", Text),
    ("documentationUrl", Text),
    ("capabilities", CAPABILITIES),
    ("securitySchemes", Named(&SCHEME)),
    ("securityRequirements", REQUIREMENTS),
    ("defaultInputModes", TEXTS),
    ("defaultOutputModes", TEXTS),
    ("skills", List(&SKILL)),
    ("iconUrl", Text),
]);
const INTERFACE: Shape = Fields(&[
    ("url", Text),
    ("protocolBinding", Text),
    ("tenant", Text),
    ("protocolVersion", Text),
]);
const CAPABILITIES: Shape = Fields(&[
    ("streaming", OptionalFlag),
    ("pushNotifications", OptionalFlag),
    ("extensions", List(&EXTENSION)),
    ("extendedAgentCard", OptionalFlag),
]);
const EXTENSION: Shape =
    Fields(&[("uri", Text), ("description", Text), ("required", Flag), ("params", Named(&Any))]);
const SKILL: Shape = Fields(&[
    ("id", Text),
    ("name", Text),
    ("description", Text),
    ("tags", TEXTS),
    ("examples", TEXTS),
    ("inputModes", TEXTS),
    ("outputModes", TEXTS),
    ("securityRequirements", REQUIREMENTS),
]);

const ABOUT: (&str, Shape) = ("description", Text);
const SCHEME: Shape = OneOf(&[
    ("apiKeySecurityScheme", Fields(&[ABOUT, ("location", Text), ("name", Text)])),
    ("httpAuthSecurityScheme", Fields(&[ABOUT, ("scheme", Text), ("bearerFormat", Text)])),
    ("oauth2SecurityScheme", Fields(&[ABOUT, ("flows", FLOWS), ("oauth2MetadataUrl", Text)])),
    ("openIdConnectSecurityScheme", Fields(&[ABOUT, ("openIdConnectUrl", Text)])),
    ("mtlsSecurityScheme", Fields(&[ABOUT])),
]);

const AUTHORIZE: (&str, Shape) = ("authorizationUrl", Text);
const TOKEN: (&str, Shape) = ("tokenUrl", Text);
const REFRESH: (&str, Shape) = ("refreshUrl", Text);
const SCOPES: (&str, Shape) = ("scopes", Named(&Text));
const FLOWS: Shape = OneOf(&[
    ("authorizationCode", Fields(&[AUTHORIZE, TOKEN, REFRESH, SCOPES, ("pkceRequired", Flag)])),
    ("clientCredentials", Fields(&[TOKEN, REFRESH, SCOPES])),
    ("implicit", Fields(&[AUTHORIZE, REFRESH, SCOPES])),
    ("password", Fields(&[TOKEN, REFRESH, SCOPES])),
    ("deviceCode", Fields(&[("deviceAuthorizationUrl", Text), TOKEN, REFRESH, SCOPES])),
]);

/// A card without its signatures, split into the parts that a signature covers and the rest.
pub struct Coverage {
    pub covered: Value,
    /// The path of each part that says something, and is not covered.
    pub uncovered: Vec<String>,
}

impl Coverage {
    pub fn of(card: &Value) -> Self {
        let mut walk = Walk::default();
        Self { covered: walk.card(card), uncovered: walk.uncovered }
    }
}

/// The card without signatures and without empty or default values. Security settings keep their
/// empty values, since a requirement with no scopes is still a requirement.
///
/// Refuses a card that the official SDKs would convert or refuse while reading it, since they would
/// then reject its signature.
pub(super) fn tidied(card: &Value) -> crate::Result<Value> {
    let mut walk = Walk { keeps_uncovered: true, ..Walk::default() };
    let tidied = walk.card(card);
    walk.misread.map_or(Ok(tidied), |fault| {
        Err(crate::Error::usage(fault)
            .with_hint("correct it, or A2A's SDKs will reject the signature"))
    })
}

#[derive(Default)]
struct Walk {
    keeps_uncovered: bool,
    uncovered: Vec<String>,
    /// The first part that an SDK would convert or refuse. This walk leaves that part uncovered.
    misread: Option<String>,
}

impl Walk {
    fn card(&mut self, card: &Value) -> Value {
        let mut card = card.clone();
        crate::document::remove(&mut card, &["signatures"]);
        self.value(&card, CARD, "").unwrap_or_else(|| Map::new().into())
    }

    /// The value with its empty and default parts dropped; `None` if nothing is left.
    fn value(&mut self, value: &Value, shape: Shape, path: &str) -> Option<Value> {
        let left = match (shape, value) {
            (_, Value::Null) | (Flag, Value::Bool(false)) => return None,
            (Text | Any, Value::String(_))
            | (Flag | OptionalFlag | Any, Value::Bool(_))
            | (Any, Value::Number(_)) => value.clone(),
            (List(_) | Any, Value::Array(items)) => {
                let shape = if let List(item) = shape { *item } else { Any };
                let item = |(at, item)| self.entry(item, shape, &format!("{path}[{at}]"));
                items.iter().enumerate().filter_map(item).collect()
            }
            (Named(_) | Fields(_) | OneOf(_) | Any, Value::Object(members)) => {
                if let OneOf(kinds) = shape
                    && kinds.iter().filter(|(kind, _)| !value[kind].is_null()).count() > 1
                {
                    self.misread.get_or_insert_with(|| format!("{path} may hold only one kind"));
                }
                let member = |(name, value): (&String, _)| {
                    Some((name.clone(), self.member(name, value, shape, path)?))
                };
                Value::Object(members.iter().filter_map(member).collect())
            }
            _ => {
                self.misread.get_or_insert_with(|| format!("{path} has the wrong type"));
                return self.leave_uncovered(value, path);
            }
        };
        (!is_empty(&left)).then_some(left)
    }

    fn member(&mut self, name: &str, value: &Value, parent: Shape, path: &str) -> Option<Value> {
        // Shorten the path: the card's author chose the name, and every path below repeats it.
        let dot = if path.is_empty() { "" } else { "." };
        let path = &shorten(&format!("{path}{dot}{}", shorten(name, 60)), 200);
        match parent {
            Fields(known) | OneOf(known) => match known.iter().find(|(known, _)| *known == name) {
                Some(&(_, shape)) if matches!(parent, Fields(_)) => self.value(value, shape, path),
                Some(&(_, shape)) => self.entry(value, shape, path),
                None => {
                    if let Some((meant, _)) = known.iter().find(|(it, _)| snake_case(it) == name) {
                        self.misread.get_or_insert_with(|| format!("{path} must be spelt {meant}"));
                    }
                    self.leave_uncovered(value, path)
                }
            },
            Named(shape) => self.entry(value, *shape, path),
            _ => self.entry(value, Any, path),
        }
    }

    /// Like [`Self::value`], for a value whose mere presence has meaning, such as a list item. If
    /// such a value is dropped, its path is reported as uncovered.
    fn entry(&mut self, value: &Value, shape: Shape, path: &str) -> Option<Value> {
        let before = self.uncovered.len();
        self.value(value, shape, path).or_else(|| {
            self.uncovered.truncate(before);
            self.uncovered.push(path.to_owned());
            let is_security = path.starts_with("security")
                || path.starts_with("skills[") && path.contains("].securityRequirements");
            (self.keeps_uncovered && is_security).then(|| value.clone())
        })
    }

    fn leave_uncovered(&mut self, value: &Value, path: &str) -> Option<Value> {
        self.uncovered.push(path.to_owned());
        (self.keeps_uncovered && !is_empty(value)).then(|| value.clone())
    }
}

/// A field's name in snake case, which the SDKs also accept: `iconUrl` gives `icon_url`.
fn snake_case(name: &str) -> String {
    let words = |c: char| c.is_ascii_uppercase().then_some('_').into_iter().chain(c.to_lowercase());
    name.chars().flat_map(words).collect()
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        Value::Bool(_) | Value::Number(_) => false,
    }
}
