use std::path::PathBuf;

use crate::cli::advice;
use crate::cli::batch::Batch;
use crate::cli::flags::{FontFlags, Global, RegistryFlags};
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::{self, CAUTION, Text};
use crate::ops::Context;
use crate::ops::verify::agent::AgentFacts;
use crate::ops::verify::card::{CardFacts, CopyCheck};
use crate::ops::verify::{self, FaceFile, Request, Standing, Subject};
use crate::text::shorten;
use crate::{Code, Error, Result, Verdict};

/// Check a card, a repost or photograph of one, an agent's file, a persona or an A2A AgentCard
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent verify nova.persona.yaml
  openagent verify cast/
  openagent verify nova.card.mp4
  openagent verify .claude/agents
  openagent verify screenshot.png --persona cast/ --diff changes.png
  openagent verify https://example.com/cast/agents/nova/

It exits 0 only if the file is signed, and all that it shows or plays is genuine.
For a copy of a card, that holds for the card and not for what lies around it.")]
pub(in crate::cli) struct Args {
    /// Personas, cards, copies of cards, agents' files, AgentCards, their URLs, the text of a QR code, folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Changes nothing: a signature is always required
    #[arg(long = "require-signed", hide = true)]
    _require_signed: bool,
    /// Accept only the original file with nothing unchecked, not even a face that is not at hand
    #[arg(long)]
    strict: bool,
    /// The face to check against, when it is not where the persona says
    #[arg(long, value_name = "FILE")]
    face: Option<PathBuf>,
    /// Compare a copy or an agent with this persona, this card, or those in this folder (repeatable)
    #[arg(long, value_name = "FILE")]
    persona: Vec<PathBuf>,
    /// Write a picture of a copy beside the signed card, with the differences marked
    #[arg(long, value_name = "OUT.png")]
    diff: Option<PathBuf>,
    #[command(flatten)]
    fonts: FontFlags,
    #[command(flatten)]
    registries: RegistryFlags,
}

const UNVOUCHED: &str = "none: no organisation, and no registry of yours, vouches for this key";

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    let face = args.face.as_deref().map(FaceFile::read).transpose()?;
    // Not loaded beforehand: only a card needs fonts, and only a signature registries.
    let context = Context::new(global.settings().registries(&args.registries).fonts(&args.fonts))?;
    let mut request = Request { strict: args.strict, face, personas: Vec::new() };
    for path in &args.persona {
        request.personas.extend(verify::personas::read_personas(&context, path)?);
    }
    let inputs = verify::agent::gather(&args.files);
    if inputs.many && args.diff.is_some() {
        return Err(Error::usage("--diff shows one picture").with_hint("verify one file at a time"));
    }
    let exit = Batch::new(global.format()).run(&inputs, |input| {
        let report = match verify::verify(&context, input, &request) {
            Ok(report) => report,
            Err(error) => {
                let verdict = verify::verdict_of(&error);
                return Ok(Report::failure(&error, Some(&input.name())).with("verdict", verdict));
            }
        };
        let mut text = describe_each(&report, &input.name());
        if let Some(out) = &args.diff {
            text = match verify::card::write_diff(&context, input, &report, out)? {
                true => text.field("diff", out.display()),
                false => text.field("diff", "not written, since no copy was compared"),
            };
        } else if report.copy().is_some_and(|copy| !copy.differences.is_empty()) {
            text =
                text.field("diff", "pass --diff changes.png for a picture that marks the places");
        }
        Ok(Report::new(Exit::verdict(report.ok), &report, text)
            .with("fix", fix(&report, &input.name())))
    });
    terminal::warn(None, &context.registry_warnings());
    Ok(exit)
}

fn describe_each(report: &verify::Report, file: &str) -> Text {
    // For an agent's page this is the address of its card, which is all that was checked.
    let file = if let Subject::Card(facts) = &report.subject { &facts.summary.file } else { file };
    if !report.agents.is_empty() {
        return report.agents.iter().fold(Text::new(), |text, agent| match &agent.subject {
            Subject::Agent(facts) => {
                text.append(&describe(agent, &format!("{file}, agent {}", in_quotes(&facts.agent))))
            }
            _ => text,
        });
    } else if report.cards.is_empty() {
        return describe(report, file);
    }
    report.cards.iter().zip(1..).fold(Text::new(), |text, (card, number)| {
        let place = card.copy().map(|copy| copy.corners[0]);
        let place = place.map(|[x, y]| format!(" at {x},{y}")).unwrap_or_default();
        text.append(&describe(
            card,
            &format!("{file}, card {number} of {}{place}", report.cards.len()),
        ))
    })
}

