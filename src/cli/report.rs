//! What a command has to say about one input, in text and in JSON.

use std::process::ExitCode;

use serde_json::{Value, json};

use super::terminal::{self, BAD, Text};
use crate::{Diagnostic, Error, ErrorKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Json,
}

/// In order, so that the worst of several is the largest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exit {
    Success,
    Negative,
    Failure,
}

impl Exit {
    pub(super) fn verdict(ok: bool) -> Self {
        if ok { Self::Success } else { Self::Negative }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

pub(super) struct Report {
    pub(super) exit: Exit,
    pub(super) json: Value,
    /// For stdout.
    pub(super) text: Text,
    /// For stderr, in text mode only.
    complaint: Text,
    /// For stderr, in both modes.
    warnings: Vec<Diagnostic>,
    pub(super) file: Option<String>,
}

impl Report {
    pub(super) fn new(exit: Exit, json: Value, text: Text) -> Self {
        Self { exit, json, text, complaint: Text::new(), warnings: Vec::new(), file: None }
    }

    pub(super) fn success(json: Value, text: Text) -> Self {
        Self::new(Exit::Success, json, text)
    }

    /// Adds warnings, which JSON also lists under `warnings`.
    pub(super) fn warn(mut self, warnings: impl IntoIterator<Item = Diagnostic>) -> Self {
        self.warnings.extend(warnings);
        self.json["warnings"] = self.warnings.iter().map(ToString::to_string).collect();
        self
    }

    pub(super) fn failure(error: &Error, file: Option<&str>) -> Self {
        let faults = error.faults();
        let mut json = json!({ "ok": false });
        if let Some(file) = file {
            json["file"] = file.into();
        }
        json["error"] = error.to_string().into();
        json["errors"] = faults.iter().map(ToString::to_string).collect();
        json["diagnostics"] = json!(faults);
        let is_verdict = matches!(error.kind(), ErrorKind::Invalid | ErrorKind::Rejected);
        let exit = if is_verdict { Exit::Negative } else { Exit::Failure };
        let complaint = faults
            .iter()
            .fold(Text::new(), |text, fault| text.diagnostic(BAD, "error", file, fault));
        Self { complaint, ..Self::new(exit, json, Text::new()) }
    }

    /// A failure whose errors are the command's result, and so go to stdout.
    pub(super) fn invalid(error: &Error, file: &str) -> Self {
        let failure = Self::failure(error, Some(file));
        let count = crate::text::count(error.faults().len(), "error");
        let text = Text::verdict(false, "FAIL")
            .plain(format!("{file} — {count}"))
            .end()
            .append(&failure.complaint);
        Self::new(Exit::Negative, failure.json, text)
    }

    pub(super) fn print_stderr(&self, format: Format) {
        terminal::warn(self.file.as_deref(), &self.warnings);
        if format == Format::Text {
            terminal::err(self.complaint.as_str());
        }
    }

    pub(super) fn print(self, format: Format) -> Exit {
        match format {
            Format::Text => terminal::out(self.text.as_str()),
            Format::Json => {
                terminal::out_bytes(format!("{}\n", terminal::json(&self.json)).as_bytes())
            }
        }
        self.print_stderr(format);
        self.exit
    }
}
