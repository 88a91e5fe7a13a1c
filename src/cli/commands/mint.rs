use std::path::{Path, PathBuf};

use crate::Result;
use crate::cli::batch::Batch;
use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::report::{Exit, Report};
use crate::cli::terminal::Text;
use crate::cli::{advice, secrets};
use crate::ops::mint::{self, Request, Succession};
use crate::ops::{Context, Input, Inputs, Outcome, keys};

pub(super) const MINT_EXAMPLES: &str = "\
Examples:
  openagent mint nova.persona.yaml
  openagent mint cast/
  openagent mint nova.persona.yaml --rekey
  openagent mint fork.persona.yaml --rekey --derived-from nova.persona.yaml";

pub(super) const SIGN_EXAMPLES: &str = "\
Examples:
  openagent sign nova.persona.yaml
  openagent sign nova.persona.yaml --key studio.key --name 'Harbour Studio'";

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// Files, folders, or - to read standard input and write standard output
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Sign with this private key, in PKCS#8 or OpenSSH form; - reads standard input
    #[arg(long, short, value_name = "FILE")]
    key: Option<PathBuf>,
    /// Sign with a key that you hold, named by an id, ID.FINGERPRINT, a did or a persona's file, and record it for this file
    #[arg(long = "as", value_name = "PERSONA", conflicts_with = "key")]
    stored_key: Option<String>,
    /// Give a persona that has a key a new one, and so a new did and tier
    #[arg(long)]
    rekey: bool,
    /// With --rekey: the key that is replaced, to sign the succession, if it is not recorded for this file
    #[arg(long, value_name = "FILE", requires = "rekey")]
    old_key: Option<PathBuf>,
    /// With --rekey: this is another agent, so record no succession
    #[arg(long, requires = "rekey", conflicts_with = "old_key")]
    no_succession: bool,
    /// The author's name
    #[arg(long)]
    name: Option<String>,
    /// The author's site
    #[arg(long)]
    url: Option<String>,
    /// A parent, as ID, ID:URL or its persona file (repeatable)
    #[arg(long, value_name = "PARENT")]
    derived_from: Vec<String>,
    /// Write the signed persona here, and leave the original
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let -o replace a file that this command did not write
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    registries: RegistryFlags,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Mint,
    Sign,
}

pub(super) fn run(args: Args, verb: Verb, global: &Global) -> Result<Exit> {
    let context = Context::new(global.settings().registries(&args.registries))?;
    let inputs = Inputs::gather(&args.files);
    secrets::refuse_shared_stdin(
        args.files.iter().chain(&args.key).chain(&args.old_key).map(PathBuf::as_path),
    )?;
    let succession = match &args.old_key {
        Some(path) => Succession::From(secrets::read_key(path)?),
        None if args.no_succession => Succession::None,
        None => Succession::IfOwn,
    };
    let key = match (&args.key, &args.stored_key) {
        (Some(path), _) => Some(secrets::read_key(path)?),
        (_, name) => name.as_ref().map(|name| keys::named(&context, name)).transpose()?,
    };
    let Args { rekey, name, url, derived_from, out, force, .. } = args;
    let no_pin = verb == Verb::Sign;
    let request = Request { key, rekey, succession, no_pin, name, url, derived_from, out, force };
    request.check(&context, &inputs)?;
    let job = |input: &Input| {
        mint::mint(&context, input, &request).map(|outcome| describe(outcome, verb))
    };
    Ok(Batch::new(global.format()).in_sequence().run(&inputs, job))
}

fn describe(Outcome { report, warnings }: Outcome<mint::Report>, verb: Verb) -> Report {
    let word = match (report.changed, verb) {
        (false, _) => "UNCHANGED",
        (true, Verb::Mint) => "MINTED",
        (true, Verb::Sign) => "SIGNED",
    };
    let backup = |path: &String| match path.as_str() {
        _ if Path::new(path).is_file() => {
            format!("{path} (back it up: nothing else can sign as this agent)")
        }
        "-" => "from standard input".to_owned(),
        variable => format!("from {variable}"),
    };
    let signed_again = |why| format!("signed again as it now stands ({why})");
    let text = Text::verdict(true, word)
        .plain(format!("{} — ", report.summary.file))
        .identity(&report.summary)
        .field_if("did", report.summary.did.as_ref())
        .field_if("succeeds", report.succeeds.as_ref())
        .field_if("dropped", (!report.dropped.is_empty()).then(|| report.dropped.join("; ")))
        .field_if("note", report.was_broken.as_ref().map(signed_again))
        .field_if("key", report.key_path.as_ref().map(backup))
        .field_if(
            "reveal",
            report.is_new.then(|| advice::command("poster -o reveal.gif", &report.summary.file)),
        )
        .field("next", advice::command("card", &report.summary.file));
    Report::success(&report, text).with_content(report.bytes).warn(warnings)
}