fn describe(report: &verify::Report, file: &str) -> Text {
    let caution = |mark: &str| Text::new().own(CAUTION, mark);
    let heading = match report.verdict {
        Verdict::Verified => Text::verdict(true, "VERIFIED"),
        Verdict::Matches => Text::verdict(true, "MATCHES"),
        Verdict::Differs => Text::verdict(false, "DIFFERS"),
        Verdict::Outdated => caution("◔ OUTDATED "),
        Verdict::Retired => caution("○ RETIRED "),
        Verdict::PartlyVerified => caution("◐ PARTLY VERIFIED "),
        Verdict::Unsigned => caution("○ UNSIGNED "),
        Verdict::QrOnly => caution("○ QR ONLY "),
        Verdict::Revoked => Text::verdict(false, "REVOKED"),
        Verdict::Broken => Text::verdict(false, "BROKEN"),
        Verdict::Forged => Text::verdict(false, "FORGED"),
        Verdict::Unconfirmed => caution("? UNCONFIRMED "),
        _ => Text::verdict(false, "INVALID"),
    };
    let heading = heading.plain(format!("{file} — "));
    let mut text = match &report.subject {
        Subject::Persona(facts) if report.verdict == Verdict::Verified => heading
            .plain(&report.reason)
            .end()
            .field_if("did", facts.did.as_ref())
            .field_if("author", facts.author.as_deref().map(as_stated))
            .field_if(
                "face",
                facts.face.as_ref().map(|face| format!("{face} is the picture that was signed")),
            )
            .field(
                "prompt",
                match facts.prompt_pinned {
                    Some(true) => "pinned; verify the agent's own file to compare it",
                    _ => "this persona covers no prompt",
                },
            ),
        Subject::AgentCard(facts) if is_signature_sound(report) => heading
            .plain(&report.reason)
            .end()
            .field_if("did", facts.did.as_ref())
            .field_if("signed as", facts.name.as_deref().map(in_quotes))
            .field_if("persona", facts.id.as_deref().map(as_stated)),
        Subject::Persona(_) | Subject::AgentCard(_) => heading.plain(&report.reason).end(),
        Subject::Qr(_) if report.verdict == Verdict::Revoked => heading.plain(&report.reason).end(),
        Subject::Card(facts) => card(heading, report, facts),
        Subject::Agent(facts) => agent(heading, report, facts),
        Subject::Qr(facts) => heading
            .plain(format!("key {} rolls ", facts.key.fingerprint))
            .tier(facts.key.tier)
            .end()
            .field("did", &facts.key.did)
            .field_if("address", facts.address.as_ref())
            .field("not checked", &report.reason),
    };
    text = standing(text, &report.standing);
    for part in report.not_checked.iter().filter(|part| !report.reason.ends_with(&part.message)) {
        text = text.field("not checked", advice::worded(part, Some(file)));
    }
    text.fix(fix(report, file).as_deref())
}

/// What would settle a verdict that does not pass.
fn fix(report: &verify::Report, file: &str) -> Option<String> {
    // It is an agent's persona that gets signed, and not its file.
    let persona = if let Subject::Agent(facts) = &report.subject {
        facts.persona_from.as_deref()
    } else {
        None
    };
    let file = persona.unwrap_or(file);
    let fault = report.fault.as_ref()?;
    // Only the owner can sign again, and most people who verify a file are not its owner.
    match (fault.cause(), &report.subject) {
        (Code::SignatureBroken, Subject::Persona(_) | Subject::Agent(_)) => Some(format!(
            "do not rely on it; if you made the change yourself, sign it: {}",
            advice::command("mint", file)
        )),
        (Code::SignatureBroken, _) => fault.hint().map(str::to_owned),
        _ => advice::worded(&fault.clone().into(), Some(file)).hint,
    }
}

fn is_signature_sound(report: &verify::Report) -> bool {
    matches!(report.verdict, Verdict::Verified | Verdict::PartlyVerified)
}

