//! Checking a persona, a card, a copy of a card, the file that an agent runs on, or an A2A AgentCard.

#[cfg(feature = "cli")]
pub mod agent;
pub mod agent_card;
mod standing;

use serde::{Serialize, Serializer};
use serde_json::Value;

pub use self::standing::{Predecessor, Standing};
use super::{Context, Input};
use crate::diagnostic::abridged;
use crate::document::Document;
pub use crate::persona::face::FaceFile;
use crate::profile::verdict::{Findings, Judgement};
use crate::trust::agent_card::is_agent_card;
use crate::trust::provenance;
use crate::{Diagnostic, Did, Error, ErrorKind, Persona, Result, Verdict};

/// How to verify.
#[derive(Default)]
pub struct Request {
    /// Only the original file passes, with nothing at all unchecked.
    pub strict: bool,
    /// The face, when it is not where the persona says.
    pub face: Option<FaceFile>,
    /// Where to look first for the persona of a copy. An agent's file is compared with these alone.
    #[cfg(feature = "draw")]
    pub personas: Vec<personas::KnownPersona>,
}

/// The verdict on one file.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The verdict passes.
    pub ok: bool,
    /// The verdict.
    pub verdict: Verdict,
    /// It has a signature, valid or not.
    pub signed: bool,
    /// The result, in words.
    pub reason: String,
    /// What the file is, and what it says.
    #[serde(flatten)]
    pub subject: Subject,
    /// What the registries say of its key, and its earlier keys.
    #[serde(flatten)]
    pub standing: Standing,
    /// Each part that could not be checked.
    #[serde(serialize_with = "in_words")]
    pub not_checked: Vec<Diagnostic>,
    /// Why it does not pass, with what would settle it.
    #[serde(skip)]
    pub fault: Option<Error>,
    /// For a picture with several cards, the report on each. The other fields repeat the gravest.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cards: Vec<Report>,
    /// The same, for a file that defines several agents.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub agents: Vec<Report>,
}

/// What a check learnt of one file, before it is judged.
struct Checked {
    findings: Findings,
    signed: bool,
    subject: Subject,
    standing: Standing,
    /// The reason to give if it passes.
    proved: String,
}

impl Checked {
    fn report(self, request: &Request) -> Report {
        let Self { findings, signed, subject, standing, proved } = self;
        let Judgement { verdict, fault, not_checked } = findings.judge(request.strict);
        let reason = match &fault {
            None => proved,
            Some(fault) if verdict == Verdict::PartlyVerified => {
                format!("the signature holds, but this was not checked: {}", fault.message())
            }
            Some(fault) => fault.message().to_owned(),
        };
        let (ok, not_checked) = (verdict.passes(), abridged(not_checked));
        Report {
            ok,
            verdict,
            signed,
            reason,
            subject,
            standing,
            not_checked,
            fault,
            cards: Vec::new(),
            agents: Vec::new(),
        }
    }
}

fn in_words<S: Serializer>(parts: &[Diagnostic], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(parts.iter().map(|part| &part.message))
}

/// The kinds of file that can be verified.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum Subject {
    /// A persona.
    Persona(PersonaFacts),
    /// An A2A AgentCard.
    AgentCard(agent_card::AgentCardFacts),
    /// A card with its proof, or a copy of a card whose persona was found.
    #[cfg(feature = "draw")]
    Card(Box<card::CardFacts>),
    /// A picture with a QR code whose persona was not found, or the text of a QR code.
    #[cfg(feature = "draw")]
    Qr(card::QrFacts),
    /// One agent, in the file that it runs on.
    #[cfg(feature = "cli")]
    Agent(Box<agent::AgentFacts>),
}

/// What a persona says.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PersonaFacts {
    /// The file's name, or `-` for standard input.
    pub file: String,
    /// The persona's id.
    pub id: String,
    /// As the file has it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub created_by: Option<Value>,
    /// The key that the signature claims to be from, which only the verdict confirms.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub did: Option<Did>,
    /// The parents that it claims.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub derived_from: Option<Value>,
    /// Whether the signature covers its picture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub face_pinned: Option<bool>,
    /// Whether the signature covers a prompt, with which the agent's own file can be checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt_pinned: Option<bool>,
    /// The author that it claims.
    #[serde(skip)]
    pub author: Option<String>,
    /// Where the picture that matches the pin was found.
    #[serde(skip)]
    pub face: Option<String>,
}

/// The verdict on a file that [`verify`] gave an error for.
pub fn verdict_of(error: &Error) -> Verdict {
    if error.kind() == ErrorKind::Rejected { Verdict::Unconfirmed } else { Verdict::Invalid }
}

/// Gives the verdict on a persona, a card, a copy of a card, the text of a QR code, an agent's
/// file, or an A2A AgentCard. The input may also be the address of one of those, or of an agent's page.
pub fn verify(context: &Context, input: &Input, request: &Request) -> Result<Report> {
    #[cfg(feature = "draw")]
    if let Some(report) = card::of_text(context, input, request) {
        return report;
    }
    of_file(context, input, request)
}

fn of_file(context: &Context, input: &Input, request: &Request) -> Result<Report> {
    #[cfg(feature = "cli")]
    agent::refuse_link(input)?;
    let bytes = input.read_persona_or_card()?;
    #[cfg(feature = "draw")]
    if super::input::may_be_card(&bytes) {
        return card::of_picture(context, input, &bytes, request);
    }
    #[cfg(feature = "cli")]
    if let Some(report) = agent::of_file(context, input, &bytes, request)? {
        return Ok(report);
    }
    check_text(context, input, &bytes, request.face.as_ref()).map(|checked| checked.report(request))
}

fn check_text(
    context: &Context,
    input: &Input,
    bytes: &[u8],
    face: Option<&FaceFile>,
) -> Result<Checked> {
    let document = Document::parse(bytes)?;
    if is_agent_card(document.value()) && document.value().get("face").is_none() {
        return agent_card::check(context, input.name(), document.value());
    }
    let persona = Persona::from_document(document)?.based_at(input.base());
    check_persona(context, input.name(), persona, face)
}

fn check_persona(
    context: &Context,
    file: String,
    persona: Persona,
    given_face: Option<&FaceFile>,
) -> Result<Checked> {
    let is_pinned = persona.face_pin().is_some();
    let face = match given_face {
        _ if !is_pinned => Ok(None),
        Some(given) => Ok(Some(given.clone())),
        None => context.face(&persona),
    };
    let profile = context.grade(persona, face)?;
    let persona = profile.persona();
    let (block, signed) =
        (&persona.value()["provenance"], persona.fields().provenance.signature.is_some());
    let did = provenance::claimed_did(persona).filter(|_| signed);
    let facts = PersonaFacts {
        file,
        id: persona.id().to_owned(),
        created_by: did.as_ref().map(|_| block["created_by"].clone()),
        did,
        derived_from: block.get("derived_from").cloned(),
        face_pinned: profile.did().map(|_| is_pinned),
        prompt_pinned: profile.did().map(|_| persona.prompt_pin().is_some()),
        author: persona.fields().provenance.created_by.name.clone(),
        face: profile.face().map(|face| face.origin.clone()),
    };
    Ok(Checked {
        signed,
        subject: Subject::Persona(facts),
        standing: Standing::of_profile(&profile, context)?,
        proved: format!("signed by {}, and unchanged since", profile.friendly_id()),
        findings: profile.findings,
    })
}

#[cfg(feature = "draw")]
pub mod card;
#[cfg(feature = "draw")]
pub mod personas;
