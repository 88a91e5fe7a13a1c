//! Each check of one persona, with its fixes.

use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::ops::Code;
use crate::ops::starter;
use crate::persona::completeness;
use crate::persona::face::{GENERATED, Reference};
use crate::resolver::Resolver;
use crate::text::{count, shorten};
use crate::trust::provenance;
use crate::{
    CardFormat, CardOptions, Diagnostic, Error, ErrorKind, Persona, Profile, diagnostic, portrait,
};
use openagent_convert::import::review::{self, Doubt};

/// The result of one check.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Nothing to do.
    Ok,
    /// Worth a look.
    Warn,
    /// Must be fixed.
    Fail,
}

/// One thing that `doctor` looked at.
#[derive(Serialize)]
pub struct Check {
    /// A stable name, such as `signed`.
    pub id: &'static str,
    /// The result.
    pub status: Status,
    /// The topic, in words.
    pub label: &'static str,
    /// What was found.
    pub detail: String,
    /// Each is a finding with its hint, or a hint alone.
    #[serde(serialize_with = "in_words")]
    pub fixes: Vec<Diagnostic>,
}

fn in_words<S: Serializer>(fixes: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(fixes.iter().map(ToString::to_string))
}

pub(super) fn fix(hint: impl Into<String>) -> Diagnostic {
    Diagnostic::new("", "").with_hint(hint)
}

/// What a check is about: its id in JSON, and its label.
#[derive(Clone, Copy)]
pub(super) struct Topic(pub(super) &'static str, pub(super) &'static str);

const IDENTITY: Topic = Topic("signed", "Identity");
const FACE: Topic = Topic("face", "Face");
const TIER: Topic = Topic("tier", "Tier");
const COMPLETENESS: Topic = Topic("completeness", "Completeness");

/// A face narrower than this, in the picture's own pixels, looks soft on a card.
const SMALLEST_SHARP_FACE: u32 = 80;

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

    pub(super) fn warn(self, detail: impl Into<String>, fixes: Vec<Diagnostic>) -> Check {
        Check { status: Status::Warn, fixes: diagnostic::abridged(fixes), ..self.ok(detail) }
    }

    fn fail(self, detail: impl Into<String>, fixes: Vec<Diagnostic>) -> Check {
        Check { status: Status::Fail, ..self.warn(detail, fixes) }
    }

    /// A warning, if there is anything to fix.
    fn advise(self, detail: impl Into<String>, fixes: Vec<Diagnostic>) -> Option<Check> {
        (!fixes.is_empty()).then(|| self.warn(detail, fixes))
    }
}

impl Check {
    /// Few personas fill every field, and the tier's fix is always the identity's.
    pub fn needs_attention(&self) -> bool {
        self.status != Status::Ok && ![COMPLETENESS.0, TIER.0].contains(&self.id)
    }
}

pub(super) fn schema(errors: Vec<Diagnostic>) -> Check {
    let topic = Topic("schema", "Schema");
    if errors.is_empty() {
        topic.ok("a valid OpenAgent persona")
    } else {
        topic.fail(count(errors.len(), "error"), errors)
    }
}

pub(super) fn warnings(warnings: Vec<Diagnostic>) -> Option<Check> {
    Topic("warnings", "Warnings").advise(count(warnings.len(), "likely mistake"), warnings)
}

/// The checks that need a valid persona.
pub(super) fn postponed() -> [Check; 3] {
    let after = |step: &str| vec![fix(format!("fix the errors above, then {step}"))];
    [
        IDENTITY.warn("not checked", after("mint it")),
        FACE.warn("not checked", after("check again")),
        TIER.warn("Ungraded, as only a valid persona is graded", after("mint it")),
    ]
}

fn mint_it() -> Vec<Diagnostic> {
    vec![fix("mint it").with_code(Code::Unsigned)]
}

pub(super) fn identity(profile: &Profile) -> Check {
    match (profile.did(), profile.signature_error(), provenance::claimed_key(profile.persona())) {
        (Some(did), ..) => match profile.require_verified() {
            Ok(_) => IDENTITY.ok(format!("signed by {did}")),
            Err(doubt) => {
                IDENTITY.fail(doubt.message(), doubt.hint().map(fix).into_iter().collect())
            }
        },
        (None, _, Some(Err(fault))) => {
            let mend = fix("restore the key, or give it a new identity");
            IDENTITY.fail(fault.message(), vec![mend.with_code(Code::UnreadableKey)])
        }
        (None, Some(cause), _) if profile.is_revoked() => {
            let mend = fix("if the agent is yours, give it a new key").with_code(Code::Revoked);
            IDENTITY.fail(cause.message(), vec![mend])
        }
        (None, Some(cause), _) => {
            let mend = fix("if the change is yours, sign it again");
            IDENTITY.fail(cause.message(), vec![mend.with_code(Code::SignatureBroken)])
        }
        (None, None, Some(_)) => IDENTITY.fail(profile.tier_reason(), mint_it()),
        (None, None, None) => IDENTITY.warn(profile.tier_reason(), mint_it()),
    }
}