fn card(heading: Text, report: &verify::Report, facts: &CardFacts) -> Text {
    let summary = &facts.summary;
    if let Some(copy) = facts.copy.as_ref().filter(|_| !report.ok) {
        return failed_copy(heading.plain(&report.reason).end(), facts, copy);
    } else if !report.ok {
        let inside =
            format!("the one inside is genuine: {}, {}", summary.friendly_id(), summary.tier);
        let is_rest_sound = facts.is_compared && report.verdict != Verdict::Forged;
        return heading
            .plain(&report.reason)
            .end()
            .field_if("persona", summary.did.as_ref().and(Some(inside)))
            .field_if(
                "checked",
                is_rest_sound.then_some("the rest of the picture is this persona's card"),
            );
    }
    let vouchers = [&facts.org, &facts.registry, &report.standing.listed_by];
    let is_unvouched = facts.copy.is_some() && vouchers.iter().all(|it| it.is_none());
    heading
        .plain(format!("{} · ", summary.friendly_id()))
        .tier(summary.tier)
        .end()
        .field("checked", &report.reason)
        .field_if("says", facts.says.as_deref().map(spoken))
        .field_if("did", summary.did.as_ref())
        .field("signed as", format!("{}, {}", in_quotes(&facts.name), in_quotes(&facts.role)))
        .field("tier", &facts.tier_reason)
        .verified_org(facts.org.as_deref())
        .field_if("org", is_unvouched.then_some(UNVOUCHED))
        .field_if("persona", facts.copy.as_ref().map(|copy| format!("from {}", copy.persona_from)))
}

fn agent(heading: Text, report: &verify::Report, facts: &AgentFacts) -> Text {
    let origin = facts.persona_from.as_ref().map(|origin| format!("from {origin}"));
    let Some(signer) = facts.signer.as_ref().filter(|_| report.ok) else {
        let name = facts.signer.as_ref().map(|it| format!("{}, ", it.did.friendly_id(&it.id)));
        return heading
            .plain(&report.reason)
            .end()
            .field_if("persona", origin.map(|origin| name.unwrap_or_default() + &origin));
    };
    let is_unvouched = signer.org.is_none() && report.standing.listed_by.is_none();
    let role = signer.role.as_deref().unwrap_or_default();
    heading
        .plain(format!("signed by {} · ", signer.did.friendly_id(&signer.id)))
        .tier(signer.tier)
        .end()
        .field("checked", &report.reason)
        .field("block", if facts.has_block { "as the persona gives it" } else { "none" })
        .field("did", &signer.did)
        .field("signed as", format!("{}, {}", in_quotes(&signer.name), in_quotes(role)))
        .verified_org(signer.org.as_deref())
        .field_if("org", is_unvouched.then_some(UNVOUCHED))
        .field_if("persona", origin)
}

fn failed_copy(text: Text, facts: &CardFacts, copy: &CopyCheck) -> Text {
    let (id, tier, origin) = (facts.summary.friendly_id(), facts.summary.tier, &copy.persona_from);
    let text = text.field("persona", format!("{id}, {tier}, from {origin}"));
    let text = copy.changes.iter().fold(text, |text, change| {
        let words = change.was.as_ref().zip(change.now.as_ref());
        text.field_if(
            "changed",
            words.map(|(was, now)| format!("{} was \"{was}\", and is \"{now}\"", change.place)),
        )
    });
    copy.differences.iter().fold(text, |text, difference| {
        let signed = |words| format!("{} is \"{words}\"", difference.place);
        text.field_if("as signed", difference.signed_text.as_ref().map(signed))
    })
}

fn standing(mut text: Text, standing: &Standing) -> Text {
    text = text.field_if(
        "listed by",
        standing.listed_by.as_ref().map(|name| format!("the registry '{name}'")),
    );
    for key in standing.succession.iter().rev() {
        text = text.field("succeeds", format!("{}, since {}", key.did, key.until));
        if let Some(registry) = &key.revoked_by {
            let caution =
                ", and does not list this one in its place: a thief may have signed the succession";
            let caution = if key.disputed { caution } else { "" };
            text =
                text.field("", format!("the registry '{registry}' has revoked that key{caution}"));
        }
    }
    let fault = standing.succession_fault.as_ref();
    text.field_if("succession", fault.map(|fault| format!("counts for nothing: {fault}")))
}

fn spoken(words: &str) -> String {
    match words {
        "" => "a recording, with no words given".to_owned(),
        _ => format!("\"{}\"", words.replace('"', "'")),
    }
}

fn as_stated(text: &str) -> String {
    format!("{} (as the signer states it)", in_quotes(text))
}

/// The signer's own words, marked as such, and too short to wrap into a line of their own.
fn in_quotes(text: &str) -> String {
    format!("\"{}\"", shorten(&crate::text::one_line(text).replace('"', "'"), 60))
}
