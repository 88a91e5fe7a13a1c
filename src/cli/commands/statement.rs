//! What `handshake`, `receipt` and `delegation` share: a signer, JSON in and JSON out.

use std::path::Path;

use serde_json::{Value, json};

use crate::cli::input::Input;
use crate::cli::report::{Exit, Format, Report};
use crate::cli::terminal::Text;
use crate::identity::keystore::Keystore;
use crate::system::encoding;
use crate::{Error, Result, SecretKey, limits};

#[derive(clap::Args)]
pub(super) struct Identity {
    /// Act as this persona, in place of the home's own identity
    #[arg(long = "as", global = true, value_name = "ID")]
    persona: Option<String>,
}

impl Identity {
    pub(super) fn key(&self) -> Result<SecretKey> {
        let store = Keystore::open()?;
        Ok(self.persona.as_ref().map_or_else(|| store.own(), |id| store.named(id))?.key)
    }

    /// Like [`Self::key`], for commands that must not create one.
    pub(super) fn existing_key(&self) -> Result<Option<SecretKey>> {
        (self.persona.is_some() || Keystore::open()?.own_path().exists())
            .then(|| self.key())
            .transpose()
    }
}

/// A verdict of no is `{"ok": false, "reason": …}` and exit 1.
pub(super) fn print(outcome: Result<Value>) -> Exit {
    let report = match outcome {
        Ok(json) => Report::new(Exit::verdict(json["ok"] != false), json, Text::new()),
        Err(error) if error.kind() == crate::ErrorKind::Rejected => Report::new(
            Exit::Negative,
            json!({ "ok": false, "reason": error.to_string() }),
            Text::new(),
        ),
        Err(error) => Report::failure(&error, None),
    };
    report.print(Format::Json)
}

fn read_text(path: &Path) -> Result<String> {
    encoding::text(&Input::new(path).read(limits::STATEMENTS)?)
        .map_err(|error| error.about(path.display()))
}

fn values(text: &str) -> serde_json::Result<Vec<Value>> {
    let mut all = Vec::new();
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value? {
            Value::Array(items) => all.extend(items),
            single => all.push(single),
        }
    }
    Ok(all)
}

/// One object, an array, or objects one after another.
pub(super) fn read_all(path: &Path) -> Result<Vec<Value>> {
    values(&read_text(path)?)
        .map_err(|cause| Error::syntax(format!("{}: not valid JSON: {cause}", path.display())))
}

/// Like [`read_all`], but a damaged record is `None` and costs no other.
pub(super) fn read_log(path: &Path) -> Result<Vec<Option<Value>>> {
    let text = read_text(path)?;
    if let Ok(all) = values(&text) {
        return Ok(all.into_iter().map(Some).collect());
    }
    // A record is one line, or several as we print it: indented, up to its closing brace.
    let mut records: Vec<String> = Vec::new();
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        match records.last_mut() {
            Some(open) if open.starts_with("{\n") && line.starts_with([' ', '}']) => {
                open.push_str(line);
            }
            _ => records.push(format!("{line}\n")),
        }
    }
    Ok(records.iter().map(|record| serde_json::from_str(record).ok()).collect())
}

pub(super) fn read_one(path: &Path) -> Result<Value> {
    let [only] = <[Value; 1]>::try_from(read_all(path)?).map_err(|all| {
        Error::syntax(format!(
            "{} holds {} JSON values, where one is expected",
            path.display(),
            all.len()
        ))
    })?;
    Ok(only)
}
