use std::path::PathBuf;

use crate::cli::advice;
use crate::cli::batch::Batch;
use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::github::annotations;
use crate::cli::report::{self, Exit, Format, Report};
use crate::cli::terminal::Text;
use crate::diagnostic::abridged;
use crate::ops::{Context, Settings};
use crate::ops::{Inputs, Outcome, validate};
use crate::text::count;
use crate::{Error, Result};

/// Check personas against the standard, offline, and report every error with its fix
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent validate nova.persona.yaml
  openagent validate cast/ --strict --format github")]
pub(in crate::cli) struct Args {
    /// Files, folders, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fail on warnings, such as a broken signature
    #[arg(long)]
    strict: bool,
    /// How to print findings
    #[arg(long, value_enum, default_value = "text")]
    format: Style,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(super) enum Style {
    Text,
    /// Annotations for GitHub Actions
    Github,
}

pub(super) fn run(args: &Args, global: &Global) -> Result<Exit> {
    let settings = global.settings().registries(&RegistryFlags::default());
    let (context, format) =
        (Context::new(Settings { offline: true, ..settings })?, global.format());
    let annotate = args.format == Style::Github && format == Format::Text;
    Ok(Batch::new(format).run(&Inputs::gather(&args.files), |input| {
        Ok(match validate::validate(&context, input, args.strict) {
            Ok(outcome) => describe(outcome, annotate),
            Err(error) if annotate => annotated_failure(&input.name(), &error),
            Err(error) => Report::invalid(&error, &input.name()),
        })
    }))
}

fn describe(Outcome { report, warnings }: Outcome<validate::Report>, annotate: bool) -> Report {
    let (ok, summary, next) = (report.ok, &report.summary, advice::next_step(&report.summary));
    let heading = Text::verdict(ok, if ok { "PASS" } else { "FAIL" }).plain(format!(
        "{} (id: {}) — ",
        summary.file,
        summary.id()
    ));
    let text = if ok {
        heading.grade(summary).field("next", &next).badges(summary)
    } else {
        heading
            .plain(format!("{}, and --strict allows none", count(warnings.len(), "warning")))
            .end()
    };
    let warnings = abridged(warnings);
    let worded: Vec<_> =
        warnings.iter().map(|found| advice::worded(found, Some(&summary.file))).collect();
    if annotate {
        let annotations = annotations(if ok { "warning" } else { "error" }, &summary.file, &worded);
        return Report::new(Exit::verdict(ok), &report, text.append(&annotations));
    }
    let report = Report::new(Exit::verdict(ok), &report, text).with("errors", [""; 0]);
    report.with("diagnostics", worded).with("next", next).warn(warnings)
}

fn annotated_failure(file: &str, error: &Error) -> Report {
    let annotations = annotations("error", file, &report::faults(error, Some(file)));
    let text = Text::verdict(false, "FAIL").plain(file).end().append(&annotations);
    Report::new(Report::invalid(error, file).exit, &(), text)
}
