//! Each check of one persona, with its fixes.

use serde::Serialize;
use serde_json::Value;

use crate::cli::commands::author::init::draft;
use crate::cli::summary;
use crate::persona::completeness;
use crate::persona::face::{GENERATED, Reference};
use crate::text::{count, shorten};
use crate::trust::provenance;
use crate::{Diagnostic, Error, ErrorKind, Persona, Profile};

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Ok,
    Warn,
    Fail,
}

#[derive(Serialize)]
pub(super) struct Check {
    id: &'static str,
    pub(super) status: Status,
    pub(super) label: &'static str,
    pub(super) detail: String,
    pub(super) fixes: Vec<String>,
}

/// What a check is about: its id in JSON, and its label.
#[derive(Clone, Copy)]
pub(super) struct Topic(pub(super) &'static str, pub(super) &'static str);

const IDENTITY: Topic = Topic("signed", "Identity");
const FACE: Topic = Topic("face", "Face");
const TIER: Topic = Topic("tier", "Tier");
const COMPLETENESS: Topic = Topic("completeness", "Completeness");

impl Topic {
    fn ok(self, detail: impl Into<String>) -> Check {
        Check {
            id: self.0,
            status: Status::Ok,
            label: self.1,
            detail: detail.into(),
            fixes: vec![],
        }
    }

    pub(super) fn warn(self, detail: impl Into<String>, fixes: Vec<String>) -> Check {
        Check { status: Status::Warn, fixes, ..self.ok(detail) }
    }

    fn fail(self, detail: impl Into<String>, fixes: Vec<String>) -> Check {
        Check { status: Status::Fail, fixes, ..self.ok(detail) }
    }

    /// A warning with one fix for each finding, if there are any.
    fn advise(self, detail: impl Into<String>, findings: &[impl ToString]) -> Option<Check> {
        (!findings.is_empty()).then(|| self.warn(detail, in_words(findings)))
    }
}

impl Check {
    /// Few personas fill every field, and the tier's fix is always the identity's.
    pub(super) fn needs_attention(&self) -> bool {
        self.status != Status::Ok && ![COMPLETENESS.0, TIER.0].contains(&self.id)
    }
}

fn in_words(findings: &[impl ToString]) -> Vec<String> {
    findings.iter().map(ToString::to_string).collect()
}

pub(super) fn schema(errors: &[Diagnostic]) -> Check {
    let topic = Topic("schema", "Schema");
    if errors.is_empty() {
        topic.ok("a valid OpenAgent persona")
    } else {
        topic.fail(count(errors.len(), "error"), in_words(errors))
    }
}

pub(super) fn warnings(warnings: &[Diagnostic]) -> Option<Check> {
    Topic("warnings", "Warnings").advise(count(warnings.len(), "likely mistake"), warnings)
}

/// The checks that need a valid persona.
pub(super) fn postponed(file: &str) -> [Check; 3] {
    let after = |step: String| vec![format!("fix the errors above, then {step}")];
    [
        IDENTITY.warn("not checked", after(format!("run {}", summary::command("mint", file)))),
        FACE.warn("not checked", after("check again".to_owned())),
        TIER.warn("Ungraded, as only a valid persona is graded", after("mint it".to_owned())),
    ]
}

pub(super) fn identity(file: &str, profile: &Profile) -> Check {
    let fix = || vec![summary::next_step(file, profile)];
    match (profile.did(), profile.signature_error(), provenance::claimed_key(profile.persona())) {
        (Some(did), ..) => IDENTITY.ok(format!("signed by {did}")),
        (None, cause, Some(Err(fault))) => {
            let rekey = summary::command("mint --rekey", file);
            let fix = vec![format!("restore the key, or give it a new identity: {rekey}")];
            let verdict = if cause.is_some() { Topic::fail } else { Topic::warn };
            verdict(IDENTITY, fault.message(), fix)
        }
        (None, Some(cause), _) => IDENTITY.fail(cause.message(), fix()),
        (None, None, _) => IDENTITY.warn(profile.tier_reason(), fix()),
    }
}

