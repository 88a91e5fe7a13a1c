//! What `sync` has to do, in words. A dry run lists these steps, and a check calls them drift.

use serde::Serialize;
use serde_json::Value;

use super::members::Member;
use crate::ops::shown;
use crate::text::{one_line, shorten};
use crate::{Error, Persona};

/// A kind of step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Action {
    /// Write the persona of a new agent.
    Import,
    /// Change a persona, to follow its source or the team's file.
    Update,
    /// Give a persona the new id of its source.
    Rename,
    /// Sign a persona with its own key.
    Sign,
    /// Have the organisation vouch for an agent.
    Attest,
    /// A signature is needed, and its key is not at hand.
    Await,
    /// A source's tools or limits changed, and the persona has an edit of yours in the same field.
    Resolve,
    /// Someone must change a file before `sync` can vouch for it. The reason says how.
    Mend,
    /// Add or update a persona's block in a prompt.
    Apply,
    /// Keep a signed version in the cast's history.
    Record,
    /// Delete an earlier version from the history and the site.
    Withdraw,
    /// Write or remove a file of the site, or the organisation's document.
    Publish,
}

/// One thing that `sync` does.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What kind of step it is.
    pub action: Action,
    /// The agent that it is for, if it is for one.
    pub id: Option<String>,
    /// The file that it concerns.
    pub file: String,
    /// Why it is needed.
    pub reason: String,
    /// For a signature: each field that is not as it was last signed, with its new value.
    pub fields: Vec<String>,
}

impl Step {
    pub(super) fn on_file(action: Action, file: String, reason: impl Into<String>) -> Self {
        Self { action, id: None, file, reason: reason.into(), fields: Vec::new() }
    }

    pub(super) fn to_mend(member: &Member, file: String, cause: &Error) -> Self {
        let reason = format!(
            "{}{}",
            cause.message(),
            cause.hint().map(|hint| format!("; {hint}")).unwrap_or_default()
        );
        Self { file, ..Self::new(Action::Mend, member, reason) }
    }

    pub(super) fn new(action: Action, member: &Member, reason: impl Into<String>) -> Self {
        Self {
            id: Some(member.id().to_owned()),
            ..Self::on_file(action, shown(&member.path), reason)
        }
    }
}

/// The steps that change a member's file before it is signed.
pub(super) fn of_persona(member: &Member) -> Vec<Step> {
    let step = |action, reason: String| Step::new(action, member, reason);
    let (updated, kept) =
        member.import.as_ref().map_or((&[][..], &[][..]), |it| (&it.updated, &it.kept));
    let mut steps = Vec::new();
    match &member.was {
        None => steps.push(step(Action::Import, "it is a new agent, with no persona".to_owned())),
        Some(was) if was.id() != member.id() => {
            steps.push(step(Action::Rename, format!("it was '{}'", was.id())))
        }
        Some(_) if !updated.is_empty() => {
            let source = member.source.as_deref().unwrap_or("its source");
            steps.push(step(
                Action::Update,
                format!("{source} has changed: {}", updated.join(", ")),
            ));
        }
        Some(was) if was.value() != member.persona.value() => {
            steps.push(step(Action::Update, "it lacks a setting of the team's".to_owned()));
        }
        Some(_) => {}
    }
    for field in kept.iter().filter(|field| field.starts_with("capabilities.")) {
        steps.push(step(
            Action::Resolve,
            format!("its source changed {field}, and the persona has another edit there"),
        ));
    }
    steps
}

/// Each field of the member's persona that is not as in `earlier`, as `path: value`.
pub(super) fn changed_fields(earlier: Option<&Persona>, member: &Member) -> Vec<String> {
    let mut lines = Vec::new();
    compare("", earlier.map_or(&Value::Null, Persona::value), member.persona.value(), &mut lines);
    // A digest tells a reader nothing, so this names the file to read.
    let pin = lines.iter_mut().find(|line| line.starts_with("prompt_sha256: "));
    if let Some((line, source)) = pin.zip(member.source.as_ref()) {
        *line = format!("prompt: all that {source} defines now");
    }
    lines
}

fn compare(path: &str, was: &Value, now: &Value, lines: &mut Vec<String>) {
    // Signing writes these, and they say nothing to a reader.
    const UNSHOWN: [&str; 6] =
        ["openagent", "signature", "signed_at", "key", "verification", "imported"];
    if was == now {
        return;
    } else if !now.is_object() && !was.is_object() {
        let words = match now {
            Value::Null => "(removed)".to_owned(),
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let path = path.replace("ext.openagent-rs.", "");
        return lines.push(format!("{path}: {}", shorten(&one_line(&words), 300)));
    }
    let keys = |value: &'_ Value| {
        value.as_object().into_iter().flatten().map(|(key, _)| key.clone()).collect::<Vec<_>>()
    };
    let gone = keys(was).into_iter().filter(|key| now.get(key).is_none());
    for key in keys(now).into_iter().chain(gone) {
        let is_ours =
            ["", "provenance", "provenance.created_by", "org", "ext.openagent-rs"].contains(&path);
        if !(is_ours && UNSHOWN.contains(&key.as_str())) {
            let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
            compare(&path, &was[&key], &now[&key], lines);
        }
    }
}
