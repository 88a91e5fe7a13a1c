mod interview;
mod team;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use crate::Result;
use crate::cli::advice;
use crate::cli::flags::Global;
use crate::cli::report::{Format, Report};
use crate::cli::terminal::Text;
use crate::ops::Outcome;
use crate::ops::init::{self, Answers, Destination, Request};
use crate::ops::team::InitRequest;

/// Write a new persona, from a few questions or from flags, or start a team
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent init
  openagent init --name Nova --role 'Chief navigator' --face nova.png --yes
  openagent init --team --name Tidewater --url https://tidewater.example/team/")]
pub(in crate::cli) struct Args {
    /// The name shown to people
    #[arg(long)]
    name: Option<String>,
    /// The agent's job, in a few words
    #[arg(long)]
    role: Option<String>,
    /// Its short name for files and addresses, in lower-case letters, digits and hyphens [default: from the name]
    #[arg(long)]
    id: Option<String>,
    /// One line on what the agent does, and how
    #[arg(long, alias = "behaviour", value_name = "TEXT")]
    behavior: Option<String>,
    /// Who the agent works for
    #[arg(long, value_name = "NAME")]
    org: Option<String>,
    /// A portrait, as a path or URL [default: a generated robot]
    #[arg(long, value_name = "PICTURE")]
    face: Option<String>,
    /// The features that every picture of the agent keeps
    #[arg(long, value_name = "TEXT")]
    anchor: Option<String>,
    /// A Gemini voice, such as Kore, Puck, Charon or Leda
    #[arg(long, value_name = "NAME")]
    voice: Option<String>,
    /// How it sounds, in plain words
    #[arg(long, value_name = "TEXT")]
    style: Option<String>,
    /// A rule that it writes by (repeatable)
    #[arg(long = "rule", value_name = "TEXT")]
    rules: Vec<String>,
    /// A line in its own voice, which the card quotes
    #[arg(long, value_name = "TEXT")]
    sample: Option<String>,
    /// A topic that it writes about (repeatable)
    #[arg(long = "topic", value_name = "TEXT")]
    topics: Vec<String>,
    /// Where to write it, or - for standard output [default: ID.persona.yaml]
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Replace a file that is there
    #[arg(long)]
    force: bool,
    /// Write openagent.toml for the agents in this repository, in place of a persona
    #[arg(long, conflicts_with_all = ["role", "id", "behavior", "org", "face", "anchor", "voice", "style", "rules", "sample", "topics", "out", "force"])]
    team: bool,
    /// With --team: where the team's site will be served
    #[arg(long, requires = "team")]
    url: Option<String>,
    /// With --team: also write a GitHub workflow that checks pull requests and publishes the site
    #[arg(long, requires = "team")]
    workflow: bool,
    /// Ask nothing, even on a terminal
    #[arg(long, short)]
    yes: bool,
}

pub(super) fn run(args: Args, global: &Global) -> Result<Report> {
    let is_attended = io::stdin().is_terminal() && io::stderr().is_terminal();
    let may_ask = is_attended && !args.yes && global.format() == Format::Text;
    if args.team {
        let Args { name, url, workflow, .. } = args;
        return team::run(InitRequest { folder: PathBuf::new(), name, url, workflow }, may_ask);
    }
    let Args {
        name,
        role,
        id,
        behavior,
        org,
        face,
        anchor,
        voice,
        style,
        rules,
        sample,
        topics,
        ..
    } = args;
    let mut answers = Answers {
        name,
        role,
        id,
        behavior,
        org,
        face,
        anchor,
        voice,
        style,
        rules,
        sample,
        topics,
    };
    let destination = match args.out {
        Some(out) if out.as_os_str() == "-" => Destination::Report,
        path => Destination::File { path, force: args.force },
    };
    let context = global.context()?;
    if may_ask {
        interview::conduct(&context, &mut answers, &destination)?;
    }
    init::init(&context, Request { answers, destination }).map(describe)
}

fn describe(Outcome { report, warnings }: Outcome<init::Report>) -> Report {
    let (summary, untouched) = (&report.summary, &report.starter_text);
    let next = format!(
        "{} gives it an identity, reveals its tier and renders its card",
        advice::command("card", &summary.file)
    );
    let text = match &report.persona {
        Some(persona) => Text::lines(persona),
        None => Text::verdict(true, "CREATED")
            .plain(format!("{} (id: {}) — ", summary.file, summary.id()))
            .grade(summary)
            .field_if(
                "face",
                report.converted_face.as_ref().map(|copy| format!("converted to {copy}")),
            )
            .field_if(
                "to edit",
                (!untouched.is_empty())
                    .then(|| format!("starter text in {}", untouched.join(", "))),
            )
            .field("next", &next),
    };
    Report::success(&report, text).with("next", next).warn(warnings)
}
