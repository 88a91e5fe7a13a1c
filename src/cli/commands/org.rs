use std::path::PathBuf;

use crate::cli::batch::Batch;
use crate::cli::flags::{Global, RegistryFlags};
use crate::cli::report::{Exit, Report};
use crate::cli::secrets;
use crate::cli::terminal::Text;
use crate::ops::org::{self, AttestRequest, InitRequest, OrgName};
use crate::ops::{Context, Input, Inputs, Outcome};
use crate::text::pretty_json;
use crate::{Did, Error, Result};

/// Let a domain vouch for its agents, and check that it does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  openagent org init --url https://harbour.example --name Harbour --key org.key -o openagent.json
  openagent org attest pilot.persona.yaml --key org.key --url https://harbour.example
  openagent org verify pilot.persona.yaml")]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    Init(Init),
    Attest(Attest),
    /// Check a persona's attestation against what its domain publishes
    #[command(after_help = "Examples:\n  openagent org verify pilot.persona.yaml --json")]
    Verify {
        file: PathBuf,
        #[command(flatten)]
        registries: RegistryFlags,
    },
}

/// Write the document to publish at /.well-known/openagent.json
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent org init --url https://harbour.example --name Harbour --key org.key"
)]
struct Init {
    /// The organisation's https URL
    #[arg(long)]
    url: String,
    /// The organisation's name
    #[arg(long)]
    name: String,
    /// Its key; only the public half is written
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// A name for the key [default: org-1, or the next that is free]
    #[arg(long, value_name = "ID")]
    key_id: Option<String>,
    /// Write here, in place of standard output; the key is added to a document that is there
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Start afresh, dropping the keys or whatever else the output holds
    #[arg(long)]
    force: bool,
}

/// Write the organisation's attestation into personas
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent org attest pilot.persona.yaml --key org.key --url https://harbour.example\n  openagent org attest cast/ --key - --url https://harbour.example < org.key"
)]
struct Attest {
    /// Personas, or folders of them
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The organisation's private key, or - for standard input
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The organisation's https URL
    #[arg(long, required_unless_present = "did", conflicts_with = "did")]
    url: Option<String>,
    /// The organisation's did:web
    #[arg(long)]
    did: Option<String>,
    /// Its name, for a persona that has no `org` [default: the name that `org init` was given on this machine]
    #[arg(long)]
    name: Option<String>,
    /// Which published key this is
    #[arg(long, value_name = "ID")]
    key_id: Option<String>,
    /// The did:key to vouch for, if the persona is not signed yet
    #[arg(long, value_name = "DID")]
    agent: Option<String>,
    /// A time to record in the attestation
    #[arg(long, value_name = "TIME")]
    issued_at: Option<String>,
    /// Write here, and leave the original
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let -o replace a file that this command did not write
    #[arg(long)]
    force: bool,
}

pub(super) fn run(args: Args, global: &Global) -> Result<Exit> {
    let report = match args.action {
        Action::Init(args) => init(args, global)?,
        Action::Attest(args) => return attest(args, global),
        Action::Verify { file, registries } => {
            let (context, input) =
                (global.settings().registries(&registries).load()?, Input::new(&file));
            verify(&context, &input).unwrap_or_else(|error| {
                Report::failure(&error, Some(&input.name())).with("verified", false)
            })
        }
    };
    Ok(report.print(global.format()))
}

fn init(Init { url, name, key, key_id, out, force }: Init, global: &Global) -> Result<Report> {
    let did =
        Did::load(&key).or_else(|_| secrets::read_key(&key).map(|stored| stored.key.did()))?;
    let request = InitRequest { url, name, key: did, key_file: key, key_id, out, force };
    let report = org::init(&global.context()?, &request)?;
    let text = match &request.out {
        None => Text::lines(&pretty_json(&report.document)),
        Some(out) => Text::verdict(true, "ORG")
            .plain(format!("{} — {}", out.display(), report.document.did))
            .end()
            .field("keys", report.key_ids.join(", "))
            .field("next", format!("publish it at {}", report.url)),
    };
    Ok(Report::new(Exit::Success, &report.document, text))
}

fn attest(args: Attest, global: &Global) -> Result<Exit> {
    let Attest { files, key, url, did, name, key_id, agent, issued_at, out, force } = args;
    let (context, inputs) = (global.context()?, Inputs::gather(&files));
    if inputs.many && (out.is_some() || agent.is_some()) {
        return Err(Error::usage("-o and --agent take one persona")
            .with_hint("name files alone to attest each in place"));
    }
    let org = url.map_or_else(|| OrgName::Did(did.unwrap_or_default()), OrgName::Url);
    let key = secrets::read_key(&key)?.key;
    let request = AttestRequest { org, name, key, key_id, agent, issued_at, out, force };
    Ok(Batch::new(global.format()).in_sequence().run(&inputs, |input| {
        let Outcome { report, warnings } = org::attest(&context, input, &request)?;
        let line = format!("{} — {} vouches for {}", report.file, report.domain, report.agent);
        Ok(Report::success(&report, Text::verdict(true, "ATTESTED").plain(line).end())
            .warn(warnings))
    }))
}

fn verify(context: &Context, input: &Input) -> Result<Report> {
    let report = org::verify(context, input)?;
    let heading =
        Text::verdict(report.verified, if report.verified { "VERIFIED" } else { "NOT VERIFIED" });
    let text = heading.plain(format!("{} — {}", report.file, report.reason)).end();
    Ok(Report::new(Exit::verdict(report.verified), &report, text))
}
