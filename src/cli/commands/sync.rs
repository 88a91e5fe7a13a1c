use std::io::{self, IsTerminal};
use std::path::PathBuf;

use indicatif::ProgressBar;
use serde_json::json;

use super::validate::Style;
use crate::cli::flags::{FontFlags, Global, RegistryFlags};
use crate::cli::github::annotations;
use crate::cli::report::{self, Exit, Format, Report};
use crate::cli::secrets;
use crate::cli::terminal::{self, BAD, CAUTION, DIM, Text};
use crate::ops::Outcome;
use crate::ops::team::{self, Action, Plan, Request, Step};
use crate::text::count;
use crate::{Diagnostic, Error, Result};

/// Bring a team into step with its openagent.toml: import, sign, apply, and build its site
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent init --team --url https://example.github.io/team/
  openagent sync --dry-run
  openagent sync
  openagent sync --check")]
pub(in crate::cli) struct Args {
    /// Use no key and write nothing; exit 1 if anything is out of step
    #[arg(long, conflicts_with_all = ["dry_run", "org_key", "my_keys", "withdraw"])]
    check: bool,
    /// Show what would be done and signed, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Sign without asking, even on a terminal
    #[arg(long, short)]
    yes: bool,
    /// The organisation's own key, or - for standard input [default: a key that sync makes and keeps]
    #[arg(long, value_name = "FILE")]
    org_key: Option<PathBuf>,
    /// Sign with your keys for this team, though they are recorded for another checkout
    #[arg(long)]
    my_keys: bool,
    /// The file that has this agent's block is the same agent, though all else in it changed (repeatable)
    #[arg(long, value_name = "ID")]
    renamed: Vec<String>,
    /// Take an earlier version, as an agent's page lists it, off the site (repeatable)
    #[arg(long, value_name = "VERSION")]
    withdraw: Vec<String>,
    /// How to print what is out of step
    #[arg(long, value_enum, default_value = "text")]
    format: Style,
    #[command(flatten)]
    fonts: FontFlags,
    #[command(flatten)]
    registries: RegistryFlags,
}

pub(super) fn run(args: Args, global: &Global) -> Result<Report> {
    let context = global.settings().registries(&args.registries).fonts(&args.fonts).load()?;
    let annotate = args.format == Style::Github;
    let request = Request {
        folder: team::nearest_folder(),
        check: args.check,
        org_key: args.org_key.as_deref().map(secrets::read_key).transpose()?,
        my_keys: args.my_keys,
        renamed: args.renamed,
        withdraw: args.withdraw,
    };
    let plan = match team::plan(&context, &request) {
        Ok(plan) => plan,
        Err(error) => return Ok(failure(&error, annotate && global.format() == Format::Text)),
    };
    if args.check {
        return Ok(drift(plan, annotate));
    } else if args.dry_run {
        let closing =
            Text::new().plain(format!("{}; nothing was written", count(plan.steps.len(), "step")));
        let text = list(&plan.steps).append(&closing.end());
        return Ok(Report::success(&json!({ "steps": plan.steps }), text).warn(plan.warnings));
    }
    let is_signature = |step: &&Step| matches!(step.action, Action::Sign | Action::Attest);
    let signatures = plan.steps.iter().filter(is_signature).count();
    if global.format() == Format::Text {
        let is_news = |it: &&Step| {
            !matches!(
                it.action,
                Action::Await | Action::Resolve | Action::Mend | Action::Publish | Action::Record
            )
        };
        terminal::out(list(plan.steps.iter().filter(is_news)).as_str());
        if signatures > 0 && !args.yes && io::stdin().is_terminal() && io::stderr().is_terminal() {
            confirm(&format!("Sign {}?", count(signatures, "persona")))?;
        }
    }
    let (steps, earlier, has_unrecorded_keys) =
        (plan.steps.clone(), plan.warnings.clone(), plan.has_unrecorded_keys);
    let bar = ProgressBar::new(plan.agents() as u64);
    let done = plan.carry_out(&context, || bar.inc(1));
    bar.finish_and_clear();
    let Outcome { report, warnings } = done?;
    Ok(describe(&report, has_unrecorded_keys)
        .with("steps", steps)
        .warn(earlier.into_iter().chain(warnings)))
}

