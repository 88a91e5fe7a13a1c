use std::path::PathBuf;

use crate::cli::advice;
use crate::cli::batch::Batch;
use crate::cli::flags::{FontFlags, Global, RegistryFlags};
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::{self, CAUTION, Text};
use crate::ops::verify::card::CardFacts;
use crate::ops::verify::{self, FaceFile, Request, Standing, Subject};
use crate::ops::{Context, Inputs};
use crate::text::shorten;
use crate::{Result, Verdict};

/// Check the signature of a persona, a card picture or an A2A AgentCard
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent verify nova.persona.yaml
  openagent verify cast/
  openagent verify nova.card.mp4

It exits 0 only if the file is signed, and all that it shows or plays is genuine.")]
pub(in crate::cli) struct Args {
    /// Personas, cards in any format, the text of a card's QR code, AgentCards, folders, or - for standard input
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
    #[command(flatten)]
    fonts: FontFlags,
    #[command(flatten)]
    registries: RegistryFlags,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    let face = args.face.as_deref().map(FaceFile::read).transpose()?;
    let request = Request { strict: args.strict, face };
    // Not loaded beforehand: only a card needs fonts, and only a signature registries.
    let context = Context::new(global.settings().registries(&args.registries).fonts(&args.fonts))?;
    let exit = Batch::new(global.format()).run(&Inputs::gather(&args.files), |input| {
        Ok(match verify::verify(&context, input, &request) {
            Ok(report) => {
                Report::new(Exit::verdict(report.ok), &report, describe(&report, &input.name()))
                    .with("fix", fix(&report, &input.name()))
            }
            Err(error) => Report::failure(&error, Some(&input.name()))
                .with("verdict", verify::verdict_of(&error)),
        })
    });
    terminal::warn(None, &context.registry_warnings());
    Ok(exit)
}

fn describe(report: &verify::Report, file: &str) -> Text {
    let caution = |mark: &str| Text::new().own(CAUTION, mark);
    let heading = match (report.verdict, &report.subject) {
        (Verdict::Verified, _) => Text::verdict(true, "VERIFIED"),
        (Verdict::PartlyVerified, _) => caution("◐ PARTLY VERIFIED "),
        (Verdict::Unsigned, _) => caution("○ UNSIGNED "),
        (Verdict::QrOnly, _) => caution("○ QR ONLY "),
        (Verdict::Revoked, _) => Text::verdict(false, "REVOKED"),
        (Verdict::Broken, Subject::Persona(_) | Subject::AgentCard(_)) => {
            Text::verdict(false, "BROKEN")
        }
        (Verdict::Unconfirmed, _) => caution("? NOT CONFIRMED "),
        _ => Text::verdict(false, "NOT VERIFIED"),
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
        Subject::Qr(facts) => heading
            .plain(format!("key {} rolls ", facts.key.fingerprint))
            .tier(facts.key.tier)
            .end()
            .field("did", &facts.key.did)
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
    advice::worded(&report.fault.clone()?.into(), Some(file)).hint
}

fn is_signature_sound(report: &verify::Report) -> bool {
    matches!(report.verdict, Verdict::Verified | Verdict::PartlyVerified)
}

fn card(heading: Text, report: &verify::Report, facts: &CardFacts) -> Text {
    let summary = &facts.summary;
    if !report.ok {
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
    heading
        .plain(format!("{} · ", summary.friendly_id()))
        .tier(summary.tier)
        .end()
        .field("checked", &report.reason)
        .field_if("did", summary.did.as_ref())
        .field("signed as", format!("{}, {}", in_quotes(&facts.name), in_quotes(&facts.role)))
        .field("tier", &facts.tier_reason)
        .verified_org(facts.org.as_deref())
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

fn as_stated(text: &str) -> String {
    format!("{} (as the signer states it)", in_quotes(text))
}

/// The signer's own words, marked as such, and too short to wrap into a line of their own.
fn in_quotes(text: &str) -> String {
    format!("\"{}\"", shorten(&crate::text::one_line(text).replace('"', "'"), 60))
}
