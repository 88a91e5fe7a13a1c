//! Results as JSON text, with fixes and next steps in the tools' words.

use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::{Value, json};

use crate::Code;
use crate::ops::{NextStep, Summary};
use crate::text::{escape_in_json, is_hazard};
use crate::{Diagnostic, Error};

/// A report, with its warnings and what to do next.
pub(super) fn report(
    report: &impl Serialize,
    warnings: &[Diagnostic],
    next: Option<&str>,
) -> Value {
    let mut json = json!(report);
    if !warnings.is_empty() {
        json["warnings"] = warnings.iter().map(finding).collect();
    }
    if let Some(next) = next {
        json["next"] = next.into();
    }
    json
}

/// There is no `structuredContent`: a client may show that in place of the content, picture and all.
pub(super) fn success(json: &Value) -> CallToolResult {
    CallToolResult::success(vec![text(json)])
}

/// A result and not a protocol error, so that the agent reads it.
pub(super) fn failure(json: &Value) -> CallToolResult {
    CallToolResult::error(vec![text(json)])
}

/// Characters that a person watching would not see are spelt out.
fn text(json: &Value) -> ContentBlock {
    ContentBlock::text(escape_in_json(&json.to_string(), is_hazard))
}

pub(super) fn error(error: &Error) -> Value {
    let whole = Diagnostic::from(error.clone());
    let mut json =
        json!({ "ok": false, "code": error.code(), "error": error.message(), "fix": fix(&whole) });
    if !error.diagnostics().is_empty() {
        json["diagnostics"] = error.diagnostics().iter().map(finding).collect();
    }
    json
}

fn finding(found: &Diagnostic) -> Value {
    json!({ "code": found.code(), "message": found.summary(), "fix": fix(found) })
}

fn fix(found: &Diagnostic) -> Option<String> {
    let hint = found.hint.as_deref();
    let and = |more: &str| hint.map_or(more.to_owned(), |hint| format!("{hint}; {more}"));
    Some(match found.code {
        Code::NotFound | Code::NotAPersona => and("list_personas names the personas"),
        Code::Invalid | Code::Syntax if hint.is_none() => {
            "correct what is named, and call again".to_owned()
        }
        Code::SignatureBroken | Code::Unsigned => and("mint_persona signs it"),
        Code::KeyNotForThisFile => and("for an agent of your own, call write_persona with no file"),
        Code::KeyNotReused => "nothing, unless the user says that it is the same agent".to_owned(),
        Code::Unreachable => {
            and("URLs are fetched only if the user starts the server with --allow-network")
        }
        _ => hint?.to_owned(),
    })
}

pub(super) fn next_step(summary: &Summary) -> &'static str {
    match summary.next {
        NextStep::FixErrors => "mend each failed check with write_persona",
        NextStep::SignAgain => "if the change is yours, sign it again with mint_persona",
        NextStep::ReplaceRevokedKey => "tell the user that its key is revoked",
        NextStep::SignWithNamedKey | NextStep::Mint => "sign it with mint_persona",
        NextStep::RenderOrAdd { .. } | NextStep::Render => "see it with render_card",
    }
}
