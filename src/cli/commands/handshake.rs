use std::path::PathBuf;

use super::statement::{Identity, Revocations, document, verified};
use crate::Result;
use crate::cli::flags::Global;
use crate::cli::report::Report;
use crate::ops::Input;
use crate::ops::statements::{self, Answer};

const EXAMPLES: &str = "\
Examples:
  openagent handshake present --as nova > nova.json
  openagent handshake challenge
  openagent handshake respond NONCE --as nova --verifier harbour.example
  openagent handshake verify --presentation nova.json --nonce NONCE --signature SIGNATURE --verifier harbour.example";

/// Prove to another agent, live, that you hold your key
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    #[command(subcommand)]
    step: Step,
    #[command(flatten)]
    identity: Identity,
}

#[derive(clap::Subcommand)]
enum Step {
    /// Say who you are, with your signed persona
    #[command(after_help = EXAMPLES)]
    Present {
        /// The id that you claim
        #[arg(long)]
        handle: Option<String>,
        /// Where your card is
        #[arg(long)]
        url: Option<String>,
    },
    /// Make a nonce for the other side to sign
    #[command(after_help = EXAMPLES)]
    Challenge,
    /// Sign a nonce
    #[command(after_help = EXAMPLES)]
    Respond {
        nonce: String,
        /// Whom you mean to answer, such as its domain; no one else can then use the answer
        #[arg(long, value_name = "NAME")]
        verifier: Option<String>,
    },
    /// Check the other side's answer
    #[command(after_help = EXAMPLES)]
    Verify {
        /// What `present` printed
        #[arg(long, value_name = "FILE")]
        presentation: PathBuf,
        /// The nonce that you sent
        #[arg(long)]
        nonce: String,
        /// The signature that came back
        #[arg(long)]
        signature: String,
        /// Your own name; an answer that was made for anyone else fails
        #[arg(long, value_name = "NAME")]
        verifier: Option<String>,
        /// Fail unless the organisation at this domain or address vouches for the agent
        #[arg(long, value_name = "DOMAIN")]
        require_org: Option<String>,
        /// Fail unless this registry of yours lists the agent
        #[arg(long, value_name = "NAME")]
        require_registry: Option<String>,
        #[command(flatten)]
        revocations: Revocations,
    },
}

pub(super) fn run(args: Args, global: &Global) -> Result<Report> {
    let (context, signer) = (&global.context()?, &args.identity.speaker());
    match args.step {
        Step::Present { handle, url } => {
            statements::present(context, signer, handle.as_deref(), url.as_deref()).map(document)
        }
        Step::Challenge => statements::challenge().map(document),
        Step::Respond { nonce, verifier } => {
            statements::respond(context, signer, &nonce, verifier.as_deref()).map(document)
        }
        Step::Verify {
            presentation,
            nonce,
            signature,
            verifier,
            require_org,
            require_registry,
            revocations,
        } => {
            let answer = Answer { nonce, signature, verifier, require_org, require_registry };
            statements::verify_response(
                &revocations.context(global)?,
                &Input::new(&presentation),
                &answer,
            )
            .map(verified)
        }
    }
}
