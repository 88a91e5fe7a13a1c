//! How a profile is put in words and JSON, alike in every command.

use serde_json::{Value, json};

use super::terminal::Text;
use crate::persona::completeness;
use crate::trust::provenance::claimed_key;
use crate::{Diagnostic, Profile};

/// `RARE · 63% complete`, ending the line.
pub(super) fn standing(text: Text, profile: &Profile) -> Text {
    text.tier(profile.tier())
        .plain(format!(" · {}% complete", profile.persona().completeness()))
        .end()
}

/// The keys that every command about a persona shares, followed by `more`.
pub(super) fn json(file: &str, profile: &Profile, more: Value) -> Value {
    let mut json = json!({
        "ok": true,
        "file": file,
        "id": profile.persona().id(),
        "did": profile.did(),
        "fingerprint": profile.did().map(crate::Did::fingerprint),
        "tier": profile.tier(),
        "completeness": profile.persona().completeness(),
        "badges": profile.badge_names(),
    });
    extend(&mut json, more);
    json
}

/// Adds the keys of one object to another.
pub(super) fn extend(json: &mut Value, more: Value) {
    if let (Value::Object(all), Value::Object(more)) = (json, more) {
        all.extend(more);
    }
}

/// A command to copy, with the file quoted for a shell.
pub(super) fn command(verb: &str, file: &str) -> String {
    let file =
        if file.starts_with('-') && file != "-" { format!("./{file}") } else { file.to_owned() };
    format!("`openagent {verb} {}`", shlex::try_quote(&file).unwrap_or("FILE".into()))
}

/// The one thing most worth doing next.
pub(super) fn next_step(file: &str, profile: &Profile) -> String {
    if profile.signature_error().is_some() {
        format!("if the change is yours, sign it again: {}", command("mint", file))
    } else if profile.did().is_none() && claimed_key(profile.persona()).is_some() {
        format!("sign it with the key that it names: {}", command("mint", file))
    } else if profile.did().is_none() {
        format!("give it an identity and a tier: {}", command("mint", file))
    } else if let Some((path, what)) = completeness::missing(profile.persona().value()).first() {
        format!("render it with {}, or add {path} ({what}) and mint again", command("card", file))
    } else {
        format!("render it: {}", command("card", file))
    }
}

pub(super) fn badges(text: Text, profile: &Profile) -> Text {
    let names = profile.badge_names();
    if names.is_empty() { text } else { text.field("badges", names.join(", ")) }
}

pub(super) fn broken_signature(file: &str, profile: &Profile) -> Option<Diagnostic> {
    let cause = profile.signature_error()?.message();
    Some(
        Diagnostic::new("", format!("Ungraded, since {cause}")).with_hint(next_step(file, profile)),
    )
}

pub(super) fn unverified_org(profile: &Profile) -> Option<Diagnostic> {
    let cause = profile.org()?.as_ref().err().filter(|_| profile.did().is_some())?;
    Some(cause.clone().about("the organisation is not verified").into())
}
