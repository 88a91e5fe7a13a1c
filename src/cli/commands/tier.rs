use std::path::PathBuf;

use crate::Code;
use crate::Result;
use crate::cli::advice;
use crate::cli::batch::Batch;
use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::{BOLD, Text};
use crate::ops::{Inputs, Outcome, tier};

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

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    let context = global.settings().registries(&args.registries).load()?;
    Ok(Batch::new(global.format()).run(&Inputs::gather(&args.files), |input| {
        Ok(tier::tier(&context, input)
            .map_or_else(|error| Report::invalid(&error, &input.name()), describe))
    }))
}

fn describe(Outcome { report, warnings }: Outcome<tier::Report>) -> Report {
    let summary = &report.summary;
    let next = match warnings.iter().any(|it| it.code == Code::PictureNotChecked) {
        true => format!("check the card's picture: {}", advice::command("verify", &summary.file)),
        false => advice::next_step(summary),
    };
    let text = Text::new()
        .styled(BOLD, summary.friendly_id())
        .plain(format!(" ({}) — ", summary.file))
        .grade(summary)
        .field("why", &report.reason)
        .badges(summary)
        .verified_org(report.org.as_deref())
        .field("next", &next);
    Report::success(&report, text).with("next", next).warn(warnings)
}
