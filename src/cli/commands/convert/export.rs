use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::cli::batch::Batch;
use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::report::{Exit, Report};
use crate::cli::secrets;
use crate::cli::terminal::Text;
use crate::convert::{CardVersion, ExportFormat};
use crate::ops::export::{self, Destination, Exporter, Output, Request, allowed_signers};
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
    /// `None` for the list of signers, which is made from all the personas at once.
    fn target(&self) -> Result<Option<export::Target>> {
        use export::Target as To;
        if self.card.is_some() && self.to != Target::A2a {
            return Err(Error::usage("--card goes with --to a2a"));
        }
        if (self.v2 || self.v3) && self.to != Target::CharacterCard {
            return Err(Error::usage("--v2 and --v3 go with --to charactercard"));
        }
        Ok(Some(match self.to {
            Target::CharacterCard => {
                To::CharacterCard(if self.v2 { CardVersion::V2 } else { CardVersion::V3 })
            }
            Target::Eve => To::Eve,
            Target::Claude => To::Claude,
            Target::OutputStyle => To::OutputStyle,
            Target::OpenClaw => To::OpenClaw,
            Target::Prompt => To::Prompt,
            Target::Did => To::Did,
            Target::Avatar => To::Avatar,
            Target::A2a => {
                let paths = self.files.iter().chain(&self.key).chain(&self.card);
                secrets::refuse_shared_stdin(paths.map(PathBuf::as_path))?;
                let key = self.key.as_deref().map(secrets::read_key).transpose()?;
                To::AgentCard { draft: Input::new(&self.card.clone().unwrap_or_default()), key }
            }
            Target::AllowedSigners if self.out_dir.is_some() => {
                return Err(Error::usage("this export is one file").with_hint("pass -o FILE"));
            }
            Target::AllowedSigners => return Ok(None),
        }))
    }
}

pub(super) fn run(args: Args, global: &Global) -> Result<Exit> {
    let (target, inputs) = (args.target()?, Inputs::gather(&args.files));
    let (out, force) = (args.out.filter(|out| out != Path::new("-")), args.force);
    let settings = global.settings().registries(&args.registries);
    let Some(to) = target else {
        let list = signers(&settings.load()?, &inputs, &Output { file: out, force })?;
        return Ok(list.print(global.format()));
    };
    let in_folder = args.out_dir.map(Destination::Folder);
    let destination = in_folder.or(out.map(Destination::Path)).unwrap_or(Destination::Report);
    let exporter = Exporter::new(Request { to, destination, force }, &inputs)?;
    let context = Context::new(settings)?;
    // In sequence, so that of two personas with one id it is always the first that is written.
    let batch = Batch::new(global.format()).in_sequence();
    Ok(batch.run(&inputs, |input| exporter.export(&context, input).map(describe)))
}

fn signers(context: &Context, inputs: &Inputs, output: &Output) -> Result<Report> {
    let Outcome { report, warnings } = allowed_signers::list(context, inputs, output)?;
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

fn describe(Outcome { report, warnings }: Outcome<export::Report>) -> Report {
    let card = |version: CardVersion, carrier: &str| {
        ("CARD", format!("Character Card V{} · {carrier}", version as u8))
    };
    let exported = |label: &str| ("EXPORTED", label.to_owned());
    let (word, label) = match report.format {
        Some(ExportFormat::CharacterCard(version)) => card(version, "JSON"),
        Some(ExportFormat::CharacterCardPng(version)) => card(version, "PNG"),
        _ => match report.to {
            "eve" => exported("eve agent"),
            "claude" => exported("Claude Code subagent"),
            "output-style" => exported("Claude Code output style"),
            "prompt" => exported("system prompt"),
            "did" => exported("DID document"),
            "openclaw" => exported("OpenClaw workspace"),
            "a2a" => ("SIGNED", "A2A AgentCard".to_owned()),
            other => exported(other),
        },
    };
    let text = match &report.out {
        Some(out) => Text::verdict(true, word).plain(format!("{out} ({label})")).end(),
        None => Text::new(),
    };
    Report::success(&report, text).with_content(report.bytes).warn(warnings)
}
