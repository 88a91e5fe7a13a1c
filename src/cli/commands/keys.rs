use std::path::PathBuf;

use crate::cli::advice::quoted;
use crate::cli::flags::Global;
use crate::cli::report::{Exit, Report};
use crate::cli::secrets;
use crate::cli::terminal::{BAD, BOLD, DIM, Text};
use crate::ops::keys::transfer::{self, BackupRequest, ExportReport, Transferred};
use crate::ops::keys::{self, Content, Entry};
use crate::ops::{Context, Input, Outcome};
use crate::text::count;
use crate::{Error, Result};

/// Write a new key pair, for a registry, an organisation or an author
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent keygen -o harbour    writes harbour.key and harbour.pub"
)]
pub(in crate::cli) struct KeygenArgs {
    /// Write PREFIX.key and PREFIX.pub
    #[arg(long, short, value_name = "PREFIX", default_value = "openagent")]
    out: PathBuf,
}

pub(super) fn generate(args: &KeygenArgs) -> Result<Report> {
    let pair = keys::generate(&args.out)?;
    let text = Text::verdict(true, "KEY")
        .plain(format!("{} — rolls ", pair.identity.did))
        .tier(pair.identity.tier)
        .end()
        .field("private", format!("{} (keep it secret, and back it up)", pair.key_path))
        .field("public", &pair.public_key_path)
        .field_if("git", pair.ignored_by.as_deref().map(ignored));
    Ok(Report::success(&pair, text))
}

fn ignored(list: &str) -> String {
    format!("{list} lists the private key, so git leaves it out of commits")
}

/// List the keystore, back it up, or restore it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent keys
  openagent keys export -o keys.age
  openagent keys import keys.age")]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    Export(Export),
    Import(Import),
}

/// Write keys to an encrypted age file, or one key for OpenSSH and git
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent keys export -o keys.age
  openagent keys export pilot --to ~/.ssh/id_ed25519.pub --to team.txt -o pilot.age
  openagent keys export pilot --ssh -o pilot.ssh

Without --to, the passphrase is asked for, or read from OPENAGENT_PASSPHRASE.")]
struct Export {
    /// Ids, ID.FINGERPRINT, dids, persona files or .key files [default: the whole keystore]
    #[arg(value_name = "ID")]
    names: Vec<String>,
    /// The new file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Encrypt to an age or SSH public key, or a file of them (repeatable)
    #[arg(long, value_name = "RECIPIENT")]
    to: Vec<String>,
    /// Write one key as an OpenSSH private key, unencrypted
    #[arg(long, conflicts_with = "to")]
    ssh: bool,
    /// Export a persona's key although it is also this home's own identity
    #[arg(long)]
    force: bool,
}

/// Merge a backup into the keystore; no key is ever overwritten
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent keys import keys.age
  openagent keys import pilot.age --identity ~/.ssh/id_ed25519")]
struct Import {
    /// What `keys export` wrote, or - for standard input
    file: PathBuf,
    /// The age or SSH private key that it was encrypted to (repeatable)
    #[arg(long, short, value_name = "KEY")]
    identity: Vec<PathBuf>,
}

pub(super) fn run(args: Args, global: &Global) -> Result<Report> {
    let context = global.context()?;
    match args.action {
        None => list(&context),
        Some(Action::Export(args)) if args.ssh => export_openssh(&context, &args),
        Some(Action::Export(args)) => back_up(&context, args),
        Some(Action::Import(args)) => import(&context, &args),
    }
}

fn back_up(context: &Context, Export { names, out, to, force, .. }: Export) -> Result<Report> {
    let request = BackupRequest { names, recipients: to, out, force };
    let Outcome { report, warnings } =
        transfer::back_up(context, &request, &secrets::passphrase, &secrets::new_passphrase)?;
    let lock = match report.recipients {
        0 => "a passphrase".to_owned(),
        some => count(some, "recipient"),
    };
    let text =
        exported(&report, &format!("{}, encrypted to {lock}", count(report.keys.len(), "key")));
    Ok(Report::success(&report, text).warn(warnings))
}

fn export_openssh(context: &Context, args: &Export) -> Result<Report> {
    let [name] = args.names.as_slice() else {
        return Err(Error::usage("--ssh writes one key").with_hint("name one id or persona"));
    };
    let report =
        transfer::export_openssh(context, name, &args.out, args.force, &secrets::passphrase)?;
    let next =
        format!("`git -c gpg.format=ssh -c user.signingKey={} commit -S`", quoted(&report.out));
    let text = exported(&report, "an OpenSSH key, not encrypted: keep it secret");
    let text = text.field_if("git", report.ignored_by.as_deref().map(ignored));
    Ok(Report::success(&report, text.field("next", next)))
}

fn exported(report: &ExportReport, what: &str) -> Text {
    let heading = Text::verdict(true, "EXPORTED").plain(format!("{} — {what}", report.out)).end();
    report.keys.iter().fold(heading, |text, key| text.field("key", name_of(key)))
}

fn name_of(key: &Transferred) -> String {
    let id = if key.home { "(this home)" } else { key.id.as_deref().unwrap_or("(no id)") };
    let abandoned = if key.abandoned { " (replaced)" } else { "" };
    format!("{id}·{} {}{abandoned}", key.identity.fingerprint, key.identity.did)
}

fn import(context: &Context, Import { file, identity }: &Import) -> Result<Report> {
    secrets::refuse_shared_stdin(identity.iter().chain([file]).map(PathBuf::as_path))?;
    let report = transfer::import(context, &Input::new(file), identity, &secrets::passphrase)?;
    let added = count(report.keys.iter().filter(|key| key.added).count(), "new key");
    let mut text =
        Text::verdict(true, "IMPORTED").plain(format!("{} — {added}", report.file)).end();
    for key in &report.keys {
        text = text.field(if key.added { "added" } else { "had already" }, name_of(&key.key));
    }
    Ok(Report::success(&report, text))
}

fn list(context: &Context) -> Result<Report> {
    let entries = keys::list(context)?;
    let text = match entries.as_slice() {
        [] => Text::lines("The keystore is empty. `openagent mint FILE` makes the first key."),
        all => all.iter().fold(Text::new(), describe),
    };
    let is_damaged =
        entries.iter().any(|entry| matches!(entry.content, Content::Unreadable { .. }));
    Ok(Report::new(if is_damaged { Exit::Failure } else { Exit::Success }, &entries, text))
}

fn describe(text: Text, entry: &Entry) -> Text {
    let text = text.styled(BOLD, entry.id.as_deref().unwrap_or("(this home)"));
    match &entry.content {
        Content::Key { identity, abandoned, .. } => text
            .plain(format!("·{}  {}  ", identity.fingerprint, identity.did))
            .tier(identity.tier)
            .plain(format!("  {}", entry.path))
            .own(DIM, if *abandoned { "  (replaced)" } else { "" })
            .end(),
        Content::Unreadable { error } => text.styled(BAD, format!("  {error}")).end(),
    }
}
