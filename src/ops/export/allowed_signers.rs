//! The list by which git and `ssh-keygen -Y verify` know each agent's key by its did.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::{Output, proven};
use crate::ops::{Context, Input, Inputs, Outcome, shown};
use crate::{Diagnostic, Did, Error, ErrorKind, Result};

/// The list that was made.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// No persona was left out.
    pub ok: bool,
    /// Always `allowed-signers`.
    pub to: &'static str,
    /// The personas on the list.
    pub signers: Vec<Signer>,
    /// The files whose personas are unsigned, broken or revoked.
    pub left_out: Vec<String>,
    /// The file that is written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub out: Option<String>,
    /// The list, when there is no file to write it to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content: Option<String>,
}

/// One persona on the list.
#[derive(Serialize)]
pub struct Signer {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The persona's id.
    pub id: String,
    /// The key's did.
    pub did: Did,
}

/// A persona that is unsigned, broken or revoked is left out, so that its key leaves the list.
/// A file that cannot be read stops it, since the list would lose a key by accident.
pub fn list(context: &Context, inputs: &Inputs, output: &Output) -> Result<Outcome<Report>> {
    let sources: Vec<&Path> = inputs.all.iter().filter_map(Input::path).collect();
    output.check(&sources)?;
    let (mut signers, mut left_out, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    for input in &inputs.all {
        let unreadable = |cause: Error| {
            Error::usage(format!(
                "no list is written, since {} cannot be used: {cause}",
                input.name()
            ))
        };
        let persona = input.persona_to_publish().map_err(unreadable)?;
        match proven(context, &persona) {
            Ok(did) => {
                signers.push(Signer { file: input.name(), id: persona.id().to_owned(), did })
            }
            Err(cause) if cause.kind() == ErrorKind::Rejected => {
                let cause = cause.with_fact("file", input.name());
                warnings
                    .push(Diagnostic::from(cause.about(format!("{} is left out", input.name()))));
                left_out.push(input.name());
            }
            Err(cause) => return Err(cause),
        }
    }
    let line_of = |signer: &Signer| Ok((signer.did.to_string(), line(&signer.did, &signer.id)?));
    let mut lines: Vec<(String, String)> = signers.iter().map(line_of).collect::<Result<_>>()?;
    lines.sort();
    let text: String = BTreeMap::from_iter(lines).into_values().collect();
    let bytes = output.deliver(context, text.into_bytes())?;
    let report = Report {
        ok: left_out.is_empty(),
        to: "allowed-signers",
        signers,
        left_out,
        out: output.file.as_deref().map(shown),
        content: bytes.and_then(|bytes| String::from_utf8(bytes).ok()),
    };
    Ok(Outcome::new(report, warnings))
}

/// The principal is the did, since anyone can give a persona any id.
fn line(did: &Did, id: &str) -> Result<String> {
    Ok(format!("{did} namespaces=\"git\" {} {id}\n", did.to_openssh()?))
}