/// `fault` is why the face that the persona names cannot be shown.
pub(super) fn face(profile: &Profile, fault: Option<&Error>, is_offline: bool) -> Check {
    match (fault, profile.face()) {
        (Some(fault), _) if is_offline && fault.kind() == ErrorKind::Unreachable => FACE.warn(
            format!("not checked: {}", fault.message()),
            vec!["check again online, or keep the picture beside the persona".to_owned()],
        ),
        (Some(fault), _) => {
            let mend = fault.hint().unwrap_or("point face.ref at a PNG, JPEG, WebP or GIF");
            FACE.fail(fault.message(), vec![format!("{mend}, or set face.ref to `{GENERATED}`")])
        }
        (None, None) => FACE.ok("a generated robot; set face.ref to a picture to replace it"),
        (None, Some(face)) => {
            let pin = match (profile.did(), provenance::face_pin(profile.persona())) {
                (Some(_), Some(_)) => ", as it was signed",
                (Some(_), None) => ", which the signature does not cover until the next mint",
                (None, _) => "",
            };
            FACE.ok(format!("{}{pin}", face.origin))
        }
    }
}

pub(super) fn tier(file: &str, profile: &Profile) -> Check {
    if profile.did().is_some() {
        TIER.ok(format!("{}, {}", profile.tier(), profile.tier_reason()))
    } else if profile.signature_error().is_some() {
        TIER.warn("Ungraded until the signature verifies again", Vec::new())
    } else {
        let fix = format!("{} reveals it", summary::command("mint", file));
        TIER.warn("Ungraded until it is signed", vec![fix])
    }
}

pub(super) fn badges(names: &[&str]) -> Check {
    Topic("badges", "Badges").ok(if names.is_empty() { "none".into() } else { names.join(", ") })
}

pub(super) fn completeness(persona: &Value) -> Check {
    let missing = completeness::missing(persona);
    let fixes: Vec<_> = missing.iter().map(|(path, what)| format!("add {path}: {what}")).collect();
    let detail = format!("{}%, which never affects the tier", completeness::percent(persona));
    COMPLETENESS.advise(detail, &fixes).unwrap_or_else(|| COMPLETENESS.ok("100%"))
}

pub(super) fn glyphs(missing: &[Diagnostic]) -> Option<Check> {
    Topic("glyphs", "Glyphs").advise("the card cannot draw some characters", missing)
}

pub(super) fn cut_text(cut: &[Diagnostic]) -> Option<Check> {
    Topic("text", "Text").advise(format!("the card cuts {} short", count(cut.len(), "field")), cut)
}

pub(super) fn org(profile: &Profile) -> Option<Check> {
    let topic = Topic("org", "Organisation");
    Some(match profile.org()? {
        Ok(affiliation) => topic.ok(format!("{} vouches for it", affiliation.domain())),
        Err(cause) => {
            let fix = match (cause.hint(), cause.kind()) {
                (Some(hint), _) => hint,
                (None, ErrorKind::Unreachable) => "check again when its site can be reached",
                (None, _) => "ask it for a new `openagent org attest`, or remove org.verification",
            };
            topic.warn(format!("not verified: {}", cause.message()), vec![fix.to_owned()])
        }
    })
}

/// Local files that earn a badge, and are not there.
pub(super) fn other_files(persona: &Persona) -> Option<Check> {
    let missing = |field: &str| {
        let reference = persona.text(&format!("/{}", field.replace('.', "/")))?;
        let Reference::Path(path) = Reference::new(reference) else { return None };
        let is_there = persona.base().file(path).is_some_and(|file| file.is_file());
        (!is_there).then(|| format!("put a file at {}, or correct {field}", shorten(path, 120)))
    };
    let fixes: Vec<_> =
        ["face.full", "face.sprite", "voice.audio.ref"].into_iter().filter_map(missing).collect();
    Topic("files", "Files").advise(format!("{} not found", count(fixes.len(), "file")), &fixes)
}

pub(super) fn starter_text(persona: &Value) -> Option<Check> {
    let fields = draft::untouched_fields(persona);
    let fixes: Vec<_> = fields.iter().map(|field| format!("write your own {field}")).collect();
    Topic("starter", "Starter text").advise("the card shows words that `init` filled in", &fixes)
}
