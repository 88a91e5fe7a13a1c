use std::path::PathBuf;

use serde_json::json;

use crate::cli::batch::Batch;
use crate::cli::input::Inputs;
use crate::cli::registry_flags::RegistryFlags;
use crate::cli::report::{Exit, Format, Report};
use crate::cli::summary;
use crate::cli::terminal::{BOLD, Text};
use crate::{Profile, Result, Tier};

/// Show a persona's tier and why it has it, its completeness and its badges
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent tier nova.persona.yaml
  openagent tier cast/ --json --registry name=harbour,url=https://harbour.example/,key=@harbour.pub")]
pub(in crate::cli) struct Args {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    registries: RegistryFlags,
}

pub(super) fn run(args: &Args, format: Format) -> Result<Exit> {
    let verifier = args.registries.verifier()?;
    Ok(Batch::new(format).run(&Inputs::gather(&args.files), |input| match input.persona() {
        Ok(persona) => Ok(report(&input.name(), &verifier.verify(persona))),
        Err(error) => super::validate::invalid(input, error),
    }))
}

fn report(file: &str, profile: &Profile) -> Report {
    let (graded, mythical) = (profile.did().is_some(), profile.tier() == Tier::Mythical);
    let next = summary::next_step(file, profile);
    let more = json!({
        "level": profile.tier().level(),
        "reason": profile.tier_reason(),
        "faceResolved": profile.face().is_some(),
        "inRegistry": mythical,
        "registry": profile.conferral().map(|conferral| conferral.registry()),
        "byNameOnly": profile.conferral().is_some_and(|conferral| conferral.is_by_name_only()),
        "org": profile.verified_domain(),
        "gates": { "graded": graded, "schemaValid": true, "signed": graded, "mythical": mythical },
        "next": next,
    });
    let heading = Text::new().styled(BOLD, profile.friendly_id()).plain(format!(" ({file}) — "));
    let mut text = summary::badges(
        summary::standing(heading, profile).field("why", profile.tier_reason()),
        profile,
    );
    if let Some(domain) = profile.verified_domain() {
        text = text.field("org", format!("{domain} ✓"));
    }
    Report::success(summary::json(file, profile, more), text.field("next", next))
        .warn(summary::unverified_org(profile))
}
