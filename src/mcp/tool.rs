//! What every tool has: a name, a description, arguments, and an operation to run.

use std::sync::Arc;

use rmcp::handler::server::common::schema_for_type;
use rmcp::model::{self, CallToolResult, JsonObject, ToolAnnotations};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::reply;
use crate::ops::folder::Folder;
use crate::text::shorten;
use crate::{Error, Result};

pub(super) struct Tool {
    pub(super) name: &'static str,
    pub(super) description: &'static str,
    pub(super) effect: Effect,
    pub(super) schema: fn() -> Arc<JsonObject>,
    pub(super) run: fn(&Folder, JsonObject) -> Result<CallToolResult>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Reads,
    WritesCard,
    Signs,
    WritesPersonas,
    /// Signs a statement, which only a server that speaks as a persona may do.
    Speaks,
}

impl Tool {
    pub(super) fn describe(&self) -> model::Tool {
        let mut schema = JsonObject::clone(&(self.schema)());
        schema.remove("title");
        // Some clients refuse an object with no `properties`.
        schema.entry("properties").or_insert(json!({}));
        let hints = ToolAnnotations::new()
            .read_only(self.effect == Effect::Reads)
            .destructive(self.effect == Effect::WritesPersonas);
        model::Tool::new(self.name, self.description, schema).annotate(hints)
    }

    pub(super) fn changes_prompts(&self) -> bool {
        matches!(self.effect, Effect::Signs | Effect::WritesPersonas)
    }

    pub(super) fn call(&self, folder: &Folder, arguments: JsonObject) -> CallToolResult {
        (self.run)(folder, arguments).unwrap_or_else(|error| reply::failure(&reply::error(&error)))
    }
}

pub(super) fn parse<T: DeserializeOwned + rmcp::schemars::JsonSchema + 'static>(
    given: JsonObject,
) -> Result<T> {
    serde_json::from_value(given.into()).map_err(|cause| {
        let schema = schema_for_type::<T>();
        let taken = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
        let names: Vec<String> =
            taken.map(|(name, it)| format!("`{name}` ({})", it["type"])).collect();
        let hint = if names.is_empty() { "no arguments".to_owned() } else { names.join(", ") };
        Error::usage(format!("the arguments are wrong: {}", shorten(&cause.to_string(), 200)))
            .with_hint(format!("this tool takes {}", hint.replace('"', "")))
    })
}
