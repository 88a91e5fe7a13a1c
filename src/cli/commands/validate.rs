use std::path::PathBuf;

use serde_json::json;

use crate::cli::batch::Batch;
use crate::cli::input::{Input, Inputs};
use crate::cli::report::{Exit, Format, Report};
use crate::cli::summary;
use crate::cli::terminal::Text;
use crate::text::{count, one_line};
use crate::{Diagnostic, Error, ErrorKind, Result, Verifier};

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
enum Style {
    Text,
    /// Annotations for GitHub Actions
    Github,
}

pub(super) fn run(args: &Args, format: Format) -> Exit {
    let verifier = Verifier::offline();
    let annotate = args.format == Style::Github && format == Format::Text;
    Batch::new(format).run(&Inputs::gather(&args.files), |input| match input.persona() {
        Ok(persona) => Ok(pass(&input.name(), &verifier.verify(persona), args.strict, annotate)),
        Err(error) if annotate => Ok(annotated_failure(input, &error)),
        Err(error) => invalid(input, error),
    })
}

/// A file that was read and is no persona is a verdict; one that could not be read is an error.
pub(super) fn invalid(input: &Input, error: Error) -> Result<Report> {
    if is_verdict(&error) { Ok(Report::invalid(&error, &input.name())) } else { Err(error) }
}

fn is_verdict(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Syntax | ErrorKind::Invalid)
}

fn pass(file: &str, profile: &crate::Profile, strict: bool, annotate: bool) -> Report {
    let mut warnings = profile.persona().warnings().to_vec();
    warnings.extend(summary::broken_signature(file, profile));
    let ok = !strict || warnings.is_empty();
    let next = summary::next_step(file, profile);
    let mut text = Text::verdict(ok, if ok { "PASS" } else { "FAIL" });
    text = text.plain(format!("{file} (id: {}) — ", profile.persona().id()));
    text = if ok {
        summary::badges(summary::standing(text, profile).field("next", &next), profile)
    } else {
        text.plain(format!("{}, and --strict allows none", count(warnings.len(), "warning"))).end()
    };
    let more = json!({ "ok": ok, "errors": [], "diagnostics": warnings, "next": next });
    let json = summary::json(file, profile, more);
    if annotate {
        let level = if ok { "warning" } else { "error" };
        return Report::new(
            Exit::verdict(ok),
            json,
            text.append(&annotations(level, file, &warnings)),
        );
    }
    Report::new(Exit::verdict(ok), json, text).warn(warnings)
}

fn annotated_failure(input: &Input, error: &Error) -> Report {
    let file = input.name();
    let text = Text::verdict(false, "FAIL").plain(&file).end().append(&annotations(
        "error",
        &file,
        &error.faults(),
    ));
    Report::new(if is_verdict(error) { Exit::Negative } else { Exit::Failure }, json!({}), text)
}

/// GitHub's workflow commands, escaped so that a file's text cannot start one of its own.
fn annotations(level: &str, file: &str, findings: &[Diagnostic]) -> Text {
    let escape = |text: &str| one_line(text).replace('%', "%25");
    let file = escape(file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
    findings.iter().fold(Text::new(), |text, found| {
        let place =
            found.location.as_ref().map(|at| format!(",line={},col={}", at.line, at.column));
        let fix = found.hint.as_ref().map(|hint| format!("%0AFix: {}", escape(hint)));
        let (place, fix) = (place.unwrap_or_default(), fix.unwrap_or_default());
        text.plain(format!(
            "::{level} file={file}{place},title=OpenAgent::{}{fix}",
            escape(&found.summary())
        ))
        .end()
    })
}
