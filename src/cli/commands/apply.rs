use std::path::PathBuf;

use super::validate::Style;
use crate::cli::advice::{self, quoted};
use crate::cli::batch::Batch;
use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::github::annotations;
use crate::cli::report::{self, Exit, Format, Report};
use crate::cli::terminal::{self, BAD, GOOD, Text};
use crate::ops::Outcome;
use crate::ops::apply::{self, Item, Mode, Request, Status};
use crate::{Diagnostic, Location, Result};

/// Keep a persona's voice in AGENTS.md, CLAUDE.md, a subagent or a SOUL.md, as one marked block
#[derive(clap::Args)]
#[command(
    override_usage = "openagent apply [OPTIONS] PERSONA FILE...
       openagent apply [OPTIONS] PERSONAS_OR_FOLDERS...
       openagent apply --remove FILE...",
    after_help = "\
Examples:
  openagent apply nova.persona.yaml AGENTS.md CLAUDE.md
  openagent apply cast/             # each into its source, and wherever its block is
  openagent apply cast/ --check
  openagent apply --remove AGENTS.md"
)]
pub(in crate::cli) struct Args {
    /// A persona and the files to put it into; or personas and folders of them, whose files are searched for
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write nothing; show what differs, and exit 1 if anything does
    #[arg(long, conflicts_with_all = ["remove", "force"])]
    check: bool,
    /// Take the block out, leaving the file as it was before
    #[arg(long)]
    remove: bool,
    /// Replace the block of another persona or key, and drop lines that were written into a block by hand
    #[arg(long)]
    force: bool,
    /// Search this folder in place of the working one (repeatable)
    #[arg(long, value_name = "DIR")]
    within: Vec<PathBuf>,
    /// How to print findings
    #[arg(long, value_enum, default_value = "text")]
    format: Style,
    #[command(flatten)]
    registries: RegistryFlags,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    let mode = match (args.check, args.remove) {
        (true, _) => Mode::Check,
        (_, true) => Mode::Remove { force: args.force },
        _ => Mode::Write { force: args.force },
    };
    let context = global.settings().registries(&args.registries).load()?;
    let request = Request { paths: args.paths.clone(), within: args.within.clone(), mode };
    let Outcome { report: items, warnings } = apply::apply(&context, &request)?;
    terminal::warn(None, &warnings);
    if items.is_empty() && args.remove && global.format() == Format::Text {
        terminal::out(
            Text::verdict(true, "NO BLOCK").plain("in any file that was searched").end().as_str(),
        );
    }
    let annotate = args.format == Style::Github && global.format() == Format::Text;
    let many = request.is_search() || args.paths.len() > 2 || items.len() != 1;
    let reports = items.iter().map(|item| describe(item, annotate));
    Ok(Batch::new(global.format()).print(reports, many))
}

fn describe(Item { name, outcome }: &Item, annotate: bool) -> Report {
    let Outcome { report, warnings } = match outcome {
        Ok(outcome) => outcome,
        Err(error) if annotate => {
            let text = annotations("error", name, &report::faults(error, Some(name)));
            return Report::new(Report::failure(error, Some(name)).exit, &(), text);
        }
        Err(error) => return Report::failure(error, Some(name)),
    };
    let word = match report.status {
        Status::Added => "APPLIED",
        Status::Updated => "UPDATED",
        Status::Removed => "REMOVED",
        Status::Unchanged if report.line.is_some() => "CURRENT",
        Status::Unchanged => "NO BLOCK",
        Status::Missing => "MISSING",
        Status::Drifted => "DRIFTED",
    };
    let id = report.id.as_ref().map(|id| format!(" (id: {id})")).unwrap_or_default();
    let mut text = Text::verdict(report.ok, word).plain(format!("{name}{id}")).end();
    if matches!(report.status, Status::Updated | Status::Drifted | Status::Removed) {
        for (style, sign, lines) in [(BAD, "  - ", &report.removed), (GOOD, "  + ", &report.added)]
        {
            text = lines.iter().fold(text, |text, line| text.own(style, sign).plain(line).end());
        }
    }
    if let (false, Some(persona)) = (report.ok, &report.persona) {
        let update = advice::command(&format!("apply {}", quoted(persona)), name);
        let first =
            if report.has_own_lines { "move your lines out of the block, then run " } else { "" };
        let fix = format!("{first}{update}");
        text = text.fix(Some(&fix));
        if annotate {
            let message = format!("it does not hold the voice that {persona} gives");
            let location = report.line.map(|line| Location::new(line, 1, Default::default()));
            let mut finding = Diagnostic::new("", message).with_hint(fix);
            finding.location = location;
            text = text.append(&annotations("error", name, &[finding]));
        }
    }
    let mut described = Report::new(Exit::verdict(report.ok), report, text).warn(warnings.clone());
    described.file = Some(name.clone());
    described
}
