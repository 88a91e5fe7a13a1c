//! What JavaScript gets back: a report or a failure as JSON, and perhaps a file.

use openagent::ops::{Outcome, Wanted, in_memory, verify};
use openagent::{Card, Diagnostic, Error, Verdict};
use serde::Serialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(getter_with_clone)]
pub struct Answer {
    /// `report` or `failure`, the URLs that were `wanted`, and the `fonts` that were lacking.
    pub json: String,
    pub bytes: Option<Vec<u8>>,
}

impl Answer {
    pub(crate) fn new(outcome: Result<Done, Failure>, wanted: Vec<Wanted>) -> Self {
        let (mut json, bytes) = match outcome {
            Ok(Done { report, bytes }) => (json!({ "report": report, "wanted": wanted }), bytes),
            Err(failure) => (json!({ "failure": failure, "wanted": wanted }), None),
        };
        json["fonts"] = json!(in_memory::large_fonts::lacked());
        Self { json: json.to_string(), bytes }
    }
}

pub(crate) struct Done {
    pub(crate) report: Value,
    pub(crate) bytes: Option<Vec<u8>>,
}

impl Done {
    pub(crate) fn report(report: impl Serialize) -> Self {
        Self { report: json!(report), bytes: None }
    }

    pub(crate) fn outcome(Outcome { report, warnings }: Outcome<impl Serialize>) -> Self {
        let mut done = Self::report(report);
        done.report["warnings"] = json!(warnings);
        done
    }

    pub(crate) fn card(Outcome { report: card, warnings }: Outcome<Card>) -> Self {
        let report = json!({ "width": card.width, "height": card.height, "frames": card.frames });
        Self { bytes: Some(card.bytes), ..Self::outcome(Outcome { report, warnings }) }
    }
}

#[derive(Serialize)]
pub(crate) struct Failure {
    code: &'static str,
    message: String,
    hint: Option<String>,
    diagnostics: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
}

impl Failure {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { code: "usage", message, hint: None, diagnostics: Vec::new(), verdict: None }
    }

    /// The input is at fault, and not the call.
    pub(crate) fn of_file(error: Error) -> Self {
        Self { verdict: Some(verify::verdict_of(&error)), ..error.into() }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self {
            code: error.code(),
            message: error.message().to_owned(),
            hint: error.hint().map(str::to_owned),
            diagnostics: error.diagnostics().to_vec(),
            verdict: None,
        }
    }
}
