use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::cli::batch::Batch;
use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::report::{Exit, Report};
use crate::cli::secrets;
use crate::cli::terminal::Text;
use crate::convert::{CardVersion, ExportFormat};
use crate::ops::export::folder::ExportFolder;
use crate::ops::export::{self, Output, Request, agent_card, allowed_signers};
use crate::ops::{Context, Input, Inputs, Outcome};
use crate::text::count;
use crate::{Error, Result};

/// Write a persona as a Character Card, an agent file, a system prompt, an avatar, a signed A2A card and more
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent export nova.persona.yaml --to charactercard -o nova.png
  openagent export nova.persona.yaml --to claude -o .claude/agents/nova.md
  openagent export cast/ --to output-style --out-dir .claude/output-styles
  openagent export nova.persona.yaml --to openclaw -o workspace
  openagent export nova.persona.yaml --to prompt
  openagent export nova.persona.yaml --to avatar -o nova.png
  openagent export nova.persona.yaml --to a2a --card draft.json -o agent-card.json
  openagent export cast/ --to allowed-signers -o allowed_signers")]
pub(in crate::cli) struct Args {
    /// A persona, or - for standard input; with --out-dir or for allowed-signers, any number of files and folders
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The format to write
    #[arg(long, value_name = "FORMAT")]
    to: Target,
    /// Write a V2 Character Card
    #[arg(long, conflicts_with = "v3")]
    v2: bool,
    /// Write a V3 Character Card, which is the default
    #[arg(long)]
    v3: bool,
    /// Write here in place of standard output; a .png name puts a Character Card into the face
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write each persona into this folder, named after its id
    #[arg(long, value_name = "DIR", conflicts_with = "out")]
    out_dir: Option<PathBuf>,
    /// Replace a file that this machine did not export, or that was edited since; export an agent without its limits
    #[arg(long)]
    force: bool,
    /// For a2a: the AgentCard to sign
    #[arg(long, value_name = "FILE", required_if_eq("to", "a2a"))]
    card: Option<PathBuf>,
    /// For a2a: the persona's private key, if it is not in the keystore; - reads standard input
    #[arg(long, value_name = "FILE", requires = "card")]
    key: Option<PathBuf>,
    #[command(flatten)]
    registries: RegistryFlags,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Target {
    /// A Character Card, with the whole persona inside
    #[value(name = "charactercard", aliases = ["cc", "character-card"])]
    CharacterCard,
    /// An eve .agent file
    Eve,
    /// A Claude Code subagent
    Claude,
    /// A Claude Code output style
    OutputStyle,
    /// An OpenClaw workspace: a folder with IDENTITY.md, SOUL.md and an avatar
    #[value(name = "openclaw")]
    OpenClaw,
    /// A system prompt that holds the voice
    Prompt,
    /// The W3C DID document of a signed persona
    Did,
    /// A square PNG of the face or the robot, for chat and git profiles
    Avatar,
    /// The A2A AgentCard in --card, with the persona's did, and signed by its key
    A2a,
    /// The list of signers that `git verify-commit` reads
    AllowedSigners,
}

impl Args {
    /// `None` for a target that is more than one file, or is made from more than one persona's text.
    fn format(&self) -> Result<Option<ExportFormat>> {
        if self.card.is_some() && self.to != Target::A2a {
            return Err(Error::usage("--card goes with --to a2a"));
        }
        let is_one_file = matches!(self.to, Target::A2a | Target::AllowedSigners);
        if self.out_dir.is_some() && is_one_file {
            return Err(Error::usage("this export is one file").with_hint("pass -o FILE"));
        }
        let is_several = self.files.len() > 1 || self.files[0].is_dir();
        if is_several && self.to == Target::A2a {
            return Err(Error::usage("one persona signs an AgentCard").with_hint("name its file"));
        }
        if is_several && self.out_dir.is_none() && !is_one_file {
            return Err(
                Error::usage("several personas need a file each").with_hint("pass --out-dir DIR")
            );
        }
        if (self.v2 || self.v3) && self.to != Target::CharacterCard {
            return Err(Error::usage("--v2 and --v3 go with --to charactercard"));
        }
        let version = if self.v2 { CardVersion::V2 } else { CardVersion::V3 };
        let extension = self.out.as_deref().and_then(Path::extension).unwrap_or_default();
        Ok(Some(match (self.to, extension.to_string_lossy().to_lowercase().as_str()) {
            (Target::CharacterCard, "png") => ExportFormat::CharacterCardPng(version),
            (Target::Avatar, "png") => ExportFormat::Avatar,
            (Target::Avatar, _) if self.out_dir.is_some() => ExportFormat::Avatar,
            (Target::Avatar, _) => {
                return Err(Error::usage("an avatar is a PNG file").with_hint("pass -o NAME.png"));
            }
            (_, other @ ("png" | "apng" | "jpg" | "jpeg" | "gif" | "webp" | "charx")) => {
                return Err(Error::usage(format!("this export cannot be written as .{other}"))
                    .with_hint(
                        "a Character Card is .json or .png, and the other formats are text",
                    ));
            }
            (Target::CharacterCard, _) => ExportFormat::CharacterCard(version),
            (Target::Eve, _) => ExportFormat::Eve,
            (Target::Claude, _) => ExportFormat::Claude,
            (Target::OutputStyle, _) => ExportFormat::OutputStyle,
            (Target::Prompt, _) => ExportFormat::Prompt,
            (Target::Did, _) => ExportFormat::Did,
            (Target::A2a | Target::AllowedSigners | Target::OpenClaw, _) => return Ok(None),
        }))
    }
}

pub(super) fn run(args: Args, global: &Global) -> Result<Exit> {
    let (format, input) = (args.format()?, Input::new(&args.files[0]));
    let (out, force) = (args.out.clone().filter(|out| out != Path::new("-")), args.force);
    let settings = global.settings().registries(&args.registries);
    let workspace = |done| written(done, "EXPORTED", "OpenClaw workspace");
    if let Some(folder) = args.out_dir {
        let (context, folder) = (Context::new(settings)?, ExportFolder::new(folder, force));
        // In sequence, so that of two personas with one id it is always the first that is written.
        let batch = Batch::new(global.format()).in_sequence();
        return Ok(batch.run(&Inputs::gather(&args.files), |input| match format {
            Some(format) => Ok(describe(folder.export(&context, input, format)?, format)),
            None => folder.add_workspace(&context, input).map(workspace),
        }));
    }
    let report = match (format, &args.card) {
        _ if args.to == Target::OpenClaw => {
            let out = out
                .ok_or_else(|| Error::usage("a workspace is a folder").with_hint("pass -o DIR"))?;
            ExportFolder::new(out, force).workspace(&Context::new(settings)?, &input).map(workspace)
        }
        (Some(format), _) => {
            let request = Request { format, out, force };
            export::export(&Context::new(settings)?, &input, &request)
                .map(|done| describe(done, format))
        }
        (None, Some(card)) => {
            secrets::refuse_shared_stdin(
                args.files.iter().chain(&args.key).chain([card]).map(PathBuf::as_path),
            )?;
            let key = args.key.as_deref().map(secrets::read_key).transpose()?;
            let output = Output { file: out, force };
            agent_card::sign(&settings.load()?, &input, &Input::new(card), key, &output)
                .map(|done| written(done, "SIGNED", "A2A AgentCard"))
        }
        (None, None) => Ok(signers(&settings.load()?, &args.files, &Output { file: out, force })?),
    };
    let report = report.unwrap_or_else(|error| Report::failure(&error, Some(&input.name())));
    Ok(report.print(global.format()))
}

fn signers(context: &Context, files: &[PathBuf], output: &Output) -> Result<Report> {
    let Outcome { report, warnings } =
        allowed_signers::list(context, &Inputs::gather(files), output)?;
    let personas = count(report.signers.len(), "persona");
    let text = match &report.out {
        Some(out) => Text::verdict(report.ok, "EXPORTED")
            .plain(format!("{out} (allowed signers, for {personas})"))
            .end(),
        None => Text::new(),
    };
    let content = report.content.clone().map(String::into_bytes);
    Ok(Report::new(Exit::verdict(report.ok), &report, text).with_content(content).warn(warnings))
}

/// `card --to-charactercard`.
pub(in crate::cli) fn to_character_card(
    file: &Path,
    v2: bool,
    out: Option<&Path>,
    force: bool,
    global: &Global,
) -> Result<Exit> {
    let (files, out, to) = (vec![file.to_owned()], out.map(Path::to_owned), Target::CharacterCard);
    let registries = RegistryFlags::default();
    let (out_dir, card, key) = (None, None, None);
    run(Args { files, to, v2, v3: false, out, out_dir, force, card, key, registries }, global)
}

fn describe(outcome: Outcome<export::Report>, format: ExportFormat) -> Report {
    let card = |version: CardVersion, carrier: &str| {
        ("CARD", format!("Character Card V{} · {carrier}", version as u8))
    };
    let (word, label) = match format {
        ExportFormat::CharacterCard(version) => card(version, "JSON"),
        ExportFormat::CharacterCardPng(version) => card(version, "PNG"),
        ExportFormat::Eve => ("EXPORTED", "eve agent".to_owned()),
        ExportFormat::Claude => ("EXPORTED", "Claude Code subagent".to_owned()),
        ExportFormat::OutputStyle => ("EXPORTED", "Claude Code output style".to_owned()),
        ExportFormat::Prompt => ("EXPORTED", "system prompt".to_owned()),
        ExportFormat::Avatar => ("EXPORTED", "avatar".to_owned()),
        ExportFormat::Did => ("EXPORTED", "DID document".to_owned()),
    };
    written(outcome, word, &label)
}

fn written(
    Outcome { report, warnings }: Outcome<export::Report>,
    word: &str,
    label: &str,
) -> Report {
    let text = match &report.out {
        Some(out) => Text::verdict(true, word).plain(format!("{out} ({label})")).end(),
        None => Text::new(),
    };
    Report::success(&report, text).with_content(report.bytes).warn(warnings)
}
