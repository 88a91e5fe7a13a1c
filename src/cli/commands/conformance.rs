use std::path::PathBuf;

use serde_json::json;

use crate::Result;
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::{BAD, Text};
use crate::conformance::{Manifest, Outcome, Subject, vectors};

/// Run a conformance suite against this tool, or against any other
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent conformance
  openagent conformance 0.1 --manifest their-suite.json
  openagent conformance --command 'python3 my_validator.py {}'")]
pub(in crate::cli) struct Args {
    /// Run this level and those below it; every level by default
    level: Option<String>,
    /// Run this suite in place of ours
    #[arg(long, value_name = "FILE")]
    manifest: Option<PathBuf>,
    /// Test this command, run without a shell: {} is the case's file, and exit 0 means valid
    #[arg(long, value_name = "CMD")]
    command: Option<String>,
}

pub(super) fn run(args: &Args) -> Result<Report> {
    let manifest = args.manifest.as_deref().map_or_else(Manifest::bundled, Manifest::load)?;
    let levels = manifest.levels_up_to(args.level.as_deref())?;
    let results = manifest.run(levels, &Subject::new(args.command.as_deref())?)?;
    // The vectors exercise this tool's own code, so they say nothing of another tool or suite.
    let vectors =
        (args.command.is_none() && args.manifest.is_none()).then(vectors::run).transpose()?;
    let mut text = Text::new();
    for level in levels {
        text = tally(
            text,
            &format!("level {level}"),
            results.iter().filter(|result| result.spec == *level),
        );
    }
    for group in vectors::GROUPS.iter().filter(|_| vectors.is_some()) {
        text = tally(
            text,
            &format!("vectors, {group}"),
            vectors.iter().flatten().filter(|result| result.spec == *group),
        );
    }
    let ok = results.iter().chain(vectors.iter().flatten()).all(|result| result.ok);
    let mut json = json!({
        "level": args.level, "levels": levels, "total": results.len(), "passed": results.len() - failures(&results).len(),
        "results": results, "failures": failures(&results), "ok": ok,
    });
    if let Some(vectors) = &vectors {
        let failed = failures(vectors);
        json["vectors"] = json!({ "total": vectors.len(), "passed": vectors.len() - failed.len(), "failures": failed });
    }
    Ok(Report::new(Exit::verdict(ok), json, text))
}

fn failures(results: &[Outcome]) -> Vec<&Outcome> {
    results.iter().filter(|result| !result.ok).collect()
}

fn tally<'a>(text: Text, label: &str, results: impl Iterator<Item = &'a Outcome>) -> Text {
    let (passed, failed): (Vec<&Outcome>, Vec<&Outcome>) = results.partition(|result| result.ok);
    let heading = Text::verdict(failed.is_empty(), if failed.is_empty() { "PASS" } else { "FAIL" })
        .plain(format!("{label}: {} of {}", passed.len(), passed.len() + failed.len()));
    failed.iter().fold(text.append(&heading.end()), |text, result| {
        text.styled(BAD, format!("  {}: ", result.name)).plain(result.problems.join("; ")).end()
    })
}
