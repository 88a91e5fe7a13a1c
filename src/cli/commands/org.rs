use std::path::{Path, PathBuf};

use serde_json::json;

use crate::cli::input::Input;
use crate::cli::report::{Exit, Format, Report};
use crate::cli::summary;
use crate::cli::terminal::{self, Text};
use crate::persona::face::Face;
use crate::system::files::{self, Keep};
use crate::system::net::Network;
use crate::trust::mint::Changes;
use crate::trust::org::{Attestation, DEFAULT_KEY_ID, OrgDocument, WebDid};
use crate::trust::provenance::{self, Provenance};
use crate::trust::registry::Registries;
use crate::trust::signer::Signer;
use crate::{Diagnostic, Did, Error, Result, SecretKey, Verifier, document};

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
    /// A name for the key
    #[arg(long, value_name = "ID", default_value = DEFAULT_KEY_ID)]
    key_id: String,
    /// Write here, in place of standard output
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

/// Write the organisation's attestation into a persona
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  openagent org attest pilot.persona.yaml --key org.key --url https://harbour.example"
)]
struct Attest {
    file: PathBuf,
    /// The organisation's private key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The organisation's https URL
    #[arg(long, required_unless_present = "did", conflicts_with = "did")]
    url: Option<String>,
    /// The organisation's did:web
    #[arg(long)]
    did: Option<String>,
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
}

pub(super) fn run(args: Args, format: Format) -> Result<Exit> {
    let report = match args.action {
        Action::Init(args) => init(&args)?,
        Action::Attest(args) => attest(&args)
            .unwrap_or_else(|e| Report::failure(&e, Some(&args.file.display().to_string()))),
        Action::Verify { file } => verify(&file).unwrap_or_else(|error| {
            let mut report = Report::failure(&error, Some(&file.display().to_string()));
            report.json["verified"] = false.into();
            report
        }),
    };
    Ok(report.print(format))
}

fn init(args: &Init) -> Result<Report> {
    let org = WebDid::from_url(&args.url)?;
    let key = SecretKey::load(&args.key).map(|key| key.did()).or_else(|error| {
        crate::trust::registry::source::read_public_key(&args.key).map_err(|_| error)
    })?;
    let document = json!(OrgDocument::new(&org, &args.name, &args.url, &key, &args.key_id));
    let written = terminal::json(&document);
    let Some(out) = &args.out else { return Ok(Report::success(document, Text::lines(&written))) };
    files::check_output(out, &[&args.key])?;
    files::write(out, format!("{written}\n").as_bytes(), Keep::Durable)?;
    let text =
        Text::verdict(true, "ORG").plain(format!("{} — {}", out.display(), org.as_str())).end();
    Ok(Report::success(
        document,
        text.field("next", format!("publish it at {}", org.document_url())),
    ))
}

fn attest(args: &Attest) -> Result<Report> {
    let org = match (&args.url, &args.did) {
        (Some(url), _) => WebDid::from_url(url)?,
        (None, did) => WebDid::parse(did.as_deref().unwrap_or_default())?,
    };
    let (key, persona) = (SecretKey::load(&args.key)?, crate::Persona::load(&args.file)?);
    args.out.iter().try_for_each(|out| super::mint::check_not_the_face(out, &persona))?;
    let face = Face::load(&persona, &Network::offline()).ok().flatten();
    let provenance = provenance::verify(&persona, face.as_ref());
    let agent = match (&args.agent, &provenance) {
        (Some(did), _) => Did::parse(did)?,
        (None, provenance) => provenance.require()?.did().clone(),
    };
    if let Some(Ok(own)) = provenance::claimed_key(&persona)
        && own != agent
    {
        return Err(Error::usage(format!("--agent is not this persona's key, which is {own}"))
            .with_hint("such an attestation would never verify"));
    }
    let block = Attestation::sign(&org, &agent, &key, args.key_id.clone(), args.issued_at.clone())?;
    let mut value = persona.value().clone();
    if value.get("org").is_none() {
        value["org"] = json!({ "name": org.domain() });
    }
    document::set(&mut value, &["org", "verification"], json!(block));
    let attested = persona.rewritten(&value)?;
    // The agent's signature covers the attestation. It is renewed only if nothing else had changed.
    let renewed = match provenance {
        Provenance::Verified(_) => Signer::PerPersona
            .mint(&attested, Some(&args.file), face.as_ref(), &Changes::default())
            .ok(),
        _ => None,
    };
    let is_signed = renewed.is_some();
    let bytes = renewed.map_or(attested, |minted| minted.persona).to_bytes();
    match &args.out {
        Some(out) => files::write(out, &bytes, Keep::Durable)?,
        None => files::replace(&args.file, &persona.to_bytes(), &bytes)?,
    }
    let file = args.out.as_ref().unwrap_or(&args.file).display().to_string();
    let unsigned = (!is_signed).then(|| {
        Diagnostic::new("", "the attestation counts once the agent has signed the persona with it")
            .with_hint(format!(
                "the holder of the agent's key runs {}",
                summary::command("mint", &file)
            ))
    });
    let text = Text::verdict(true, "ATTESTED")
        .plain(format!("{file} — {} vouches for {agent}", org.domain()))
        .end();
    let json = json!({ "ok": true, "file": file, "did": org.as_str(), "agent": agent, "signed": is_signed });
    Ok(Report::success(json, text).warn(unsigned))
}

fn verify(path: &Path) -> Result<Report> {
    let input = Input::new(path);
    let profile = Verifier::new(Registries::default(), Network::from_environment(false))
        .verify(input.persona()?);
    let file = input.name();
    let absent =
        Err(Error::rejected("the persona has no org.verification, so its org is self-declared"));
    Ok(match profile.org().unwrap_or(&absent) {
        Ok(affiliation) => {
            let (document, domain) = (affiliation.document(), affiliation.domain());
            let reason = format!("{domain} vouches for {}", profile.friendly_id());
            let json = json!({
                "file": file, "verified": true, "reason": reason,
                "org": { "did": document.did, "name": document.name, "url": document.url },
                "agent": profile.did(), "keyId": affiliation.key_id(), "domain": domain,
                "nameMatches": document.name.as_deref() == profile.persona().text("/org/name"),
            });
            Report::success(
                json,
                Text::verdict(true, "VERIFIED").plain(format!("{file} — {reason}")).end(),
            )
        }
        Err(cause) => Report::new(
            Exit::Negative,
            json!({ "file": file, "verified": false, "reason": cause.to_string() }),
            Text::verdict(false, "NOT VERIFIED").plain(format!("{file} — {cause}")).end(),
        ),
    })
}