fn confirm(question: &str) -> Result<()> {
    let answer = dialoguer::Confirm::new().with_prompt(question).default(false).interact();
    match answer {
        Ok(true) => Ok(()),
        _ => Err(Error::rejected("nothing was signed or written")
            .with_hint("run it again when you have read the personas")),
    }
}

fn failure(error: &Error, annotate: bool) -> Report {
    let file = error.facts().get("file");
    let mut failure = Report::failure(error, file);
    if annotate {
        failure.text =
            annotations("error", file.unwrap_or(team::FILE_NAME), &report::faults(error, file));
    }
    failure
}

fn list<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Text {
    steps.into_iter().fold(Text::new(), |text, step| {
        let verb = json!(step.action);
        let text = text.own(DIM, format!("{:<9}", verb.as_str().unwrap_or_default()));
        let text = text.plain(format!("{} — {}", step.file, step.reason)).end();
        step.fields
            .iter()
            .fold(text, |text, field| text.own(DIM, " ".repeat(11)).plain(field).end())
    })
}

fn drift(plan: Plan, annotate: bool) -> Report {
    let (ok, mut text) = (plan.steps.is_empty(), Text::new());
    // A check looks for no key, so every signature is one that it would wait for.
    for step in &plan.steps {
        text = text.own(BAD, "✗ ").plain(format!("{} — {}", step.file, step.reason)).end();
        if annotate {
            let found = Diagnostic::new("", &step.reason).with_hint(fix(step.action));
            text = text.append(&annotations("error", &step.file, &[found]));
        }
    }
    let text = match plan
        .steps
        .iter()
        .find(|it| matches!(it.action, Action::Resolve | Action::Mend))
        .or(plan.steps.first())
    {
        None => Text::verdict(true, "IN STEP").plain(count(plan.agents(), "agent")).end(),
        Some(step) => text.fix(Some(fix(step.action))),
    };
    Report::new(Exit::verdict(ok), &json!({ "ok": ok, "steps": plan.steps }), text)
        .warn(plan.warnings)
}

fn fix(action: Action) -> &'static str {
    match action {
        Action::Resolve => {
            "make that field of the persona say what its source says, and run `openagent sync`"
        }
        Action::Mend => "change that file, and run `openagent sync`",
        Action::Update => "read the change, and then run `openagent sync` to sign it",
        Action::Await => "the team's owner, or CI with the team's keys, runs `openagent sync`",
        _ => "run `openagent sync`",
    }
}

fn describe(report: &team::Report, has_unrecorded_keys: bool) -> Report {
    let mut text = Text::new();
    for (file, error) in &report.failures {
        for fault in report::faults(error, Some(file)) {
            text = text.diagnostic(BAD, "error", Some(file), &fault);
        }
    }
    let ok = report.failures.is_empty();
    let heading = match (ok, report.waiting.is_empty()) {
        (true, false) => Text::new().own(CAUTION, "◐ WAITING "),
        _ => Text::verdict(ok, if ok { "SYNCED" } else { "NOT SYNCED" }),
    };
    let (signed, applied) = (report.signed.len(), count(report.applied.len(), "block"));
    let line = format!(
        "{}: {signed} signed, {applied} written, {} redrawn",
        count(report.agents, "agent"),
        report.redrawn
    );
    text = text.append(&heading).plain(line).end().field_if("site", report.index.as_ref());
    for step in &report.waiting {
        let label = if step.action == Action::Await { "to sign" } else { "to settle" };
        text = text.field(label, format!("{} — {}", step.file, step.reason));
    }
    let next = report.waiting.first().map(|step| match step.action {
        Action::Await if has_unrecorded_keys => {
            "you hold keys of this team that are recorded for another checkout; if this one is yours too, run `openagent sync --my-keys`"
        }
        action => fix(action),
    });
    let backup = "new keys were made; back them up with `openagent keys export -o keys.age`";
    let text = text.field_if("keys", report.made_keys.then_some(backup)).field_if("next", next);
    let failures = report.failures.iter().map(|(file, error)| Report::failure(error, Some(file)));
    let failures: Vec<Report> = failures.collect();
    let exit = failures.iter().map(|it| it.exit).max().unwrap_or(Exit::Success);
    let failures: Vec<_> = failures.into_iter().map(|it| it.json).collect();
    Report::new(exit, report, text).with("ok", ok).with("failures", failures)
}