/// `fault` is why the face that the persona names cannot be shown.
pub(super) fn face(profile: &Profile, fault: Option<&Error>, is_offline: bool) -> Check {
    match (fault, profile.face()) {
        (Some(fault), _) if is_offline && fault.kind() == ErrorKind::Unreachable => FACE.warn(
            format!("not checked: {}", fault.message()),
            vec![fix("check again online, or keep the picture beside the persona")],
        ),
        (Some(fault), _) if fault.cause() == Code::FileOutsideFolder => {
            let mend = Diagnostic::from(fault.clone()).with_message("");
            FACE.fail(fault.message(), vec![mend])
        }
        (Some(fault), _) => {
            let mend = fault.hint().unwrap_or("point face.ref at a picture");
            FACE.fail(
                fault.message(),
                vec![fix(format!("{mend}, or set face.ref to `{GENERATED}`"))],
            )
        }
        (None, None) => FACE.ok("a generated robot; set face.ref to a picture to replace it"),
        (None, Some(face)) => {
            let pin = match (profile.did(), profile.persona().face_pin()) {
                (Some(_), Some(_)) => ", as it was signed",
                (Some(_), None) => ", which the signature does not cover until the next mint",
                (None, _) => "",
            };
            FACE.ok(format!("{}{pin}", face.origin))
        }
    }
}

/// What was found in the face, and what the card does with it.
pub(super) fn portrait(profile: &Profile) -> Option<Check> {
    let options = CardOptions::new(CardFormat::Png).framing(profile.persona());
    let report = portrait::prepare(&profile.face()?.bytes, &options).ok()?.report;
    let found = match report.face {
        Some(face) => format!("a face {} px wide ({:.0}% sure)", face.width, face.score * 100.0),
        None if report.is_pixel_art => "pixel art".to_owned(),
        None => "no face".to_owned(),
    };
    let [width, height] = report.size;
    let detail = format!("{found} in {width}×{height}; {}", report.outcome);
    let topic = Topic("portrait", "Portrait");
    Some(if report.face.is_some_and(|face| face.width < SMALLEST_SHARP_FACE) {
        let mend = format!(
            "the face is too small to look sharp; use a picture where it is at least {SMALLEST_SHARP_FACE} px wide"
        );
        topic.warn(detail, vec![fix(mend)])
    } else {
        topic.ok(detail)
    })
}

pub(super) fn tier(profile: &Profile) -> Check {
    if profile.did().is_some() {
        TIER.ok(format!("{}, {}", profile.tier(), profile.tier_reason()))
    } else if profile.is_revoked() {
        TIER.warn("Ungraded until it has a new key", Vec::new())
    } else if profile.signature_error().is_some() {
        TIER.warn("Ungraded until the signature verifies again", Vec::new())
    } else {
        TIER.warn("Ungraded until it is signed", mint_it())
    }
}

pub(super) fn badges(names: &[&str]) -> Check {
    Topic("badges", "Badges").ok(if names.is_empty() { "none".into() } else { names.join(", ") })
}

pub(super) fn completeness(persona: &Value) -> Check {
    let missing = completeness::missing(persona);
    let fixes = missing.iter().map(|(path, what)| fix(format!("add {path}: {what}"))).collect();
    let detail = format!("{}%, which never affects the tier", completeness::percent(persona));
    COMPLETENESS.advise(detail, fixes).unwrap_or_else(|| COMPLETENESS.ok("100%"))
}

pub(super) fn glyphs(missing: Vec<Diagnostic>) -> Option<Check> {
    Topic("glyphs", "Glyphs").advise("the card cannot draw some characters", missing)
}

pub(super) fn cut_text(cut: Vec<Diagnostic>) -> Option<Check> {
    Topic("text", "Text").advise(format!("the card cuts {} short", count(cut.len(), "field")), cut)
}

pub(super) fn org(profile: &Profile) -> Option<Check> {
    let topic = Topic("org", "Organisation");
    Some(match profile.org()? {
        Ok(affiliation) => topic.ok(format!("{} vouches for it", affiliation.domain())),
        Err(cause) => {
            let mend = match (cause.hint(), cause.kind()) {
                (Some(hint), _) => fix(hint).with_code(cause.cause()),
                (None, ErrorKind::Unreachable) => fix("check again when its site can be reached"),
                (None, _) => fix("ask it to attest the persona again, or remove org.verification"),
            };
            topic.warn(format!("not verified: {}", cause.message()), vec![mend])
        }
    })
}

/// Local files that earn a badge, and are not there.
pub(super) fn other_files(persona: &Persona, files: &Resolver) -> Option<Check> {
    let fields = persona.fields();
    let named = [
        ("face.full", &fields.face.full),
        ("face.sprite", &fields.face.sprite),
        ("voice.audio.ref", &fields.voice.audio.reference),
    ];
    let missing = |(field, reference): (&str, &Option<String>)| {
        let Reference::Path(path) = Reference::new(reference.as_ref()?) else { return None };
        let is_there = files.locate(persona, path).is_ok_and(|file| file.path.is_file());
        (!is_there)
            .then(|| fix(format!("put a file at {}, or correct {field}", shorten(path, 120))))
    };
    let fixes: Vec<_> = named.into_iter().filter_map(missing).collect();
    Topic("files", "Files").advise(format!("{} not found", count(fixes.len(), "file")), fixes)
}

pub(super) fn starter_text(persona: &Persona) -> Option<Check> {
    let fields = starter::untouched_fields(persona);
    let fixes = fields.iter().map(|field| fix(format!("write your own {field}"))).collect();
    Topic("starter", "Starter text").advise("the card shows words that `init` filled in", fixes)
}

/// What an import could not fill well, until someone has looked at it.
pub(super) fn imported_text(persona: &Persona) -> Option<Check> {
    let doubts = review::open(persona);
    let detail = doubts.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
    let mend = |doubt: &Doubt| {
        fix(format!(
            "write your own {}, or delete its `# import: check` line if it will do",
            doubt.field
        ))
    };
    Topic("imported", "Needs a look").advise(detail, doubts.iter().map(mend).collect())
}
